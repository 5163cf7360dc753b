"""The opening of an explanation: each answer as `annotate` gives it, with its source and its grounds."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tr_engine.cascade.constraints import Change
from tr_engine.cascade.registry import added_tasks
from tr_engine.cascade.task import BaseTask, Place, Task
from tr_engine.document import Event, Time
from tr_engine.workbench.answers import answers_at
from tr_engine.workbench.contests import overlaps
from tr_engine.workbench.explaining.choices import by
from tr_engine.workbench.explaining.grounds import Grounds
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.runs import Question, is_asked_apart

#: The fields of a mention that name their source, and the values that are not worth a line where no rule gave them.
_SOURCED = ("anchor", "direction", "polarity", "modality", "historical")
_USUAL = (None, "POS", "FACTUAL", "false", "NONE")
_DAYS = ("day", "likely_date", "likely_day", "earliest", "latest", "end_date", "end_day", "planned_end", "concept")


class Summary:
    """The answers at the marks or, with none, in the whole note."""

    def __init__(self, subject: Subject, tasks: Sequence[BaseTask]) -> None:
        self._subject = subject
        self._tasks = tasks
        self._grounds = Grounds(subject)
        self._places = {it.id: (it.start, it.end) for it in subject.note.document.mentions()}

    def __iter__(self) -> Iterator[str]:
        subject, places = self._subject, self._places
        document, marks = subject.note.document, subject.marks
        chosen = {name for name, place in places.items() if self._is_marked(place)}
        for mention in (it for it in document.mentions() if it.id in chosen):
            value = mention.value if isinstance(mention, Time) else mention.date
            answer = " ".join(filter(None, [mention.type, value])) or "an event"
            yield f"{subject.name([places[mention.id]])} is {answer}, {by(mention.source)}"
            yield from (f"  {line}" for line in self._details(mention))
        for link in document.links:
            ends = [link.from_id, link.to_id]
            if not marks or len(chosen.intersection(ends)) >= min(2, len(marks)):
                first, second = (subject.name([places[end]]) if end in places else end for end in ends)
                yield f"{first} {link.type} {second}, {by(link.source)}"
                asked = subject.run.about([places[end] for end in ends if end in places]) if len(marks) == 2 else []
                yield from self._because(asked[-1] if asked else None)
        for task in (it for it in self._tasks if it in added_tasks() or is_asked_apart(it)):
            for it in document.extra.get(task.name, ()):
                if self._is_marked(place := (it["start"], it["end"])):
                    yield f"{subject.name([place])} is {task.name} {it['label']}, {by(it['source'])}"
                    yield from self._because(next((it for it in subject.run.about([place]) if it.task is task), None))

    def _is_marked(self, place: Place) -> bool:
        return not self._subject.marks or any(overlaps(place, mark) for mark in self._subject.marks)

    def _details(self, mention: Time | Event) -> Iterator[str]:
        subject, place = self._subject, (mention.start, mention.end)
        answers = answers_at(subject.note.document, [place])
        asked = {it.task.name: it for it in subject.run.questions if it.places == (place,) and it.answer}
        for name in _SOURCED:
            question, source = asked.pop(name, None), getattr(mention, f"{name}_source", None)
            is_overruled = question and question.answer and question.answer.rule and answers.get("polarity") != "NEG"
            if answers.get(name) not in _USUAL or (is_overruled and name in answers and subject.marks):
                at = (
                    self._places.get(mention.anchor_id or "")
                    if isinstance(mention, Time) and name == "anchor"
                    else None
                )
                label = question and question.answer and question.answer.label
                gives = f", which gives {label}" if label and label != answers[name] else ""
                yield f"{name} {answers[name]}{f' ({subject.name([at])})' if at else ''}, {by(source)}{gives}"
                yield from self._because(question)
        # An event's other decisions are told by its reasons, unless it was marked.
        for name, question in asked.items() if subject.marks else ():
            answer = question.answer
            if answer and answer.label not in _USUAL and name != "section_time" and question.task not in added_tasks():
                yield f"{name} {answer.label}, {by(answer.source)}"
                yield from self._because(question)
        for change in (it for it in self._changes if (it.start, it.end) == place):
            constraint = change.constraint
            yield f"{constraint.source} gave {change.gave} in place of {change.instead_of}: {constraint.description}"
        if subject.marks and (days := [f"{key}={answers[key]}" for key in _DAYS if key in answers]):
            yield f"with {', '.join(days)}"
        yield from mention.reasons if isinstance(mention, Event) else ()

    def _because(self, question: Question | None) -> Iterator[str]:
        if question and (grounds := self._grounds.of(question)):
            yield f"  {grounds}"

    @cached_property
    def _changes(self) -> list[Change]:
        subject = self._subject
        decoded = [it for it in self._tasks if isinstance(it, Task) and it.constraints]
        note = subject.runner.note(subject.document.copy())
        if subject.note.is_parsed:
            note.parse = subject.note.parse
        return [change for task in decoded for change in task.changes(subject.runner, note)]
