"""Values and labels as the page words them."""

import calendar
import re

from tr_engine.document import Event, Mention, Time
from tr_engine.support.display import one_line
from tr_engine.views.chronology import dates_of, day_of, extent

DATE = re.compile(r"(\d{4}|XXXX)-(0[1-9]|1[0-2])(?:-(\d\d))?")
_PARTS_OF_DAY = {"MO": "morning", "AF": "afternoon", "EV": "evening", "NI": "night"}
_LABELS = {
    "CLINICAL_DEPT": "department",
    "DCT": "the day of writing",
    "ADMISSION": "the admission",
    "DISCHARGE": "the discharge",
}
_RELATIONS = {
    "SIMULTANEOUS": "coincides with",
    "OVERLAP": "overlaps",
    "BEFORE": "is before",
    "AFTER": "is after",
    "BEFORE_OVERLAP": "began before, and overlaps",
    "OVERLAP_AFTER": "began after, and overlaps",
    "DURING": "lies within",
    "DURING_INV": "contains",
    "BEGINS": "marks the start of",
    "BEGUN_BY": "began with",
    "ENDS": "marks the end of",
    "ENDED_BY": "ended with",
}
_COLOURED = ("PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "EVIDENTIAL", "OCCURRENCE")
_LONGEST = 120


def spoken_date(value: str | None) -> str:
    """A date or time in full, such as Sat 30 Dec 2023. Any other value is left as it is."""
    date, _, clock = (value or "").partition("T")
    if date.startswith("XXXX") and not date.strip("X-"):
        spoken = "date unknown"
    elif not DATE.fullmatch(date):
        return value or ""
    elif date.startswith("X"):
        spoken = f"{_short_dates(date)} (year unknown)"
    else:
        spoken = f"{day:%a} {_short_dates(date)}" if (day := day_of(date)) else _short_dates(date)
    return f"{spoken}, {_PARTS_OF_DAY.get(clock, clock)}" if clock else spoken


def spoken_dates(event: Event) -> str:
    """All that is known of an event's dates."""
    return _short_dates(dates_of(event))


def spoken_extent(event: Event) -> str:
    """An event's end or bounds."""
    return _short_dates(extent(event))


def _short_dates(text: str) -> str:
    def spoken(found: re.Match[str]) -> str:
        year, month, day = found.groups()
        return " ".join(filter(None, (day and day.lstrip("0"), calendar.month_abbr[int(month)], year.strip("X"))))

    return DATE.sub(spoken, text)


def label(name: str | None) -> str:
    """A type, or a link end that is no span, in plain words."""
    return _LABELS.get(name or "", (name or "event").lower().replace("_", " "))


def relation(name: str | None) -> str:
    """What stands between the two ends of a link."""
    return _RELATIONS.get(name or "", label(name)) if name else "is paired with"


def kind(mention: Mention) -> str:
    """The style sheet's name for a mention's colour."""
    if isinstance(mention, Time):
        return "time"
    return mention.type.lower() if mention.type and mention.type in _COLOURED else "untyped"


def short(text: str) -> str:
    """Text that fits a label."""
    line = one_line(text[: 2 * _LONGEST])
    return line if len(line) <= _LONGEST else f"{line[:_LONGEST]}…"
