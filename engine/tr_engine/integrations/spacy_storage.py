"""Where a spaCy Doc keeps our results, and the attributes that read them.

A default DocBin keeps a span group's `attrs` and drops `user_data`. `Doc.from_docs` does the opposite, but only for
data that is keyed by a span. So each mention is put in both.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from tr_engine.support.notices import notify

Record = dict[str, Any]

_KEY = "tr_engine"


def declare_extensions() -> None:
    """Make `._.value` and the rest readable. Call it before reading stored Docs without the component."""
    for name in ("note_date", "patient"):
        # If another program declared it as a plain attribute, it reads the same `user_data` key and can stay.
        if not Doc.has_extension(name) or not any(Doc.get_extension(name)):
            Doc.set_extension(name, getter=partial(_given, name), setter=partial(_give, name), force=True)
    if not Doc.has_extension(_KEY):
        Doc.set_extension(_KEY, getter=_record)
    for name, getter in ((_KEY, _mention), ("value", _value)):
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)


def warn_of_other_owner() -> None:
    """Tell the user if `span._.value` is not ours."""
    if Span.has_extension("value") and Span.get_extension("value")[2] is not _value:
        notify('another component owns span._.value, so read time values from span._.tr_engine["value"]')


def store(doc: Doc, record: Record, spans: Mapping[str, Sequence[tuple[Span, Record]]]) -> None:
    """Keep a document's record, and each layer's spans with their mentions, as plain data."""
    places: dict[tuple[int, int], Record] = {}
    for layer, found in spans.items():
        for span, mention in found:
            # By id too, since two times can fall in one of spaCy's tokens, as in 3/14-3/16.
            places.setdefault((span.start_char, span.end_char), {})[span.id_] = _moved(mention, -span.start_char)
        doc.spans[layer] = SpanGroup(doc, name=layer, spans=[span for span, _ in found])
    doc.user_data.update({_slot(_KEY, *place): mentions for place, mentions in places.items()})
    doc.spans["times"].attrs = {
        "record": record | {"text": ""},
        "places": {f"{start}:{end}": mentions for (start, end), mentions in places.items()},
    }


def _slot(name: str, start: int | None = None, end: int | None = None) -> Any:
    """The key in `user_data` under which spaCy keeps an attribute of the Doc, or of the span at these characters."""
    return "._.", name, start, end


def _attrs(doc: Doc) -> Record:
    return doc.spans["times"].attrs if "times" in doc.spans else {}


def _record(doc: Doc) -> Record | None:
    record: Record | None = _attrs(doc).get("record")
    return record and record | {"text": doc.text}


def _mention(span: Span) -> Record:
    start, end = span.start_char, span.end_char
    mentions = _attrs(span.doc).get("places", {}).get(f"{start}:{end}")
    mentions = mentions or span.doc.user_data.get(_slot(_KEY, start, end), {})
    found = next(iter(mentions.values())) if len(mentions) == 1 else mentions.get(span.id_)
    return _moved(found, start) if found else {}


def _moved(mention: Record, by: int) -> Record:
    """Offsets are kept from the span's start, so that they hold wherever the span is moved."""
    return mention | {key: mention[key] + by for key in ("start", "end")}


def _value(span: Span) -> str | None:
    mention = _mention(span)
    return mention.get("value") or mention.get("date")


def _given(name: str, doc: Doc) -> Any:
    return doc.user_data.get(_slot(name))


def _give(name: str, doc: Doc, value: object) -> None:
    """As a string, since spaCy cannot send a date to another process."""
    doc.user_data[_slot(name)] = None if value is None else str(value)
