"""The days that later stages need of a note: admission, discharge, writing and the dated landmarks."""

from functools import lru_cache
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.model import Model
from tr_engine.pack import Pack
from tr_engine.runtime import Options, Runtime
from tr_engine.times.chronicle import Chronicle
from tr_engine.times.counts import INFERRED
from tr_engine.times.expression import Anchor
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


def chronicle_slot(_: Note) -> list[Chronicle]:
    """Where the time stage leaves its work, through `Note.derived`."""
    return []


@lru_cache(maxsize=4)
def _unranked(pack: Pack) -> Runtime:
    return Runtime(pack, Model(), None, Options(next(iter(pack.settings.profiles))))


def dated_chronicle(note: Note) -> Chronicle:
    """The chronicle of a note whose times have values. It is the time stage's own, if that has run."""
    kept = note.derived(chronicle_slot)
    if not kept:
        kept.append(resolve(_unranked(note.pack), note).chronicle)
    return kept[0]


def note_times(note: Note) -> Chronicle:
    """The `times` and `landmarks` of a note whose times have values: found by the time stage, given, or gold."""
    return dated_chronicle(note)


def _key_days(note: Note) -> KeyDays:
    chronicle = dated_chronicle(note)
    landmarks = []
    for kind in dict.fromkeys(it.kind for it in chronicle.landmarks):
        for episode in chronicle.episodes.distinct(kind):
            anchor, state = chronicle.counts.day_of(kind, episode.landmark.position)
            if (span := episode.landmark.span) and (day := _day(kind, anchor, state)):
                landmarks.append(day._replace(start=span.start, end=span.end))
    admission, discharge = (
        next((it for it in landmarks if it.kind == kind), None) or _day(kind, *chronicle.counts.day_of(kind, 0))
        for kind in (ADMISSION, DISCHARGE)
    )
    writing = chronicle.frame.writing(len(note.tokens))
    written = _day(WRITING, Anchor(writing), "") if writing else None
    return KeyDays(admission, discharge, written, sorted(landmarks, key=lambda it: it.start))


def _day(kind: str, anchor: Anchor | None, state: str) -> KeyDay | None:
    if anchor is None or not anchor.date.is_day:
        return None
    return KeyDay(kind, anchor.date.at_grain("day"), anchor.time.time.id, stated=state != INFERRED)
