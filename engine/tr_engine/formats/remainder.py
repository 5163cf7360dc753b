"""The data that a format cannot hold, kept beside its file so that reading our own output loses nothing.

A remainder is the difference between a document and what its file reads back as. Each change names the value that it
replaces, so whatever was edited since in another tool stays as edited.
"""

import json
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from tr_engine.document import LAYERS, Document, Event, Link, Time
from tr_engine.errors import InputError
from tr_engine.formats.jsonl import FORMAT_VERSION, VERSION_KEY, from_record, take_version, to_record

Record = dict[str, Any]

#: The XML processing instruction that holds it, and the end of its file's name beside a brat file.
INSTRUCTION = "tr-engine"
SUFFIX = ".extra.json"

_OUR_KEYS = {"label_set", *(field.name for kind in (Document, Time, Event, Link) for field in fields(kind))}
_IDENTITY = {"times": ("id", "text"), "events": ("id", "text"), "links": ("id", "from", "to")}


def difference(document: Document, read_back: Document) -> Record:
    """What `restore` needs to turn `read_back` into `document`."""
    true, held = to_record(document), to_record(read_back)
    remainder: Record = {"document": _changes(true, held, skip=("text", *LAYERS))}
    if document.text != read_back.text:
        pairs = enumerate(zip(document.text, read_back.text, strict=False))
        remainder["characters"] = {str(at): ord(wanted) for at, (wanted, found) in pairs if wanted != found}
    remainder["absent"] = [layer for layer in LAYERS if layer in held and layer not in true]
    remainder["present"] = [layer for layer in LAYERS if layer in true and layer not in held]
    for layer in LAYERS:
        by_id = {item.get("id"): item for item in held.get(layer, ())}
        remainder[layer] = [entry for item in true.get(layer, ()) if (entry := _entry(item, by_id, layer))]
    return {key: value for key, value in remainder.items() if value}


def _entry(item: Record, held_by_id: dict[str, Record], layer: str) -> Record | None:
    if (held := held_by_id.get(item.get("id", ""))) is None:
        return {"add": item}
    changes = _changes(item, held)
    return {"of": [held[key] for key in _IDENTITY[layer]], "change": changes} if changes else None


def _changes(true: Record, held: Record, skip: tuple[str, ...] = ()) -> Record:
    keys = (key for key in true | held if key not in skip)
    return {key: [held.get(key), true.get(key)] for key in keys if true.get(key) != held.get(key)}


def names_in(remainder: Record) -> Iterator[str]:
    """The name of each value that a remainder holds, for a report."""
    yield from _names(remainder.get("document", {}), "")
    yield from ("control character" for _ in remainder.get("characters", ()))
    for layer in LAYERS:
        for entry in remainder.get(layer, ()):
            yield from [f"whole {layer}"] if "add" in entry else _names(entry["change"], f"{layer}.")


def _names(changes: Record, prefix: str) -> Iterator[str]:
    return (prefix + name_of(key) for key, (_, true) in changes.items() if true is not None)


def name_of(key: str) -> str:
    """How a report names a key. One of the input's own may be a note's word, from a row taken for a header."""
    return key if key in _OUR_KEYS else "other keys"


def dumps(remainder: Record) -> str:
    """One line of JSON that neither ends an XML instruction nor looks like a tag."""
    return json.dumps(remainder | {VERSION_KEY: FORMAT_VERSION}).replace("<", r"\u003c").replace(">", r"\u003e")


def restore(document: Document, source: str, where: str) -> Document:
    """The document with its remainder put back."""
    try:
        take_version(remainder := json.loads(source), where)
        record = _restored(to_record(document), remainder)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError):
        raise InputError(
            f"{where}: the extra data written by tr-engine is damaged; remove it to read the rest"
        ) from None
    return from_record(record, document.where)


def _restored(record: Record, remainder: Record) -> Record:
    _apply(remainder.get("document", {}), record)
    for layer in remainder.get("present", ()):
        record.setdefault(layer, [])
    for layer in LAYERS:
        items = {tuple(item.get(key) for key in _IDENTITY[layer]): item for item in record.get(layer, ())}
        for entry in remainder.get(layer, ()):
            if "add" in entry:
                record.setdefault(layer, []).append(entry["add"])
            elif item := items.get(tuple(entry["of"])):
                _apply(entry["change"], item)
        if layer in remainder.get("absent", ()) and not record.get(layer):
            record.pop(layer, None)
    if characters := remainder.get("characters"):
        text = enumerate(record["text"])
        record["text"] = "".join(chr(characters.get(str(at), 32)) if found == " " else found for at, found in text)
    return record


def _apply(changes: Record, record: Record) -> None:
    for key, (held, true) in changes.items():
        if record.get(key) == held:
            record[key] = true
            if true is None:
                del record[key]
