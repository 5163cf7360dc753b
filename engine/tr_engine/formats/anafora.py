"""Anafora XML, with THYME's scheme or TimeML's. The text is in a file of its own."""

from collections.abc import Iterator
from pathlib import Path

from tr_engine.errors import InputError
from tr_engine.formats import thyme, timeml, timex, xml_text
from tr_engine.formats.builder import Builder, parse_fragments
from tr_engine.formats.offsets import Fragments
from tr_engine.formats.xml_text import Element, name_of
from tr_engine.support.files import read_text

ROOT = "data"

_TIMES = ("TIMEX3", "DOCTIME", "SECTIONTIME")
_CODES = ("associatedCode", "associatedCUI")


def read(root: Element, builder: Builder) -> None:
    """Fill the builder's document."""
    document = builder.document
    if root.find("annotations") is None and root.find("info") is None:
        raise InputError(f"{document.where}: the XML has no annotations element, so it is no Anafora file")
    path = Path(document.where)
    document.text = read_text(_text_file(path))
    if (layer := thyme.layer_of(path)) in (thyme.CONCEPTS, thyme.COREFERENCE):
        builder.report.routine("THYME files that hold no temporal layer, read as their text alone", str(layer))
        return
    entities = root.findall("annotations/entity")
    function = timeml.dating_function(entity.findtext("properties/functionInDocument") for entity in entities)
    for entity in entities:
        _read_entity(entity, function, builder)
    if concepts := thyme.layer_file(path, thyme.CONCEPTS):
        builder.add_umls_concepts(_concepts(xml_text.parse(read_text(concepts), concepts), builder))
    relations = [_parts(relation) for relation in root.iterfind("annotations/relation")]
    timeml.read_instances([(name, values) for name, kind, values in relations if kind == "MAKEINSTANCE"], builder)
    for name, kind, values in relations:
        if kind == "TLINK" and "Source" in values:
            builder.add_link(name, values["Source"], values.get("Target", ""), values.get("Type", ""))
        elif kind == "TLINK":
            builder.add_link(name, *timeml.link_parts(values))
        elif kind != "MAKEINSTANCE":
            builder.leave_out(name, kind)


def _text_file(path: Path) -> Path:
    # note.Temporal-Relation.gold.completed.xml annotates `note` or note.txt.
    parts = path.stem.split(".")
    stems = [".".join(parts[:length]) for length in range(len(parts), 0, -1)]
    for name in (stem + suffix for stem in stems for suffix in ("", ".txt")):
        if (path.parent / name).is_file():
            return path.parent / name
    raise InputError(f"{path}: Anafora keeps the text apart; put it beside this file as {parts[0]} or {parts[0]}.txt")


def _parts(annotation: Element) -> tuple[str, str, dict[str, str]]:
    values = {name_of(value): (value.text or "").strip() for value in annotation.iterfind("properties/*")}
    return (annotation.findtext("id") or "").strip(), (annotation.findtext("type") or "").strip(), values


def _concepts(root: Element, builder: Builder) -> Iterator[tuple[Fragments, str]]:
    for entity in root.iterfind("annotations/entity"):
        _, kind, values = _parts(entity)
        if not builder.mapping.ignores(kind):
            yield from ((parse_fragments(entity.findtext("span") or ""), values.get(key, "")) for key in _CODES)


def _read_entity(entity: Element, dating_function: str, builder: Builder) -> None:
    name, kind, properties = _parts(entity)
    values = {key.lower(): value for key, value in properties.items() if value}
    fragments = parse_fragments(entity.findtext("span") or "")
    if kind in _TIMES:
        label = values.get("class", values.get("type", "")) if kind == "TIMEX3" else kind
        if time := builder.add_time(name, fragments, label):
            timex.read(time, values, builder.mapping)
        if kind == "DOCTIME" or values.get("functionindocument") == dating_function:
            builder.aliases[name] = "DCT"
            builder.set_date(values.get("value") or (time.text if time else ""), name)
    elif kind == "EVENT":
        if event := builder.add_event(name, fragments, values.get("class") or values.get("type", "")):
            builder.set_status(event, values.get("polarity"), values.get("contextualmodality"))
            if "doctimerel" in values:
                event.extra["doc_time_rel"] = values["doctimerel"]
    elif builder.mapping.knows("times", kind):
        builder.add_time(name, fragments, kind)
    elif builder.mapping.knows("events", kind):
        builder.add_event(name, fragments, kind)
    else:
        builder.leave_out(name, kind)
