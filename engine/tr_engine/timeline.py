"""Questions about an annotated note: how two mentions are related, and what happened when."""

import datetime
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.cascade.pack_settings import read_settings
from tr_engine.dating.calendar import DATED, DAY, YEARLESS, Stretch
from tr_engine.document import DOCUMENT_TIMES, Document, Event, Mention, Time
from tr_engine.errors import InputError
from tr_engine.locations import SHIPPED_RULES
from tr_engine.relations.consistency import FROM_ORIGIN, NoteGraph, by_confidence, day_stretch

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

#: A date; an ISO 8601 day, week, month or year, or XXXX-03-14 where no year is known; or days from the origin.
When = datetime.date | str | int

_FAR = 1 << 62


class DayRange(NamedTuple):
    """From `least` to `most` days, both included. None is no limit."""

    least: int | None
    most: int | None


class Timeline:
    """Answers from a document's dates and links, as they are when the timeline is made.

    The lists of events hold only those that are known to fit, in order of date. They leave out what is negated,
    possible, hypothetical, planned or a relative's, unless `everything` is set.
    """

    def __init__(self, document: Document, pack: "Pack | None" = None) -> None:
        self.document = document.copy()
        self._events = list(document.events)
        self._settings = pack.settings if pack else read_settings(SHIPPED_RULES / "pack.yaml")
        self._mentions = {mention.id: mention for mention in self.document.mentions()}

    def relation(self, a: Mention | str, b: Mention | str) -> str | None:
        """The relation "a RELATION b": that of their link, or else the most exact that follows. None if unknown."""
        pair = self._id(a), self._id(b)
        return self._stated.get(pair) or self._graph.points.relation(*pair)

    def began_before(self, a: Mention | str, b: Mention | str) -> bool:
        """Whether a is known to have begun before b did. Unlike `relation`, it needs no ends."""
        return self._graph.points.starts_before(self._id(a), self._id(b))

    def days_between(self, a: Mention | str, b: Mention | str) -> int | DayRange:
        """How many days after a began b did: a number where the note fixes it, or else a range. No guess is used."""
        first, second = self._id(a), self._id(b)
        one, other = self._days(first), self._days(second)
        axes = one.keys() & other.keys()
        # With no year, a 29 February may or may not lie between two dates.
        leap = self._graph.calendar.leap_day
        if (one[YEARLESS][0] > leap) != (other[YEARLESS][0] > leap):
            later = one if one[YEARLESS][0] > leap else other
            later[YEARLESS] = later[YEARLESS][0] - 1, later[YEARLESS][1]
        least = max((other[it][0] - one[it][1] for it in axes), default=-_FAR)
        most = min((other[it][1] - one[it][0] for it in axes), default=_FAR)
        least = max(least, 0) if first == second or self.began_before(first, second) else least
        most = min(most, 0) if first == second or self.began_before(second, first) else most
        return (
            least if least == most else DayRange(*(it if abs(it) < _FAR // 2 // DAY else None for it in (least, most)))
        )

    def on(self, day: When, *, everything: bool = False) -> list[Event]:
        """The events that happened or began on a day, or that are known to have been going on."""
        return self.between(day, day, everything=everything)

    def between(self, first: When, last: When, *, everything: bool = False) -> list[Event]:
        """The events that happened, began or were going on from the first day to the last, both included."""
        low, high = self._stretch(first), self._stretch(last)
        if low.axis != high.axis or low.first > high.last:
            raise InputError("give the earlier date first, and both alike: with a year, without one, or as day numbers")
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
            low, high, end = self._stretches(copy, axis)
            earliest, latest = low.first if low else -_FAR, min([it.last for it in (high, end) if it], default=_FAR)
            if (everything or copy.happened) and fits(earliest, latest, end.first if end else earliest):
                found.append(((earliest if low else latest, copy.start), event))
        return [event for _, event in sorted(found, key=lambda it: it[0])]

    def _stretches(self, mention: Time | Event, axis: str) -> list[Stretch | None]:
        """Where on an axis a mention begins at the earliest and at the latest, and where it ends."""
        values: tuple[str | int | None, ...]
        if isinstance(mention, Time):
            values = (mention.day if axis == FROM_ORIGIN else mention.value,) * 3
        elif axis == FROM_ORIGIN:
            bounds = (mention.earliest_day, mention.latest_day) if mention.day is None else (mention.day,) * 2
            values = *bounds, mention.end_day
        else:
            values = mention.date or mention.earliest, mention.date or mention.latest, mention.end_date
        found = (day_stretch(it) if isinstance(it, int) else self._graph.calendar.stretch(it) for it in values)
        return [it if it and it.axis == axis else None for it in found]

    def _days(self, name: str) -> dict[str, tuple[int, int]]:
        """The first and last day on which a mention can begin, by calendar, origin or landmark."""
        written = self.document.date if name == "DCT" else None
        mention = self._mentions.get(name) or Time(name, 0, 0, "", value=written.isoformat() if written else None)
        days = {f"after {name}": (0, 0)}
        if offset := mention.offset:
            days[f"after {offset.id or offset.kind}"] = offset.days, offset.days
        for axis in (DATED, YEARLESS, FROM_ORIGIN):
            low, high, _ = self._stretches(mention, axis)
            last = high and (high.first if isinstance(mention, Time) and high.exact else high.last)
            days[axis] = low.first // DAY if low else -_FAR, _FAR if last is None else last // DAY
        return days

    @cached_property
    def _graph(self) -> NoteGraph:
        graph = NoteGraph(self.document, self._settings.relations)
        for link in sorted(self.document.links, key=by_confidence):
            graph.link(link)
        for event in self.document.events:
            if event.type not in self._settings.one_day_types or event.end_date or event.end_day is not None:
                continue
            if event.date:
                graph.confine(event.id, "end", event.date, event.date)
            elif event.day is not None:
                graph.confine_to_day(event.id, "end", event.day)
        return graph

    @cached_property
    def _stated(self) -> dict[tuple[str, str], str]:
        relations = self._settings.relations
        links = [(it.from_id, it.type, it.to_id) for it in self.document.links if it.type and it.type in relations]
        inverses = {(b, a): relations[label].inverse for a, label, b in links}
        return inverses | {(a, b): label for a, label, b in links}

    def _id(self, mention: Mention | str) -> str:
        name = mention if isinstance(mention, str) else mention.id
        if name not in self._mentions and name not in DOCUMENT_TIMES:
            raise InputError(f"{self.document.id} has no time or event with that id; give a mention or its id, as e1")
        return name

    def _stretch(self, day: When) -> Stretch:
        if isinstance(day, int):
            return day_stretch(day)
        value = datetime.date.isoformat(day) if isinstance(day, datetime.date) else str(day).strip().partition("T")[0]
        if (stretch := self._graph.calendar.stretch(value)) is None or not stretch.exact:
            raise InputError(
                "that is no date; give a datetime.date or a day number, or write 2019-03-14, 2019-03 or XXXX-03-14"
            )
        return stretch
