"""Results that can be made again. They may hold patient text, so only their owner can read them."""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from tr_engine.locations import cache_folder
from tr_engine.support.files import write_atomically


def digest(*parts: str | bytes) -> str:
    """A short key that changes whenever any part does."""
    hashed = hashlib.blake2b(digest_size=12)
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        hashed.update(len(data).to_bytes(8, "big"))
        hashed.update(data)
    return hashed.hexdigest()


@cache
def code_digest(*patterns: str) -> str:
    """A key for the package's own source files, so that no entry outlives the code that made it."""
    package = Path(__file__).parents[1]
    return digest(*(path.read_bytes() for pattern in patterns for path in sorted(package.glob(pattern))))


def _entries() -> Path:
    # A folder of our own, so that clearing never touches what else a chosen cache folder holds.
    return cache_folder() / "entries"


def _path(kind: str, key: str) -> Path:
    return _entries() / f"{kind}.{key}"


def _sealed(key: str, data: bytes) -> bytes:
    # The checksum covers the key, so that one entry cannot pass for another.
    return f"{digest(key, data)}\n".encode() + data


def fetch(kind: str, key: str) -> bytes | None:
    """The entry stored under `key`, if it is there and unchanged. The caller makes a damaged one again."""
    try:
        entry = _path(kind, key).read_bytes()
    except OSError:
        return None
    data = entry.partition(b"\n")[2]
    return data if entry == _sealed(key, data) else None


def store(kind: str, key: str, data: bytes) -> None:
    """Keep an entry. On a read-only disk the work is simply done again next time."""
    with suppress(OSError):
        write_atomically(place(kind, key), _sealed(key, data), mode=0o600)


def place(kind: str, key: str) -> Path:
    """The file of an entry, in a folder that is made if need be. It suits an entry too large to hold in memory."""
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    _entries().mkdir(mode=0o700, exist_ok=True)
    return _path(kind, key)


def seal(file: Path) -> None:
    """Record the size and time of a file that was written to its `place`. A checksum of gigabytes would be too slow."""
    store("stamp", file.name, _stamp(file))


def is_sealed(file: Path) -> bool:
    """Whether a file still has the size and time of change that `seal` recorded."""
    return file.exists() and fetch("stamp", file.name) == _stamp(file)


def _stamp(file: Path) -> bytes:
    found = file.stat()
    return f"{found.st_size} {found.st_mtime_ns}".encode()


def clear() -> int:
    """Delete every entry, and return how many there were."""
    if not _entries().is_dir():
        return 0
    count = sum(1 for _ in _entries().iterdir())
    shutil.rmtree(_entries())
    return count
