"""The whole explanation of a note."""

from collections.abc import Iterator, Sequence

from tr_engine.cascade.registry import added_tasks, all_tasks, task_of
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import BaseTask, Place, Task
from tr_engine.document import Document
from tr_engine.engine import Engine
from tr_engine.language.batch import Batch
from tr_engine.language.printing import statement
from tr_engine.language.rule import Rule
from tr_engine.workbench.answers import mention_at
from tr_engine.workbench.contests import Contest
from tr_engine.workbench.explaining.choices import about_choice_rule, about_question, questions_of
from tr_engine.workbench.explaining.spans import about_miss, about_span_rule, about_spans
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.explaining.summary import Summary
from tr_engine.workbench.fates import MENTIONS
from tr_engine.workbench.runs import Places, Runner, is_about, is_asked_apart
from tr_engine.workbench.supplied import bare, missed, supplied

#: With no marks, the grounds of each answer are given only for a text as short as this.
_SHORT_TEXT = 300


def explain(
    engine: Engine,
    document: Document,
    marks: Sequence[Place] = (),
    *,
    rules: Sequence[Rule] = (),
    tasks: Sequence[BaseTask] = (),
    facts: bool = True,
) -> str:
    """The engine's answers and their sources. With one mark or two, the decisions on that span or pair and its facts.

    With `rules`, only what became of them. Nothing of the document is written to disk.
    """
    marks, named = sorted(marks), [*tasks, *map(task_of, rules)]
    heard = listened_to(engine, named)

    def wanted(places: Places) -> bool:
        if marks:
            return is_about(places, marks) or (not rules and any(is_about(places, [mark]) for mark in marks))
        return bool(rules) or (len(places) == 1 and len(document.text) <= _SHORT_TEXT)

    runner, document = Runner.of(engine.runtime), as_met(engine, document)
    subject = Subject(runner, document, runner.run(document, heard, wanted), marks, bool(named))
    if rules:
        return "\n".join(line for rule in rules for line in _about_rule(subject, rule))
    lines = list(Summary(subject, heard))
    if not marks:
        hint = "\nFor the facts and the reasons, put a span or a pair in [brackets], or use --at."
        return "\n".join([*(lines or ["nothing was found here"]), hint])
    lines += _about_misses(subject, tasks or heard)
    batches: list[tuple[str, Batch]] = []
    for task in tasks or heard:
        if isinstance(task, Task):
            for question, name in questions_of(subject, task):
                lines += about_question(subject, question, name)
                batches.append((task.keyword, question.batch))
        elif isinstance(task, SpanTask) and (len(marks) == 1 or tasks):
            contest = Contest(runner.finder(task), runner.note(document))
            for mark in (it for it in marks if contest.at(it)):
                lines += [f"\n{task.name}: {subject.name([mark])}", *about_spans(subject, task, contest, mark)]
                batches.append((task.keyword, Batch(task.facts, contest.note, contest.at(mark)[:1])))
    if facts or tasks:
        lines += _facts(batches, in_full=bool(tasks))
    elif batches:
        lines.append("\n--task NAME lists the facts that its rules can test, and --want ANSWER drafts a rule.")
    return "\n".join(lines).strip("\n") or "nothing is asked about these places"


def as_met(engine: Engine, document: Document) -> Document:
    """The document as `test` would run it: its mentions are supplied only if the engine would miss one."""
    document = engine.prepare(document).document
    if not document.mentions():
        return document
    found = engine.annotate(bare(document))
    return supplied(document, found) if missed(document, found) else bare(document)


def listened_to(engine: Engine, named: Sequence[BaseTask]) -> list[BaseTask]:
    """The tasks of the engine's stages and of plugins. One that `annotate` does not ask must be named."""
    staged = [task for stage in engine.stages for task in stage.tasks if not is_asked_apart(task)]
    return [it for it in all_tasks() if it in staged or it in named or (engine.only is None and it in added_tasks())]


def _about_rule(subject: Subject, rule: Rule) -> Iterator[str]:
    yield f"{rule.keyword} {rule.source}"
    task = task_of(rule)
    if reason := subject.switched_off(rule):
        yield f"  {reason}"
    elif isinstance(task, SpanTask):
        yield from about_span_rule(subject, task, rule)
    else:
        yield from about_choice_rule(subject, rule)


def _about_misses(subject: Subject, tasks: Sequence[BaseTask]) -> Iterator[str]:
    """For each mark that no span fills, the rules and lists that come nearest."""
    for mark in subject.marks:
        found = mention_at(subject.note.document, mark)
        if found and found.start <= mark[0] and mark[1] <= found.end and not subject.insists:
            continue
        for task in (it for it in tasks if isinstance(it, SpanTask) and (it.name in MENTIONS or subject.insists)):
            spans = subject.runner.finder(task).find(subject.runner.note(subject.document))
            if not any(it.start <= mark[0] and mark[1] <= it.end for it in spans):
                yield f"no {task.name} rule finds {subject.name([mark])}"
                yield from about_miss(subject, task, mark)


def _facts(batches: Sequence[tuple[str, Batch]], in_full: bool) -> Iterator[str]:
    """The facts, each written as a condition. Unless `in_full`, only those with a value, and each of them once."""
    listed: set[str] = set()
    for keyword, batch in dict(batches).items():
        known = [it for it in batch.facts.concrete() if not it.layer or batch.note.has_layer(it.layer)]
        values = {fact: batch.column(fact)[0] for fact in known}
        valued = [fact for fact, it in values.items() if in_full or (it is not False and it not in (None, (), "none"))]
        said = [it for fact in valued if (it := statement(fact, values[fact])) not in listed or in_full]
        yield f"\nwhat {keyword} rules can test{', besides the above' * (len(said) < len(valued))}\n  facts:"
        yield from (f"    {it}" for it in said)
        listed.update(said)
