"""How many days a length such as "two weeks" or "POD 3", or an age, stands for."""

from collections.abc import Iterator
from math import ceil, floor, inf
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.expression import Expression
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN
from tr_engine.times.reading import BEFORE

AGE_LEAD = engine_words("AgeLead", "Words before an age that dates an event. A `named` lead needs no `AgeUnit`.")
AGE_UNIT = engine_words("AgeUnit", "Words after the number of an age, by the days in their unit.")
_NUMBERS = ("Ones", "Teens", "Tens")

#: What "a few" and "several" are taken for.
_VAGUE_AMOUNT = 3
#: A shorter wait than this, in days, is taken not to cross midnight.
_SAME_DAY = 0.25


class Gap(NamedTuple):
    """From `lo` to `hi` days, and most probably `likely`, give or take `spread`."""

    lo: float = 0
    hi: float = 0
    likely: int = 0
    spread: float = 0.0

    def back(self) -> "Gap":
        """The same, counted backwards."""
        return Gap(-self.hi, -self.lo, -self.likely, self.spread)

    def plus(self, days: int) -> "Gap":
        """The same, longer by some days."""
        return Gap(self.lo + days, self.hi + days, self.likely + days, self.spread)


SAME_DAY = Gap()
#: A day that the text names and that cannot be worked out, such as a weekday with no calendar.
NEARBY = Gap(-inf, inf, 0, 3.0)


def length_of(time: Expression) -> Gap | None:
    """The days in a duration, an offset or a count. None for any other time."""
    reading = time.reading
    if reading.unit not in DAYS_IN and reading.unit not in MONTHS_IN:
        return None
    amount = _VAGUE_AMOUNT if reading.amount is None else reading.amount
    amount -= time.first_count if reading.is_count and time.is_point else 0
    if reading.unit in MONTHS_IN:
        # A calendar step may land anywhere in its month or year.
        step = MONTHS_IN[reading.unit]
        months = amount * step
        likely = round(months * 30 if months % 12 else months / 12 * 365)
        gap = Gap(max(0, floor((months - step) * 28)), ceil((months + step) * 31), likely, 0.03 * likely + 1)
    else:
        days = round(amount * DAYS_IN[reading.unit or ""], 6)
        days = 0 if 0 < days <= _SAME_DAY else days
        gap = Gap(floor(days), ceil(days), round(days), 0.0 if days == int(days) else 0.5)
    if gap.hi and (reading.amount is None or reading.mod in ("APPROX", "MORE", "LESS")):
        gap = Gap(0, inf, gap.likely, max(gap.spread, (0.3 if reading.amount is None else 0.05) * gap.likely, 0.5))
    return gap


def offset_of(time: Expression) -> Gap:
    """How far a time lies from what it is counted from."""
    if (
        (length := length_of(time)) is None
        or time.reading.names_calendar
        or time.reading.grain
        or time.reading.style == "business"
    ):
        return SAME_DAY if time.reading.form in ("clock", "part") else _about(length, time)
    return length.back() if time.is_point and _direction(time) == BEFORE else length


class Age(NamedTuple):
    """An age in days, on tokens `first` up to `last`. One that `dates` an event follows words such as "at"."""

    first: int
    last: int
    days: float
    unit: float
    dates: bool


def ages_in(note: Note) -> Iterator[Age]:
    """The ages that a note names, in text order."""
    words, units = note.tokens.lower, note.pack.words(AGE_UNIT)
    leads = {last: kind for _, last, kind in note.pack.words(AGE_LEAD).find(words, 0, len(words)) if last < len(words)}
    trails = {first - 1: (last, days) for first, last, days in units.find(words, 1, len(words))}
    for at in sorted({*trails, *(it for it, kind in leads.items() if kind == "named")}):
        spelt = next(filter(None, (note.pack.words(it).get(words[at]) for it in _NUMBERS)), None)
        if amount := int(words[at]) if words[at].isdecimal() and len(words[at]) <= 3 else spelt:
            # After "the age of", "months" stands for "months old".
            last, unit = trails.get(at) or (at + 1, units.get(f"{''.join(words[at + 1 : at + 2])} old") or 365)
            yield Age(at, last, float(amount) * float(unit), float(unit), at in leads)


def _about(length: Gap | None, time: Expression) -> Gap:
    """A named period such as "last week" fixes no number of days."""
    likely = (length.likely if length else 0) * (-1 if _direction(time) == BEFORE else 1)
    return NEARBY._replace(likely=likely, spread=max(NEARBY.spread, abs(likely) / 3))


def _direction(time: Expression) -> str | None:
    return time.reading.direction or (None if time.reading.is_count else time.direction)
