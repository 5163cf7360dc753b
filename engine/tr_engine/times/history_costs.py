"""How unlikely each step is in the telling of a history. The costs are roughly negative log odds."""

from math import log1p
from typing import NamedTuple

from tr_engine.times.expression import Expression
from tr_engine.times.history_clues import Clues
from tr_engine.times.partial_date import PartialDate

# A date with no year costs so much for each month that it moves the story, and any look back costs more.
MONTH_ON, MONTH_BACK, LOOK_BACK = 0.7, 1.4, 2.5
YEAR_ON, YEAR_BACK, YEAR_LOST = 0.4, 1.0, 12.0
# A date that names its year may leap far, so these are for the logarithm of the months.
LEAP_ON, LEAP_BACK, NAMED_LOOK_BACK = 1.3, 1.3, 0.8
# The shares of those costs that are left after a heading, for a look back in a remark, and for a date told in passing.
AFTER_HEADING, IN_REMARK, IN_PASSING = 0.8, 0.4, 0.2

# To be told in passing: by the time's place in its sentence, by its precision, and straight after another such time.
PASSING_SCENE, PASSING_PLAIN, PASSING_REMARK = 6.0, 1.3, 0.6
PASSING_YEAR, PASSING_DAY, PASSING_FREE, PASSING_AGAIN = -0.8, 1.3, 2.5, 2.2
# For a date or an offset to be counted from such a time in a later sentence, or to pass over it to the story.
REACH_BY_DATE, REACH_BY_OFFSET = 3.7, 3.7
SKIP_BY_DATE, SKIP_BY_OFFSET, SKIP_LATER_MONTH = 2.5, 7.5, 2.0
# The shares of the cost of passing over a remark, and over a time that is far off or too coarse.
SKIP_REMARK, SKIP_FAINT = 0.5, 0.4

# For a month to be any of the twelve in a year that was named alone.
ANY_MONTH = 3.5
AGAINST_LEAD, WRONG_WEEKDAY, NAMED_ELSEWHERE = 2.5, 8.0, -1.8


class Mark(NamedTuple):
    """A time, with one of the dates that it may have."""

    time: Expression
    clues: Clues
    date: PartialDate


def is_free(time: Expression) -> bool:
    """Whether it names a month, and nothing in its words says of which year."""
    return time.reading.names_month and time.reading.year is None and time.reading.direction is None


def move_cost(start: Mark | None, end: Mark) -> float:
    """For the story to move from one date to another. An offset says how far it goes, and so costs nothing."""
    if start is None or not (is_free(end.time) or end.time.reading.year is not None):
        return 0
    months = _months_between(start.date, end.date)
    if is_free(end.time):
        cost = months * MONTH_ON if months >= 0 else LOOK_BACK - months * MONTH_BACK
    else:
        cost = log1p(months) * LEAP_ON if months >= 0 else NAMED_LOOK_BACK + log1p(-months) * LEAP_BACK
    if months < 0 and end.clues.role == "remark":
        cost = cost * IN_REMARK
    return cost if start.clues.chapter == end.clues.chapter else cost * AFTER_HEADING


def year_cost(anchor: Mark | None, mark: Mark, named: set[PartialDate]) -> float:
    """For a time that names no year to have this one. `named` holds the days that the text gives with their years."""
    if not mark.date.year:
        return YEAR_LOST
    if not (anchor and anchor.date.year and is_free(mark.time)):
        return 0
    years, day, weekday = mark.date.year - anchor.date.year, mark.date.to_date(), mark.time.reading.weekday
    return (
        (YEAR_ON if years > 0 else YEAR_BACK if years else 0)
        + ANY_MONTH * (anchor.date.month is None)
        + AGAINST_LEAD * (_months_between(anchor.date, mark.date) * mark.clues.lean < 0)
        + WRONG_WEEKDAY * bool(day and weekday and day.isoweekday() != weekday)
        + NAMED_ELSEWHERE * bool(day and PartialDate.of(day) in named)
    )


def passing_cost(mark: Mark, last: Mark | None) -> float:
    """For a time to be told in passing, where `last` was too."""
    role, precision = mark.clues.role, mark.time.reading.precision
    return (
        (PASSING_SCENE if role == "scene" else PASSING_REMARK if role == "remark" else PASSING_PLAIN)
        + (PASSING_YEAR if precision == "year" else PASSING_DAY if precision == "day" else 0)
        + PASSING_FREE * (role == "plain" and is_free(mark.time))
        + PASSING_AGAIN * bool(last and last.clues.sentence != mark.clues.sentence)
    )


def reach_cost(passing: Mark, time: Expression, clues: Clues) -> float:
    """For a time to be counted from one that was told in passing."""
    if passing.clues.sentence == clues.sentence:
        return 0
    return REACH_BY_DATE if is_free(time) else REACH_BY_OFFSET


def skip_cost(story: Mark, passing: Mark, time: Expression, clues: Clues) -> float:
    """For a time to be counted from the story, although one that was told in passing lies between."""
    if passing.clues.closes_remark:
        return 0
    later_month = passing.date.month is not None and _months_between(story.date, passing.date) > 0
    cost = (SKIP_BY_DATE if is_free(time) else SKIP_BY_OFFSET) + SKIP_LATER_MONTH * later_month
    if passing.clues.role == "remark":
        cost = cost * SKIP_REMARK
    too_coarse = passing.time.reading.precision == "year" and time.reading.precision == "day"
    return cost * SKIP_FAINT if too_coarse or clues.sentence - passing.clues.sentence > 1 else cost


def _months_between(one: PartialDate, other: PartialDate) -> float:
    """The gap from one stretch of the calendar to another: 0 if they overlap, and negative if `other` is earlier."""
    if not (one.year and other.year):
        return 0
    (start, end), (other_start, other_end) = _extent(one), _extent(other)
    return max(0, other_start - end) + min(0, other_end - start)


def _extent(date: PartialDate) -> tuple[float, float]:
    start = (date.year or 0) * 12 + (date.month or 1)
    if date.month and date.day:
        return start + (date.day - 1) / 31, start + date.day / 31
    return start, start + (1 if date.month else 12)
