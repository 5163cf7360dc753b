"""Keeping an output from replacing an input, or from being read back as one."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TextIO

from tr_engine.errors import TrEngineError
from tr_engine.formats import ReadOptions, remainder
from tr_engine.formats.discovery import files_in, format_by_name, is_page, unpacked
from tr_engine.formats.report import Report

Identity = tuple[int, int]


class Inputs:
    """The files that a run reads, known by device and inode so that no link or other spelling hides one."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions, corrections: Path | None = None) -> None:
        self.paths = paths
        self.options = options
        self._corrections = corrections

    @property
    def can_be_read_twice(self) -> bool:
        """Whether no input is a pipe."""
        return all(str(path) != "-" and (path.is_dir() or path.is_file() or not path.exists()) for path in self.paths)

    @cached_property
    def repeat_a_name(self) -> bool:
        """Whether files in two folders have one stem, so that ids cannot tell their notes apart."""
        folders: dict[str, str] = {}
        places = ((unpacked(path).stem, sys.intern(str(path.parent))) for path in self._files())
        return any(folders.setdefault(stem, folder) != folder for stem, folder in places)

    def sources(self) -> Iterator[Path]:
        """Each file that patient data is read from."""
        if self._corrections:
            yield self._corrections
        for path in self._files():
            yield from self._with_companions(path)

    def include(self, path: Path) -> bool:
        """Whether this file is one of them."""
        return (identity := _identity(path)) is not None and identity in self._all

    def check_file(self, output: Path | None) -> None:
        """Refuse an output file, or a redirected standard output, that is or would become an input."""
        identity = _identity(output or sys.stdout)
        if identity and identity in self._identities():
            raise TrEngineError(f"{output or 'standard output'}: this is also an input; name another output")
        if output and (self.options.format or (format_by_name(output.resolve()) and not is_page(output))):
            self.check_folder(output)

    def check_folder(self, output: Path) -> None:
        """Refuse an output that lies in a folder of input."""
        real = output.resolve()
        for path in self.paths:
            if path.is_dir() and any(place.exists() and place.samefile(path) for place in (real, *real.parents)):
                raise TrEngineError(f"{output}: this would be read with the input {path}; name a place outside it")

    @cached_property
    def _all(self) -> set[Identity | None]:
        return set(self._identities())

    def _identities(self) -> Iterator[Identity | None]:
        if self.options.mapping:
            yield _identity(self.options.mapping)
        for path in self.sources():
            yield _identity(sys.stdin if str(path) == "-" else path)

    def _files(self) -> Iterator[Path]:
        for given in self.paths:
            is_folder = str(given) != "-" and os.path.isdir(given)  # noqa: PTH112 (it never raises)
            found = files_in(given, self.options.format, Report()) if is_folder else [given]
            yield from (path for path in found if isinstance(path, Path))

    def _with_companions(self, path: Path) -> list[Path]:
        name = self.options.format or format_by_name(path)
        if str(path) == "-":
            return [path]
        if name == "brat":
            suffixes = (".txt", ".TXT", ".ann", ".ANN", remainder.SUFFIX)
            return [path.with_name(path.stem + suffix) for suffix in suffixes]
        if name in ("xml", "anafora"):
            stems = [path.name[:at] for at, letter in enumerate(path.name) if at and letter == "."]
            return [path, *(path.parent / f"{stem}{suffix}" for stem in stems for suffix in ("", ".txt"))]
        return [path]


def _identity(file: Path | TextIO) -> Identity | None:
    try:
        found = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
