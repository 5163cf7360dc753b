"""Reading one file of an annotated corpus: brat, or whichever XML format its root element shows."""

from pathlib import Path

from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats import brat, remainder
from tr_engine.formats.builder import Builder
from tr_engine.formats.discovery import beside
from tr_engine.formats.ids import fill_ids
from tr_engine.formats.mapping import Mapping
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.report import Report
from tr_engine.support.files import read_text


def read_annotated(source: str, path: Path, name: str, options: ReadOptions, report: Report) -> Document:
    """The document in the file `path`, whose content is `source`."""
    if name != "brat":
        document, extra = parse_xml(source, path, name, options, report)
        return remainder.restore(document, extra, str(path)) if extra else document
    text_file, annotations = beside(path, ".txt"), beside(path, ".ann")
    if not (text_file and annotations):
        raise InputError(f"{path}: brat needs both {path.stem}.txt and {path.stem}.ann in one folder")
    document = parse_brat(read_text(text_file), read_text(annotations), annotations, options, report)
    extra_file = path.with_name(path.stem + remainder.SUFFIX)
    return remainder.restore(document, read_text(extra_file), str(extra_file)) if extra_file.is_file() else document


def parse_brat(text: str, annotations: str, path: Path, options: ReadOptions, report: Report) -> Document:
    """The document that a brat pair itself holds."""
    document = Document(path.stem, text, where=str(path))
    brat.read(annotations, Builder(document, Mapping("brat", options), report))
    return document


def parse_xml(source: str, path: Path, name: str, options: ReadOptions, report: Report) -> tuple[Document, str]:
    """The document that an XML file itself holds, and its remainder if we wrote the file."""
    from tr_engine.formats import anafora, i2b2, timeml, xmi, xml_text

    readers = {
        i2b2.ROOT: ("i2b2", i2b2.read),
        timeml.ROOT: ("timeml", timeml.read),
        xmi.ROOT: ("xmi", xmi.read),
        anafora.ROOT: ("anafora", anafora.read),
    }
    root = xml_text.parse(i2b2.mend(source) if name == "i2b2" or f"<{i2b2.ROOT}" in source[:1000] else source, path)
    if name == "xml":
        name = readers.get(xml_text.name_of(root), ("", None))[0]
    if not name:
        raise InputError(f"{path}: XML with the root {xml_text.name_of(root)} is not i2b2, TimeML, XMI or Anafora")
    document = Document(path.stem, "", where=str(path))
    builder = Builder(document, Mapping(name, options), report)
    dict(readers.values())[name](root, builder)
    builder.mark_spans_complete()
    fill_ids(document)
    return document, str(root.xpath(f"string(/processing-instruction('{remainder.INSTRUCTION}'))"))
