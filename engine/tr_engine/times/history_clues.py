"""What a history's wording and layout say of each of its times, whatever the date turns out to be."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.context import (
    FUTURE,
    PAST_ENDING,
    has_ending,
    is_pluperfect,
    sentence_at,
    sentence_number,
    tense_at,
)
from tr_engine.times.expression import Expression
from tr_engine.times.reading import BEFORE, NOW, SIGNS

PASSING_LEAD = engine_words("PassingLead", 'Words before a date that a history names only in passing: "since".')
INSERT_LEAD = engine_words("InsertLead", 'Words that open a remark within a sentence of a history: ", who".')
LEANING_LEAD = engine_words("LeaningLead", "Words before a history's date, by the side of the story that it lies on.")

#: A time this near the start of its sentence sets the scene.
_OPENING_TOKENS = 4
_LONGEST_HEADING = 12
_LONGEST_BRACKET = 30

Role = Literal["scene", "plain", "remark", "aside"]


class Clues(NamedTuple):
    """How a time stands in the text."""

    sentence: int
    #: How many headings have begun before it.
    chapter: int
    #: `scene` opens its sentence, `remark` is plainly told in passing, and `aside` is nothing to count from.
    role: Role
    #: It ends an inserted clause, so it holds no further.
    closes_remark: bool
    #: 1 after a word that looks ahead, as "until" does, and -1 after one that looks back.
    lean: int


def clues_of(note: Note, points: Sequence[Expression]) -> list[Clues]:
    """The clues for each of a history's dates and times."""
    chapters = [first for first, last in note.sentences if _is_heading(note, first, last)]
    clues = []
    for time in points:
        closes_remark, lean = _closes_remark(note, time), _lean(note, time)
        chapter, role = bisect_right(chapters, time.first), _role(note, time, closes_remark, lean)
        clues.append(Clues(sentence_number(note, time.first), chapter, role, closes_remark, lean))
    return clues


def _lean(note: Note, time: Expression) -> int:
    way = note.pack.words(LEANING_LEAD).get(note.tokens.lower[time.first - 1]) if time.first else None
    return SIGNS.get(str(way), 0)


def _is_heading(note: Note, first: int, last: int) -> bool:
    tokens = note.tokens
    own_line = tokens.starts_line(first) and tokens.starts_line(last)
    return own_line and last - first <= _LONGEST_HEADING and tokens.lower[last - 1] not in '.:"'


def _role(note: Note, time: Expression, closes_remark: bool, lean: int) -> Role:
    reading = time.reading
    bare_season = reading.style == "season" and reading.year is None and reading.direction is None
    # A season in one word may be of no one year, as in "winter quarters".
    broad = (
        (bare_season and time.last - time.first == 1)
        or reading.form == "part"
        or reading.style in ("decade", "century")
    )
    if broad or reading.since == NOW or reading.direction == BEFORE:
        return "aside"
    led = time.first > 0 and note.tokens.lower[time.first - 1] in note.pack.words(PASSING_LEAD)
    before = note.tokens.lower[max(sentence_at(note, time.first)[0], time.first - _LONGEST_BRACKET) : time.first]
    bracketed = before.count("(") > before.count(")")
    # The verb may follow, as in "a raid in May had failed".
    looks_back = is_pluperfect(note, min(time.last + 2, sentence_at(note, time.first)[1] - 1)) and lean <= 0
    looks_ahead = tense_at(note, time.first, time.last) == FUTURE
    if led or bare_season or bracketed or looks_back or looks_ahead or closes_remark:
        return "remark"
    return "scene" if time.first - sentence_at(note, time.first)[0] <= _OPENING_TOKENS else "plain"


def _closes_remark(note: Note, time: Expression) -> bool:
    """Whether it ends an inserted clause, as in "the king, who was crowned in 1697, sailed"."""
    words = note.tokens.lower
    if words[time.last : time.last + 1] != [","]:
        return False
    start = sentence_at(note, time.first)[0]
    comma = next((it for it in range(time.first - 1, start, -1) if words[it] == ","), None)
    if comma is None:
        return False
    return words[comma + 1] in note.pack.words(INSERT_LEAD) or has_ending(note, comma + 1, PAST_ENDING)
