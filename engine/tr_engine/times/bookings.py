"""Which times are still to come, and the booked day that an instruction such as "five days before" may count from."""

from collections.abc import Sequence

from tr_engine.language.words import engine_words
from tr_engine.times import context
from tr_engine.times.context import APPOINTMENT_WORD, PLAN_WORD, has_word
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, OPERATIONS, PROCEDURE, VISIT, WRITING
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW, days_between

FINDING = engine_words("Happened", 'Symptoms and results, which nobody plans: "fever", "negative".')
LANDMARK_NAME = engine_words("LandmarkName", "What a count or an offset may call each kind of landmark.")

_SENTENCES_OF_INSTRUCTIONS, _NEARBY_SENTENCES = 4, 2
_TIMES_TRIED = 6
#: A date with no verb that lies further ahead than this may as well be last year's.
_DAYS_AHEAD = 92
_PHRASE, _CLAUSE = 4, 15


def find_bookings(points: Sequence[Expression]) -> dict[Expression, Expression]:
    """Give each time its `tense` and `planned`. Return the planned day before each instruction that has one."""
    bookings: dict[Expression, Expression] = {}
    for place, time in enumerate(points):
        reading, earlier = time.reading, points[max(0, place - _TIMES_TRIED) : place]
        time.tense = context.tense_at(time.structure.note, time.first, time.last)
        jotted = time.tense is None and (_lies_ahead(time) or any(_carries_on(it, time) for it in earlier[-1:]))
        time.planned = jotted or time.tense == context.FUTURE
        instructs = reading.since != NOW and (reading.direction or reading.form in ("clock", "part"))
        if time.planned and instructs and (booking := _booking_for(time, earlier, bookings)):
            bookings[time], booking.planned = booking, True
    return bookings


def _lies_ahead(time: Expression) -> bool:
    """Whether it needs no verb to be a plan, as "tomorrow" does not."""
    if time.reading.since == NOW:
        return time.reading.direction == AFTER
    return not time.structure.is_summary and 0 < _days_ahead(time) <= _DAYS_AHEAD


def _days_ahead(time: Expression) -> int:
    today = time.structure.writing(time.first) if time.reading.day else None
    return (days_between(today.reading, time.reading) or 0) if today else 0


def _carries_on(last: Expression, time: Expression) -> bool:
    """Whether a time with no verb goes on with the plan just before it."""
    note, reading = time.structure.note, time.reading
    if reading.form == "part" and reading.part == "NI" and last.reading.is_today and ADMISSION in last.dates:
        return _is_near(last, time, 1)  # the first night of a stay that began today
    if not last.planned or reading.names_month or reading.year or reading.is_count:
        return False
    if not _is_near(last, time, 1 if reading.direction else 0) or context.has_past_verb(note, last.last, time.first):
        return False
    measured = time.first > last.last + 1 and context.follows_number(note, time.first)
    return bool(reading.direction) or not (measured or has_word(note, FINDING, last.last, time.first))


def _is_near(earlier: Expression, time: Expression, sentences: int) -> bool:
    note = time.structure.note
    apart = context.sentences_apart(note, earlier.first, time.first)
    return apart <= sentences and context.in_one_paragraph(note, earlier.first, time.first)


def _booking_for(
    time: Expression, earlier: Sequence[Expression], known: dict[Expression, Expression]
) -> Expression | None:
    """The last day that was planned, passing over what is to be done before it and what is done today."""
    for other in reversed(earlier):
        if not _is_near(other, time, _SENTENCES_OF_INSTRUCTIONS):
            break
        if other.reading.form in ("clock", "part"):
            serves = other not in known or time.reading.direction != AFTER
        else:
            serves = other.reading.direction == BEFORE or (other in known and time.has_landmark)
        if other.reading.is_today or (other.planned and serves):
            continue
        if not (other.planned or _is_implied_booking(other, time)):
            break
        if _books(other, time.reading.since):
            return other
    return None


def _is_implied_booking(day: Expression, instruction: Expression) -> bool:
    """Nobody is told what to do before a day that has gone, so "Cath Friday" is then a plan."""
    if instruction.reading.direction not in (BEFORE, EQUAL) or day.tense or WRITING in day.dates:
        return False
    named = day.reading.names_calendar and day.reading.direction != BEFORE
    return named and _days_ahead(day) >= 0 and _is_near(day, instruction, _NEARBY_SENTENCES)


def _books(day: Expression, kind: str | None) -> bool:
    """Whether the words before a planned day name a landmark of this kind."""
    structure, note = day.structure, day.structure.note
    start = max(context.sentence_at(note, day.first)[0], day.first - _CLAUSE)
    if kind is None or kind == VISIT:
        return kind is None or has_word(note, APPOINTMENT_WORD, start, day.first)
    if kind not in (*OPERATIONS, PROCEDURE):
        return any(it == kind for _, _, it in note.pack.words(LANDMARK_NAME).find(note.tokens.lower, start, day.first))
    if has_word(note, PLAN_WORD, max(start, day.first - _PHRASE), day.first):
        return False
    named = (it for name in (*OPERATIONS, PROCEDURE) for it in structure.by_kind.get(name, []))
    unnamed = kind == PROCEDURE and day.reading.names_calendar and not structure.is_summary
    return unnamed or any(start <= it.first < day.first for it in named)
