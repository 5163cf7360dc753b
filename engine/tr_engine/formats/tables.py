"""The rows of any table, whether it came as delimited text, a workbook or Parquet."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.columns import Columns
from tr_engine.formats.jsonl import VERSION_KEY
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.rows import Row, row_of

_RECORD_KEYS = (
    *("id", "text", "date", "patient", "day_first", "times", "events", "links"),
    *("label_set", "links_complete", "full", VERSION_KEY),
)
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?(?: (?:count|rows|records|notes))?[\W\d]*", re.I)


class Cells(NamedTuple):
    """A row's number and cells, and why it cannot be read, if so."""

    number: int
    cells: list[str]
    fault: str = ""


def cell_text(value: object) -> str:
    """A cell that has a type, as a CSV file would hold it. A whole number has no decimal point, as befits an id."""
    if value is None or value != value:  # NaN differs from itself
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.hex()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def table_columns(names: Sequence[str], options: ReadOptions, where: str) -> Columns:
    """The columns of a header that is known to be one."""
    columns = Columns.find(names, options)
    if "text" not in columns.roles:
        raise no_text_column(names, options, where)
    if missing := columns.missing(options):
        role, name = missing
        raise InputError(f"{where}: no column is named {name}; correct --{role}-column, or add the column")
    if twice := next((names[at] for at in sorted(columns.used_up) if names.count(names[at]) > 1), None):
        raise InputError(f"{where}: two columns are named {twice}; rename one")
    return columns


def no_text_column(names: Sequence[str], options: ReadOptions, where: str) -> InputError:
    """The error for a table with no column of notes. Give no names unless they are surely no row of notes."""
    mend = f"name one of {', '.join(filter(None, names))}" if names else "add a header row, or name the column"
    cause = f"no column is named {options.text_column or 'text'}"
    return InputError(f"{where}: {cause}; {mend} with --text-column (if it is one note, give --input-format text)")


def table_rows(columns: Columns, rows: Iterable[Cells], name: str, stem: str) -> Iterator[Row]:
    """The rows that are not blank, with their other columns carried through. One with no id is named by its number."""
    keys, header = _extra_keys(columns), list(columns.names)
    for number, cells, fault in rows:
        cells = cells + [""] * (len(header) - len(cells))
        shown = [cell.strip() for cell in cells]
        if not fault and (not any(shown) or shown == header or is_total(shown, columns)):
            continue
        if not fault and len(header) > 1 and sorted(shown) == sorted(header):
            raise InputError(
                f"{name}:{number}: a second header has the columns in another order, so the rest was not read; "
                "give each table a file of its own"
            )
        given = {role: cells[at] for role, at in columns.roles.items()}
        note = Document(given.get("id", "").strip() or f"{stem}-{number}", given.pop("text"), where=f"{name}:{number}")
        note.extra = {key: cells[at] for at, key in keys.items() if header[at] or cells[at]}
        row = row_of(note, columns, given)
        if fault:
            row.error = InputError(f"{note.where}: {fault}")
        yield row


def is_total(cells: list[str], columns: Columns) -> bool:
    """Whether a row is a report's total, which has that word and figures but no note."""
    return bool(_TOTAL.fullmatch("".join(cells))) and not any(map(str.isalpha, cells[columns.roles["text"]]))


def _extra_keys(columns: Columns) -> dict[int, str]:
    keys: dict[int, str] = {}
    taken = set(_RECORD_KEYS)
    for at, name in enumerate(columns.names):
        if at not in columns.used_up:
            keys[at] = name if name and name not in taken else f"{name or 'column'}_{at + 1}"
            taken.add(keys[at])
    return keys
