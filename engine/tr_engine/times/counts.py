"""Counts such as "POD 2": the day that each is counted from, corrected by any count that the note itself dates."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.episodes import Episodes
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.landmarks import DISCHARGE, WRITING, Landmark
from tr_engine.times.reading import NOW

COUNTS_FROM_ONE = engine_words("CountsFromOne", "Landmarks whose own day is day 1. That of any other is day 0.")
APPOSITION = engine_words("Apposition", 'What may stand between two names for one day, as in "POD 2 (3/14)".')

#: How a landmark's day is known: from its own date, from a dated count, from the story around it, or not at all.
STATED, COUNTED, INFERRED, UNKNOWN = STATES = ("stated", "counted", "inferred", "unknown")

#: A kind of landmark, the word that picks one out, and the landmark itself where the note mentions it.
_Series = tuple[str, str | None, Landmark | None]


class _Pin(NamedTuple):
    """A count, and the time that is the same day. A firm one corrects even a landmark that has a date."""

    counter: Expression
    time: Expression
    firm: bool


class Counts:
    """Finds the day of the landmark that a time is counted from."""

    def __init__(
        self,
        note: Note,
        points: Sequence[Expression],
        episodes: Episodes,
        key_time: Callable[[str, int], Expression | None],
    ) -> None:
        """`key_time` gives the day of writing or of discharge for a token."""
        self._episodes = episodes
        self._from_one = note.pack.words(COUNTS_FROM_ONE)
        counts = [
            it for it in points if it.reading.is_count and it.reading.unit == "day" and it.reading.amount is not None
        ]
        self._from_zero = {it.reading.since for it in counts if (it.reading.amount or 0) <= 0}
        twins = _apposed(note, points)
        self._own: dict[Expression, _Pin] = {}
        self._pins: dict[_Series, list[_Pin]] = {}
        for count in counts:
            time = twins.get(count) or (key_time(WRITING, count.first) if WRITING in count.dates else None)
            firm = time is not None
            if time := time or (key_time(DISCHARGE, count.first) if DISCHARGE in count.dates else None):
                pin = self._own[count] = _Pin(count, time, firm)
                self._pins.setdefault(self._series(count), []).append(pin)

    def first_count(self, kind: str | None) -> int:
        """The number that counts give to the landmark's own day."""
        return int(kind is not None and kind in self._from_one and kind not in self._from_zero)

    def landmark_of(self, time: Expression) -> tuple[Anchor | None, str]:
        """The day that a time's `since` names, and how that day is known."""
        if (own := self._own.get(time)) and own.firm:
            return self._backwards(own), COUNTED
        reading = time.reading
        return self.day_of(reading.since or "", time.first, reading.which, reading.is_count, own)

    def day_of(
        self, kind: str, token: int, which: str | None = None, counting: bool = False, own: _Pin | None = None
    ) -> tuple[Anchor | None, str]:
        """The day of the landmark of a kind that holds at a token, and how that day is known."""
        episode = self._episodes.at(kind, token, which)
        time = episode.time if episode else None
        pins = self._pins.get((kind, which, episode.landmark if episode else None), [])
        pin = own or (pins[max(0, bisect_right(pins, token, key=lambda it: it.counter.first) - 1)] if pins else None)
        if (
            episode
            and time
            and episode.stated
            and time.reading.precision == "day"
            and not (counting and pin and pin.firm)
        ):
            return Anchor(time), STATED
        if pin := pin or (None if time else next(iter(self._pins.get((kind, which, None), [])), None)):
            return self._backwards(pin), COUNTED
        return (Anchor(time), STATED if episode and episode.stated else INFERRED) if time else (None, UNKNOWN)

    def _backwards(self, pin: _Pin) -> Anchor:
        reading = pin.counter.reading
        return Anchor(pin.time, self.first_count(reading.since) - int(reading.amount or 0))

    def _series(self, count: Expression) -> _Series:
        kind, which = count.reading.since or "", count.reading.which
        episodes, episode = self._episodes.of(kind, which), self._episodes.at(kind, count.first, which)
        # A count in a heading could belong to any of several operations that the note then tells of.
        known = episode and (len(episodes) == 1 or episode.landmark.position <= count.first)
        return kind, which, episode.landmark if episode and known else None


def _apposed(note: Note, points: Sequence[Expression]) -> dict[Expression, Expression]:
    """For each count, the named day that stands beside it."""
    joiners, twins = note.pack.words(APPOSITION).spellings, {}
    for one, other in pairwise(points):
        between = tuple(note.tokens.lower[one.last : min(other.first, one.last + 4)])
        if (between and between not in joiners) or note.tokens.starts_line(other.first):
            continue
        for count, day in ((one, other), (other, one)):
            named = day.reading.names_month or day.reading.since == NOW
            taken = day is one and one.follows is not None and twins.get(one.follows) is one
            if count.reading.is_count and named and day.reading.precision == "day" and not (taken and between):
                twins.setdefault(count, day)
    return twins
