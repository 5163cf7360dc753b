"""Teaching the relation classifier about events that come with no type."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Cases
from tr_engine.document import Document
from tr_engine.mentions.classes import nature_of
from tr_engine.mentions.ends import End
from tr_engine.relations.days import category_of
from tr_engine.relations.pair_batch import PairBatch
from tr_engine.relations.pairs import Pair

_WEIGHT = 0.2


def links_are_sets(document: Document) -> bool:
    """Whether its links come from sets of simultaneous events, as those of MACCROBAT do."""
    return document.coarse and not document.links_complete


def with_untyped(all_cases: Sequence[Cases]) -> Sequence[Cases]:
    """The cases to teach. Sets from an `--also` corpus are taught with their types hidden.

    Nine in ten of their links are OVERLAP, which would drown what the main corpus says of typed events. The main
    corpus is then taught both ways, so that having no type does not itself come to mean OVERLAP.
    """
    typed = [it for it in all_cases if it.ranks or not links_are_sets(it.batch.note.document)]
    return all_cases if len(typed) == len(all_cases) else [*typed, *map(_untyped, all_cases)]


def _untyped(cases: Cases) -> Cases:
    batch, note = cases.batch, cases.batch.note
    if "untyped" not in batch.memo:
        bare = {end: _bare(note, end) for pair in batch.instances for end in (pair.e1, pair.e2)}
        batch.memo["untyped"] = PairBatch(note, [Pair(note, bare[it.e1], bare[it.e2]) for it in batch.instances])
    return Cases(batch.memo["untyped"], cases.gold, cases.taught, ranks=False, weight=_WEIGHT)


def _bare(note: Note, end: End) -> End:
    if end.is_time:
        return end
    bare = copy(end)
    bare.mention = replace(end.mention, type=None)
    bare.nature = nature_of(note, end.kind, note.parse.pos[end.word])
    bare.category = category_of(note, bare)
    return bare
