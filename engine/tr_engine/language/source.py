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
from tr_engine.language.tokens import plain
from tr_engine.support import cache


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
        return f"{self.path}:{self.line}:{self.column}: {self.severity}: {self.message}\n    {shown}\n    {caret}"


class RuleError(TrEngineError):
    """A rule pack with mistakes. All of them are in `mistakes`."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        super().__init__(mistakes)
        self.mistakes = list(mistakes)

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class RuleFile:
    """One .tr file. `name` is its path within the pack, as the source of an answer gives it."""

    def __init__(self, path: Path, name: str, text: str, *, cached: bool = True) -> None:
        self.path = path
        self.name = name
        self.text = plain(text.replace("\r\n", "\n").replace("\r", "\n"))
        self.tree = _cached_tree(self.text) if cached else _tree(self.text)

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
