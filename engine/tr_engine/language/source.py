"""A rule file, and the mistakes that point into it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path

import msgspec

from tr_engine.errors import TrEngineError
from tr_engine.language.syntax import Tree
from tr_engine.language.tokens import plain, unaccented, without_marks
from tr_engine.support import cache

WARNING = "warning"


@dataclass(frozen=True)
class Mistake:
    """Something wrong at one place. Lines and columns count from 1."""

    path: Path
    line: int
    column: int
    message: str
    source_line: str
    severity: str = "error"

    def __str__(self) -> str:
        hidden = max(0, self.column - 100)
        shown = self.source_line[hidden : hidden + 160].replace("\t", " ")
        shown = "".join(character if character.isprintable() else "\ufffd" for character in shown)
        caret = " " * (self.column - 1 - hidden) + "^"
        head = f"{self.path}:{self.line}:{self.column}: {self.severity}: {self.message}"
        return f"{head}\n    {shown}\n    {caret}" if self.source_line else head


class RuleError(TrEngineError):
    """A rule pack with mistakes. All of them are in `mistakes`."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        super().__init__(mistakes)
        self.mistakes = list(mistakes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class RuleFile:
    """One .tr file. `name` is its path within the pack, as the source of an answer gives it."""

    def __init__(
        self, path: Path, name: str, text: str, *, cached: bool = True, pack: str = "", level: int = 0
    ) -> None:
        self.path = path
        self.name = name
        #: `shipped`, or the folder of the pack that it is in.
        self.pack = pack
        #: How many packs lie below that one.
        self.level = level
        self.text = plain(text.replace("\r\n", "\n").replace("\r", "\n"))
        self.tree = _cached_tree(self.text) if cached else _tree(self.text)

    def with_text(self, text: str) -> "RuleFile":
        """The file as it would be with another text."""
        return self if text == self.text else RuleFile(self.path, self.name, text, pack=self.pack, level=self.level)

    def unaccented(self) -> "RuleFile":
        """The file with no accents on its letters."""
        return self.with_text(without_marks(unaccented(self.text)))

    def mistake(self, at: int, message: str, severity: str = "error") -> Mistake:
        """A mistake at an offset of the text."""
        number = self.line_of(at)
        column = at - self._line_starts[number - 1] + 1
        return Mistake(self.path, number, column, message.rstrip("; "), self.lines[number - 1], severity)

    def line_of(self, at: int) -> int:
        """The number of the line that holds an offset."""
        return bisect_right(self._line_starts, at)

    @cached_property
    def lines(self) -> list[str]:
        """Its lines, without their ends."""
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]


@lru_cache(maxsize=32)  # an editor's open files, of which one changes at a time
def _tree(text: str) -> Tree:
    from tr_engine.language.parsing import parse

    return parse(text)


def _cached_tree(text: str) -> Tree:
    # Parsing the shipped pack takes seconds, and reading its trees back takes milliseconds.
    key = cache.digest(text, cache.code_digest("language/grammar.py", "language/parsing.py", "language/syntax.py"))
    if stored := cache.fetch("syntax", key):
        return msgspec.msgpack.decode(stored, type=Tree)
    tree = _tree(text)
    cache.store("syntax", key, msgspec.msgpack.encode(tree))
    return tree
