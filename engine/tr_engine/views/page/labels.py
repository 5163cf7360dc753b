"""Types and relations as the page words them."""

from tr_engine.views.excerpts import clipped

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


def label(name: str | None) -> str:
    """A type, or a link end that is no span, in plain words."""
    return _LABELS.get(name or "", (name or "event").lower().replace("_", " "))


def relation(name: str | None) -> str:
    """What stands between the two ends of a link."""
    return _RELATIONS.get(name or "", label(name)) if name else "is paired with"


def colour(event_type: str | None) -> str:
    """The style sheet's name for the colour of a type of event."""
    return event_type.lower() if event_type and event_type in _COLOURED else "untyped"


def short(text: str) -> str:
    """Text that fits a label."""
    return clipped(text, _LONGEST)
