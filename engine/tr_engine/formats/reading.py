"""From paths to documents: one stream over files, folders and standard input."""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from io import BufferedReader, BytesIO, FileIO, StringIO
from itertools import chain, islice
from pathlib import Path
from typing import IO

from tr_engine.document import Document
from tr_engine.errors import InputError, did_you_mean, unexpected
from tr_engine.formats import delimited, json_rows, markup, thyme
from tr_engine.formats.dates import check_layout
from tr_engine.formats.discovery import files_in, format_by_name, unpacked
from tr_engine.formats.header import TITLE_LINES, holds_table
from tr_engine.formats.notes import Notes
from tr_engine.formats.openings import format_by_opening, packed_format
from tr_engine.formats.options import INPUT_FORMATS, ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.rows import Row, Rows
from tr_engine.formats.streams import STANDARD_INPUT, check_whole, lines_of, opened, whole
from tr_engine.formats.validation import check_size, validate
from tr_engine.formats.visible import is_marked_up, visible_text
from tr_engine.support import limits
from tr_engine.support.files import decode

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Results = Iterator[Document | InputError]

_DEFAULTS = ReadOptions()
_BY_LINE = (None, "text", "json", "jsonl", "csv")
# What a line costs in memory beside its characters.
_BYTES_A_LINE = 50
_PACKED = ("parquet", "xlsx", "docx")


def read(paths: Paths, options: ReadOptions = _DEFAULTS) -> Results:
    """Every document in these files and folders (`-` is standard input), with an error in place of each bad one."""
    if options.format not in (None, *INPUT_FORMATS):
        raise InputError(f"unknown input format {options.format}; {did_you_mean(options.format or '', INPUT_FORMATS)}")
    if options.date_format:
        check_layout(options.date_format)
    if options.mapping:
        from tr_engine.formats.mapping import check_mapping

        check_mapping(options.mapping)
    with Report() as report:
        for path in _files(paths, options, report):
            if isinstance(path, InputError):
                yield path
                continue
            try:
                yield from _read_file(path, options, report)
            except InputError as error:
                yield error
            except OSError as error:
                yield InputError(f"{error.filename or path}: {error.strerror}")
            except Exception as error:
                yield unexpected(error, str(path))
            report.end_document(str(path))


def read_corpus(paths: Paths, options: ReadOptions = _DEFAULTS) -> list[Document]:
    """Every document in these files and folders. The first bad one raises InputError."""
    documents = []
    for result in read(paths, options):
        if isinstance(result, InputError):
            raise result
        documents.append(result)
    return documents


def count(paths: Paths, options: ReadOptions = _DEFAULTS) -> int | None:
    """How many results `read` will give, or None where finding out is not cheap."""
    total = 0
    for path in _files(paths, options, Report()):
        if isinstance(path, InputError) or path == STANDARD_INPUT or not os.access(path, os.R_OK):
            return None
        name = options.format or format_by_name(path)
        if name in (None, "csv", "json", "parquet", "xlsx") or (name == "jsonl" and path != unpacked(path)):
            return None
        if not path.is_file() or path.stat().st_size > 1_000_000_000:
            return None
        if name == "jsonl":
            with path.open("rb") as file:
                total += sum(bool(line.strip(b"\0\r\n\t ")) for line in file)
        else:
            total += 1
    return total


def column_names(paths: Paths, options: ReadOptions = _DEFAULTS) -> list[str]:
    """The columns of each table, and the keys of each file's first record. A pipe shows none: it is read only once."""
    names: dict[str, None] = {}
    for path in _files(paths, options, Report()):
        if isinstance(path, Path) and _can_be_read_again(path):
            with suppress(InputError, OSError), closing(_rows(path, options, Report())) as rows:
                first = next((row for row in rows if isinstance(row, Row)), None)
                names |= dict.fromkeys(filter(None, first.columns.names if first else ()))
    return list(names)


def _files(paths: Paths, options: ReadOptions, report: Report) -> Iterator[Path | InputError]:
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    named = set(given)
    for path in given:
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (it never raises)
            found = files_in(path, options.format, report)
            yield next(found, InputError(f"{path}: the folder holds no documents in a known format"))
            yield from found
        elif (main := thyme.main_file(path)) != path and main in named:
            continue
        elif path.suffix.lower() != ".txt" or path.with_suffix(".ann") not in named:
            yield path


def _can_be_read_again(path: Path) -> bool:
    return path != STANDARD_INPUT and path.is_file()


def _named(path: Path) -> Path:
    return Path("stdin") if path == STANDARD_INPUT else path


def _read_file(path: Path, options: ReadOptions, report: Report) -> Results:
    again = partial(_rows, path, options, Report()) if _can_be_read_again(path) else None
    return Notes(str(_named(path)), again, options, report).read(_rows(path, options, report))


def _rows(path: Path, options: ReadOptions, report: Report) -> Generator[Row | Document | InputError, None, None]:
    """A file's rows or records, or else the one document that it is."""
    file = _File(_named(path), options, report)
    with opened(path, file.name) as stream:
        yield from file.rows(stream, options.format or format_by_name(path), _can_be_read_again(path))


class _File:
    """Hands a file to the reader of its format."""

    def __init__(self, path: Path, options: ReadOptions, report: Report) -> None:
        self.path, self.name, self.stem = path, str(path), unpacked(path).stem
        self.options, self.report = options, report

    def rows(self, stream: BufferedReader, kind: str | None, on_disk: bool) -> Rows:
        if packed := packed_format(stream.peek(512), self.name):
            seekable = on_disk and isinstance(stream.raw, FileIO)
            yield from self._packed(stream if seekable else BytesIO(whole(stream, self.name)), packed)
        elif kind in _PACKED:
            raise InputError(f"{self.name}: this is no {kind} file; give its true format with --input-format")
        elif kind in _BY_LINE:
            yield from self._by_line(lines_of(stream, self.name), kind)
        else:
            yield self._annotated(decode(whole(stream, self.name), self.name), str(kind))

    def _packed(self, file: IO[bytes], kind: str) -> Rows:
        from tr_engine.formats import office, parquet

        if kind == "parquet":
            yield from parquet.read_rows(file, self.name, self.stem, self.options)
        elif office.kind_of(file, self.name) == "xlsx":
            yield from office.workbook_rows(file, self.name, self.stem, self.options, self.report)
        else:
            yield self._note(office.word_text(file, self.name), laid_out=True)

    def _by_line(self, lines: Iterator[str | InputError], kind: str | None) -> Rows:
        head = []
        for line in islice(lines, limits.NOTE_CHARACTERS):
            head.append(line)
            if isinstance(line, InputError) or line.strip():
                break
        kind = format_by_opening(str(head[-1]) if head else "", kind, self.options)
        if kind == "text" and not self.options.format:
            head += islice(lines, TITLE_LINES)
            readable = [line for line in head if isinstance(line, str)]
            if not is_marked_up("".join(readable)) and holds_table(readable, self.options):
                kind = "csv"
        lines = chain(head, lines)
        if kind == "jsonl":
            yield from json_rows.read_lines(lines, self.name, self.stem, self.options, self.report)
        elif kind == "csv":
            yield from delimited.read_rows(lines, self.name, self.stem, self.options, self.report)
        elif kind == "json":
            yield from json_rows.read_whole(self._joined(lines, kind), self.name, self.stem, self.options, self.report)
        elif kind == "text":
            source = self._joined(lines, kind)
            yield self._note(source if self.options.verbatim else visible_text(source, self.name), is_marked_up(source))
        else:
            yield self._annotated(self._joined(lines, kind), kind)

    def _joined(self, lines: Iterator[str | InputError], kind: str) -> str:
        source, size, marked_up = StringIO(newline=""), 0, None
        for line in lines:
            if isinstance(line, InputError):
                raise line
            size += source.write(line)
            if kind != "text":
                check_whole(size := size + _BYTES_A_LINE, self.name)
            elif size > limits.NOTE_CHARACTERS:
                # Only the text inside RTF or HTML counts as the note.
                marked_up = marked_up or is_marked_up(source.getvalue())
                if not marked_up or size > limits.SOURCE_CHARACTERS:
                    check_size(size, self.name)
        return source.getvalue()

    def _note(self, text: str, laid_out: bool) -> Document:
        check_size(len(text), self.name)
        if laid_out and not self.options.format and holds_table(text.splitlines()[:TITLE_LINES], self.options):
            raise InputError(
                f"{self.name}: this seems to be a table of notes; save it as CSV, or if it is one note, "
                "give --input-format text"
            )
        return Document(self.stem, text, where=self.name)

    def _annotated(self, source: str, kind: str) -> Document:
        if kind == "markup":
            document = markup.parse_note(source, self.stem, self.name, self.options)
        else:
            from tr_engine.formats.corpora import read_annotated

            document = read_annotated(source, unpacked(self.path), kind, self.options, self.report)
        labels = (self.options.relations, self.options.event_types)
        return validate(document, *labels, report=self.report, strict=kind == "markup")
