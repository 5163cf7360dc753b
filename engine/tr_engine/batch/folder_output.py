"""Notes written to a folder, each to files of its own."""

import unicodedata
from collections import Counter
from itertools import count
from pathlib import Path

from tr_engine.batch.guard import Inputs
from tr_engine.batch.job import Done, blamed_on, encode, key_of
from tr_engine.batch.journal import Journal, changed_since
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats import remainder
from tr_engine.formats.ids import file_stem
from tr_engine.formats.writing import FileWriter
from tr_engine.support.files import write_atomically
from tr_engine.support.notices import notify


class FolderOutput:
    """Names each note's files after its id, or after `stem`. Each file appears whole or not at all."""

    def __init__(self, path: Path, writer: FileWriter, inputs: Inputs, settings: str, stem: str | None = None) -> None:
        self.path = path
        self._writer, self._inputs, self._stem = writer, inputs, stem
        self._journal = Journal(path / ".tr-engine.progress", settings)
        self._taken: set[int] = set()
        self._copies: Counter[str] = Counter()
        self._started = False

    def resume(self) -> Counter[int]:
        """The keys of the notes that an earlier run wrote. Their names stay taken."""
        finished: Counter[int] = Counter()
        present = {_name_key(file.stem) for file in self.path.glob("*")}
        for key, name, _ in self._journal.entries(self.path):
            if name not in present:
                raise changed_since(self.path)
            finished[key] += 1
            self._taken.add(name)
        return finished

    def write(self, done: Done) -> None:
        """Write one note. Raises InputError if it cannot be rendered, or would replace an input."""
        document = done.content
        assert isinstance(document, Document)
        stem = self._free_stem(self._stem or file_stem(document.id))
        with blamed_on(document.where):
            files = {self.path / name: text for name, text in self._writer.files(document, stem).items()}
        if clash := next(filter(self._inputs.include, files), None):
            raise InputError(f"{document.where}: not written, since {clash} is an input; name another folder")
        self.open()
        if self._writer.name == "brat":
            # Left over from another note, it would be read as part of this one.
            (self.path / f"{stem}{remainder.SUFFIX}").unlink(missing_ok=True)
        for path, text in files.items():
            write_atomically(path, encode(text))
        self._journal.add(done.key, _name_key(stem))
        self._taken.add(_name_key(stem))

    def open(self) -> None:
        """Make the folder, if that is still to do."""
        if not self._started:
            self.path.mkdir(parents=True, exist_ok=True)
            self._journal.open(len(self._taken))
            self._started = True
            for name, text in self._writer.shared_files().items():
                self._write_unless_there(self.path / name, encode(text))

    def close(self, *, complete: bool) -> None:
        """Tell what was renamed, and what the format had no place for."""
        self._journal.close(complete=complete)
        self._writer.close()
        if self._copies:
            notify("some notes share an id, so the names of their files end in ~2, ~3 and so on")

    def _write_unless_there(self, path: Path, data: bytes) -> None:
        if not path.exists():
            write_atomically(path, data)
        elif path.read_bytes() != data:
            notify(f"{path} was there and is kept; check that it allows the types that were written")

    def _free_stem(self, stem: str) -> str:
        if _name_key(stem) not in self._taken:
            return stem
        numbers = count(self._copies[stem] or 2)
        self._copies[stem] = next(number for number in numbers if _name_key(f"{stem}~{number}") not in self._taken)
        return f"{stem}~{self._copies[stem]}"


def _name_key(stem: str) -> int:
    # Some file systems ignore case, and how an accent is composed.
    return key_of(unicodedata.normalize("NFD", stem).casefold())
