"""Where the history ends and the account of the stay begins, in a note with no heading for it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.times.context import in_one_paragraph, next_paragraph, sentences_apart
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, BEDSIDE, COURSE, DISCHARGE, MENTION, ONSET, PROCEDURE, SURGERY, latest
from tr_engine.times.phases import (
    LEAD_UP,
    PLAIN,
    phase_at,
)
from tr_engine.times.reading import BEFORE, NOW

if TYPE_CHECKING:
    from tr_engine.times.frame import Frame

OPENING_SENTENCES = 3
_LONGEST_LABEL = 6


def guess_course_start(frame: "Frame", points: Sequence[Expression]) -> int:
    """The first sign of the stay once the history has been told, or else the middle of the note."""
    note = frame.note
    header = max((it[0].position for kind, it in frame.fields.items() if kind in (ADMISSION, DISCHARGE)), default=0)
    body = [it for it in points if it.first > header]
    told = next((it.first for it in body if not it.dates), len(note.tokens))
    middle = (header + len(note.tokens)) // 2
    # What led up to the stay is told before it, unless that is only a glance back from its course.
    history = max((it.last for it in body if _leads_up(it) and in_one_paragraph(note, told, it.first)), default=0)
    signs = [*_signs_in_words(frame, header, told), *_signs_in_times(frame, body, told)]
    second = next_paragraph(note, told)
    later = (it for it in body if in_one_paragraph(note, second, it.first))
    # A history has no subheadings, so a labelled paragraph after it is the first problem of the stay.
    by_problem = phase_at(note, second) == LEAD_UP and _opens_with_label(note, second)
    if frame.is_summary and (phase_at(note, second) in PLAIN or by_problem):
        signs += [] if any(_leads_up(it) or _precedes_stay(frame, it) for it in later) else [second]
    return min([*(it for it in signs if it >= history or history > middle), middle])


def _opens_with_label(note: Note, token: int) -> bool:
    return note.section_at(token).first < token and ":" in note.tokens.lower[token : token + _LONGEST_LABEL]


def _signs_in_words(frame: "Frame", header: int, told: int) -> Iterator[int]:
    """Where the patient arrives after the opening, is examined, is operated on, or care begins."""
    for it in frame.by_kind.get(ADMISSION, []):
        late = it.first > told or sentences_apart(frame.note, header, it.first) > OPENING_SENTENCES
        if late and not it.time and it.role != MENTION:
            yield it.first
    yield from (it.first for it in frame.by_kind.get(BEDSIDE, []) if it.first > told)
    for it in (*frame.by_kind.get(SURGERY, []), *frame.by_kind.get(PROCEDURE, [])):
        if it.first > header and it.time and it.time.reading.form == "weekday" and not it.time.reading.direction:
            yield min(it.first, it.time.first)
    yield from (it.first for it in frame.by_kind.get(COURSE, []))


def _signs_in_times(frame: "Frame", times: Sequence[Expression], told: int) -> Iterator[int]:
    """Where a day of the stay is numbered or named."""
    listed = {it.time for it in frame.operations_listed}
    for it in times:
        if it.reading.since == ADMISSION and it.reading.amount == 0 and it.first > told:
            yield it.last
        named = frame.days_into_stay(it) and frame.days_outside_stay(it) == 0 and it not in listed
        if _numbers_stay(frame, it) or (named and phase_at(frame.note, it.first) in (*PLAIN, LEAD_UP)):
            yield it.first


def _numbers_stay(frame: "Frame", time: Expression) -> bool:
    """Whether it is a count of this stay's days, and not of an illness or an operation that came before it."""
    reading = time.reading
    if not reading.is_count or time.dates or reading.since == ONSET:
        return False
    start = latest(frame.by_kind.get(reading.since or "", []), time.first)
    told = start.time if start and start.position <= time.first else None
    while told and not told.reading.names_month and told.follows and not told.has_landmark:
        told = told.follows if not sentences_apart(frame.note, told.follows.first, told.first) else None
    return not (told and (frame.days_into_stay(told) or 0) + (reading.amount or 0) < 0)


def _leads_up(time: Expression) -> bool:
    return time.reading.since == ADMISSION and time.reading.direction == BEFORE


def _precedes_stay(frame: "Frame", time: Expression) -> bool:
    ago = time.reading.since == NOW and time.reading.direction == BEFORE
    return ago or (frame.days_into_stay(time) or 0) < 0
