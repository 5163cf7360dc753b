"""Deciding a batch: the first applicable rule that passes the gate, or else the SVM."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import repeat
from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tr_engine.cascade import features
from tr_engine.cascade.firing import Firing, fire, fire_lazily
from tr_engine.cascade.model import Design, Part
from tr_engine.cascade.standings import OPTIONAL_LAYERS, Standing
from tr_engine.cascade.task import Task
from tr_engine.language.batch import Batch
from tr_engine.language.branches import DecisionList
from tr_engine.language.facts import Fact
from tr_engine.language.rule import Rule
from tr_learners.architectures import ARCHITECTURES
from tr_learners.bitsets import mask_of
from tr_learners.cascade import deciders, verdict_features
from tr_learners.linear import LinearModel, Packed, Row, feature_hash, unpacked

#: For each instance, the labels that make sense for it.
Allowed = Sequence[Collection[str]] | None

# Margins times this, through a softmax, rank answers on about the same scale as rule accuracies.
_SHARPNESS = 2.5


class Decision(NamedTuple):
    """An answer, and why. The label is None where no rule applies and there is no SVM."""

    label: str | None
    confidence: float
    source: str
    rule: Rule | None = None


UNDECIDED = Decision(None, 0.0, "no rule applies")


def feature_facts(task: Task, design: Design) -> tuple[Fact, ...]:
    """The facts that a design gives to the SVM."""
    return tuple(
        fact
        for fact in task.facts.concrete()
        if fact.feature
        and (fact.inner or fact).name.partition("(")[0] not in design.left_out
        and (design.feature_groups is None or fact.group in design.feature_groups)
        and (fact.layer not in OPTIONAL_LAYERS or fact.layer in design.layers)
    )


class Cascade:
    """A task's ranked rules and its SVM, put together as the part's design says."""

    def __init__(self, task: Task, part: Part, standings: Sequence[Standing], svm: LinearModel | None) -> None:
        self.task = task
        self.part = part
        self.standings = standings
        self.svm = svm
        self.labels = part.labels
        architecture = ARCHITECTURES[part.design.architecture]
        self.facts = tuple(
            replace(fact, name=part.former_names[fact.name]) if fact.name in part.former_names else fact
            for fact in feature_facts(task, part.design)
        )
        self.feature_rules = [it.rule for it in standings] if architecture.rules_are_features else []
        # A site's `overrides` holds even where the model leaves every answer to its SVM.
        self._deciding = {
            it.rule: it
            for it in standings
            if architecture.lets_decide(it.status) or (it.rule.overrides and it.rule.file.level > 0)
        }

    @property
    def deciding(self) -> list[Rule]:
        """The rules that go before the SVM, in their order."""
        return list(self._deciding)

    def decide(self, batch: Batch, allowed: Allowed = None, places: Sequence[int] | None = None) -> list[Decision]:
        """An answer for each instance. With `places`, the SVM is asked only about the instances there."""
        ruled = self.ruled(batch, allowed)
        asked = range(len(batch)) if places is None else places
        if self.svm is not None and (left := [place for place in asked if ruled[place] is None]):
            for place, row in zip(left, self.scores(batch, left).tolist(), strict=True):
                scores = dict(zip(self.labels, row, strict=True))
                if allowed is not None:
                    scores = {label: score for label, score in scores.items() if label in allowed[place]}
                ruled[place] = self._svm_decision(scores) if scores else None
        return [decision or UNDECIDED for decision in ruled]

    def ruled(self, batch: Batch, allowed: Allowed = None) -> list[Decision | None]:
        """The answers of the rules alone, with None for each instance that no rule decides."""
        if self.task.one_by_one:
            every = repeat(None) if allowed is None else allowed
            return list(map(self._first_ruling, repeat(batch.note), batch.instances, every))
        firings = fire_lazily(self.task, self._deciding, batch)
        if allowed is not None:
            firings = (it._replace(mask=it.mask & mask_of(it.label in some for some in allowed)) for it in firings)
        decisions: list[Decision | None] = [None] * len(batch)
        for rule, label, places in deciders(firings, len(batch)):
            decision = self._ruling(rule, label)
            for place in places:
                decisions[place] = decision
        return decisions

    @cached_property
    def _in_order(self) -> tuple[DecisionList, dict[Rule, Decision]]:
        return DecisionList(self.deciding), {it: self._ruling(it, self.task.verdict(it.label)) for it in self._deciding}

    def _first_ruling(self, note: object, instance: object, allowed: Collection[str] | None) -> Decision | None:
        rules, rulings = self._in_order
        for rule in rules.applying(note, instance):
            if allowed is None or rulings[rule].label in allowed:
                return rulings[rule]
        return None

    def _ruling(self, rule: Rule, label: str) -> Decision:
        return Decision(label, round(self._deciding[rule].confidence, 3), rule.source, rule)

    def scores(self, batch: Batch, places: Sequence[int] | None = None) -> NDArray[np.float32]:
        """The SVM's score for each of `labels`, for all instances or those at `places`."""
        chosen = range(len(batch)) if places is None else places
        if self.svm is None:
            return np.zeros((len(chosen), len(self.labels)), np.float32)
        groups = [self.task.group(batch.note, batch.instances[place]) for place in chosen]
        return self.svm.scores(self._packed_rows(batch, chosen), groups)

    def rows(self, batch: Batch) -> list[Row]:
        """The hashed features of each instance."""
        return list(map(unpacked, self._packed_rows(batch, range(len(batch)))))

    def _packed_rows(self, batch: Batch, places: Sequence[int]) -> list[Packed]:
        return features.with_firings(features.rows_at(batch, self.facts, places), places, self._firings(batch))

    def evidence(self, batch: Batch, place: int, label: str) -> list[tuple[str, float]]:
        """What each feature of an instance adds to the SVM's score for a label, weightiest first."""
        if self.svm is None or label not in self.labels:
            return []
        names = [name for fact in self.facts for name in features.names_of(fact, batch.column(fact)[place])]
        verdicts = [it for it in self._firings(batch) if it.mask >> place & 1]
        names += [name for it in verdicts for name in verdict_features(it.rule.name, it.label)]
        group = self.task.group(batch.note, batch.instances[place])
        weights = self.svm.weights_of(list(map(feature_hash, names)), self.labels.index(label), group)
        totals: dict[str, float] = {}
        for name, weight in zip(names, weights, strict=True):
            totals[name] = totals.get(name, 0.0) + weight
        return sorted(((name, weight) for name, weight in totals.items() if weight), key=lambda it: -abs(it[1]))

    def _firings(self, batch: Batch) -> list[Firing]:
        return fire(self.task, self.feature_rules, batch)

    def _svm_decision(self, scores: dict[str, float]) -> Decision:
        label = self.task.choose(scores)
        odds = sum(exp(min(50.0, _SHARPNESS * (score - scores[label]))) for score in scores.values())
        return Decision(label, round(1 / odds, 3), f"svm {self.task.name}")
