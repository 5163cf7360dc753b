"""Cutting CSV, TSV and the like into rows. Databases often write them with no quoting, whatever a note holds."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from tr_engine.errors import InputError
from tr_engine.formats.header import Header, read_header
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.rows import Row
from tr_engine.formats.tables import Cells, is_total, table_rows
from tr_engine.support import limits
from tr_engine.support.display import counted

Lines = Iterator[str | InputError]

# Prose is full of these, so a table that uses one must quote its notes.
_PUNCTUATION = ",;"
_QUOTE_IT = "put quotes around a cell that holds a line break or the delimiter"
_DOUBLE_IT = 'write " as "" inside quotes'
_FOOTER = re.compile(r"\(\d+ rows?(\(s\))?( affected)?\)|\d+ (rows?|record\(s\)) (selected\.|in set \(.*\))|\x1a|\\\.")
_BACKSLASH_PAIR = re.compile(r'(\\\\)|\\"')


@dataclass(slots=True)
class _Record:
    """What the CSV reader took for one row."""

    number: int
    cells: list[str]
    lines: list[str]
    fault: str = ""
    #: Later records that turned out to be the rest of its text.
    rest: list[str] = field(default_factory=list)


def read_rows(lines: Lines, name: str, stem: str, options: ReadOptions, report: Report) -> Iterator[Row]:
    """The rows of a table."""
    # The limit is the process's own, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.SOURCE_CHARACTERS))
    header = read_header(lines, name, options)
    report.routine("lines above a table's header skipped", name, header.line - 1)
    records = _undrawn(_records(lines, header, name, header.line), header)
    return table_rows(header.columns, _whole_rows(records, header, name, report), name, stem)


def _records(lines: Lines, header: Header, name: str, above: int, *, escaped: bool = False) -> Iterator[_Record]:
    """The records below a line. Spark and MySQL write a quote as `\\"`, which shows once a record cannot be read."""
    taken: list[str] = []

    def readable() -> Iterator[str]:
        for line in lines:
            if isinstance(line, InputError):
                # Its quotes are unknown, so no later row can be trusted to start where it seems to.
                raise InputError(f"{line}; the rest of the table was not read")
            if len(taken) == limits.NOTE_CHARACTERS:
                cause = f"a quote is still open after {len(taken):,} lines, so the rest of the table was not read"
                raise InputError(f"{name}:{number}: {cause}; {_DOUBLE_IT}")
            taken.append(line)
            yield _BACKSLASH_PAIR.sub(lambda found: found[1] or '""', line) if escaped else line

    reader = csv.reader(readable(), delimiter=header.delimiter, strict=True, skipinitialspace=header.padded)
    while True:
        number = above + reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is None and not escaped and any('\\"' in line for line in taken):
            yield from _records(chain(taken, lines), header, name, number - 1, escaped=True)
            return
        if cells is not None and not _swallowed_rows(taken, cells, header):
            yield _Record(number, cells, taken.copy())
            continue
        plain = [_split(line, header) for line in taken]
        even = {len(row) for row in plain} == {len(header.columns.names)}
        # A quote that does close may hold a numbered list, so one column of numbers does not prove the rows.
        sure = cells is None or all(_likeness(row, cells, header) > 1 for row in plain)
        if even and sure and header.delimiter not in _PUNCTUATION:
            yield from (_Record(number + at, row, [taken[at]]) for at, row in enumerate(plain))
            continue
        lost = f", so lines {number} to {number + len(taken) - 1} were not read" if len(taken) > 1 else ""
        cause = "is not closed or not doubled" if cells is None else "seems to run on over other rows"
        yield _Record(number, plain[0], taken.copy(), f"a quote {cause}{lost}; {_DOUBLE_IT}")


def _undrawn(records: Iterator[_Record], header: Header) -> Iterator[_Record]:
    """The records without a database's underline. In a table drawn as psql does, a `+` means that the text goes on."""
    text, border, held = header.columns.roles["text"], "", None
    for record in records:
        line = record.lines[0].strip()
        if line == border != "" or (record.number == header.line + 1 and not line.strip(f"-+= {header.delimiter}")):
            border = line
            continue
        if "-+-" in border and len(record.cells) == len(header.columns.names) and not record.fault:
            if held:
                held.cells[text] += f"\n{record.cells[text]}"
            held = held or record
            goes_on = record.cells[text].endswith("+") and border.startswith("-")
            held.cells[text] = held.cells[text][: -1 if goes_on else None].rstrip(" ")
            if goes_on:
                continue
            record, held = held, None
        yield from filter(None, (held, record))
        held = None
    if held:
        yield held


def _split(line: str, header: Header) -> list[str]:
    return line.rstrip("\r\n").split(header.delimiter)


def _swallowed_rows(lines: list[str], cells: list[str], header: Header) -> bool:
    """Whether a note that opens with a quote has run on to a later note that ends with one."""
    if len(lines) < 2 or len(cells) != len(header.columns.names):
        return False
    if '"' in cells[header.columns.roles["text"]]:  # it was doubled, so the writer knows how to quote
        return False
    inner = [_likeness(_split(line, header), cells, header) for line in lines[1:] if line.strip()]
    if header.delimiter in _PUNCTUATION and re.search(r"^\d+,( |\d{3}\b)", lines[-1]):  # "5, then 6" or "250,000"
        return max(inner) > 1
    return max(inner) > 1 or all(inner)


def _likeness(cells: list[str], row: list[str], header: Header) -> int:
    """In how many columns other than the text a line's cells look like this row's. It is 0 unless the first does."""
    text, width = header.columns.roles["text"], len(row)
    if len(cells) < width:
        return 0
    pairs = [
        *zip(cells[:text], row, strict=False),
        *zip(cells[len(cells) - width + text + 1 :], row[text + 1 :], strict=True),
    ]
    alike = [_shape(cell) == _shape(model) for cell, model in pairs if model.strip()]
    return sum(alike) if alike and alike[0] else 0


def _shape(cell: str) -> str:
    """What the ids, or the dates, of one column have in common."""
    cell = cell.strip()
    if any(map(str.isdigit, cell)):
        return "9" + re.sub(r"[^\W_]", "", cell)
    return re.sub(r"[a-z]", "a", re.sub(r"[A-Z]", "A", cell))


def _whole_rows(records: Iterator[_Record], header: Header, name: str, report: Report) -> Iterator[Cells]:
    """The rows, each with the lines that an unquoted line break parted from it."""
    held, blanks, size, breaks_are_usual = None, "", 0, False
    for record in records:
        line = record.lines[0]
        if not line.strip(" \r\n"):
            blanks = line + blanks[:2]
            continue
        if _FOOTER.fullmatch(line.strip()):
            continue
        if held and _goes_on(held, record, header):
            if not held.rest:
                size = 0
            if (size := size + sum(map(len, record.lines))) > limits.SOURCE_CHARACTERS:
                raise InputError(
                    f"{name}:{held.number}: the row is longer than {limits.SOURCE_CHARACTERS:,} characters"
                )
            held.rest += [blanks, *record.lines]
            held.cells += _split(line, header)[1:]
        else:
            if held:
                breaks_are_usual = breaks_are_usual or bool(held.rest)
                yield _row(held, header, name, report)
            held = record
        blanks = ""
    if held:
        if held.rest and not breaks_are_usual and _text_is_last(header):
            held.fault = f"the lines after this row may be its text or a footer; remove them, or {_QUOTE_IT}"
        yield _row(held, header, name, report)


def _text_is_last(header: Header) -> bool:
    return header.columns.roles["text"] == len(header.columns.names) - 1


def _goes_on(row: _Record, record: _Record, header: Header) -> bool:
    """Whether a record is more of the row's text, and no row of its own."""
    text, width = header.columns.roles["text"], len(header.columns.names)
    quoted = row.lines[-1].rstrip().endswith('"') and not row.cells[-1].endswith('"')
    cut_off = len(row.cells) > text if _text_is_last(header) else text < len(row.cells) < width
    if width == 1 or quoted or len(row.lines) > 1 or not cut_off:
        return False
    first, model = record.cells[0].strip(), row.cells[0].strip()
    if text == 0 or len(record.cells) == 1:
        return True
    if len(record.cells) != width:
        return bool(first) and _shape(first) != _shape(model)
    if is_total(record.cells, header.columns):
        return False
    # "She fell, then rose." has as many cells as a row of `id,text`.
    starts_with_id = 0 in (header.columns.roles.get("id"), header.columns.roles.get("patient"))
    prose = " " in first or (first.isalpha() and record.cells[1].startswith(" "))
    return starts_with_id and prose and _shape(model).startswith("9") and " " not in model


def _row(record: _Record, header: Header, name: str, report: Report) -> Cells:
    names, cells, fault = header.columns.names, record.cells, record.fault
    if record.rest and not fault:
        cells = _split("".join([*record.lines, *record.rest]), header)
        if header.columns.roles["text"] == 0 or (header.delimiter in _PUNCTUATION and not _text_is_last(header)):
            fault = f"the row ends in the middle of its text; {_QUOTE_IT}"
    needed = max(at for at, column in enumerate(names, 1) if column)
    if not fault and any(map(str.strip, cells)) and (len(cells) < needed or any(map(str.strip, cells[len(names) :]))):
        below = ", with the lines below it," if record.rest else ""
        fault = f"the row{below} has {counted(len(cells), 'cell')} and the header {len(names)}; {_QUOTE_IT}"
    if record.rest and not fault:
        report.routine("rows whose text goes on over the lines below, with no quotes", name)
        # The other cells are as the CSV reader gave them, without their quotes.
        text = header.columns.roles["text"]
        cells[:text] = record.cells[:text]
    return Cells(record.number, cells[: len(names)], fault)
