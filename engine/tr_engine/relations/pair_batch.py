"""A batch of pairs that works out each fact about a mention once, whichever end of whichever pair it is."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from tr_engine.analysis.note import Note
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Mount
from tr_engine.relations.facts import PAIR_FACTS
from tr_engine.relations.pair_facts import LINKED_END_FACTS
from tr_engine.relations.pairs import Pair

_ENDS = attrgetter("e1", "e2")


class PairBatch(Batch):
    """Pairs, and one batch of their `ends`, which the swapped batch shares."""

    def __init__(self, note: Note, pairs: Sequence[Pair], ends: Batch | None = None) -> None:
        super().__init__(PAIR_FACTS, note, pairs)
        if ends is None:
            ends = Batch(LINKED_END_FACTS, note, list(dict.fromkeys(chain.from_iterable(map(_ENDS, pairs)))))
        self.ends = ends

    def beside(self, instances: Sequence[Pair]) -> "PairBatch":
        return PairBatch(self.note, instances, self.ends)

    def part(self, mount: Mount) -> tuple[Batch, Sequence[int]]:
        if mount not in self._parts:
            place = {end: index for index, end in enumerate(self.ends.instances)}
            self._parts[mount] = self.ends, list(map(place.__getitem__, map(mount.pick, self.instances)))
        return self._parts[mount]
