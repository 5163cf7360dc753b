"""The timeline's axis, and where an event lies on it. Positions are percentages of its width.

Each date in use has a column. Long quiet stretches are cut, so that a stay of a week and an illness of twenty years ago
fit on one axis.
"""

import calendar
import datetime
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from tr_engine.document import Event
from tr_engine.formats.chronology import day_of, in_order

_LONGEST_GAP_DRAWN = 3
_MOST_LABELS = 18
_MOST_LINES = 60
# In columns: the room at each end for a bound that is open.
_MARGIN = 0.4
# In percent: the room that "Dec 2023" needs.
_ROOM_FOR_MONTH = 13


@dataclass(frozen=True, slots=True)
class Tick:
    """A column's labels: its day, under its month where that is new."""

    x: float
    upper: str
    lower: str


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
        #: Where time is left out.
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
        ticks, shown, free_from = [], "", 0.0
        for value in labelled:
            upper, lower = _labels(value)
            x = self.x[value]
            if upper and upper != shown and x >= free_from:
                shown, free_from = upper, x + _ROOM_FOR_MONTH
                ticks.append(Tick(x, upper, lower))
            elif upper and upper != shown and ticks:
                # With no room for its month, a day must not pass for one of the month before.
                ticks.append(Tick(x, "", "·"))
            else:
                ticks.append(Tick(x, "", lower))
        return ticks


def _labels(value: str) -> tuple[str, str]:
    if day := day_of(value):
        return f"{day:%b} {value[:4].strip('X')}".strip(), str(day.day)
    if month := re.fullmatch(r"(\d{4}|XXXX)-(0[1-9]|1[0-2])", value):
        return month[1].strip("X"), calendar.month_abbr[int(month[2])]
    year, _, rest = value.partition("-")
    return (year, rest[:5]) if rest else ("", year[:5])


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
