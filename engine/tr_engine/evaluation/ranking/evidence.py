"""What the rules of a task say of each case, and whether they are right."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from tr_engine.cascade.ledger import Ledger
from tr_engine.cascade.span_task import SpanTask
from tr_engine.evaluation.ranking.columns import Column
from tr_engine.evaluation.ranking.sites import Sites
from tr_engine.language.rule import NONE, Rule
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


@dataclass(frozen=True)
class Evidence:
    """A task's cases, their right answers and the verdicts of its rules."""

    sites: Sites
    #: For each case, the answers that count as right.
    gold: Column
    uses: Uses
    #: What coverage is a share of: the cases, or the gold spans of a span task that has them.
    total: int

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


class _Found(Struct, array_like=True):
    rule: str
    document: int
    start: int
    end: int
    gave: str
    gold: str
    correct: bool


def span_evidence(ledger: Ledger, task: SpanTask, rules: Sequence[Rule]) -> Evidence:
    """The spans that rules find. Rules that tie for a span share a case, and each use of a blocker is one."""

    def find() -> tuple[int, list[_Found]]:
        notes = [(number, note) for number, (note, corpus) in enumerate(ledger.notes.items()) if corpus.ranks]
        return sum(len(task.gold_spans(note) or ()) for _, note in notes), [
            _Found(it.span.rule.name, number, it.span.start, it.span.end, it.gave, it.gold, bool(it.correct))
            for number, note in notes
            for it in task.outcomes(ledger.runtime, note)
        ]

    total, found = ledger.remember(f"{task.name} spans", tuple[int, list[_Found]], find)
    by_name = {rule.name: rule for rule in rules}
    cases: dict[object, tuple[int, _Found]] = {}
    seen: Counter[object] = Counter()
    verdicts: dict[Rule, dict[str, Use]] = {rule: {} for rule in rules}
    for it in found:
        rule, place = by_name[it.rule], (it.document, it.start, it.end)
        seen[rule, place] += 1
        bit = 1 << cases.setdefault((place, rule.label == NONE and rule, seen[rule, place]), (len(cases), it))[0]
        use = verdicts[rule].get(it.gave, Use(it.gave, 0, 0))
        verdicts[rule][it.gave] = Use(it.gave, use.cases | bit, use.right | bit * it.correct)
    return Evidence(
        Sites.of([(it.document, [(it.start, it.end)]) for _, it in cases.values()]),
        Column.of((it.gold,) for _, it in cases.values()),
        {rule: list(uses.values()) for rule, uses in verdicts.items()},
        total or len(cases),
    )
