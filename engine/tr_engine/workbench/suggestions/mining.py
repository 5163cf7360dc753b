"""A beam search for short conjunctions that are accurate, and right where the cascade is not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tr_engine.workbench.suggestions.clauses import Clause
from tr_learners.ranking import Gate

_LONGEST = 3
_BEAM = 10
_CUE_ACCURACY = 0.4
#: Most finds fail on the held-out documents, so the search goes on well past the number of rules wanted.
_RULES_PER_LABEL = 24
#: A further clause must raise the score by more than a tenth.
_SHORTER_IS_BETTER = 0.9
#: Wrong cases that every rule is taken to have besides its own, so that few cases count for little.
_DOUBT = 1.5
#: What it is worth to decide a case that the SVM already gets right, where mending one is worth 1.
EXPLAINING = 0.15
#: A rule must mend more than this many answers for each that it breaks.
MARGIN = 2

Bits = NDArray[np.uint64]

# NumPy counts bits only from version 2, which scispaCy does not allow.
_BITS_IN = np.array([number.bit_count() for number in range(1 << 16)], np.uint8)


def _counts(bits: Bits) -> NDArray[np.intp]:
    """How many cases each row of bitsets holds."""
    counts: NDArray[np.intp] = _BITS_IN[np.ascontiguousarray(bits).view(np.uint16)].sum(axis=-1, dtype=np.intp)
    return counts


class Goal(NamedTuple):
    """What a rule for one label could do, as bitsets of cases."""

    #: Where the label is right, and of those, where the cascade is wrong and where the SVM is left to be right.
    right: int
    mends: int
    explains: int
    #: Where the label is wrong and the SVM is left to be right.
    breaks: int


class Miner:
    """Searches among some clauses. Conjunctions are tuples of places in `clauses`."""

    def __init__(self, clauses: Sequence[Clause], count: int, gate: Gate) -> None:
        self._clauses = clauses
        self._gate = gate
        self._cues = np.array([clause.is_cue for clause in clauses], np.bool_)
        self._words = (count + 63) // 64
        self._matrix = np.array([self._bits(clause.cases) for clause in clauses]).reshape(-1, self._words)

    def mine(self, goal: Goal, within: int) -> Iterator[tuple[int, ...]]:
        """Conjunctions found on the cases `within`. Each is sought among the cases that those before it leave."""
        for _ in range(_RULES_PER_LABEL):
            if (best := self._best(goal, within)) is None:
                return
            yield best
            left = ~self.cases(best)
            goal = goal._replace(mends=goal.mends & left, explains=goal.explains & left, breaks=goal.breaks & left)

    def cases(self, conjunction: Sequence[int]) -> int:
        """The bitset of cases that meet all its clauses."""
        cases = -1
        for place in conjunction:
            cases &= self._clauses[place].cases
        return cases

    def _best(self, goal: Goal, within: int) -> tuple[int, ...] | None:
        masks = np.array([self._bits(mask & within) for mask in goal])
        useful = np.flatnonzero(_counts(self._matrix & (masks[1] | masks[2])) >= 3)
        # A rule begins with a cue, which must point to the label by itself.
        met = self._matrix[useful] & self._bits(within)
        right, applied = (_counts(it) for it in (met & masks[0], met))
        is_cue = self._cues[useful] & (right >= _CUE_ACCURACY * applied)
        best: tuple[float, tuple[int, ...] | None] = 0.0, None
        beam: list[tuple[int, ...]] = [()]
        for length in range(_LONGEST):
            promising: dict[int, tuple[float, tuple[int, ...]]] = {}
            for start in beam:
                scores, passes = self._scores(self._bits(self.cases(start) & within), useful, masks)
                scores *= _SHORTER_IS_BETTER**length * (is_cue | bool(start))
                for at in np.argsort(-scores, kind="stable")[:_BEAM]:
                    longer = (*start, int(useful[at]))
                    if scores[at] > 0:
                        promising.setdefault(self.cases(longer) & within, (scores[at], longer))
                if passes.any() and scores[at := np.argmax(scores * passes)] > best[0] and passes[at]:
                    best = scores[at], (*start, int(useful[at]))
            beam = [it for _, it in sorted(promising.values(), key=lambda it: -it[0])[:_BEAM]]
        return best[1] and tuple(sorted(best[1], key=lambda it: (not self._cues[it], it)))

    def _scores(
        self, start: Bits, useful: NDArray[np.intp], masks: Bits
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """For each useful clause added to `start`: its promise, and whether it would make a rule as it is."""
        words = np.flatnonzero(start)
        met = self._matrix[np.ix_(useful, words)] & start[words]
        applied = _counts(met)
        right, mends, explains, breaks = (_counts(met & it[words]) for it in masks)
        accuracy = right / (applied + _DOUBT)
        narrows = (applied < _counts(start)) & (right >= self._gate.cases)
        passes = narrows & (accuracy >= self._gate.accuracy) & (mends > MARGIN * breaks)
        return (mends + EXPLAINING * explains) * accuracy**3 * narrows, passes

    def _bits(self, cases: int) -> Bits:
        return np.frombuffer(cases.to_bytes(self._words * 8, "little"), np.uint64)
