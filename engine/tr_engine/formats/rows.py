"""What the readers of tables and of records both give: a row, which may be a whole note or a part of one."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.columns import Columns, folded
from tr_engine.formats.dates import NULLS, is_blank

_SPOILT_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d+|#[A-Z/0]+[!?]|#{3,}", re.I)
# pandas writes 7.0 for 7, Cerner 7.00, and a report for Excel ="007" or '007 to keep the zeros.
_DRESSED_ID = re.compile(r"""(\d+)\.0+|="([^"]*)"|'(\d+)""")
_ERROR_FLAGS = ("iserror", "inerror", "isdeleted")
_STATUS_NAMES = ("status", "notestatus", "notestatusname", "docstatus", "resultstatus", "resultstatusdisp")
_WITHDRAWN = ("deleted", "inerror", "enteredinerror", "retracted")
_OFFSET_NAMES = ("start", "end", "begin", "offset", "startchar", "endchar", "startoffset", "endoffset")


@dataclass(slots=True)
class Row:
    """A document whose date is still to be read, and whose text is as the export wrote it."""

    note: Document
    columns: Columns
    #: The cell of each role but the text, as written. A missing value is empty.
    cells: dict[str, str]
    #: It has spans of its own, or we wrote it, so its text must stay as it is.
    fixed: bool = False
    #: Why it cannot be read. It is still a row, so that the note of which it is a part fails with it.
    error: InputError | None = None


Rows = Iterator[Row | Document | InputError]
#: Reads the same input from its start. A pipe has none.
Again = Callable[[], Rows] | None


def row_of(note: Document, columns: Columns, given: Mapping[str, object], *, fixed: bool = False) -> Row:
    """The row of a note, given the cell of each role. It sets the note's patient."""
    cells = {role: "" if is_blank(cell := str(value)) else cell.strip() for role, value in given.items()}
    if patient := cells.get("patient"):
        cells["patient"] = plain_id(patient)
    note.patient = cells.get("patient") or None
    row = Row(note, columns, cells, fixed or any(_holds_offsets(*item) for item in note.extra.items()))
    if not row.fixed and len(note.text) < 10 and note.text.upper() in NULLS:
        note.text = ""
    if patient and _SPOILT_ID.fullmatch(patient):
        mend = "export the column as text, since two patients may now share it"
        row.error = InputError(f"{note.where}: a spreadsheet has rounded or lost the patient's id; {mend}")
    return row


def plain_id(cell: str) -> str:
    """A patient's id as the database holds it, so that it is the same in every export."""
    return "".join(found.groups("")) if (found := _DRESSED_ID.fullmatch(cell)) else cell


def is_withdrawn(row: Row) -> bool:
    """Whether the record system marks the note as an error, as it does one that was filed for the wrong patient."""
    for key, cell in row.note.extra.items():
        if (name := folded(key)) in _ERROR_FLAGS and str(cell).lower() in ("1", "1.0", "y", "true"):
            return True
        if name in _STATUS_NAMES and folded(str(cell)) in _WITHDRAWN:
            return True
    return False


def _holds_offsets(key: str, value: object) -> bool:
    """Whether a column that is carried through may point into the text, as another tool's spans do."""
    if isinstance(value, dict):
        return any(_holds_offsets(*item) for item in value.items())
    if isinstance(value, list):
        return any(isinstance(item, dict | list) for item in value)
    cell = str(value)
    return cell.startswith(("[{", "[[", "[(")) or (cell.isdecimal() and folded(key) in _OFFSET_NAMES)
