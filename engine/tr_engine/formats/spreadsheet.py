"""CSV and TSV: a note a row, with the other columns carried through."""

import csv
from collections.abc import Iterator
from pathlib import Path

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.dates import AmbiguousDateError, is_blank, orders_of, parse_date
from tr_engine.formats.header import Header, read_header
from tr_engine.formats.jsonl import VERSION_KEY
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.streams import lines_of
from tr_engine.support import limits
from tr_engine.support.display import counted

Lines = Iterator[str | InputError]
Rows = Iterator[tuple[int, list[str]] | InputError]

_RECORD_KEYS = ("id", "text", "date", "times", "events", "links", "label_set", "links_complete", "full", VERSION_KEY)


def read_rows(lines: Lines, path: Path, options: ReadOptions, report: Report) -> Iterator[Document | InputError]:
    """The documents of a table. A row without an id is named after its line."""
    header, rows = _open_table(lines, path, options)
    report.routine("lines above a table's header skipped", str(path), header.line - 1)
    keys = _extra_keys(header)
    order = options.date_order
    for row in rows:
        if isinstance(row, InputError):
            yield row
            continue
        number, cells = row
        given = {role: cells[column] for role, column in header.roles.items()}
        document = Document(given.get("id", "").strip() or f"{path.stem}-{number}", given["text"])
        document.patient = None if is_blank(patient := given.get("patient", "")) else patient.strip()
        document.where = where = f"{path}:{number}"
        document.extra = {key: cells[at] for at, key in keys.items() if header.names[at] or cells[at]}
        try:
            if not is_blank(written := given.get("date", "")):
                try:
                    document.date = parse_date(written, where, options.date_format, order, column=True)
                except AmbiguousDateError:
                    order = _order_of_column(path, options, report) if order is None else order
                    document.date = parse_date(written, where, options.date_format, order, column=True)
            yield document
        except InputError as error:
            yield error


def _open_table(lines: Lines, path: Path, options: ReadOptions) -> tuple[Header, Rows]:
    # The limit is the process's own, so it is only ever raised. A note past our limit is still read, to be refused.
    csv.field_size_limit(max(csv.field_size_limit(), 20 * limits.NOTE_CHARACTERS))
    header = read_header(lines, path, options)
    return header, _rows(lines, header, path)


def _extra_keys(header: Header) -> dict[int, str]:
    keys: dict[int, str] = {}
    taken = set(_RECORD_KEYS)
    for column, name in enumerate(header.names):
        if column not in header.roles.values() or (column == header.roles.get("patient") and name != "patient"):
            keys[column] = name if name and name not in taken else f"{name or 'column'}_{column + 1}"
            taken.add(keys[column])
    return keys


def _rows(lines: Lines, header: Header, path: Path) -> Rows:
    width = len(header.names)
    needed = max(column for column, name in enumerate(header.names, 1) if name)
    for row in _split(lines, header, path):
        if isinstance(row, InputError):
            yield row
            continue
        number, cells = row
        if not any(cell.strip() for cell in cells) or [cell.strip() for cell in cells] == header.names:
            continue
        if len(cells) < needed or any(cell.strip() for cell in cells[width:]):
            mend = "put quotes around a cell that holds a line break or the delimiter"
            yield InputError(
                f"{path}:{number}: the row has {counted(len(cells), 'cell')} and the header {width}; {mend}"
            )
        else:
            yield number, cells + [""] * (width - len(cells))


def _split(lines: Lines, header: Header, path: Path) -> Rows:
    """The cells of each row, however many it has."""
    taken: list[str] = []

    def readable() -> Iterator[str]:
        for line in lines:
            if isinstance(line, InputError):
                # Its quotes are unknown, so no later row can be trusted to start where it seems to.
                raise InputError(f"{line}; the rest of the table was not read")
            taken.append(line)
            yield line

    reader = csv.reader(readable(), delimiter=header.delimiter, strict=True, skipinitialspace=header.padded)
    while True:
        number = header.line + reader.line_num + 1
        taken.clear()
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Databases write tab-separated rows with no quoting, so there a quote is only a character.
            plain = [line.rstrip("\r\n").split("\t") for line in taken] if header.delimiter == "\t" else []
            if {len(cells) for cells in plain} == {len(header.names)}:
                yield from enumerate(plain, number)
                continue
            lost = f", so lines {number} to {number + len(taken) - 1} were not read" if len(taken) > 1 else ""
            yield InputError(
                f'{path}:{number}: a quote is not closed or not doubled{lost}; write " as "" inside quotes'
            )


def _order_of_column(path: Path, options: ReadOptions, report: Report) -> str:
    """Day or month first, where the column's other dates show it; else nothing. A pipe cannot be read twice."""
    if path == Path("stdin") or not path.is_file():
        return ""
    orders: set[str] = set()
    with path.open("rb") as stream:
        header, rows = _open_table(lines_of(stream, str(path)), path, options)
        for row in rows:
            if not isinstance(row, InputError) and len(fitting := orders_of(row[1][header.roles["date"]])) == 1:
                orders.update(fitting)
    if len(orders) != 1:
        return ""
    order = orders.pop()
    report.routine(f"tables whose dates were read {order}, as their unambiguous ones are", str(path))
    return order
