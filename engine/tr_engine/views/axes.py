"""Dates and days as numbers, by which entries are ordered and drawn.

A note may have several axes that its text does not tie together: the calendar, dates with no year, days from its
origin, and days from a landmark.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tr_engine.formats.dates import LEAP_YEAR
from tr_engine.patients.history import Entry
from tr_engine.views.wording import day_of, landmark_offset

CALENDAR, YEARLESS, DAYS = "calendar", "yearless", "days"


class Extent(NamedTuple):
    """Where an entry lies on one axis. `start` is sure, and `likely` is a guess."""

    axis: str
    start: int | None = None
    likely: int | None = None
    earliest: int | None = None
    latest: int | None = None
    end: int | None = None
    planned_end: int | None = None
    last_seen: int | None = None

    @property
    def place(self) -> int | None:
        """The number by which it is ordered. One bound alone gives it no place."""
        bounded = None if self.latest is None else self.earliest
        return next((it for it in (self.start, self.likely, bounded, self.end) if it is not None), None)


class Axes:
    """The axes of some entries. Where `origin` gives the date of day 0, their days lie on its calendar."""

    def __init__(self, entries: Sequence[Entry], origin: str | None) -> None:
        self._new_year = _after_longest_gap(date for it in entries for date, _ in _values(it).values())
        self.zero = self.number(origin) or (DAYS, 0)
        placed = Counter(it.axis for entry in entries for it in self._extents(entry) if it.place is not None)
        self.main = max(placed, key=lambda axis: (placed[axis], axis == CALENDAR), default=self.zero[0])

    def number(self, date: str | None) -> tuple[str, int] | None:
        """The axis of a date, and its number there."""
        if not (date and (day := day_of(date))):
            return None
        if not date.startswith("X"):
            return CALENDAR, day.toordinal()
        is_last_year = self._new_year > "XXXX-02-29" and date >= self._new_year
        return YEARLESS, day.replace(year=LEAP_YEAR - is_last_year).toordinal()

    def extent(self, entry: Entry) -> Extent | None:
        """Where an entry lies: on the main axis if it has a place there."""
        placed = (it for it in self._extents(entry) if it.place is not None)
        return min(placed, key=lambda it: it.axis != self.main, default=None)

    def _extents(self, entry: Entry) -> list[Extent]:
        found: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for key, (date, day) in _values(entry).items():
            if day is not None:
                found[self.zero[0]][key] = self.zero[1] + day
            if number := self.number(date):
                found[number[0]][key] = number[1]
        extents = [Extent(axis, **numbers) for axis, numbers in found.items()]
        if (offset := landmark_offset(entry)) and all(it.place is None for it in extents):
            return [Extent(offset.kind, offset.days)]
        return extents


def _values(it: Entry) -> dict[str, tuple[str | None, int | None]]:
    return {
        "start": (it.date, it.day),
        "likely": (it.likely_date, it.likely_day),
        "earliest": (it.earliest, it.earliest_day),
        "latest": (it.latest, it.latest_day),
        "end": (it.end_date, it.end_day),
        "planned_end": (it.planned_end, None),
        "last_seen": (it.last_seen, None),
    }


def _after_longest_gap(dates: Iterable[str | None]) -> str:
    """The first of the dates that have no year, if they lie as close together as they can."""
    yearless = sorted({(day, it) for it in dates if it and it.startswith("X") and (day := day_of(it))})
    gaps = [((day - yearless[at - 1][0]).days % 366, date) for at, (day, date) in enumerate(yearless)]
    return max(gaps, default=(0, ""))[1]
