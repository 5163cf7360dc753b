"""Dating times backwards, from a later one that the note both counts and names: "four days later (18 November)"."""

from collections.abc import Iterator

from tr_engine.times.chronicle import LANDMARK, NEXT, STORY, Chronicle
from tr_engine.times.counts import COUNTED
from tr_engine.times.expression import Anchor, Expression
from tr_engine.times.landmarks import DISCHARGE
from tr_engine.times.partial_date import DAYS_IN
from tr_engine.times.reading import EQUAL, NOW, SIGNS


def backdate(chronicle: Chronicle) -> list[Expression]:
    """Anchor each time that has no day on the later date that fixes it, and give those times."""
    moved = []
    for time, anchor in _clues(chronicle):
        while _lacks_day(time) and not time.restated and anchor.date.is_day:
            moved.append(time)
            earlier, days = time.chosen_anchor, _days_from_anchor(time)
            time.anchors[NEXT], time.anchor, time.direction, time.restated = anchor, NEXT, EQUAL, True
            if earlier is None or days is None or earlier.slack or earlier.months:
                break
            time, anchor = earlier.time, Anchor(anchor.time, anchor.days - days - earlier.days)
    return moved


def narrow(chronicle: Chronicle) -> None:
    """A vague day lies no later than the next date of a story that is told in order, or the end of its stay."""
    frame = chronicle.frame
    for time in chronicle.open:
        if time.date and time.date.window and not time.time.value and time.reading.since != NOW:
            in_stay = time.reading.is_count and not frame.is_closing(time.first)
            end = frame.field(DISCHARGE, time.first) if in_stay else None
            later = chronicle.story.next_named(time.last) if frame.is_narrative else end
            time.date = time.date.no_later_than(later.date) if later and later.date else time.date


def _clues(chronicle: Chronicle) -> Iterator[tuple[Expression, Anchor]]:
    """Each time that a dated offset or count starts from, and the day that this makes it."""
    for time in chronicle.open:
        if time.restated and not time.has_landmark and STORY in time.anchors and NEXT in time.anchors:
            if (days := _days_from_anchor(time)) is not None:
                yield time.anchors[STORY].time, Anchor(time.anchors[NEXT].time, -days)
        elif time.landmark_state == COUNTED and LANDMARK in time.anchors:
            episode = chronicle.episodes.at(time.reading.since or "", time.first, time.reading.which)
            if episode and episode.stated and episode.anchor and not episode.anchor.time.has_landmark:
                yield episode.anchor.time, time.anchors[LANDMARK]


def _lacks_day(time: Expression) -> bool:
    plain = time.reading.precision == "day" and not time.reading.names_calendar and not time.time.value
    return plain and time.date is not None and not time.date.is_day


def _days_from_anchor(time: Expression) -> int | None:
    reading = time.reading
    length = DAYS_IN.get(reading.unit or "", 0)
    if reading.amount is None or reading.direction is None or length < 1 or reading.since == NOW:
        return None
    return int(SIGNS[reading.direction] * reading.amount * length)
