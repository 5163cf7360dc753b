"""A batch: the instances of one note, such as its events or its pairs, on which rules are tested together.

A set of instances is an int with a bit for each, so a rule costs a few ANDs. A part is what `Vocabulary.mount` picks
out of an instance, such as the first end of a pair.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import compress, islice, repeat
from typing import Any, TypeVar

from tr_engine.language.facts import Fact, Mount, Vocabulary
from tr_learners.bitsets import bits, selectors

Keys = Callable[[Any], Iterable[Hashable]]
T = TypeVar("T")

_CHUNK = 2000


def chunks(instances: Iterable[T]) -> Iterator[list[T]]:
    """Instances in runs that are short enough for one batch, so that memory and bitsets stay small."""
    stream = iter(instances)
    while chunk := list(islice(stream, _CHUNK)):
        yield chunk


class Batch:
    """Instances of one note. Each fact is computed once for all of them, when it is first asked for."""

    def __init__(self, facts: Vocabulary, note: Any, instances: Sequence[Any]) -> None:
        self.facts = facts
        self.note = note
        self.instances = instances
        self.everyone = (1 << len(instances)) - 1
        #: What has been worked out from the columns: the answers to tests, features, the swapped batch.
        self.memo: dict[Hashable, Any] = {}
        self._columns: dict[Fact, list[Any]] = {}
        self._parts: dict[Mount, tuple[Batch, Sequence[int]]] = {}

    def __len__(self) -> int:
        return len(self.instances)

    def column(self, fact: Fact) -> list[Any]:
        """The fact's value for each instance."""
        if (column := self._columns.get(fact)) is None:
            if fact.mount and fact.inner:
                part, places = self.part(fact.mount)
                column = list(map(part.column(fact.inner).__getitem__, places))
            else:
                column = list(map(fact.compute, repeat(self.note), self.instances))
            self._columns[fact] = column
        return column

    def values(self, fact: Fact, places: Sequence[int] | None) -> Iterable[Any]:
        """The fact's value for the instances at `places`, or for all."""
        if places is None:
            return self.column(fact)
        if (column := self._columns.get(fact)) is not None:
            return map(column.__getitem__, places)
        return map(fact.compute, repeat(self.note), map(self.instances.__getitem__, places))

    def beside(self, instances: Sequence[Any]) -> "Batch":
        """A batch of other instances of the same note and vocabulary."""
        return Batch(self.facts, self.note, instances)

    def meeting(self, fact: Fact, test: Callable[["Batch"], int]) -> int:
        """The bitset of instances that pass a test of one fact. A part that several share is tested once."""
        if not (fact.mount and fact.inner):
            return test(self)
        part, places = self.part(fact.mount)
        met = part.meeting(fact.inner, test)
        if not met or isinstance(places, range):
            return met
        holders: list[int] | None = self.memo.get(fact.mount)
        if holders is None:
            holders = self.memo[fact.mount] = [0] * len(part)
            for place, bit in zip(places, bits(len(self)), strict=False):
                holders[place] |= bit
        return sum(compress(holders, selectors(met)))

    def part(self, mount: Mount) -> tuple["Batch", Sequence[int]]:
        """A batch of the distinct parts under a mount, and each instance's place in it: a range if none is shared."""
        if mount not in self._parts:
            picked = list(map(mount.pick, self.instances))
            distinct = {id(item): item for item in picked}
            place = {key: index for index, key in enumerate(distinct)}
            places = range(len(picked)) if len(distinct) == len(picked) else [place[id(it)] for it in picked]
            self._parts[mount] = Batch(mount.facts, self.note, list(distinct.values())), places
        return self._parts[mount]

    def by_value(self, fact: Fact) -> dict[Any, int]:
        """For each value of the fact, the bitset of instances that have it."""
        index: dict[Any, int] | None = self.memo.get(fact)
        if index is None:
            column = self.column(fact)
            index = self.memo[fact] = dict.fromkeys(column, 0)
            if len(index) == 1:
                index[column[0]] = self.everyone
            else:
                for value, bit in zip(column, bits(len(column)), strict=False):
                    index[value] |= bit
        return index

    def by_key(self, fact: Fact, keys: Keys) -> dict[Any, int]:
        """For each key that `keys` finds in the fact's values, such as a word, the bitset of instances that have it."""
        index: dict[Any, int] | None = self.memo.get((fact, keys))
        if index is None:
            index = self.memo[fact, keys] = {}
            for value, mask in self.by_value(fact).items():
                for key in keys(value):
                    index[key] = index[key] | mask if key in index else mask
        return index
