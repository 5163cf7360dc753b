"""A document's events, arranged for a reader. The table, the page and the CSV share it, and so agree."""

import calendar
import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from tr_engine.document import Document, Event, Time
from tr_engine.formats.dates import LEAP_YEAR
from tr_engine.support.display import one_line

#: What is kept apart from the things that happened, with a heading for each.
APART = {
    "planned": "Planned",
    "possible": "Possible, not confirmed",
    "hypothetical": "Hypothetical",
    "negated": "Negated or denied",
    "family": "In the family, not the patient",
}


@dataclass(slots=True)
class Day:
    """A date, with the times that name it and what began and ended on it."""

    value: str
    times: list[Time] = field(default_factory=list)
    began: list[list[Event]] = field(default_factory=list)
    ended: list[list[Event]] = field(default_factory=list)


class Chronology:
    """Each entry is a list of the mentions that have the same words, type, status and dates."""

    def __init__(self, document: Document) -> None:
        self.bounded: list[list[Event]] = []
        self.undated: list[list[Event]] = []
        apart: dict[str, list[list[Event]]] = {name: [] for name in APART}
        days: dict[str, Day] = {}
        for entry in _entries(document.events):
            event = entry[0]
            if not event.happened:
                apart.setdefault(status(event), []).append(entry)
                continue
            if event.date:
                days.setdefault(event.date, Day(event.date)).began.append(entry)
            if event.end_date and event.end_date != event.date:
                days.setdefault(event.end_date, Day(event.end_date)).ended.append(entry)
            if not (event.date or event.end_date):
                (self.bounded if event.earliest or event.latest else self.undated).append(entry)
        for time in document.times:
            value = (time.value or "").partition("T")[0] if time.type in ("DATE", "TIME") else ""
            if value in days or (not document.events and re.match(r"\d{4}|XXXX-\d", value)):
                days.setdefault(value, Day(value)).times.append(time)
        self.days = [days[value] for value in in_order(days)]
        bounds = [entry[0].latest or entry[0].earliest or "" for entry in self.bounded]
        rank = {value: place for place, value in enumerate(in_order(bounds))}
        self.bounded.sort(key=lambda it: (rank[it[0].latest or it[0].earliest or ""], it[0].earliest or ""))
        self.apart = {APART.get(name, name.capitalize()): entries for name, entries in apart.items() if entries}


def _entries(events: Iterable[Event]) -> Iterable[list[Event]]:
    entries = defaultdict(list)
    for event in sorted(events, key=lambda it: it.start):
        dates = (event.date, event.end_date, event.earliest, event.latest)
        entries[one_line(event.text).casefold(), event.type, status(event), is_negated(event), dates].append(event)
    return entries.values()


def is_negated(event: Event) -> bool:
    """Whether the note denies it."""
    return event.polarity == "NEG"


def status(event: Event) -> str:
    """`happened`, or why the event cannot be taken to have happened to the patient."""
    if event.happened:
        return "happened"
    return "negated" if is_negated(event) and event.modality != "FAMILY" else str(event.modality).lower()


def extent(event: Event) -> str:
    """What is known of an event's dates, apart from its day."""
    parts = []
    if not event.date and event.earliest and event.latest:
        parts.append(_range(event.earliest, event.latest))
    elif not event.date and (event.earliest or event.latest):
        parts.append(f"{event.earliest} or later" if event.earliest else f"{event.latest} or earlier")
    if event.end_date:
        parts.append("ended that day" if event.end_date == event.date else f"until {event.end_date}")
    return ", ".join(parts)


def _range(first: str, last: str) -> str:
    if first == last:
        return f"on {first}"
    year, month, day = first[:4], first[:7], day_of(last)
    if (first, last) == (f"{year}-01-01", f"{year}-12-31"):
        return f"in {year}"
    if day and (first, last) == (f"{month}-01", f"{month}-{calendar.monthrange(day.year, day.month)[1]}"):
        return f"in {month}"
    return f"between {first} and {last}"


def dates_of(event: Event) -> str:
    """All that is known of an event's dates."""
    return ", ".join(filter(None, (event.date, extent(event))))


def day_of(value: str) -> datetime.date | None:
    """The day that a value names. One with no year is put in a leap year."""
    if re.fullmatch(r"(\d{4}|XXXX)-\d\d-\d\d", value):
        with suppress(ValueError):
            return datetime.date.fromisoformat(value.replace("XXXX", str(LEAP_YEAR)))
    return None


def in_order(values: Iterable[str]) -> list[str]:
    """The distinct dates in order. Days with no year come last, and start after their longest gap."""
    ordered = sorted(set(values), key=_sortable)
    yearless = {value: day for value in ordered if value.startswith("X") and (day := day_of(value))}
    names, days = list(yearless), list(yearless.values())
    gaps = [(day - days[at - 1]).days % 366 for at, day in enumerate(days)]
    first = gaps.index(max(gaps)) if gaps else 0
    return [value for value in ordered if value not in yearless] + names[first:] + names[:first]


def _sortable(value: str) -> tuple[str, str]:
    if week := re.match(r"(\d{4})-W(\d\d)", value):
        with suppress(ValueError):
            return datetime.date.fromisocalendar(int(week[1]), int(week[2]), 1).isoformat(), ""
    return value, value
