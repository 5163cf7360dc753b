"""The days that later stages need of a note: admission, discharge, writing and the dated landmarks."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.model import Model
from tr_engine.cascade.pack import Pack
from tr_engine.runtime import Options, Runtime
from tr_engine.times.candidates import NoteTimes
from tr_engine.times.expression import Anchor
from tr_engine.times.landmark_days import INFERRED
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.resolving import resolve


class KeyDay(NamedTuple):
    """A landmark's day, and the id of the time that fixes it (`DCT` for the document's own date)."""

    kind: str
    date: PartialDate
    time_id: str
    #: The characters that name the landmark; 0 and 0 where none do.
    start: int = 0
    end: int = 0
    #: False where the day is only that at which the story stands there.
    stated: bool = True


class KeyDays(NamedTuple):
    """The first admission and discharge and the day of writing, where their days are known, and each dated landmark."""

    admission: KeyDay | None
    discharge: KeyDay | None
    writing: KeyDay | None
    landmarks: list[KeyDay]


def key_days(note: Note) -> KeyDays:
    """The key days of a note whose times have values: found by the time stage, given, or gold. Computed once."""
    return note.derived(_key_days)


def times_slot(_: Note) -> list[Callable[[], NoteTimes]]:
    """Where the time stage leaves its work, through `Note.derived`."""
    return []


@lru_cache(maxsize=4)
def _unranked(pack: Pack) -> Runtime:
    return Runtime(pack, Model(), None, Options(next(iter(pack.settings.profiles))))


def note_times(note: Note) -> NoteTimes:
    """The `times` and `landmarks` of a note whose times have values: found by the time stage, given, or gold."""
    kept = note.derived(times_slot)
    if not kept:
        kept.append(cache(lambda: resolve(_unranked(note.pack), note).times))
    return kept[0]()


def _key_days(note: Note) -> KeyDays:
    times, landmarks = note_times(note), []
    days = times.landmark_days
    for kind in times.structure.by_kind:
        for landmark, *_ in days.occurrences.of(kind):
            if (span := landmark.span) and (day := _day(kind, *days.day_of(kind, landmark.position))):
                landmarks.append(day._replace(start=span.start, end=span.end))
    admission, discharge = (
        next((it for it in landmarks if it.kind == kind), None) or _day(kind, *days.day_of(kind, 0))
        for kind in (ADMISSION, DISCHARGE)
    )
    writing = times.structure.writing(len(note.tokens))
    written = _day(WRITING, Anchor(writing), "") if writing else None
    return KeyDays(admission, discharge, written, sorted(landmarks, key=lambda it: it.start))


def _day(kind: str, anchor: Anchor | None, state: str) -> KeyDay | None:
    if anchor is None or not anchor.date.is_day:
        return None
    return KeyDay(kind, anchor.date.at_grain("day"), anchor.time.time.id, stated=state != INFERRED)
