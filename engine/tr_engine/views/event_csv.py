"""CSV with a row for each event, or for each time where events were not looked for."""

from collections.abc import Sequence
from functools import partial

from tr_engine.document import Document, Event, Time
from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.support.display import one_line
from tr_engine.views import wording
from tr_engine.views.csv_text import csv_header, csv_lines

_NOTE_COLUMNS = ("note_id", "note_date")
_EVENT_COLUMNS = (
    *("id", "text", "type", "status", "date", "end_date", "earliest", "latest", "polarity", "modality"),
    *("start", "end", "source", "reasons", "when", "day", "end_day", "earliest_day", "latest_day", "likely_date"),
    *(
        "likely_day",
        "date_confidence",
        "date_kind",
        "planned_end",
        "offset",
        "historical",
        "concept",
        "codes",
        "objects",
    ),
)
_TIME_COLUMNS = (
    *("id", "text", "type", "value", "mod", "kind", "anchor", "anchor_id", "direction"),
    *("start", "end", "source", "anchor_source", "direction_source", "meaning", "day", "offset"),
)
#: The header is written before later notes are read, so keys that the first note lacks share this column.
_OTHER = "other"


def writer(shape: Shape) -> StreamWriter:
    """The CSV writer."""
    names = [*_NOTE_COLUMNS, *(_EVENT_COLUMNS if shape.events else _TIME_COLUMNS), "patient"]
    taken = {*names, _OTHER}
    for name in shape.columns:
        while name in taken:
            name = f"input_{name}"
        taken.add(name)
        names.append(name)
    return StreamWriter(partial(_render, shape), csv_header([*names, _OTHER], shape))


def _render(shape: Shape, document: Document) -> str:
    other = dict(document.extra)
    carried = [document.patient, *(other.pop(name, None) for name in shape.columns), other or None]
    mentions: Sequence[Event | Time] = document.events if shape.events else document.times
    names = _EVENT_COLUMNS if shape.events else _TIME_COLUMNS
    return csv_lines([document.id, document.date, *(_value(it, name) for name in names), *carried] for it in mentions)


def _value(mention: Event | Time, name: str) -> object:
    match name, mention:
        case "text", _:
            return one_line(mention.text)
        case "offset", _:
            return wording.counted_from(mention.offset)
        case "meaning", Time() as time:
            return wording.meaning(time)
        case "when", Event() as event:
            return wording.when(event)
        case "reasons", Event() as event:
            return " | ".join(map(str, event.reasons))
        case "objects", Event() as event:
            return " ".join(event.objects or ())
    return getattr(mention, name)
