"""Parsing XML without entities, DTDs or the network, and writing text so that it stays text."""

import re
from pathlib import Path
from xml.sax.saxutils import escape as _escape

from lxml import etree

from tr_engine.errors import InputError
from tr_engine.support import limits

Element = etree._Element

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_ATTRIBUTE = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_TOO_DEEP = f"boolean({'/*' * (limits.XML_DEPTH + 1)})"


def parse(source: str, path: Path) -> Element:
    """The root element of a document."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False)
    too_deep = InputError(f"{path}: the XML is nested more than {limits.XML_DEPTH} deep")
    entities = InputError(f"{path}: the XML uses entities of its own, which are never expanded; write them out")
    try:
        root = etree.fromstring(printable(source).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        # libxml2's own message can quote the note.
        if "Excessive depth" in str(error):
            raise too_deep from None
        if "<!ENTITY" in source:
            raise entities from None
        cause = parser.error_log[0].type_name.removeprefix("ERR_").replace("_", " ").lower()
        raise InputError(f"{path}:{error.lineno or 1}: not well-formed XML ({cause})") from None
    declared = root.getroottree().docinfo.internalDTD
    if (declared is not None and declared.entities()) or any(True for _ in root.iter(etree.Entity)):  # type: ignore
        raise entities
    if root.xpath(_TOO_DEEP):
        raise too_deep
    return root


def name_of(element: Element) -> str:
    """An element's name without its namespace; empty for a comment or an instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def printable(text: str) -> str:
    """The text with a space for each character that XML forbids, such as a form feed."""
    return _FORBIDDEN.sub(" ", text)


def escape(text: str) -> str:
    """Text as an element's content. A parser would turn a raw carriage return into a line feed."""
    return _escape(printable(text), {"\r": "&#13;"})


def attributes(**values: object) -> str:
    """Attributes on one line, in the order given, without those that are None."""
    written = ((key, printable(str(value))) for key, value in values.items() if value is not None)
    return " ".join(f'{key}="{_escape(value, _IN_ATTRIBUTE)}"' for key, value in written)
