"""Instances that are judged together. Sets of them are bitsets, so a rule costs a few ANDs."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from tr_engine.language.facts import Fact, Mount, Vocabulary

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
        self._parts: dict[Mount, tuple[Batch, list[int]]] = {}

    def __len__(self) -> int:
        return len(self.instances)

    def column(self, fact: Fact) -> list[Any]:
        """The fact's value for each instance."""
        if (column := self._columns.get(fact)) is None:
            if fact.mount and fact.inner:
                part, places = self.part(fact.mount)
                column = list(map(part.column(fact.inner).__getitem__, places))
            else:
                compute, note = fact.compute, self.note
                column = [compute(note, instance) for instance in self.instances]
            self._columns[fact] = column
        return column

    def beside(self, instances: Sequence[Any]) -> "Batch":
        """A batch of other instances that are made of the same parts."""
        return Batch(self.facts, self.note, instances)

    def meeting(self, fact: Fact, test: Callable[["Batch"], int]) -> int:
        """The instances that meet a test of one fact."""
        return test(self)

    def part(self, mount: Mount) -> tuple["Batch", list[int]]:
        """The distinct parts under a mount, and which of them each instance has."""
        if mount not in self._parts:
            picked = list(map(mount.pick, self.instances))
            distinct = {id(item): item for item in picked}
            place = {key: index for index, key in enumerate(distinct)}
            self._parts[mount] = (
                Batch(mount.facts, self.note, list(distinct.values())),
                [place[id(it)] for it in picked],
            )
        return self._parts[mount]

    def by_value(self, fact: Fact) -> dict[Any, int]:
        """The instances that have each value of the fact."""
        index: dict[Any, int] | None = self.memo.get(fact)
        if index is None:
            index, bit = {}, 1
            for value in self.column(fact):
                index[value] = index.get(value, 0) | bit
                bit <<= 1
            self.memo[fact] = index
        return index

    def by_key(self, fact: Fact, keys: Keys) -> dict[Any, int]:
        """The instances under each key that `keys` finds in their value."""
        index: dict[Any, int] | None = self.memo.get((fact, keys))
        if index is None:
            index = {}
            for value, mask in self.by_value(fact).items():
                for key in keys(value):
                    index[key] = index.get(key, 0) | mask
            self.memo[fact, keys] = index
        return index
