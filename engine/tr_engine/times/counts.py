"""Counts such as "POD 2": which series each belongs to, and the dates that stand beside them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.times.context import is_background, sentences_apart
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, EVENT, LABEL, SURGERY, TRANSPLANT, Landmark, latest
from tr_engine.times.reading import AFTER, EQUAL, NOW

APPOSITION = engine_words("Apposition", 'What may stand between two names for one day, as in "POD 2 (3/14)".')
LIST_JOINER = engine_words("ListJoiner", "What stands between the dates of a list or a range.")

#: The `since` of a time that names its landmark by a word of the text, in `which`.
NAMED_EVENT = "event"
#: The `since` of a bare "day 5", which goes on with the count before it.
CURRENT = "current"
CYCLE = "cycle"

_SENTENCES_SHARING_A_COUNT = 6
_SENTENCES_OF_A_CYCLE = range(4)
_SENTENCES_AFTER_SURGERY = range(1, 5)
_LONGEST_APPOSITION = 5


def continue_counts(note: Note, times: Sequence[Expression], landmarks: Iterable[Landmark]) -> None:
    """Let each bare "day 5" go on with a count before it, or count from a landmark just told of, or the stay."""
    if all(it.reading.since != CURRENT for it in times):
        return
    starts = [it for it in landmarks if _starts_a_count(it) and not is_background(note, it.first)]
    after_surgery = (it for it in times if it.reading.since == SURGERY and it.reading.direction in (AFTER, EQUAL))
    starts += [Landmark(SURGERY, it.first, it.last) for it in after_surgery]
    starts.sort(key=lambda it: it.position)
    earlier = None
    for time in times:
        reading = time.reading
        if reading.since == CURRENT:
            start = latest(starts, time.first)
            apart = sentences_apart(note, start.first, time.first) if start and start.first < time.first else -1
            if start and start.kind == CYCLE and apart in _SENTENCES_OF_A_CYCLE and _is_since(start, earlier):
                reading.since, reading.which = CYCLE, start.which
            elif earlier and _goes_on(note, earlier, time):
                reading.since, reading.which = earlier.reading.since, earlier.reading.which
            else:
                told = start and start.kind != CYCLE and apart in _SENTENCES_AFTER_SURGERY and not earlier
                reading.since, reading.which = start.kind if start and told else ADMISSION, None
        if reading.is_count and (reading.since == NAMED_EVENT or not (reading.which or "").isalpha()):
            earlier = time


def _starts_a_count(landmark: Landmark) -> bool:
    if landmark.kind == CYCLE:
        return landmark.which is not None
    return landmark.kind in (SURGERY, TRANSPLANT) and landmark.role in (EVENT, LABEL)


def _is_since(landmark: Landmark, count: Expression | None) -> bool:
    return count is None or count.last <= landmark.first


def _goes_on(note: Note, earlier: Expression, time: Expression) -> bool:
    if is_background(note, earlier.first) and not is_background(note, time.first):
        return False
    rises = (time.reading.amount or 0) > (earlier.reading.amount or 0)
    return rises or sentences_apart(note, earlier.first, time.first) <= _SENTENCES_SHARING_A_COUNT


def apposed(note: Note, points: Sequence[Expression]) -> dict[Expression, Expression]:
    """For each relative time, the named day that stands beside it as another name for it."""
    joiners = note.pack.words(APPOSITION).spellings
    twins: dict[Expression, Expression] = {}
    listed = {one for one, other in pairwise(points) if _are_listed(note, one, other)}
    for one, other in pairwise(points):
        between = _between(note, one, other)
        if one.reading.since == NAMED_EVENT and one.last + len(between) == other.first and between[-1:] == ("(",):
            between = ("(",)  # "five days after fasting (23 November)"
        if (between and between not in joiners) or (note.tokens.starts_line(other.first) and not between):
            continue
        if between == (",",) and other in listed:
            continue  # "on admission day, 8/11 and 8/13"
        for relative, day in ((one, other), (other, one)):
            named = day.reading.names_month or (day.reading.since == NOW and relative.reading.is_count)
            taken = day is one and between and one.follows is not None and twins.get(one.follows) is one
            same_day = named and day.reading.precision == "day"
            if relative.reading.unit and (same_day or _names_period_of(day, relative)) and not taken:
                twins.setdefault(relative, day)
    return twins


def _between(note: Note, one: Expression, other: Expression) -> tuple[str, ...]:
    return tuple(note.tokens.lower[one.last : min(other.first, one.last + _LONGEST_APPOSITION)])


def _are_listed(note: Note, one: Expression, other: Expression) -> bool:
    return (
        one.reading.form == other.reading.form and _between(note, one, other) in note.pack.words(LIST_JOINER).spellings
    )


def _names_period_of(named: Expression, offset: Expression) -> bool:
    """Whether they are like "in June 2013" and "18 months after surgery"."""
    fine_enough = offset.reading.precision == "year" or offset.reading.precision == named.reading.precision
    return named.reading.year is not None and offset.reading.direction == AFTER and fine_enough
