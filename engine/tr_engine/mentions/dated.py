"""The dates under which the events of a note are told, and how two dates lie to each other."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tr_engine.document import Time
from tr_engine.times.partial_date import is_earlier

if TYPE_CHECKING:
    from tr_engine.mentions.ends import End

CALENDAR_ORDERS = ("before", "after", "equal", "within", "contains")

#: A date is looked for among this many mentions on each side of an event.
_REACH = 4
_NO_YEAR = "XXXX-"


def set_dates(ends: Sequence["End"]) -> None:
    """Give each end the date or clock time of its own clause, and the one at which the story stands."""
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
    """How one date or clock time lies to another, if both values are known."""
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
