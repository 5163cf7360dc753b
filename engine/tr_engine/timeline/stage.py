from tr_engine.analysis.note import Note
from tr_engine.stage import Stage
from tr_engine.timeline.graph import NoteGraph


class TimelineStage(Stage):
    name = "timeline"

    def annotate(self, note: Note) -> None:
        document = note.document
        if not note.links_given:
            graph = NoteGraph(document, note.pack.settings.relations)
            kept = {id(it) for it in sorted(document.links, key=lambda it: -(it.confidence or 0)) if graph.link(it)}
            document.links = [it for it in document.links if id(it) in kept]
