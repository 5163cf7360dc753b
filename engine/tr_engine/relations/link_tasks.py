"""The two decisions about a pair: whether it is related, and how. Both are made by `link` rules and an SVM."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.task import Cases, Place, Task
from tr_engine.dating.stage import TimelineStage
from tr_engine.language.batch import Batch, chunks
from tr_engine.language.rule import NONE, BlockKind, Rule
from tr_engine.mentions.ends import End
from tr_engine.relations.candidates import candidates
from tr_engine.relations.days import dated_ends
from tr_engine.relations.designs import IDENTIFICATION_DESIGN, RELATION_DESIGN
from tr_engine.relations.facts import PAIR_FACTS
from tr_engine.relations.gold import accepted, draft_of, gold_links
from tr_engine.relations.pair_batch import PairBatch
from tr_engine.relations.pairs import GROUPS, Pair
from tr_engine.relations.section_time import offer_section_times
from tr_engine.relations.settings import LinkSettings
from tr_engine.relations.untyped import links_are_sets, with_untyped

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack
    from tr_engine.runtime import Runtime

RELATED = "RELATED"

_NEGATIVES_PER_LINK = 10
_NEGATIVES_KEPT = 50


def labelled_ends(runtime: "Runtime", note: Note, marks: Sequence[Place] = ()) -> list[End]:
    """The ends of a labelled note or an example, as the stage would see them."""
    draft = draft_of(runtime, note, marks)
    TimelineStage(runtime).annotate(draft)
    ends = dated_ends(draft)
    offer_section_times(runtime, note, ends)
    return ends


class LinkTask(Task):
    """What the two tasks have in common."""

    facts = PAIR_FACTS
    groups = GROUPS
    reversible = True
    asked_of = "candidate pairs: near mentions in a sentence, and the main ones of sentences up to two apart"
    needs_parser = True

    @property
    def keyword(self) -> str:
        return "link"

    def block_kind(self, pack: "Pack") -> BlockKind:
        return BlockKind(self.keyword, [*pack.settings.relations, NONE], self.facts, reversible=True)

    def instances(self, runtime: "Runtime", note: Note) -> Sequence[Pair]:
        return list(candidates(note, labelled_ends(runtime, note), self._scheme(runtime)))

    def _scheme(self, runtime: "Runtime") -> str:
        return LinkSettings.of(runtime.part(IDENTIFICATION)).candidates

    def batch(self, note: Note, instances: Sequence[Pair]) -> PairBatch:
        return PairBatch(note, instances)

    def places(self, instance: Pair) -> Sequence[Place]:
        return [(end.mention.start, end.mention.end) for end in (instance.e1, instance.e2)]

    def group(self, note: Note, instance: Pair) -> int:
        return instance.group

    def swap(self, instance: Pair) -> Pair:
        return instance.swapped()

    def inverse(self, pack: "Pack", label: str) -> str:
        return label if label == NONE else pack.settings.relations[label].inverse

    def example_instances(self, runtime: "Runtime", note: Note, marks: Sequence[Place]) -> Sequence[Pair]:
        """The mentions with the ids e1 and e2, or else the first and the last that are marked."""
        ends = labelled_ends(runtime, note, marks)
        named = [end for end in ends if end.mention.id in ("e1", "e2")]
        chosen = named if len(named) == 2 else ends
        return [Pair(note, chosen[0], chosen[-1])] if len(chosen) > 1 else []


class Relation(LinkTask):
    """Which relation holds in a pair that is known to be related."""

    name = "relation"
    design = RELATION_DESIGN

    def labels_in(self, pack: "Pack") -> Sequence[str]:
        return list(pack.settings.relations)

    def rules(self, pack: "Pack", profile: str) -> list[Rule]:
        return [rule for rule in super().rules(pack, profile) if self.owns(rule)]

    def owns(self, rule: Rule) -> bool:
        return rule.label != NONE

    def final(self, runtime: "Runtime", batch: Batch) -> Decision | None:
        return super().final(runtime, batch) if _is_linked(batch) else None

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        return self.cases_among(note, labelled_ends(runtime, note)) if note.document.links else []

    def lessons(self, cases: Sequence[Cases]) -> Sequence[Cases]:
        return with_untyped(cases)

    def cases_among(self, note: Note, ends: Sequence[End]) -> list[Cases]:
        """The gold-linked pairs, in text order."""
        document, links = note.document, gold_links(note, ends)
        if links_are_sets(document):
            # Most pairs in one of MACCROBAT's sets of simultaneous events have no wording that relates them.
            links = {(a, b): label for (a, b), label in links.items() if ends[b].sentence - ends[a].sentence <= 1}
        return [
            Cases(
                self.batch(note, [Pair(note, ends[a], ends[b]) for a, b in keys]),
                [accepted(note.pack, document, links[key]) for key in keys],
                [(links[key],) for key in keys],
            )
            for keys in chunks(sorted(links))
        ]


class Identification(LinkTask):
    """Whether a candidate pair is related. Every rule that gives a relation says that it is."""

    name = "identification"
    labels = (RELATED, NONE)
    design = IDENTIFICATION_DESIGN

    def owns(self, rule: Rule) -> bool:
        return rule.label == NONE

    def verdict(self, label: str) -> str:
        return NONE if label == NONE else RELATED

    def final(self, runtime: "Runtime", batch: Batch) -> Decision:
        (decision,), label = self.decide(runtime, batch), RELATED if _is_linked(batch) else NONE
        if decision.rule and decision.label != label:
            return Decision(label, 1.0, "the check that links agree with the dates and with surer links")
        return decision._replace(label=label)

    def cases(self, runtime: "Runtime", note: Note) -> list[Cases]:
        if not (note.document.links and note.document.links_complete):
            return []
        return self.cases_among(note, labelled_ends(runtime, note), self._scheme(runtime))

    def cases_among(self, note: Note, ends: Sequence[End], scheme: str) -> list[Cases]:
        """The candidates of a note whose links are complete."""
        links = gold_links(note, ends)
        if not (links and note.document.links_complete):
            return []
        return [
            Cases(
                self.batch(note, pairs),
                [(RELATED if (pair.e1.index, pair.e2.index) in links else NONE,) for pair in pairs],
            )
            for pairs in chunks(_pruned(candidates(note, ends, scheme), links))
        ]


def _is_linked(batch: Batch) -> bool:
    """Whether the note has a link between the batch's one pair."""
    (pair,) = batch.instances
    return any({it.from_id, it.to_id} == {pair.e1.mention.id, pair.e2.mention.id} for it in batch.note.document.links)


def _pruned(pairs: Iterable[Pair], links: Mapping[tuple[int, int], str]) -> list[Pair]:
    """The pairs without the most distant negatives, where these far outnumber the links."""
    pairs = list(pairs)
    negatives = sorted((it for it in pairs if (it.e1.index, it.e2.index) not in links), key=lambda it: it.distance)
    dropped = set(negatives[max(_NEGATIVES_KEPT, _NEGATIVES_PER_LINK * len(links)) :])
    return [pair for pair in pairs if pair not in dropped]


RELATION = Relation()
IDENTIFICATION = Identification()
