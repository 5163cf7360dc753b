"""Where a rule's cases are decided by other rules."""

from typing import NamedTuple

import numpy as np

from tr_engine.evaluation.ranking.evidence import Evidence, Uses
from tr_engine.language.rule import Rule
from tr_learners.bitsets import flags_of, mask_of_flags


class Overlap(NamedTuple):
    """The cases of a rule that `winner` decides."""

    winner: Rule
    cases: int
    #: Those where the two give different answers, and how many of these each gets right.
    disputed: int
    winner_right: int
    loser_right: int


class Overlaps:
    """The rule that decides each case, and its verdict."""

    def __init__(self, evidence: Evidence, decided: Uses) -> None:
        self._evidence = evidence
        self._winners = list(decided)
        self._count = count = evidence.sites.count
        self._codes: dict[str, int] = {}
        self._winner, self._verdict = np.full(count, -1), np.full(count, -1)
        self._right = np.zeros(count, np.bool_)
        for number, uses in enumerate(decided.values()):
            for use in uses:
                cases = np.flatnonzero(flags_of(use.cases, count))
                self._winner[cases] = number
                self._verdict[cases] = self._codes.setdefault(use.verdict, len(self._codes))
                self._right[cases] = flags_of(use.right, count)[cases]

    def decision(self, case: int) -> tuple[Rule, str] | None:
        """The rule that decides a case and its verdict, unless the case is left to the SVM."""
        if self._winner[case] < 0:
            return None
        return self._winners[self._winner[case]], list(self._codes)[self._verdict[case]]

    def disputed(self, rule: Rule) -> int:
        """The cases of a rule to which another rule gives another answer."""
        cases = 0
        for use in self._evidence.uses.get(rule, ()):
            cases |= use.cases & mask_of_flags(
                (self._winner >= 0) & (self._verdict != self._codes.get(use.verdict, -2))
            )
        return cases

    def of(self, rule: Rule) -> list[Overlap]:
        """The other rules that decide cases of this one, those with most first."""
        size = len(self._winners) + 1
        counts = np.zeros((4, size), np.intp)
        for use in self._evidence.uses.get(rule, ()):
            cases = np.flatnonzero(flags_of(use.cases, self._count))
            winners = self._winner[cases] + 1
            differ = self._verdict[cases] != self._codes.get(use.verdict, -2)
            kinds = (slice(None), differ, differ & self._right[cases], differ & flags_of(use.right, self._count)[cases])
            for row, kind in zip(counts, kinds, strict=True):
                row += np.bincount(winners[kind], minlength=size)
        counts = counts[:, 1:]
        found = np.flatnonzero(counts[0])
        overlaps = (Overlap(self._winners[at], *it) for at, it in zip(found, counts.T[found].tolist(), strict=True))
        return sorted((it for it in overlaps if it.winner is not rule), key=lambda it: -it.cases)
