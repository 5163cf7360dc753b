"""What i2b2 asks for beside the links: the admission and discharge times, and a link from each event to its own."""

from itertools import count
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.document import Event, Link, Time
from tr_engine.mentions.ends import ends_of
from tr_engine.relations.given import fill
from tr_engine.relations.section_time import by_days, clock_days, decide_timings, stated_clocks, timings

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime


def mark_section_times(note: Note) -> None:
    """List the times that state the admission and the discharge in `section_times`, unless the input did."""
    days = clock_days(note)
    marked = [
        {"id": f"S{number}", "start": time.start, "end": time.end, "type": clock, "value": days[clock]}
        for number, (clock, time) in enumerate(_clock_times(note).items())
    ]
    if marked:
        note.document.extra.setdefault("section_times", marked)


def add_section_links(runtime: "Runtime", note: Note) -> None:
    """Link each event to the time of its section. As in the corpus, the link ends at the time that states it."""
    document, days = note.document, clock_days(note)
    ends = {clock: time.id for clock, time in _clock_times(note).items()}
    for link in document.links:
        link.to_id = ends.get(link.to_id, link.to_id)
    linked = {frozenset((link.from_id, link.to_id)): link for link in document.links}
    asked = [it for it in timings(note, ends_of(note, document.mentions())) if it.clock in ends]
    numbers = count()
    for timing, decision in decide_timings(runtime, note, asked):
        event, end = timing.end.mention, ends[timing.clock]
        assert isinstance(event, Event)
        if (found := linked.get(frozenset((event.id, end)))) is None:
            label = by_days(event.date, days[timing.clock])
            found = fill(note, Link(event.id, end), Decision(label, 1.0, "the calendar") if label else decision)
            document.links += [found] if found.type else []
        found.extra["id"] = f"SECTIME{next(numbers)}"


def _clock_times(note: Note) -> dict[str, Time]:
    times = {time.id: time for time in note.document.times}
    return {clock: times[day.time_id] for clock, day in note.derived(stated_clocks).items() if day.time_id in times}
