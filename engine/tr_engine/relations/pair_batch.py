"""A batch of pairs that works out each fact about a mention once, whichever end of whichever pair it is."""

from collections.abc import Sequence
from typing import Any

from tr_engine.analysis.note import Note
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact, Mount
from tr_engine.relations.facts import PAIR_FACTS
from tr_engine.relations.pair_facts import LINKED_END_FACTS
from tr_engine.relations.pairs import Pair


class PairBatch(Batch):
    """Pairs, and one batch of their `ends`, which the swapped batch and any selection of it share."""

    def __init__(self, note: Note, pairs: Sequence[Pair], ends: Batch | None = None) -> None:
        super().__init__(PAIR_FACTS, note, pairs)
        if ends is None:
            ends = Batch(LINKED_END_FACTS, note, list({end: None for pair in pairs for end in (pair.e1, pair.e2)}))
        self.ends = ends

    def beside(self, instances: Sequence[Pair]) -> "PairBatch":
        return PairBatch(self.note, instances, self.ends)

    def selection(self, places: Sequence[int]) -> "PairBatch":
        """Some of the pairs, with what is already known of them."""
        some = self.beside([self.instances[place] for place in places])
        some._columns = {
            fact: list(map(column.__getitem__, places)) for fact, column in self._columns.items() if not fact.mount
        }
        return some

    def part(self, mount: Mount) -> tuple[Batch, list[int]]:
        if mount not in self._parts:
            place = {end: index for index, end in enumerate(self.ends.instances)}
            self._parts[mount] = self.ends, [place[mount.pick(pair)] for pair in self.instances]
        return self._parts[mount]

    def by_value(self, fact: Fact) -> dict[Any, int]:
        if fact.mount and fact.inner and fact not in self.memo:
            index: dict[Any, int] = {}
            column = self.ends.column(fact.inner)
            for end, mask in self._pairs_by_end(fact.mount).items():
                value = column[end]
                index[value] = index.get(value, 0) | mask
            self.memo[fact] = index
        return super().by_value(fact)

    def _pairs_by_end(self, mount: Mount) -> dict[int, int]:
        masks: dict[int, int] = self.memo.setdefault(mount, {})
        if not masks:
            for place, end in enumerate(self.part(mount)[1]):
                masks[end] = masks.get(end, 0) | 1 << place
        return masks
