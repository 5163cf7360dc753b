"""`.note` files: a text with inline marks, and `->` lines for its links and its date."""

import re
from bisect import bisect_right
from collections.abc import Collection
from itertools import accumulate
from urllib.parse import unquote

from tr_engine.document import DOCUMENT_TIMES, LAYERS, Document, Layer, Link, Origin, Time
from tr_engine.errors import InputError
from tr_engine.formats.dates import is_event_date, parse_date
from tr_engine.formats.ids import fill_ids
from tr_engine.formats.inline import MENTION_ID, MarkupError, mention_of, parse_inline
from tr_engine.formats.labels import known_label, label_mend
from tr_engine.formats.options import ReadOptions

_SETTING = re.compile(r"([^\s=,]+)\s*=(.*)")
_ORIGINS = ("admission", "presentation", "writing")


def parse_note(source: str, document_id: str, origin: str = "", options: ReadOptions | None = None) -> Document:
    """The document that this markup describes. A stray mark or arrow holds the note's words, so no error quotes one."""
    origin, options = origin or document_id, options or ReadOptions()
    document = Document(document_id, "", where=origin)
    lines = dict(enumerate(re.findall(r"[^\n]*\n|[^\n]+", re.sub(r"\r\n?", "\n", source)), 1))
    body = {number: line for number, line in lines.items() if not line.startswith("->")}
    try:
        _read_body("".join(body.values()), document, options.event_types)
    except MarkupError as error:
        starts = [0, *accumulate(map(len, body.values()))]
        index = bisect_right(starts, error.offset) - 1
        raise InputError(f"{origin}:{list(body)[index]}:{error.offset - starts[index] + 1}: {error}") from None
    ids = {*DOCUMENT_TIMES, *(mention.id for mention in document.mentions())}
    for number in sorted(lines.keys() - body.keys()):
        line, where = lines[number][2:].strip(), f"{origin}:{number}"
        setting = _SETTING.fullmatch(line)
        if setting and setting[1] == "origin" and setting[2].strip().partition(" ")[0] in _ORIGINS:
            document.origin = _origin(setting[2], ids, where)
        elif setting:
            _apply_setting(unquote(setting[1]), unquote(setting[2].strip()), document, where)
        else:
            document.links += [_link(it, ids, options.relations, where) for it in line.split(",") if it.strip()]
    _complete_history(document)
    stated = document.extra.pop("layers", None)
    if stated is None:
        document.layers = implied_layers(document)
    else:
        document.layers = {layer for layer in LAYERS if layer in stated.lower()}
    return document


def implied_layers(document: Document) -> set[Layer]:
    """The layers of a note with no `layers=` line: all of them, unless nothing in it is marked."""
    return set(LAYERS) if document.times or document.events else set()


def _read_body(body: str, document: Document, event_types: Collection[str] | None) -> None:
    document.text, marks = parse_inline(body)
    for mark in marks:
        mention = mention_of(mark, document.text, "")
        if isinstance(mention, Time):
            document.times.append(mention)
        elif mention.type and not known_label(mention.type, event_types):
            raise MarkupError(f"unknown event type; {label_mend(mention.type, event_types)}", mark.offset)
        else:
            mention.polarity = mention.polarity or "POS"
            mention.modality = mention.modality or "FACTUAL"
            document.events.append(mention)
    fill_ids(document)


def _complete_history(document: Document) -> None:
    """A note that marks past history, or says that it has none, marks all of it, but for `historical=unknown`."""
    if document.extra.pop("historical", None) or any(event.historical for event in document.events):
        for event in document.events:
            if event.extra.pop("historical", None) != "unknown":
                event.historical = bool(event.historical)


def _origin(written: str, ids: Collection[str], where: str) -> Origin:
    kind, *rest = map(unquote, written.split())
    date = rest.pop() if rest and rest[-1] not in ids and is_event_date(rest[-1]) else None
    if len(rest) > 1 or not all(mention_id in ids for mention_id in rest):
        raise InputError(f"{where}: write the origin as `origin=admission e3 2024-03-01`; id and date are optional")
    return Origin(kind, rest[0] if rest else None, date)


def _link(written: str, ids: Collection[str], relations: Collection[str] | None, where: str) -> Link:
    words = list(map(unquote, written.split()))
    # An end that only looks like an id makes a dangling link, which `validate` reports.
    if len(words) != 3 or not all(end in ids or MENTION_ID.fullmatch(end) for end in words[::2]):
        mend = r"write \-> for an arrow in the text"
        raise InputError(f"{where}: a -> line holds key=value, or links such as `e1 BEFORE t1, e1 AFTER e2`; {mend}")
    first, label, second = words
    if label != "?" and not known_label(label, relations):
        raise InputError(f"{where}: unknown relation; {label_mend(label, relations)}")
    return Link(first, second, None if label == "?" else label)


def _apply_setting(key: str, value: str, document: Document, where: str) -> None:
    if key == "date":
        document.date = parse_date(value, where)
    elif key == "id":
        document.id = value
    elif key == "patient":
        document.patient = value
    elif key == "label_set":
        document.coarse = value.lower() == "coarse"
    elif key in ("links_complete", "full"):
        if value.lower() not in ("true", "false"):
            raise InputError(f"{where}: {key} is true or false")
        setattr(document, key, value.lower() == "true")
    else:
        document.extra[key] = value
