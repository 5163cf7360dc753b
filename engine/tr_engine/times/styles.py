"""The values that TimeML has and clinical notes do not: seasons, quarters, decades, years BC and "now"."""

import re

from tr_engine.times.partial_date import PartialDate

#: A vague time, which lies nowhere on the calendar.
REFERENCES = {"present": "PRESENT_REF", "past": "PAST_REF", "future": "FUTURE_REF"}
STYLES = (*REFERENCES, "season", "quarter", "half", "weekend", "decade", "century", "utc", "period", "each", "business")

# Python has no years before 1 AD, and a short year gets a century. So early years are held this much later,
# which is a whole number of leap cycles.
_ERA_SHIFT = 9600
_FIRST_SHIFTED = 6000
_SEASONS = ("WI", "SP", "SU", "FA")
_EACH = {"P1D": "XXXX-XX-XX", "P1W": "XXXX-WXX", "P1M": "XXXX-XX", "P1Y": "XXXX"}
_LONG_UNITS = {"decade": "DE", "century": "CE"}
_MONTH_OF = {"WI": 1, "SP": 4, "SU": 7, "FA": 10, "Q1": 2, "Q2": 5, "Q3": 8, "Q4": 11, "H1": 3, "H2": 9}
_VALUE = re.compile(rf"(BC)?(\d{{4}})(?:-({'|'.join(_MONTH_OF)})|(.*?)(?:-WE|Z)?)")


def year_in_era(year: int, era: str) -> int:
    """The year as it is held, given `bc` or `ad`."""
    if era == "bc":
        return _ERA_SHIFT + 1 - year
    return year + _ERA_SHIFT if year < 100 else year


def date_value(date: PartialDate, style: str | None) -> str:
    """A date as its style writes it. A season, quarter or half is held as one of its months."""
    year = date.year
    if year and year >= _FIRST_SHIFTED:
        year -= _ERA_SHIFT
    written = "XXXX" if year is None else f"{year:04}" if year > 0 else f"BC{1 - year:04}"
    month = date.month
    match style:
        case "decade":
            return written[:-1]
        case "century":
            return written[:-2]
        case "season" if month:
            return f"{written}-{_SEASONS[month % 12 // 3]}"
        case "quarter":
            return f"{written}-Q{(month + 2) // 3 if month else 'X'}"
        case "half" if month:
            return f"{written}-H{(month + 5) // 6}"
        case "utc":
            return f"{date}Z"
        case "weekend":
            return f"{date.at_grain('week')}-WE"
    return str(date) if year == date.year else written + str(date)[4:]


def set_value(period: str, weekday: int | None, month: int | None, part: str | None, style: str) -> str:
    """A frequency as TimeML writes it: the bare period, or for `each` a date with X for all that varies."""
    if style == "season":
        return date_value(PartialDate(month=month), style)
    if style != "each":
        return period
    if weekday or part:
        return (f"XXXX-WXX-{weekday}" if weekday else _EACH["P1D"]) + (f"T{part}" if part else "")
    return f"XXXX-{month:02}" if month else _EACH.get(period, period)


def length_value(period: str, amount: float | None, style: str | None) -> str:
    """A duration, in decades or centuries where its style asks for TIMEX2's own units."""
    unit = _LONG_UNITS.get(style or "")
    return f"P{'X' if amount is None else format(amount, 'g')}{unit}" if unit else period


def parse_value(value: str) -> PartialDate | None:
    """The date that a value in any of these styles is held as."""
    if not (found := _VALUE.fullmatch(value)):
        return PartialDate.parse(value)
    year = year_in_era(int(found[2]), "bc" if found[1] else "ad")
    return PartialDate.parse(f"{year:04}-{_MONTH_OF[found[3]]:02}" if found[3] else f"{year:04}{found[4]}")
