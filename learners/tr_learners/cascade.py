"""The rules-first cascade, whatever the rules and the fallback are. The engine and `CascadeClassifier` both run it.

Rules are measured with `tallies`, then gated and ordered by `ranking`. `deciders` gives each instance to the first rule
that applies, and the fallback takes the rest, with `verdict_features` among its own.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from tr_learners.bitsets import members
from tr_learners.ranking import Tally

Rule = TypeVar("Rule", bound=Hashable)
Label = TypeVar("Label", bound=Hashable)
Key = TypeVar("Key")


class Firing(NamedTuple, Generic[Rule, Label]):
    """A rule's verdict, and the bitset of instances that it gives it for."""

    rule: Rule
    label: Label
    mask: int


def tallies(
    rules: Iterable[Rule], batches: Iterable[tuple[Iterable[Firing[Rule, Label]], Mapping[Label, int]]]
) -> dict[Rule, Tally]:
    """How often each rule applies and is right. A batch is its firings, and the bitset where each label is right."""
    counts = {rule: [0, 0] for rule in rules}
    for firings, right in batches:
        for rule, label, mask in firings:
            counts[rule][0] += mask.bit_count()
            counts[rule][1] += (mask & right.get(label, 0)).bit_count()
    return {rule: Tally(*count) for rule, count in counts.items()}


def first_applicable(firings: Iterable[tuple[Key, int]]) -> Iterator[tuple[Key, int]]:
    """Given rules in rank order with the bitsets that they apply to, the bitset that each decides."""
    decided = 0
    for key, mask in firings:
        if fresh := mask & ~decided:
            decided |= fresh
            yield key, fresh


def deciders(firings: Iterable[Firing[Rule, Label]], count: int) -> Iterator[tuple[Rule, Label, Iterator[int]]]:
    """Each rule that decides some of `count` instances, with its label and their places. It stops when none is left."""
    for (rule, label, _), mask in first_applicable((firing, firing.mask) for firing in firings):
        yield rule, label, members(mask)
        if not (count := count - mask.bit_count()):
            return


def verdict_features(rule: str, label: object) -> tuple[str, str]:
    """A rule's verdict counts twice for the fallback: as its own, and as one of all the rules that say so."""
    return f"rule {rule} gives {label}", f"a rule gives {label}"
