"""CSV with a row for each event, or for each time where events were not looked for."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from functools import partial

from tr_engine.document import Document, Event, Time
from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.support.display import harmless, one_line
from tr_engine.views.chronology import status

_NOTE_COLUMNS = ("note_id", "note_date")
_EVENT_COLUMNS = (
    *("id", "text", "type", "status", "date", "end_date", "earliest", "latest", "polarity", "modality"),
    *("start", "end", "source", "reasons"),
)
_TIME_COLUMNS = (
    *("id", "text", "type", "value", "mod", "kind", "anchor", "anchor_id", "direction"),
    *("start", "end", "source", "anchor_source", "direction_source"),
)
#: The header is written before later notes are read, so keys that the first note lacks share this column.
_OTHER = "other"
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def writer(shape: Shape) -> StreamWriter:
    """The CSV writer. A file starts with a byte-order mark, without which Excel misreads UTF-8."""
    names = [*_NOTE_COLUMNS, *(_EVENT_COLUMNS if shape.events else _TIME_COLUMNS)]
    taken = {*names, _OTHER}
    for name in shape.columns:
        while name in taken:
            name = f"input_{name}"
        taken.add(name)
        names.append(name)
    return StreamWriter(partial(_render, shape), ("\ufeff" if shape.to_file else "") + _lines([[*names, _OTHER]]))


def _render(shape: Shape, document: Document) -> str:
    other = dict(document.extra)
    carried = [*(other.pop(name, None) for name in shape.columns), other or None]
    mentions: Sequence[Event | Time] = document.events if shape.events else document.times
    names = _EVENT_COLUMNS if shape.events else _TIME_COLUMNS
    return _lines([document.id, document.date, *(_value(it, name) for name in names), *carried] for it in mentions)


def _value(mention: Event | Time, name: str) -> object:
    if isinstance(mention, Event) and name in ("status", "reasons"):
        return status(mention) if name == "status" else " | ".join(map(str, mention.reasons))
    return one_line(mention.text) if name == "text" else getattr(mention, name)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_cell, row) for row in rows)
    return lines.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = harmless(json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else str(value))
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
