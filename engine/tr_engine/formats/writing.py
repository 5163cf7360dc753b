"""The output formats. A stream format gives a string a document; a file format gives its files."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tr_engine.document import Document
from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.formats import markup, markup_writer, remainder
from tr_engine.formats.ids import file_stem
from tr_engine.formats.options import ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.streams import safe_start

FILE_FORMATS = ("i2b2", "brat", "timeml", "markup")


@dataclass(frozen=True, slots=True)
class StreamWriter:
    """An output is the header, each document rendered, and the footer."""

    render: Callable[[Any], str]
    header: str = ""
    footer: str = ""
    #: What stands between two documents.
    separator: str = ""


@dataclass(frozen=True, slots=True)
class Shape:
    """What a stream format may need to know before its first document."""

    #: The input's own keys, which get a column each.
    columns: tuple[str, ...] = ()
    #: Whether events were looked for.
    events: bool = True
    to_file: bool = False
    width: int = 80
    bold: bool = False
    #: Whether a table also gives reasons, times and links.
    details: bool = False


class FileWriter:
    """The writer of one of FILE_FORMATS. `close` tells what the format had no place for."""

    def __init__(self, name: str, options: ReadOptions | None = None) -> None:
        if name not in FILE_FORMATS:
            raise TrEngineError(f"unknown file format {name}; {did_you_mean(name, FILE_FORMATS)}")
        self.name = name
        self._options = options or ReadOptions()
        self._report = Report()

    def files(self, document: Document, stem: str | None = None) -> dict[str, str]:
        """The document's files, by name. Save them as UTF-8, with their line ends unchanged."""
        stem = stem or file_stem(document.id)
        if self.name == "markup":
            return self._markup_files(document, stem)
        return self._brat_files(document, stem) if self.name == "brat" else self._xml_files(document, stem)

    def shared_files(self) -> dict[str, str]:
        """The files that a folder in this format needs once, by name."""
        if self.name != "brat":
            return {}
        from tr_engine.formats import brat_writer
        from tr_engine.formats.mapping import Mapping

        return {brat_writer.CONFIGURATION: brat_writer.configuration(Mapping("brat", self._options))}

    def close(self) -> None:
        """Tell the totals."""
        self._report.close()

    def _markup_files(self, document: Document, stem: str) -> dict[str, str]:
        source = markup_writer.write(document)
        read_back = markup.parse_note(source, stem)
        kept = {mention.id for mention in read_back.mentions()}
        for mention in document.mentions():
            if mention.id not in kept:
                self._report.fault("span that overlaps another not written, nor its links", mention.id)
        self._report.end_document(f"{stem}.note")
        lost = remainder.difference(replace(document, links=[]), replace(read_back, links=[]))
        names = Counter(remainder.names_in(lost))
        for link in document.links:
            keys = [key for key in ("confidence", "source") if getattr(link, key) is not None]
            names.update(f"links.{remainder.name_of(key)}" for key in (*keys, *link.extra))
        self._count("values that markup has no place for, left out", names)
        return {f"{stem}.note": source}

    def _brat_files(self, document: Document, stem: str) -> dict[str, str]:
        from tr_engine.formats import brat_writer, corpora
        from tr_engine.formats.mapping import Mapping

        document = brat_writer.with_ids(document)
        text = safe_start(document.text)
        annotations = brat_writer.write(replace(document, text=text), Mapping("brat", self._options))
        read_back = corpora.parse_brat(text, annotations, Path(f"{stem}.ann"), self._options, Report())
        files = {f"{stem}.txt": text, f"{stem}.ann": annotations}
        if extra := self._remainder(document, read_back, f"*{remainder.SUFFIX} files"):
            files[stem + remainder.SUFFIX] = f"{extra}\n"
        return files

    def _xml_files(self, document: Document, stem: str) -> dict[str, str]:
        from tr_engine.formats import corpora, i2b2, timeml
        from tr_engine.formats.mapping import Mapping

        module, name = (i2b2, f"{stem}.xml") if self.name == "i2b2" else (timeml, f"{stem}.tml")
        document = module.with_ids(document)
        source = module.write(document, Mapping(self.name, self._options))
        read_back, _ = corpora.parse_xml(source, Path(name), self.name, self._options, Report())
        if extra := self._remainder(document, read_back, f"a closing <?{remainder.INSTRUCTION}?> line"):
            source += f"<?{remainder.INSTRUCTION} {extra}?>\n"
        return {name: source}

    def _remainder(self, document: Document, read_back: Document, place: str) -> str:
        extra = remainder.difference(document, read_back)
        what = f"values that {self.name} has no place for, kept in {place} that only tr-engine reads"
        self._count(what, Counter(remainder.names_in(extra)))
        return remainder.dumps(extra) if extra else ""

    def _count(self, what: str, names: Counter[str]) -> None:
        for name, number in names.items():
            self._report.routine(what, name, number)
