"""Joining the rows that are parts of one note, as Epic and Cerner store long notes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby, pairwise
from typing import cast

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.dates import without_clock
from tr_engine.formats.report import Report
from tr_engine.formats.rows import Again, Row, Rows
from tr_engine.formats.visible import is_marked_up, visible_text
from tr_engine.support import limits

Key = tuple[str, ...]

# A part this long is a piece of running text, and a shorter one may be a line.
_LONG_PART = 200
# Parts of just these lengths were cut to fit a column, in the middle of a word if need be.
_COLUMN_SIZES = (250, 254, 255, 256, 500, 1000, 1024, 2000, 2048, 4000, 4096, 8000, 32000, 32767, 32768)


def joined(rows: Rows, again: Again, report: Report, *, verbatim: bool) -> Rows:
    """The rows, with one for each note. A note is held until its last part, which in a pipe means until the end."""
    last_runs = cache(lambda: _scattered(again))
    held: defaultdict[Key, list[Row]] = defaultdict(list)
    size = 0
    for place, (key, run) in enumerate(_runs(rows)):
        if key is None:
            yield from run
            continue
        for row in cast("Iterator[Row]", run):
            held[key].append(row)
            if (size := size + _size(row)) > limits.HELD_CHARACTERS:
                raise InputError(
                    f"{row.note.where}: more than {limits.HELD_CHARACTERS:,} characters wait for other parts of their "
                    "notes, so the rest was not read; sort the rows by note id, and name the file instead of a pipe"
                )
        if again and last_runs().get(key, place) == place:
            size -= sum(map(_size, held[key]))
            yield from _notes(held.pop(key), report, verbatim)
    for parts in held.values():
        yield from _notes(parts, report, verbatim)


def _size(row: Row) -> int:
    return len(row.note.text) + 500  # its other cells take room too


def _runs(rows: Rows) -> Iterator[tuple[Key | None, Rows]]:
    """Adjacent parts of one note, with its key. Rows that are no parts have none."""
    last: Key = ("none yet", "", "")

    def key_of(row: Row | Document | InputError) -> Key | None:
        nonlocal last
        if not isinstance(row, Row) or "line" not in row.cells or row.fixed:
            return None
        if "id" not in row.cells:
            return (row.note.patient, row.cells.get("date", ""), *_other_cells(row)) if row.note.patient else None
        key = tuple(row.cells.get(role, "") for role in ("id", "patient", "version"))
        # Some reports fill in the other columns only on a note's first row.
        if key[0] == last[0] or (not key[0] and (_line(row) or 0) > 1):
            last = tuple(new or old for new, old in zip(key, last, strict=True))
        else:
            last = (key[0] or row.note.where, *key[1:])
        return last

    return groupby(rows, key_of)


def _other_cells(row: Row) -> Iterator[str]:
    line = row.columns.names[row.columns.roles["line"]]
    return (str(cell) for name, cell in row.note.extra.items() if name != line)


def _line(row: Row) -> int | None:
    with suppress(ValueError, OverflowError):
        return int(number) if (number := float(row.cells["line"])).is_integer() else None
    return None


def _scattered(again: Again, first: int = 1) -> dict[Key, int]:
    """The place of the last run of each note that has several. A sorted table has none, so memory stays flat."""
    assert again
    keys = set()
    for key, run in _runs(again()):
        if key is not None:
            lines = {_line(cast("Row", row)) for row in run}
            if first and 0 in lines:
                return _scattered(again, first=0)
            # Of a note's several runs, at least one does not count up from the first line.
            if lines not in (set(range(first, first + len(lines))), {None}):
                keys.add(key)
    return {key: place for place, (key, _) in enumerate(_runs(again())) if key in keys} if keys else {}


def _notes(parts: list[Row], report: Report, verbatim: bool) -> Iterator[Row | InputError]:
    """The note in rows that share an id, or one for each day if the lines start again on another."""
    if errors := [part.error for part in parts if part.error]:
        lost = "; the other parts of its note were left out too" if len(errors) < len(parts) else ""
        yield from (InputError(f"{error}{lost}") for error in errors)
        return
    if unnumbered := [part for part in parts if _line(part) is None]:
        if len(unnumbered) == len(parts):
            yield from parts
        else:
            yield InputError(
                f"{unnumbered[0].note.where}: this part of a note has no line number, so the note was not read"
            )
        return
    by_day: defaultdict[str, list[Row]] = defaultdict(list)
    day = next(filter(None, map(_day, parts)), "")
    for part in parts:
        by_day[day := _day(part) or day].append(part)
    if len({min(_line(part) or 0 for part in group) for group in by_day.values()}) > 1:
        yield InputError(f"{parts[0].note.where}: the parts of this note have different dates; give them one")
        return
    for group in by_day.values():
        yield _note(group, report, verbatim)


def _day(row: Row) -> str:
    return without_clock(row.cells.get("date", ""))


def _note(parts: list[Row], report: Report, verbatim: bool) -> Row | InputError:
    by_line: dict[int, Row] = {}
    for part in parts:
        # A join in the database can repeat a row.
        if (other := by_line.setdefault(_line(part) or 0, part)).note.text != part.note.text:
            return InputError(
                f"{part.note.where}: this row has the id and line of {other.note.where} and another text, so neither "
                "note was read; name the column that tells them apart with --id-column"
            )
    lines = sorted(by_line)
    first = by_line[lines[0]]
    if lines[0] > 1 or lines[-1] - lines[0] >= len(lines):
        report.routine("notes that lack some of their lines", first.note.where.rpartition(":")[0])
    first.note.patient = next(filter(None, (part.note.patient for part in parts)), None)
    if date := next(filter(None, (part.cells.get("date") for part in (first, *parts))), None):
        first.cells["date"] = date
    try:
        first.note.text = _text({line: by_line[line].note.text for line in lines}, first.note.where, verbatim)
    except InputError as error:
        return error
    return first


def _text(parts: dict[int, str], where: str, verbatim: bool) -> str:
    texts = list(parts.values())
    lengths = {len(text) for text in texts[:-1]}
    cut_to_fit = len(lengths) == 1 and (min(lengths) in _COLUMN_SIZES or (len(texts) > 3 and min(lengths) > 20))
    if cut_to_fit or is_marked_up(texts[0]):
        return "".join(texts)
    if not verbatim:
        parts = {line: visible_text(text, where) for line, text in parts.items()}
    seams = (_seam(parts[one], parts[other]) if other == one + 1 else "\n\n" for one, other in pairwise(parts))
    return "".join(seam + text for seam, text in zip(["", *seams], parts.values(), strict=True))


def _seam(before: str, after: str) -> str:
    """The white space to put between two parts: a space in the middle of a sentence, and otherwise a line break."""
    if not (before.strip() and after.strip()):
        return "\n"
    if before[-1].isspace() or after[0].isspace():
        return ""
    unfinished = before[-1].islower() or before[-1] == ","
    goes_on = after[0].islower() or (len(before) > _LONG_PART and before[-1] not in ".:?!")
    return " " if goes_on or (unfinished and re.match(r"\d+(?![\d.)])", after)) else "\n"
