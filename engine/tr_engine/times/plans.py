"""Which times are still to come, and the booked day that an instruction such as "five days before" counts from."""

from collections.abc import Sequence

from tr_engine.language.words import engine_words
from tr_engine.times.context import (
    APPOINTMENT_WORD,
    FUTURE,
    PAST,
    PLAN_WORD,
    has_past_verb,
    has_word,
    in_one_paragraph,
    sentence_at,
    sentences_apart,
    tense_at,
)
from tr_engine.times.counts import NAMED_EVENT
from tr_engine.times.expression import Expression
from tr_engine.times.frame import Frame, days_between
from tr_engine.times.landmarks import ADMISSION, DELIVERY, PROCEDURE, SURGERY, TRANSPLANT, VISIT, WRITING
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW

ON_THE_DAY = engine_words("OnTheDay", 'Words that put an hour or a night on the day just booked: "arrive".')
OBJECT_LEAD = engine_words("ObjectLead", 'Words that open what an offset counts from: "a day before her trip".')
FINDING = engine_words("Happened", 'Symptoms and results, which nobody plans: "fever", "negative".')
LANDMARK_NAME = engine_words("LandmarkName", "What a count or an offset may call each kind of landmark.")

_OPERATIONS = (SURGERY, PROCEDURE, DELIVERY, TRANSPLANT)
_SENTENCES_OF_INSTRUCTIONS, _NEARBY_SENTENCES = 4, 2
_TIMES_TRIED = 6
#: A date with no verb that lies further ahead than this may as well be last year's.
_DAYS_AHEAD = 92
_PHRASE, _CLAUSE = 4, 15


class Plans:
    """Marks the times that are planned, and joins each instruction to its booking."""

    def __init__(self, frame: Frame, points: Sequence[Expression]) -> None:
        self._note, self._frame = frame.note, frame
        #: The planned day that each instruction counts from.
        self.bookings: dict[Expression, Expression] = {}
        for place, time in enumerate(points):
            time.tense = tense_at(self._note, time.first, time.last)
            self._read(time, points[max(0, place - _TIMES_TRIED) : place])

    def _read(self, time: Expression, earlier: Sequence[Expression]) -> None:
        reading, last = time.reading, earlier[-1] if earlier else None
        jotted = time.tense is None and (self._lies_ahead(time) or (last is not None and self._carries_on(last, time)))
        time.planned = jotted or time.tense == FUTURE
        if reading.since == NOW or (reading.names_calendar and not reading.direction):
            return
        if time.planned and (booking := self._booking_for(time, earlier)):
            self.bookings[time], booking.planned = booking, True
        elif reading.since is None and reading.unit and self._counts_from_undated(time, last):
            reading.since = NAMED_EVENT

    def _lies_ahead(self, time: Expression) -> bool:
        """Whether it needs no verb to be a plan, as "tomorrow" does not."""
        if time.reading.since == NOW:
            return time.reading.direction == AFTER
        return not self._frame.is_summary and 0 < self._days_ahead(time) <= _DAYS_AHEAD

    def _days_ahead(self, time: Expression) -> int:
        today = self._frame.writing(time.first) if time.reading.day else None
        return (days_between(today.reading, time.reading) or 0) if today else 0

    def _carries_on(self, last: Expression, time: Expression) -> bool:
        """Whether a time with no verb goes on with the plan just before it."""
        reading = time.reading
        if reading.form == "part" and reading.part == "NI" and last.reading.is_today and ADMISSION in last.dates:
            return self._is_near(last, time, 1)  # the first night of a stay that began today
        if not last.planned or reading.names_month or reading.year or reading.is_count:
            return False
        near = self._is_near(last, time, 1 if reading.direction else 0)
        if not near or has_past_verb(self._note, last.last, time.first):
            return False
        return bool(reading.direction) or not has_word(self._note, FINDING, last.last, time.first)

    def _is_near(self, earlier: Expression, time: Expression, sentences: int) -> bool:
        apart = sentences_apart(self._note, earlier.first, time.first)
        return apart <= sentences and in_one_paragraph(self._note, earlier.first, time.first)

    def _booking_for(self, time: Expression, earlier: Sequence[Expression]) -> Expression | None:
        """The last day that was planned, passing over what is to be done before it and what is done today."""
        reading = time.reading
        if reading.form in ("clock", "part"):
            if not has_word(self._note, ON_THE_DAY, time.first - _PHRASE, time.first):
                return None
        elif reading.direction is None:
            return None
        for other in reversed(earlier):
            if not self._is_near(other, time, _SENTENCES_OF_INSTRUCTIONS):
                break
            if other.reading.is_today or (other.planned and self._only_serves_a_booking(other, time)):
                continue
            if not (other.planned or self._is_implied_booking(other, time)):
                break
            if self._books(other, time):
                return other
        return None

    def _only_serves_a_booking(self, other: Expression, time: Expression) -> bool:
        if other.reading.form in ("clock", "part"):
            return other not in self.bookings or time.reading.direction != AFTER
        return other.reading.direction == BEFORE or (other in self.bookings and time.has_landmark)

    def _is_implied_booking(self, day: Expression, instruction: Expression) -> bool:
        """Nobody is told what to do before a day that has gone, so "Cath Friday" is then a plan."""
        if instruction.reading.direction not in (BEFORE, EQUAL) or day.tense or WRITING in day.dates:
            return False
        named = day.reading.names_calendar and day.reading.direction != BEFORE
        return named and self._days_ahead(day) >= 0 and self._is_near(day, instruction, _NEARBY_SENTENCES)

    def _books(self, day: Expression, instruction: Expression) -> bool:
        """Whether the words before a planned day name what the instruction counts from, if it says what that is."""
        note, kind = self._note, instruction.reading.since
        start = max(sentence_at(note, day.first)[0], day.first - _CLAUSE)
        if kind == VISIT or (kind is None and self._names_visit(instruction)):
            return has_word(note, APPOINTMENT_WORD, start, day.first)
        if kind not in _OPERATIONS:
            names = note.pack.words(LANDMARK_NAME).find(note.tokens.lower, start, day.first)
            return kind is None or any(it == kind for _, _, it in names)
        if has_word(note, PLAN_WORD, max(start, day.first - _PHRASE), day.first):
            return False
        if any(start <= it.first < day.first for name in _OPERATIONS for it in self._frame.by_kind.get(name, [])):
            return True
        return kind == PROCEDURE and day.reading.names_calendar and not self._frame.is_summary

    def _has_object(self, time: Expression) -> bool:
        return time.reading.form == "offset" and has_word(self._note, OBJECT_LEAD, time.last, time.last + 1)

    def _names_visit(self, time: Expression) -> bool:
        return self._has_object(time) and has_word(self._note, APPOINTMENT_WORD, time.last, time.last + _PHRASE - 1)

    def _counts_from_undated(self, time: Expression, last: Expression | None) -> bool:
        """Whether the day of writing is all that an offset could count from, and cannot be what it means."""
        note, direction = self._note, time.reading.direction
        if self._frame.is_narrative or (last and self._is_near(last, time, 0)):
            return False
        if direction == BEFORE and time.tense == FUTURE:
            return not has_past_verb(note, sentence_at(note, time.first)[0], time.first)
        if last or not self._frame.written or self._frame.is_summary:
            return False
        return self._has_object(time) if direction == BEFORE else direction == AFTER and time.tense == PAST
