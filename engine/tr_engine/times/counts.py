"""Counts such as "POD 2": which series each belongs to, and the dates that stand beside them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.context import is_background
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, CYCLE, EVENT, LABEL, SURGERY, TRANSPLANT, Landmark, latest
from tr_engine.times.reading import BEFORE, NOW

APPOSITION = engine_words("Apposition", 'What may stand between two names for one day, as in "POD 2 (3/14)".')

#: The `since` of a time that names its landmark by a word of the text, in `which`.
NAMED_EVENT = "event"
#: The `since` of a bare "day 5", which goes on with the count before it.
CURRENT = "current"

_SENTENCES_SHARING_A_COUNT, _SENTENCES_AFTER_A_START, _LONGEST_APPOSITION = 6, 4, 5


def continue_counts(note: Note, times: Sequence[Expression], landmarks: Iterable[Landmark]) -> None:
    """Let each bare "day 5" go on with a count before it, or count from a landmark just told of, or the stay."""
    if all(it.reading.since != CURRENT for it in times):
        return
    after_surgery = (it for it in times if it.reading.since == SURGERY and it.reading.direction not in (BEFORE, None))
    # An operation of years ago is history, and the days that follow it in the text are not counted from it.
    long_ago = {note.sentence_at(it.first) for it in times if _looks_far_back(it)}
    recent = (it for it in landmarks if note.sentence_at(it.first) not in long_ago)
    told = (it for it in recent if it.has_day or not is_background(note, it.first))
    starts = [*filter(_starts_a_count, told), *(Landmark(SURGERY, it.first, it.last) for it in after_surgery)]
    starts.sort(key=lambda it: it.position)
    earlier = None
    for time in times:
        reading = time.reading
        if reading.since == CURRENT:
            start = latest(starts, time.first)
            apart = note.sentences_apart(start.first, time.first) if start and start.first < time.first else -1
            if start and start.kind == CYCLE and 0 <= apart < _SENTENCES_AFTER_A_START:
                reading.since, reading.which = CYCLE, start.which
            elif earlier and _goes_on(note, earlier, time):
                reading.since, reading.which = earlier.reading.since, earlier.reading.which
            else:
                reading.since = start.kind if start and 0 < apart <= _SENTENCES_AFTER_A_START else ADMISSION
        if reading.is_count and (reading.since == NAMED_EVENT or not (reading.which or "").isalpha()):
            earlier = time


def _looks_far_back(time: Expression) -> bool:
    return time.reading.direction == BEFORE and time.reading.unit in ("month", "year")


def _starts_a_count(landmark: Landmark) -> bool:
    numbered = landmark.kind == CYCLE and landmark.which is not None
    return numbered or (landmark.kind in (SURGERY, TRANSPLANT) and landmark.role in (EVENT, LABEL))


def _goes_on(note: Note, earlier: Expression, time: Expression) -> bool:
    rises = (time.reading.amount or 0) > (earlier.reading.amount or 0)
    return rises or note.sentences_apart(earlier.first, time.first) <= _SENTENCES_SHARING_A_COUNT


def apposed(note: Note, points: Sequence[Expression]) -> dict[Expression, Expression]:
    """For each relative time, the named day that stands beside it as another name for it."""
    joiners, words = note.pack.words(APPOSITION).spellings, note.tokens.lower
    twins: dict[Expression, Expression] = {}
    for one, other in (it for it in pairwise(points) if it[1].first - it[0].last < _LONGEST_APPOSITION):
        between = tuple(words[one.last : other.first])
        names_event = one.reading.since == NAMED_EVENT and between[-1:] == ("(",)  # "a day after fasting (3 May)"
        if not (between in joiners or names_event if between else not note.tokens.starts_line(other.first)):
            continue
        for relative, day in ((one, other), (other, one)):
            named = day.reading.names_month or (day.reading.since == NOW and relative.reading.is_count)
            taken = day is one and between and one.follows and twins.get(one.follows) is one
            if relative.reading.unit and named and day.reading.precision == "day" and not taken:
                twins.setdefault(relative, day)
    return twins
