"""What a user reads at a place of an annotated document, by the keys of JSON Lines."""

from collections.abc import Sequence
from dataclasses import fields

from tr_engine.cascade.task import Place
from tr_engine.document import Document, Event, Link, Time
from tr_engine.times.periods import canonical
from tr_engine.workbench.contests import overlaps

_NO_ANSWERS = ("id", "start", "end", "text", "extra", "reasons", "objects", "codes", "offset", "anchor_id")
#: The keys that hold an answer about one mention.
KEYS = [
    name
    for name in dict.fromkeys(it.name for kind in (Time, Event) for it in fields(kind))
    if name not in _NO_ANSWERS and not name.endswith(("source", "confidence"))
]


def mention_at(document: Document, place: Place) -> Time | Event | None:
    """The time or event that shares most characters with a place."""
    found = (it for it in document.mentions() if overlaps((it.start, it.end), place))
    return max(found, key=lambda it: min(it.end, place[1]) - max(it.start, place[0]), default=None)


def link_at(document: Document, places: Sequence[Place]) -> Link | None:
    """The link between the mentions at two places."""
    ends = {it.id for place in places if (it := mention_at(document, place))}
    return next((link for link in document.links if {link.from_id, link.to_id} == ends), None)


def answers_at(document: Document, places: Sequence[Place]) -> dict[str, str]:
    """The answers about the mention at one place, or the `type` of the link between two."""
    if len(places) != 1:
        return {"type": link.type} if (link := link_at(document, places)) and link.type else {}
    mention = mention_at(document, places[0])
    given = ((key, getattr(mention, key, None)) for key in KEYS)
    return {key: str(it).lower() if isinstance(it, bool) else str(it) for key, it in given if it is not None}


def is_same(given: str | None, wanted: str) -> bool:
    """Whether two answers are equal, whatever their case. P1W is P7D."""
    return given is not None and canonical(given) == canonical(wanted)
