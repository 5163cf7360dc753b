"""The moments that a story is made of, and what kind of time each stands at."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.times.expression import Expression
from tr_engine.times.reading import BEFORE, NOW, Reading


class Moment(NamedTuple):
    """From this token on, the story stands at this time."""

    token: int
    time: Expression | None
    #: For a time that is mentioned in passing, how many more sentences it holds for.
    reach: int | None = None
    flashback: bool = False


def moment_at(moments: Sequence[Moment], token: int) -> Moment:
    """The last of these moments to start by a token."""
    return moments[bisect_right(moments, token, key=lambda it: it.token) - 1]


def reading_of(moment: Moment) -> Reading:
    """What the words of a moment's time say, or nothing if it has none."""
    return moment.time.reading if moment.time else Reading()


def is_spoken_day(moment: Moment) -> bool:
    """Whether it is one day from the day of speaking, as "yesterday" is."""
    reading = reading_of(moment)
    return reading.since == NOW and reading.unit == "day" and reading.amount == 1


def is_day(moment: Moment) -> bool:
    """Whether it is known to the day."""
    return reading_of(moment).precision == "day"


def fixes_calendar(moment: Moment) -> bool:
    """Whether it names a month or a year, or moves the story on by some."""
    reading = reading_of(moment)
    moves_on = reading.precision != "day" and reading.since is None and reading.direction != BEFORE
    return reading.names_month or reading.year is not None or moves_on
