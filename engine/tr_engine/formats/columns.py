"""Which column of a table, or key of a record, holds each thing that we read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tr_engine.formats.options import ReadOptions

# The likeliest name comes first. They are those of Epic's Clarity and Caboodle, Cerner, MIMIC, OMOP and i2b2.
_USUAL_NAMES = {
    "text": """text note_text note report_text document_text doc_text clinical_note_text note_txt note_content note_body
        full_text narrative blob_contents blob_text long_text observation_blob result_text text_value""",
    "id": """id note_id hno_note_id clinical_note_key note_key document_id doc_id report_id report_number note_csn_id
        order_proc_id event_id clinical_event_id row_id""",
    "date": """date note_date note_datetime note_dttm note_dt_tm note_dt note_time document_date document_datetime
        doc_date report_date report_datetime chartdate charttime chart_datetime date_of_service date_of_servic_dttm
        service_date service_datetime service_dttm service_dt_tm service_instant spec_note_time_dttm contact_date
        event_end_dt_tm performed_dt_tm authored_date entry_date entry_instant_dttm create_instant_dttm
        creation_instant service_date_key result_time result_date""",
    "patient": """patient_id pat_id person_id subject_id patient_durable_key patient_key patient_num patient_number empi
        mrn pat_mrn_id pat_mrn patient_mrn primary_mrn medical_record_number nhs_number hospital_number patient""",
    "line": """line note_line note_line_num line_number line_num line_no line_nbr line_seq blob_seq_num text_seq
        part_number part_num chunk_number chunk_num chunk_index seq_num seq_no seq sequence part chunk""",
    "version": "note_csn_id",
}
_FOLDED_NAMES = {role: names.replace("_", "").split() for role, names in _USUAL_NAMES.items()}
# These can count a patient's notes as well, so they number the parts of one only beside a note id.
_VAGUE_LINE_NAMES = ("seqnum", "seqno", "seq", "sequence", "part", "chunk")
# These say no more than our own keys do. Any other column that is read is carried through as well.
_PLAIN_NAMES = ("id", "noteid", "date", "notedate")


@dataclass(frozen=True, slots=True, eq=False)
class Columns:
    """The names of a table's columns, or of a record's keys."""

    names: tuple[str, ...]
    #: The place of the text, id, date, patient, line and version, for those that there are.
    roles: dict[str, int]
    #: The places of those that the document's own keys replace.
    used_up: frozenset[int]

    @staticmethod
    def find(names: Sequence[str], options: ReadOptions) -> "Columns":
        """The columns that the options name, and the others by their usual names."""
        return _find(tuple(names), tuple(options.columns.items()))

    def missing(self, options: ReadOptions) -> tuple[str, str] | None:
        """The role and name of a column that was asked for and is not there."""
        return next(((role, name) for role, name in options.columns.items() if name and role not in self.roles), None)


@lru_cache(maxsize=64)  # each record of a file has much the same keys
def _find(names: tuple[str, ...], given: tuple[tuple[str, str | None], ...]) -> Columns:
    asked = dict(given)
    roles = {role: at for role in _USUAL_NAMES if (at := column_of(names, role, asked.get(role))) is not None}
    for role in ("line", "version"):
        if list(roles.values()).count(roles.get(role, -1)) > 1:
            del roles[role]
    # Where a note has several rows, a plain `id` beside a note id numbers the rows.
    others = ["" if folded(name) in ("id", "rowid") else name for name in names]
    if "line" in roles and not asked["id"] and (at := column_of(others, "id", None)) is not None:
        roles["id"] = at
    elif "line" in roles and not asked["id"] and folded(names[roles["line"]]) in _VAGUE_LINE_NAMES:
        del roles["line"]

    def is_used_up(role: str, name: str) -> bool:
        if role in ("id", "date"):
            return bool(asked[role]) or folded(name) in _PLAIN_NAMES
        return role == "text" or name == role == "patient"

    return Columns(names, roles, frozenset(at for role, at in roles.items() if is_used_up(role, names[at])))


def column_of(names: Sequence[str], role: str, asked: str | None) -> int | None:
    """The place of the name that was asked for, or else of a usual one. Only its letters and digits count."""
    if (exact := asked or role) in names:
        return names.index(exact)
    found = [folded(name if asked else name.rpartition(".")[2] or name) for name in names]
    wanted = [folded(asked)] if asked else _FOLDED_NAMES[role]
    return next((found.index(name) for name in wanted if name and name in found), None)


def holds_text(name: str) -> bool:
    """Whether a column is named as more of a note is, such as NOTE_TEXT_2 or a report's IMPRESSION."""
    stem = folded(name).rstrip("0123456789")
    return stem in ("impression", "addendum") or (stem != folded(name) and stem in _FOLDED_NAMES["text"])


@lru_cache(maxsize=256)
def folded(name: str) -> str:
    """A name in the form that NOTE_ID, NoteId and "Note id" share."""
    return re.sub(r"[\W_]+", "", name.lower())
