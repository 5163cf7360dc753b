"""The cases of one task in a corpus. Notes are analysed only for what the shelf does not hold."""

import zlib
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain

import numpy as np
from msgspec import Struct

from tr_engine.cascade.firing import fire_lazily, swapped
from tr_engine.cascade.ledger import with_spares
from tr_engine.cascade.model import Design
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import Cases, Task
from tr_engine.document import Document
from tr_engine.evaluation.ranking.columns import Column, CorpusBatch, Splice
from tr_engine.evaluation.ranking.evidence import Baseline, Evidence, Use
from tr_engine.evaluation.ranking.shelf import Shelf
from tr_engine.evaluation.ranking.sites import Sites
from tr_engine.language import syntax
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact
from tr_engine.language.rule import Rule
from tr_engine.runtime import Runtime
from tr_engine.support.cache import digest
from tr_learners.bitsets import mask_of_flags

#: A rule's verdicts, each with its compressed bitset.
_Verdicts = dict[str, bytes]

#: On this many cases or more, the SVM that rules are compared with stands until edits have touched the notes of this
#: share of them.
_MANY_CASES, _DRIFT = 100, 0.75


class _Index(Struct):
    sites: Sites
    gold: Column
    allowed: Column
    #: Training on the corpus would fit this task, and would leave out the cases of these notes.
    trains: bool
    left_out: set[int]


class CaseTable:
    """A task's cases, their facts, and the verdicts of rules and of the features-only SVM on them."""

    def __init__(self, runtime: Runtime, shelf: Shelf, task: Task) -> None:
        self.task = task
        self._runtime = runtime
        self._shelf = shelf
        self._cases: dict[int, list[Cases]] = {}
        self._index = index = self._indexed()
        self.sites, self.gold, self.trains = index.sites, index.gold, index.trains
        #: How many cases each note has.
        self.counts = np.bincount(self.sites.documents, minlength=len(shelf.documents)).tolist()
        probe = runtime.note(Document("", ""))
        self.batch = CorpusBatch(task.facts, probe, self.sites.count, partial(self._column, False))
        self.batch.memo["swapped"] = CorpusBatch(task.facts, probe, self.sites.count, partial(self._column, True))

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts that any rule may use with nothing more installed."""
        layered = (fact for fact in self.task.facts.concrete() if fact.layer not in OPTIONAL_LAYERS)
        return [fact for fact in layered if not fact.layer or self.batch.note.has_layer(fact.layer)]

    def right(self, label: str) -> int:
        """The cases where a label is right."""
        return self.gold.holding(label)

    def evidence(self, rules: Sequence[Rule]) -> Evidence:
        """The verdicts of these rules. Only those that are new or edited are run on every note."""
        name, keyed = f"{self.task.name} verdicts", {_key_of(rule): rule for rule in rules}
        recalled = self._shelf.recall(name, tuple[list[int], dict[str, _Verdicts]])
        stored: tuple[list[int], dict[str, _Verdicts]] = recalled.value if recalled else ([], {})
        (counts, known), touched = stored, recalled.touched if recalled else ()
        if touched:
            splice, batches = Splice.of(counts, self.counts, touched), self._batches(touched)
            known = {key: self._renewed(it, known[key], batches, splice) for key, it in keyed.items() if key in known}
        new = {key: self._verdicts(rule, [self.batch]) for key, rule in keyed.items() if key not in known}
        verdicts = {key: known[key] if key in known else _packed(new[key]) for key in keyed}
        if new or touched:
            self._shelf.store(name, (self.counts, with_spares(verdicts, known)))
        allowed = self._index.allowed
        uses = {
            rule: [
                Use(it, mask, mask & self.right(it), mask & ~allowed.holding(it))
                for it, mask in _masks(verdicts[key]).items()
            ]
            for key, rule in keyed.items()
        }
        return Evidence(self.sites, self.gold, uses, self.sites.count)

    def baseline(self, design: Design) -> Baseline | None:
        """The cross-validated features-only SVM, unless there are too few documents for one."""
        if len(set(self.sites.documents.tolist())) < 2:
            return None
        name, count = f"{self.task.name} svm {design}", self.sites.count
        recalled = self._shelf.recall(name, tuple[bytes, Column, Column])
        drift = sum(self.counts[at] for at in recalled.touched) if recalled else 0
        if recalled and (not recalled.touched or (count >= _MANY_CASES and drift <= _DRIFT * count)):
            keys, answers, folds = recalled.value
        else:
            keys, answers, folds = self.sites.packed_keys, *self._held_out(design)
            self._shelf.store(name, (keys, answers, folds))
        # A case that has come since the SVM was fitted is in no fold, and takes no part in the comparison.
        _, here, there = np.intersect1d(self.sites.keys, np.frombuffer(keys, np.int64), return_indices=True)
        take = np.full(self.sites.count, len(answers.codes))
        take[here] = there
        answers, folds = (it.joined(Column.of([None]), take) for it in (answers, folds))
        right = 0
        for code, label in enumerate(answers.values):
            right |= mask_of_flags(answers.codes == code) & self.right(str(label))
        numbered = (code for code, fold in enumerate(folds.values) if fold is not None)
        return Baseline(answers, right, [mask_of_flags(folds.codes == code) for code in numbered])

    def _cases_in(self, number: int) -> list[Cases]:
        if number not in self._cases:
            self._cases[number] = self.task.cases(self._shelf.runtime, self._shelf.note(number))
            for cases in self._cases[number]:
                cases.ranks = cases.ranks and self._shelf.ranks[number]
        return self._cases[number]

    @cached_property
    def _lessons(self) -> Sequence[Cases]:
        """The cases of every note that training would use."""
        return self.task.lessons([cases for number in self._shelf.numbers for cases in self._cases_in(number)])

    def _ranked(self, numbers: Iterable[int], left_out: set[int]) -> list[tuple[int, Cases]]:
        return [(at, it) for at in sorted(numbers) if at not in left_out for it in self._cases_in(at) if it.ranks]

    def _batches(self, numbers: Iterable[int]) -> list[Batch]:
        return [cases.batch for _, cases in self._ranked(numbers, self._index.left_out)]

    def _indexed(self) -> _Index:
        name = f"{self.task.name} cases"
        recalled = self._shelf.recall(name, _Index)
        old: _Index | None = recalled.value if recalled else None
        touched = recalled.touched if recalled else ()
        if old and not touched:
            return old
        # Whether training would use the cases can change only as the first one comes or the last one goes.
        if not (old and old.sites.count and (index := self._renewed_index(old, touched)).sites.count):
            index = self._renewed_index(None, self._shelf.numbers)
        self._shelf.store(name, index)
        return index

    def _renewed_index(self, old: _Index | None, touched: Collection[int]) -> _Index:
        shelf = self._shelf
        if old:
            trains, left_out = old.trains, old.left_out
        else:
            taught = {id(it) for it in self._lessons}
            trains = bool(taught)
            left_out = {at for at, some in self._cases.items() if trains and some and id(some[0]) not in taught}
        ranked, labels = self._ranked(touched, left_out), self.task.labels_in(self._runtime.pack)
        allowed = (self.task.allowed(shelf.runtime, it.batch.instances) or [labels] * len(it.batch) for _, it in ranked)
        sites = Sites.of([(at, self.task.places(one)) for at, it in ranked for one in it.batch.instances])
        gold = Column.of(tuple(sorted(right)) for _, it in ranked for right in it.gold)
        offered = Column.of(tuple(sorted(it)) for some in allowed for it in some)
        if old:
            was, new = (np.bincount(it.documents, minlength=len(shelf.documents)).tolist() for it in (old.sites, sites))
            take = Splice.of(was, [new[at] if at in touched else count for at, count in enumerate(was)], touched).take
            sites, gold, offered = (
                old.sites.joined(sites, take),
                old.gold.joined(gold, take),
                old.allowed.joined(offered, take),
            )
        return _Index(sites, gold, offered, trains, left_out)

    def _column(self, is_swapped: bool, fact: Fact) -> Column:
        name = f"{self.task.name} {'swapped' if is_swapped else 'fact'} {fact.name}"
        recalled = self._shelf.recall(name, tuple[list[int], Column])
        stored: tuple[list[int], Column | None] = recalled.value if recalled else ([], None)
        (counts, old), touched = stored, recalled.touched if recalled else self._shelf.numbers
        if old is not None and not touched:
            return old
        batches = (swapped(self.task, it) if is_swapped else it for it in self._batches(touched))
        column = Column.of(chain.from_iterable(batch.column(fact) for batch in batches))
        if old is not None:
            column = old.joined(column, Splice.of(counts, self.counts, touched).take)
        self._shelf.store(name, (self.counts, column))
        return column

    def _verdicts(self, rule: Rule, batches: Sequence[Batch]) -> dict[str, int]:
        """For each label that the rule gives, its cases in the batches, one after another."""
        masks, start = dict[str, int](), 0
        for batch in batches:
            for _, label, mask in fire_lazily(self.task, [rule], batch):
                masks[label] = masks.get(label, 0) | mask << start
            start += len(batch)
        return masks

    def _renewed(self, rule: Rule, stored: _Verdicts, batches: Sequence[Batch], splice: Splice) -> _Verdicts:
        old, new = _masks(stored), self._verdicts(rule, batches)
        return _packed({it: splice.mask(old.get(it, 0), new.get(it, 0)) for it in old | new})

    def _held_out(self, design: Design) -> tuple[Column, Column]:
        from tr_engine.cascade.fitting import held_out_answers

        ranked = [cases for _, cases in self._ranked(self._shelf.numbers, self._index.left_out)]
        folds = held_out_answers(self._runtime, self.task, self._lessons or ranked, design)
        # The SVM needed most facts, and the next edit may ask about any.
        for fact in self.facts:
            self.batch.stored(fact)
        answers = {key: (fold, labels) for fold, held_out in enumerate(folds) for key, labels in held_out.items()}
        ordered = [answers[id(cases)] for cases in ranked]
        return (
            Column.of(label for _, labels in ordered for label in labels),
            Column.of(fold for fold, labels in ordered for _ in labels),
        )


def _key_of(rule: Rule) -> str:
    """What changes with a rule and the lists that it names. The shelf watches those that its facts read."""
    named = (it.name for test in rule.tests for it in test.operands if isinstance(it, syntax.Name))
    return digest(rule.name, rule.block.digest, *rule.digests_of(named))


def _packed(masks: dict[str, int]) -> _Verdicts:
    sized = ((label, mask.to_bytes((mask.bit_length() + 7) // 8, "little")) for label, mask in sorted(masks.items()))
    return {label: zlib.compress(data, 1) for label, data in sized if data}


def _masks(verdicts: _Verdicts) -> dict[str, int]:
    return {label: int.from_bytes(zlib.decompress(packed), "little") for label, packed in verdicts.items()}
