"""Rows of the NOTE_NLP table of the OMOP Common Data Model 5.4, one for each mention of an entry."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import count
from typing import IO, TYPE_CHECKING

from tr_engine.patients.history import HAPPENED, Citation, Entry, PatientTimeline
from tr_engine.support.notices import notify
from tr_engine.views.csv_text import csv_lines
from tr_engine.views.excerpts import clipped, excerpt

if TYPE_CHECKING:
    from tr_engine.events.omop import CodeIndex

COLUMNS = (
    *("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id"),
    *("note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal"),
    "term_modifiers",
)
# One short of the columns' lengths, for the apostrophe before text that starts like a formula.
_LONGEST_TEXT, _LONGEST_MODIFIERS = 249, 1999
_NO_MATCHING_CONCEPT = 0
#: The keys of an entry that state a fact. Guesses stay out, where `LIKE '%date=%'` would take them for one.
_FACTS = ("date", "end_date", "earliest", "latest", "last_seen", "date_kind")


def write_note_nlp(timelines: Iterable[PatientTimeline], file: IO[bytes], vocabulary: "CodeIndex | None") -> None:
    """Write the table as CSV, with its rows numbered from 1."""
    numbers, system = count(1), f"tr-engine {version('tr-engine')}"
    lacks: dict[str, None] = {}
    file.write(csv_lines([COLUMNS]).encode())
    for timeline in timelines:
        for entry in timeline.entries:
            concept_id = vocabulary.standard_id(entry.codes) if vocabulary and entry.codes else None
            for cited in entry.mentions:
                given = {"note_nlp_id": next(numbers), "note_nlp_concept_id": concept_id or _NO_MATCHING_CONCEPT}
                cells = _cells(entry, cited) | given | {"nlp_system": system}
                file.write(csv_lines([map(cells.get, COLUMNS)]).encode())
                lacks |= dict.fromkeys(_lacks(cited))
    for lack in lacks:
        notify(lack)


def _lacks(cited: Citation) -> Iterator[str]:
    if not cited.note.isdecimal():
        yield "NOTE_NLP needs each note's id to be its note_id, an integer; name that column with --id-column"
    if not cited.note_date:
        yield "NOTE_NLP needs nlp_date, which is blank for the notes that have no date; give --date"


def _cells(entry: Entry, cited: Citation) -> dict[str, object]:
    # A plan stays a plan in its own note, even where a later one shows it done.
    status = (cited.status or HAPPENED) if entry.happened else entry.status
    start, end = cited.start - cited.sentence_start, cited.end - cited.sentence_start
    modifiers = {"status": status, "concept": entry.concept, "type": entry.type, "entry": entry.key}
    modifiers |= {key: getattr(entry, key) for key in _FACTS if status == HAPPENED} | (entry.codes or {})
    listed = ",".join(f"{key}={value.replace(',', ' ')}" for key, value in modifiers.items() if value)
    return {
        "note_id": cited.note,
        "snippet": excerpt(cited.sentence, start, end, _LONGEST_TEXT),
        "offset": cited.start,
        "lexical_variant": clipped(cited.text, _LONGEST_TEXT),
        "nlp_date": cited.note_date,
        "term_exists": "Y" if status == HAPPENED else "N",
        "term_temporal": _temporal(entry, cited.note_date) if status == HAPPENED else None,
        "term_modifiers": clipped(listed, _LONGEST_MODIFIERS),
    }


def _temporal(entry: Entry, written: str | None) -> str | None:
    """`present` if it is known to reach the day of its note, and `past` if it is history or is dated before that."""
    known = [it for it in (entry.date, entry.last_seen, entry.end_date) if it and not it.startswith("X")]
    if written and known:
        return "present" if max(known) >= written else "past"
    return "past" if entry.historical or (written and entry.latest and entry.latest < written) else None
