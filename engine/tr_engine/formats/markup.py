"""`.note` files: a text with inline marks, and `->` lines for its links and its date."""

import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote

from tr_engine.document import LAYERS, Document, Layer, Link, Time
from tr_engine.errors import InputError
from tr_engine.files import read_text
from tr_engine.formats.dates import parse_date
from tr_engine.formats.ids import fill_ids
from tr_engine.formats.inline import Mark, MarkupError, mention_of, parse_inline

__all__ = ["Mark", "MarkupError", "mention_of", "parse_inline", "parse_note", "read_note"]

_SETTING = re.compile(r"([^\s=,]+)\s*=(.*)")


def read_note(path: Path) -> Document:
    """The document in a `.note` file."""
    return parse_note(read_text(path), path.stem, str(path))


def parse_note(source: str, document_id: str, origin: str = "") -> Document:
    """The document that this markup describes."""
    origin = origin or document_id
    document = Document(document_id, "", origin=origin)
    lines: list[str] = []
    numbers: list[int] = []
    for number, line in enumerate(re.findall(r"[^\n]*\n|[^\n]+", re.sub(r"\r\n?", "\n", source)), 1):
        if line.startswith("->"):
            _read_arrow_line(line[2:].strip(), document, f"{origin}:{number}")
        else:
            lines.append(line)
            numbers.append(number)
    try:
        _read_body("".join(lines), document)
    except MarkupError as error:
        starts = [0, *accumulate(map(len, lines))]
        index = bisect_right(starts, error.offset) - 1
        raise InputError(f"{origin}:{numbers[index]}:{error.offset - starts[index] + 1}: {error}") from None
    stated = document.extra.pop("layers", None)
    if stated is None:
        document.layers = implied_layers(document)
    else:
        document.layers = {layer for layer in LAYERS if layer in stated.lower()}
    return document


def implied_layers(document: Document) -> set[Layer]:
    """The layers of a note with no `layers=` line: all of them, unless nothing in it is marked."""
    return set(LAYERS) if document.times or document.events else set()


def _read_body(body: str, document: Document) -> None:
    document.text, marks = parse_inline(body)
    for mark in marks:
        mention = mention_of(mark, document.text, "")
        if isinstance(mention, Time):
            document.times.append(mention)
        else:
            mention.polarity = mention.polarity or "POS"
            mention.modality = mention.modality or "FACTUAL"
            document.events.append(mention)
    fill_ids(document)


def _read_arrow_line(line: str, document: Document, where: str) -> None:
    if setting := _SETTING.fullmatch(line):
        _apply_setting(unquote(setting[1]), unquote(setting[2].strip()), document, where)
        return
    for words in filter(None, (part.split() for part in line.split(","))):
        if len(words) != 3:
            raise InputError(f"{where}: a -> line holds key=value, or links such as `e1 BEFORE t1, e1 AFTER e2`")
        first, label, second = map(unquote, words)
        document.links.append(Link(first, second, None if label == "?" else label))


def _apply_setting(key: str, value: str, document: Document, where: str) -> None:
    if key == "date":
        document.date = parse_date(value, where)
    elif key == "id":
        document.id = value
    elif key == "label_set":
        document.coarse = value.lower() == "coarse"
    elif key in ("links_complete", "full"):
        if value.lower() not in ("true", "false"):
            raise InputError(f"{where}: {key} is true or false")
        setattr(document, key, value.lower() == "true")
    else:
        document.extra[key] = value
