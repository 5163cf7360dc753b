"""What a whole note shows about its numeric dates: whether the day comes first, and the century of a short year."""

import datetime
from collections.abc import Sequence
from statistics import median_low

from tr_engine.times.expression import Expression
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import Reading

#: How a rule read a numeric date: as written in the USA, the other way round, or so only because of its full stops.
MONTH_FIRST = "month_first"
ORDERS = (MONTH_FIRST, "day_first", "dotted")

#: A short year is read as no further than this after the note's own time.
_YEARS_AHEAD = 15
#: The latest year that two digits stand for in a note that shows no century at all.
_LATEST_UNAIDED = 2039
_LONGEST_LIKELY_STAY = 27


def settle_centuries(times: Sequence[Expression], births: Sequence[Expression], written: datetime.date | None) -> None:
    """Give each two-digit year its century. Nobody is born after the rest of their note."""
    dated = [it for it in times if it.reading.year is not None and it.is_point]
    if not (short := [it for it in dated if (it.reading.year or 0) < 100]):
        return
    born = set(births)
    years = [it.reading.year or 0 for it in dated if it not in born]
    stated = [year for year in years if year >= 100]
    present = written.year if written else max(stated, default=None)
    if present is not None and not written and present + _YEARS_AHEAD < _LATEST_UNAIDED and present > 1900:
        # A full year in the history says little about how late the note itself is.
        latest = _LATEST_UNAIDED
    else:
        latest = present + _YEARS_AHEAD if present else _LATEST_UNAIDED
    full = [year if year >= 100 else _no_later_than(year, latest) for year in years]
    latest_birth = written.year if written else max(median_low(full), present or 0) if full else latest
    for time in short:
        time.reading.year = _no_later_than(time.reading.year or 0, latest_birth if time in born else latest)


def settle_order(times: Sequence[Expression], stay: Sequence[Expression], day_first: bool | None) -> None:
    """Swap day and month where the setting, or else the note, says that its rule read a date the wrong way round."""
    numeric = [it.reading for it in times if it.reading.order and it.reading.month and it.reading.day]
    if not (unsure := [it for it in numeric if (it.day or 0) <= 12]):
        return
    if day_first is None:
        day_first = _shown_order(numeric, [it.reading for it in stay])
    for reading in unsure:
        if day_first is not None and day_first == (reading.order == MONTH_FIRST):
            reading.month, reading.day = reading.day, reading.month


def _no_later_than(short_year: int, latest: int) -> int:
    return latest - (latest - short_year) % 100


def _shown_order(numeric: Sequence[Reading], stay: Sequence[Reading]) -> bool | None:
    votes = sum(-1 if it.order == MONTH_FIRST else 1 for it in numeric if (it.day or 0) > 12)
    votes = votes or sum(_weekday_fits(it, True) - _weekday_fits(it, False) for it in numeric)
    if not votes and len(stay) == 2 and all(it.order for it in stay):
        votes = _is_likely_stay(stay, True) - _is_likely_stay(stay, False)
    if not votes and (months := {it.month for it in stay if not it.order}):
        # With the stay dated in words, "9/6" is likelier to fall in its month than outside it.
        votes = sum((_read_as(it, True).month in months) - (_read_as(it, False).month in months) for it in numeric)
    return votes > 0 if votes else None


def _read_as(reading: Reading, day_first: bool) -> PartialDate:
    swapped = day_first == (reading.order == MONTH_FIRST)
    month, day = (reading.day, reading.month) if swapped else (reading.month, reading.day)
    return PartialDate(reading.year, month, day).checked()


def _weekday_fits(reading: Reading, day_first: bool) -> bool:
    return reading.weekday is not None and _read_as(reading, day_first).day_of_week() == reading.weekday


def _is_likely_stay(stay: Sequence[Reading], day_first: bool) -> bool:
    days = _read_as(stay[0], day_first).days_until(_read_as(stay[1], day_first))
    return days is not None and 0 <= days <= _LONGEST_LIKELY_STAY
