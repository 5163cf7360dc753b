"""Fitting a cascade to cases: measure the rules, choose C, test the unproven rules, fit the SVM."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from tr_engine.cascade import features
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.firing import tally
from tr_engine.cascade.measuring import measurements
from tr_engine.cascade.model import Design, Part
from tr_engine.cascade.task import Cases, Task
from tr_learners.architectures import ARCHITECTURES
from tr_learners.cascade import verdict_features
from tr_learners.linear import LinearModel, feature_hash
from tr_learners.linear_fitting import Samples, fit_linear
from tr_learners.ranking import Status

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

_CHECKING_FOLDS = 3
#: C is tuned on a fifth of the documents, and on further fifths until this many cases have been held out.
_TUNING_CASES = 1500


def fit_cascade(runtime: "Runtime", task: Task, cases: Sequence[Cases], design: Design) -> Cascade:
    """A cascade trained on these cases. The design in its part records what was chosen."""
    has_svm = ARCHITECTURES[design.architecture].has_classifier
    if design.unproven is None:
        harmful = design.architecture == "hybrid" and _unproven_gain(runtime, task, cases, design) < 0
        design = replace(design, unproven=not harmful)
    if len(design.costs) > 1:
        design = replace(design, costs=(_best_cost(runtime, task, cases, design) if has_svm else design.costs[0],))
    cascade = _ranked_cascade(runtime, task, cases, design)
    if has_svm and cases:
        cascade.svm = _fit_svm(samples_of(cascade, cases), design).plus(_votes(runtime, cascade))
    return cascade


def folds(cases: Sequence[Cases], count: int) -> Iterator[tuple[list[Cases], list[Cases]]]:
    """Cases to train on and cases to test on, split by document. Only cases that rank are ever tested on."""
    notes = dict.fromkeys(it.batch.note for it in cases if it.ranks)
    fold_of = {note: number % count for number, note in enumerate(notes)}
    for fold in range(min(count, len(notes)) if len(notes) > 1 else 0):
        yield (
            [it for it in cases if fold_of.get(it.batch.note) != fold],
            [it for it in cases if fold_of.get(it.batch.note) == fold],
        )


def samples_of(cascade: Cascade, all_cases: Sequence[Cases]) -> Samples:
    """The cases as the cascade's SVM sees them. A label that is right but not taught is no negative example."""
    rows, targets, documents, groups, weights = [], [], [], [], []
    numbers: dict[object, int] = {}
    for cases in all_cases:
        batch = cases.batch
        rows += cascade.rows(batch)
        for instance, gold, taught in zip(batch.instances, cases.gold, cases.taught or cases.gold, strict=True):
            targets.append([1 if label in taught else 0 if label in gold else -1 for label in cascade.labels])
            groups.append(cascade.task.group(batch.note, instance))
        documents += [numbers.setdefault(batch.note, len(numbers))] * len(batch)
        weights += [cases.weight] * len(batch)
    group_count, costs = len(cascade.task.groups), _own_costs(cascade, all_cases)
    return Samples(
        rows, np.array(targets, np.int8), np.array(documents), np.array(groups), group_count, np.array(weights), costs
    )


def _own_costs(cascade: Cascade, all_cases: Sequence[Cases]) -> dict[int, float]:
    """The C of each feature whose fact has one of its own."""
    named, costs = dict(cascade.part.design.own_costs), {}
    for fact in cascade.facts:
        if cost := named.get((fact.inner or fact).name):
            for cases in all_cases:
                costs.update(dict.fromkeys(features.hashes_in(cases.batch, fact), cost))
    if cost := named.get("rules"):
        verdicts = (verdict_features(rule.name, label) for rule in cascade.feature_rules for label in cascade.labels)
        costs.update({feature_hash(name): cost for names in verdicts for name in names})
    return costs


def _votes(runtime: "Runtime", cascade: Cascade) -> dict[tuple[int, int], float]:
    """What each rule's verdict adds to its own label.

    It is added after fitting. Learnt together with the facts, verdicts take the weight that the facts need on new text.
    """
    task, vote, votes = cascade.task, cascade.part.design.vote, {}
    for rule, measured, *_ in cascade.standings if vote and cascade.feature_rules else ():
        for label in (rule.label, task.inverse(runtime.pack, rule.label)) if rule.either_order else (rule.label,):
            verdict = task.verdict(label)
            own = feature_hash(verdict_features(rule.name, verdict)[0])
            votes[own, cascade.labels.index(verdict)] = vote * (measured.correct + 1) / (measured.applied + 2)
    return votes


def _ranked_cascade(runtime: "Runtime", task: Task, cases: Sequence[Cases], design: Design) -> Cascade:
    rules = task.rules(runtime.pack, runtime.profile)
    usable = runtime.usable(rules, design) if design.architecture != "features" else []
    tallies = tally(task, usable, [it for it in cases if it.ranks])
    part = Part(
        design=design, labels=list(task.labels_in(runtime.pack)), measurements=measurements(runtime, rules, tallies)
    )
    return Cascade(task, part, runtime.standings(task, part), None)


def _fit_svm(samples: Samples, design: Design) -> LinearModel:
    return fit_linear(
        samples,
        cost=design.costs[0],
        sharing=design.sharing,
        per_document=design.per_document,
        balance=design.balance,
        chi_square=design.chi_square,
    )


def _best_cost(runtime: "Runtime", task: Task, cases: Sequence[Cases], design: Design) -> float:
    right, tried = dict.fromkeys(design.costs, 0), 0
    for training, held_out in folds(cases, 5):
        cascade = _ranked_cascade(runtime, task, training, design)
        samples, votes = samples_of(cascade, training), _votes(runtime, cascade)
        for cost in design.costs:
            cascade.svm = _fit_svm(samples, replace(design, costs=(cost,))).plus(votes)
            right[cost] += sum(
                decision.label in gold
                for it in held_out
                for decision, gold in zip(cascade.decide(it.batch), it.gold, strict=True)
            )
        if (tried := tried + sum(len(it.batch) for it in held_out)) >= _TUNING_CASES:
            break
    return max(right, key=right.__getitem__)


def held_out_answers(
    runtime: "Runtime", task: Task, cases: Sequence[Cases], design: Design
) -> list[dict[int, list[str]]]:
    """For each fold, what a features-only SVM that has not seen it answers, by the `id` of each of its `Cases`."""
    cascade = _ranked_cascade(runtime, task, [], replace(design, architecture="features"))
    answers = []
    for training, held_out in folds(cases, _CHECKING_FOLDS):
        cascade.svm = _fit_svm(samples_of(cascade, training), design)
        decided = {id(it): cascade.decide(it.batch, task.allowed(runtime, it.batch.instances)) for it in held_out}
        answers.append({key: [it.label or "" for it in decisions] for key, decisions in decided.items()})
    return answers


def _unproven_gain(runtime: "Runtime", task: Task, cases: Sequence[Cases], design: Design) -> int:
    """How many more held-out cases the unproven rules get right than a features-only SVM would."""
    contested = []
    for fold, (training, held_out) in enumerate(folds(cases, _CHECKING_FOLDS)):
        cascade = _ranked_cascade(runtime, task, training, replace(design, unproven=True))
        unproven = {it.rule for it in cascade.standings if it.status is Status.UNPROVEN}
        contested += [
            (fold, it, place, decision.label)
            for it in held_out
            for place, decision in enumerate(cascade.ruled(it.batch, task.allowed(runtime, it.batch.instances)))
            if decision and decision.rule in unproven
        ]
    svm = held_out_answers(runtime, task, cases, design) if contested else []
    return sum(
        (label in it.gold[place]) - (svm[fold][id(it)][place] in it.gold[place]) for fold, it, place, label in contested
    )
