"""Annotating those notes of a chart that `annotate` has not."""

from tr_engine.analysis.note import Note
from tr_engine.dating.stage import TimelineStage
from tr_engine.document import EVENT_DATES, Document
from tr_engine.events.stage import EventStage
from tr_engine.runtime import Runtime
from tr_engine.times.stage import TimeStage


def is_annotated(document: Document) -> bool:
    """Whether it has been through the timeline stage, which gives a note its origin."""
    return document.origin is not None and document.has("times") and document.has("events")


def annotated(runtime: Runtime, document: Document, *, is_corpus: bool = False) -> Note:
    """A note with its times, events and days. What the document has is kept. No links are looked for."""
    if is_annotated(document):
        return runtime.note(document)
    document = document.copy()
    # Before notes had an origin, an event's `date` could be a guess. Those that the engine gave have reasons.
    for event in (it for it in document.events if it.reasons):
        for key in EVENT_DATES:
            setattr(event, key, None)
        event.reasons = []
    note = runtime.corpus_notes([document])[0] if is_corpus else runtime.note(document)
    for stage in runtime.built(annotated, lambda: [it(runtime) for it in (TimeStage, EventStage, TimelineStage)]):
        stage.annotate(note)
    note.forget_derived()
    vars(note).pop("parse", None)
    return note
