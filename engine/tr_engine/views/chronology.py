"""A note's or a patient's entries, arranged for a reader. The terminal and the page share it, and so agree."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from tr_engine.document import Document, Event, Time
from tr_engine.patients.history import STATUSES, Citation, Entry, PatientTimeline
from tr_engine.support.display import counted
from tr_engine.views import wording
from tr_engine.views.axes import CALENDAR, DAYS, YEARLESS, Axes, Extent
from tr_engine.views.excerpts import sentence_around
from tr_engine.views.note_entries import entries_of

Subject = Document | PatientTimeline
KEY_DAYS = ("admission", "discharge", "writing")
_START = attrgetter("start")


class Said(NamedTuple):
    """An event of a row, and the number of the note that it is in."""

    note_number: int
    event: Event


@dataclass(slots=True, eq=False)
class Row:
    """An entry, with the events that name it and the verbs that tell of it."""

    entry: Entry
    extent: Extent | None
    events: list[Said] = field(default_factory=list)
    verbs: list[Said] = field(default_factory=list)
    is_history: bool = False
    #: How often a treatment is given, in words.
    frequencies: list[str] = field(default_factory=list)

    @property
    def concept(self) -> str:
        """The plain name of the thing, however the notes word it."""
        return (self.events and self.events[0].event.concept) or self.entry.concept.casefold()

    @property
    def name(self) -> str:
        """What it is called. What is denied says so, even where its heading is out of sight."""
        is_denied = self.events and all(it.event.polarity == "NEG" for it in self.events)
        return f"no {self.entry.concept}" if is_denied and not self.entry.happened else self.entry.concept

    @property
    def remarks(self) -> list[str]:
        """What is shown after its name, such as its end."""
        entry, end = self.entry, wording.until(self.entry)
        is_seen_later = not end and entry.last_seen not in (None, entry.date)
        remarks = [
            " / ".join(self.frequencies),
            end and ("ended that day" if end == wording.when(entry) else f"until {end}"),
            is_seen_later and f"last seen {entry.last_seen}",
            entry.planned_end and f"due to end {entry.planned_end}",
        ]
        return [it for it in remarks if it]


class Mark(NamedTuple):
    """A day of one of KEY_DAYS."""

    kind: str
    axis: str
    number: int
    #: For a day of writing.
    note_number: int | None = None


class Chronology:
    """Each row is in one of `history`, `timelines`, `undated` and `apart`."""

    def __init__(self, subject: Subject) -> None:
        if isinstance(subject, Document):
            self.patient, self.notes, entries = None, [subject], entries_of(subject)
            self.title, origin = _note_title(subject), subject.origin.date if subject.origin else None
        else:
            self.patient, self.notes, entries = subject, subject.notes, subject.entries
            self.title, origin = _patient_title(subject), subject.origin
        self.axes = Axes(entries, origin)
        self.rows = [Row(it, self.axes.extent(it)) for it in entries]
        for row in self.rows:
            row.is_history = bool(row.entry.historical) and not self._lies_in_record(row.extent)
        self._times = [sorted(note.times, key=_START) for note in self.notes]
        self._fold()
        happened = sorted((it for it in self.rows if it.entry.happened), key=_order)
        self.history = [it for it in happened if it.is_history]
        self.undated = [it for it in happened if not (it.is_history or it.extent)]
        #: The rest of what happened, by axis. The main one is first.
        self.timelines: dict[str, list[Row]] = {}
        for row in sorted(happened, key=lambda it: bool(it.extent and it.extent.axis != self.axes.main)):
            if row.extent and not row.is_history:
                self.timelines.setdefault(row.extent.axis, []).append(row)
        ranks = {status: rank for rank, status in enumerate(STATUSES)}
        apart = (it for it in self.rows if not it.entry.happened)
        self.apart = sorted(apart, key=lambda it: (ranks.get(it.entry.status, len(ranks)), it.entry.status))

    def _lies_in_record(self, extent: Extent | None) -> bool:
        """Whether an entry came after the record began. It is then in the timeline, even if it is called history."""
        axis, zero = self.axes.zero
        return bool(self.patient and extent and extent.axis == axis and (extent.place or 0) >= zero)

    def heading(self, axis: str) -> str:
        """What a timeline is called, and what it counts from."""
        if axis in (CALENDAR, YEARLESS):
            return "Timeline" if axis == CALENDAR else "Timeline, year not given"
        origin = self.notes[0].origin if self.notes else None
        zero = f"the day of {origin.kind}" if origin else "the start of the encounter"
        return f"Timeline: Day 0 is {zero}" if axis == DAYS else f"Timeline, in days from the {axis}"

    def marks(self) -> list[Mark]:
        """The days of admission, discharge and writing that the text fixes."""
        found = (Mark(kind, *place, number) for kind, place, number in self._key_days() if place)
        return list({it[:3]: it for it in found}.values())

    def _key_days(self) -> Iterator[tuple[str, tuple[str, int] | None, int | None]]:
        for stay in self.patient.stays if self.patient else ():
            yield "admission", self.axes.number(stay.admission), None
            yield "discharge", self.axes.number(stay.discharge), None
        for number, note in enumerate(self.notes):
            yield "writing", self.axes.number(note.date.isoformat() if note.date else None), number
        if self.patient:
            return
        (note,) = self.notes
        if note.origin and note.origin.kind in KEY_DAYS:
            yield note.origin.kind, self.axes.zero, None
        for time in note.times:
            if time.key_day in KEY_DAYS:
                yield time.key_day, self.axes.number((time.value or "")[:10]), None
        for row in self.rows:
            if row.concept in KEY_DAYS and row.entry.happened and row.extent and row.extent.start is not None:
                yield row.concept, (row.extent.axis, row.extent.start), None

    def _fold(self) -> None:
        """Attach to each row its events, the verbs about them and their frequencies."""
        cited: defaultdict[int, dict[str | None, Row]] = defaultdict(dict)
        for row in self.rows:
            for citation in row.entry.mentions:
                cited[citation.note_number][citation.id] = row
        for number, note in enumerate(self.notes):
            rows, frequencies = cited[number], _frequencies(note)
            for event in note.events:
                if own := rows.get(event.id):
                    own.events.append(Said(number, event))
                    own.frequencies = list(dict.fromkeys([*own.frequencies, *frequencies.get(event.id, ())]))
                for row in dict.fromkeys(filter(None, map(rows.get, event.objects or ()))):
                    row.verbs.append(Said(number, event))

    def dating_time(self, row: Row) -> tuple[Citation, Time | None] | None:
        """The mention that best shows when a row began, with the time in its sentence that names that day."""
        entry = row.entry
        for citation in entry.mentions if entry.date or entry.day is not None else ():
            first, last = citation.sentence_start, citation.sentence_start + len(citation.sentence)
            times = self._times[citation.note_number]
            for time in times[bisect_left(times, first, key=_START) : bisect_left(times, last, key=_START)]:
                if (time.value or "")[:10] == entry.date if entry.date else time.day == entry.day:
                    return citation, time
        agreeing = (it for it in entry.mentions if it.status == entry.status)
        return (next(agreeing, entry.mentions[0]), None) if entry.mentions else None


def _order(row: Row) -> tuple[bool, str, int]:
    return (True, row.extent.axis, row.extent.place or 0) if row.extent else (False, "", 0)


def _frequencies(note: Document) -> dict[str, list[str]]:
    """For each treatment, the frequencies in its sentence to which it is linked."""
    times = {it.id: it for it in note.times if it.type == "FREQUENCY" and it.value}
    treatments = {it.id: it for it in note.events if it.type == "TREATMENT"}
    found = defaultdict(list)
    for link in note.links if times else ():
        for event_id, time_id in ((link.from_id, link.to_id), (link.to_id, link.from_id)):
            if (event := treatments.get(event_id)) and (time := times.get(time_id)):
                first, last = sentence_around(note.text, event.start, event.end)
                if link.type in ("OVERLAP", "SIMULTANEOUS") and first <= time.start < last:
                    found[event_id].append(wording.meaning(time))
    return found


def _note_title(note: Document) -> tuple[str, str]:
    name = f"{note.id} ({note.extra['file']})" if note.extra.get("file") else note.id
    facts = (note.patient and f"patient {note.patient}", f"written {note.date}" if note.date else None)
    return name, ", ".join(filter(None, facts))


def _patient_title(timeline: PatientTimeline) -> tuple[str, str]:
    dates = sorted({str(it.date) for it in timeline.notes if it.date})
    span = " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))
    return f"Patient {timeline.patient}", ", ".join(filter(None, (counted(len(timeline.notes), "note"), span)))
