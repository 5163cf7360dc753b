"""JSON Lines, the product's own format: a document as a JSON record, and back."""

import datetime
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from itertools import dropwhile
from typing import Any, TypeVar

import msgspec

from tr_engine.document import Document, Event, Link, Offset, Origin, Time
from tr_engine.errors import InputError, too_new
from tr_engine.formats.dates import parse_date
from tr_engine.formats.ids import fill_ids
from tr_engine.support.display import CONTROLS

M = TypeVar("M", Time, Event)

#: docs/compatibility.md says which changes raise it.
FORMAT_VERSION = 1
VERSION_KEY = "tr_engine_format"
_SPAN_KEYS = ("id", "start", "end")
_OTHER_KEYS = {
    kind: [key.name for key in fields(kind) if key.name not in (*_SPAN_KEYS, "source", "extra")] + ["source"]
    for kind in (Time, Event)
}
#: Format 1 carried these keys through from the input, whatever they held.
_LATER_KEYS = {
    kind: {key.name: key.type for key in fields(kind) if key.name in names}
    for kind, names in (
        (Time, ("day", "offset", "key_day")),
        (Event, [key.name for key in dropwhile(lambda key: key.name != "day", fields(Event))]),
        (Document, ("patient", "origin", "day_first")),
    )
}
# Left raw, these end a line for some readers, steer a terminal, or cannot be encoded.
_UNSAFE = re.compile(f"[\x85\u2028\u2029{CONTROLS}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPE_NAMES = {str: "a string", list: "a list", bool: "true or false", float: "a number"}


def from_record(record: Mapping[str, Any], origin: str = "", default_id: str = "note") -> Document:
    """The document in a JSON object. `validate` checks its spans and labels."""
    where = origin or "record"
    rest = json_object(record, "a record", where)
    take_version(rest, where)
    if "text" not in rest:
        raise InputError(f'{where}: the record has no "text" key; name the key of the note with --text-column')
    if not isinstance(text := rest.pop("text"), str):
        raise InputError(f'{where}: "text" must be a string')
    if _SURROGATE.search(text):
        raise InputError(f'{where}: "text" holds half of a UTF-16 surrogate pair; remove or complete it')
    document = Document(_take_id(rest, "id", where) or default_id, text, where=origin, extra=rest)
    _take_later_keys(document)
    if date := rest.pop("date", None):
        document.date = parse_date(str(date), where)
    label_set = _take(rest, "label_set", str, where)
    if label_set not in (None, "coarse", "fine"):
        raise InputError(f'{where}: "label_set" must be "coarse" or "fine"')
    document.coarse = label_set == "coarse"
    document.links_complete = _take(rest, "links_complete", bool, where) is not False
    document.full = _take(rest, "full", bool, where) is not False
    if (times := _take(rest, "times", list, where)) is not None:
        document.layers.add("times")
        document.times = [_mention(Time, item, text, f"{where}: time {n}") for n, item in enumerate(times, 1)]
    if (events := _take(rest, "events", list, where)) is not None:
        document.layers.add("events")
        document.events = [_mention(Event, item, text, f"{where}: event {n}") for n, item in enumerate(events, 1)]
    if (links := _take(rest, "links", list, where)) is not None:
        document.layers.add("links")
        document.links = [_link(item, f"{where}: link {n}") for n, item in enumerate(links, 1)]
    fill_ids(document)
    return document


def take_version(record: dict[str, Any], where: str) -> None:
    """Remove a record's format version, and refuse one from a later release."""
    if (version := _take(record, VERSION_KEY, float, where) or 1) > FORMAT_VERSION:
        raise InputError(f"{where}: {too_new('record', version, FORMAT_VERSION)}")


def json_object(value: Any, what: str, where: str) -> dict[str, Any]:
    """A copy of a value that must be a JSON object."""
    if not isinstance(value, Mapping):
        raise InputError(f"{where}: {what} must be a JSON object, in braces")
    return dict(value)


def _take(rest: dict[str, Any], key: str, kind: type, where: str) -> Any:
    value = rest.pop(key, None)
    if value is not None and not isinstance(value, (int, float) if kind is float else kind):
        raise InputError(f'{where}: "{key}" must be {_TYPE_NAMES[kind]}')
    return value


def _take_id(rest: dict[str, Any], key: str, where: str) -> str:
    if type(rest.get(key)) in (int, float):
        return str(rest.pop(key))
    return _take(rest, key, str, where) or ""


def _take_offset(rest: dict[str, Any], key: str, where: str) -> int:
    value = str(rest.pop(key, None))
    if not (whole := re.fullmatch(r"(-?\d{1,18})(\.0)?", value)):
        raise InputError(f'{where}: "{key}" must be a whole number of characters')
    return int(whole[1])


def _mention(kind: type[M], item: Any, text: str, where: str) -> M:
    rest = json_object(item, "it", where)
    start, end = _take_offset(rest, "start", where), _take_offset(rest, "end", where)
    mention = kind(_take_id(rest, "id", where), start, end, text[start:end], extra=rest)
    _take_later_keys(mention)
    for key in [key for key in rest if key in _OTHER_KEYS[kind] and key not in _LATER_KEYS[kind]]:
        if key == "value" and type(rest.get(key)) is int:  # a year
            rest[key] = str(rest[key])
        if value := _take(rest, key, list if key == "reasons" else str, where):
            setattr(mention, key, value)
    return mention


def _take_later_keys(item: Document | Time | Event) -> None:
    """A value that is not of our shape is the input's own, and stays among its other keys."""
    shapes = _LATER_KEYS[type(item)]
    for key in shapes.keys() & item.extra.keys():
        with suppress(msgspec.ValidationError):
            value = msgspec.convert(item.extra[key], shapes[key])
            if _plain(value) == item.extra[key]:
                setattr(item, key, value)
                del item.extra[key]


def _plain(value: Any) -> Any:
    if isinstance(value, (Origin, Offset)):
        return {key: part for key, part in msgspec.to_builtins(value).items() if part is not None}
    return value


def _link(item: Any, where: str) -> Link:
    rest = json_object(item, "it", where)
    first, second = _take_id(rest, "from", where), _take_id(rest, "to", where)
    if not (first and second):
        raise InputError(f'{where}: a link needs "from" and "to"')
    label, confidence = _take(rest, "type", str, where) or None, _take(rest, "confidence", float, where)
    return Link(first, second, label, confidence, _take(rest, "source", str, where), rest)


def to_record(document: Document) -> dict[str, Any]:
    """The document as a JSON object. Keys with no value are left out."""
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.date:
        record["date"] = datetime.date.isoformat(document.date)
    record |= {key: _plain(value) for key in _LATER_KEYS[Document] if (value := getattr(document, key))}
    if str(given := document.extra.get("patient")) == document.patient:  # a number stays one
        record["patient"] = given
    if document.coarse:
        record["label_set"] = "coarse"
    record |= {key: False for key in ("links_complete", "full") if not getattr(document, key)}
    if document.has("times"):
        record["times"] = [_mention_record(time, Time) for time in document.times]
    if document.has("events"):
        record["events"] = [_mention_record(event, Event) for event in document.events]
    if document.has("links"):
        record["links"] = [_link_record(link) for link in document.links]
    return _with_extra(record, document.extra)


def _mention_record(mention: M, kind: type[M]) -> dict[str, Any]:
    record = {"id": mention.id, "start": mention.start, "end": mention.end}
    record |= {
        key: _plain(value) for key in _OTHER_KEYS[kind] if (value := getattr(mention, key)) not in (None, "", [])
    }
    return _with_extra(record, mention.extra)


def _link_record(link: Link) -> dict[str, Any]:
    keys = ("from", "to", "type", "confidence", "source")
    values = (link.from_id, link.to_id, link.type, link.confidence, link.source)
    return _with_extra({key: value for key, value in zip(keys, values, strict=True) if value is not None}, link.extra)


def _with_extra(record: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    for key, value in extra.items():
        record.setdefault(key, value)
    return record


def render(document: Document) -> str:
    """The document as one line, with its line feed."""
    return line_of(to_record(document))


def line_of(record: dict[str, Any]) -> str:
    """A record and our format's version as one line, with its line feed."""
    line = json.dumps(record | {VERSION_KEY: FORMAT_VERSION}, ensure_ascii=False)
    return (
        line if line.isascii() and "\x7f" not in line else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    ) + "\n"
