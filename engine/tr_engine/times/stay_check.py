"""A day that has been lived through lies within its stay. A count that falls outside it ran from the wrong day."""

from collections.abc import Iterator

from tr_engine.times.chronicle import LANDMARK, PREVIOUS, STORY, Chronicle
from tr_engine.times.context import FUTURE, PAST, aside_lead, is_among_plans, is_background, tense_at
from tr_engine.times.counts import COUNTED, STATED
from tr_engine.times.dating import MENTIONS_TRIED
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.integration import date_from
from tr_engine.times.interventions import done_before
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, SURGERY, WRITING
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.phases import (
    LEAD_UP,
    REASON,
    phase_at,
)
from tr_engine.times.reading import AFTER, BEFORE

_DAYS_BOOKED_AHEAD, _DAYS_OF_A_MONTH = 180, 31


def recount(chronicle: Chronicle) -> list[Expression]:
    """Give each count that falls outside the stay an operation that puts it inside, and give those counts."""
    moved = []
    for time in filter(_counts_from_surgery, chronicle.open):
        start, end = _first_day(chronicle, time), _last_day(chronicle, time)
        if time.date is None or _lies_within(time.date, start, end):
            continue
        wrong = time.anchors[LANDMARK]
        for anchor in _other_days(chronicle, time):
            time.anchors[LANDMARK] = anchor
            if (date := date_from(time, LANDMARK, time.direction)).is_day and _lies_within(date, start, end):
                moved.append(time)
                break
        else:
            time.anchors[LANDMARK] = wrong
    return moved


def pull_back(chronicle: Chronicle) -> list[Expression]:
    """Move each past date that the story has put months after the note's last day to the year before."""
    moved = []
    for time in chronicle.open:
        if time.anchor == STORY and time.reading.names_month and time.date and not time.time.value:
            side, end = (DISCHARGE if chronicle.frame.is_summary else WRITING), _last_day(chronicle, time)
            past = (
                tense_at(chronicle.note, time.first, time.last) == PAST
                and aside_lead(chronicle.note, time.first) != "end"
            )
            leeway = _DAYS_OF_A_MONTH if is_background(chronicle.note, time.first) else _DAYS_BOOKED_AHEAD
            if past and end and side in time.anchors and (end.days_until(time.date) or 0) > leeway:
                time.anchor, time.direction = side, BEFORE
                moved.append(time)
    return moved


def step_back(chronicle: Chronicle) -> list[Expression]:
    """Count each past "two days later" that falls after the note's last day from the time named before it."""
    moved = []
    for time in chronicle.open:
        goes_on = time.reading.form == "offset" and time.reading.direction == AFTER and not time.reading.since
        if not (goes_on and time.anchor == STORY and PREVIOUS in time.anchors and time.date) or time.time.value:
            continue
        if time.tense != PAST:
            continue
        end, instead = _last_day(chronicle, time), date_from(time, PREVIOUS, AFTER)
        if not _lies_within(time.date, None, end) and instead.is_day and _lies_within(instead, None, end):
            time.anchor = PREVIOUS
            moved.append(time)
    return moved


def _counts_from_surgery(time: Expression) -> bool:
    reading = time.reading
    counts = reading.since == SURGERY and reading.unit == "day" and reading.direction != BEFORE
    unsure = not time.time.value and time.landmark_state != COUNTED
    return counts and unsure and time.anchor == LANDMARK and LANDMARK in time.anchors


def _first_day(chronicle: Chronicle, count: Expression) -> PartialDate | None:
    """The day of admission, unless the count may tell of an earlier stay."""
    frame, note, token = chronicle.frame, chronicle.note, count.first
    admission = frame.field(ADMISSION, token)
    if not (admission and frame.is_summary) or is_background(note, token) or token < frame.course_start:
        return None
    return admission.date if frame.has_course or count.landmark_state != STATED else None


def _last_day(chronicle: Chronicle, count: Expression) -> PartialDate | None:
    """The day of discharge, or that of writing in a note that is no summary, unless the count is a plan."""
    frame, token = chronicle.frame, count.first
    tense = tense_at(chronicle.note, token, count.last)
    in_course = frame.is_summary and tense != FUTURE and not is_among_plans(chronicle.note, token)
    last = frame.field(DISCHARGE, token) if frame.is_summary else frame.writing(token)
    if last and SURGERY in last.dates and phase_at(chronicle.note, token) not in (REASON, LEAD_UP):
        return None  # an operative report may go on to the days that followed
    return last.date if last and (tense == PAST or in_course) and not frame.is_closing(token) else None


def _lies_within(date: PartialDate, start: PartialDate | None, end: PartialDate | None) -> bool:
    early = start is not None and (start.days_until(date) or 0) < 0
    return not early and not (end is not None and (end.days_until(date) or 0) > 0)


def _other_days(chronicle: Chronicle, count: Expression) -> Iterator[Anchor]:
    """The days that a count may run from instead, the likeliest first."""
    episodes, frame = chronicle.episodes, chronicle.frame
    for episode in reversed(episodes.of(SURGERY)[:MENTIONS_TRIED]):
        landmark = episode.landmark
        if episode.anchor and landmark.position <= count.first and not is_background(chronicle.note, landmark.first):
            yield episode.anchor
    if (done := done_before(episodes.pairing, SURGERY, count)) and done.time:
        yield Anchor(done.time)
    # An operation that has no date of its own, and cannot have preceded the stay, opened it.
    admission = frame.field(ADMISSION, count.first)
    if admission and count.landmark_state != STATED:
        yield Anchor(admission)
