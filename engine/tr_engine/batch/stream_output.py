"""Notes written one after another, to a file or to standard output."""

import json
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from tr_engine.batch.job import Done, encode, key_of
from tr_engine.batch.journal import Journal, changed_since
from tr_engine.errors import TrEngineError
from tr_engine.formats.writing import StreamWriter
from tr_engine.support.display import for_terminal


class StreamOutput:
    """Touches its file only when there is something to write, and always leaves it at the end of a record."""

    def __init__(self, path: Path | None, name: str, writer: StreamWriter, settings: str) -> None:
        self.path = path
        self._writer = writer
        self._header = encode(writer.header)
        # JSON Lines holds each note's id, text and date, so it is its own list of what is finished.
        self._lists_its_notes = name == "jsonl"
        # The table has control characters of its own, and has replaced those of the notes.
        self._is_styled = name == "table"
        self._journal = None
        if path and (path.is_file() or not path.exists()):
            real = path.resolve()
            self._journal = Journal(real.with_name(f".{real.name}.progress"), settings)
        self._file: BinaryIO | None = None
        self._end = self._kept = self._checksum = 0

    def resume(self) -> Counter[int]:
        """The keys of the notes that the file holds whole. Writing goes on after them."""
        finished: Counter[int] = Counter()
        if not (self.path and self._journal and self.path.is_file()):
            return finished
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            for key, end, checksum in takewhile(lambda entry: entry[1] <= size, self._journal.entries(self.path)):
                # Saved again by a spreadsheet, the file would be cut in the middle of a row.
                if zlib.crc32(file.read(end - self._end), self._checksum) != checksum:
                    raise changed_since(self.path)
                finished[key] += 1
                self._end, self._kept, self._checksum = end, self._kept + 1, checksum
        if self._lists_its_notes:
            for key, end in _whole_lines(self.path):
                finished[key] += 1
                self._end = end
        return finished

    def write(self, done: Done) -> None:
        """Add one rendered note."""
        assert isinstance(done.content, bytes)
        self.open()
        self._append((b"" if self._end == len(self._header) else encode(self._writer.separator)) + done.content)
        if self._journal and not self._lists_its_notes:
            self._journal.add(done.key, self._end, self._checksum)

    def open(self) -> None:
        """Start the output, if that is still to do."""
        if self._file:
            return
        if self.path and self._journal:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("ab", buffering=0)
            self._journal.open(self._kept)
            self._file.truncate(self._end)
        else:
            self._file = self.path.open("wb", buffering=0) if self.path else sys.stdout.buffer
        if not self._end:
            self._append(self._header)

    def close(self, *, complete: bool) -> None:
        """End the output, if it was started."""
        if not self._file:
            return
        try:
            self._append(encode(self._writer.footer))
        finally:
            if self.path:
                self._file.close()
        if self._journal:
            self._journal.close(complete=complete)

    def _append(self, data: bytes) -> None:
        assert self._file
        if not self._is_styled and self._file.isatty():
            data = for_terminal(data.decode()).encode()
        try:
            written = 0
            while written < len(data):
                written += self._file.write(memoryview(data)[written:])
            self._file.flush()
        except BaseException as error:
            if self._journal:
                with suppress(OSError):
                    self._file.truncate(self._end)
            if isinstance(error, OSError):
                error.filename = self.path
            raise
        self._end += len(data)
        self._checksum = zlib.crc32(data, self._checksum)


def _whole_lines(path: Path) -> Iterator[tuple[int, int]]:
    end = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            # A hard kill can leave the start of a last line.
            if line.startswith(b"{") and not line.endswith(b"\n"):
                return
            end += len(line)
            try:
                record = json.loads(line)
                yield key_of(record["id"], record["text"], record.get("date", "")), end
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                raise TrEngineError(f"{path}:{number}: not a record of ours, so it cannot be resumed") from None
