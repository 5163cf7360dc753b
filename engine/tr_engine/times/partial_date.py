"""Dates with unknown parts. Arithmetic keeps a part only if it is the same whatever the unknown ones are."""

import calendar
import datetime
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")
Grain = Literal["year", "month", "week", "day"]

#: Each unit that has a fixed length, in days; and each other one, in months.
DAYS_IN = {"second": 1 / 86400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "year": 12, "decade": 120, "century": 1200}
GRAINS: tuple[Grain, ...] = ("year", "month", "week", "day")

# One year for each place in the leap cycle.
_STAND_IN_YEARS = (2001, 2002, 2003, 2004)
_LEAP_YEAR = 2004
# The days of a month that "early", "mid" and "late" can mean.
_STRETCHES = {"START": (1, 15), "MID": (8, 23), "END": (16, 31)}
_VALUE = re.compile(
    r"(\d{4}|X{4})(?:-W(\d\d|XX)|-(\d\d|XX)(?:-(\d\d|XX)(?:T(?:(\d\d)(?::(\d\d)(?::\d\d)?)?|([A-Z]{2})(?::XX)?))?)?)?"
)


class PartialDate(NamedTuple):
    """A year, month, week or day, perhaps with a time of day. None is an unknown part, written X."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    #: How finely it is written. A week is held as one of its days.
    grain: Grain = "day"
    #: Minutes after midnight.
    clock: int | None = None
    #: MO, AF, EV or NI, where there is no clock time.
    part: str | None = None
    #: 1 is Monday. It matters where the year is unknown.
    weekday: int | None = None
    #: Its first and last possible day, where arithmetic knows them better than its parts can say.
    window: tuple[datetime.date, datetime.date] | None = None

    @classmethod
    def of(cls, day: datetime.date) -> "PartialDate":
        """A day that is fully known."""
        return cls(day.year, day.month, day.day)

    @classmethod
    def parse(cls, value: str | None) -> "PartialDate | None":
        """The date that a DATE or TIME value stands for, or None if it is not one."""
        if not (found := _VALUE.fullmatch((value or "").upper())):
            return None
        year, week, month, day, hour, minute = (int(it) if it and it.isdigit() else None for it in found.groups()[:6])
        if found[2]:
            try:
                return cls.of(datetime.date.fromisocalendar(year or 0, week or 0, 4)).at_grain("week")
            except ValueError:
                return cls(year or None, grain="week")
        grain: Grain = "day" if found[4] else "month" if found[3] else "year"
        clock = None if hour is None else hour * 60 + (minute or 0)
        return cls(year, month, day, grain, clock, None if found[7] == "XX" else found[7]).checked()

    def __str__(self) -> str:
        year = _written(self.year, 4)
        if self.grain == "year":
            return year
        if self.grain == "week":
            week = date.isocalendar() if (date := self.to_date()) else None
            return f"{week.year:04}-W{week.week:02}" if week else f"{year}-WXX"
        if self.grain == "month":
            return f"{year}-{_written(self.month, 2)}"
        day = f"{year}-{_written(self.month, 2)}-{_written(self.day, 2)}"
        if self.clock is not None:
            return f"{day}T{self.clock // 60:02}:{self.clock % 60:02}"
        return f"{day}T{self.part}" if self.part else day

    @property
    def is_day(self) -> bool:
        """Whether it fixes a day, though perhaps of an unknown year."""
        return self.grain == "day" and self.month is not None and self.day is not None

    def checked(self) -> "PartialDate":
        """The same, with any part that no calendar has made unknown. 31 April is never repaired into 1 May."""
        year = self.year if self.year and 0 < self.year <= datetime.MAXYEAR else None
        month = self.month if self.month and 0 < self.month <= 12 else None
        day = self.day or 0
        is_day = 0 < day <= 28 or 0 < day <= calendar.monthrange(year or _LEAP_YEAR, month or 1)[1]
        return PartialDate(year, month, day if is_day else None, *self[3:])

    def to_date(self) -> datetime.date | None:
        """The calendar day, if all its parts are known."""
        return datetime.date(self.year, self.month, self.day) if self.year and self.month and self.day else None

    def at_grain(self, grain: Grain) -> "PartialDate":
        """The year, month, week or day that it lies in, with no time of day."""
        if grain == "year":
            return PartialDate(self.year, grain=grain)
        if grain == "month":
            return PartialDate(self.year, self.month, grain=grain)
        if self.grain == "week" and grain == "day":
            return self.plus(0, "day")
        return PartialDate(self.year, self.month, self.day, grain, weekday=self.weekday, window=self.window)

    def in_stretch(self, mod: str) -> "PartialDate":
        """A month of a known year, narrowed to its START, MID or END."""
        if not (self.year and self.month and mod in _STRETCHES):
            return self
        end = self.bounds()[0][1]
        first, last = (end.replace(day=min(day, end.day)) for day in _STRETCHES[mod])
        return self._replace(window=(first, last))

    def no_later_than(self, other: "PartialDate") -> "PartialDate":
        """The same, with the parts that become known if it does not lie after another date."""
        if not (self.window and other.year) or not self.window[0] < (last := other.bounds()[0][1]) < self.window[1]:
            return self
        narrowed = _somewhere_in([self.window[0], last], self.grain)
        return self._replace(year=narrowed.year, month=narrowed.month, window=narrowed.window)

    def day_of_week(self) -> int | None:
        """1 for Monday up to 7 for Sunday, if it is known."""
        if self.grain != "day":
            return None
        return date.isoweekday() if (date := self.to_date()) else self.weekday

    def plus(self, amount: float, unit: str) -> "PartialDate":
        """The date so many units later. Months give a month and years a year; shorter units give a day."""
        if unit in MONTHS_IN:
            moved = self._plus_months(int(amount * MONTHS_IN[unit]))
            return moved if unit == "month" else moved.at_grain("year")
        if unit not in DAYS_IN:
            return PartialDate()
        days = amount * DAYS_IN[unit]
        if DAYS_IN[unit] < 1 and self.clock is not None:
            whole, clock = divmod(self.clock + round(days * 1440), 1440)
            return self._plus_days(whole)._replace(clock=clock)
        return self._plus_days(int(round(days, 6)))

    def or_until(self, other: "PartialDate") -> "PartialDate":
        """A date that is either of two, or anything between them."""
        if self.is_placed and other.is_placed:
            return _somewhere_in([*self.bounds()[0], *other.bounds()[0]], self.grain)
        return PartialDate(None, self.month if self.month == other.month else None, grain=self.grain)

    @property
    def is_placed(self) -> bool:
        """Whether it has bounds in real years."""
        return bool(self.year or self.window)

    def days_until(self, other: "PartialDate") -> int | None:
        """How many days later `other` is, if that is certain. Without years, the two lie within half a year."""
        if not (self.is_day and other.is_day):
            return None
        if (start := self.to_date()) and (end := other.to_date()):
            return (end - start).days
        if self.year or other.year:
            return None
        gaps = []
        for first, _ in self.bounds():
            years = (other._replace(year=first.year + step).checked().to_date() for step in (-1, 0, 1))
            gap = min(((day - first).days for day in years if day), key=abs, default=None)
            if gap is not None and abs(gap) <= 183:
                gaps.append(gap)
        return _agreed(gaps)

    def bounds(self) -> list[tuple[datetime.date, datetime.date]]:
        """Its first and last possible day. With no year there is a pair for each of some stand-in years."""
        if self.window:
            return [self.window]
        if self.grain == "week" and (date := self.to_date()):
            monday = date.toordinal() - date.weekday()
            last = min(monday + 6, datetime.date.max.toordinal())
            return [(datetime.date.fromordinal(monday), datetime.date.fromordinal(last))]
        pairs = []
        day = self.day if self.month and self.grain == "day" else None
        for year in [self.year] if self.year else _STAND_IN_YEARS:
            length = calendar.monthrange(year, self.month or 12)[1]
            if (day or 1) <= length:
                first = datetime.date(year, self.month or 1, day or 1)
                pairs.append((first, datetime.date(year, self.month or 12, day or length)))
        return pairs

    def _plus_days(self, days: int) -> "PartialDate":
        weekday = self.weekday and (self.weekday + days - 1) % 7 + 1
        if not (self.is_placed or self.month):
            return PartialDate(day=None if days else self.day, weekday=weekday)
        try:
            if self.grain == "day" and (date := self.to_date()):
                return PartialDate.of(date + datetime.timedelta(days))
            moved = [day + datetime.timedelta(days) for pair in self.bounds() for day in pair]
        except OverflowError:
            return PartialDate()
        if self.is_placed:
            return _somewhere_in(moved, "day")
        month = _agreed(day.month for day in moved)
        return PartialDate(None, month, month and _agreed(day.day for day in moved), weekday=weekday)

    def _plus_months(self, months: int) -> "PartialDate":
        if not self.is_placed:
            return PartialDate(None, self.month and (self.month - 1 + months) % 12 + 1, grain="month")
        known = self.to_date()
        moved = [divmod(day.year * 12 + day.month - 1 + months, 12) for day in ([known] if known else self.bounds()[0])]
        ends = [PartialDate(year, month + 1, grain="month").checked() for year, month in moved]
        return ends[0] if ends[0] == ends[-1] else ends[0].or_until(ends[-1])


def is_earlier(value: str, other: str) -> bool:
    """Whether one ISO value comes before another. Without years they lie within half a year, so December may lead."""
    first, second = (re.match(r"XXXX-(\d\d)", it) for it in (value, other))
    return value > other if first and second and abs(int(first[1]) - int(second[1])) > 6 else value < other


def _somewhere_in(days: list[datetime.date], grain: Grain) -> PartialDate:
    first, last = min(days), max(days)
    if first == last:
        return PartialDate.of(first)
    year = first.year if first.year == last.year else None
    month = first.month if year and first.month == last.month and grain != "year" else None
    return PartialDate(year, month, grain=grain, window=(first, last))


def _agreed(values: Iterable[T]) -> T | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _written(number: int | None, width: int) -> str:
    return "X" * width if number is None else f"{number:0{width}}"
