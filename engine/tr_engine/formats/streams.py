"""The lines of a file or pipe, decoded one at a time so that memory stays flat."""

import io
import json
from collections.abc import Iterator

from tr_engine.errors import InputError
from tr_engine.support.files import decode

#: Room for the longest note with all its annotations.
LINE_LIMIT = 100_000_000


def safe_start(text: str) -> str:
    """The text with a space for each first character that would make its UTF-8 file look like another encoding."""
    return text[:4].replace("\ufeff", " ").replace("\0", " ") + text[4:]


def lines_of(stream: io.BufferedReader, name: str) -> Iterator[str | InputError]:
    """Each line with its line end, or an error in its place."""
    encoding = json.detect_encoding(stream.peek(4)[:4])
    wide = not encoding.startswith("utf-8")
    # Latin-1 only carries a line's bytes to `decode`. UTF-16 cannot be cut into lines as bytes.
    text = io.TextIOWrapper(stream, encoding if wide else "latin-1", newline="")
    number = 0
    try:
        while line := text.readline(LINE_LIMIT):
            number += 1
            if len(line) == LINE_LIMIT:
                raise InputError(f"{name}:{number}: the line is longer than {LINE_LIMIT:,} characters; split it")
            yield line if wide or line.isascii() else _decoded(line, f"{name}:{number}")
    except UnicodeError:
        raise InputError(f"{name}: broken or cut-off {encoding} after line {number}; save it as UTF-8") from None


def _decoded(line: str, where: str) -> str | InputError:
    try:
        return decode(line.encode("latin-1"), where)
    except InputError as error:
        return error
