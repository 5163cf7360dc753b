"""The cascade under a gate: on the cases that ranked its rules, and on cases held out from the ranking."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from tr_engine.cascade.standings import overriding_first
from tr_engine.evaluation.ranking.evidence import Baseline, Evidence, Use, tally_of, union
from tr_engine.language.rule import Rule
from tr_learners.ranking import Gate, Status, Tally, ranked


class GateEffect(NamedTuple):
    """What rules and the features-only SVM together make of a task's cases under one gate."""

    accuracy: float
    #: For each rule that would be active, how many cases it would decide and its gain over the SVM.
    rules: dict[str, tuple[int, int | None]]
    decided: int
    right: int | None
    #: With each document's cases decided by rules that were ranked without them.
    right_held_out: int | None


def deciding(tallies: Mapping[Rule, Tally], gate: Gate, vouched: Collection[Rule]) -> dict[Rule, Status]:
    """The rules that go before the SVM, in their order."""
    by_name = {rule.name: rule for rule in tallies}
    standings = {
        rule.name: (tally, status)
        for rule, tally in tallies.items()
        if (status := gate.status(tally, always=rule.always, vouched=rule in vouched)).decides
    }
    return {rule: standings[rule.name][1] for rule in overriding_first([by_name[it] for it in ranked(standings)])}


def _folds(evidence: Evidence, rules: Sequence[Rule], svm: Baseline) -> Iterator[tuple[int, dict[Rule, Tally]]]:
    """Each fold, and the tallies on the other folds of the rules that apply in it."""
    for fold in svm.folds:
        inside = {rule: tally_of(evidence.uses[rule], fold) for rule in rules if evidence.uses[rule]}
        whole = evidence.tallies
        yield (
            fold,
            {
                rule: Tally(whole[rule].applied - tally.applied, whole[rule].correct - tally.correct)
                for rule, tally in inside.items()
                if tally.applied
            },
        )


def unproven_gain(
    evidence: Evidence,
    rules: Sequence[Rule],
    svm: Baseline,
    gate: Gate,
    vouches: Callable[[Sequence[Rule]], list[bool]],
) -> int:
    """How many more held-out cases the unproven rules get right than the SVM. Training switches them off below 0."""
    folds = list(_folds(evidence, rules, svm))
    standings = ((rule, gate.status(tally, vouched=True)) for _, tallies in folds for rule, tally in tallies.items())
    untried = list(dict.fromkeys(rule for rule, status in standings if status is Status.UNPROVEN))
    vouched = {rule for rule, passes in zip(untried, vouches(untried), strict=True) if passes}
    gain = 0
    for fold, tallies in folds:
        order = deciding(tallies, gate, vouched)
        for rule, uses in evidence.decided(order).items():
            if order[rule] is Status.UNPROVEN:
                gain += gain_over(svm, uses, fold)
    return gain


def gain_over(svm: Baseline, uses: Sequence[Use], within: int = -1) -> int:
    """How many more of their cases these uses get right than the SVM does."""
    (cases, right), within = union(uses), within & svm.cases
    return (right & within).bit_count() - (cases & within & svm.right).bit_count()


def gate_effects(
    evidence: Evidence, rules: Sequence[Rule], svm: Baseline | None, gates: Sequence[Gate], vouched: Collection[Rule]
) -> list[GateEffect]:
    """The effect of each of these gates."""
    folds = list(_folds(evidence, rules, svm)) if svm else []
    effects = []
    for gate in gates:
        order = deciding({rule: evidence.tallies[rule] for rule in rules}, gate, vouched)
        taken = evidence.decided(order)
        uses = list(chain.from_iterable(taken.values()))
        figures = {
            rule.name: (tally_of(own).applied, gain_over(svm, own) if svm and own else None)
            for rule in order
            for own in [taken.get(rule, [])]
        }
        right = held_out = None
        if svm:
            right = held_out = svm.right.bit_count()
            right += gain_over(svm, uses)
            for fold, tallies in folds:
                decided = evidence.decided(deciding(tallies, gate, vouched))
                held_out += gain_over(svm, list(chain.from_iterable(decided.values())), fold)
        effects.append(GateEffect(gate.accuracy, figures, tally_of(uses).applied, right, held_out))
    return effects
