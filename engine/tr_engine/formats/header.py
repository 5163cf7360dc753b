"""Finding a table's header row, its delimiter, and the columns that we read."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tr_engine.errors import InputError
from tr_engine.formats.columns import column_of
from tr_engine.formats.options import ReadOptions

_DELIMITERS = ",\t;|"
_TITLE_LINES = 30


@dataclass(frozen=True, slots=True)
class Header:
    names: list[str]
    line: int
    delimiter: str
    #: A space follows each delimiter, and is no part of the cell.
    padded: bool
    #: The positions of the text column, and of the id and date columns if there are any.
    roles: dict[str, int]


def read_header(lines: Iterator[str | InputError], path: Path, options: ReadOptions) -> Header:
    """Take the header, and any title above it, from the lines."""
    seen: list[str] = []
    for line in islice(lines, _TITLE_LINES):
        if isinstance(line, InputError):
            raise line
        seen.append(line)
        for names, delimiter in _readings(line):
            if _is_header(names, options) and all(_is_title(above, delimiter, len(names)) for above in seen[:-1]):
                roles = _roles(names, options, f"{path}:{len(seen)}")
                return Header(names, len(seen), delimiter, f"{delimiter} " in line, roles)
    # A table without a header starts with a note, so no message quotes its first line.
    wanted = options.text_column or "text"
    raise InputError(f"{path}:1: no column is named {wanted}; add a header row, or name the column with --text-column")


def starts_table(line: str, options: ReadOptions) -> bool:
    """Whether a first line is a header beyond doubt, and no note's opening."""
    for names, delimiter in _readings(line):
        found = {role for role, asked in options.columns.items() if column_of(names, role, asked) is not None}
        # A nursing log may well begin "Date | Note", or a sentence end in ", text".
        exported = f"{delimiter} " not in line and all(map(str.isidentifier, names))
        plain = "id" in found or (("date" in found or exported) and column_of(names, "text", "note") is None)
        if len(names) > 1 and "text" in found and (plain or options.text_column):
            return True
    return False


def _readings(line: str) -> list[tuple[list[str], str]]:
    readings = []
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            readings.append(([cell.strip() for cell in cells], delimiter))
    return sorted(readings, key=lambda reading: -len(reading[0]))


def _is_header(names: list[str], options: ReadOptions) -> bool:
    # A first row such as `1,note,She fell.` is none.
    has_text = column_of(names, "text", options.text_column) is not None
    return has_text and bool(options.text_column or not names[0].isdigit())


def _is_title(line: str, delimiter: str, width: int) -> bool:
    # Without this, a cell that says "note" would make a header of its row.
    cells = next((cells for cells, used in _readings(line) if used == delimiter), [])
    return sum(map(bool, cells)) < width


def _roles(names: list[str], options: ReadOptions, where: str) -> dict[str, int]:
    roles = {}
    for role, asked in options.columns.items():
        if (column := column_of(names, role, asked)) is None:
            if asked:
                raise InputError(f"{where}: no column is named {asked}; correct --{role}-column, or add the column")
        elif names.count(names[column]) > 1:
            raise InputError(f"{where}: two columns are named {names[column]}; rename one")
        else:
            roles[role] = column
    return roles
