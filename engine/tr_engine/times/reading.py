"""What the words of a time say by themselves: a rule's captures, checked and put in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tr_engine.language.words import Value
from tr_engine.times.partial_date import DAYS_IN, GRAINS, MONTHS_IN, Grain
from tr_engine.times.styles import year_in_era

BEFORE, AFTER, EQUAL = DIRECTIONS = ("before", "after", "equal")
SIGNS = {BEFORE: -1, AFTER: 1, EQUAL: 0}
PARTS_OF_DAY = ("MO", "AF", "EV", "NI")
UNITS = (*DAYS_IN, *MONTHS_IN)
#: The `since` of words that count from the moment of speaking, such as "ago".
NOW = "now"

Form = Literal["full", "date", "month", "day", "weekday", "count", "offset", "clock", "part", "unknown"]
FORMS: tuple[Form, ...] = ("full", "date", "month", "day", "weekday", "count", "offset", "clock", "part", "unknown")

_LARGEST_NUMBER = 100_000_000


@dataclass(slots=True)
class Reading:
    """The parts of a time. `tr_engine.times.span_tasks` says what each capture means."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    nth: int | None = None
    feast: str | None = None
    order: str | None = None
    #: Minutes after midnight. `timed` is set even where the hour is impossible.
    clock: int | None = None
    timed: bool = False
    part: str | None = None
    #: None with a unit is a vague count, as in "several days".
    amount: float | None = None
    unit: str | None = None
    shift: int = 0
    counts_from: int | None = None
    direction: str | None = None
    since: str | None = None
    which: str | None = None
    grain: Grain | None = None
    repeats: int | None = None
    mod: str | None = None
    style: str | None = None

    @classmethod
    def of(cls, captures: Mapping[str, Value]) -> "Reading":
        """The reading of some captures. One whose value makes no sense is left out."""
        numbers = {name: it for name, it in captures.items() if not isinstance(it, str) and abs(it) < _LARGEST_NUMBER}
        whole = {name: int(it) for name, it in numbers.items()}
        words = {name: str(it).lower() for name, it in captures.items()}
        reading = cls(whole.get("year"), whole.get("month"), whole.get("day"), whole.get("weekday"), whole.get("nth"))
        reading.feast = words.get("feast")
        if "ymd" in whole:
            reading.year, reading.month, reading.day = (
                whole["ymd"] // 10000,
                whole["ymd"] // 100 % 100,
                whole["ymd"] % 100,
            )
        if reading.year is not None and "year_end" in whole:
            reading.year += (whole["year_end"] - reading.year) % 100
        if "century" in whole:
            reading.year = year_in_era(whole["century"] * 100 - 50, words.get("era", "ad"))
        elif reading.year is not None and "era" in words:
            reading.year = year_in_era(reading.year, words["era"])
        reading.style = words.get("style")
        if reading.weekday not in range(1, 8):
            reading.weekday = None
        reading.part = part if (part := words.get("part", "").upper()) in PARTS_OF_DAY else None
        reading.timed = "hour" in numbers or "clock" in numbers
        reading.clock = _clock(numbers, words.get("meridiem"), reading.part) if reading.timed else None
        reading.amount, reading.unit = numbers.get("amount"), words.get("unit")
        if reading.unit and "amount" not in captures:
            reading.amount = 1
        if words.get("rest_unit") and reading.amount is not None:
            reading.add_smaller(numbers.get("rest", 0), words["rest_unit"])
        reading.direction = words["direction"] if words.get("direction") in DIRECTIONS else None
        reading.grain = next((grain for grain in GRAINS if grain == words.get("grain")), None)
        reading.since, reading.which, reading.order = words.get("since"), words.get("which"), words.get("order")
        reading.shift, reading.repeats = whole.get("shift", 0), whole.get("repeats")
        reading.counts_from = whole.get("counts_from")
        reading.mod = words.get("mod", "").upper() or None
        return reading

    def add_smaller(self, amount: float, unit: str) -> None:
        """Restate "2 h 40 min" in its smaller unit."""
        for lengths in (DAYS_IN, MONTHS_IN):
            if self.unit and self.unit in lengths and unit in lengths and self.amount is not None:
                self.amount, self.unit = round(self.amount * lengths[self.unit] / lengths[unit], 6) + amount, unit

    @property
    def hour(self) -> int | None:
        """Its hour on the 24-hour clock."""
        return None if self.clock is None else self.clock // 60

    @property
    def is_count(self) -> bool:
        """Whether it numbers the days from a landmark, as "hospital day 3" does."""
        return self.unit is not None and self.since not in (None, NOW) and self.direction is None

    @property
    def is_today(self) -> bool:
        """Whether it is the day of speaking, or a part of that day."""
        return self.since == NOW and self.unit == "day" and self.amount == 0

    @property
    def is_spoken_day(self) -> bool:
        """Whether it is today, yesterday or tomorrow, or a part of one of them."""
        return self.since == NOW and self.unit == "day" and self.amount in (0, 1)

    @property
    def speaks_from_morning(self) -> bool:
        """Whether it is like "this morning" or "last night"."""
        last_night = self.since == NOW and self.direction == BEFORE and self.amount == 1 and self.part in ("EV", "NI")
        return last_night or (self.is_today and self.part == "MO")

    @property
    def names_calendar(self) -> bool:
        """Whether it names a year, a month, a day of the month or a weekday."""
        return bool(self.year is not None or self.month or self.day or self.weekday or self.feast)

    @property
    def names_month(self) -> bool:
        """Whether its month is known without an anchor."""
        return bool(self.month or self.feast)

    @property
    def form(self) -> Form:
        """What it most needs from an anchor."""
        if self.year is not None:
            return "full"
        if self.names_month:
            return "date" if self.day or self.nth or self.feast else "month"
        if self.day or self.weekday:
            return "day" if self.day else "weekday"
        if self.unit:
            return "count" if self.is_count else "offset"
        return "clock" if self.timed else "part" if self.part else "unknown"

    @property
    def precision(self) -> Grain:
        """How finely its value is written."""
        if self.grain:
            return self.grain
        if self.day or self.weekday or self.feast or self.timed or self.part:
            return "day"
        if self.month or self.unit == "month":
            return "month"
        return "year" if self.unit in MONTHS_IN or (self.year is not None and not self.unit) else "day"

    @property
    def kind(self) -> str:
        """absolute, relative or incomplete."""
        if self.year is not None:
            return "absolute"
        return "relative" if self.unit or self.direction or self.since else "incomplete"


def days_between(start: Reading, end: Reading) -> int | None:
    """About how many days a named day or month lies after another: the nearest such, if a year is missing."""
    if not (start.month and end.month) or end.unit:
        return None
    days = round((end.month - start.month) * 30.4) + (end.day - start.day if end.day and start.day else 0)
    return days + (end.year - start.year) * 365 if end.year and start.year else (days + 182) % 365 - 182


def _clock(numbers: Mapping[str, float], meridiem: str | None, part: str | None) -> int | None:
    hour, minute = int(numbers.get("hour", 0)), int(numbers.get("minute", 0))
    if "clock" in numbers:
        digits = numbers["clock"]
        hour, minute = divmod(digits if isinstance(digits, int) else round(digits * 100), 100)
    if meridiem is None and part and hour:
        meridiem = "am" if part == "MO" or (part == "NI" and not 6 <= hour < 12) else "pm"
    if meridiem and hour <= 12:
        hour = hour % 12 + (12 if meridiem == "pm" else 0)
    return hour * 60 + minute if 0 <= minute < 60 and 0 <= hour * 60 + minute <= 1440 else None
