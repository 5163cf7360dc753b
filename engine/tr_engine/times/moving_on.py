"""A note that tells of days after the admission was not written on it, though it names no other day of its own."""

from tr_engine.times.chronicle import Chronicle
from tr_engine.times.context import FUTURE, PAST, aside_lead, is_background, sentences_apart
from tr_engine.times.counts import INFERRED
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, SURGERY, WRITING
from tr_engine.times.reading import AFTER, NOW

#: A day that is told in the present tense is still "today" this many sentences on.
_SENTENCES_OF_A_DAY = 8


def leave_admission(chronicle: Chronicle) -> list[Expression]:
    """Re-anchor each time that was spoken from an admission which the story has passed, and give those times."""
    if chronicle.frame.is_summary or not any(map(_is_spoken_on_admission, chronicle.open)):
        return []
    moved, reached = [], None
    for time in chronicle.points:
        if _is_spoken_on_admission(time):
            if reached and _needs_later_day(time):
                _speak_from(chronicle, time, reached)
                moved.append(time)
        elif _is_lived_after_admission(chronicle, time):
            reached = time
    return moved


def _is_spoken_on_admission(time: Expression) -> bool:
    spoken = time.reading.since == NOW or (time.reading.since is None and time.reading.form == "weekday")
    return spoken and time.anchor == time.viewpoint == ADMISSION and not time.time.value


def _needs_later_day(time: Expression) -> bool:
    """Old history and the weekdays of the stay still lie round the admission."""
    if time.reading.since is None:
        return time.direction == AFTER and time.tense != PAST
    return time.direction == AFTER or time.reading.precision in ("day", "week")


def _is_lived_after_admission(chronicle: Chronicle, time: Expression) -> bool:
    note, reading = chronicle.note, time.reading
    admission = chronicle.counts.day_of(ADMISSION, time.first)[0]
    if admission is None or time.date is None or reading.since == NOW or is_background(note, time.first):
        return False
    # With no verb, "Surgery 12/30" may be a booking, where "POD 3: drain out" is not.
    jotted = time.tense != FUTURE and reading.is_count and not chronicle.frame.is_closing(time.first)
    if not (time.tense == PAST or jotted) or aside_lead(note, time.first):
        return False
    days = admission.date.days_until(time.date)
    return days > 0 if days is not None else reading.is_count and reading.since == SURGERY and bool(reading.amount)


def _speak_from(chronicle: Chronicle, time: Expression, reached: Expression) -> None:
    """From a discharge that has been told, or a last day that is told as the present. Otherwise the day is unknown."""
    note, (discharge, state) = chronicle.note, chronicle.counts.day_of(DISCHARGE, time.first)
    if discharge and state != INFERRED and reached.first <= discharge.time.first < time.first:
        time.anchor = DISCHARGE
        return
    time.anchor = WRITING
    near = sentences_apart(note, reached.first, time.first) <= _SENTENCES_OF_A_DAY
    if near and reached.tense is None:
        time.anchors[WRITING] = Anchor(reached)
