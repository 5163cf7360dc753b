"""The hidden file from which `--resume` learns what an earlier run finished. It holds hashes, and no text."""

import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from tr_engine.batch.job import note_key
from tr_engine.document import Document
from tr_engine.errors import InputError, TrEngineError

# A note's key, a number by which the output finds the note, and a checksum of a single file up to there.
_ENTRY = struct.Struct(">QQI")


class Journal:
    """A line for the run's settings, then an entry for each note, added once the note is written."""

    def __init__(self, path: Path, settings: str) -> None:
        self.path = path
        self._heading = f"tr-engine {settings}\n".encode()
        self._file: BinaryIO | None = None

    def entries(self, output: Path) -> Iterator[tuple[int, int, int]]:
        """The earlier run's entries, if there was one. One that had other settings is refused."""
        if not self.path.is_file():
            return
        with self.path.open("rb") as file:
            if not self._heading.startswith(file.readline()):
                raise TrEngineError(
                    f"{output}: it was begun with other options, rules or model; repeat those, or leave out --resume"
                )
            while len(entry := file.read(_ENTRY.size)) == _ENTRY.size:
                yield _ENTRY.unpack(entry)

    def open(self, kept: int) -> None:
        """Start writing, after the first `kept` entries."""
        self._file = self.path.open("ab", buffering=0)
        self._file.truncate(len(self._heading) + kept * _ENTRY.size if kept else 0)
        if not kept:
            self._file.write(self._heading)

    def add(self, key: int, place: int, checksum: int = 0) -> None:
        """Record a note that has been written."""
        assert self._file
        self._file.write(_ENTRY.pack(key, place, checksum))

    def close(self, *, complete: bool) -> None:
        """Stop writing. A complete run has no more need of the file."""
        if self._file:
            self._file.close()
            if complete:
                self.path.unlink(missing_ok=True)


def changed_since(output: Path) -> TrEngineError:
    """The error for an output that is no longer as the earlier run left it."""
    return TrEngineError(
        f"{output}: it has been changed since it was written, so it cannot be resumed; leave out --resume"
    )


def unfinished(
    notes: Iterable[Document | InputError], finished: Counter[int], output: Path | None, unit: str = "note"
) -> Iterator[Document | InputError]:
    """The notes that `finished` does not count. It is used up, so that a repeated note is skipped only as often."""
    for note in notes:
        if finished and isinstance(note, Document) and (key := note_key(note)) in finished:
            finished[key] -= 1
            if not finished[key]:
                del finished[key]
        else:
            yield note
    if finished:
        raise TrEngineError(
            f"{output}: {finished.total():,} of its {unit}s are not in this input, or have changed; "
            "give the same input, or leave out --resume"
        )
