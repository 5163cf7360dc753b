"""What the dates of a note should keep to together."""

from collections.abc import Collection, Iterable, Iterator
from math import inf
from typing import NamedTuple

from tr_engine.cascade.constraints import Constraint
from tr_engine.times import context, phases
from tr_engine.times.candidates import NEXT
from tr_engine.times.expression import Anchor, DateOf, Expression, own_date
from tr_engine.times.landmark_days import COUNTED
from tr_engine.times.landmarks import DISCHARGE, SURGERY
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import AFTER, NOW

STAY = Constraint("stay_in_order", "A day in the course of a stay is no later than its discharge.")
PAST = Constraint("past_before_writing", "What has happened is no later than the day of writing, or of discharge.")
RESTATED = Constraint(
    "restated_date_agrees", "A day that the note both counts and names, or gives a weekday, is that day."
)
COHERENT = Constraint("story_runs_on", "A history seldom goes back or leaps ahead, but for a time told in passing.")
#: These are kept or broken. A history is more or less coherent, by the features of `coherence`.
CHECKED = (STAY, PAST, RESTATED)
CONSTRAINTS = (*CHECKED, COHERENT)

#: A date in a past clause may be a booking, unless it lies further ahead than this.
_DAYS_BOOKED_AHEAD, _DAYS_AHEAD_OF_HISTORY = 180, 31
_LINKS_DOUBTED = 3


class Bound(NamedTuple):
    """A constraint wants a time to lie so many days after an anchor."""

    constraint: Constraint
    anchor: Anchor
    least: float = -inf
    most: float = inf


def bounds_of(time: Expression) -> Iterator[Bound]:
    """The bounds on a time, which need no values."""
    structure, reading, token = time.structure, time.reading, time.first
    if reading.form == "offset" and (later := time.anchors.get(NEXT)):
        yield Bound(RESTATED, later, 0, 0) if time.restated else Bound(RESTATED, later)
    if reading.since == NOW or time.planned or time.landmark_state == COUNTED or reading.precision != "day":
        return
    note, phase = structure.note, phases.phase_at(structure.note, token)
    if phase == phases.CLOSING or context.aside_lead(note, token) == "end":
        return
    background = context.is_background(note, token)
    leeway = (_DAYS_AHEAD_OF_HISTORY if background else _DAYS_BOOKED_AHEAD) if reading.names_month else 0
    last = structure.field(DISCHARGE, token) if structure.is_summary else structure.writing(token)
    # An operative report may go on to the days that followed.
    if last and (SURGERY not in last.dates or phase in (phases.REASON, phases.LEAD_UP)) and not reading.timed:
        if structure.in_course(token) and not reading.names_month:
            if time.tense == context.PAST or not context.is_among_plans(note, token):
                yield Bound(STAY, Anchor(last), most=0)
        elif _has_happened(time) and not reading.part and not _goes_on_from(last, time):
            yield Bound(PAST, Anchor(last), most=leeway)


def _goes_on_from(day: Expression, time: Expression) -> bool:
    """A story may go on past a day that is itself told in the past tense: "Seen on 3/4. The next day ..."."""
    return time.reading.direction == AFTER and day.tense == context.PAST and day.first < time.first


def _has_happened(time: Expression) -> bool:
    """A weekday may lie either way, so its nearest verb must be past too: "The mayor, who resigned, appears Friday"."""
    if time.tense != context.PAST or time.reading.form != "weekday":
        return time.tense == context.PAST
    return context.outlook_at(time.structure.note, time.first, time.last)[0] == context.PAST


def broken(time: Expression, date: PartialDate, bounds: Iterable[Bound], date_of: DateOf) -> Iterator[Constraint]:
    """The constraints that a time would break with this date."""
    for constraint, anchor, least, most in bounds:
        other = anchor.date_if(date_of(anchor.time))
        days = other.days_until(date)
        if (constraint is RESTATED and other.is_day) if days is None else not least <= days <= most:
            yield constraint
    if time.reading.weekday and time.reading.names_month and date.day_of_week() not in (None, time.reading.weekday):
        yield RESTATED


def doubts(times: Collection[Expression]) -> dict[Expression, Constraint]:
    """Each of these times whose date breaks a constraint, and the last few that it rests on, with that constraint."""
    doubted: dict[Expression, Constraint] = {}
    for time in times:
        for constraint in broken(time, own_date(time), bounds_of(time), own_date):
            link: Expression | None = time
            for _ in range(_LINKS_DOUBTED):
                if link and link in times:
                    doubted.setdefault(link, constraint)
                    link = link.chosen_anchor.time if link.chosen_anchor else None
    return doubted
