"""The features of one step in a history: how far it goes, and on which line. `train` fits a cost for each."""

from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.times import context
from tr_engine.times.expression import DateOf, Expression
from tr_engine.times.narration import ASIDE, MAIN, NEITHER, Mark
from tr_engine.times.narrative import Narrative
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.reading import BEFORE, NOW, SIGNS
from tr_engine.times.roles import REMARK, SCENE, STEP

PASSING_LEAD = engine_words("PassingLead", 'Words before a date that is named only in passing: "the 1990 census".')
INSERT_LEAD = engine_words("InsertLead", 'Words that open a remark within a sentence of a history: ", who".')
LEANING_LEAD = engine_words("LeaningLead", "Words before a history's date, by the side of the story that it lies on.")

#: Where fitting starts. From all zeros, the few histories that are labelled teach far worse costs.
FIRST_COSTS = {"back": 2.0, "month ahead": 0.6, "month back": 1.5, "leap ahead": 1.0, "leap back": 1.0}
FIRST_COSTS |= {"year lost": 8.0, "month of a bare year": 3.0, "against its lead": 2.0, "named elsewhere": -2.0}
FIRST_COSTS |= {"aside": 1.0, "aside scene": 4.0, "aside step date": 4.0, "aside year": -1.0, "aside day": 1.0}
FIRST_COSTS |= {"far in passing": 0.1}
FIRST_COSTS |= {"aside again": 2.0, "stays aside": 3.0, "date leaves aside": 2.0, "offset leaves aside": 5.0}

_LONGEST_CLAUSE, _OPENING_TOKENS = 30, 4


class _Cues(NamedTuple):
    """What the text says of a time's place in the story."""

    #: `date` lacks only its year, `full` has one, and an `offset` says itself how far it goes.
    kind: str
    #: `scene`, `step` or `remark`.
    role: str
    #: It ends an inserted clause, as in "the king, who was crowned in 1697, sailed".
    inserted: bool
    #: 1 after a word that looks ahead, as "until" does, and -1 after one that looks back.
    lean: int
    sentence: int


def _cues_of(time: Expression) -> _Cues:
    note, reading, token = time.structure.note, time.reading, time.first
    start, stop = note.sentence_at(token)
    words, before = note.tokens.lower, note.tokens.lower[max(start, token - _LONGEST_CLAUSE) : token]
    lean = SIGNS.get(str(note.pack.words(LEANING_LEAD).get(words[token - 1])), 0) if before else 0
    clause = token - before[::-1].index(",") if "," in before and words[time.last : time.last + 1] == [","] else token
    inserted = clause < token and (
        note.follows_word(INSERT_LEAD, clause + 1) or context.has_ending(note, clause, context.PAST_ENDING)
    )
    # The verb may follow, as in "a raid in May had failed".
    looks_back = lean <= 0 and context.is_pluperfect(note, min(time.last + 2, stop - 1))
    led = note.follows_word(PASSING_LEAD, token) or before.count("(") > before.count(")")
    bare_season = reading.style == "season" and reading.form == "month" and not reading.direction
    remark = inserted or looks_back or led or bare_season or time.tense == context.FUTURE
    role = REMARK if remark else SCENE if len(before) <= _OPENING_TOKENS else STEP
    kind = "full" if reading.year is not None else "date" if reading.names_month and not reading.direction else "offset"
    return _Cues(kind, role, inserted, lean, note.sentence_number(token))


def ways(narrative: Narrative[Mark], time: Expression, from_story: bool) -> Iterator[tuple[Mark | None, str]]:
    """Each place in the story that a time may go on from, with the line that it is then on."""
    reading = time.reading
    broad = reading.style in ("decade", "century") or reading.form in ("part", "clock")
    moves = not (broad or reading.since == NOW or reading.direction == BEFORE)
    yield narrative.story, MAIN if moves else NEITHER
    if moves and narrative.story and (reading.names_month or reading.year or reading.precision != "day"):
        yield narrative.story, ASIDE
    if narrative.aside and from_story:
        yield narrative.aside, ASIDE if moves else NEITHER


class Coherence:
    """Describes the steps through one history."""

    def __init__(self, points: Sequence[Expression]) -> None:
        self._cues = {it: _cues_of(it) for it in points}
        self._named = {it.date[:3] for it in points if it.date and it.reading.year and it.reading.day}

    def features(
        self, state: Narrative[Mark], mark: Mark | None, time: Expression, line: str, date: PartialDate, date_of: DateOf
    ) -> Iterator[str]:
        """For a time to go on from a place in the story, on a line, to a date. A feature may repeat."""
        cues, opens = self._cues[time], mark is state.story and line == ASIDE
        if opens:
            yield from ("aside", f"aside {cues.role}", f"aside {time.reading.precision}")
            yield f"aside {cues.role} {cues.kind}"
        if state.aside:
            aside = self._cues[state.aside.time]
            apart, closed = cues.sentence - aside.sentence, aside.inserted
            if opens and apart:
                yield "aside again"
            if mark is state.aside:
                yield from ["stays aside"] * (3 if closed else min(apart, 3))
            elif (
                apart <= 1 and not closed and (cues.kind == "offset" or (cues.kind == "date" and aside.role != REMARK))
            ):
                yield f"{cues.kind} leaves aside"
        if not date.year:
            yield "year lost"
        elif mark and (cues.kind == "date" or (cues.kind == "full" and line != NEITHER)):
            yield from self._distance(cues, opens, date_of(mark.calendar or mark.time), date)

    def _distance(self, cues: _Cues, opens: bool, start: PartialDate, end: PartialDate) -> Iterator[str]:
        months = _months_between(start, end) if start.year else 0
        # A date that names its year may leap far.
        unit, length = ("month", abs(months)) if cues.kind == "date" else ("leap", log2(1 + abs(months)))
        yield from ["far in passing" if opens else f"{unit} {'ahead' if months > 0 else 'back'}"] * round(length)
        if months * cues.lean < 0:
            yield "against its lead"
        if cues.kind == "date":
            yield from ["back"] if months < 0 and cues.role != REMARK and not opens else []
            yield from ["month of a bare year"] if start.year and not start.month else []
            yield from ["named elsewhere"] if end[:3] in self._named else []


def _months_between(one: PartialDate, other: PartialDate) -> float:
    """The gap from one stretch of the calendar to another: 0 if they overlap, and negative if `other` is earlier."""
    (start, end), (other_start, other_end) = _extent(one), _extent(other)
    return max(0, other_start - end) + min(0, other_end - start)


def _extent(date: PartialDate) -> tuple[float, float]:
    start = (date.year or 0) * 12 + (date.month or 1)
    if date.month and date.day:
        return start + (date.day - 1) / 31, start + date.day / 31
    return start, start + (1 if date.month else 12)
