"""Which patterns might match where: an automaton that is built as text asks for it.

It ignores case, spacing and `!`, so it finds too much and never too little. A token costs one dictionary lookup.
"""

from collections.abc import Iterator, Sequence

from tr_engine.language import patterns
from tr_engine.language.patterns import Part
from tr_engine.language.words import Trie

_REMEMBERED_TOKENS = 200_000


class _Rest:
    """What remains of one pattern: the next part, then the rest. An int is the end of the pattern with that number."""

    __slots__ = ("opened", "part", "then")

    def __init__(self, part: Part | Trie | int, then: "_Rest | None") -> None:
        self.part = part
        self.then = then
        #: The remainders that it comes to when its part is opened; none if it is ready to test a token.
        self.opened: list[_Rest] | None = None


class _State(dict[str, "_State | None"]):
    """A set of patterns part way through. Looking up a symbol gives the next state, or None."""

    __slots__ = ("automaton", "finished", "tests", "tries")

    def __init__(self, automaton: "Automaton", rests: frozenset[_Rest]) -> None:
        self.automaton = automaton
        self.tries: dict[Trie, list[_Rest]] = {}
        self.tests: dict[patterns.OneToken, list[_Rest]] = {}
        finished = set()
        for rest in automaton.ready(rests):
            if isinstance(rest.part, int) or rest.then is None:
                finished.add(rest.part)
            elif isinstance(rest.part, Trie):
                self.tries.setdefault(rest.part, []).append(rest.then)
            elif isinstance(rest.part, patterns.OneToken):
                self.tests.setdefault(rest.part, []).append(rest.then)
        self.finished = frozenset(number for number in finished if isinstance(number, int))

    def __missing__(self, symbol: str) -> "_State | None":
        reached: set[_Rest] = set()
        for trie, rests in self.tries.items():
            if child := trie.children.get(symbol):
                if child.value is not None:
                    reached.update(rests)
                if child.children:
                    reached.update(self.automaton.rest(child, then) for then in rests)
        for test, rests in self.tests.items():
            if test.accepts(symbol):
                reached.update(rests)
        state = self[symbol] = self.automaton.state(frozenset(reached)) if reached else None
        return state


class _Symbols(dict[str, str]):
    """Maps each token to the first one seen that no pattern tells from it, which keeps the automaton small."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.spelt: set[str] = set()
        self.tests: list[patterns.OneToken] = []
        self.stand_ins: dict[tuple[bool, ...], str] = {}
        waiting, seen = list(parts), set(parts)
        while waiting:
            part = waiting.pop()
            if isinstance(part, patterns.Spelt):
                self.spelt.update(*part.words.spellings)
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
            answers = (test.accepts(token) for test in (self.word_tests if is_word else self.tests))
            symbol = self.stand_ins.setdefault((is_word, *answers), token)
        self[token] = symbol
        return symbol


def _inside(part: Part) -> Sequence[Part]:
    if isinstance(part, patterns.Series | patterns.Choice):
        return part.parts
    return [part.part] if isinstance(part, patterns.Wrapped | patterns.Phrase) else []


class Automaton:
    """Finds the places where any of many patterns might match."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._rests: dict[tuple[Part | Trie, _Rest], _Rest] = {}
        self._states: dict[frozenset[_Rest], _State] = {}
        self._symbols = _Symbols(parts)
        self._start = self.state(frozenset(self.rest(part, _Rest(number, None)) for number, part in enumerate(parts)))

    def suspects(self, tokens: Sequence[str]) -> Iterator[tuple[int, frozenset[int]]]:
        """Each token index where some patterns might begin, with their numbers."""
        symbols = list(map(self._symbols.__getitem__, tokens))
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

    def rest(self, part: Part | Trie, then: _Rest) -> _Rest:
        """The one object for "this part, then that"."""
        return self._rests.get((part, then)) or self._rests.setdefault((part, then), _Rest(part, then))

    def state(self, rests: frozenset[_Rest]) -> _State:
        """The one state for these remainders."""
        if rests not in self._states:
            self._states[rests] = _State(self, rests)
        return self._states[rests]

    def ready(self, rests: frozenset[_Rest]) -> set[_Rest]:
        """The remainders, opened until each begins with a test of one token or is finished."""
        waiting, seen, ready = list(rests), set(rests), set()
        while waiting:
            rest = waiting.pop()
            if rest.opened is None:
                rest.opened = self._open(rest)
            if not rest.opened:
                ready.add(rest)
            for inner in rest.opened:
                if inner not in seen:
                    seen.add(inner)
                    waiting.append(inner)
        return ready

    def _open(self, rest: _Rest) -> list[_Rest]:
        part, then = rest.part, rest.then
        if then is None or isinstance(part, int | Trie | patterns.OneToken):
            return []
        if isinstance(part, patterns.Spelt):
            return [self.rest(part.words.trie, then)]
        if isinstance(part, patterns.Choice):
            return [self.rest(option, then) for option in part.parts]
        for inner in reversed(_inside(part)):
            then = self.rest(inner, then)
        return [then]
