"""All that a note says about when, as edges between days, the surest first."""

import re
from collections.abc import Iterable, Iterator
from math import inf

from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.pack_settings import POINT_CONSTRAINT
from tr_engine.dating.calendar import CALENDARS, DATED, Period
from tr_engine.dating.decoding import NOT_AFTER_WRITING, WITHIN_STAY
from tr_engine.dating.facts import days_named
from tr_engine.dating.network import Edge, Node
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import (
    ADMISSION,
    DISCHARGE,
    FIXED,
    NO_EARLIER,
    NO_LATER,
    ORIGIN,
    SOURCES,
    WRITING,
    EventStep,
    Step,
    Tie,
    TimeStep,
)
from tr_engine.document import Time

#: A time is surely counted from its source if its rule or SVM is at least this confident.
_SURE = 0.6
_LONGEST_NAME = 40
#: The spread of the weakest guess, which is wider than that of a year.
_ANYWHERE = 200.0
_DOCUMENT_NODES = {"DCT": WRITING, "ADMISSION": ADMISSION, "DISCHARGE": DISCHARGE}


def name_of(step: Step) -> str:
    """How a reason names a step: by its words."""
    return f'"{" ".join(step.end.mention.text[:_LONGEST_NAME].split())}"'


def end_of(step: EventStep) -> Node:
    """The node of an event's last day, which all mentions of one course share."""
    return step.course or step, "end"


def edges_of(outline: Outline) -> Iterator[Edge]:
    """What the input gives, the calendar, the constraints, and then each decision by its confidence."""
    yield from _given(outline)
    yield from _calendar(outline)
    yield from _values(it for it in outline.points if not _counts_from_encounter(it))
    if (kind := outline.origin_kind) in (WRITING, ADMISSION) or outline.origin:
        yield Edge.exact(outline.origin or kind, ORIGIN, reason=f"Day 0 is that of the {kind}.")
    reason = f"It had happened by the day of writing ({NOT_AFTER_WRITING.source})."
    yield from (Edge(WRITING, step, hi=0, reason=reason) for step in outline.happened)
    decided = [edge for time in outline.times if time.tie for edge in _of_time(time, time.tie)]
    decided += (edge for event in outline.events if event.tie for edge in _of_event(event, event.tie))
    yield from sorted(decided, key=lambda edge: -edge.confidence)
    yield from _values(filter(_counts_from_encounter, outline.points))
    for event in outline.happened:
        if tie := event.end_ties.get(event.ending.label or ""):
            yield from _of_end(event, tie)
    yield from _within_stay(outline)
    yield from _by_place(outline)


def _on_calendar(period: Period, node: Node, reason: str, confidence: float = 1.0, *, is_sure: bool = True) -> Edge:
    first, last = (period.first, period.last) if is_sure else (-inf, inf)
    spread = (period.last - period.first) / 3 if is_sure else 1.0
    return Edge(period.node, node, first, last, (period.first + period.last) // 2, spread, confidence, reason)


def _given(outline: Outline) -> Iterator[Edge]:
    """The days that events came with, and the links of the input."""
    for step in outline.events:
        event, reason = step.event, f"{name_of(step)} came with its day."
        for node, date, day in ((step, event.date, event.day), (end_of(step), event.end_date, event.end_day)):
            if period := date and outline.calendar.period(date):
                yield _on_calendar(period, node, reason)
            if day is not None:
                yield Edge.exact(ORIGIN, node, day, reason=reason)
    if outline.note.links_given:
        yield from _of_links(outline)


def _of_links(outline: Outline) -> Iterator[Edge]:
    steps: dict[str, Step | str] = {it.end.mention.id: it for it in (*outline.points, *outline.events)}
    steps |= _DOCUMENT_NODES
    relations = outline.note.pack.settings.relations
    for link in outline.note.document.links:
        if link.type not in relations or link.from_id not in steps or link.to_id not in steps or link.source:
            continue
        ends = {"A": steps[link.from_id], "B": steps[link.to_id]}
        reason = f"The input links {link.from_id} {link.type} {link.to_id}."
        yield from (Edge(it, end_of(it), 0) for it in ends.values() if isinstance(it, EventStep))
        for found in filter(None, (re.match(POINT_CONSTRAINT, it) for it in relations[link.type or ""].means)):
            (early, shift), (late, other) = _point(ends[found[1]], found[2]), _point(ends[found[4]], found[5])
            # Only the edge of a whole day parts two days: two events may follow each other within one.
            edges = (ends[found[1]], found[2] == "end"), (ends[found[4]], found[5] == "start")
            least = int(found[3] == "<" and any(is_edge and _is_date(it) for it, is_edge in edges)) + shift - other
            yield Edge(early, late, least, least if found[3] == "=" else inf, reason=reason)


def _is_date(node: Step | str) -> bool:
    return isinstance(node, str) or node.end.mention.type == "DATE"


def _point(node: Step | str, side: str) -> tuple[Node, int]:
    """The start or end of a mention, as a node and a number of days after it."""
    if isinstance(node, TimeStep) and node.period:
        return node.period.node, node.period.first if side == "start" else node.period.last
    return end_of(node) if isinstance(node, EventStep) and side == "end" else node, 0


def _calendar(outline: Outline) -> Iterator[Edge]:
    periods = {kind: outline.calendar.period(str(day.date)) for kind, day in outline.key_days.items()}
    for kind, period in periods.items():
        if period:
            yield _on_calendar(period, kind, f"The day of {kind} is {outline.key_days[kind].date}.")
    if any(it and it.node != DATED for it in (*periods.values(), *(time.period for time in outline.points))):
        yield Edge(CALENDARS[1], CALENDARS[2], 365, 366, 365, 0.5, reason="The year may be a leap year.")


def _values(times: Iterable[TimeStep]) -> Iterator[Edge]:
    for time in times:
        if time.period and isinstance(mention := time.end.mention, Time):
            is_vague = time.is_day and time.length is not None and time.length.hi == inf
            why = mention.anchor_source or mention.source
            reason = f"{name_of(time)} is {mention.value}{f' ({why})' if why else ''}."
            yield _on_calendar(time.period, time, reason, is_sure=not is_vague)


def _counts_from_encounter(time: TimeStep) -> bool:
    """Whether a relative time has no named day to count from. Its days are then surer than its value."""
    return bool(time.ties and time.outline.origin) and not days_named(time.outline.note, time)


def _reason(step: Step, verb: str, tie: Tie, decision: Decision) -> str:
    source = SOURCES[decision.label or ""]
    named = f"{name_of(tie.node)}, {source}" if isinstance(tie.node, Step) and tie.node is not step else source
    return f"{name_of(step)} {verb} {named} ({decision.source})."


def _of_time(time: TimeStep, tie: Tie) -> Iterator[Edge]:
    gap, choice = tie.gap, time.choice
    # A value that was counted along the story must not date the story in its turn, but days from an encounter hold.
    is_told = choice.label in ("landmark", "named_event", ORIGIN, WRITING) or not time.is_day
    is_told = is_told or _counts_from_encounter(time)
    lo, hi = (gap.lo, gap.hi) if choice.confidence >= _SURE and is_told else (-inf, inf)
    reason = _reason(time, "is counted from", tie, choice)
    yield Edge(tie.node, time, lo, hi, gap.likely, gap.spread, choice.confidence, reason)


def _of_event(step: EventStep, tie: Tie) -> Iterator[Edge]:
    gap, node, certainty = tie.gap, tie.node, step.certainty.label
    lo, hi = gap.lo if certainty in (FIXED, NO_EARLIER) else -inf, gap.hi if certainty in (FIXED, NO_LATER) else inf
    verb = {FIXED: "takes its day from", NO_EARLIER: "is no earlier than", NO_LATER: "is no later than"}
    reason = _reason(step, verb.get(certainty or "", "is guessed from"), tie, step.choice)
    confidence = step.choice.confidence
    if certainty == FIXED:
        confidence = (confidence + step.certainty.confidence + 2) / 4
    if isinstance(node, TimeStep) and node.period and not node.is_day:
        # It lies somewhere in the month or year, which is no one day that other events could share.
        period = node.period
        yield Edge(period.node, step, period.first + lo, period.last + hi, confidence=confidence, reason=reason)
        lo, hi = -inf, inf
    # What came "later" is likelier to lie on the next day than on the same.
    likely = gap.likely + (certainty == NO_EARLIER and "later" in step.run.moving)
    yield Edge(node, step, lo, hi, likely, gap.spread + (certainty != FIXED) / 4, confidence, reason)


def _of_end(step: EventStep, tie: Tie) -> Iterator[Edge]:
    reason = _reason(step, "takes its last day from", tie, step.ending)
    node, end, gap = tie.node, end_of(step), tie.gap
    yield Edge(step, end, 0, reason=f"It began no later than it ended. {reason}")
    if isinstance(node, TimeStep) and node.period and not node.is_day:
        yield _on_calendar(node.period, end, reason)
    else:
        yield Edge(node, end, gap.lo, gap.hi, gap.likely, gap.spread, step.ending.confidence, reason)


def _by_place(outline: Outline) -> Iterator[Edge]:
    """A weak guess for each event whose source may lead nowhere: it lies near the last one that has a source."""
    last: Node = ORIGIN
    for step in outline.happened:
        if step.tie and not step.event.historical:
            reason = f"{name_of(step)} is guessed from its place in the note."
            # An event with a time of its own is placed by that time, if anything else can place the time.
            time = step.tie.node if step.choice.label != "counted_from" else None
            spread = _ANYWHERE + (2 - time.is_day if isinstance(time, TimeStep) else 0)
            yield Edge(last, step, likely=0, spread=spread, confidence=0.3, reason=reason)
            last = step


def _within_stay(outline: Outline) -> Iterator[Edge]:
    if DISCHARGE in outline.key_days:
        reason = f"It is told in the account of the stay ({WITHIN_STAY.source})."
        for step in outline.happened:
            if outline.note.section_at(step.first).name == "course" and step.certainty.label == NO_EARLIER:
                yield Edge(DISCHARGE, step, hi=0, reason=reason)
