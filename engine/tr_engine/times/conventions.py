"""What a whole note shows about its numeric dates: whether the day comes first, and the century of a short year."""

from collections.abc import Sequence

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.context import PAST, aside_lead, is_background, tense_at
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import BIRTH
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import Reading

DAY_FIRST_CUE = engine_words("DayFirstCue", 'Words of countries that write the day first: "GP", "oedema".')

#: How a rule read a numeric date: as written in the USA, the other way round, or so only because of its full stops.
MONTH_FIRST = "month_first"
ORDERS = (MONTH_FIRST, "day_first", "dotted")

#: A short year is read as no further than this after the note's own time.
_YEARS_AHEAD = 15
#: Entries may be added to a record for this long after its first date.
_YEARS_OF_A_RECORD = 5
#: The last resort, since the clock is never read: the latest year that two digits stand for if nothing shows a century.
#: The note's own date is likelier to be recent than any other in it.
_LATEST_UNAIDED, _LATEST_OWN = 2029, 2039
#: A stay of up to three months is read as written, unless the note's words are of a country that puts days first.
_LONGEST_LIKELY_STAY, _LONGEST_STAY = 27, 92


def needs_context(time: Expression) -> bool:
    """Whether the rest of the note bears on its value: on its anchor, its century or the order of its numbers."""
    reading = time.reading
    return time.is_point and ((reading.year or 0) < 100 or bool(reading.order and (reading.day or 0) <= 12))


def settle_centuries(note: Note, times: Sequence[Expression], own: Expression | None, age: int) -> None:
    """Give each two-digit year its century, from the note's `own` date or else its other years.

    Nothing lies long after the note itself, nothing past lies years after it, and nobody is born after it. An `age`
    that it gives puts the birth so many years before.
    """
    years = {it: it.reading.year for it in times if it.reading.year is not None and it.is_point}
    if not (short := [it for it, year in years.items() if year < 100]):
        return
    # A full year in the history shows only that the note is no older than that.
    newest = max(years.values())
    own_year = own.reading.year if own else None
    unaided = _LATEST_UNAIDED if own_year is None else _LATEST_OWN
    latest = newest + _YEARS_AHEAD if 100 <= newest <= 1900 else max(newest + _YEARS_AHEAD, unaided)
    if own_year is not None:
        present = _in_full(own_year, latest)
        present += 100 * (own in short and present + _YEARS_AHEAD < newest)
        latest, latest_past = present + _YEARS_AHEAD, present + _YEARS_OF_A_RECORD
    else:
        told = [it for it in years if BIRTH not in it.dates]
        present = max((_in_full(years[it], latest) for it in told), default=latest)
        latest = latest_past = max(latest, present + _YEARS_AHEAD if told else 0)
        present = max((_in_full(years[it], latest) for it in told), default=latest)
    for time in short:
        year = _in_full(years[time], present - max(0, age - 1) if BIRTH in time.dates else latest)
        gone = year > latest_past and (is_background(note, time.first) or tense_at(note, time.first, time.last) == PAST)
        # "Was approved until 3/4/25" tells of an end that was set then.
        time.reading.year = year - 100 * (gone and not aside_lead(note, time.first))


def settle_order(note: Note, times: Sequence[Expression], stay: Sequence[Expression], day_first: bool | None) -> None:
    """Swap day and month where the setting, else the note, else its table says that a rule misread a date."""
    numeric = [it.reading for it in times if it.reading.order and it.reading.month and it.reading.day]
    if not (unsure := [it for it in numeric if (it.day or 0) <= 12]):
        return
    if day_first is None:
        day_first = _shown_order(note, numeric, [it.reading for it in stay])
    for reading in unsure:
        if day_first is not None and day_first == (reading.order == MONTH_FIRST):
            reading.month, reading.day = reading.day, reading.month


def _in_full(year: int, latest: int) -> int:
    return year if year >= 100 else latest - (latest - year) % 100


def _shown_order(note: Note, numeric: Sequence[Reading], stay: Sequence[Reading]) -> bool | None:
    votes = sum(-1 if it.order == MONTH_FIRST else 1 for it in numeric if (it.day or 0) > 12)
    votes = votes or sum(_weekday_fits(it, True) - _weekday_fits(it, False) for it in numeric)
    votes = votes or bool(note.document.day_first)
    if not votes and len(stay) == 2 and all(it.order for it in stay):
        longest = _LONGEST_LIKELY_STAY if note.has_word(DAY_FIRST_CUE, 0, len(note.tokens)) else _LONGEST_STAY
        votes = _lasts(stay, True, _LONGEST_LIKELY_STAY) - _lasts(stay, False, longest)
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


def _lasts(stay: Sequence[Reading], day_first: bool, longest: int) -> bool:
    days = _read_as(stay[0], day_first).days_until(_read_as(stay[1], day_first))
    return days is not None and 0 <= days <= longest
