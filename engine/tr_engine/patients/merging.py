"""From a patient's annotated notes to their timeline."""

import datetime
from collections.abc import Iterable

from tr_engine.document import Document
from tr_engine.patients.history import Citation, Entry, PatientTimeline
from tr_engine.runtime import Runtime


def merge(runtime: Runtime, patient: str, documents: Iterable[Document]) -> PatientTimeline:
    """One entry for each concept and status."""
    notes = sorted(documents, key=lambda it: (it.date or datetime.date.max, it.id))
    entries: dict[object, Entry] = {}
    for number, note in enumerate(notes):
        for event in (it for it in note.events if it.concept):
            status = (
                "happened" if event.happened else "negated" if event.polarity == "NEG" else str(event.modality).lower()
            )
            entry = entries.setdefault(
                (event.concept, status), Entry(f"{note.id}:{event.start}", str(event.concept), event.type, None, status)
            )
            for key in ("date", "end_date", "likely_date", "latest", "historical", "codes", "reasons"):
                setattr(entry, key, getattr(entry, key) or getattr(event, key))
            first, written = max(0, event.start - 40), note.date and note.date.isoformat()
            place = note.id, event.start, event.end, event.text, number, written
            entry.mentions.append(Citation(*place, note.text[first : event.end + 40], first, event.id, status))
    return PatientTimeline(patient, sorted(entries.values(), key=lambda it: it.date or "Z"), notes=notes)
