"""Dates, events and timelines from clinical notes, by ranked rules and SVMs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tr_engine.cascade.corpora import Corpus
    from tr_engine.document import Document, Event, Link, Time
    from tr_engine.engine import Engine
    from tr_engine.errors import TrEngineError
    from tr_engine.patients.history import Entry, PatientTimeline
    from tr_engine.timeline import Timeline
    from tr_engine.views.frames import to_frame

__all__ = [
    "Corpus",
    "Document",
    "Engine",
    "Entry",
    "Event",
    "Link",
    "PatientTimeline",
    "Time",
    "Timeline",
    "TrEngineError",
    "to_frame",
]

# Names load on first use, so that importing the package is quick.
_HOMES = {
    "Corpus": "cascade.corpora",
    "Document": "document",
    "Engine": "engine",
    "Entry": "patients.history",
    "PatientTimeline": "patients.history",
    "Event": "document",
    "Link": "document",
    "Time": "document",
    "Timeline": "timeline",
    "TrEngineError": "errors",
    "to_frame": "views.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
