"""What a whole note shows about its numeric dates: whether the day comes first, and the century of a short year."""

from collections.abc import Collection, Sequence

from tr_engine.times.expression import Expression
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import Reading

#: How a rule read a numeric date: as written in the USA, the other way round, or so only because of its full stops.
MONTH_FIRST = "month_first"
ORDERS = (MONTH_FIRST, "day_first", "dotted")

#: A short year is read as no further than this after the note's own time.
_YEARS_AHEAD = 15
#: The last resort, since the clock is never read: the latest year that two digits stand for if nothing shows a century.
_LATEST_UNAIDED = 2039
_LONGEST_LIKELY_STAY = 27


def settle_centuries(times: Sequence[Expression], births: Collection[Expression], own: Expression | None) -> None:
    """Give each two-digit year its century, from the note's `own` date or else its other years.

    Nothing lies long after the note itself, and nobody is born after it.
    """
    years = {it: it.reading.year for it in times if it.reading.year is not None and it.is_point}
    if not (short := [it for it, year in years.items() if year < 100]):
        return
    # A full year in the history shows only that the note is no older than that.
    newest = max(years.values())
    latest = newest + _YEARS_AHEAD if 100 <= newest <= 1900 else max(newest + _YEARS_AHEAD, _LATEST_UNAIDED)
    if own and own.reading.year is not None:
        present = _in_full(own.reading.year, latest)
        present += 100 * (own in short and present + _YEARS_AHEAD < newest)
        latest = present + _YEARS_AHEAD
    else:
        told = [_in_full(year, latest) for it, year in years.items() if it not in births]
        present = max(told, default=latest)
    for time in short:
        time.reading.year = _in_full(years[time], present if time in births else latest)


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


def _in_full(year: int, latest: int) -> int:
    return year if year >= 100 else latest - (latest - year) % 100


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
