"""Compiled token patterns. Each part maps a start to its possible ends, so nothing backtracks and nothing hangs."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from tr_engine.language.tokens import Tokens
from tr_engine.language.words import Value, WordList

#: Captures so far, as (name, value). A value that no capture has named yet has the name "".
Found = tuple[tuple[str, Value], ...]
#: For each end that a part can reach, what it captured on the preferred way there. Parts share these: never change one.
Ends = dict[int, Found]

SPAN_START, SPAN_END = "[", "]"

_REMEMBERED_TOKENS = 1_000


class Opening(NamedTuple):
    """The words and the classes of token that a part may take first, and whether it may take none."""

    words: Collection[str] = ()
    classes: Collection["OneToken"] = ()
    optional: bool = False

    @classmethod
    def of_any(cls, openings: Sequence["Opening"], optional: bool) -> "Opening":
        """What any of these may take first."""
        words, classes = ([it[field] for it in openings if it[field]] for field in (0, 1))
        return cls(_union(words), _union(classes), optional)

    @property
    def required(self) -> Collection[str] | None:
        """The words of which one must come first, if only listed words will do."""
        return None if self.optional or self.classes else self.words


def _union(collections: Sequence[Any]) -> Any:
    return collections[0] if len(collections) == 1 else set().union(*collections)


@dataclass(slots=True)
class Scan:
    """The tokens being matched, and the index that no match may pass."""

    tokens: Tokens
    stop: int
    #: The note that they are from. Only a test of a lemma or a tag asks for its `parse`.
    note: Any
    phrases: dict[tuple["Part", int], Ends] = field(default_factory=dict)


class Part:
    """A compiled piece of a pattern. It is no ABC, since those make `isinstance` slow."""

    def match(self, scan: Scan, at: int) -> Ends:
        """Every way to match from token `at`."""
        raise NotImplementedError

    @cached_property
    def opening(self) -> Opening:
        """The tokens that it can begin with. It is not tried at any other."""
        return self._opening()

    def _opening(self) -> Opening:
        return Opening(optional=True)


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

    def _opening(self) -> Opening:
        return Opening(self._first)


@dataclass(eq=False)
class OneToken(Part):
    """A range of numbers or a class of tokens."""

    accepts: Callable[[str], bool]
    numeric: bool = False
    #: The endings by which it tells some words from others. Without any, it treats all words alike.
    endings: tuple[str, ...] = ()
    #: It accepts nothing but plain digits.
    is_range: bool = False

    def match(self, scan: Scan, at: int) -> Ends:
        if at >= scan.stop or not self.accepts(token := scan.tokens.lower[at]):
            return {}
        if not self.numeric:
            return {at + 1: ()}
        return {at + 1: (("", float(token) if "." in token else int(token.replace(",", ""))),)}

    def _opening(self) -> Opening:
        return Opening(classes=[self])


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
class Absent(Part):
    """A place from which a part does not match."""

    part: Part

    def match(self, scan: Scan, at: int) -> Ends:
        return {} if self.part.match(scan, at) else {at: ()}


@dataclass(eq=False)
class Series(Part):
    """Parts in a row, and what the arrow after them gives."""

    parts: Sequence[Part]
    outputs: Found = ()

    @cached_property
    def _steps(self) -> list[tuple[Part, Collection[str] | None, bool]]:
        """Each part, the words without which it need not be tried, and whether the series then goes on."""
        steps = []
        for part in self.parts:
            inner = part.part if isinstance(part, Maybe | Absent) else part
            steps.append((part, inner.opening.required, inner is not part))
        return steps

    def match(self, scan: Scan, at: int) -> Ends:
        lower, stop = scan.tokens.lower, scan.stop
        reached: Ends = {at: ()}
        for part, required, goes_on in self._steps:
            if required is not None:
                for start in reached:
                    if start < stop and lower[start] in required:
                        break
                else:
                    if goes_on:
                        continue
                    return {}
            further: Ends = {}
            for start, found in reached.items():
                matched = part.match(scan, start)
                if not (found or further):
                    further = matched.copy()
                    continue
                for end in matched:
                    if end not in further:
                        further[end] = found + matched[end]
            if not further:
                return further
            reached = further
        if self.outputs:
            for end in reached:
                reached[end] += self.outputs
        return reached

    def _opening(self) -> Opening:
        openings = []
        for part in self.parts:
            openings.append(part.opening)
            if not part.opening.optional:
                return Opening.of_any(openings, optional=False)
        return Opening.of_any(openings, optional=True)


@dataclass(eq=False)
class Maybe(Part):
    """A part, or else nothing."""

    part: Part

    def match(self, scan: Scan, at: int) -> Ends:
        reached = self.part.match(scan, at)
        return reached if at in reached else {**reached, at: ()}

    def _opening(self) -> Opening:
        return self.part.opening._replace(optional=True)


@dataclass(eq=False)
class Choice(Part):
    """Options, of which only those that can begin with the token at hand are tried."""

    parts: Sequence[Part]
    _known: dict[str, Sequence[Part]] = field(default_factory=dict)

    def match(self, scan: Scan, at: int) -> Ends:
        options = self._known.get(token := scan.tokens.lower[at]) if at < scan.stop else self.parts
        if options is None:
            options = self._sift(token)
        if len(options) == 1:
            return options[0].match(scan, at)
        reached: Ends = {}
        for part in options:
            if more := part.match(scan, at):
                reached = {**reached, **more, **reached} if reached else more
        return reached

    def _opening(self) -> Opening:
        openings = [part.opening for part in self.parts]
        return Opening.of_any(openings, any(it.optional for it in openings))

    def _sift(self, token: str) -> Sequence[Part]:
        if len(self._known) > _REMEMBERED_TOKENS:
            self._known.clear()
        passed, options = {it for it in self.opening.classes if it.accepts(token)}, []
        for part in self.parts:
            words, classes, optional = part.opening
            if optional or token in words or not passed.isdisjoint(classes):
                options.append(part)
        self._known[token] = options
        return options


@dataclass(eq=False)
class Wrapped(Part):
    """A part whose matches each pass through `rewrite`, which changes their captures or drops them with None."""

    part: Part
    rewrite: Callable[[Tokens, int, int, Found], Found | None]

    def match(self, scan: Scan, at: int) -> Ends:
        if not (matched := self.part.match(scan, at)):
            return matched
        reached: Ends = {}
        for end in matched:
            if (rewritten := self.rewrite(scan.tokens, at, end, matched[end])) is not None:
                reached[end] = rewritten
        return reached

    def _opening(self) -> Opening:
        return self.part.opening


@dataclass(eq=False)
class Phrase(Part):
    """A part that many patterns share, matched once at each place."""

    part: Part

    def match(self, scan: Scan, at: int) -> Ends:
        if (reached := scan.phrases.get(key := (self, at))) is None:
            reached = scan.phrases[key] = self.part.match(scan, at)
        return reached

    def _opening(self) -> Opening:
        return self.part.opening


@dataclass(eq=False)
class Captured(Wrapped):
    """A capture of a phrase, which many patterns share. It too is worked out once at each place."""

    def match(self, scan: Scan, at: int) -> Ends:
        if (reached := scan.phrases.get(key := (self, at))) is None:
            reached = scan.phrases[key] = Wrapped.match(self, scan, at)
        return reached


def _is_digits(token: str) -> bool:
    return len(token) <= 12 and token.replace(",", "").isdecimal()


def _is_decimal(token: str) -> bool:
    return len(token) <= 12 and "." in token and token[0].isdecimal()


def _is_word(token: str) -> bool:
    return token[0].isalpha()


def _is_punctuation(token: str) -> bool:
    return not token[0].isalnum()


GLUE = Boundary(lambda scan, at: 0 < at < len(scan.tokens.lower) and not scan.tokens.gaps[at])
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
