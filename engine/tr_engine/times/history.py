"""Where a history stands. Unlike a note, it is not told from the day on which it was written."""

from collections.abc import Sequence
from statistics import median_low

from tr_engine.analysis.note import Note
from tr_engine.times.context import sentence_at, sentences_apart
from tr_engine.times.expression import Expression
from tr_engine.times.reading import BEFORE, NOW

#: A time this near the start of its sentence sets the scene.
_OPENING_TOKENS = 4
_SENTENCES_SHARING_A_DAY = 4
_YEARS_OF_A_DETOUR = 3


class History:
    """The main line of dates. One that leaves it in passing holds only for its own sentence."""

    def __init__(self, note: Note, points: Sequence[Expression]) -> None:
        self._anchors: dict[Expression, Expression | None] = {}
        main: Expression | None = None
        day: Expression | None = None
        passing: Expression | None = None
        year: int | None = None
        dated = [it for it in points if it.reading.year is not None and not it.reading.style]
        years_to_come = {
            it: [later.reading.year or 0 for later in dated[at + 1 : at + 4]] for at, it in enumerate(dated)
        }
        for time in points:
            reading = time.reading
            if passing and sentences_apart(note, passing.first, time.first):
                passing = None
            anchor = passing or main
            needs_day = reading.precision == "day" and not reading.names_month
            if needs_day and day and anchor and anchor.reading.precision != "day":
                anchor = day if sentences_apart(note, day.first, time.first) <= _SENTENCES_SHARING_A_DAY else anchor
            self._anchors[time] = anchor
            if _is_aside(time):
                continue
            if _leaves_the_line(note, time, year, years_to_come.get(time, [])) or (passing and reading.year is None):
                passing = time
            elif not (main and reading.precision == "year" and reading.year is not None and reading.year == year):
                main, passing, year = time, None, reading.year or year
                day = time if reading.precision == "day" else day

    def anchor_for(self, time: Expression) -> Expression | None:
        """The time that another is counted from."""
        return self._anchors.get(time)


def _is_aside(time: Expression) -> bool:
    """A look back, or a stretch too broad to count from."""
    reading = time.reading
    broad = reading.style in ("decade", "century") or (reading.style == "season" and reading.year is None)
    return broad or reading.since == NOW or reading.direction == BEFORE


def _leaves_the_line(note: Note, time: Expression, year: int | None, years_to_come: Sequence[int]) -> bool:
    """Whether a time names another year than the story's, and the story does not follow it there."""
    own = time.reading.year
    if year is None or own is None or own == year:
        return False
    opens = time.first - sentence_at(note, time.first)[0] <= _OPENING_TOKENS
    if opens and note.tokens.starts_line(time.first):
        return False
    if not years_to_come:
        return not opens and not time.reading.month
    coming = median_low(years_to_come)
    followed = abs(coming - own) < abs(coming - year)
    if opens:
        return not followed and abs(own - year) > _YEARS_OF_A_DETOUR
    return not followed or (not time.reading.month and years_to_come[0] != own and own - year != 1)
