"""Applying rules to a batch, and counting how often they are right."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tr_engine.language.batch import Batch
from tr_engine.language.branches import DecisionList
from tr_engine.language.rule import Rule
from tr_learners import cascade
from tr_learners.bitsets import mask_of
from tr_learners.ranking import Tally

if TYPE_CHECKING:
    from tr_engine.cascade.task import Cases, Task

Firing = cascade.Firing[Rule, str]


def fire(task: "Task", rules: Iterable[Rule], batch: Batch) -> list[Firing]:
    """The verdicts of the rules that apply, in the order of `rules`."""
    if not task.one_by_one:
        return list(fire_lazily(task, rules, batch))
    masks = dict.fromkeys(rules, 0)
    in_order = _in_order(tuple(masks))
    for place, instance in enumerate(batch.instances):
        for rule in in_order.applying(batch.note, instance):
            masks[rule] |= 1 << place
    return [Firing(rule, task.verdict(rule.label), mask) for rule, mask in masks.items() if mask]


_in_order = lru_cache(maxsize=16)(DecisionList)


def fire_lazily(task: "Task", rules: Iterable[Rule], batch: Batch) -> Iterator[Firing]:
    """Like `fire`, for a caller that may stop before the last rule."""
    for rule in rules:
        masks = batch.memo.get(rule)
        if masks is None:
            direct = rule.holds(batch)
            masks = batch.memo[rule] = direct, rule.holds(swapped(task, batch)) & ~direct if rule.either_order else 0
        if masks[0]:
            yield cascade.Firing(rule, task.verdict(rule.label), masks[0])
        if masks[1]:
            yield cascade.Firing(rule, task.verdict(task.inverse(batch.note.pack, rule.label)), masks[1])


def swapped(task: "Task", batch: Batch) -> Batch:
    """The batch with each instance in the other order."""
    if "swapped" not in batch.memo:
        batch.memo["swapped"] = batch.beside([task.swap(instance) for instance in batch.instances])
    other: Batch = batch.memo["swapped"]
    return other


def right_for(cases: "Cases") -> dict[str, int]:
    """For each label, the bitset of cases where it is right."""
    return {label: mask_of(label in gold for gold in cases.gold) for label in set().union(*cases.gold)}


def tally(task: "Task", rules: Sequence[Rule], all_cases: Iterable["Cases"]) -> dict[str, Tally]:
    """How often each rule applies and is right, by name."""
    batches = ((fire(task, rules, cases.batch), right_for(cases)) for cases in all_cases)
    return {rule.name: counted for rule, counted in cascade.tallies(rules, batches).items()}
