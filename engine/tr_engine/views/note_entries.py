"""One note's events as entries, so that whatever shows a patient can show a note."""

from collections import defaultdict
from dataclasses import fields

from tr_engine.document import Document, Event
from tr_engine.patients.history import Citation, Entry
from tr_engine.support.display import one_line
from tr_engine.views.excerpts import sentence_around
from tr_engine.views.wording import until, when

_SHARED = {it.name for it in fields(Entry)} & {it.name for it in fields(Event)} - {"concept"}


def entries_of(note: Document) -> list[Entry]:
    """An entry for the mentions of each thing that agree in status and days. It is named in the note's words."""
    has_concepts = any(it.concept for it in note.events)
    alike = defaultdict(list)
    for it in sorted(note.events, key=lambda it: it.start):
        is_mere_verb = it.objects or it.type == "EVIDENTIAL" or (has_concepts and _is_nameless_step(it))
        if not is_mere_verb:
            name = it.concept or one_line(it.text).casefold()
            alike[name, it.type, it.status, it.polarity == "NEG", when(it), until(it), it.planned_end].append(it)
    return [_entry(note, events) for events in alike.values()]


def _is_nameless_step(event: Event) -> bool:
    return event.type == "OCCURRENCE" and event.concept is None


def _entry(note: Document, events: list[Event]) -> Entry:
    first = events[0]
    known = {key: getattr(first, key) for key in _SHARED}
    mentions = [citation_of(note, it) for it in events]
    return Entry(first.id, one_line(first.text), status=first.status, mentions=mentions, **known)


def citation_of(note: Document, event: Event) -> Citation:
    """An event's words, in their sentence."""
    first, last = sentence_around(note.text, event.start, event.end)
    place = note.id, event.start, event.end, event.text
    return Citation(*place, sentence=note.text[first:last], sentence_start=first, id=event.id, status=event.status)
