"""TimeML: events and times tagged inside the text, with instances and links after it."""

from collections.abc import Iterable, Iterator
from collections.abc import Mapping as Attributes
from dataclasses import replace
from itertools import count

from tr_engine.document import Document, Event, Link, Time
from tr_engine.formats import timex
from tr_engine.formats.builder import Builder
from tr_engine.formats.ids import renamed
from tr_engine.formats.mapping import Mapping
from tr_engine.formats.spans import without_overlaps
from tr_engine.formats.xml_text import Element, attributes, escape, name_of

ROOT = "TimeML"

_LINKS = ("TLINK", "SLINK", "ALINK")
_CLASSES = ("OCCURRENCE", "PERCEPTION", "REPORTING", "ASPECTUAL", "STATE", "I_STATE", "I_ACTION")
_RELATIONS = (
    *("BEFORE", "AFTER", "IBEFORE", "IAFTER", "INCLUDES", "IS_INCLUDED", "DURING", "DURING_INV", "SIMULTANEOUS"),
    *("IDENTITY", "BEGINS", "BEGUN_BY", "ENDS", "ENDED_BY"),
)


def read(root: Element, builder: Builder) -> None:
    """Fill the builder's document. Its text is that of TEXT, or of the whole file where there is none."""
    body = next(root.iter("TEXT"), root)
    pieces: list[str] = []
    spans: dict[Element, tuple[int, int]] = {}
    _flatten(body, pieces, spans, 0)
    builder.document.text = "".join(pieces)
    function = dating_function(map(_function, root.iter("TIMEX3")))
    for tag in root.iter("TIMEX3", "EVENT"):
        name = tag.get("tid") or tag.get("eid") or ""
        is_creation = _function(tag) == function
        if is_creation:
            builder.aliases[name] = "DCT"
            if not tag.get("value", "").startswith("XXXX"):
                builder.set_date(tag.get("value", ""), name)
        if tag in spans:
            _read_span(tag, name, spans[tag], builder)
        elif not is_creation:
            builder.report.fault("annotation outside TEXT skipped", name)
    read_instances([(tag.get("eiid", ""), _attributes(tag)) for tag in root.iter("MAKEINSTANCE")], builder)
    for tag in root.iter(*_LINKS, "SIGNAL"):
        if tag.tag == "TLINK":
            builder.add_link(tag.get("lid", ""), *link_parts(_attributes(tag)))
        else:
            builder.leave_out(tag.get("lid") or tag.get("sid", ""), name_of(tag))


def dating_function(functions: Iterable[str | None]) -> str:
    """The `functionInDocument` of the time that dates a document whose times have these."""
    return "CREATION_TIME" if "CREATION_TIME" in functions else "PUBLICATION_TIME"


def _function(tag: Element) -> str | None:
    parent = tag.getparent()
    return "CREATION_TIME" if parent is not None and parent.tag == "DCT" else tag.get("functionInDocument")


def _attributes(tag: Element) -> dict[str, str]:
    return {str(key): str(value) for key, value in tag.items()}


def _flatten(element: Element, pieces: list[str], spans: dict[Element, tuple[int, int]], start: int) -> int:
    pieces.append(element.text or "")
    end = start + len(pieces[-1])
    for child in element:
        if name_of(child):
            end = _flatten(child, pieces, spans, end)
        pieces.append(child.tail or "")
        end += len(pieces[-1])
    spans[element] = start, end
    return end


def _read_span(tag: Element, name: str, span: tuple[int, int], builder: Builder) -> None:
    if tag.tag == "TIMEX3":
        if time := builder.add_time(name, [span], tag.get("type", "")):
            timex.read(time, _attributes(tag), builder.mapping)
            if anchor := tag.get("anchorTimeID"):
                time.anchor_id = builder.resolve(anchor)
    elif event := builder.add_event(name, [span], tag.get("class", "")):
        # Some corpora have no MAKEINSTANCE, and put its attributes here.
        builder.set_status(event, tag.get("polarity"), tag.get("modality"))
        if instance := tag.get("eiid"):
            builder.aliases[instance] = name


def read_instances(instances: Iterable[tuple[str, Attributes[str, str]]], builder: Builder) -> None:
    """Give each event its first instance's polarity and modality. A further instance is an event of its own."""
    events = {event.id: event for event in builder.document.events}
    instantiated = set()
    for name, values in instances:
        builder.aliases[name] = values.get("eventID", "")
        if (event := events.get(builder.aliases[name])) is None:
            continue
        if event.id in instantiated:
            usual = name.replace("ei", "e", 1)
            event = replace(event, id=name if usual in events else usual, extra=dict(event.extra), reasons=[])
            builder.aliases[name], events[event.id] = event.id, event
            builder.document.events.append(event)
        instantiated.add(event.id)
        builder.set_status(event, values.get("polarity"), values.get("modality"))


def link_parts(values: Attributes[str, str]) -> tuple[str, str, str]:
    """The two ends and the label of a TLINK."""
    first = values.get("eventInstanceID") or values.get("timeID") or values.get("eventID", "")
    second = values.get("relatedToEventInstance") or values.get("relatedToTime") or values.get("relatedToEvent", "")
    return first, second, values.get("relType", "")


def with_ids(document: Document) -> Document:
    """The document under ids of this format."""
    return renamed(document, time="t", event="e", link="l")


def write(document: Document, mapping: Mapping) -> str:
    """The XML of a document that `with_ids` gave."""
    taken = {time.id for time in document.times}
    creation_id = next(name for number in count() if (name := f"t{number}") not in taken)
    day = document.date.isoformat() if document.date else "XXXX-XX-XX"
    creation = attributes(tid=creation_id, type="DATE", value=day, functionInDocument="CREATION_TIME")
    mentions = without_overlaps(document.mentions())
    times = {mention.id: mention.id for mention in mentions if isinstance(mention, Time)} | {"DCT": creation_id}
    tagged = {(mention.start, mention.end): mention.id for mention in mentions if isinstance(mention, Event)}
    # Events with one span are instances of one tag.
    events = [event for event in document.events if (event.start, event.end) in tagged]
    instances = {event.id: f"ei{event.id[1:]}" for event in events}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f"<{ROOT}>",
        f"<DOCID>{escape(document.id)}</DOCID>",
        f"<DCT><TIMEX3 {creation}>{day}</TIMEX3></DCT>",
        f"<TEXT>{''.join(_tagged_text(document.text, mentions, times, mapping))}</TEXT>",
        *(_instance_tag(event, instances[event.id], tagged[event.start, event.end], mapping) for event in events),
    ]
    for link in document.links:
        has_ends = all(end in times or end in instances for end in (link.from_id, link.to_id))
        if has_ends and mapping.theirs("relations", link.type) in _RELATIONS:
            lines.append(_link_tag(link, times, instances, mapping))
    return "\n".join([*lines, f"</{ROOT}>", ""])


def _tagged_text(text: str, mentions: list[Time | Event], times: dict[str, str], mapping: Mapping) -> Iterator[str]:
    position = 0
    for mention in mentions:
        yield escape(text[position : mention.start])
        if isinstance(mention, Time):
            anchor = times.get(mention.anchor_id or "")
            tag = attributes(tid=mention.id, **timex.attributes_of(mention, mapping), anchorTimeID=anchor)
            yield f"<TIMEX3 {tag}>{escape(mention.text)}</TIMEX3>"
        else:
            label = mapping.theirs("events", mention.type)
            tag = attributes(eid=mention.id, **{"class": label if label in _CLASSES else "OCCURRENCE"})
            yield f"<EVENT {tag}>{escape(mention.text)}</EVENT>"
        position = mention.end
    yield escape(text[position:])


def _instance_tag(event: Event, name: str, tag_id: str, mapping: Mapping) -> str:
    polarity = mapping.theirs("polarity", event.polarity, "POS")
    modality = mapping.theirs("modality", event.modality) or None
    grammar = attributes(tense="NONE", aspect="NONE", pos="UNKNOWN")
    return f"<MAKEINSTANCE {attributes(eiid=name, eventID=tag_id, polarity=polarity, modality=modality)} {grammar}/>"


def _link_tag(link: Link, times: dict[str, str], instances: dict[str, str], mapping: Mapping) -> str:
    written = attributes(
        lid=link.extra["id"],
        relType=mapping.theirs("relations", link.type),
        eventInstanceID=instances.get(link.from_id),
        timeID=times.get(link.from_id),
        relatedToEventInstance=instances.get(link.to_id),
        relatedToTime=times.get(link.to_id),
    )
    return f"<TLINK {written}/>"
