"""The timeline's axis, and where an event lies on it. Positions are percentages of its width.

Each date in use has a column. Long quiet stretches are cut, so that a stay of a week and an illness of twenty years ago
fit on one axis.
"""

import calendar
import datetime
import math
from collections.abc import Iterable
from dataclasses import dataclass

from tr_engine.document import Event
from tr_engine.views.chronology import day_of, in_order
from tr_engine.views.page.wording import DATE

_LONGEST_GAP_DRAWN = 3
_MOST_LABELS = 15
_MOST_LINES = 60
# In columns: the room at each end for a bound that is open.
_MARGIN = 0.4


@dataclass(frozen=True, slots=True)
class Tick:
    """A column's labels. Its year and month are left out where they are those of the tick before."""

    x: float
    year: str
    month: str
    day: str


@dataclass(frozen=True, slots=True)
class Figure:
    """How an event is drawn. A solid bar is known; a dashed one is the range in which the event may lie."""

    start: float | None
    end: float | None
    bounds: tuple[float, float] | None
    open_before: bool = False
    open_after: bool = False


class Axis:
    """The columns for some dates."""

    def __init__(self, values: Iterable[str]) -> None:
        columns: list[str] = []
        cuts = []
        for value in in_order(values):
            if columns and (between := _days_between(columns[-1], value)) is not None:
                columns += between
            elif columns:
                cuts.append(len(columns))
            columns.append(value)
        width = 100 / (len(columns) + 2 * _MARGIN)
        self.x = {value: round((_MARGIN + at + 0.5) * width, 2) for at, value in enumerate(columns)}
        self.is_to_scale = not cuts
        #: Where time is left out, unless there are too many columns to show it.
        self.cuts = [round((_MARGIN + at) * width, 2) for at in cuts] if len(columns) <= _MOST_LINES else []
        self.ticks = self._ticks(columns[:: math.ceil(len(columns) / _MOST_LABELS) or 1])
        self.lines = list(self.x.values()) if len(columns) <= _MOST_LINES else [tick.x for tick in self.ticks]

    def figure(self, event: Event) -> Figure:
        """The figure of an event whose dates are on this axis."""
        start, end, earliest, latest = (
            self.x.get(value or "") for value in (event.date, event.end_date, event.earliest, event.latest)
        )
        if start is not None:
            return Figure(start, end, None)
        last = latest if end is None else end
        return Figure(None, end, (earliest or 0, last or 100), earliest is None, last is None)

    def _ticks(self, labelled: list[str]) -> list[Tick]:
        ticks, earlier = [], ("", "")
        for value in labelled:
            year, month, day = _labels(value)
            is_new = (year, month) != earlier
            ticks.append(
                Tick(
                    self.x[value],
                    year if year != earlier[0] or not month else "",
                    month if is_new or not day else "",
                    day,
                )
            )
            earlier = (year, month)
        return ticks


def _labels(value: str) -> tuple[str, str, str]:
    if date := DATE.fullmatch(value):
        return date[1].replace("XXXX", "year?"), calendar.month_abbr[int(date[2])], (date[3] or "").lstrip("0")
    year, _, rest = value.partition("-")
    return year[:5], rest[:3], ""


def _days_between(first: str, second: str) -> list[str] | None:
    """The days between two that are close, or None if the axis is cut there."""
    earlier, later = day_of(first), day_of(second)
    yearless = first.startswith("X")
    if not (earlier and later) or yearless != second.startswith("X"):
        return None
    distance = (later - earlier).days % 366 if yearless else (later - earlier).days
    if not 0 < distance <= _LONGEST_GAP_DRAWN + 1:
        return None
    days = [str(earlier + datetime.timedelta(step)) for step in range(1, distance)]
    return [f"XXXX{day[4:]}" for day in days if not day.endswith("02-29")] if yearless else days
