"""From paths to documents: one stream over files, folders and standard input."""

import os
import sys
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path

from tr_engine.document import Document
from tr_engine.errors import InputError, did_you_mean, unexpected
from tr_engine.formats import jsonl, markup, thyme
from tr_engine.formats.dates import check_layout
from tr_engine.formats.discovery import files_in, format_by_name
from tr_engine.formats.openings import format_by_opening, refuse_binary
from tr_engine.formats.options import INPUT_FORMATS, ReadOptions
from tr_engine.formats.report import Report
from tr_engine.formats.spreadsheet import read_rows
from tr_engine.formats.streams import lines_of
from tr_engine.formats.validation import check_size, validate
from tr_engine.support.files import decode

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Results = Iterator[Document | InputError]

_STANDARD_INPUT = Path("-")
_DEFAULTS = ReadOptions()
_STRICT_FORMATS = ("jsonl", "json", "markup")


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
        if isinstance(path, InputError) or path == _STANDARD_INPUT or not os.access(path, os.R_OK):
            return None
        name = options.format or format_by_name(path)
        if name in (None, "csv", "json") or not path.is_file() or path.stat().st_size > 1_000_000_000:
            return None
        if name == "jsonl":
            with path.open("rb") as file:
                total += sum(bool(line.strip(b"\0\r\n\t ")) for line in file)
        else:
            total += 1
    return total


def _files(paths: Paths, options: ReadOptions, report: Report) -> Iterator[Path | InputError]:
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    named = set(given)
    for path in given:
        if path != _STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (it never raises)
            found = files_in(path, options.format, report)
            yield next(found, InputError(f"{path}: the folder holds no documents in a known format"))
            yield from found
        elif (main := thyme.main_file(path)) != path and main in named:
            continue
        elif path.suffix.lower() != ".txt" or path.with_suffix(".ann") not in named:
            yield path


def _read_file(path: Path, options: ReadOptions, report: Report) -> Results:
    if path == _STANDARD_INPUT:
        # A second handle, so that the real one stays open.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            yield from _read_stream(stream, Path("stdin"), options.format, options, report)
    else:
        with path.open("rb") as stream:
            yield from _read_stream(stream, path, options.format or format_by_name(path), options, report)


def _read_stream(stream: BufferedReader, path: Path, name: str | None, options: ReadOptions, report: Report) -> Results:
    refuse_binary(stream.peek(8), path)
    results: Iterable[Document | InputError]
    if name in (None, "text", "json", "jsonl", "csv"):
        name, results = _read_by_line(lines_of(stream, str(path)), path, name, options, report)
    else:
        results = [_read_whole(decode(stream.read(), str(path)), path, name, options, report)]
    strict = name in _STRICT_FORMATS
    for result in results:
        try:
            if isinstance(result, Document):
                result = validate(result, options.relations, options.event_types, report=report, strict=strict)
            yield result
        except InputError as error:
            yield error


def _read_by_line(
    lines: Iterator[str | InputError], path: Path, name: str | None, options: ReadOptions, report: Report
) -> tuple[str, Iterable[Document | InputError]]:
    head = []
    for line in lines:
        head.append(line)
        if isinstance(line, InputError) or line.strip():
            break
    lines = chain(head, lines)
    name = format_by_opening(str(head[-1]) if head else "", name, options)
    if name == "jsonl":
        return name, jsonl.read_lines(lines, str(path), path.stem, options)
    if name == "csv":
        return name, read_rows(lines, path, options, report)
    source = _joined(lines, path, name)
    if name == "json":
        return name, jsonl.read_whole(source, str(path), path.stem, options)
    return name, [_read_whole(source, path, name, options, report)]


def _joined(lines: Iterator[str | InputError], path: Path, name: str) -> str:
    kept, size = [], 0
    for line in lines:
        if isinstance(line, InputError):
            raise line
        kept.append(line)
        size += len(line)
        if name == "text":
            check_size(size, str(path))
    return "".join(kept)


def _read_whole(source: str, path: Path, name: str, options: ReadOptions, report: Report) -> Document:
    if name == "text":
        return Document(path.stem, source, where=str(path))
    if name == "markup":
        return markup.parse_note(source, path.stem, str(path), options)
    from tr_engine.formats.corpora import read_annotated

    return read_annotated(source, path, name, options, report)
