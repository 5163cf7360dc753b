"""Reading text as people save it, and writing files that are never left half done."""

import json
import os
from contextlib import suppress
from pathlib import Path

from tr_engine.errors import InputError


def decode(data: bytes, origin: str) -> str:
    """Bytes as text, with line ends untouched so that offsets hold."""
    # No statistical guess: it garbles valid UTF-8 that holds a few thin spaces or Greek letters.
    unicode = json.detect_encoding(data)
    for encoding in (unicode, "cp1252") if unicode == "utf-8" else (unicode,):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    raise InputError(f"{origin}: not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")


def read_text(path: Path) -> str:
    """A file's text, or an error that names the file."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace `path` with `data` in one step."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
