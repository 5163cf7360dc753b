"""Mentions that an example or a question marks with a type, beside those that the engine finds."""

from tr_engine.document import Document, Event, Time
from tr_engine.formats.ids import fill_ids
from tr_engine.workbench.answers import mention_at
from tr_engine.workbench.contests import overlaps

_STATED = ("type", "value", "polarity", "modality", "historical")


def bare(given: Document) -> Document:
    """The text and its date, as a user would give them."""
    return Document(given.id, given.text, given.date, day_first=given.day_first)


def missed(given: Document, found: Document) -> list[Time | Event]:
    """The given mentions that a run on the bare text did not find as they are marked."""

    def is_found(mention: Time | Event) -> bool:
        other = mention_at(found, (mention.start, mention.end))
        return bool(other) and all(getattr(mention, it, None) in (None, getattr(other, it, None)) for it in _STATED)

    return [it for it in given.mentions() if not is_found(it) and (isinstance(it, Time) or found.has("events"))]


def supplied(given: Document, found: Document) -> Document:
    """The given mentions, and the spans of the others that were found."""
    document, places = given.copy(), [(it.start, it.end) for it in given.mentions()]
    for it in found.mentions():
        if not any(overlaps((it.start, it.end), place) for place in places):
            if isinstance(it, Event):
                document.events.append(Event("", it.start, it.end, it.text, it.type))
            elif given.times:
                document.times.append(Time("", it.start, it.end, it.text, it.type))
    document.events.sort(key=lambda it: it.start)
    fill_ids(document)
    return document
