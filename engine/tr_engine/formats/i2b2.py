"""The XML of the 2012 i2b2 challenge, written a tag a line as its official scorer needs."""

import re

from tr_engine.document import Document, Link
from tr_engine.errors import InputError
from tr_engine.formats.builder import Builder, parse_fragments
from tr_engine.formats.ids import renamed
from tr_engine.formats.mapping import Mapping
from tr_engine.formats.offsets import Fragments
from tr_engine.formats.xml_text import Element, attributes, name_of, printable

ROOT = "ClinicalNarrativeTemporalAnnotation"

_SECTION_ENDS = {"ADMISSION": "Admission", "DISCHARGE": "Discharge"}
_MODS = ("APPROX", "MORE", "LESS", "START", "MIDDLE", "END")
_BARE = re.compile(r"<|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
# What would end the CDATA, be lost in it, or pass for a tag with a reader that goes by lines.
_BREAKS_CDATA = {"]]>": "]]]]><![CDATA[>", "\r": "]]>&#13;<![CDATA[", "<": "<]]><![CDATA["}
_IN_CDATA = re.compile(r"\]\]>|\r|<(?=/?(?:EVENT|TIMEX3|TLINK|SECTIME|TAGS|TEXT))")


def mend(source: str) -> str:
    """The file with the bare `&` and `<` of its attributes escaped."""
    head, end_of_text, tags = source.rpartition("</TEXT>")
    return head + end_of_text + re.sub(r'(?<=\w=)"[^"\n]*"', lambda value: _escape_bare(value[0]), tags)


def _escape_bare(value: str) -> str:
    return _BARE.sub(lambda found: "&lt;" if found[0] == "<" else "&amp;", value)


def read(root: Element, builder: Builder) -> None:
    """Fill the builder's document."""
    document = builder.document
    if (body := root.find("TEXT")) is None:
        raise InputError(f"{document.where}: the i2b2 file has no TEXT element")
    document.text = str(body.xpath("string()"))
    tags = [tag for tag in root.iterfind("TAGS/*") if name_of(tag)]
    builder.calibrate([(_offsets(tag), tag.get("text", "")) for tag in tags if "start" in tag.attrib])
    builder.aliases |= {spelling: end for end, name in _SECTION_ENDS.items() for spelling in (name, name.lower())}
    for tag in tags:
        if tag.tag != "TLINK":
            _read_span(tag, builder)
    for tag in tags:
        if tag.tag == "TLINK":
            builder.add_link(tag.get("id", ""), tag.get("fromID", ""), tag.get("toID", ""), tag.get("type", ""))


def _offsets(tag: Element) -> Fragments:
    return parse_fragments(f"{tag.get('start')} {tag.get('end')}")


def _read_span(tag: Element, builder: Builder) -> None:
    name, label, claimed = tag.get("id", ""), tag.get("type", ""), tag.get("text", "")
    if tag.tag == "EVENT":
        if event := builder.add_event(name, _offsets(tag), label, claimed):
            builder.set_status(event, tag.get("polarity"), tag.get("modality"))
    elif tag.tag == "TIMEX3":
        if time := builder.add_time(name, _offsets(tag), label, claimed):
            time.value = tag.get("val", "").upper() or None
            if (mod := tag.get("mod", "").upper()) not in ("", "NA"):
                time.mod = builder.mapping.ours("mods", mod) or mod
    elif tag.tag != "SECTIME":
        builder.leave_out(name, name_of(tag))
    elif span := builder.place(name, _offsets(tag), claimed):
        section_time = {"id": name, "start": span[1], "end": span[2], "type": label.upper(), "value": tag.get("dvalue")}
        builder.document.extra.setdefault("section_times", []).append(section_time)
        builder.aliases[name] = label.upper()


def with_ids(document: Document) -> Document:
    """The document under ids of this format. The scorer tells events, times and section links by their ids."""
    return renamed(document, time="T", event="E", link="TL", also_link="(?i:SECTIME).*")


def write(document: Document, mapping: Mapping) -> str:
    """The XML of a document that `with_ids` gave."""
    body = _IN_CDATA.sub(lambda found: _BREAKS_CDATA[found[0]], printable(document.text))
    lines = ['<?xml version="1.0" encoding="UTF-8" ?>', f"<{ROOT}>", f"<TEXT><![CDATA[{body}]]></TEXT>", "<TAGS>"]
    for event in document.events:
        span = attributes(id=event.id, start=event.start, end=event.end, text=event.text)
        labels = attributes(
            modality=mapping.theirs("modality", event.modality, "FACTUAL"),
            polarity=mapping.theirs("polarity", event.polarity, "POS"),
            type=mapping.theirs("events", event.type),
        )
        lines.append(f"<EVENT {span} {labels} />")
    for time in document.times:
        span = attributes(id=time.id, start=time.start, end=time.end, text=time.text)
        mod = mapping.theirs("mods", time.mod)
        labels = attributes(
            type=mapping.theirs("times", time.type), val=time.value or "", mod=mod if mod in _MODS else "NA"
        )
        lines.append(f"<TIMEX3 {span} {labels} />")
    texts = {mention.id: mention.text for mention in document.mentions()} | _SECTION_ENDS
    links = (link for link in document.links if link.type and link.from_id in texts and link.to_id in texts)
    lines += [_link_tag(link, texts, mapping) for link in links]
    lines += _section_time_tags(document)
    return "\n".join([*lines, "</TAGS>", f"</{ROOT}>", ""])


def _link_tag(link: Link, texts: dict[str, str], mapping: Mapping) -> str:
    written = attributes(
        id=link.extra["id"],
        fromID=_SECTION_ENDS.get(link.from_id, link.from_id),
        fromText=texts[link.from_id],
        toID=_SECTION_ENDS.get(link.to_id, link.to_id),
        toText=texts[link.to_id],
        type=mapping.theirs("relations", link.type),
    )
    return f"<TLINK {written} />"


def _section_time_tags(document: Document) -> list[str]:
    tags = []
    given = document.extra.get("section_times")
    for item in given if isinstance(given, list) else ():
        match item:
            case {"id": name, "start": int(start), "end": int(end), "type": label}:
                span = attributes(id=name, start=start, end=end, text=document.text[start:end])
                tags.append(f"<SECTIME {span} {attributes(type=label, dvalue=item.get('value') or '')} />")
    return tags
