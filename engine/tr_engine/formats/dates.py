"""A document's date, as programs and spreadsheets write it."""

import datetime
import re
from contextlib import suppress

from tr_engine.errors import InputError
from tr_engine.tokens import plain

_CLOCK = re.compile(
    r"(?:T\d{4,6}|(?:T|,? )\d\d?(?::\d\d){1,2})(?:[.,]\d+)? ?(?:[AP]M)? ?(?:Z|UTC|GMT|[+-][\d:]+)?$", re.I
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})")
_LAYOUTS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y")


class AmbiguousDateError(InputError):
    """A date such as 01/02/2024."""


def parse_date(written: str, where: str, layout: str | None = None, order: str | None = None) -> datetime.date:
    """The day that is written. One with two readings needs a `strptime` layout, or an order from `orders_of`."""
    value = _without_clock(written)
    if day := (_by_layout(written.strip(), layout) or _by_layout(value, layout)) if layout else None:
        return day
    readings = orders_of(value)
    if layout and readings:
        raise InputError(f"{where}: the date does not fit the date format {layout}")
    if len(set(readings.values())) > 1 and order not in readings:
        raise AmbiguousDateError(f"{where}: the date is ambiguous (day or month first?); write it as YYYY-MM-DD")
    if day := readings.get(order or "") or next(iter(readings.values()), None) or _unmistakable(value):
        return day
    if re.fullmatch(r"\d{5}([.,]\d+)?", value):
        raise InputError(f"{where}: the date is a spreadsheet's day number; format the column as YYYY-MM-DD")
    raise InputError(f"{where}: the date is no day of the calendar with a four-digit year; write it as YYYY-MM-DD")


def orders_of(written: str) -> dict[str, datetime.date]:
    """The days that a date such as 3/4/2019 can be, by order."""
    if not (found := _YEAR_LAST.fullmatch(_without_clock(written))):
        return {}
    layouts = {"month first": "%m %d %Y", "day first": "%d %m %Y"}
    return {order: day for order, layout in layouts.items() if (day := _by_layout(" ".join(found.groups()), layout))}


def _without_clock(written: str) -> str:
    return _CLOCK.sub("", " ".join(plain(written[:100]).split()))


def _by_layout(value: str, layout: str) -> datetime.date | None:
    with suppress(ValueError, re.error):
        return datetime.datetime.strptime(value, layout).date()
    return None


def _unmistakable(value: str) -> datetime.date | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{8}", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
        return None
    words = " ".join(re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", value)))
    return next(filter(None, (_by_layout(words, layout) for layout in _LAYOUTS)), None)
