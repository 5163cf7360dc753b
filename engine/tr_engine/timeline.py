"""Questions about an annotated note: how two mentions are related, and what happened when."""

import datetime
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from tr_engine.cascade.pack_settings import read_settings
from tr_engine.dating.calendar import Stretch
from tr_engine.document import DOCUMENT_TIMES, Document, Event, Mention
from tr_engine.errors import InputError
from tr_engine.locations import SHIPPED_RULES
from tr_engine.relations.consistency import NoteGraph, by_confidence

if TYPE_CHECKING:
    from tr_engine.pack import Pack

#: A day, or an ISO 8601 day, week, month or year. XXXX-03-14 is a day of a note that gives no year.
When = datetime.date | str

_FAR = 1 << 62


class Timeline:
    """Answers from a document's dates and links, as they are when the timeline is made.

    The lists of events hold only those that are known to fit, in order of date. They leave out what is negated,
    possible, hypothetical, planned or a relative's, unless `everything` is set.
    """

    def __init__(self, document: Document, pack: "Pack | None" = None) -> None:
        self.document = document.copy()
        self._events = list(document.events)
        self._settings = pack.settings if pack else read_settings(SHIPPED_RULES / "pack.yaml")
        self._ids = {*DOCUMENT_TIMES, *(mention.id for mention in document.mentions())}

    def relation(self, a: Mention | str, b: Mention | str) -> str | None:
        """The relation "a RELATION b": that of their link, or else the most exact that follows. None if unknown."""
        pair = self._id(a), self._id(b)
        return self._stated.get(pair) or self._graph.points.relation(*pair)

    def began_before(self, a: Mention | str, b: Mention | str) -> bool:
        """Whether a is known to have begun before b did. Unlike `relation`, it needs no ends."""
        return self._graph.points.starts_before(self._id(a), self._id(b))

    def on(self, day: When, *, everything: bool = False) -> list[Event]:
        """The events that happened or began on a day, or that are known to have been going on."""
        return self.between(day, day, everything=everything)

    def between(self, first: When, last: When, *, everything: bool = False) -> list[Event]:
        """The events that happened, began or were going on from the first day to the last, both included."""
        low, high = self._stretch(first), self._stretch(last)
        if low.axis != high.axis or low.first > high.last:
            raise InputError("give the earlier date first, and a year in both dates or in neither")
        return self._select(low.axis, lambda _, latest, until: latest <= high.last and until >= low.first, everything)

    def before(self, day: When, *, everything: bool = False) -> list[Event]:
        """The events that happened or began before a day."""
        limit = self._stretch(day)
        return self._select(limit.axis, lambda _, latest, __: latest < limit.first, everything)

    def after(self, day: When, *, everything: bool = False) -> list[Event]:
        """The events that happened or began after a day."""
        limit = self._stretch(day)
        return self._select(limit.axis, lambda earliest, *_: earliest > limit.last, everything)

    def _select(self, axis: str, fits: Callable[[int, int, int], bool], everything: bool) -> list[Event]:
        """`fits` gets the earliest and latest moments of an event's start, and the moment that it surely reaches."""
        found = []
        for event, copy in zip(self._events, self.document.events, strict=True):
            values = copy.date or copy.earliest, copy.date or copy.latest, copy.end_date
            low, high, end = (
                it if it and it.axis == axis else None for it in map(self._graph.calendar.stretch, values)
            )
            earliest, latest = low.first if low else -_FAR, min([it.last for it in (high, end) if it], default=_FAR)
            if (everything or copy.happened) and fits(earliest, latest, end.first if end else earliest):
                found.append(((earliest if low else latest, copy.start), event))
        return [event for _, event in sorted(found, key=lambda it: it[0])]

    @cached_property
    def _graph(self) -> NoteGraph:
        graph = NoteGraph(self.document, self._settings.relations)
        for link in sorted(self.document.links, key=by_confidence):
            graph.link(link)
        for event in self.document.events:
            if event.date and not event.end_date and event.type in self._settings.one_day_types:
                graph.confine(event.id, "end", event.date, event.date)
        return graph

    @cached_property
    def _stated(self) -> dict[tuple[str, str], str]:
        relations = self._settings.relations
        links = [(it.from_id, it.type, it.to_id) for it in self.document.links if it.type and it.type in relations]
        inverses = {(b, a): relations[label].inverse for a, label, b in links}
        return inverses | {(a, b): label for a, label, b in links}

    def _id(self, mention: Mention | str) -> str:
        name = mention if isinstance(mention, str) else mention.id
        if name not in self._ids:
            raise InputError(f"{self.document.id} has no time or event with that id; give a mention or its id, as e1")
        return name

    def _stretch(self, day: When) -> Stretch:
        value = datetime.date.isoformat(day) if isinstance(day, datetime.date) else str(day).strip().partition("T")[0]
        if (stretch := self._graph.calendar.stretch(value)) is None or not stretch.exact:
            raise InputError("that is no date; give a datetime.date, or write 2019-03-14, 2019-03 or XXXX-03-14")
        return stretch
