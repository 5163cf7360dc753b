"""Dates in the input: a document's, as programs and spreadsheets write it, and an event's."""

import calendar
import datetime
import re
from contextlib import suppress
from functools import lru_cache

from tr_engine.errors import InputError
from tr_engine.language.tokens import plain

#: Stands in for an unknown year, since it has every day.
LEAP_YEAR = 2000
DAY_FIRST = "day first"

_WEEKDAY = rf"(?:{'|'.join(calendar.day_abbr)})[a-z]*\W+"
_PART = r"(?:\d++(?:st|nd|rd|th)?|[a-z]++)"
# HL7 puts the clock time straight after the day, and pandas writes 20190314.0.
_DAY = rf"(\d{{8}})(?:\d{{4}}|\d{{6}})?(?:\.\d+)?(?:[+-]\d{{4}})?|({_PART}\W*{_PART}\W*{_PART})"
_CLOCK = r"(?:T|:|,? (?:at )?)\d\d?(?:[:.]?\d\d){0,2}(?:[.,:]\d+)? ?(?:[AP]\.?M\.?)?"
_ZONE = r" ?(?:Z|UTC|[A-Z]{2,3}T|[+-][\d:]{1,5})"
_TIMESTAMP = re.compile(rf"(?:{_WEEKDAY})?(?:{_DAY})(?:{_CLOCK}(?:{_ZONE})?)?", re.I)
_IN_FIGURES = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
# Oracle's 04-MAR-24 and SAS's 04MAR24.
_SHORT_YEAR = re.compile(r"(\d\d?[- ]?[a-z]{3}[- ]?)(\d\d)", re.I)
_EVENT_DATE = re.compile(r"(\d{4}|XXXX)(?:-W\d\d|-(\d\d|XX)(?:-(\d\d|XX)(?:T[\dA-Z:.+-]+)?)?)?", re.ASCII)
#: What programs write for an empty cell, and no person would.
NULLS = ("NULL", "(NULL)", "[NULL]", "<NULL>", "\\N", "NAN", "<NA>", "#N/A")
# SAS writes a full stop, Teradata a question mark, and Epic's Caboodle a negative key or a starred word.
_NO_VALUE = {
    *(*NULLS, "", "NA", "N/A", "NAT", "NONE", "UNKNOWN", "-", ".", "?", "0000-00-00"),
    *("-1", "-2", "-3", "*UNSPECIFIED", "*UNKNOWN", "*NOT APPLICABLE", "*DELETED"),
}
# The days that stand for "none" in SQL Server, MUMPS, Access and Excel.
_PLACEHOLDERS = ("1753-01-01", "1840-12-31", "1899-12-30", "1899-12-31", "1900-01-01")
_LAYOUTS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


class AmbiguousDateError(InputError):
    """A date such as 01/02/2024."""


def parse_date(
    written: str, where: str, layout: str | None = None, order: str | None = None, *, column: bool = False
) -> datetime.date:
    """The day that is written. One with two readings needs a `strptime` layout, or an order from `orders_of`."""
    value = without_clock(written)
    if day := (_by_layout(written.strip(), layout) or _by_layout(value, layout)) if layout else None:
        return day
    readings = orders_of(value)
    mend = "write it as YYYY-MM-DD" + (", or give its layout with --date-format" if column else "")
    if layout and (readings or not _unmistakable(value)):
        raise InputError(f"{where}: the date does not fit the date format {layout}")
    if order and readings and order not in readings:
        raise InputError(f"{where}: the date is not written {order}; {mend}")
    if len(set(readings.values())) > 1 and order not in readings:
        choices = " or ".join(name.removesuffix(" first") for name in sorted(readings))
        raise AmbiguousDateError(f"{where}: the date is ambiguous ({choices} first?); {mend}")
    if day := readings.get(order or "") or next(iter(readings.values()), None) or _unmistakable(value):
        return day
    if re.fullmatch(r"\d{5}([.,]\d+)?", value):
        raise InputError(f"{where}: the date is a spreadsheet's day number; format the column as YYYY-MM-DD")
    if re.fullmatch(r"\d{13}", value):
        raise InputError(f"{where}: the date is a count of milliseconds; write it as YYYY-MM-DD")
    raise InputError(f"{where}: the date is no day of the calendar; {mend}")


def check_layout(layout: str) -> None:
    """Refuse a layout that does not fix the day, since `strptime` would fill in 1 January 1900."""
    sample = datetime.datetime(2019, 11, 23, tzinfo=datetime.UTC)
    if _by_layout(sample.strftime(layout), layout) != sample.date():
        raise InputError(f"the date format {layout} needs a day, a month and a year, as in %d/%m/%Y or %m-%d-%y")


def is_blank(written: str) -> bool:
    """Whether this is how an export marks a missing date."""
    return written.strip().upper().removesuffix(" 00:00:00") in _NO_VALUE


def unless_placeholder(day: datetime.date | None) -> datetime.date | None:
    """The day, unless it is one that databases write for a date that is not known."""
    return None if day is None or day.year in (datetime.MINYEAR, datetime.MAXYEAR) or str(day) in _PLACEHOLDERS else day


def orders_of(written: str) -> dict[str, datetime.date]:
    """The days that a date such as 3/4/2019 can be, by order."""
    if not (found := _IN_FIGURES.fullmatch(without_clock(written))):
        return {}
    first, second, last = found.groups()
    orders = {"month first": (last, first, second), DAY_FIRST: (last, second, first)}
    if len(first) == len(second) == len(last):
        orders["year first"] = (first, second, last)
    days = {order: _by_layout(f"{_in_full(y)} {m} {d}", "%Y %m %d") for order, (y, m, d) in orders.items()}
    return {order: day for order, day in days.items() if day}


def _in_full(year: str) -> str:
    """Two digits stand for 1950 to 2049, as in Oracle."""
    return year if len(year) > 2 else f"{19 if year >= '50' else 20}{year}"


def order_of_layout(layout: str) -> str | None:
    """Day first, if a `strptime` layout opens with the day and month in figures."""
    return DAY_FIRST if re.match(r"%d\W*%m", layout) else None


def looks_like_date(written: str) -> bool:
    """Whether this is written as a day is, even one that would need a guess."""
    value = without_clock(written)
    return len(written) < 50 and bool(re.fullmatch(r"\d\d?([-/.])\d\d?\1\d\d(\d\d)?", value) or _unmistakable(value))


def is_event_date(value: object) -> bool:
    """Whether an event may be dated so: in ISO 8601, with X for each digit of a part that is unknown."""
    if not (isinstance(value, str) and (found := _EVENT_DATE.fullmatch(value))):
        return False
    year, month, day = (part if part and part.isdigit() else None for part in found.groups())
    return _by_layout(f"{year or LEAP_YEAR} {month or 1} {day or 1}", "%Y %m %d") is not None


def without_clock(written: str) -> str:
    """The day's part of a timestamp."""
    value = " ".join(plain(written[:100]).split())
    return found[1] or found[2] if (found := _TIMESTAMP.fullmatch(value)) else value


@lru_cache(maxsize=1024)  # a column repeats its dates, and `strptime` is slow
def _by_layout(value: str, layout: str) -> datetime.date | None:
    with suppress(ValueError, re.error):
        return datetime.datetime.strptime(value, layout).date()
    return None


def _unmistakable(value: str) -> datetime.date | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{8}", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
        return None
    if short := _SHORT_YEAR.fullmatch(value):
        value = short[1] + _in_full(short[2])
    words = " ".join(re.findall(r"\d+|[^\W\d]+", re.sub(r"(?i)(?<=\d)(st|nd|rd|th)\b|(?<=sep)t\b", "", value)))
    return next(filter(None, (_by_layout(words, layout) for layout in _LAYOUTS)), None)
