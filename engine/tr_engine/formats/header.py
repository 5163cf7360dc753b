"""Finding a table's header row and its delimiter, and telling a table from a note."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from tr_engine.errors import InputError
from tr_engine.formats.columns import Columns, folded
from tr_engine.formats.dates import looks_like_date
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.tables import no_text_column, table_columns

#: The header is looked for in this many lines.
TITLE_LINES = 30
_DELIMITERS = ",\t;|^~\x01\x1f"
_NAME = re.compile(r"[^\W\d][\w .#()/-]{0,40}|")
_ID = re.compile(r"[A-Za-z_-]{0,8}\d[\w-]*")


@dataclass(frozen=True, slots=True)
class Header:
    columns: Columns
    line: int
    delimiter: str
    #: A space follows each delimiter, and is no part of the cell.
    padded: bool


def read_header(lines: Iterator[str | InputError], name: str, options: ReadOptions) -> Header:
    """Take the header, and any title above it, from the lines."""
    seen: list[str] = []
    for line in islice(lines, TITLE_LINES):
        if isinstance(line, InputError):
            raise line
        seen.append(line)
        for names, delimiter in _readings(line):
            if is_header(names, (_cells(above, delimiter) for above in seen[:-1]), options):
                columns = table_columns(names, options, f"{name}:{len(seen)}")
                return Header(columns, len(seen), delimiter, f"{delimiter} " in line)
    first = next((_readings(line)[0][0] for line in seen if line.strip()), [])
    if len(first) == 1 and len(words := first[0].split()) > 1 and "text" in Columns.find(words, options).roles:
        raise InputError(f"{name}:1: the columns are lined up with spaces, which cuts notes short; export it as CSV")
    raise no_header(first, options, f"{name}:1")


def is_header(names: Sequence[str], above: Iterator[Sequence[str]], options: ReadOptions) -> bool:
    """Whether a row names the column of notes, and those above it are only titles."""
    # Neither a first row such as `1,note,She fell.` nor a later one with a cell that says "note" is a header.
    if "text" not in Columns.find(names, options).roles or (names[0].isdigit() and not options.text_column):
        return False
    return all(sum(map(bool, cells)) < len(names) for cells in above)


def no_header(first: Sequence[str], options: ReadOptions, where: str) -> InputError:
    """The error for a table with no column of notes. Its first row is quoted only if that is no note."""
    return no_text_column(first if _names_columns(first, options) else (), options, where)


def starts_table(line: str, options: ReadOptions) -> bool:
    """Whether a line is a header beyond doubt, and no note's opening."""
    for names, delimiter in _readings(line):
        if len(names) > 1 and "text" in (roles := Columns.find(names, options).roles):
            # A nursing log may well begin "Date | Note", or a sentence end in ", text".
            exported = f"{delimiter} " not in line and all(map(str.isidentifier, names))
            log = folded(names[roles["text"]]) in ("note", "narrative")
            if options.text_column or roles.keys() & {"id", "patient"} or (("date" in roles or exported) and not log):
                return True
    return False


def holds_table(lines: Sequence[str], options: ReadOptions) -> bool:
    """Whether these first lines of a file are those of a table of notes, even one that cannot be read."""
    lines = [line for line in lines if line.strip()]
    for at, line in enumerate(lines[:5]):
        titled = all(len(above.split()) < 15 and not above.rstrip().endswith(".") for above in lines[:at])
        if titled and starts_table(line, options):
            return True
    spaced = Columns.find(lines[0].split() if lines else [], options)
    if {"text", "id"} <= spaced.roles.keys() and all(map(str.isidentifier, spaced.names)) and "_" in lines[0]:
        return True
    return any(_lists_notes(lines, delimiter, options) for delimiter in _DELIMITERS)


def _lists_notes(lines: Sequence[str], delimiter: str, options: ReadOptions) -> bool:
    """Whether each row has an id: by the header's word, or else by its look beside a date and some prose."""
    if len(lines) < 2 or delimiter not in lines[0]:
        return False
    try:
        first, *rows = csv.reader(lines, delimiter=delimiter)
    except csv.Error:
        return False
    full = [row for row in rows if len(row) == len(first)]
    # A form can open with a row of labels and one of values, and go on as a note.
    if not full or len(full) == 1 < len(rows):
        return False
    if _names_columns(first, options) and Columns.find(first, options).roles.keys() & {"id", "patient"}:
        return True
    prose = any(len(cell.split()) > 1 and not looks_like_date(cell) for row in full for cell in row)
    if not prose or len(full) < len(rows) - 1 or len(first) < 3:
        return False
    data = full if all(map(_NAME.fullmatch, first)) else [first, *full]
    numbered = all(_ID.fullmatch(row[0]) and not re.fullmatch(r"\d+-\w+-\d+", row[0]) for row in data)
    return numbered and all(any(map(looks_like_date, row[1:])) for row in data)


def _names_columns(cells: Sequence[str], options: ReadOptions) -> bool:
    return all(_NAME.fullmatch(cell.strip()) for cell in cells) and bool(Columns.find(cells, options).roles)


def _readings(line: str) -> list[tuple[list[str], str]]:
    readings = [(_cells(line, delimiter), delimiter) for delimiter in _DELIMITERS if delimiter in f",{line}"]
    return sorted(readings, key=lambda reading: -len(reading[0]))


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        # No header is this long, and a note on one line can be.
        cells = next(csv.reader([line[:20_000]], delimiter=delimiter, skipinitialspace=True), [])
        return [cell.strip() for cell in cells]
    return []
