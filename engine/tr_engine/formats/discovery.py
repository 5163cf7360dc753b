"""Which files hold documents, and in which format."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tr_engine.errors import InputError
from tr_engine.formats import thyme
from tr_engine.formats.report import Report

_BY_SUFFIX = {
    ".txt": "text",
    ".text": "text",
    ".html": "text",
    ".htm": "text",
    ".rtf": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".psv": "csv",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
    ".docx": "docx",
    ".note": "markup",
    ".ann": "brat",
    ".xml": "xml",
    ".xmi": "xml",
    ".tml": "xml",
}
_NO_DOCUMENT = re.compile(
    r"(readme|licen[cs]e|copying)(\.\w+)?|.*\.(conf|ya?ml|chart)|typesystem\.xml|thumbs\.db|desktop\.ini|~\$.*", re.I
)


def format_by_name(path: Path) -> str | None:
    """The format that a file's name shows; `xml` stands for any of the XML formats."""
    found = _BY_SUFFIX.get(unpacked(path).suffix.lower())
    return "brat" if path.suffix.lower() in (".txt", ".text") and beside(path, ".ann") else found


def unpacked(path: Path) -> Path:
    """The name that a file would have once taken out of gzip."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def is_page(path: Path) -> bool:
    """Whether the name is that of an HTML file."""
    return path.suffix.lower() in (".html", ".htm")


def _is_our_page(path: Path) -> bool:
    """A page that we wrote may lie among its notes, and is none of them."""
    if not is_page(path):
        return False
    try:
        with path.open("rb") as file:
            return b"""content="default-src 'none'; style-src 'sha256-""" in file.read(512)
    except OSError:
        return False


def beside(path: Path, suffix: str) -> Path | None:
    """The file of the same stem with this suffix, in either case."""
    return next(filter(Path.is_file, (path.with_suffix(suffix), path.with_suffix(suffix.upper()))), None)


def files_in(folder: Path, forced: str | None, report: Report) -> Iterator[Path | InputError]:
    """The documents' files under a folder, in order. An annotation file stands for its text too."""
    try:
        names = sorted(name for name in os.listdir(folder) if not name.startswith((".", "__MACOSX")))  # noqa: PTH208
    except OSError as error:
        yield InputError(f"{folder}: {error.strerror}")
        return
    annotated = {name.rsplit(".", 1)[0] for name in names if name.lower().endswith(".ann")}
    # i2b2 has 1.xml.txt beside 1.xml; Anafora has `note` or note.txt beside note.Temporal.gold.completed.xml.
    for name in names:
        if name.lower().endswith((".xml", ".xmi", ".tml")):
            annotated |= {name, *(name[: dot.start()] for dot in re.finditer(r"\.", name))}
    for name in names:
        path = folder / name
        suffix = unpacked(path).suffix.lower()
        is_remainder = name.endswith(".extra.json") and name.rsplit(".", 2)[0] in annotated
        is_text = path.suffix.lower() == ".txt"
        if path.is_dir():
            if not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
                yield from files_in(path, forced, report)
        elif _NO_DOCUMENT.fullmatch(name) or is_remainder or _is_our_page(path):
            continue
        elif forced == "text":
            if _BY_SUFFIX.get(suffix, "text") == "text":
                yield path
            else:
                report.routine("files skipped, since their names show another format than text", path.suffix)
        elif thyme.main_file(path) != path:
            report.routine("THYME files that are further layers of a note", thyme.layer_of(path) or "")
        elif is_text and path.stem in annotated:
            if not beside(path, ".ann"):
                report.routine("text files read only through the XML file of the same name", ".txt")
        elif suffix in _BY_SUFFIX or (forced and name not in annotated):
            yield path
        elif name not in annotated:
            report.routine("files skipped, since their names show no known format", path.suffix or "no suffix")
