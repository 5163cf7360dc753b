"""CSV with a row for each of a patient's entries, least sure first. Once edited, it is a corrections file."""

from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.patients.corrections import review_cells
from tr_engine.patients.history import Entry, PatientTimeline
from tr_engine.support.display import one_line
from tr_engine.views import wording
from tr_engine.views.csv_text import csv_header, csv_lines

#: What a reviewer edits comes first, and then the words to check it against.
_COLUMNS = (
    *("patient", "concept", "type", "status", "date", "end_date", "reviewed", "when", "confidence", "sentences"),
    *("conflicts", "reasons", "likely_date", "earliest", "latest", "planned_end", "last_seen", "day", "end_day"),
    *("likely_day", "earliest_day", "latest_day", "offset", "date_confidence", "date_kind", "historical", "kind"),
    *("other_concepts", "codes", "mentions", "entry", "as_written"),
)
# A spreadsheet's cell holds 32,767 characters.
_MOST_SENTENCES = 20


def writer(shape: Shape) -> StreamWriter:
    """The CSV writer."""
    return StreamWriter(_render, csv_header(_COLUMNS, shape))


def _render(timeline: PatientTimeline) -> str:
    return csv_lines(_row(timeline.patient, it) for it in timeline.for_review())


def _row(patient: str, entry: Entry) -> list[object]:
    first_written = {one_line(it.sentence): it.note for it in reversed(entry.mentions)}
    sentences = [f"{note}: {sentence}" for sentence, note in reversed(first_written.items())]
    cells: dict[str, object] = {
        "patient": patient,
        "when": wording.when(entry),
        "sentences": " | ".join(sentences[:_MOST_SENTENCES]),
        "conflicts": " | ".join(map(wording.disagreement, entry.conflicts)),
        "reasons": " | ".join(wording.reasons(entry.reasons)),
        "offset": wording.counted_from(entry.offset),
        "other_concepts": " | ".join(entry.other_concepts),
        "mentions": len(entry.mentions),
        **review_cells(entry),
    }
    return [cells[name] if name in cells else getattr(entry, name) for name in _COLUMNS]
