"""The `day` and `ending` tasks: from which source does an event take its first day, and its last?"""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.dating import cues
from tr_engine.dating.facts import SLOT_FACTS
from tr_engine.dating.scene import Scene
from tr_engine.dating.sources import LINKED, SOURCES, Offer, Slot
from tr_engine.document import Document, Event
from tr_engine.events.stage import EventStage
from tr_engine.language.batch import chunks
from tr_engine.language.rule import NONE
from tr_engine.relations.stage import RelationStage
from tr_engine.times.stage import TimeStage

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime


def _drafts(_: Note) -> dict[tuple["Runtime", bool], Note]:
    return {}


def _prepared(runtime: "Runtime", note: Note, *, keep_links: bool) -> Note:
    """A labelled note as the stage would meet it: its own mentions, and its own links or those that are found."""
    drafts = note.derived(_drafts)
    if (runtime, keep_links) not in drafts:
        document = note.document.copy()
        if not keep_links:
            document.links = []
            document.layers.discard("links")
        document.layers.add("events")
        drafts[runtime, keep_links] = draft = note.with_document(document)
        for stage in (TimeStage, EventStage, RelationStage):
            stage(runtime).annotate(draft)
    return drafts[runtime, keep_links]


def _is_fully_linked(document: Document) -> bool:
    """Whether its links can stand in for found ones. Merged labels cannot: they tell no start from an end."""
    links = document.links
    return bool(links) and document.links_complete and not document.coarse and all(link.type for link in links)


class SourceTask(Task):
    """A choice among the sources that offer an event a day, or NONE. A source is right if its day is the gold one."""

    facts = SLOT_FACTS
    groups = ("PROBLEM", "TREATMENT", "other")
    needs_parser = True
    #: The field of an event that it fills.
    field: str

    def slots(self, note: Note) -> list[Slot]:
        """The events that it decides, in a note that the earlier stages have annotated."""
        return note.derived(Scene).slots

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Slot]:
        return self.slots(_prepared(runtime, note, keep_links=False))

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        if not any(event.date for event in note.document.events):
            return []
        # The linker would only repeat the links that it was trained on, and each link edit would renew these cases.
        draft = _prepared(runtime, note, keep_links=_is_fully_linked(note.document))
        # Where only some events are marked, a missing day may only have been left out.
        slots = [it for it in self.slots(draft) if note.document.full or getattr(it.event, self.field)]
        return [self._cases(note, some) for some in chunks(slots)]

    def _cases(self, note: Note, slots: Sequence[Slot]) -> Cases:
        gold, taught = [], []
        for slot in slots:
            day = getattr(slot.event, self.field)
            right = {name for name, offer in slot.offers.items() if _labelled_day(offer) == (day and day[:10])}
            gold.append(right if day else {*right, NONE})
            taught.append(right if day else {NONE})
        return Cases(self.batch(note, slots), gold, taught)

    def allowed(self, runtime: "Runtime", instances: Sequence[Slot]) -> list[Collection[str]]:
        return [{*slot.offers, NONE} for slot in instances]

    def choose(self, scores: Mapping[str, float]) -> str:
        return max((name for name in scores if name not in LINKED), key=scores.__getitem__)

    def group(self, note: Note, instance: Slot) -> int:
        return self.groups.index(instance.event.type) if instance.event.type in self.groups else len(self.groups) - 1

    def places(self, instance: Slot) -> Sequence[Place]:
        return [(instance.event.start, instance.event.end)]

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Slot]:
        """The event with the id e1, or else the last in brackets. Times are found, unless some are marked."""
        document = note.document
        typed = {(mention.start, mention.end) for mention in document.mentions()}
        document.events += [Event(f"at{a}", a, b, document.text[a:b]) for a, b in marks if (a, b) not in typed]
        meant = max(document.events, key=lambda event: (event.id == "e1", event.start), default=None)
        return [slot for slot in self.instances(runtime, note) if meant and slot.event.id == meant.id]

    def answer_fault(
        self, runtime: "Runtime", note: Note, instance: Slot, label: str, expected: Mapping[str, str]
    ) -> str | None:
        offer = instance.offers.get(label)
        if offer is None and label != NONE:
            return f"the note offers it no {label}"
        day = offer and (_labelled_day(offer) or offer.day)
        wanted = expected.get("value", label)
        return None if wanted in (label, day) else f"it gives {day or label}, not {wanted}"


def _labelled_day(offer: Offer) -> str | None:
    return (offer.slot.event.date or "")[:10] or None if offer.slot else offer.day


class DayTask(SourceTask):
    """The day on which an event happened or began."""

    name = "day"
    field = "date"
    labels = (*(name for name in SOURCES if not name.startswith(("ending_", "stop_"))), NONE)
    design = Design(costs=(0.006,), unproven=True)

    def allowed(self, runtime: "Runtime", instances: Sequence[Slot]) -> list[Collection[str]]:
        """The date on which a treatment stops is never offered as its start."""
        allowed: list[Collection[str]] = []
        for slot in instances:
            stop = slot.offers.get("stop_time") if slot.event.type == "TREATMENT" else None
            allowed.append({NONE, *(name for name, it in slot.offers.items() if not stop or it.origin != stop.origin)})
        return allowed


class EndingTask(SourceTask):
    """The day on which an event ended. It is asked only where a link or a word of its sentence tells of an end."""

    name = "ending"
    field = "end_date"
    labels = (*(name for name in SOURCES if not name.startswith(("linked_", "first_", "counted_"))), NONE)
    design = Design(costs=(0.03,), unproven=True)

    def slots(self, note: Note) -> list[Slot]:
        one_day_types = note.pack.settings.one_day_types
        return [it for it in super().slots(note) if it.event.type not in one_day_types and _may_end(note, it)]

    def lessons(self, cases: Sequence[Cases]) -> Sequence[Cases]:
        return cases if any(slot.event.end_date for it in cases for slot in it.batch.instances) else []


def _may_end(note: Note, slot: Slot) -> bool:
    if "stop_time" in slot.offers or "ending_time" in slot.offers or cues.phase(note, slot) in cues.ENDINGS:
        return True
    # What another event ends has a known last day only if its sentence says that something stops.
    return "ending_event" in slot.offers and not {*cues.ENDINGS, "switch"}.isdisjoint(
        cues.between(note, *note.sentences[slot.end.sentence])
    )


DAY, ENDING = DayTask(), EndingTask()
