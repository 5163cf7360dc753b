"""What the start of a file shows of its format, where its name shows nothing or misleads."""

import re

from tr_engine.errors import InputError
from tr_engine.formats.header import starts_table
from tr_engine.formats.options import ReadOptions

_PACKED = {b"PK\x03\x04": "zip", b"PAR1": "parquet"}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Word or Excel file",
    b"%PDF-": "a PDF file",
    b"MSH|^~": "an HL7 version 2 message",
    b"MIME-Version:": "an e-mail or a web archive",
    b"-[ RECORD 1 ]": "a database's listing with a line for each column",
    b"*" * 27 + b" 1. row ": "a database's listing with a line for each column",
    b"\x1f\x8b": "compressed twice",
    b"BZh9": "a bzip2 file",
    b"\xff\xfe\0\0": "UTF-32",
}
_OPENINGS = {
    "jsonl": re.compile(r'\s*\{\s*"[^"]*"\s*:.*[^,\[{\s]\s*$', re.S),
    "json": re.compile(r'\s*(\[\s*)?\{\s*("|$)|\s*\[\s*\]?\s*$'),
    "xml": re.compile(r"\s*<(\?xml|ClinicalNarrativeTemporalAnnotation|TimeML|xmi:XMI)"),
}


def packed_format(start: bytes, name: str) -> str | None:
    """`zip` or `parquet`, if the first bytes show one. A file that only its own program can read is refused."""
    refused = next((kind for mark, kind in _NOT_READ.items() if start.startswith(mark)), None)
    if kind := "a tar archive" if start[257:263] in (b"ustar\0", b"ustar ") else refused:
        raise InputError(f"{name}: this is {kind}; save it as plain text, CSV or JSON Lines, in UTF-8")
    return _PACKED.get(start[:4])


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
