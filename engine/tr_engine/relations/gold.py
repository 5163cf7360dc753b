"""A labelled note as the stage will meet it, and its gold links in text order."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.document import Document, Event
from tr_engine.events.stage import EventStage
from tr_engine.mentions.ends import End
from tr_engine.times.stage import TimeStage

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack
    from tr_engine.cascade.task import Place
    from tr_engine.runtime import Runtime


def draft_of(runtime: "Runtime", note: Note, marks: Collection["Place"] = ()) -> Note:
    """A labelled note with its mentions but none of their days, as the time and event stages would leave it.

    Any of `marks` that is no mention becomes an event without a type.
    """
    labelled = note.document
    known = {(mention.start, mention.end) for mention in labelled.mentions()}
    times = [replace(it, day=None, offset=None) for it in labelled.times]
    events = [
        Event(it.id, it.start, it.end, it.text, it.type, polarity=it.polarity, modality=it.modality)
        for it in labelled.events
    ]
    events += [Event(f"at{a}", a, b, labelled.text[a:b]) for a, b in marks if (a, b) not in known]
    draft = note.with_document(
        replace(labelled, times=times, events=events, links=[], layers={"times", "events"}, origin=None)
    )
    for stage in (TimeStage, EventStage):
        stage(runtime).annotate(draft)
    return draft


def gold_links(note: Note, ends: Collection[End]) -> dict[tuple[int, int], str]:
    """The typed links between spans, keyed by the indexes of their ends in text order. The first of two wins."""
    index = {end.mention.id: end.index for end in ends}
    relations = note.pack.settings.relations
    links: dict[tuple[int, int], str] = {}
    for link in note.document.links:
        one, other = index.get(link.from_id), index.get(link.to_id)
        if one is not None and other is not None and one != other and link.type in relations:
            label = link.type if one < other else relations[link.type].inverse
            links.setdefault((min(one, other), max(one, other)), label)
    return links


def accepted(pack: "Pack", document: Document, label: str) -> frozenset[str]:
    """The verdicts that are right for a gold label: against coarse gold, all that merge to it."""
    if not document.coarse:
        return frozenset([label])
    relations = pack.settings.relations
    return frozenset(name for name, relation in relations.items() if relation.merge == relations[label].merge)
