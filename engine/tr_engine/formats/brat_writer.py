"""Writing brat's standoff `.ann` files."""

import re
from collections.abc import Iterator

from tr_engine.document import Document, Event, Time
from tr_engine.formats.brat import NOTE_KEYS
from tr_engine.formats.ids import renamed
from tr_engine.formats.inline import quote
from tr_engine.formats.mapping import Mapping

CONFIGURATION = "annotation.conf"

_UNTYPED = "EVENT"
# brat allows no line break in a fragment.
_LINE_OF_SPAN = re.compile(r"\S(?:[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]*\S)?")


def with_ids(document: Document) -> Document:
    """The document under ids of this format."""
    return renamed(document, time="T", event="T", link="R")


def write(document: Document, mapping: Mapping) -> str:
    """The `.ann` file of a document that `with_ids` gave."""
    lines, attributes, notes, written = [], [], [], set()
    codes: list[str] = []
    for mention in document.mentions():
        if not (parts := list(_fragments(mention, document.text))):
            continue
        written.add(mention.id)
        if isinstance(mention, Time):
            label = mapping.theirs("times", mention.type, "DATE")
        else:
            label = mapping.theirs("events", mention.type, _UNTYPED)
            codes += _normalisations(mention)
            for key, value in (("polarity", mention.polarity), ("modality", mention.modality)):
                attributes += [f"{key.title()} {mention.id} {quote(mapping.theirs(key, value))}"] if value else []
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        lines.append(f"{mention.id}\t{quote(label)} {offsets}\t{' '.join(part[0] for part in parts)}")
        if pairs := [f"{key}={quote(value)}" for key in NOTE_KEYS[type(mention)] if (value := getattr(mention, key))]:
            notes.append(f"AnnotatorNotes {mention.id}\t{' '.join(pairs)}")
    lines += [f"A{number}\t{line}" for number, line in enumerate(attributes, 1)]
    lines += [f"N{number}\t{line}" for number, line in enumerate(codes, 1)]
    lines += [f"#{number}\t{line}" for number, line in enumerate(notes, 1)]
    for link in document.links:
        if link.type and link.from_id in written and link.to_id in written:
            label = quote(mapping.theirs("relations", link.type))
            lines.append(f"{link.extra['id']}\t{label} Arg1:{link.from_id} Arg2:{link.to_id}")
    return "".join(f"{line}\n" for line in lines)


def configuration(mapping: Mapping) -> str:
    """The `annotation.conf` that allows all that `write` gives."""
    times, events, relations, polarities, modalities = (
        list(map(quote, mapping.written(table))) for table in ("times", "events", "relations", "polarity", "modality")
    )
    events.append(_UNTYPED)
    ends = "Arg1:<ENTITY>, Arg2:<ENTITY>"
    lines = [
        "[entities]",
        *dict.fromkeys(times + events),
        "\n[relations]",
        *(f"{label}\t{ends}" for label in relations),
        f"<OVERLAP>\t{ends}, <OVL-TYPE>:<ANY>",
        "\n[events]",
        "\n[attributes]",
        f"Polarity\tArg:{'|'.join(events)}, Value:{'|'.join(polarities)}",
        f"Modality\tArg:{'|'.join(events)}, Value:{'|'.join(modalities)}",
    ]
    return "".join(f"{line}\n" for line in lines)


def _normalisations(event: Event) -> Iterator[str]:
    name = " ".join((event.concept or "").split())
    for vocabulary, code in (event.codes or {}).items():
        if vocabulary and code:
            yield f"Reference {event.id} {quote(vocabulary).replace(':', '%3A')}:{quote(code)}\t{name}"


def _fragments(mention: Time | Event, text: str) -> Iterator[re.Match[str]]:
    given = mention.extra.get("fragments")
    for part in given if isinstance(given, list) else [[mention.start, mention.end]]:
        match part:
            case [int(start), int(end)]:
                yield from _LINE_OF_SPAN.finditer(text, start, end)
