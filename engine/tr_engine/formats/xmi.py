"""XMI from WebAnno or INCEpTION: E3C's layers, or any that are named or labelled in our terms."""

from tr_engine.errors import InputError
from tr_engine.formats.builder import Builder, parse_fragments
from tr_engine.formats.offsets import Fragments, from_utf16
from tr_engine.formats.validation import link_name
from tr_engine.formats.xml_text import Element, name_of

ROOT = "XMI"

_ID = "{http://www.omg.org/XMI}id"
_CUSTOM_LAYERS = ("{http:///webanno/custom.ecore}", "{http:///custom.ecore}")
_STRUCTURE = (_ID, "sofa", "begin", "end", "Governor", "Dependent")
_LINK_LISTS = ("TLINK", "timexLink")


def read(root: Element, builder: Builder) -> None:
    """Fill the builder's document from the initial view."""
    document = builder.document
    sofas = [element for element in root if name_of(element) == "Sofa"]
    sofa = next((each for each in sofas if each.get("sofaID") == "_InitialView"), sofas[0] if sofas else None)
    if sofa is None:
        raise InputError(f"{document.where}: the XMI file has no Sofa element, so no text")
    builder.report.routine("XMI views after the first left out", "Sofa", len(sofas) - 1)
    document.text = sofa.get("sofaString", "")
    builder.convert = from_utf16(document.text)
    spans = [element for element in root if element.get("sofa", "") == sofa.get(_ID) and name_of(element) != "View"]
    for element in spans:
        if not _is_relation(element):
            _read_span(element, builder)
    coded = (element for element in spans if name_of(element) == "CLINENTITY")
    builder.add_umls_concepts((_offsets(element), element.get("entityID", "")) for element in coded)
    by_id = {element.get(_ID): element for element in root if name_of(element)}
    for element in spans:
        if _is_relation(element):
            _read_relation(element, builder)
        _read_links(element, by_id, builder)
    _drop_repeated_pairs(builder)


def _is_relation(element: Element) -> bool:
    return element.tag.startswith(_CUSTOM_LAYERS) and "Governor" in element.attrib


def _offsets(element: Element) -> Fragments:
    return parse_fragments(f"{element.get('begin', '0')} {element.get('end', '0')}")


def _label(element: Element, table: str, builder: Builder) -> str | None:
    """The first feature's value, or else the layer's name, that is a label. Each project names its own features."""
    if not element.tag.startswith(_CUSTOM_LAYERS) or builder.mapping.ignores(name_of(element)):
        return None
    words = (*(str(value) for key, value in element.items() if key not in _STRUCTURE), name_of(element))
    return next((word for word in words if builder.mapping.knows(table, word)), None)


def _read_span(element: Element, builder: Builder) -> None:
    layer, number, offsets = name_of(element), element.get(_ID, ""), _offsets(element)
    event_type, time_type = _label(element, "events", builder), _label(element, "times", builder)
    if layer.upper() == "EVENT" or (event_type and layer not in ("TIMEX3", "METADATA")):
        name = builder.aliases[number] = f"e{number}"
        if event := builder.add_event(name, offsets, element.get("eventType", event_type or "")):
            builder.set_status(
                event, element.get("polarity"), element.get("contextualModality", element.get("modality"))
            )
            if relation := element.get("docTimeRel"):
                event.extra["doc_time_rel"] = relation
    elif layer.upper() == "TIMEX3" or (time_type and layer != "METADATA"):
        name = builder.aliases[number] = f"t{number}"
        if (time := builder.add_time(name, offsets, element.get("timex3Class", time_type or ""))) and element.get(
            "value"
        ):
            if "timex3Class" not in element.attrib or builder.mapping.settings.get("trust_values", True):
                time.value = element.get("value")
            else:
                time.extra["annotated_value"] = element.get("value")
    elif layer == "METADATA":
        if written := element.get("docTime"):
            builder.set_date(written, "docTime")
    elif element.tag.startswith(_CUSTOM_LAYERS) or builder.mapping.ignores(layer):
        builder.leave_out(number, layer)
    else:
        builder.report.routine("XMI annotations of other layers left out", layer)


def _read_relation(element: Element, builder: Builder) -> None:
    """A relation layer's arrow runs from its Governor to its Dependent."""
    if label := _label(element, "relations", builder):
        builder.add_link("", element.get("Governor", ""), element.get("Dependent", ""), label)
    elif builder.mapping.ignores(name_of(element)):
        builder.leave_out(element.get(_ID, ""), name_of(element))
    else:
        builder.report.fault(
            f"relation of the layer {name_of(element)} with no mapped label skipped", element.get(_ID, "")
        )


def _read_links(element: Element, by_id: dict[str | None, Element], builder: Builder) -> None:
    for number in element.get("ALINK", "").split():
        builder.leave_out(number, "ALINK")
    for number in (number for key in _LINK_LISTS for number in element.get(key, "").split()):
        if (link := by_id.get(number)) is None:
            builder.report.fault("dangling link skipped", number)
        elif (target := by_id.get(link.get("target"))) is not None and builder.mapping.ignores(name_of(target)):
            builder.report.fault(f"link to a {name_of(target)} skipped", number)
        else:
            builder.add_link("", element.get(_ID, ""), link.get("target", ""), link.get("role", ""))


def _drop_repeated_pairs(builder: Builder) -> None:
    first_links = {}
    for link in builder.document.links:
        pair = frozenset((link.from_id, link.to_id))
        if pair in first_links:
            builder.report.fault("second link between a pair skipped", link_name(link))
        else:
            first_links[pair] = link
    builder.document.links = list(first_links.values())
