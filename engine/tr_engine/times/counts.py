"""Counts such as "POD 2": the day that each is counted from, corrected by any count that the note itself dates."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.context import is_background, sentences_apart
from tr_engine.times.episodes import Episodes
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import (
    ADMISSION,
    DISCHARGE,
    EVENT,
    LABEL,
    SURGERY,
    TRANSPLANT,
    TREATMENT,
    WRITING,
    Landmark,
    latest,
)
from tr_engine.times.phases import (
    LEAD_UP,
    phase_at,
)
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW, Reading

COUNTS_FROM_ONE = engine_words("CountsFromOne", "Landmarks whose own day is day 1. That of any other is day 0.")
APPOSITION = engine_words("Apposition", 'What may stand between two names for one day, as in "POD 2 (3/14)".')
LIST_JOINER = engine_words("ListJoiner", "What stands between the dates of a list or a range.")

#: How a landmark's day is known: from its own date, from a dated count, from the story around it, or not at all.
STATED, COUNTED, INFERRED, UNKNOWN = STATES = ("stated", "counted", "inferred", "unknown")
#: The `since` of a time that names its landmark by a word of the text, in `which`.
NAMED_EVENT = "event"
#: The `since` of a bare "day 5", which goes on with the count before it.
CURRENT = "current"
CYCLE = "cycle"

_SENTENCES_SHARING_A_COUNT = 6
_SENTENCES_OF_A_CYCLE = range(4)
_SENTENCES_AFTER_SURGERY = range(1, 5)
_LONGEST_APPOSITION = 5
_ENDS = (DISCHARGE, ADMISSION)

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
        self, frame: Frame, times: Sequence[Expression], episodes: Episodes, twins: Mapping[Expression, Expression]
    ) -> None:
        self._frame, self._episodes = frame, episodes
        self._from_one = frame.note.pack.words(COUNTS_FROM_ONE)
        counts = [it for it in times if _numbers_days(it)]
        self._from_zero = {it.reading.since for it in counts if it.reading.is_count and it.reading.amount == 0}
        #: The first count of each kind that is given for a day of writing. Later ones are of other days.
        self._todays: dict[tuple[str | None, Expression], Expression] = {}
        self._guesses: dict[tuple[str | None, str | None, Expression | None], Anchor | None] = {}
        self._own: dict[Expression, _Pin] = {}
        self._pins: dict[_Series, list[_Pin]] = {}
        #: In an undated note, "today is POD 4" dates today, and not the operation.
        self.spoken: dict[Expression, Expression] = {}
        for count in counts:
            twin = twins.get(count)
            if twin and twin.reading.since == NOW and not (frame.writing(count.first) or DISCHARGE in frame.fields):
                self.spoken[twin] = count
                continue
            if twin and WRITING in twin.dates:
                self._todays.setdefault((count.reading.since, twin), count)
            if pin := _Pin(count, twin, True) if twin else self._key_day_pin(count):
                self._own[count] = pin
                self._pins.setdefault(self._series(count), []).append(pin)
        #: Where nothing else dates the note, a count that it gives for today from a landmark with a date.
        self.today = next((it for it in counts if WRITING in it.dates and self._is_dated(it)), None)

    def _is_dated(self, count: Expression) -> bool:
        anchor, state = self.landmark_of(count)
        return state == STATED and anchor is not None and anchor.time.reading.names_month

    def first_count(self, reading: Reading) -> int:
        """The number that a count gives to its landmark's own day."""
        if reading.counts_from is not None:
            return reading.counts_from
        kind = reading.since
        return int(kind is not None and kind in self._from_one and kind not in self._from_zero)

    def landmark_of(self, time: Expression) -> tuple[Anchor | None, str]:
        """The day that a time's `since` names, and how that day is known."""
        if (own := self._own.get(time)) and own.firm:
            return self._backwards(own), COUNTED
        reading = time.reading
        anchor, state = self.day_of(reading.since or "", time.first, reading.which, reading.is_count, own)
        if anchor and (anchor.time is time or self._episodes.dating.is_outlived(anchor, time)):
            anchor = None
        if anchor is None and (start := self._start_of_bare_count(time)):
            return start, INFERRED
        if anchor is None and (guess := self._guess(time)):
            return guess, INFERRED
        return anchor, state

    def _guess(self, time: Expression) -> Anchor | None:
        """Times that count from one untold landmark share a guess at it, until the story names another date."""
        key = time.reading.since, time.reading.which, self._episodes.story.last_named(time.first)
        if time.reading.direction == BEFORE:
            return None
        if (guess := self._guesses.get(key)) is None or guess.time.first >= time.first:
            guess = self._guesses[key] = self._episodes.dating.near_story(time)
        return guess

    def _start_of_bare_count(self, time: Expression) -> Anchor | None:
        """With no stay to number, a report's "day 12" is that of the treatment whose start it has just dated."""
        if not (self._frame.is_narrative and time.span and time.span.captures.get("since") == CURRENT):
            return None
        named = self._episodes.story.last_named(time.first)
        return Anchor(named) if named and TREATMENT in named.dates and time.reading.since == ADMISSION else None

    def day_of(
        self, kind: str, token: int, which: str | None = None, counting: bool = False, pin: _Pin | None = None
    ) -> tuple[Anchor | None, str]:
        """The day of the landmark of a kind that holds at a token, and how that day is known."""
        episode = self._episodes.at(kind, token, which)
        anchor = episode.anchor if episode else None
        pin = pin or self._nearest_pin((kind, which, episode.landmark if episode else None), token)
        corrected = pin and pin.firm and (counting or (episode and episode.landmark.kind != kind))
        if episode and episode.stated and episode.has_day and not corrected:
            return anchor, STATED
        if not (pin or (episode and episode.has_day)):
            pin = self._nearest_pin((kind, which, None), token)
        if not (pin or which or episode):
            # "Day 7 of therapy" goes by a dated "day 12 of meropenem".
            pin = next((pins[0] for series, pins in self._pins.items() if series[0] == kind == TREATMENT), None)
        if pin:
            return self._backwards(pin), COUNTED
        return (anchor, STATED if episode.stated else INFERRED) if episode and anchor else (None, UNKNOWN)

    def _key_day_pin(self, count: Expression) -> _Pin | None:
        """A count that the note gives for the day of writing, of discharge or of admission."""
        frame, token = self._frame, count.first
        if WRITING in count.dates and DISCHARGE not in frame.fields and (today := frame.writing(token)):
            first = self._todays.setdefault((count.reading.since, today), count)
            of_another_day = count.reading.since != TREATMENT and sentences_apart(frame.note, first.first, token)
            return None if of_another_day else _Pin(count, today, True)
        if count.reading.direction == BEFORE and ADMISSION in count.dates:
            return None  # coming to the door the day before is no admission
        # A discharge in the history ended an earlier stay.
        ends = (ADMISSION,) if phase_at(frame.note, token) == LEAD_UP and frame.has_course else _ENDS
        for kind in (it for it in ends if it in count.dates and it != count.reading.since):
            named = (it.time for it in frame.by_kind[kind][:5] if it.time and it.time.reading.names_month)
            if time := frame.field(kind, token) or next(named, frame.written if frame.is_summary else None):
                return _Pin(count, time, False)
        return None

    def _nearest_pin(self, series: _Series, token: int) -> _Pin | None:
        pins = self._pins.get(series)
        return pins[max(0, bisect_right(pins, token, key=lambda it: it.counter.first) - 1)] if pins else None

    def _backwards(self, pin: _Pin) -> Anchor:
        reading = pin.counter.reading
        days = int(reading.amount or 0) - (self.first_count(reading) if reading.is_count else 0)
        return Anchor(pin.time, days if reading.direction == BEFORE else -days)

    def _series(self, count: Expression) -> _Series:
        kind, which = count.reading.since or "", count.reading.which
        episodes, episode = self._episodes.of(kind, which), self._episodes.at(kind, count.first, which)
        # A count in a heading could belong to any of several operations that the note then tells of.
        known = episode and (len(episodes) == 1 or episode.landmark.position <= count.first)
        return kind, which, episode.landmark if episode and known else None


def continue_counts(note: Note, times: Sequence[Expression], landmarks: Iterable[Landmark]) -> None:
    """Let each bare "day 5" go on with a count before it, or count from a landmark just told of, or the stay."""
    starts = [it for it in landmarks if _starts_a_count(it) and not is_background(note, it.first)]
    after_surgery = (it for it in times if it.reading.since == SURGERY and it.reading.direction in (AFTER, EQUAL))
    starts += [Landmark(SURGERY, it.first, it.last) for it in after_surgery]
    starts.sort(key=lambda it: it.position)
    earlier = None
    for time in times:
        reading = time.reading
        if reading.since == CURRENT:
            start = latest(starts, time.first)
            apart = sentences_apart(note, start.first, time.first) if start and start.first < time.first else -1
            if start and start.kind == CYCLE and apart in _SENTENCES_OF_A_CYCLE and _is_since(start, earlier):
                reading.since, reading.which = CYCLE, start.which
            elif earlier and _goes_on(note, earlier, time):
                reading.since, reading.which = earlier.reading.since, earlier.reading.which
            else:
                told = start and start.kind != CYCLE and apart in _SENTENCES_AFTER_SURGERY and not earlier
                reading.since, reading.which = start.kind if start and told else ADMISSION, None
        if reading.is_count and (reading.since == NAMED_EVENT or not (reading.which or "").isalpha()):
            earlier = time


def _starts_a_count(landmark: Landmark) -> bool:
    if landmark.kind == CYCLE:
        return landmark.which is not None
    return landmark.kind in (SURGERY, TRANSPLANT) and landmark.role in (EVENT, LABEL)


def _is_since(landmark: Landmark, count: Expression | None) -> bool:
    return count is None or count.last <= landmark.first


def _goes_on(note: Note, earlier: Expression, time: Expression) -> bool:
    if is_background(note, earlier.first) and not is_background(note, time.first):
        return False
    rises = (time.reading.amount or 0) > (earlier.reading.amount or 0)
    return rises or sentences_apart(note, earlier.first, time.first) <= _SENTENCES_SHARING_A_COUNT


def apposed(note: Note, points: Sequence[Expression]) -> dict[Expression, Expression]:
    """For each relative time, the named day that stands beside it as another name for it."""
    joiners = note.pack.words(APPOSITION).spellings
    twins: dict[Expression, Expression] = {}
    listed = {one for one, other in pairwise(points) if _are_listed(note, one, other)}
    for one, other in pairwise(points):
        between = _between(note, one, other)
        if one.reading.since == NAMED_EVENT and one.last + len(between) == other.first and between[-1:] == ("(",):
            between = ("(",)  # "five days after fasting (23 November)"
        if (between and between not in joiners) or (note.tokens.starts_line(other.first) and not between):
            continue
        if between == (",",) and other in listed:
            continue  # "on admission day, 8/11 and 8/13"
        for relative, day in ((one, other), (other, one)):
            named = day.reading.names_month or (day.reading.since == NOW and relative.reading.is_count)
            taken = day is one and between and one.follows is not None and twins.get(one.follows) is one
            same_day = named and day.reading.precision == "day"
            if relative.reading.unit and (same_day or _names_period_of(day, relative)) and not taken:
                twins.setdefault(relative, day)
    return twins


def _between(note: Note, one: Expression, other: Expression) -> tuple[str, ...]:
    return tuple(note.tokens.lower[one.last : min(other.first, one.last + _LONGEST_APPOSITION)])


def _are_listed(note: Note, one: Expression, other: Expression) -> bool:
    return (
        one.reading.form == other.reading.form and _between(note, one, other) in note.pack.words(LIST_JOINER).spellings
    )


def _names_period_of(named: Expression, offset: Expression) -> bool:
    """Whether they are like "in June 2013" and "18 months after surgery"."""
    fine_enough = offset.reading.precision == "year" or offset.reading.precision == named.reading.precision
    return named.reading.year is not None and offset.reading.direction == AFTER and fine_enough


def _numbers_days(time: Expression) -> bool:
    reading = time.reading
    return time.has_landmark and reading.unit == "day" and reading.amount is not None
