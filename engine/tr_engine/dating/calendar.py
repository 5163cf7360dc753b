"""Time values as stretches of a number line, in seconds, and moments as days again."""

import datetime
import re
from calendar import monthrange
from collections.abc import Iterable
from typing import NamedTuple

DAY = 86_400
#: Dates with a year and dates without one lie on different axes, and are never compared.
DATED, YEARLESS = "dated", "yearless"

_LEAP_YEAR = 2000
_NEW_YEAR = datetime.date(_LEAP_YEAR, 1, 1).toordinal()
#: With no year, 29 February may or may not lie between two dates. So those on either side of it have a node each,
#: which stands for the 1 March before them.
CALENDARS = (DATED, "yearless, to February", "yearless, from March")
_MARCH = 60
_DAY = re.compile(r"(\d{4}|XXXX)-(\d\d)-(\d\d)(?:T(?:(\d\d)(?::(\d\d))?(?::(\d\d))?|(\w+)).*)?", re.ASCII)
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d)|-W(\d\d)|-Q([1-4]))?(-.+)?", re.ASCII)
# The hours that a part of the day can cover. A night belongs to the date on which it begins.
_PARTS = {"MO": (0, 13), "AF": (12, 19), "EV": (16, 24), "NI": (17, 24)}


class Stretch(NamedTuple):
    """From one moment to another, both included. If it is not `exact`, the time lies somewhere inside."""

    axis: str
    first: int
    last: int
    exact: bool = True


class Period(NamedTuple):
    """The days `first` to `last`, counted from a calendar's node in the network of days."""

    node: str
    first: int
    last: int


def _date(found: re.Match[str]) -> datetime.date | None:
    try:
        return datetime.date(_LEAP_YEAR if found[1] == "XXXX" else int(found[1]), int(found[2]), int(found[3]))
    except ValueError:
        return None


class Calendar:
    """The number line of one note. Its year-less dates are taken to lie close together, across New Year if need be."""

    def __init__(self, values: Iterable[str | None]) -> None:
        matches = (_DAY.fullmatch(value) for value in values if value and value.startswith("XXXX"))
        days = sorted({date.toordinal() - _NEW_YEAR for found in matches if found and (date := _date(found))})
        gaps = [((after - day) % 366 or 366, day) for day, after in zip(days, days[1:] + days[:1], strict=True)]
        width, day = max(gaps, default=(0, 0))
        #: The day of the year, in the middle of the longest gap, at which the year-less axis begins.
        self._cut = day + (width + 1) // 2
        #: The number of 29 February on that axis.
        self.leap_day = (_MARCH - 1 - self._cut) % 366
        self._has_leap_day = _MARCH - 1 in days

    def stretch(self, value: str | None) -> Stretch | None:
        """Where a value lies. None for a duration, a frequency, or a date too vague or too odd to place."""
        if found := _DAY.fullmatch(value or ""):
            return self._within_day(found)
        try:
            return _period(found) if (found := _PERIOD.fullmatch(value or "")) else None
        except (ValueError, OverflowError):
            return None

    def day_at(self, moment: int, axis: str) -> str | None:
        """The day that holds a moment, if the calendar has one."""
        if axis == YEARLESS:
            return datetime.date.fromordinal(_NEW_YEAR + (moment // DAY + self._cut) % 366).strftime("XXXX-%m-%d")
        in_range = 1 <= moment // DAY <= datetime.date.max.toordinal()
        return datetime.date.fromordinal(moment // DAY).isoformat() if in_range else None

    def period(self, value: str | None) -> Period | None:
        """The days that a value covers."""
        if (stretch := self.stretch(value)) is None:
            return None
        first, last = stretch.first // DAY, stretch.last // DAY
        if stretch.axis == DATED:
            return Period(DATED, first, last)
        year, day = divmod(first - (_MARCH - self._cut) % 366, 366)
        return Period(CALENDARS[2 + year], day, day)

    def date_at(self, node: str, days: int) -> str | None:
        """The date so many days after a calendar's node, if that is certain."""
        if node == DATED:
            return self.day_at(days * DAY, DATED)
        is_known = 0 <= days < 365 or (days == 365 and self._has_leap_day)
        return self.day_at((days + _MARCH - self._cut) * DAY, YEARLESS) if is_known else None

    def days_between(self, first: str | None, second: str | None) -> int | None:
        """How many days the second value begins after the first, where they can be compared."""
        one, other = self.stretch(first), self.stretch(second)
        return other.first // DAY - one.first // DAY if one and other and one.axis == other.axis else None

    def _within_day(self, found: re.Match[str]) -> Stretch | None:
        if (date := _date(found)) is None:
            return None
        axis, number = DATED, date.toordinal()
        if found[1] == "XXXX":
            axis, number = YEARLESS, (number - _NEW_YEAR - self._cut) % 366
        midnight = number * DAY
        if found[4]:
            minute = min(int(found[4]) * 3600 + int(found[5] or 0) * 60, DAY - 60)
            return Stretch(axis, midnight + minute, midnight + minute + 59, exact=not found[6])
        first, last = _PARTS.get(found[7] or "", (0, 24))
        return Stretch(axis, midnight + first * 3600, midnight + last * 3600 - 1, exact=not found[7])


def _period(found: re.Match[str]) -> Stretch:
    """A year, quarter, month or week. With more after it, such as an unknown day, the time lies somewhere inside."""
    year, month, week, quarter = (int(part or 0) for part in found.groups()[:4])
    if week:
        first, last = (datetime.date.fromisocalendar(year, week, weekday) for weekday in (1, 7))
    else:
        opening, closing = (month, month) if month else (3 * quarter - 2, 3 * quarter) if quarter else (1, 12)
        first, last = datetime.date(year, opening, 1), datetime.date(year, closing, monthrange(year, closing)[1])
    if found[5] == "-WI":
        raise ValueError("a winter lies in two years")
    return Stretch(DATED, first.toordinal() * DAY, (last.toordinal() + 1) * DAY - 1, exact=not found[5])
