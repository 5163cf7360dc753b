"""What the tasks of dating share: they decide the steps of one outline in turn, and learn from labelled days."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.model import Design
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.dating.days import write_days
from tr_engine.dating.facts import EVENT_FACTS
from tr_engine.dating.gold import Gold, has_days
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import Step
from tr_engine.document import Document, Event
from tr_engine.events.stage import EventStage
from tr_engine.language.batch import Batch, chunks
from tr_engine.language.rule import NONE
from tr_engine.runtime import Runtime
from tr_engine.times.stage import TimeStage

#: For one step, the labels that are right, and those of them that the SVM is taught.
Answer = tuple[Collection[str], Collection[str]]


class DatingTask(Task):
    """A choice for each of some steps."""

    needs_parser = True
    design = Design(costs=(0.03,), unproven=True)
    #: The tasks whose answers its facts rest on, in order.
    needs: Sequence["DatingTask"] = ()
    #: The attribute of a step that holds its answer, and the fields of the mention that an example's arrow is about.
    kept_in = "choice"
    shown_in: Mapping[str, Sequence[str]] = {"value": ("date", "likely_date", "earliest"), "day": ("day", "likely_day")}

    def steps(self, outline: Outline) -> Sequence[Any]:
        """The steps that it decides."""
        return outline.events

    def apply(self, runtime: Runtime, outline: Outline, events: Sequence[Batch]) -> None:
        """Give its steps their answers. The tasks share the batches of the events, and so compute each fact once."""
        asked = set(self.steps(outline))
        for batch in events:
            places = [place for place, step in enumerate(batch.instances) if step in asked]
            decisions = runtime.cascade(self).decide(batch, self.allowed(runtime, batch.instances), places)
            for step, decision in zip(batch.instances, decisions, strict=True):
                setattr(step, self.kept_in, decision)

    def answer(self, gold: Gold, step: Any) -> Answer | None:
        """The labels that are right for a step, if the labelled days show any."""
        return gold.sources.get(step)

    def instances(self, runtime: Runtime, note: Note) -> Sequence[Step]:
        return self.steps(decide_steps(runtime, draft_of(runtime, note)))

    def final(self, runtime: Runtime, batch: Batch) -> Decision | None:
        (step,) = batch.instances
        return getattr(step, self.kept_in) if step in self.steps(step.outline) else None

    def cases(self, runtime: Runtime, note: Note) -> list[Cases]:
        if not has_days(note.document):
            return []
        outline = decide_steps(runtime, draft_of(runtime, note), self.needs)
        gold = Gold(outline, note.document)
        known = [(step, answer) for step in self.steps(outline) if (answer := self.answer(gold, step))]
        batches = ((self.batch(note, [it for it, _ in some]), [it for _, it in some]) for some in chunks(known))
        return [Cases(batch, [it[0] for it in answers], [it[1] for it in answers]) for batch, answers in batches]

    def allowed(self, runtime: Runtime, instances: Sequence[Any]) -> list[Collection[str]]:
        return [{*step.ties, NONE} for step in instances]

    def places(self, instance: Step) -> Sequence[Place]:
        return [(instance.end.mention.start, instance.end.mention.end)]

    def group(self, note: Note, instance: Any) -> int:
        kind = instance.end.mention.type
        return self.groups.index(kind) if kind in self.groups else len(self.groups) - 1

    def example_instances(self, runtime: Runtime, note: Note, marks: Sequence[Place]) -> Sequence[Step]:
        """The event with the id e1, or else the last in brackets. Times are found, unless some are marked."""
        document = note.document
        typed = {(mention.start, mention.end) for mention in document.mentions()}
        document.events += [Event(f"at{a}", a, b, document.text[a:b]) for a, b in marks if (a, b) not in typed]
        meant = max(document.events, key=lambda event: (event.id == "e1", event.start), default=None)
        return [it for it in self.instances(runtime, note) if meant and it.end.mention.id == meant.id]

    def answer_fault(
        self, runtime: Runtime, note: Note, instance: Any, label: str, expected: Mapping[str, str]
    ) -> str | None:
        """After the arrow may come a label, a date, or `day=N`. The last two are what `annotate` would give."""
        if label not in self.allowed(runtime, [instance])[0]:
            return f"the note offers it no {label}"
        key = "day" if "day" in expected else "value"
        if expected.get(key, label) == label:
            return None
        write_days(instance.outline, None)
        values = (getattr(instance.end.mention, name) for name in self.shown_in[key])
        given = next((it for it in values if it is not None), None)
        return None if str(given) == expected[key] else f"it gives {label}, and so {given}, not {expected[key]}"


def decide_steps(runtime: Runtime, note: Note, tasks: Sequence[DatingTask] | None = None) -> Outline:
    """A note's outline, with the answers of some tasks, or else of all."""
    outline = Outline(note)
    events = [Batch(EVENT_FACTS, note, some) for some in chunks(outline.events)]
    for task in all_tasks() if tasks is None else tasks:
        if isinstance(task, DatingTask) and outline.ends:
            task.apply(runtime, outline, events)
    return outline


def _drafts(_: Note) -> dict[Runtime, Note]:
    return {}


def draft_of(runtime: Runtime, note: Note) -> Note:
    """A labelled note as this stage would meet it, with no days. Where it marks no times, its events are found too."""
    drafts = note.derived(_drafts)
    if runtime not in drafts:
        labelled = note.document.copy()
        document = Document(labelled.id, labelled.text, labelled.date, labelled.times)
        if labelled.has("times") or not has_days(labelled):
            document.events = [
                Event(it.id, it.start, it.end, it.text, it.type, polarity=it.polarity, modality=it.modality)
                for it in labelled.events
            ]
        drafts[runtime] = draft = note.with_document(document)
        for stage in (TimeStage, EventStage):
            stage(runtime).annotate(draft)
    return drafts[runtime]
