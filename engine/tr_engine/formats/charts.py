"""Labelled charts: `.chart` files, and JSON Lines records of `notes` and `facts`. docs/patients.md shows both."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tr_engine.chart import Chart, Item, notes_in
from tr_engine.errors import InputError
from tr_engine.formats import jsonl
from tr_engine.formats.inline import MarkupError, parse_inline
from tr_engine.support.files import decode

SUFFIX = ".chart"

_DATE = r"\d{4}(?:-\d\d){0,2}"
_ITEM = re.compile(rf"(\S+)(?: ({_DATE})?(?:\.\.({_DATE}))?)?(?: ?(cross|never))?")
_DATE_KEYS = frozenset(("date", "end_date"))
_NEVER = "cancelled"


class _Mention(msgspec.Struct):
    note: str
    start: int
    end: int


class _Fact(msgspec.Struct):
    name: str
    mentions: list[_Mention]
    happened: bool = True
    start: str | None = None
    end: str | None = None
    cross: bool = False
    optional: bool = False


class _Record(msgspec.Struct):
    patient: str
    notes: list[dict[str, object]]
    facts: list[_Fact]


def holds_charts(path: Path) -> bool:
    """Whether a file is one of charts, as against one of notes."""
    if path.suffix != ".jsonl" or not path.is_file():
        return path.suffix == SUFFIX
    with path.open("rb") as file:
        line = file.readline(10**7)
    try:
        return {"notes", "facts"} <= msgspec.json.decode(line, type=dict[str, msgspec.Raw]).keys()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False


def read_charts(path: Path) -> list[Chart]:
    """The charts in a file, or in the `.chart` files under a folder."""
    files = sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else [path] * holds_charts(path)
    try:
        sources = [(file, decode(file.read_bytes(), str(file)).replace("\r\n", "\n")) for file in files]
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    return [it for file, source in sources for it in (_marked if file.suffix == SUFFIX else _records)(file, source)]


def _item(name: str, date: str | None, end: str | None, happened: bool, where: str) -> Item:
    lacks = _DATE_KEYS - {key for key, value in (("date", date), ("end_date", end)) if value}
    return Item(name, date, end, None if happened else _NEVER, lacks=lacks, where=where)


def _records(path: Path, source: str) -> Iterator[Chart]:
    for number, line in enumerate(source.split("\n"), 1):
        if not line.strip():
            continue
        where, items = f"{path}:{number}", []
        try:
            record = msgspec.json.decode(line, type=_Record)
        except msgspec.DecodeError as error:
            raise InputError(f"{where}: not a chart ({error})") from None
        for fact in record.facts:
            items.append(item := _item(fact.name, fact.start, fact.end, fact.happened, where))
            item.mentions = [(it.note, it.start, it.end) for it in fact.mentions]
            item.cross, item.optional = fact.cross, fact.optional
        notes = (jsonl.from_record(it, where, f"n{at}") for at, it in enumerate(record.notes, 1))
        yield Chart.of(record.patient, notes, items)


def _marked(path: Path, source: str) -> Iterator[Chart]:
    lines, items = source.split("\n"), {}
    for number, line in enumerate(lines, 1):
        for written in line[2:].split(";") if line.startswith("->") else ():
            if not (found := _ITEM.fullmatch(" ".join(written.split()))):
                raise InputError(f"{path}:{number}: write each item as `name 2024-03-01..2024-03-09` or `name never`")
            name, date, end, flag = found.groups()
            items[name] = _item(name.replace("_", " "), date, end, flag != "never", f"{path}:{number}")
            items[name].cross = flag == "cross"
    body = "\n".join("" if line.startswith("->") else line for line in lines)
    try:
        text, marks = parse_inline(body)
    except MarkupError as error:
        raise InputError(f"{path}:{body.count(chr(10), 0, error.offset) + 1}: {error}") from None
    notes = notes_in(text)
    for mark in marks:
        name = mark.attributes[0] if len(mark.attributes) == 1 else ""
        item, note = (
            items.get(name.removeprefix("?")),
            next((it for it in reversed(notes) if it[0] <= mark.start), None),
        )
        if item is None or note is None:
            number = body.count("\n", 0, mark.offset) + 1
            raise InputError(f"{path}:{number}: a mark lies in a note and names an item of a -> line, as in [CT](ct1)")
        (item.plans if name[0] == "?" else item.mentions).append((note[1].id, mark.start - note[0], mark.end - note[0]))
    yield Chart.of(path.stem, (it for _, it in notes), items.values())
