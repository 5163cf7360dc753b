"""The date that is written near each mention, the day that it was given, and the order of two dates."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.document import Time
from tr_engine.times.partial_date import is_earlier

if TYPE_CHECKING:
    from tr_engine.mentions.ends import End

CALENDAR_ORDERS = ("before", "after", "equal", "within", "contains")

#: A date is looked for among this many mentions on each side of an event.
_REACH = 4
_NO_YEAR = "XXXX-"


class Day(NamedTuple):
    """A count of days from a `frame`, such as the origin. Only days in one frame can be compared."""

    frame: Hashable
    days: int


@dataclass(slots=True)
class Dating:
    """A mention's days, as the timeline stage gave them. It is empty until that stage has run."""

    likely: Day | None = None
    sure: Day | None = None
    #: The label that gave it its day, and the mention that the day is taken from.
    source: str | None = None
    taken_from: "End | None" = None
    phase: str | None = None
    #: The first mention of its course, if that is another.
    course: "End | None" = None
    #: Its likely last day, and the mention that it is taken from.
    last: Day | None = None
    ended_by: "End | None" = None


def days_between(first: Day | None, second: Day | None) -> int | None:
    """By how many days the second is later than the first, if they can be compared."""
    return second.days - first.days if first and second and first.frame == second.frame else None


def set_dates(ends: Sequence["End"]) -> None:
    """Set `own_date`, the nearest date in the same clause, and `story_date`, that or else the last date before."""
    story = None
    for end in ends:
        if _is_date(end):
            story = end.own_date = end
        elif not end.is_time:
            near = end.peers[max(0, end.place - _REACH) : end.place + _REACH + 1]
            own = [it for it in near if it.verb == end.verb and _is_date(it)]
            end.own_date = min(own, key=lambda it: abs(it.word - end.word), default=None)
        end.story_date = end.own_date or story


def calendar_order(first: "End | None", second: "End | None") -> str | None:
    """Which of CALENDAR_ORDERS holds from one date or clock time to another, if both values are known."""
    if first is None or second is None:
        return None
    one, other = ((isinstance(it.mention, Time) and it.mention.value) or "X" for it in (first, second))
    values = one, other
    if one.startswith(_NO_YEAR) and other.startswith(_NO_YEAR):
        one, other = one.removeprefix(_NO_YEAR), other.removeprefix(_NO_YEAR)
    if not all(value[:1].isdigit() and set(value) <= set("0123456789-:T") for value in (one, other)):
        # A part of a day, such as its night, has an order only against another day.
        one, other = one.partition("T")[0], other.partition("T")[0]
        if one == other or not (one + other).replace("-", "").isdigit():
            return None
    if one.startswith(other) or other.startswith(one):
        return "equal" if one == other else "within" if len(one) > len(other) else "contains"
    return "before" if is_earlier(*values) else "after"


def _is_date(end: "End") -> bool:
    return end.is_time and end.mention.type in ("DATE", "TIME")
