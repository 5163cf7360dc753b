"""Dates, values and reasons in a reader's words."""

import calendar
import datetime
import re
from collections.abc import Iterable
from contextlib import suppress

from tr_engine.document import Event, Offset, Time
from tr_engine.formats.dates import LEAP_YEAR
from tr_engine.patients.history import Conflict, Entry, Statement
from tr_engine.support.display import counted

#: What stands before a guess, in every view.
GUESS = "~"
DATE = re.compile(r"(\d{4}|XXXX)-(0[1-9]|1[0-2])(?:-(\d\d))?")
STATUSES = {"negated": "absent", "family": "in the family"}

_YEAR = 365
_PARTS_OF_DAY = {"MO": "morning", "AF": "afternoon", "EV": "evening", "NI": "night"}
_MODS = {"APPROX": "about", "MORE": "over", "LESS": "under", "START": "early", "MID": "mid", "END": "late"}
_DATE_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_CLOCK_UNITS = {"H": "hour", "M": "minute", "S": "second"}
_AMOUNT = r"(\d+(?:\.\d+)?|X)"
_PERIOD = re.compile(rf"P((?:{_AMOUNT}[YMWD])*)(?:T((?:{_AMOUNT}[HMS])+))?")
_REPEATS = {
    "P1D": "daily",
    "PT12H": "twice daily",
    "PT8H": "three times daily",
    "P2D": "every other day",
    "P1W": "weekly",
    "P1M": "monthly",
    "P1Y": "yearly",
}
_TIMES = {"1": "once", "2": "twice", "3": "three times", "4": "four times", "X": "several times"}
_SOURCE = re.compile(r" \(((?:rule|svm|constraint) (?:[^()]|\([^()]*\))*)\)")
_SENTENCE_BREAK = re.compile(r'(?<=[\w)]\.) (?=["A-Z])')
_CONFLICT_KEYS = {"date": "its date", "end_date": "its end", "status": "whether it happened"}


def day_of(value: str | None) -> datetime.date | None:
    """The day that a value names. One with no year is put in a leap year."""
    if value and re.fullmatch(r"(\d{4}|XXXX)-\d\d-\d\d", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value.replace("XXXX", str(LEAP_YEAR)))
    return None


def when(it: Event | Entry) -> str:
    """The surest thing that is known of a start: a date, a day, a guess, an offset or bounds."""
    is_bounded = it.earliest and it.latest
    return (
        it.date
        or _day(it.day)
        or (it.likely_date and GUESS + it.likely_date)
        or counted_from(landmark_offset(it))
        or (is_bounded and bounds(it))
        or (it.likely_day is not None and GUESS + _rough_day(it.likely_day))
        or bounds(it)
    )


def until(it: Event | Entry) -> str:
    """The day on which it stopped."""
    return it.end_date or _day(it.end_day)


def bounds(it: Event | Entry) -> str:
    """The days between which a start lies."""
    first, last = it.earliest or "", it.latest or ""
    if not (first or last):
        first, last = _day(it.earliest_day), _day(it.latest_day)
    if not (first and last):
        return f"not before {first}" if first else last and f"by {last}"
    if first == last:
        return first
    return f"in {whole}" if (whole := whole_period(first, last)) else f"{first} to {last}"


def whole_period(first: str | None, last: str | None) -> str | None:
    """The year or month that two bounds fill, if they fill one."""
    if not (first and (day := day_of(last))):
        return None
    year, month = first[:4], first[:7]
    if (first, last) == (f"{year}-01-01", f"{year}-12-31"):
        return year
    return month if (first, last) == (f"{month}-01", f"{month}-{calendar.monthrange(day.year, day.month)[1]}") else None


def _day(day: int | None) -> str:
    return "" if day is None else f"Day {day}"


def _rough_day(day: int) -> str:
    if abs(day) < _YEAR:
        return _day(day)
    return f"{counted(round(abs(day) / _YEAR), 'year')} {'before' if day < 0 else 'after'}"


def landmark_offset(it: Event | Entry) -> Offset | None:
    """Its days from a landmark that has a name. "event + 2" would tell a reader nothing."""
    return it.offset if it.happened and it.offset and it.offset.kind != "event" else None


def counted_from(offset: Offset | None) -> str:
    """An offset, such as "surgery + 4"."""
    return f"{offset.kind} {'-' if offset.days < 0 else '+'} {abs(offset.days)}" if offset else ""


def spoken(text: str) -> str:
    """Text with each ISO date in it written as 30 Dec 2023."""

    def written(found: re.Match[str]) -> str:
        year, month, day = found.groups()
        return " ".join(filter(None, (day and day.lstrip("0"), calendar.month_abbr[int(month)], year.strip("X"))))

    return DATE.sub(written, text)


def weekday(value: str) -> str:
    """The day of the week of a date that has its year."""
    return f"{day:%a}" if not value.startswith("X") and (day := day_of(value)) else ""


def meaning(time: Time) -> str:
    """A time's value, such as "twice daily", "about 3 weeks", "2023-12-30, night" or "surgery + 4"."""
    value = time.value or ""
    if found := re.fullmatch(r"R(\d*|X)(P.+)?", value):
        words = _frequency(found[1], found[2] or "")
    elif _PERIOD.fullmatch(value):
        words = _period(value)
    else:
        date, _, clock = value.partition("T") if re.match(r"[\dX]{4}|T[\dMAEN]", value) else (value, "", "")
        date = date.strip("X-") and date
        words = ", ".join(filter(None, (date or _day(time.day) or counted_from(time.offset), _clock(clock))))
    return " ".join(filter(None, (words and time.mod and _MODS.get(time.mod, time.mod.lower()), words))) or "not known"


def _clock(clock: str) -> str:
    return _PARTS_OF_DAY.get(clock, clock)


def _period(value: str) -> str:
    days, _, clock = value.partition("T")
    return " ".join(
        f"{'some' if amount == 'X' else amount} {units[unit]}{'' if amount == '1' else 's'}"
        for part, units in ((days, _DATE_UNITS), (clock, _CLOCK_UNITS))
        for amount, unit in re.findall(f"{_AMOUNT}([{''.join(units)}])", part)
    )


def _frequency(count: str, period: str) -> str:
    times = _TIMES.get(count, count and f"{count} times")
    length = _period(period)
    if count and (unit := re.fullmatch(r"1 (\w+)", length)):
        return f"{times} {'an' if unit[1] == 'hour' else 'a'} {unit[1]}"
    every = _REPEATS.get(period, length and f"every {length.removeprefix('1 ')}")
    return ", ".join(filter(None, (every, times)))


def qualities(entry: Entry) -> list[str]:
    """What qualifies an entry's day, and its codes."""
    chance, is_fixed = entry.date_confidence, entry.date or entry.day is not None
    words = [
        entry.date_kind == "found" and "the day on which it was first seen",
        not is_fixed and bounds(entry),
        counted_from(landmark_offset(entry)),
        chance is not None and f"{chance:.0%} likely to be right",
        entry.reviewed and "reviewed",
        *(f"{vocabulary} {code}" for vocabulary, code in (entry.codes or {}).items()),
    ]
    return [it for it in words if it and it != when(entry)]


def reasons(given: Iterable[str]) -> dict[str, str]:
    """Each distinct sentence of some reasons, with the rule or classifier that it names."""
    sentences = (sentence for reason in given for sentence in _SENTENCE_BREAK.split(str(reason)))
    return {_SOURCE.sub("", it): ", ".join(_SOURCE.findall(it)) for it in sentences}


def disagreement(conflict: Conflict) -> str:
    """A conflict in a sentence, with both of its sources."""
    subject = _CONFLICT_KEYS.get(conflict.key, conflict.key)
    kept, rejected = _statement(conflict.kept), _statement(conflict.rejected)
    reason = _SOURCE.sub("", conflict.reason)
    return f"Sources differ on {subject}: {kept} is kept, and {rejected} is not. {reason}".strip()


def _statement(statement: Statement) -> str:
    return f"{statement.value} (note {statement.source.note})" if statement.source else statement.value
