"""The whole explanation of a note."""

from collections.abc import Iterator, Sequence

from tr_engine.cascade.registry import added_tasks, all_tasks, task_of
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import BaseTask, Place, Task
from tr_engine.document import Document, Event, Time
from tr_engine.engine import Engine
from tr_engine.language.rule import Rule
from tr_engine.workbench.contests import overlaps
from tr_engine.workbench.explaining.choices import about_choice_rule, about_choices
from tr_engine.workbench.explaining.spans import about_span_rule, about_spans
from tr_engine.workbench.explaining.subject import Subject


def explain(
    engine: Engine,
    document: Document,
    marks: Sequence[Place] = (),
    *,
    rules: Sequence[Rule] = (),
    tasks: Sequence[BaseTask] = (),
) -> str:
    """The engine's answers and their sources. With one mark or two, the decisions on that span or pair and its facts.

    With `rules`, only what became of them. Nothing of the document is written to disk.
    """
    runtime = engine.runtime
    subject = Subject(runtime, runtime.note(engine.annotate(document)), sorted(marks), bool(rules or tasks))
    if rules:
        return "\n".join(line for rule in rules for line in _about_rule(subject, rule))
    lines = list(_answers(subject)) or ["nothing was found here"]
    if not marks:
        return "\n".join([*lines, "\nFor the facts and the reasons, put a span or a pair in [brackets], or use --at."])
    for task in tasks or all_tasks():
        if isinstance(task, Task):
            lines += about_choices(subject, task)
        elif isinstance(task, SpanTask) and (len(marks) == 1 or tasks):
            lines += about_spans(subject, task)
    return "\n".join(lines)


def _about_rule(subject: Subject, rule: Rule) -> Iterator[str]:
    yield f"{rule.keyword} {rule.source}"
    task = task_of(rule)
    if reason := subject.switched_off(rule):
        yield f"  {reason}"
    elif isinstance(task, SpanTask):
        yield from about_span_rule(subject, task, rule)
    elif isinstance(task, Task):
        yield from about_choice_rule(subject, task, rule)


def _answers(subject: Subject) -> Iterator[str]:
    document, marks = subject.note.document, subject.marks
    places = {mention.id: (mention.start, mention.end) for mention in document.mentions()}
    chosen = {name for name, place in places.items() if not marks or any(overlaps(place, mark) for mark in marks)}
    for mention in (it for it in document.mentions() if it.id in chosen):
        answer = " ".join(filter(None, [mention.type, mention.value if isinstance(mention, Time) else mention.date]))
        yield f"{subject.name([places[mention.id]])} is {answer or 'an event'}, {_by(mention.source)}"
        yield from (f"  {line}" for line in _details(subject, mention, places))
    for link in document.links:
        ends = [link.from_id, link.to_id]
        if not marks or len(chosen.intersection(ends)) >= min(2, len(marks)):
            first, second = (subject.name([places[end]]) if end in places else end for end in ends)
            yield f"{first} {link.type} {second}, {_by(link.source)}"
    yield from _added_answers(subject)


def _added_answers(subject: Subject) -> Iterator[str]:
    """The answers of a developer's own tasks."""
    for task in added_tasks():
        for answer in task.answers(subject.runtime, subject.note):
            place = answer["start"], answer["end"]
            if not subject.marks or any(overlaps(place, mark) for mark in subject.marks):
                yield f"{subject.name([place])} is {task.name} {answer['label']}, {_by(answer['source'])}"


def _details(subject: Subject, mention: Time | Event, places: dict[str, Place]) -> Iterator[str]:
    if isinstance(mention, Time):
        if mention.anchor:
            fixed = f" ({subject.name([places[mention.anchor_id]])})" if mention.anchor_id in places else ""
            yield f"anchor {mention.anchor}{fixed}, {_by(mention.anchor_source)}"
        if mention.direction:
            yield f"direction {mention.direction}, {_by(mention.direction_source)}"
        return
    for label, source in [(mention.polarity, mention.polarity_source), (mention.modality, mention.modality_source)]:
        if label not in (None, "POS", "FACTUAL"):
            yield f"{label}, {_by(source)}"
    yield from mention.reasons


def _by(source: str | None) -> str:
    return f"by {source}" if source else "as given"
