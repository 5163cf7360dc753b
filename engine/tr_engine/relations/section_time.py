"""Whether each event is before, at or after its section's "clock": the admission, discharge or day of writing."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade import span_facts
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.model import Design
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.document import DOCUMENT_TIMES
from tr_engine.language.batch import chunks
from tr_engine.language.facts import Vocabulary
from tr_engine.language.words import engine_words
from tr_engine.mentions.end_facts import END_FACTS
from tr_engine.mentions.ends import End, ends_of
from tr_engine.relations.gold import draft_of
from tr_engine.times.key_days import KeyDay, key_days
from tr_engine.times.partial_date import is_earlier

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

SECTION_CLOCK = engine_words("SectionClock", "Sections that are written as of the ADMISSION or the DISCHARGE.")

SECTION_LABELS = ("BEFORE", "OVERLAP", "AFTER")
_OPPOSITE = {"BEFORE": "AFTER", "AFTER": "BEFORE"}
_DAY = len("2000-01-01")


class Timing(NamedTuple):
    """A mention, and the time of the document that it is compared with."""

    end: End
    clock: str


TIMING_FACTS = Vocabulary("section_time")
TIMING_FACTS.mount("e", END_FACTS, attrgetter("end"))


@TIMING_FACTS.fact("against", "label", values=DOCUMENT_TIMES, uses=[SECTION_CLOCK])
def against(note: Note, timing: Timing) -> str:
    """The time that the event is compared with: ADMISSION, DISCHARGE, or DCT for the day of writing."""
    return timing.clock


@TIMING_FACTS.fact("against_section", "label", uses=[SECTION_CLOCK])
def against_section(note: Note, timing: Timing) -> str:
    """That time and the section together, as in "ADMISSION history"."""
    return f"{timing.clock} {note.section_at(timing.end.first).name}"


def stated_clocks(note: Note) -> dict[str, KeyDay]:
    """The admission and the discharge, where the note states their days."""
    days = key_days(note)
    return {
        name: day for name, day in (("ADMISSION", days.admission), ("DISCHARGE", days.discharge)) if day and day.stated
    }


def timings(note: Note, ends: Sequence[End]) -> list[Timing]:
    """Each event with its section's clock. That is DCT unless the note dates the section's own."""
    clocks, dated = note.pack.words(SECTION_CLOCK), note.derived(stated_clocks)
    events = [end for end in ends if not end.is_time]
    named = [str(clocks.get(span_facts.section(note, end))) for end in events]
    return [Timing(end, name if name in dated else "DCT") for end, name in zip(events, named, strict=True)]


def linked_clocks(note: Note) -> dict[tuple[str, str], str]:
    """The merged label of each gold link between a mention and a clock, by the mention's id and the clock."""
    relations, found = note.pack.settings.relations, {}
    clocks = {day.time_id: name for name, day in note.derived(stated_clocks).items()} | {
        name: name for name in DOCUMENT_TIMES
    }
    for link in note.document.links:
        if link.type in relations:
            merged = relations[link.type].merge
            if link.to_id in clocks:
                found[link.from_id, clocks[link.to_id]] = merged
            elif link.from_id in clocks:
                found[link.to_id, clocks[link.from_id]] = _OPPOSITE.get(merged, merged)
    return {key: label for key, label in found.items() if label in SECTION_LABELS}


def clock_days(note: Note) -> dict[str, str]:
    """The day of each clock that the note fixes."""
    days = {name: str(day.date) for name, day in note.derived(stated_clocks).items()}
    return days | ({"DCT": note.document.date.isoformat()} if note.document.date else {})


def by_days(day: str | None, other: str | None) -> str | None:
    """BEFORE, OVERLAP or AFTER for two days, if both are known."""
    if not day or not other or len(day) < _DAY or len(other) < _DAY or "X" in day[4:_DAY] + other[4:_DAY]:
        return None
    if day.startswith("X") != other.startswith("X"):
        return None
    return "OVERLAP" if day[:_DAY] == other[:_DAY] else "BEFORE" if is_earlier(day, other) else "AFTER"


def _labelled_ends(runtime: "Runtime", note: Note, marks: Sequence[Place] = ()) -> list[End]:
    return ends_of(note, draft_of(runtime, note, marks).document.mentions())


class SectionTime(Task):
    """BEFORE, OVERLAP or AFTER, for an event and a time of the document."""

    name = "section_time"
    asked_of = "events"
    labels = SECTION_LABELS
    facts = TIMING_FACTS
    needs_parser = True
    design = Design(feature_groups=("", "extended"), costs=(0.01,), unproven=True)

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Timing]:
        return timings(note, _labelled_ends(runtime, note))

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        known = list(self._labelled(runtime, note)) if note.document.events else []
        return [Cases(self.batch(note, [it for it, _ in known]), [(label,) for _, label in known])] if known else []

    def _labelled(self, runtime: "Runtime", note: Note) -> Iterator[tuple[Timing, str]]:
        linked, days = linked_clocks(note), clock_days(note)
        events = {event.id: event for event in note.document.events}
        for end in _labelled_ends(runtime, note):
            if event := events.get(end.mention.id):
                for name in DOCUMENT_TIMES:
                    label = linked.get((event.id, name)) or by_days(event.date, days.get(name))
                    if name == "DCT" and not label:
                        stated = str(event.extra.get("doc_time_rel") or event.extra.get("docTimeRel")).upper()
                        label = "OVERLAP" if "OVERLAP" in stated else stated
                    if label in SECTION_LABELS:
                        yield Timing(end, name), label

    def places(self, instance: Timing) -> Sequence[Place]:
        return [(instance.end.mention.start, instance.end.mention.end)]

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Timing]:
        return timings(note, _labelled_ends(runtime, note, marks))


SECTION_TIME = SectionTime()


def offer_section_times(runtime: "Runtime", note: Note, ends: Sequence[End]) -> None:
    """Give each end its `section_times`. They are decided only if a rule or an SVM asks."""

    @cache
    def verdicts() -> dict[int, str | None]:
        return {it.end.index: decision.label for it, decision in decide_timings(runtime, note, timings(note, ends))}

    for end in ends:
        end.section_times = verdicts


def decide_timings(runtime: "Runtime", note: Note, asked: Sequence[Timing]) -> Iterator[tuple[Timing, Decision]]:
    """Each timing with its verdict."""
    for chunk in chunks(asked):
        yield from zip(chunk, runtime.cascade(SECTION_TIME).decide(SECTION_TIME.batch(note, chunk)), strict=True)
