"""The automaton's alphabet: tokens that no pattern tells apart share one symbol."""

from collections.abc import Iterable, Sequence
from itertools import count

from tr_engine.language import patterns
from tr_engine.language.patterns import Part
from tr_engine.language.words import Trie

#: A test of one token: the next in some spelling, or a class such as `Word`.
Test = Trie | patterns.OneToken

#: The symbol that follows a text's last token, and passes no test.
END = 0

_REMEMBERED_TOKENS = 100_000


class Symbols(dict[str, int]):
    """Maps each token to the number of its class, which keeps an automaton small."""

    def __init__(self, parts: Iterable[Part]) -> None:
        #: The tests that each symbol passes, and one of its tokens.
        self.passed: dict[int, frozenset[Test]] = {END: frozenset()}
        self.examples: dict[int, str] = {}
        self._spelt: dict[str, list[Test]] = {}
        #: For each symbol, the word lists in which it can go on to a longer spelling. Such a token has its own symbol.
        self.continued: dict[int, Sequence[Test]] = {END: ()}
        self._unfinished: dict[str, list[Test]] = {}
        self._classes: list[patterns.OneToken] = []
        self._numbers: dict[str | tuple[Test, ...], int] = {}
        self._unused = count(END + 1)
        for part in parts:
            if isinstance(part, patterns.Spelt):
                self._note_spellings(part.words.trie)
            elif isinstance(part, patterns.OneToken):
                self._classes.append(part)
        self._not_numeric = [test for test in self._classes if not test.numeric]
        self._not_ranges = [test for test in self._classes if not test.is_range]
        self._endings = tuple(ending for test in self._classes for ending in test.endings)
        self._plain_word = 0

    def __missing__(self, token: str) -> int:
        if len(self) > _REMEMBERED_TOKENS:
            self.clear()
        if token in self._spelt or not token.isalpha() or token.endswith(self._endings):
            symbol = self._classify(token)
        else:
            symbol = self._plain_word = self._plain_word or self._classify(token)
        self[token] = symbol
        return symbol

    def _classify(self, token: str) -> int:
        classes = (
            self._classes if token.isdecimal() else self._not_ranges if token[0].isdecimal() else self._not_numeric
        )
        passed = (*self._spelt.get(token, ()), *[test for test in classes if test.accepts(token)])
        key = token if token in self._unfinished else passed
        if key not in self._numbers:
            symbol = next(self._unused)
            self.passed[symbol], self.examples[symbol] = frozenset(passed), token
            self.continued[symbol] = self._unfinished.get(token, ())
            self._numbers[key] = symbol  # last, so that no other thread meets a symbol that is half made
        return self._numbers[key]

    def _note_spellings(self, root: Trie) -> None:
        nodes = [root]
        for node in nodes:
            for token, child in node.children.items():
                self._spelt.setdefault(token, []).append(node)
                if child.children:
                    self._unfinished.setdefault(token, []).append(node)
                    nodes.append(child)
