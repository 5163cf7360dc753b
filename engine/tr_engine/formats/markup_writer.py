"""Writing `.note` files."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from tr_engine.document import DOCUMENT_TIMES, LAYERS, Document, Event
from tr_engine.formats.ids import file_stem
from tr_engine.formats.inline import attributes_of, escape, quote
from tr_engine.formats.markup import implied_layers
from tr_engine.formats.spans import without_overlaps
from tr_engine.formats.streams import safe_start

_RESERVED = ("id", "date", "label_set", "links_complete", "full", "layers", "historical")


def write(document: Document) -> str:
    """The document as markup. Each link follows the line in which its later end lies."""
    text, mentions = document.text, without_overlaps(document.mentions())
    pieces, position = [], 0
    ends = dict.fromkeys(DOCUMENT_TIMES, 0)
    history = {mention.historical for mention in mentions if isinstance(mention, Event)} - {None}
    for mention in mentions:
        attributes = attributes_of(mention)
        if history and isinstance(mention, Event) and mention.historical is None:
            attributes.append("historical=unknown")
        # A link line must not fall inside a span, so a span stays on one line.
        inside = escape(text[mention.start : mention.end]).replace("\n", r"\n")
        pieces += [escape(text[position : mention.start]), f"[{inside}]({' '.join(attributes)})"]
        position = mention.end
    body = "".join(pieces) + escape(text[position:])
    offset = 0
    for index, mention in enumerate(mentions):
        offset += len(pieces[2 * index]) + len(pieces[2 * index + 1])
        ends[mention.id] = offset - 1
    line_ends = [found.start() for found in re.finditer("\n", body)]
    links: defaultdict[int, list[str]] = defaultdict(list)
    for link in document.links:
        if link.from_id in ends and link.to_id in ends:
            # After a last line with no line feed, a link line would add one to the text.
            line = min(bisect_right(line_ends, max(ends[link.from_id], ends[link.to_id])) + 1, len(line_ends))
            links[line].append(f"{quote(link.from_id)} {quote(link.type or '?')} {quote(link.to_id)}")
    lines = [f"-> {quote(key)}={quote(value)}" for key, value in _settings(document)]
    if history == {False}:
        lines.append("-> historical=none")
    if origin := document.origin:
        words = origin.kind, origin.id if origin.id in ends else None, origin.date
        lines.append(f"-> origin={' '.join(quote(word) for word in words if word)}")
    for number, line_text in enumerate(body.split("\n")):
        if number in links:
            lines.append(f"-> {', '.join(links[number])}")
        lines.append(line_text)
    return "\n".join(lines)


def _settings(document: Document) -> Iterator[tuple[str, str]]:
    if file_stem(document.id) != document.id or safe_start(document.text) != document.text:
        yield "id", document.id
    if document.date:
        yield "date", document.date.isoformat()
    if document.patient:
        yield "patient", document.patient
    if {*(present := [layer for layer in LAYERS if document.has(layer)])} != implied_layers(document):
        yield "layers", "+".join(present)
    if document.coarse:
        yield "label_set", "coarse"
    yield from ((key, "false") for key in ("links_complete", "full") if not getattr(document, key))
    for key, value in document.extra.items():
        if key and key not in _RESERVED and isinstance(value, str):
            yield key, value
