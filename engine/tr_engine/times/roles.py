"""The part that a time's wording gives it in the story, whatever its date turns out to be."""

from tr_engine.language.words import engine_words
from tr_engine.times import context
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, REGIMEN, SURGERY, WRITING
from tr_engine.times.reading import BEFORE, days_between

SOURCE_LEAD = engine_words("SourceLead", "Words before a date that only tells which thing is meant.")

#: The fact `t.discourse_role` describes each.
ROLES = ("scene", "step", "flashback", "plan", "remark", "passing", "idle")
SCENE, STEP, FLASHBACK, PLAN, REMARK, PASSING, IDLE = ROLES

#: In the course of a stay, a date this long before it, or any after it, is only a remark.
_DAYS_ASTRAY = 14
_LONGEST_BRACKET = 30


def role_of(time: Expression, told: Expression | None, year: Expression | None, admitted: Expression | None) -> str:
    """Its role, after the time last `told`, the story's last time with a `year`, and its admission."""
    structure, reading, token = time.structure, time.reading, time.first
    note, key_day = structure.note, ADMISSION in time.dates or WRITING in time.dates
    if context.aside_lead(note, token) == "aside" and ADMISSION not in time.dates:
        return REMARK if reading.form == "weekday" else IDLE
    if time.tense == context.FUTURE and not time.dates:
        return PLAN
    if reading.since == REGIMEN:
        return PASSING
    if context.is_background(note, token):
        return REMARK
    outside = structure.days_outside_stay(time) if structure.is_summary and reading.day and not key_day else None
    looks_back = _looks_back(time, year, admitted) if outside is None else outside < 0
    if outside and not -_DAYS_ASTRAY <= outside <= 1 and not time.dates and structure.in_course(token):
        return REMARK
    if key_day or context.opens_sentence(note, token):
        return FLASHBACK if looks_back else SCENE
    if told and told.end and not note.sentences_apart(told.first, token):
        before = note.tokens.lower[max(told.last, token - _LONGEST_BRACKET) : token]
        if looks_back or note.follows_word(SOURCE_LEAD, token) or before.count("(") > before.count(")"):
            return PASSING
    if not looks_back:
        return REMARK if reading.precision == "year" and year is None else STEP
    if reading.precision == "day" and (reading.since or SURGERY in time.dates) and not structure.in_course(token):
        return FLASHBACK
    return PASSING if context.is_pluperfect(note, token) and not reading.since else REMARK


def _looks_back(time: Expression, year: Expression | None, admitted: Expression | None) -> bool:
    """Whether it lies before the present of the story."""
    structure, reading = time.structure, time.reading
    side, today = structure.viewpoint(time.first)
    if reading.direction == BEFORE:
        # "The day before discharge" and "yesterday" are days of the stay like any other.
        return not (side == DISCHARGE and (reading.since == DISCHARGE or reading.is_spoken_day))
    if reading.form == "weekday":
        return structure.is_summary and side == ADMISSION and not time.dates
    if year and reading.year and reading.year < (year.reading.year or 0):
        return True
    if reading.precision != "day":
        # Beside an admission on a day of no known year, any year is history.
        coarse = reading.form == "month" or (reading.form == "full" and year is None)
        if (today and not structure.is_report) or (admitted and admitted.reading.precision == "day" and coarse):
            return True
    last = admitted or year
    if not (last and reading.month) or (days_between(last.reading, reading) or 0) >= 0:
        return False
    return side == ADMISSION or context.is_pluperfect(structure.note, time.first)
