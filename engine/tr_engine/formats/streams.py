"""The bytes of a file or pipe, unpacked, and its lines, decoded one at a time so that memory stays flat."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tr_engine.errors import InputError
from tr_engine.support import limits
from tr_engine.support.files import decode, encoding_of

STANDARD_INPUT = Path("-")
#: Room for the longest note with all its annotations.
LINE_LIMIT = 100_000_000


def safe_start(text: str) -> str:
    """The text with a space for each first character that would make its UTF-8 file look like another encoding."""
    return text[:4].replace("\ufeff", " ").replace("\0", " ") + text[4:]


@contextmanager
def opened(path: Path, name: str) -> Iterator[io.BufferedReader]:
    """A file, or standard input, unpacked if it is in gzip."""
    # Standard input gets a second handle, so that the real one stays open.
    with open(sys.stdin.fileno(), "rb", closefd=False) if path == STANDARD_INPUT else path.open("rb") as stream:
        if not stream.peek(2).startswith(b"\x1f\x8b"):
            yield stream
            return
        try:
            yield io.BufferedReader(gzip.GzipFile(fileobj=stream))
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(f"{name}: the gzip file is damaged or cut short; copy it again") from None


def whole(stream: io.BufferedReader, name: str) -> bytes:
    """All that is left, for a format that cannot be read in pieces."""
    pieces, size = [], 0
    while piece := stream.read(1 << 20):
        check_whole(size := size + len(piece), name)
        pieces.append(piece)
    return b"".join(pieces)


def check_whole(size: int, name: str) -> None:
    """Refuse a file that is too large to be read whole."""
    if size > limits.UNPACKED_BYTES:
        raise InputError(
            f"{name}: more than {limits.UNPACKED_BYTES:,} bytes to read whole; split it, or use JSON Lines"
        )


def lines_of(stream: io.BufferedReader, name: str) -> Iterator[str | InputError]:
    """Each line with its line end, or an error in its place."""
    # `decode` takes whole bytes, so each line goes to it by itself, carried by Latin-1. UTF-16 alone cannot be cut
    # into lines as bytes, so the same library is asked whether the first two are its byte-order mark.
    wide = encoding_of(stream.peek(2)[:2]) == "utf_16"
    text = io.TextIOWrapper(stream, "utf-16" if wide else "latin-1", newline="")
    number = 0
    try:
        while line := text.readline(LINE_LIMIT):
            number += 1
            if len(line) == LINE_LIMIT:
                raise InputError(f"{name}:{number}: the line is longer than {LINE_LIMIT:,} characters; split it")
            yield line if wide or (line.isascii() and number > 1) else _decoded(line, f"{name}:{number}")
    except UnicodeError:
        raise InputError(f"{name}: broken or cut-off UTF-16 after line {number}; save it as UTF-8") from None


def _decoded(line: str, where: str) -> str | InputError:
    try:
        return decode(line.encode("latin-1"), where)
    except InputError as error:
        return error
