"""Dates in the input: a document's, as programs and spreadsheets write it, and an event's."""

import datetime
import re
from contextlib import suppress

from tr_engine.errors import InputError
from tr_engine.tokens import plain

#: Stands in for an unknown year, since it has every day.
LEAP_YEAR = 2000

_CLOCK = re.compile(
    r"(?:T\d{4,6}|(?:T|,? (?:at )?|(?<=\d{4}):)\d\d?(?::\d\d){1,2})(?:[.,]\d+)?"
    r" ?(?:[AP]M)? ?(?:Z|UTC|[A-Z]{2,3}T|[+-][\d:]+)?$",
    re.I,
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})")
_EVENT_DATE = re.compile(r"(\d{4}|XXXX)(?:-W\d\d|-(\d\d|XX)(?:-(\d\d|XX)(?:T[\dA-Z:.+-]+)?)?)?", re.ASCII)
_NO_VALUE = ("", "NA", "N/A", "#N/A", "NAN", "NAT", "<NA>", "NULL", "NONE", "\\N", "-")
_LAYOUTS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y")


class AmbiguousDateError(InputError):
    """A date such as 01/02/2024."""


def parse_date(
    written: str, where: str, layout: str | None = None, order: str | None = None, *, column: bool = False
) -> datetime.date:
    """The day that is written. One with two readings needs a `strptime` layout, or an order from `orders_of`."""
    value = _without_clock(written)
    if day := (_by_layout(written.strip(), layout) or _by_layout(value, layout)) if layout else None:
        return day
    readings = orders_of(value)
    mend = "write it as YYYY-MM-DD" + (", or give its layout with --date-format" if column else "")
    if layout and readings:
        raise InputError(f"{where}: the date does not fit the date format {layout}")
    if len(set(readings.values())) > 1 and order not in readings:
        raise AmbiguousDateError(f"{where}: the date is ambiguous (day or month first?); {mend}")
    if day := readings.get(order or "") or next(iter(readings.values()), None) or _unmistakable(value):
        return day
    if re.fullmatch(r"\d{5}([.,]\d+)?", value):
        raise InputError(f"{where}: the date is a spreadsheet's day number; format the column as YYYY-MM-DD")
    if re.fullmatch(r"\d{13}", value):
        raise InputError(f"{where}: the date is a count of milliseconds; write it as YYYY-MM-DD")
    raise InputError(f"{where}: the date is no day of the calendar with a four-digit year; {mend}")


def is_blank(written: str) -> bool:
    """Whether this is how an export marks a missing date."""
    return written.strip().upper() in _NO_VALUE


def is_placeholder(day: datetime.date) -> bool:
    """Whether a day lies in the calendar's first or last year, as databases write a date that is not known."""
    return day.year in (datetime.MINYEAR, datetime.MAXYEAR)


def orders_of(written: str) -> dict[str, datetime.date]:
    """The days that a date such as 3/4/2019 can be, by order."""
    if not (found := _YEAR_LAST.fullmatch(_without_clock(written))):
        return {}
    layouts = {"month first": "%m %d %Y", "day first": "%d %m %Y"}
    return {order: day for order, layout in layouts.items() if (day := _by_layout(" ".join(found.groups()), layout))}


def is_event_date(value: object) -> bool:
    """Whether an event may be dated so: in ISO 8601, with X for each digit of a part that is unknown."""
    if not (isinstance(value, str) and (found := _EVENT_DATE.fullmatch(value))):
        return False
    year, month, day = (part if part and part.isdigit() else None for part in found.groups())
    return _by_layout(f"{year or LEAP_YEAR} {month or 1} {day or 1}", "%Y %m %d") is not None


def _without_clock(written: str) -> str:
    return _CLOCK.sub("", " ".join(plain(written[:100]).split()))


def _by_layout(value: str, layout: str) -> datetime.date | None:
    with suppress(ValueError, re.error):
        return datetime.datetime.strptime(value, layout).date()
    return None


def _unmistakable(value: str) -> datetime.date | None:
    # HL7 puts the clock time straight after the day.
    if found := re.fullmatch(r"(\d{4}-\d\d-\d\d|\d{8})(\d{6}([+-]\d{4})?)?", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(found[1])
        return None
    words = " ".join(re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", value)))
    return next(filter(None, (_by_layout(words, layout) for layout in _LAYOUTS)), None)
