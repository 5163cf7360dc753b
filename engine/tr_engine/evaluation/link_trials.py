"""A gold document as a test for many linkers. Its pairs and their facts are worked out once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.document import Document, Link
from tr_engine.evaluation.link_scores import in_text_order, own_places
from tr_engine.evaluation.settings import Setting, question
from tr_engine.language.batch import Batch, chunks
from tr_engine.mentions.ends import End
from tr_engine.relations.candidates import candidates
from tr_engine.relations.gold import accepted
from tr_engine.relations.link_tasks import RELATION, labelled_ends
from tr_engine.relations.linker import Linker
from tr_engine.relations.pairs import Pair
from tr_engine.relations.thresholds import Trials
from tr_engine.runtime import Runtime


class Proposal(NamedTuple):
    """A link that is kept if its margin reaches the threshold of its group."""

    link: Link
    margin: float
    group: int


class LinkTest:
    """The linkers see what `evaluate` shows a model, and never the gold document."""

    def __init__(self, runtime: Runtime, gold: Document, scheme: str) -> None:
        self.runtime, self.gold, self.scheme = runtime, gold, scheme
        self.places = own_places(gold)
        ordered = in_text_order(gold.links, self.places, runtime.pack.settings.relations)
        self.labels = {(one[2], other[2]): label for (one, other), (label, _) in ordered.items()}
        #: Those that have been made so far.
        self.batches: list[Batch] = []

    def classified(self, linker: Linker) -> list[Link]:
        """The first setting: a label for each gold-linked pair."""
        return [
            _link(pair, decision)
            for batch in self._given
            for pair, decision in zip(batch.instances, linker.relation.decide(batch), strict=True)
        ]

    def proposed(self, linker: Linker) -> list[Proposal]:
        """The second setting: each candidate that some threshold would keep. None where gold links are a selection."""
        return [
            Proposal(_link(pair, decision), margin, pair.group)
            for batch in (self._candidates if self.gold.links_complete else ())
            for pair, decision, margin in linker.proposals(batch)
        ]

    def add_trials(self, proposals: Sequence[Proposal], trials: Trials) -> None:
        """Add what thresholds are tuned on."""
        if self.gold.links_complete:
            trials.gold.update(self.labels.values())
        for link, margin, group in proposals:
            wanted = self.labels.get((link.from_id, link.to_id))
            trials.margins.append(margin)
            trials.groups.append(group)
            trials.labels.append(str(link.type))
            trials.right.append(wanted is not None and link.type in accepted(self.runtime.pack, self.gold, wanted))

    @cached_property
    def _given(self) -> list[Batch]:
        note, ends = self._asked("pairs")
        by_id = {end.mention.id: end for end in ends}
        pairs = (sorted(map(by_id.__getitem__, ids), key=lambda end: end.index) for ids in self.labels if ends)
        return self._batched(note, (Pair(note, one, other) for one, other in pairs))

    @cached_property
    def _candidates(self) -> list[Batch]:
        note, ends = self._asked("mentions")
        return self._batched(note, candidates(note, ends, self.scheme))

    def _asked(self, setting: Setting) -> tuple[Note, list[End]]:
        [note] = self.runtime.corpus_notes([question(self.gold, setting, self.runtime.pack.settings.relations)])
        return note, labelled_ends(self.runtime, note)

    def _batched(self, note: Note, pairs: Iterable[Pair]) -> list[Batch]:
        made: list[Batch] = [RELATION.batch(note, chunk) for chunk in chunks(pairs)]
        self.batches += made
        return made


def _link(pair: Pair, decision: Decision) -> Link:
    return Link(pair.e1.mention.id, pair.e2.mention.id, decision.label, decision.confidence, decision.source)
