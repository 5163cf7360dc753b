"""The predictor: it classifies given pairs, or finds the related pairs and classifies those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.language.batch import chunks
from tr_engine.relations.candidates import candidates
from tr_engine.relations.ends import End
from tr_engine.relations.identifier import Identifier
from tr_engine.relations.link_tasks import IDENTIFICATION, RELATION
from tr_engine.relations.pairs import Pair
from tr_engine.tasks.cascade import Cascade, Decision

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime


@dataclass
class Linker:
    """A relation cascade and an identifier. A pair that nothing decides has a decision with no label."""

    relation: Cascade
    identifier: Identifier

    @classmethod
    def of(cls, runtime: "Runtime") -> "Linker":
        """The linker in a runtime's model."""
        return runtime.built(cls, lambda: cls(runtime.cascade(RELATION), Identifier.of(runtime)))

    def classify(self, note: Note, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Decision]]:
        """The relation of each pair. Pairs must be in text order."""
        for chunk in chunks(pairs):
            yield from zip(chunk, self.relation.decide(RELATION.batch(note, chunk)), strict=True)

    def find(self, note: Note, ends: Sequence[End]) -> Iterator[tuple[Pair, Decision]]:
        """The related pairs among a note's ends, each with its relation."""
        related: list[Pair] = []
        for chunk in chunks(candidates(note, ends, self.identifier.settings.candidates)):
            related += map(chunk.__getitem__, self.identifier.related(IDENTIFICATION.batch(note, chunk)))
        return ((pair, decision) for pair, decision in self.classify(note, related) if decision.label)
