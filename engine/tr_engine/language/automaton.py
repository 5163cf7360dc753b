"""Which patterns might match where: an automaton that is built as text asks for it.

It ignores case, spacing and `!`, so it finds too much and never too little. A token costs one dictionary lookup.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, compress
from operator import attrgetter, getitem, or_

from tr_engine.language import patterns
from tr_engine.language.patterns import Part
from tr_engine.language.words import Trie

_REMEMBERED_TOKENS = 100_000


class _Rest:
    """What remains of one pattern: the next part, then the rest."""

    __slots__ = ("opened", "part", "then")

    def __init__(self, part: Part, then: "_Rest | int") -> None:
        self.part = part
        #: An int is the end of the pattern with that number.
        self.then = then
        self.opened: list[_Rest | int] = []

    def open(self) -> "list[_Rest | int]":
        """The same remainder, with its first part replaced by what that is made of."""
        if isinstance(self.part, patterns.Choice):
            return [_Rest(option, self.then) for option in self.part.parts]
        then = self.then
        for inner in reversed(_inside(self.part)):
            then = _Rest(inner, then)
        return [then]


_Test = Trie | patterns.OneToken
#: A test of one token, and what remains of all the patterns that wait for it. They move on together.
_Step = tuple[_Test, frozenset[_Rest | int]]


class _State(dict[str, "_State"]):
    """A set of patterns part way through. Looking up a symbol gives the next state."""

    __slots__ = ("alive", "automaton", "finished", "is_final", "waiting")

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
        self.alive, self.is_final = bool(steps), bool(finished)

    def __missing__(self, symbol: str) -> "_State":
        reached: set[_Step | int] = set()
        for test in self.waiting.keys() & self.automaton.symbols.passed[symbol]:
            child = test.children[symbol] if isinstance(test, Trie) else None
            for rests in self.waiting[test]:
                if child is None or child.value is not None:
                    reached |= self.automaton.steps(rests)
                if child and child.children:
                    reached.add((child, rests))
        state = self[symbol] = self.automaton.state(frozenset(reached))
        return state


class _Symbols(dict[str, str]):
    """Maps each token to the first one seen that no pattern tells from it, which keeps the automaton small."""

    def __init__(self, parts: Sequence[Part]) -> None:
        #: The tests that each symbol passes.
        self.passed: dict[str, set[_Test]] = {}
        self._spelt: dict[str, list[_Test]] = {}
        #: Tokens that more of some spelling may follow. Each is a symbol of its own.
        self._unfinished: set[str] = set()
        self._classes: list[patterns.OneToken] = []
        self._stand_ins: dict[tuple[_Test, ...], str] = {}
        waiting, seen = list(parts), set(parts)
        while waiting:
            part = waiting.pop()
            if isinstance(part, patterns.Spelt):
                self._note_spellings(part.words.trie)
            elif isinstance(part, patterns.OneToken):
                self._classes.append(part)
            fresh = set(_inside(part)) - seen
            waiting += fresh
            seen |= fresh
        self._of_some_words = [test for test in self._classes if test.reads_letters]
        self._of_all_words = [test for test in self._classes if not test.reads_letters and test.accepts("word")]

    def __missing__(self, token: str) -> str:
        if len(self) > _REMEMBERED_TOKENS:
            self.clear()
        is_word = token.isalpha()
        passed = [*self._spelt.get(token, ()), *(self._of_all_words if is_word else ())]
        for test in self._of_some_words if is_word else self._classes:
            if test.accepts(token):
                passed.append(test)
        symbol = token if token in self._unfinished else self._stand_ins.setdefault(tuple(passed), token)
        if symbol not in self.passed:
            self.passed[symbol] = set(passed)
        self[token] = symbol
        return symbol

    def _note_spellings(self, root: Trie) -> None:
        nodes = [root]
        for node in nodes:
            for token, child in node.children.items():
                self._spelt.setdefault(token, []).append(node)
                if child.children:
                    self._unfinished.add(token)
                    nodes.append(child)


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
        # Nearly every word can begin some pattern and few can go on, so two steps are taken without a Python loop.
        states = list(map(self._start.__getitem__, symbols))
        going_on = chain(map(attrgetter("alive"), map(getitem, states, symbols[1:])), [False])
        for first in compress(range(count), map(or_, map(attrgetter("is_final"), states), going_on)):
            state = states[first]
            finished, index = state.finished, first + 1
            while index < count and (state := state[symbols[index]]).alive:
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
        elif rest.opened:
            waiting += rest.opened
        elif isinstance(rest.part, patterns.Spelt):
            after.setdefault(rest.part.words.trie, []).append(rest.then)
        elif isinstance(rest.part, patterns.OneToken):
            after.setdefault(rest.part, []).append(rest.then)
        else:
            rest.opened = rest.open()
            waiting += rest.opened
    return frozenset([*finished, *((test, frozenset(thens)) for test, thens in after.items())])
