"""Weekdays that are jotted with no verb, as in "Echo Wed. Home Saturday", and are no plans though they come late."""

from collections.abc import Sequence

from tr_engine.analysis.note import Note
from tr_engine.times.context import (
    APPOINTMENT_WORD,
    PLAN_WORD,
    aside_lead,
    has_word,
    in_one_paragraph,
    is_among_plans,
    opens_sentence,
    sentence_at,
    sentences_apart,
)
from tr_engine.times.expression import Expression
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, LABEL, Landmark
from tr_engine.times.phases import CLOSING, phase_at

_SENTENCES_IN_A_LIST = 2


def mark_days_of_stay(frame: Frame, points: Sequence[Expression]) -> None:
    """Mark the weekdays of a summary that come before its plans, which begin only after "Home Saturday"."""
    if not frame.is_summary:
        return
    weekdays = [it for it in points if it.reading.form == "weekday"]
    end = max((it.first for it in weekdays if DISCHARGE in it.dates), default=-1)
    leaving = (it.first for it in frame.by_kind.get(DISCHARGE, []) if not _is_in_header(frame, it))
    plans = min([*leaving, *(it.first for it in points if it.planned), len(frame.note.tokens)])
    for time in weekdays:
        time.before_leaving = time.first <= end or (time.first < plans and _runs_on_from_course(frame.note, time))


def is_jotted_in_order(note: Note, time: Expression) -> bool:
    """Whether it is like the later days of "Admitted Monday. Echo Tuesday. Home Saturday"."""
    last, token = time.follows, time.first
    if last is None or not (_is_weekday(last) and _is_weekday(time)) or time.reading.since or time.reading.direction:
        return False
    if last.planned or DISCHARGE in last.dates or last.reading.weekday == time.reading.weekday:
        return False
    if time.tense and not (DISCHARGE in time.dates and opens_sentence(note, token)):
        return False
    if sentences_apart(note, last.first, token) > _SENTENCES_IN_A_LIST or aside_lead(note, token):
        return False
    late = is_among_plans(note, token) and phase_at(note, token) != CLOSING
    return late and not has_word(note, APPOINTMENT_WORD, last.last, token)


def _is_in_header(frame: Frame, discharge: Landmark) -> bool:
    admission = frame.field(ADMISSION, discharge.first)
    beside = admission is not None and sentences_apart(frame.note, admission.first, discharge.first) <= 1
    return beside and discharge.role == LABEL


def _is_weekday(time: Expression) -> bool:
    return time.reading.form == "weekday" and time.reading.precision == "day"


def _runs_on_from_course(note: Note, time: Expression) -> bool:
    """Whether it lies in the paragraph that is most of the note, and names nothing that plans usually book."""
    start = sentence_at(note, time.first)[0]
    booked = any(has_word(note, it, start, time.first) for it in (PLAN_WORD, APPOINTMENT_WORD))
    return not (booked or aside_lead(note, time.first)) and in_one_paragraph(note, len(note.tokens) // 3, time.first)
