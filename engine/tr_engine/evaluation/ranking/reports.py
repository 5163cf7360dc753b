"""What `rank` finds: a report on each task, with a row for each rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.model import Measurement
from tr_engine.cascade.standings import Standing
from tr_engine.cascade.task import BaseTask
from tr_engine.document import Document
from tr_engine.evaluation.ranking.constraints import ConstraintReport
from tr_engine.evaluation.ranking.evidence import Baseline, Evidence, Use, tally_of, union
from tr_engine.evaluation.ranking.gating import GateEffect, gain_over, gate_effects
from tr_engine.evaluation.ranking.overlaps import Overlap, Overlaps
from tr_engine.evaluation.ranking.ownership import own_rules
from tr_engine.evaluation.ranking.table import CaseTable
from tr_engine.language.rule import NONE, Rule
from tr_engine.runtime import Runtime
from tr_learners.bitsets import mask_of_flags
from tr_learners.ranking import Gate, Status, Tally

NOT_GATED, OTHER_PROFILE, NO_LAYER = "not gated", "other profile", "layer off"


class Flag(StrEnum):
    """A reason to look at a rule."""

    POOR = "poor"
    LOSES = "loses"
    BELOW = "below gate"
    SHADOWED = "shadowed"
    NEVER = "never applies"


class Effect(NamedTuple):
    """The cases that would be wrong without an overriding rule and are right with it, and the reverse, as bitsets."""

    wins: int
    loses: int


@dataclass(frozen=True)
class RuleReport:
    """How one rule does."""

    rule: Rule
    task: str
    #: A `Status`, or why the gate does not come into it.
    status: str
    #: It decides wherever it applies and no better rule does.
    active: bool
    tally: Tally
    #: The share of the task's cases that it applies to.
    coverage: float
    #: The cases that no better rule takes from it.
    decided: Tally
    #: How many more of those it gets right than the features-only SVM.
    gain: int | None
    #: For a rule that gives a relation, its tally among all candidate pairs.
    candidates: Tally | None
    #: The rules that decide the rest of its cases, those with most first.
    overlaps: Sequence[Overlap]
    flags: Sequence[Flag]
    #: It is a site's own, and none of the shipped ones.
    is_own: bool
    effect: Effect | None
    #: Its tally on each other corpus that the model was trained on, unless it has been edited since.
    elsewhere: Mapping[str, Tally]


@dataclass(eq=False)
class TaskReport:
    """How the rules of one task do."""

    task: BaseTask
    runtime: Runtime = field(repr=False)
    #: The documents that it is measured on, as `Sites` numbers them.
    documents: Sequence[Document] = field(repr=False)
    evidence: Evidence = field(repr=False)
    standings: Sequence[Standing] = field(repr=False)
    #: The rules that decide, in their order.
    order: Sequence[Rule] = field(repr=False)
    #: False where training on the corpus would leave the task alone, so that the standings are the model's.
    trains: bool
    svm: Baseline | None = field(default=None, repr=False)
    table: CaseTable | None = field(default=None, repr=False)
    #: The task that applies the same rules to more cases, as identification does to all candidate pairs.
    wider: "TaskReport | None" = field(default=None, repr=False)
    constraints: Sequence[ConstraintReport] = field(default=(), repr=False)
    #: What the model recorded of the rules on the corpora that it was trained on, and that are not at hand.
    elsewhere: Mapping[str, Mapping[str, Measurement]] = field(default_factory=dict, repr=False)

    @cached_property
    def decided(self) -> dict[Rule, list[Use]]:
        """The cases that each rule decides."""
        return self.evidence.decided(self.order)

    @cached_property
    def overlaps(self) -> Overlaps:
        """Which rule decides each case."""
        return Overlaps(self.evidence, self.decided)

    @cached_property
    def answered(self) -> tuple[int, int]:
        """The cases that rules decide, and those that they decide rightly. A blocker gives no answer."""
        answering = (uses for rule, uses in self.decided.items() if not (rule.kind.spans and rule.label == NONE))
        return union(chain.from_iterable(answering))

    @property
    def right(self) -> int:
        """The cases that come out right, with the features-only SVM taking those that the rules leave."""
        cases, right = self.answered
        return right | (self.svm.right & ~cases if self.svm else 0)

    @property
    def unproven_off(self) -> bool:
        """Whether unproven rules are kept from deciding."""
        part = self.runtime.part(self.task)
        return bool(part and part.design.unproven is False)

    @cached_property
    def rules(self) -> list[RuleReport]:
        """A row for every rule that is listed under the task, in rank order."""
        status_of = {it.rule: it.status for it in self.standings}
        listed = dict.fromkeys([*self.order, *status_of, *self.runtime.pack.rules(self.task.keyword)])
        active, own = set(self.order), own_rules(self.runtime.pack)
        return [self._row(it, status_of.get(it), it in active, it in own) for it in listed if self.task.owns(it)]

    def gate_effects(self, accuracies: Sequence[float]) -> list[GateEffect]:
        """What would come of a gate at each of these accuracies."""
        gates = [Gate(accuracy, self.runtime.pack.gate.cases) for accuracy in accuracies]
        vouched = {it.rule for it in self.standings if it.status is Status.UNPROVEN}
        return gate_effects(self.evidence, [it.rule for it in self.standings], self.svm, gates, vouched)

    def _row(self, rule: Rule, standing: Status | None, active: bool, is_own: bool) -> RuleReport:
        gate, decided = self.runtime.pack.gate, self.decided.get(rule, [])
        tally = self.evidence.tallies.get(rule, Tally())
        if standing is None:
            status = OTHER_PROFILE if rule.profiles and self.runtime.profile not in rule.profiles else NO_LAYER
        else:
            status = NOT_GATED if rule.kind.spans else standing.value
        gain = gain_over(self.svm, decided) if self.svm and decided else None
        overlaps = self.overlaps.of(rule)
        flagged = {
            Flag.POOR: active and gate.status(tally) is Status.BELOW,
            Flag.LOSES: (gain or 0) < 0,
            Flag.BELOW: standing is not None and not active and gate.status(tally) is Status.BELOW,
            Flag.SHADOWED: active and bool(overlaps) and not decided,
            Flag.NEVER: standing is not None and self.evidence.total > 0 and not tally.applied,
        }
        return RuleReport(
            rule,
            self.task.name,
            status,
            active,
            tally,
            coverage=tally.applied / max(1, self.evidence.total),
            decided=tally_of(decided),
            gain=gain,
            candidates=self._among_candidates(rule),
            overlaps=overlaps,
            flags=[flag for flag, holds in flagged.items() if holds],
            is_own=is_own,
            effect=self._effect(rule) if rule.overrides and active else None,
            elsewhere={
                name: Tally(it.applied, it.correct)
                for name, figures in self.elsewhere.items()
                if (it := figures.get(rule.name)) and it.digest == rule.block.digest
            },
        )

    def _effect(self, rule: Rule) -> Effect:
        cases, right = union(self.decided.get(rule, ()))
        if (without := self.evidence.right_without.get(rule)) is None:
            others = self.evidence.decided(it for it in self.order if it is not rule)
            taken, without = union(chain.from_iterable(others.values()))
            without |= self.svm.right & ~taken if self.svm else 0
        return Effect(right & ~without, cases & ~right & without)

    def _among_candidates(self, rule: Rule) -> Tally | None:
        if not (self.wider and self.wider.evidence.total and rule in self.wider.evidence.uses):
            return None
        right = tally_of(self.evidence.uses.get(rule, ()), self._also_wider).correct
        return Tally(self.wider.evidence.tallies[rule].applied, right)

    @cached_property
    def _also_wider(self) -> int:
        return mask_of_flags(np.isin(self.evidence.sites.keys, self.wider.evidence.sites.keys)) if self.wider else 0


@dataclass(frozen=True)
class Ranking:
    """The reports on some tasks, in the order that data flows."""

    tasks: Sequence[TaskReport]
    corpora: Sequence[Corpus] = field(repr=False)
    runtime: Runtime = field(repr=False)

    @property
    def rules(self) -> list[RuleReport]:
        """The rows of all the tasks, a site's own first."""
        return sorted((row for report in self.tasks for row in report.rules), key=lambda row: not row.is_own)

    @property
    def documents(self) -> list[Document]:
        """The notes of all the corpora."""
        return [document for corpus in self.corpora for document in corpus.documents]
