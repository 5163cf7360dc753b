"""A lazily built finite automaton that tells where each pattern might match, so that few need a full try.

It ignores case, spacing and `!`, so it finds too much and never too little. A token costs one dictionary lookup.
"""

import struct
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tr_engine.language import patterns
from tr_engine.language.patterns import Part
from tr_engine.language.symbols import END, Symbols, Test
from tr_engine.language.words import Trie

#: The number of a phrase's end, in the states that are that phrase's own.
_PHRASE_END = -1
#: The size of the table of opening pairs. Later symbols are rare, and share a row that rules nothing out.
_TABLED_SYMBOLS = 1000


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
        if isinstance(self.part, patterns.Maybe):
            return [_Rest(self.part.part, self.then), self.then]
        then = self.then
        for inner in reversed(_inside(self.part)):
            then = _Rest(inner, then)
        return [then]


_Rests = frozenset[_Rest | int]
#: A test of one token or a phrase under way, and what remains of all the patterns that wait for it.
_Step = tuple["Test | _State", _Rests]


class _State:
    """A set of patterns part way through. `after` maps a symbol to the next state."""

    __slots__ = ("after", "alike", "automaton", "finished", "phrases", "tests", "waiting")

    def __init__(self, automaton: "Automaton", steps: frozenset[_Step | int]) -> None:
        self.automaton = automaton
        self.after: dict[int, _State] = {}
        #: The next state by the set of tests passed, so that symbols which pass the same ones share the work.
        self.alike: dict[frozenset[Test], _State] = {frozenset(): automaton.dead} if steps else {}
        self.waiting: dict[Test, list[_Rests]] = {}
        self.phrases: list[tuple[_State, _Rests]] = []
        finished = []
        for step in steps:
            if isinstance(step, int):
                finished.append(step)
            elif isinstance(awaited := step[0], _State):
                self.phrases.append((awaited, step[1]))
            else:
                self.waiting.setdefault(awaited, []).append(step[1])
        self.finished = frozenset(finished)
        #: The next token must pass one of these, if anything is to go on.
        self.tests: frozenset[Test] = frozenset(self.waiting).union(*[phrase.tests for phrase, _ in self.phrases])

    def next(self, symbol: int) -> "_State":
        """The state after one more token."""
        if state := self.after.get(symbol):
            return state
        symbols = self.automaton.symbols
        passed = self.tests & symbols.passed[symbol]
        if not passed.isdisjoint(symbols.continued[symbol]):
            state = self._worked_out(symbol, passed)
        elif (state := self.alike.get(passed)) is None:
            state = self.alike[passed] = self._worked_out(symbol, passed)
        self.after[symbol] = state
        return state

    def _worked_out(self, symbol: int, passed: frozenset[Test]) -> "_State":
        automaton = self.automaton
        reached: set[_Step | int] = set()
        for test in self.waiting.keys() & passed:
            child = test.children[automaton.symbols.examples[symbol]] if isinstance(test, Trie) else None
            for rests in self.waiting[test]:
                if child is None or child.value is not None:
                    reached |= automaton.steps(rests)
                if child and child.children:
                    reached.add((child, rests))
        for phrase, rests in self.phrases:
            if not phrase.tests.isdisjoint(passed):
                further = phrase.next(symbol)
                if further.finished:
                    reached |= automaton.steps(rests)
                if further.tests:
                    reached.add((further, rests))
        return automaton.state(frozenset(reached))


class Automaton:
    """Finds the places where any of many patterns might match."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._steps: dict[_Rests, frozenset[_Step | int]] = {}
        self._states: dict[frozenset[_Step | int], _State] = {}
        uses = _uses(parts)
        # A phrase that several patterns use has states of its own, so it is worked out once for them all.
        self._phrases: dict[Part, _State | None] = dict.fromkeys(
            part for part, count in uses.items() if count > 1 and isinstance(part, patterns.Phrase)
        )
        self.symbols = Symbols(uses)
        self.dead: _State = self.state(frozenset())
        self._start = self.state(self.steps(frozenset(_Rest(part, number) for number, part in enumerate(parts))))
        self._may_open = np.ones((_TABLED_SYMBOLS + 1,) * 2, np.bool_)

    def suspects(self, tokens: Sequence[str]) -> list[tuple[int, frozenset[int]]]:
        """Each token index at which a match might begin, with the numbers of the patterns to try there."""
        symbols, dead = [*map(self.symbols.__getitem__, tokens), END], self.dead
        # Nearly every word can begin some pattern and few can go on, so pairs that never do are passed over at once.
        rows = np.minimum(np.frombuffer(struct.pack(f"{len(symbols)}i", *symbols), np.intc), _TABLED_SYMBOLS)
        start, found = self._start, []
        for first in self._may_open.take(rows[:-1] * (_TABLED_SYMBOLS + 1) + rows[1:]).nonzero()[0].tolist():
            state, finished, index = start, None, first
            while state.tests:
                symbol, index = symbols[index], index + 1
                state = state.after[symbol] if symbol in state.after else state.next(symbol)
                if state.finished:
                    finished = finished | state.finished if finished else state.finished
            if finished:
                found.append((first, finished))
            elif first < index <= first + 2 and state is dead:
                self._rule_out(symbols[first:index])
        return found

    def _rule_out(self, opening: list[int]) -> None:
        """Note that no pattern begins with this symbol, or these two."""
        if max(opening) < _TABLED_SYMBOLS:
            self._may_open[tuple(opening)] = False

    def state(self, steps: frozenset[_Step | int]) -> _State:
        """The one state for these steps."""
        return self._states.get(steps) or self._states.setdefault(steps, _State(self, steps))

    def steps(self, rests: _Rests) -> frozenset[_Step | int]:
        """The steps with which these remainders begin, and the numbers of the patterns that may end here."""
        if rests not in self._steps:
            self._steps[rests] = self._first_steps(rests)
        return self._steps[rests]

    def _first_steps(self, rests: _Rests) -> frozenset[_Step | int]:
        after: dict[Test | _State, list[_Rest | int]] = {}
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
            elif rest.part in self._phrases:
                phrase = self._start_of(rest.part)
                after.setdefault(phrase, []).append(rest.then)
                if phrase.finished:
                    waiting.append(rest.then)
            else:
                rest.opened = rest.open()
                waiting += rest.opened
        return frozenset([*finished, *((test, frozenset(thens)) for test, thens in after.items())])

    def _start_of(self, phrase: Part) -> _State:
        if (start := self._phrases[phrase]) is None:
            start = self._phrases[phrase] = self.state(self.steps(frozenset(_Rest(phrase, _PHRASE_END).open())))
        return start


def _inside(part: Part) -> Sequence[Part]:
    if isinstance(part, patterns.Series | patterns.Choice):
        return part.parts
    return [part.part] if isinstance(part, patterns.Wrapped | patterns.Phrase | patterns.Maybe) else []


def _uses(parts: Sequence[Part]) -> Counter[Part]:
    """Every part at any depth, and in how many places it stands."""
    uses, waiting = Counter[Part](), list(parts)
    while waiting:
        uses[part := waiting.pop()] += 1
        if uses[part] == 1 or isinstance(part, patterns.Captured):
            waiting += _inside(part)
    return uses
