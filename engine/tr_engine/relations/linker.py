"""The predictor: it classifies given pairs, or finds the related pairs and classifies those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Cascade, Decision
from tr_engine.language.batch import Batch, chunks
from tr_engine.mentions.ends import End
from tr_engine.relations.candidates import candidates
from tr_engine.relations.identifier import Identifier
from tr_engine.relations.link_tasks import RELATION
from tr_engine.relations.pair_batch import PairBatch
from tr_engine.relations.pairs import GROUPS, Pair
from tr_engine.relations.thresholds import THRESHOLDS

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

_LOWEST = (min(THRESHOLDS),) * len(GROUPS)
_CONFIDENCE_SHARE = 0.6


class Proposal(NamedTuple):
    """A link that is kept if its score reaches the threshold of its group."""

    pair: Pair
    decision: Decision
    score: float


@dataclass
class Linker:
    """A relation cascade and an identifier. A pair that nothing decides has a decision with no label."""

    relation: Cascade
    identifier: Identifier

    @classmethod
    def of(cls, runtime: "Runtime") -> "Linker":
        """The linker in a runtime's model."""
        return runtime.built("linker", lambda: cls(runtime.cascade(RELATION), Identifier.of(runtime)))

    def classify(self, note: Note, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Decision]]:
        """The relation of each pair. Pairs must be in text order."""
        for chunk in chunks(pairs):
            yield from zip(chunk, self.relation.decide(RELATION.batch(note, chunk)), strict=True)

    def find(self, note: Note, ends: Sequence[End]) -> Iterator[tuple[Pair, Decision]]:
        """The related pairs among a note's ends, each with its relation."""
        for chunk in chunks(candidates(note, ends, self.identifier.settings.candidates)):
            for pair, decision, _ in self.proposals(PairBatch(note, chunk), self.identifier.thresholds):
                yield pair, decision

    def proposals(self, batch: Batch, thresholds: Sequence[float] = _LOWEST) -> list[Proposal]:
        """The candidates whose score reaches their group's threshold. By default, all that any threshold would keep."""
        bars = np.array([thresholds[pair.group] for pair in batch.instances])
        margins = self.identifier.margins(batch)
        places = np.flatnonzero(margins + _worth(1.0) >= bars).tolist()
        decisions = self.relation.decide(batch, places=places)
        proposed = [
            Proposal(
                batch.instances[place], decisions[place], margins.item(place) + _worth(decisions[place].confidence)
            )
            for place in places
        ]
        return [it for it in proposed if it.decision.label and it.score >= thresholds[it.pair.group]]


def _worth(confidence: float) -> float:
    """What the confidence of its relation adds to a link's score, since a wrongly labelled link is no use."""
    return _CONFIDENCE_SHARE * (confidence - 0.5)
