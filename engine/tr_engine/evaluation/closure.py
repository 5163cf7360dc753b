"""The closure-based score of the 2012 i2b2 challenge: a link is right if the other side's links imply it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from tr_engine.cascade.pack_settings import Relation
from tr_engine.evaluation.counts import percent
from tr_engine.relations.points import PointGraph

#: The challenge reads OVERLAP as "at the same time", which makes it transitive.
MERGED = {
    "BEFORE": Relation("AFTER", "BEFORE", ["A.end < B.start"]),
    "AFTER": Relation("BEFORE", "AFTER", ["B.end < A.start"]),
    "OVERLAP": Relation("OVERLAP", "OVERLAP", ["A.start = B.start", "A.end = B.end"]),
}

#: One end, a label of `MERGED`, and the other end.
Claim = tuple[Hashable, str, Hashable]


@dataclass
class Closure:
    """Each side's links, less those that its earlier links imply, and how many of them the other side bears out."""

    gold: int = 0
    gold_verified: int = 0
    system: int = 0
    system_verified: int = 0

    def add(self, gold: Iterable[Claim], system: Iterable[Claim]) -> None:
        """Count the links of one document."""
        wanted, given = _Side(gold), _Side(system)
        self.gold += len(wanted.reduced)
        self.system += len(given.reduced)
        self.gold_verified += sum(map(given.verifies, wanted.reduced))
        self.system_verified += sum(map(wanted.verifies, given.reduced))

    @property
    def precision(self) -> float:
        return percent(self.system_verified, self.system)

    @property
    def recall(self) -> float:
        return percent(self.gold_verified, self.gold)

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


class _Side:
    """A link that contradicts earlier ones still counts, but implies nothing beyond itself."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self.graph = PointGraph(MERGED)
        self.reduced: list[Claim] = []
        self.stated: set[Claim] = set()
        for claim in claims:
            if not self.verifies(claim):
                self.reduced.append(claim)
                self.stated |= {claim, (claim[2], MERGED[claim[1]].inverse, claim[0])}
                self.graph.add(*claim)

    def verifies(self, claim: Claim) -> bool:
        return claim in self.stated or self.graph.implies(*claim)
