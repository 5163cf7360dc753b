"""One note's times, event dates and links in a graph that never holds a contradiction."""

from collections.abc import Mapping, Sequence
from math import inf

from tr_engine.cascade.pack_settings import Relation
from tr_engine.dating.calendar import DAY, Calendar, Stretch
from tr_engine.document import Document, Event, Link
from tr_engine.relations.points import PointGraph

FROM_ORIGIN = "days"


def day_stretch(day: int) -> Stretch:
    """Where a day lies that is counted from the origin. Such days have an axis of their own."""
    return Stretch(FROM_ORIGIN, day * DAY, (day + 1) * DAY - 1)


def by_confidence(link: Link) -> float:
    """Sorts the surest links first. One with no confidence was written by hand, and is the surest of all."""
    return -inf if link.confidence is None else -link.confidence


def agreeing(document: Document, links: Sequence[Link], relations: Mapping[str, Relation]) -> list[Link]:
    """Those of some links that contradict neither the document's dates nor a surer link."""
    graph = NoteGraph(document, relations)
    kept = {id(link) for link in sorted(links, key=by_confidence) if graph.link(link)}
    return [link for link in links if id(link) in kept]


class NoteGraph:
    """Begins with the values of a note's times and the dates that its events already have."""

    def __init__(self, document: Document, relations: Mapping[str, Relation]) -> None:
        self.points = PointGraph(relations)
        self.calendar = Calendar([*(it.value for it in document.times), *(it.date for it in document.events)])
        self._labels = relations
        for time in document.times:
            self.place(time.id, time.value, whole=time.type != "TIME" or "T" in (time.value or ""))
        if document.date:
            self.place("DCT", document.date.isoformat())
        for event in document.events:
            self._add_dates(event)

    def place(self, mention: str, value: str | None, *, whole: bool = True) -> None:
        """Put a mention on the whole of a date, or somewhere in it. A duration or frequency is no fixed interval."""
        if stretch := self.calendar.stretch(value):
            self.points.place(mention, stretch.first, stretch.last, exact=whole and stretch.exact, axis=stretch.axis)

    def link(self, link: Link) -> bool:
        """Accept a link, unless it contradicts what was accepted before."""
        return link.type in self._labels and self.points.add(link.from_id, link.type or "", link.to_id)

    def confine(self, mention: str, point: str, first: str | None, last: str | None) -> bool:
        """Accept that a mention's "start" or "end" lies between two days, unless that is a contradiction."""
        low, high = self.calendar.stretch(first), self.calendar.stretch(last)
        if (either := low or high) is None or (high and high.axis != either.axis):
            return False
        return self.points.confine(mention, point, low.first if low else None, high.last if high else None, either.axis)

    def _add_dates(self, event: Event) -> None:
        if event.date or event.earliest or event.latest:
            self.confine(event.id, "start", event.date or event.earliest, event.date or event.latest)
        if event.end_date:
            self.confine(event.id, "end", event.end_date, event.end_date)
        for point, date, day in (("start", event.date, event.day), ("end", event.end_date, event.end_day)):
            if day is not None and not date:
                self.confine_to_day(event.id, point, day)

    def confine_to_day(self, mention: str, point: str, day: int) -> bool:
        """Accept that a mention's "start" or "end" lies on a day that is counted from the origin."""
        stretch = day_stretch(day)
        return self.points.confine(mention, point, stretch.first, stretch.last, stretch.axis)
