"""A document's date, as programs and spreadsheets write it."""

import datetime
import re
from contextlib import suppress

from tr_engine.errors import InputError
from tr_engine.tokens import plain

_CLOCK = re.compile(r"(?:T|,? )\d\d?(?::?\d\d){1,2}(?:[.,]\d+)? ?(?:[AP]M)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$", re.I)
_CLOCK_AFTER = 6  # no date is shorter, and "4 May 2024" must not lose its year as a clock time
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")
_LAYOUTS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y")


def parse_date(written: str, where: str, layout: str | None = None) -> datetime.date:
    """The day that is written, by a `strptime` layout if one is given. A date with two readings is refused."""
    value = " ".join(plain(written).split())
    clock = _CLOCK.search(value, _CLOCK_AFTER)
    for candidate in (value, value[: clock.start()]) if clock else (value,):
        if day := _by_layout(candidate, layout) or _unmistakable(candidate, where):
            return day
    if re.fullmatch(r"\d{5}([.,]\d+)?", value):
        raise InputError(f"{where}: the date is a spreadsheet's day number; format the column as YYYY-MM-DD")
    raise InputError(f"{where}: the date is no day of the calendar with a four-digit year; write it as YYYY-MM-DD")


def _by_layout(value: str, layout: str | None) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.datetime.strptime(value, layout).date() if layout else None
    return None


def _unmistakable(value: str, where: str) -> datetime.date | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{8}", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
        return None
    words = " ".join(re.findall(r"\d+|[^\W\d]+", value))
    if not _YEAR_LAST.fullmatch(value):
        return next(filter(None, (_by_layout(words, layout) for layout in _LAYOUTS)), None)
    readings = {_by_layout(words, "%m %d %Y"), _by_layout(words, "%d %m %Y")} - {None}
    if len(readings) > 1:
        raise InputError(f"{where}: the date {value} is ambiguous (day or month first?); write it as YYYY-MM-DD")
    return next(iter(readings), None)
