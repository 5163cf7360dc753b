"""Where a batch goes, and in which format."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tr_engine.document import Document
from tr_engine.errors import TrEngineError
from tr_engine.formats import ReadOptions
from tr_engine.formats.writing import FILE_FORMATS, FileWriter, Shape, StreamWriter
from tr_engine.support.display import wants_colour
from tr_engine.views.note_formats import stream_writer

_BY_SUFFIX = {
    ".txt": "table",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".xml": "i2b2",
    ".tml": "timeml",
    ".ann": "brat",
    ".note": "markup",
}


def format_and_path(name: str | None, written: str | None, by_suffix: Mapping[str, str]) -> tuple[str, Path | None]:
    """The format that is named, else the one that the path's suffix shows, else the table. `-` is no path."""
    path = None if written is None or written == "-" else Path(written)
    suffix = path.suffix.lower() if path else ""
    if name is None and suffix and suffix not in by_suffix:
        raise TrEngineError(f"{path}: this name shows no format; give --format, or use {', '.join(by_suffix)}")
    return name or by_suffix.get(suffix, "table"), path


@dataclass(frozen=True, slots=True)
class Destination:
    """A format, and a file, a folder or (as None) standard output."""

    format: str
    path: Path | None
    details: bool = False

    @classmethod
    def choose(cls, name: str | None, written: str | None, details: bool = False) -> "Destination":
        """Where notes go, given `--format` and `-o`."""
        name, path = format_and_path(name, written, _BY_SUFFIX)
        chosen = cls(name, path, details)
        if chosen.format == "brat" and not path:
            raise TrEngineError("brat has two files for each note; name a folder with -o")
        if path and (path.is_dir() or str(written).endswith(("/", os.sep))) and not chosen.is_folder:
            raise TrEngineError(f"{path}: this is a folder; name a file, or give --format {' or '.join(FILE_FORMATS)}")
        if path and path.exists() and not path.is_dir() and chosen.is_folder:
            raise TrEngineError(f"{path}: this is a file, and {chosen.format} has a file for each note; name a folder")
        return chosen

    @property
    def is_folder(self) -> bool:
        """Whether each note gets files of its own in `path`."""
        if self.format not in FILE_FORMATS or self.path is None:
            return False
        return self.path.is_dir() or _BY_SUFFIX.get(self.path.suffix.lower()) not in FILE_FORMATS

    @property
    def holds_one_note(self) -> bool:
        """Whether it is a single file in a format that has a file for each note."""
        return self.format in FILE_FORMATS and not self.is_folder

    @property
    def is_terminal(self) -> bool:
        """Whether it is the user's screen."""
        return self.path is None and sys.stdout.isatty()

    def writer(self, columns: Sequence[str], events: bool, options: ReadOptions) -> StreamWriter:
        """The writer for a destination that is one file."""
        if self.format in FILE_FORMATS:
            stem = self.path.stem if self.path else None
            return StreamWriter(partial(_only_file, FileWriter(self.format, options), stem))
        return stream_writer(self.format, replace(self.shape, columns=tuple(columns), events=events))

    @property
    def shape(self) -> Shape:
        """What a writer needs to know of where it writes."""
        return Shape(
            to_file=self.path is not None,
            width=100 if self.path else shutil.get_terminal_size().columns,
            bold=self.path is None and wants_colour(),
            details=self.details,
        )


def _only_file(writer: FileWriter, stem: str | None, document: Document) -> str:
    (text,) = writer.files(document, stem).values()
    writer.close()
    return text
