"""Runs of tokens, the lines of a text among them, and how to find the run that holds a token."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from tr_engine.language.tokens import HIDDEN, Tokens

#: A bullet or a number that opens a list item.
LIST_MARK = re.compile(r"(?:[(#]?(\d\d?) ?[.)]\)?|\(?[a-hA-H]\)|[-*+>#]{1,3}\.?)(?=\s)|[•·▪◦●‣➢]|[-*#](?=[^\W\d_])")
_LINE = re.compile(r"\S[^\r\n]*")
_RULED = re.compile(r"[-=_*~+|:#─═ \t]{3,}")


class TokenRange(Protocol):
    @property
    def first(self) -> int: ...

    @property
    def last(self) -> int: ...


class Range(NamedTuple):
    """Tokens `first` up to but not including `last`."""

    first: int
    last: int


class Line(NamedTuple):
    """A line that is not blank. Its `text` starts at its first token, and `body` is the token after any list mark."""

    first: int
    last: int
    body: int
    indent: int
    after_blank: bool
    text: str

    @property
    def is_item(self) -> bool:
        """Whether it opens with a list mark."""
        return self.body > self.first

    @property
    def is_ruled(self) -> bool:
        """Whether it only draws a line, as under a heading."""
        return _RULED.fullmatch(self.text) is not None


def find_lines(tokens: Tokens) -> list[Line]:
    """The lines of a text that hold tokens."""
    lines, starts, first = list[Line](), tokens.starts, 0
    for found in _LINE.finditer(tokens.text):
        last, gap = bisect_left(starts, found.end(), first), tokens.gaps[first]
        margin = gap[max(gap.rfind("\n"), gap.rfind("\r")) + 1 :].replace(HIDDEN, "")
        mark = LIST_MARK.match(found[0])
        body = min(bisect_left(starts, found.start() + mark.end(), first), last - 1) if mark else first
        # Some systems keep an empty line by putting a full stop on it.
        after_blank = (gap.count("\n") or gap.count("\r")) > 1 or (bool(lines) and lines[-1].text == ".")
        lines.append(Line(first, last, body, len(margin.expandtabs()), after_blank, found[0].rstrip()))
        first = last
    return lines


def is_wide(gap: str) -> bool:
    """Whether this white space is wider than the usual gap between two words."""
    return "  " in gap or "\t" in gap


R = TypeVar("R", bound=TokenRange)


class ByToken(Generic[R]):
    """Ranges, looked up by a token. Of two that hold it, the one that comes later in the sequence is given."""

    def __init__(self, ranges: Sequence[R]) -> None:
        self._holders: list[R | None] = [None] * max((it.last for it in ranges), default=0)
        for it in ranges:
            self._holders[it.first : it.last] = [it] * (it.last - it.first)

    def __call__(self, index: int) -> R | None:
        return self._holders[index] if 0 <= index < len(self._holders) else None
