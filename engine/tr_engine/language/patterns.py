"""Compiled token patterns. Each part maps a start to its possible ends, so nothing backtracks and nothing hangs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import compress
from typing import Any

from tr_engine.language.tokens import Tokens
from tr_engine.language.words import Value, WordList

#: Captures so far, as (name, value). A value that no capture has named yet has the name "".
Found = tuple[tuple[str, Value], ...]
#: For each end that a part can reach, what it captured on the preferred way there. Parts share these: never change one.
Ends = dict[int, Found]

SPAN_START, SPAN_END = "[", "]"

_REMEMBERED_TOKENS = 1_000


class Opening(IntEnum):
    """The most that a part may do with the token at its start."""

    FAILS = 0
    PASSES = 1
    TAKES = 2


@dataclass
class Scan:
    """The tokens being matched, and the index that no match may pass."""

    tokens: Tokens
    stop: int
    #: The note that they are from. Only a test of a lemma or a tag asks for its `parse`.
    note: Any
    phrases: dict[tuple["Phrase", int], Ends] = field(default_factory=dict)


class Part:
    """A compiled piece of a pattern. It is no ABC, since those make `isinstance` slow."""

    def match(self, scan: Scan, at: int) -> Ends:
        """Every way to match from token `at`."""
        raise NotImplementedError

    def opening(self, token: str) -> Opening:
        """What may come of it at a place where this token stands."""
        return Opening.PASSES


@dataclass(eq=False)
class Spelt(Part):
    """A quoted word or a word list. Only a map gives a value."""

    words: WordList
    valued: bool

    def __post_init__(self) -> None:
        self._first = self.words.trie.children

    def match(self, scan: Scan, at: int) -> Ends:
        lower = scan.tokens.lower
        if at >= scan.stop or (node := self._first.get(lower[at])) is None:
            return {}
        if node.value is not None and not node.children:
            return {at + 1: (("", node.value),) if self.valued else ()}
        found = self.words.matches(lower, at, scan.stop)
        return {end: (("", value),) if self.valued else () for end, value in reversed(found)}

    def opening(self, token: str) -> Opening:
        return Opening.TAKES if token in self._first else Opening.FAILS


@dataclass(eq=False)
class OneToken(Part):
    """A range of numbers or a class of tokens."""

    accepts: Callable[[str], bool]
    numeric: bool = False
    #: The endings by which it tells some words from others. Without any, it treats all words alike.
    endings: tuple[str, ...] = ()

    def match(self, scan: Scan, at: int) -> Ends:
        if at >= scan.stop or not self.accepts(token := scan.tokens.lower[at]):
            return {}
        if not self.numeric:
            return {at + 1: ()}
        return {at + 1: (("", float(token) if "." in token else int(token.replace(",", ""))),)}

    def opening(self, token: str) -> Opening:
        return Opening.TAKES if self.accepts(token) else Opening.FAILS


@dataclass(eq=False)
class Parsed(OneToken):
    """A token whose word has one of some values in the parse. To the automaton it is any token."""

    #: The lists of the parse to look in, such as `lemma`.
    columns: tuple[str, ...] = ()
    values: WordList = field(default_factory=WordList)

    def match(self, scan: Scan, at: int) -> Ends:
        if at >= scan.stop:
            return {}
        parse = scan.note.parse
        words = parse.covering(scan.tokens.starts[at], scan.tokens.ends[at])
        has = any(getattr(parse, column)[word].lower() in self.values for word in words for column in self.columns)
        return {at + 1: ()} if has else {}


@dataclass(eq=False)
class Boundary(Part):
    """A test of the place between two tokens."""

    holds: Callable[[Scan, int], bool]

    def match(self, scan: Scan, at: int) -> Ends:
        return {at: ()} if self.holds(scan, at) else {}


@dataclass(eq=False)
class Series(Part):
    parts: Sequence[Part]

    def __post_init__(self) -> None:
        self._later = self.parts[1:]

    def match(self, scan: Scan, at: int) -> Ends:
        reached = self.parts[0].match(scan, at)
        for part in self._later:
            if not reached:
                break
            further: Ends = {}
            for start, found in reached.items():
                for end, more in part.match(scan, start).items():
                    if end not in further:
                        further[end] = found + more
            reached = further
        return reached

    def opening(self, token: str) -> Opening:
        for part in self.parts:
            if (opening := part.opening(token)) != Opening.PASSES:
                return opening
        return Opening.PASSES


@dataclass(eq=False)
class Maybe(Part):
    """A part, or else nothing."""

    part: Part

    def match(self, scan: Scan, at: int) -> Ends:
        reached = self.part.match(scan, at)
        return reached if at in reached else {**reached, at: ()}

    def opening(self, token: str) -> Opening:
        return self.part.opening(token) or Opening.PASSES


@dataclass(eq=False)
class Choice(Part):
    """Options, of which only those that can begin with the token at hand are tried."""

    parts: Sequence[Part]
    _known: dict[str, tuple[Opening, list[Part]]] = field(default_factory=dict)

    def match(self, scan: Scan, at: int) -> Ends:
        options = self.parts
        if at < scan.stop:
            options = (self._known.get(token := scan.tokens.lower[at]) or self._sift(token))[1]
        if len(options) == 1:
            return options[0].match(scan, at)
        reached: Ends = {}
        for part in options:
            if more := part.match(scan, at):
                reached = {**reached, **more, **reached} if reached else more
        return reached

    def opening(self, token: str) -> Opening:
        return (self._known.get(token) or self._sift(token))[0]

    def _sift(self, token: str) -> tuple[Opening, list[Part]]:
        if len(self._known) > _REMEMBERED_TOKENS:
            self._known.clear()
        openings = [part.opening(token) for part in self.parts]
        known = self._known[token] = max(openings, default=Opening.FAILS), list(compress(self.parts, openings))
        return known


@dataclass(eq=False)
class Wrapped(Part):
    """A part whose matches are rewritten, or dropped where `rewrite` gives None."""

    part: Part
    rewrite: Callable[[Tokens, int, int, Found], Found | None]

    def match(self, scan: Scan, at: int) -> Ends:
        if not (matched := self.part.match(scan, at)):
            return matched
        reached: Ends = {}
        for end, found in matched.items():
            if (rewritten := self.rewrite(scan.tokens, at, end, found)) is not None:
                reached[end] = rewritten
        return reached

    def opening(self, token: str) -> Opening:
        return self.part.opening(token)


@dataclass(eq=False)
class Phrase(Part):
    """A part that many patterns share, matched once at each place."""

    part: Part

    def match(self, scan: Scan, at: int) -> Ends:
        if (reached := scan.phrases.get((self, at))) is None:
            reached = scan.phrases[self, at] = self.part.match(scan, at)
        return reached

    def opening(self, token: str) -> Opening:
        return self.part.opening(token)


def _is_digits(token: str) -> bool:
    return len(token) <= 12 and token.replace(",", "").isdecimal()


def _is_decimal(token: str) -> bool:
    return len(token) <= 12 and "." in token and token[0].isdecimal()


def _is_word(token: str) -> bool:
    return token[0].isalpha()


def _is_punctuation(token: str) -> bool:
    return not token[0].isalnum()


GLUE = Boundary(lambda scan, at: 0 < at < len(scan.tokens) and not scan.tokens.gaps[at])
_LINE_BREAK = Boundary(lambda scan, at: scan.tokens.starts_line(at))

#: Names that every pack has, and what each matches.
BUILT_IN: dict[str, tuple[Part, str]] = {
    "Word": (OneToken(_is_word), "a run of letters"),
    "Digits": (OneToken(_is_digits, numeric=True), "a whole number in digits"),
    "Decimal": (OneToken(_is_decimal, numeric=True), "a number with a decimal point"),
    "Punct": (OneToken(_is_punctuation), "one mark that is no letter or digit"),
    "Token": (OneToken(bool), "any one token"),
    "LineStart": (_LINE_BREAK, "the start of a line"),
    "LineEnd": (_LINE_BREAK, "the end of a line"),
}
