"""The cases of one task in a corpus. Notes are analysed only for what the ledger does not hold."""

import zlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from tr_engine.cascade.firing import fire, swapped
from tr_engine.cascade.ledger import Ledger
from tr_engine.cascade.model import Design
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import Cases, Task
from tr_engine.document import Document
from tr_engine.evaluation.ranking.columns import Column, CorpusBatch
from tr_engine.evaluation.ranking.evidence import Baseline, Evidence, Use
from tr_engine.evaluation.ranking.sites import Sites
from tr_engine.language.facts import Fact
from tr_engine.language.rule import Rule
from tr_engine.runtime import Runtime
from tr_learners.bitsets import mask_of_flags
from tr_learners.linear import Arrays

#: A rule's verdicts, each with its compressed bitset.
_Verdicts = list[tuple[str, bytes]]
#: The type, shape and content of each array.
_Packed = dict[str, tuple[str, tuple[int, ...], bytes]]


class _Index(Struct):
    sites: Sites
    gold: Column
    allowed: Column
    #: Training on the corpus would fit this task.
    trains: bool


class CaseTable:
    """A task's cases, their facts, and the verdicts of rules and of the features-only SVM on them."""

    def __init__(self, runtime: Runtime, ledger: Ledger, task: Task) -> None:
        self.task = task
        self._runtime = runtime
        self._ledger = ledger
        index = ledger.remember(f"{task.name} cases", _Index, self._index)
        self.sites, self.gold, self.trains = index.sites, index.gold, index.trains
        self._allowed = index.allowed
        count = self.sites.count
        self.batch = CorpusBatch(ledger, task.name, task, count, lambda: (it.batch for it in self._ranked))
        self.batch.memo["swapped"] = CorpusBatch(
            ledger, f"{task.name} swapped", task, count, lambda: (swapped(task, it.batch) for it in self._ranked)
        )

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts that any rule may use with nothing more installed."""
        probe = self._runtime.note(Document("", ""))
        layered = (fact for fact in self.task.facts.concrete() if fact.layer not in OPTIONAL_LAYERS)
        return [fact for fact in layered if not fact.layer or probe.has_layer(fact.layer)]

    def right(self, label: str) -> int:
        """The cases where a label is right."""
        return self.gold.holding(label)

    def evidence(self, rules: Sequence[Rule]) -> Evidence:
        """The verdicts of these rules. Only those that are new or edited are run."""
        keyed = {f"{rule.name} {rule.digest}": rule for rule in rules}
        stored = self._ledger.remember_each(f"{self.task.name} verdicts", _Verdicts, keyed, self._verdicts)
        uses = {}
        for rule, verdicts in zip(rules, stored, strict=True):
            masks = [(label, int.from_bytes(zlib.decompress(packed), "little")) for label, packed in verdicts]
            uses[rule] = [
                Use(label, mask, mask & self.right(label), mask & ~self._allowed.holding(label))
                for label, mask in masks
            ]
        return Evidence(self.sites, self.gold, uses, self.sites.count)

    def baseline(self, design: Design) -> Baseline | None:
        """The cross-validated features-only SVM, unless there are too few documents for one."""
        if len(set(self.sites.documents.tolist())) < 2:
            return None
        name = f"{self.task.name} svm {design}"
        answers, folds = self._ledger.remember(name, tuple[Column, Column], lambda: self._held_out(design))
        right = 0
        for code, label in enumerate(answers.values):
            right |= mask_of_flags(answers.codes == code) & self.right(str(label))
        return Baseline(answers, right, [mask_of_flags(folds.codes == code) for code in np.unique(folds.codes)])

    def fitted(self, design: Design) -> Arrays:
        """The SVM that training would fit, with the rules among its features."""

        def fit() -> _Packed:
            from tr_engine.cascade.fitting import fit_cascade

            svm = fit_cascade(self._ledger.runtime, self.task, self._lessons[0], design).svm
            return {
                name: (it.dtype.str, it.shape, it.tobytes()) for name, it in (svm.to_arrays() if svm else {}).items()
            }

        stored = self._ledger.remember(f"{self.task.name} fitted {design}", _Packed, fit)
        return {name: np.frombuffer(data, kind).reshape(shape) for name, (kind, shape, data) in stored.items()}

    @cached_property
    def _lessons(self) -> tuple[Sequence[Cases], bool]:
        found = []
        for note, corpus in self._ledger.notes.items():
            for cases in self.task.cases(self._ledger.runtime, note):
                cases.ranks = cases.ranks and corpus.ranks
                found.append(cases)
        lessons = self.task.lessons(found)
        return lessons or found, bool(lessons)

    @cached_property
    def _ranked(self) -> list[Cases]:
        return [cases for cases in self._lessons[0] if cases.ranks]

    def _index(self) -> _Index:
        number = {note: number for number, note in enumerate(self._ledger.notes)}
        batches = [cases.batch for cases in self._ranked]
        sites = Sites.of([(number[it.note], self.task.places(one)) for it in batches for one in it.instances])
        gold = Column.of(tuple(sorted(right)) for cases in self._ranked for right in cases.gold)
        runtime, labels = self._ledger.runtime, self.task.labels_in(self._runtime.pack)
        allowed = (self.task.allowed(runtime, it.instances) or [labels] * len(it) for it in batches)
        return _Index(sites, gold, Column.of(tuple(sorted(it)) for some in allowed for it in some), self._lessons[1])

    def _verdicts(self, rule: Rule) -> _Verdicts:
        return [
            (label, zlib.compress(mask.to_bytes((mask.bit_length() + 7) // 8, "little"), 1))
            for _, label, mask in fire(self.task, [rule], self.batch)
        ]

    def _held_out(self, design: Design) -> tuple[Column, Column]:
        from tr_engine.cascade.fitting import held_out_answers

        folds = held_out_answers(self._runtime, self.task, self._lessons[0], design)
        # The SVM needed most facts, and the next edit may ask about any.
        for fact in self.facts:
            self.batch.stored(fact)
        answers = {key: (fold, labels) for fold, held_out in enumerate(folds) for key, labels in held_out.items()}
        ordered = [answers[id(cases)] for cases in self._ranked]
        return (
            Column.of(label for _, labels in ordered for label in labels),
            Column.of(fold for fold, labels in ordered for _ in labels),
        )
