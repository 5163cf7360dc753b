"""Which patterns might match where: an automaton that is built as text asks for it.

It ignores case, spacing and `!`, so it finds too much and never too little. A token costs one dictionary lookup.
"""

from collections.abc import Iterator, Sequence

from tr_engine.language import patterns
from tr_engine.language.patterns import Part
from tr_engine.language.words import Trie

_REMEMBERED_TOKENS = 200_000


class _Rest:
    """What remains of one pattern: the next part, then the rest."""

    __slots__ = ("opened", "part", "then")

    def __init__(self, part: Part, then: "_Rest | int") -> None:
        self.part = part
        #: An int is the end of the pattern with that number.
        self.then = then
        self.opened: list[_Rest | int] | None = None

    def open(self) -> "list[_Rest | int]":
        """The same remainder, with its first part replaced by what that is made of."""
        if self.opened is None:
            if isinstance(self.part, patterns.Choice):
                self.opened = [_Rest(option, self.then) for option in self.part.parts]
            else:
                then = self.then
                for inner in reversed(_inside(self.part)):
                    then = _Rest(inner, then)
                self.opened = [then]
        return self.opened


_Test = Trie | patterns.OneToken
#: A test of one token, and what remains of all the patterns that wait for it. They move on together.
_Step = tuple[_Test, frozenset[_Rest | int]]


class _State(dict[str, "_State | None"]):
    """A set of patterns part way through. Looking up a symbol gives the next state, or None."""

    __slots__ = ("automaton", "finished", "waiting")

    def __init__(self, automaton: "Automaton", steps: frozenset[_Step | int]) -> None:
        self.automaton = automaton
        self.waiting: dict[_Test, list[frozenset[_Rest | int]]] = {}
        finished = []
        for step in steps:
            if isinstance(step, int):
                finished.append(step)
            else:
                self.waiting.setdefault(step[0], []).append(step[1])
        self.finished = frozenset(finished)

    def __missing__(self, symbol: str) -> "_State | None":
        reached: set[_Step | int] = set()
        for test in self.waiting.keys() & self.automaton.symbols.passed_tests[symbol]:
            child = test.children[symbol] if isinstance(test, Trie) else None
            for rests in self.waiting[test]:
                if child is None or child.value is not None:
                    reached |= self.automaton.steps(rests)
                if child and child.children:
                    reached.add((child, rests))
        state = self[symbol] = self.automaton.state(frozenset(reached)) if reached else None
        return state


class _Symbols(dict[str, str]):
    """Maps each token to the first one seen that no pattern tells from it, which keeps the automaton small."""

    def __init__(self, parts: Sequence[Part]) -> None:
        #: The places in word lists that each spelt token goes on from.
        self.spelt: dict[str, list[Trie]] = {}
        self.passed_tests: dict[str, set[_Test]] = {}
        self.tests: list[patterns.OneToken] = []
        self.stand_ins: dict[tuple[bool, ...], str] = {}
        waiting, seen = list(parts), set(parts)
        while waiting:
            part = waiting.pop()
            if isinstance(part, patterns.Spelt):
                self._note_spellings(part.words.trie)
            elif isinstance(part, patterns.OneToken):
                self.tests.append(part)
            fresh = set(_inside(part)) - seen
            waiting += fresh
            seen |= fresh
        self.word_tests = [test for test in self.tests if test.reads_letters]

    def __missing__(self, token: str) -> str:
        if len(self) > _REMEMBERED_TOKENS:
            self.clear()
        if token in self.spelt:
            symbol = token
        else:
            is_word = token.isalpha()
            answers = [test.accepts(token) for test in (self.word_tests if is_word else self.tests)]
            symbol = self.stand_ins.setdefault((is_word, *answers), token)
        if symbol not in self.passed_tests:
            self.passed_tests[symbol] = {*self.spelt.get(symbol, ()), *(it for it in self.tests if it.accepts(symbol))}
        self[token] = symbol
        return symbol

    def _note_spellings(self, root: Trie) -> None:
        nodes = [root]
        for node in nodes:
            nodes += node.children.values()
            for token in node.children:
                self.spelt.setdefault(token, []).append(node)


def _inside(part: Part) -> Sequence[Part]:
    if isinstance(part, patterns.Series | patterns.Choice):
        return part.parts
    return [part.part] if isinstance(part, patterns.Wrapped | patterns.Phrase) else []


class Automaton:
    """Finds the places where any of many patterns might match."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._steps: dict[frozenset[_Rest | int], frozenset[_Step | int]] = {}
        self._states: dict[frozenset[_Step | int], _State] = {}
        self.symbols = _Symbols(parts)
        self._start = self.state(self.steps(frozenset(_Rest(part, number) for number, part in enumerate(parts))))

    def suspects(self, tokens: Sequence[str]) -> Iterator[tuple[int, frozenset[int]]]:
        """Each token index where some patterns might begin, with their numbers."""
        symbols = list(map(self.symbols.__getitem__, tokens))
        count = len(symbols)
        for first, state in enumerate(map(self._start.__getitem__, symbols)):
            if state is None:
                continue
            finished, index = state.finished, first + 1
            while index < count and (state := state[symbols[index]]) is not None:
                if state.finished:
                    finished |= state.finished
                index += 1
            if finished:
                yield first, finished

    def state(self, steps: frozenset[_Step | int]) -> _State:
        """The one state for these steps."""
        if steps not in self._states:
            self._states[steps] = _State(self, steps)
        return self._states[steps]

    def steps(self, rests: frozenset[_Rest | int]) -> frozenset[_Step | int]:
        """The steps with which these remainders begin, and the numbers of the patterns that may end here."""
        if rests not in self._steps:
            self._steps[rests] = _first_steps(rests)
        return self._steps[rests]


def _first_steps(rests: frozenset[_Rest | int]) -> frozenset[_Step | int]:
    after: dict[_Test, list[_Rest | int]] = {}
    finished, waiting, seen = [], list(rests), set()
    while waiting:
        if (rest := waiting.pop()) in seen:
            continue
        seen.add(rest)
        if isinstance(rest, int):
            finished.append(rest)
        elif isinstance(rest.part, patterns.Spelt):
            after.setdefault(rest.part.words.trie, []).append(rest.then)
        elif isinstance(rest.part, patterns.OneToken):
            after.setdefault(rest.part, []).append(rest.then)
        else:
            waiting += rest.open()
    return frozenset([*finished, *((test, frozenset(thens)) for test, thens in after.items())])
