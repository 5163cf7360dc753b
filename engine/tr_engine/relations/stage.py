"""The stage that links events and times."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.stage import Stage
from tr_engine.document import Link
from tr_engine.relations.consistency import agreeing
from tr_engine.relations.days import dated_ends
from tr_engine.relations.given import classify_given, fill
from tr_engine.relations.link_tasks import IDENTIFICATION, RELATION
from tr_engine.relations.linker import Linker
from tr_engine.relations.section_time import SECTION_TIME, decide_timings, linked_clocks, offer_section_times, timings
from tr_engine.relations.settings import CHOICES, LinkSettings

if TYPE_CHECKING:
    from tr_engine.cascade.training import Training


class RelationStage(Stage):
    """Finds a note's links, or gives a type to those that it came with."""

    name = "relations"
    tasks = (SECTION_TIME, RELATION, IDENTIFICATION)
    settings = tuple(CHOICES)

    def annotate(self, note: Note) -> None:
        document, runtime = note.document, self.runtime
        is_given = document.has("links")
        if is_given and all(link.type for link in document.links):
            return
        ends = dated_ends(note)
        offer_section_times(runtime, note, ends)
        if is_given:
            classify_given(runtime, note, ends)
            return
        links = [
            fill(note, Link(pair.e1.mention.id, pair.e2.mention.id), decision)
            for pair, decision in Linker.of(runtime).find(note, ends)
        ]
        if (part := runtime.part(SECTION_TIME)) and part.extra.get("writes_links"):
            section_times = decide_timings(runtime, note, timings(note, ends))
            links += [fill(note, Link(it.end.mention.id, it.clock), decision) for it, decision in section_times]
        document.links = agreeing(document, [link for link in links if link.type], note.pack.settings.relations)
        document.layers.add("links")

    @classmethod
    def train(cls, training: "Training") -> None:
        from tr_engine.relations.fitting import fit_linker, linked_note

        runtime, settings = training.runtime, LinkSettings.read(training.settings)
        training.fit(SECTION_TIME)
        if SECTION_TIME.name in training.fitted and (part := runtime.part(SECTION_TIME)):
            # Links to the document's times are written only where the corpus has one for most events.
            links = sum(len(linked_clocks(note)) for note in training.notes)
            events = sum(len(note.document.events) for note in training.notes)
            runtime.revise(SECTION_TIME, replace(part, extra={"writes_links": 2 * links > events}))
        notes = [
            linked_note(runtime, note, settings.candidates, corpus.ranks)
            for note, corpus in training.corpus_of.items()
            if note.document.links
        ]
        if not any(it.relation for it in notes):
            return
        linker = fit_linker(runtime, notes, training.design(RELATION), settings)
        training.keep_cascade(linker.relation, [cases for it in notes for cases in it.relation])
        if complete := [cases for it in notes for cases in it.identification]:
            training.keep_cascade(linker.identifier.cascade, complete, linker.identifier.kernel_arrays())
