"""What the rules of a task say of each case, and whether they are right."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tr_engine.evaluation.ranking.columns import Column
from tr_engine.evaluation.ranking.sites import Sites
from tr_engine.language.rule import Rule
from tr_learners.cascade import first_applicable
from tr_learners.ranking import Tally


class Use(NamedTuple):
    """One verdict of a rule: the bitset of cases that it is given for, and those among them where it is right."""

    verdict: str
    cases: int
    right: int
    #: Cases for which the verdict makes no sense, so that it decides none of them.
    barred: int = 0


Uses = Mapping[Rule, Sequence[Use]]


class Baseline(NamedTuple):
    """What the features-only SVM says of each case when it has not seen the case's document."""

    answers: Column
    right: int
    #: The bitset of the cases of each fold.
    folds: Sequence[int]

    @property
    def cases(self) -> int:
        """Those that it has an answer for."""
        return sum(self.folds)


@dataclass(frozen=True)
class Evidence:
    """A task's cases, their right answers and the verdicts of its rules."""

    sites: Sites
    #: For each case, the answers that count as right.
    gold: Column
    uses: Uses
    #: What coverage is a share of: the cases, or the gold spans of a span task that has them.
    total: int
    #: For each span rule that overrides, those of its cases that would come out right without it.
    right_without: Mapping[Rule, int] = field(default_factory=dict)

    @cached_property
    def tallies(self) -> dict[Rule, Tally]:
        """How often each rule applies and is right."""
        return {rule: tally_of(uses) for rule, uses in self.uses.items()}

    def decided(self, order: Iterable[Rule]) -> dict[Rule, list[Use]]:
        """What is left of each rule's uses once the rules before it have decided."""
        decided: dict[Rule, list[Use]] = {}
        uses = (((rule, use), use.cases & ~use.barred) for rule in order for use in self.uses.get(rule, ()))
        for (rule, use), fresh in first_applicable(uses):
            decided.setdefault(rule, []).append(Use(use.verdict, fresh, use.right & fresh))
        return decided


def tally_of(uses: Sequence[Use], within: int | None = None) -> Tally:
    """How many cases the uses have and get right, in all or within a bitset."""
    cases, right = union(uses)
    if within is not None:
        cases, right = cases & within, right & within
    return Tally(cases.bit_count(), right.bit_count())


def union(uses: Iterable[Use]) -> tuple[int, int]:
    """The cases of all the uses, and those that are right."""
    cases = right = 0
    for use in uses:
        cases, right = cases | use.cases, right | use.right
    return cases, right
