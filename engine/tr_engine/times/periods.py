"""The values of durations and frequencies, and one spelling for values that are equal."""

import re

from tr_engine.formats.timex import repeating
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN
from tr_engine.times.reading import Reading

#: How ISO 8601 writes each unit, and how many of that it is.
_WRITTEN = {
    "second": ("PT{}S", 1),
    "minute": ("PT{}M", 1),
    "hour": ("PT{}H", 1),
    "day": ("P{}D", 1),
    "week": ("P{}W", 1),
    "fortnight": ("P{}W", 2),
    "month": ("P{}M", 1),
    "year": ("P{}Y", 1),
    "decade": ("P{}Y", 10),
    "century": ("P{}Y", 100),
}
_PERIOD = re.compile(r"(R\d*)?P((?:\d+(?:\.\d+)?[YMWD])*)(?:T((?:\d+(?:\.\d+)?[HMS])+))?")
_COUNT = re.compile(r"([\d.]+)(\D)")
_DATE_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_CLOCK_UNITS = {"H": "hour", "M": "minute", "S": "second"}


def duration(reading: Reading) -> str:
    """An ISO 8601 period, with X for a vague count and PXX for no unit."""
    if reading.unit not in _WRITTEN:
        return "PXX"
    template, factor = _WRITTEN[reading.unit]
    return template.format("X" if reading.amount is None else f"{reading.amount * factor:.3f}".rstrip("0").rstrip("."))


def frequency(reading: Reading) -> str:
    """R, a count, and a period."""
    return repeating(reading.repeats, duration(reading) if reading.unit in _WRITTEN else None)


def period_length(value: str | None) -> tuple[float, float] | None:
    """The months and the further days in a duration or between repeats, if the value states them."""
    if not (found := _PERIOD.fullmatch((value or "").upper())):
        return None
    counts = [(float(number), _DATE_UNITS[unit]) for number, unit in _COUNT.findall(found[2])]
    counts += [(float(number), _CLOCK_UNITS[unit]) for number, unit in _COUNT.findall(found[3] or "")]
    months = sum(number * MONTHS_IN.get(unit, 0) for number, unit in counts)
    return months, round(sum(number * DAYS_IN.get(unit, 0) for number, unit in counts), 6)


def canonical(value: str | None) -> str:
    """One spelling for equal values: P1W is P7D, and T06 is T06:00:00."""
    text = (value or "").upper()
    if length := period_length(text):
        return f"{text.partition('P')[0]}P{length[0]:.10g}M{length[1]:.10g}D"
    return re.sub(r"(T\d\d)(?:(:\d\d):00)?$", lambda clock: clock[1] + (clock[2] or ":00"), text)
