"""Reading text as people save it, and writing files that are never left half done."""

import os
from collections.abc import Mapping
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from tr_engine.errors import InputError


def decode(data: bytes, origin: str) -> str:
    """Bytes as text, with line ends untouched so that offsets hold."""
    if (match := _best_match(data)) is None or "\0" in (text := str(match))[:4]:
        raise InputError(f"{origin}: not text in UTF-8, marked UTF-16 or Windows-1252; save it as UTF-8")
    return text


def encoding_of(data: bytes) -> str | None:
    """The encoding in which `decode` would read these bytes."""
    return None if (match := _best_match(data)) is None else match.encoding


def _best_match(data: bytes) -> CharsetMatch | None:
    # One character is sampled and no mess is too much, so the first encoding that fits wins. Left to its statistics,
    # the library reads UTF-8 with a few thin spaces or Greek letters as Windows-1252.
    return from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1e9, steps=1, chunk_size=1).best()


def read_text(path: Path) -> str:
    """A file's text, or an error that names the file."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def write_folder(folder: Path, texts: Mapping[str, str]) -> None:
    """Fill a new or empty folder with files, named by their paths within it."""
    if folder.exists() and not (folder.is_dir() and all(path.name.startswith(".") for path in folder.iterdir())):
        raise InputError(f"{folder}: this exists already, and nothing was changed; name a new or empty folder")
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, text.encode())


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace `path` with `data` in one step."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
