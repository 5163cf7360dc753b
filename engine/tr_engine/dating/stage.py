"""The last stage: it keeps the links that agree, and gives each event its day or its bounds."""

from collections.abc import Iterable

from tr_engine.analysis.note import Note
from tr_engine.cascade.stage import Stage
from tr_engine.dating.calendar import day_named
from tr_engine.dating.dating import Choices, Dating
from tr_engine.dating.graph import NoteGraph, by_confidence
from tr_engine.dating.sureness import sure_links
from tr_engine.dating.tasks import DAY, ENDING, SourceTask
from tr_engine.document import Link
from tr_engine.language.batch import chunks
from tr_engine.times.key_days import key_days


class TimelineStage(Stage):
    """Accepts, in this order: time values, what the input gave, days, ends, and found links by confidence."""

    name = "timeline"
    tasks = (DAY, ENDING)

    def annotate(self, note: Note) -> None:
        document = note.document
        graph = _graph_of(note)
        dating = Dating(document, graph)
        links = sorted(document.links, key=by_confidence)
        if note.links_given:
            _accepted(graph, links)
            dating.fix()
        has_days = document.date or any(day_named(time.value) for time in document.times)
        slots = DAY.slots(note) if has_days or any(graph.calendar.stretch(it.value) for it in document.times) else []
        if has_days:
            dating.begin(self._choices(note, DAY))
            dating.end(self._choices(note, ENDING))
        if note.links_given:
            dating.fix()
            dating.enclose(slots)
            dating.bound()
            return
        sure = {id(link): link for link in (*dating.used_links, *sure_links(note, links))}
        kept = _accepted(graph, sure.values())
        dating.enclose(slots)
        dating.bound()
        kept |= _accepted(graph, (link for link in links if id(link) not in sure))
        document.links = [link for link in document.links if id(link) in kept]

    def _choices(self, note: Note, task: SourceTask) -> Choices:
        slots = [slot for slot in task.slots(note) if slot.offers]
        decisions = (it for chunk in chunks(slots) for it in task.decide(self.runtime, task.batch(note, chunk)))
        return dict(zip(slots, decisions, strict=True))


def _graph_of(note: Note) -> NoteGraph:
    graph = NoteGraph(note.document, note.pack.settings.relations)
    ends = {end for link in note.document.links for end in (link.from_id, link.to_id)}
    if ends & {"ADMISSION", "DISCHARGE"}:
        days = key_days(note)
        for name, day in (("ADMISSION", days.admission), ("DISCHARGE", days.discharge)):
            graph.place(name, str(day.date) if day and day.stated else None)
    return graph


def _accepted(graph: NoteGraph, links: Iterable[Link]) -> set[int]:
    return {id(link) for link in links if graph.link(link)}
