"""Where a history stands. Unlike a note, it is not told from the day on which it was written."""

from collections.abc import Sequence
from statistics import median_low

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.context import PAST_ENDING, has_ending, is_pluperfect, sentence_at, sentences_apart
from tr_engine.times.expression import Bearings, Expression
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.placing import place
from tr_engine.times.reading import AFTER, BEFORE, EQUAL, NOW, Reading

PASSING_LEAD = engine_words("PassingLead", 'Words before a date that a history names only in passing: "since".')
INSERT_LEAD = engine_words("InsertLead", 'Words that open a remark within a sentence of a history: ", who".')

#: A time this near the start of its sentence sets the scene.
_OPENING_TOKENS = 4
_SENTENCES_SHARING_A_DAY = 4
_YEARS_OF_A_DETOUR = 3
_DATES_TO_COME = 3
#: A month this much earlier than the story's is likely of the next year, and one this much later of the last.
_MONTHS_TO_NEXT_YEAR, _MONTHS_TO_LAST_YEAR = 7, 10


class History:
    """The main line of dates. One that leaves it in passing holds only for its own sentence, or its own clause.

    No anchor is decided yet, so the line is followed by each time's likeliest date. Each time gets its `bearings`.
    """

    def __init__(self, note: Note, points: Sequence[Expression]) -> None:
        self._note = note
        self._anchors: dict[Expression, Expression | None] = {}
        self._likely: dict[Expression | None, PartialDate] = {None: PartialDate()}
        main: Expression | None = None
        day: Expression | None = None
        passing: Expression | None = None
        for time, coming in zip(points, self._dates_to_come(points), strict=True):
            if passing and (sentences_apart(note, passing.first, time.first) or self._closes_remark(passing)):
                passing = None
            anchor = self._anchors[time] = self._fine_enough(time, passing or main, day)
            self._follow(time, self._likely[anchor], coming)
            if _is_aside(time):
                continue
            reading, story = time.reading, self._likely[main]
            if self._leaves_the_line(time, story, coming) or (passing and reading.year is None):
                passing = time
            elif not (reading.precision == "year" and story.year and self._likely[time].year == story.year):
                main, passing = time, None
                day = time if reading.precision == "day" else day

    def anchor_for(self, time: Expression) -> Expression | None:
        """The time that another is counted from."""
        return self._anchors.get(time)

    def _dates_to_come(self, points: Sequence[Expression]) -> list[list[Reading]]:
        """For each time, the next few that name their year and are not plainly told in passing."""
        each: list[list[Reading]] = []
        coming: list[Reading] = []
        for time in reversed(points):
            each.append(coming)
            if time.reading.year is not None and not _is_aside(time) and not self._is_remark(time):
                coming = [time.reading, *coming][:_DATES_TO_COME]
        return each[::-1]

    def _fine_enough(self, time: Expression, anchor: Expression | None, day: Expression | None) -> Expression | None:
        """Days are counted from the last day that was named, if it is near. An hour lends a month no year."""
        while anchor and time.reading.names_month and anchor.reading.form == "clock":
            anchor = self._anchors[anchor]
        needs_day = time.reading.precision == "day" and not time.reading.names_month
        if needs_day and day and anchor and anchor.reading.precision != "day":
            return day if sentences_apart(self._note, day.first, time.first) <= _SENTENCES_SHARING_A_DAY else anchor
        return anchor

    def _follow(self, time: Expression, story: PartialDate, coming: Sequence[Reading]) -> None:
        reading = time.reading
        step = reading.month - story.month if reading.month and story.month else None
        time.bearings = Bearings(step, step is not None and _turns_year(reading, step, story, coming))
        runs_on = time.bearings.new_year or 0 < (step or 0) < _MONTHS_TO_LAST_YEAR
        way = AFTER if runs_on else BEFORE if step else EQUAL
        self._likely[time] = place(reading, story, reading.direction or way)

    def _is_remark(self, time: Expression) -> bool:
        """Whether its wording shows that it is not when the sentence happens."""
        note, words = self._note, self._note.tokens.lower
        led = time.first > 0 and words[time.first - 1] in note.pack.words(PASSING_LEAD)
        return led or is_pluperfect(note, time.first) or self._closes_remark(time)

    def _closes_remark(self, time: Expression) -> bool:
        """Whether it ends an inserted clause, as in "the king, who was crowned in 1697, sailed"."""
        note, words = self._note, self._note.tokens.lower
        if words[time.last : time.last + 1] != [","]:
            return False
        start = sentence_at(note, time.first)[0]
        comma = next((it for it in range(time.first - 1, start, -1) if words[it] == ","), None)
        if comma is None:
            return False
        return words[comma + 1] in note.pack.words(INSERT_LEAD) or has_ending(note, comma + 1, PAST_ENDING)

    def _leaves_the_line(self, time: Expression, story: PartialDate, coming: Sequence[Reading]) -> bool:
        """Whether a time names another year than the story's, and the story does not follow it there."""
        note, own, year = self._note, time.reading.year, story.year
        if own is None:
            return self._closes_remark(time) and (time.bearings.month_step or 0) < 0
        if year is None or own == year:
            return False
        opens = time.first - sentence_at(note, time.first)[0] <= _OPENING_TOKENS
        if opens and note.tokens.starts_line(time.first):
            return False
        if own < year and self._is_remark(time):
            return True
        years = [it.year or 0 for it in coming]
        if years and year < own <= years[0] and (opens or time.reading.month or own - year <= _YEARS_OF_A_DETOUR):
            return False
        if not years:
            return not opens and not time.reading.month
        middle = median_low(years)
        followed = abs(middle - own) < abs(middle - year)
        if opens:
            return not followed and abs(own - year) > _YEARS_OF_A_DETOUR
        return not followed or (not time.reading.month and years[0] != own and own - year != 1)


def _turns_year(reading: Reading, step: int, story: PartialDate, coming: Sequence[Reading]) -> bool:
    """Whether a month, `step` months from the story's, is of the next year."""
    far = step <= -_MONTHS_TO_NEXT_YEAR
    if not (coming and story.year) or (coming[0].year or 0) < story.year:
        return far
    room = (story.year + 1, reading.month or 1) <= (coming[0].year or 0, coming[0].month or 12)
    return (step < (-3 if reading.style == "season" else -1) and room) or (far and coming[0].year != story.year)


def _is_aside(time: Expression) -> bool:
    """A look back, or a stretch too broad or too loose to count from."""
    reading = time.reading
    bare_season = reading.style == "season" and reading.year is None and reading.direction is None
    broad = bare_season or reading.form == "part" or reading.style in ("decade", "century")
    return broad or reading.since == NOW or reading.direction == BEFORE
