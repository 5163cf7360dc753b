"""Which times are still to come, and the booked day that an instruction such as "five days before" may count from."""

from collections.abc import Sequence

from tr_engine.language.words import engine_words
from tr_engine.times import context
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import OPERATIONS, PROCEDURE, VISIT
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW, days_between

LANDMARK_NAME = engine_words("LandmarkName", "What a count or an offset may call each kind of landmark.")
APPOINTMENT_WORD = engine_words("Seeing", 'Words that make a day an appointment: "clinic".')

_SENTENCES_OF_INSTRUCTIONS, _TIMES_TRIED, _CLAUSE = 4, 6, 15
#: A date with no verb that lies further ahead than this may as well be last year's.
_DAYS_AHEAD = 92


def find_bookings(points: Sequence[Expression]) -> dict[Expression, Expression]:
    """Give each time its `tense` and `planned`. Return the planned day before each instruction that has one."""
    bookings: dict[Expression, Expression] = {}
    for place, time in enumerate(points):
        reading, earlier = time.reading, points[max(0, place - _TIMES_TRIED) : place]
        time.tense = context.tense_at(time.structure.note, time.first, time.last)
        jotted = time.tense is None and (_lies_ahead(time) or (place > 0 and _carries_on(earlier[-1], time)))
        time.planned = jotted or time.tense == context.FUTURE
        instructs = reading.since != NOW and (reading.direction or reading.form in ("clock", "part"))
        if time.planned and instructs and (booking := _booking_for(time, earlier)):
            bookings[time], booking.planned = booking, True
    return bookings


def _lies_ahead(time: Expression) -> bool:
    """Whether it needs no verb to be a plan, as "tomorrow" does not."""
    if time.reading.since == NOW:
        return time.reading.direction == AFTER
    today = time.structure.writing(time.first) if time.reading.day and not time.structure.is_summary else None
    return today is not None and 0 < (days_between(today.reading, time.reading) or 0) <= _DAYS_AHEAD


def _carries_on(last: Expression, time: Expression) -> bool:
    """Whether a time with no verb goes on with the plan just before it, and is not the day of a result."""
    note, reading = time.structure.note, time.reading
    if not last.planned or reading.names_month or reading.is_count:
        return False
    near = note.sentences_apart(last.first, time.first) <= (1 if reading.direction else 0)
    return near and not context.follows_number(note, time.first)


def _booking_for(time: Expression, earlier: Sequence[Expression]) -> Expression | None:
    """The last day that was planned, passing over hours, today, and what is to be done beforehand."""
    for other in reversed(earlier):
        if time.structure.note.sentences_apart(other.first, time.first) > _SENTENCES_OF_INSTRUCTIONS:
            break
        serves = other.reading.form in ("clock", "part") or other.reading.direction == BEFORE
        if other.reading.is_today or (other.planned and serves):
            continue
        # Nobody is told what to do before a day that has gone, so "Cath Friday" is then a plan.
        implied = time.reading.direction in (BEFORE, EQUAL) and other.reading.form == "weekday" and not other.tense
        if not (other.planned or implied):
            break
        if _books(other, time.reading.since):
            return other
    return None


def _books(day: Expression, kind: str | None) -> bool:
    """Whether the words before a planned day name a landmark of this kind."""
    structure, note = day.structure, day.structure.note
    start = max(note.sentence_at(day.first)[0], day.first - _CLAUSE)
    if kind is None or kind == VISIT:
        return kind is None or note.has_word(APPOINTMENT_WORD, start, day.first)
    if kind not in (*OPERATIONS, PROCEDURE):
        return any(it == kind for _, _, it in note.pack.words(LANDMARK_NAME).find(note.tokens.lower, start, day.first))
    named = (it for name in (*OPERATIONS, PROCEDURE) for it in structure.by_kind.get(name, []))
    return kind == PROCEDURE or any(start <= it.first < day.first for it in named)
