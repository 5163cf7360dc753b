"""What the words of a time say by themselves: a rule's captures, checked and put in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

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
#: The captures that are words, each with those that it may be. The others are numbers.
_WORDS: dict[str, tuple[str, ...]] = {"direction": DIRECTIONS, "grain": GRAINS, "part": PARTS_OF_DAY}
_WORDS |= dict.fromkeys(
    ("unit", "rest_unit", "since", "which", "order", "feast", "era", "meridiem", "style", "mod"), ()
)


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
    #: Whether it numbers the days from a landmark, as "hospital day 3" does.
    is_count: bool = field(init=False)
    #: Whether its month is known without an anchor; and whether it names that, a year, a day or a weekday.
    names_month: bool = field(init=False)
    names_calendar: bool = field(init=False)
    #: What it most needs from an anchor, and how finely its value is written.
    form: Form = field(init=False)
    precision: Grain = field(init=False)

    def __post_init__(self) -> None:
        self.is_count = self.unit is not None and self.since not in (None, NOW) and self.direction is None
        self.names_month = bool(self.month or self.feast)
        self.names_calendar = bool(self.year is not None or self.names_month or self.day or self.weekday)
        self.form, self.precision = self._form(), self.grain or self._precision()

    @classmethod
    def of(cls, captures: Mapping[str, Value]) -> "Reading":
        """The reading of some captures. One whose value makes no sense is left out."""
        parts: dict[str, Any] = {name: it for name in captures if (it := _checked(name, captures[name])) is not None}
        if "ymd" in parts:
            parts["year"], rest = divmod(parts.pop("ymd"), 10000)
            parts["month"], parts["day"] = divmod(rest, 100)
        if "year" in parts and "year_end" in parts:
            parts["year"] += (parts["year_end"] - parts["year"]) % 100
        if "century" in parts:
            parts["year"] = year_in_era(parts["century"] * 100 - 50, parts.get("era", "ad"))
        elif "year" in parts and "era" in parts:
            parts["year"] = year_in_era(parts["year"], parts["era"])
        if "hour" in parts or "clock" in parts:
            parts["timed"], parts["clock"] = True, _clock(parts)
        if "unit" in parts and "amount" not in captures:
            parts["amount"] = 1
        for lengths in (DAYS_IN, MONTHS_IN) if "rest_unit" in parts and "amount" in parts else ():
            if parts.get("unit") in lengths and (smaller := parts["rest_unit"]) in lengths:  # "2 h 40 min"
                amount = round(parts["amount"] * lengths[parts["unit"]] / lengths[smaller], 6)
                parts["amount"], parts["unit"] = amount + parts.get("rest", 0), smaller
        return cls(**{name: parts[name] for name in parts if name in cls.__dataclass_fields__})

    @property
    def hour(self) -> int | None:
        """Its hour on the 24-hour clock."""
        return None if self.clock is None else self.clock // 60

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

    def _form(self) -> Form:
        if self.year is not None:
            return "full"
        if self.names_month:
            return "date" if self.day or self.nth or self.feast else "month"
        if self.day or self.weekday:
            return "day" if self.day else "weekday"
        if self.unit:
            return "count" if self.is_count else "offset"
        return "clock" if self.timed else "part" if self.part else "unknown"

    def _precision(self) -> Grain:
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


def _checked(name: str, value: Value) -> Value | None:
    if name in _WORDS:
        word = str(value).upper() if name in ("part", "mod") else str(value).lower()
        return word if not _WORDS[name] or word in _WORDS[name] else None
    if isinstance(value, str) or abs(value) >= _LARGEST_NUMBER or (name == "weekday" and not 1 <= value < 8):
        return None
    return value if name in ("amount", "rest", "clock") else int(value)


def _clock(parts: Mapping[str, Any]) -> int | None:
    hour, minute, meridiem, part = (
        parts.get("hour", 0),
        parts.get("minute", 0),
        parts.get("meridiem"),
        parts.get("part"),
    )
    if (digits := parts.get("clock")) is not None:
        hour, minute = divmod(digits if isinstance(digits, int) else round(digits * 100), 100)
    if meridiem is None and part and hour:
        meridiem = "am" if part == "MO" or (part == "NI" and not 6 <= hour < 12) else "pm"
    if meridiem and hour <= 12:
        hour = hour % 12 + (12 if meridiem == "pm" else 0)
    return hour * 60 + minute if 0 <= minute < 60 and 0 <= hour * 60 + minute <= 1440 else None
