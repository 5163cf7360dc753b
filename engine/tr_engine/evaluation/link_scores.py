"""Scores for links: by label, merged to the coarse labels, and under closure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tr_engine.cascade.pack_settings import Relation
from tr_engine.document import Document, Link
from tr_engine.evaluation.closure import MERGED, Closure
from tr_engine.evaluation.counts import Confusion

#: A mention's start and end, and what tells it from another mention in the same place.
Place = tuple[int, int, str]
Pair = tuple[Place, Place]

_EXAMPLES = 3
_CONTEXT, _GAP = 25, 70


class Example(NamedTuple):
    """A pair that was labelled wrongly, with its two mentions in square brackets, and what gave the answer."""

    document: str
    text: str
    source: str | None


def own_places(document: Document) -> dict[str, Place]:
    """The place of each of a document's mentions, by id."""
    return {it.id: (it.start, it.end, it.id) for it in document.mentions()}


def in_text_order(
    links: Iterable[Link], places: Mapping[str, Place], relations: Mapping[str, Relation]
) -> dict[Pair, tuple[str, Link]]:
    """Each linked pair of spans in text order, with its label in that order. The first link of a pair stands."""
    ordered: dict[Pair, tuple[str, Link]] = {}
    for link in links:
        one, other = places.get(link.from_id), places.get(link.to_id)
        if one and other and link.type and link.type in relations:
            label = link.type if one < other else relations[link.type].inverse
            ordered.setdefault((min(one, other), max(one, other)), (label, link))
    return ordered


@dataclass
class LinkScores:
    """A system's links against the gold's, over many documents."""

    relations: Mapping[str, Relation] = field(repr=False)
    confusion: Confusion = field(default_factory=Confusion)
    #: The same for each document in turn.
    by_document: list[Confusion] = field(default_factory=list, repr=False)
    closure: Closure = field(default_factory=Closure)
    #: A few pairs for each cell of the confusion matrix that is an error.
    examples: dict[tuple[str | None, str | None], list[Example]] = field(default_factory=dict, repr=False)

    def add(
        self,
        gold: Document,
        system: Iterable[Link],
        gold_places: Mapping[str, Place],
        system_places: Mapping[str, Place],
    ) -> None:
        """Count one document. Against coarse gold, the system's labels are merged first."""
        wanted = in_text_order(gold.links, gold_places, self.relations)
        given = in_text_order(system, system_places, self.relations)
        merges, confusion = self.merges, Confusion()
        for pair in wanted | given:
            truth = wanted[pair][0] if pair in wanted else None
            label, link = given.get(pair, (None, None))
            cell = truth, merges[label] if label and gold.coarse else label
            confusion[cell] += 1
            if cell[0] != cell[1] and len(examples := self.examples.setdefault(cell, [])) < _EXAMPLES:
                examples.append(Example(gold.id, _excerpt(gold.text, pair), link.source if link else None))
        self.confusion.update(confusion)
        self.by_document.append(confusion)
        if set(merges.values()) <= set(MERGED):
            self.closure.add(*([(a, merges[it[0]], b) for (a, b), it in side.items()] for side in (wanted, given)))

    @property
    def merges(self) -> dict[str, str]:
        """The coarse label of each label."""
        coarse = {relation.merge: relation.merge for relation in self.relations.values()}
        return coarse | {name: relation.merge for name, relation in self.relations.items()}

    def measures(self) -> dict[str, float]:
        """The percentages, by name. There are none without gold links."""
        if not self.confusion.overall.gold:
            return {}
        return {
            "links_micro_f1": self.confusion.overall.f1,
            "links_macro_f1": self.confusion.macro_f1,
            "links_3way_f1": self.confusion.merged(self.merges).overall.f1,
            **({"links_closure_f1": self.closure.f1} if self.closure.gold else {}),
        }


def _excerpt(text: str, pair: Pair) -> str:
    (start, end, _), (later, last, _) = pair
    between = text[end:later]
    if len(between) > _GAP:
        between = f"{between[:_CONTEXT].rsplit(' ', 1)[0]} … {between[-_CONTEXT:].split(' ', 1)[-1]}"
    before = text[:start] if start <= _CONTEXT else text[start - _CONTEXT : start].partition(" ")[2]
    return " ".join(f"{before}[{text[start:end]}]{between}[{text[later:last]}]".split())
