"""What the start of a file shows of its format, where its name shows nothing or misleads."""

import re
from pathlib import Path

from tr_engine.errors import InputError
from tr_engine.formats.header import starts_table
from tr_engine.formats.options import ReadOptions

_NOT_TEXT = {
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a compressed file",
}
_OPENINGS = {
    "jsonl": re.compile(r'\s*\{\s*"[^"]*"\s*:.*[^,\[{\s]\s*$', re.S),
    "json": re.compile(r'\s*(\[\s*)?\{\s*("|$)|\s*\[\s*\]?\s*$'),
    "xml": re.compile(r"\s*<(\?xml|ClinicalNarrativeTemporalAnnotation|TimeML|xmi:XMI)"),
}


def refuse_binary(start: bytes, path: Path) -> None:
    """Refuse a file that only its own program can read."""
    if kind := next((kind for mark, kind in _NOT_TEXT.items() if start.startswith(mark)), None):
        raise InputError(f"{path}: this is {kind}; save it as plain text, CSV or JSON Lines")


def format_by_opening(opening: str, name: str | None, options: ReadOptions) -> str:
    """The format, from the first line that is not blank and the one that the file's name shows."""
    shown = next((found for found, pattern in _OPENINGS.items() if pattern.match(opening)), None)
    if name is None:
        name = shown or ("csv" if options.text_column else "text")
    elif shown == "jsonl" and (name == "json" or (name == "text" and not options.format)):
        name = "jsonl"
    elif name == "jsonl" and (opening.strip() in ("{", "[") or opening.lstrip().startswith("[{")):
        name = "json"
    # Excel and databases save tables as .txt, and a pipe has no name.
    if name == "text" and not options.format and starts_table(opening, options):
        name = "csv"
    return name
