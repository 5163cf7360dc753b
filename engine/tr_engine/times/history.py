"""Where a history stands. Unlike a note, it is not told from the day on which it was written.

A wrong year would pass to every date after it, so no date is settled alone: a beam search finds the most coherent
telling of the whole text, in which each date either moves the story or is named in passing.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.times import history_costs as costs
from tr_engine.times.expression import Bearings, Expression
from tr_engine.times.history_clues import Clues, clues_of
from tr_engine.times.history_costs import Mark, is_free
from tr_engine.times.partial_date import MONTHS_IN, PartialDate
from tr_engine.times.placing import place
from tr_engine.times.reading import AFTER, DIRECTIONS, EQUAL

_BEAM = 16
_SENTENCES_REACHED = 2
_SENTENCES_SHARING_A_DAY = 4


class _Step(NamedTuple):
    mark: Mark
    anchor: Mark | None
    earlier: "_Step | None"


class _Telling(NamedTuple):
    """One way to date the times so far."""

    cost: float = 0
    #: Where the story stands, the last time named in passing since it moved, and the last day that it reached.
    story: Mark | None = None
    passing: Mark | None = None
    day: Mark | None = None
    step: _Step | None = None


class History:
    """Offers each time its anchor in the most coherent telling, and gives it its `bearings` there."""

    def __init__(self, note: Note, points: Sequence[Expression]) -> None:
        self._anchors: dict[Expression, Expression] = {}
        self._dates = lru_cache(maxsize=4 * _BEAM)(_dates)
        days = (self._dates(it, PartialDate())[0].to_date() for it in points if it.reading.year is not None)
        self._named = {PartialDate.of(day) for day in days if day}
        step = self._search(points, clues_of(note, points)).step
        while step:
            (time, _, date), anchor, step = step
            if anchor:
                self._anchors[time] = anchor.time
                if date.year and date.month and anchor.date.year and anchor.date.month and time.reading.month:
                    time.bearings = Bearings(date.month - anchor.date.month, date.year - anchor.date.year)

    def anchor_for(self, time: Expression) -> Expression | None:
        """The time that another is counted from."""
        return self._anchors.get(time)

    def _search(self, points: Sequence[Expression], all_clues: Sequence[Clues]) -> _Telling:
        tellings = [_Telling()]
        for time, clues in zip(points, all_clues, strict=True):
            cheapest: dict[tuple[PartialDate | None, ...], _Telling] = {}
            for telling in (it for so_far in tellings for it in self._continued(so_far, time, clues)):
                state = tuple(mark and mark.date for mark in (telling.story, telling.passing))
                if state not in cheapest or telling.cost < cheapest[state].cost:
                    cheapest[state] = telling
            tellings = nsmallest(_BEAM, cheapest.values(), key=lambda it: it.cost)
        return tellings[0]

    def _continued(self, telling: _Telling, time: Expression, clues: Clues) -> Iterator[_Telling]:
        """Each way in which a telling can take in one more time."""
        story, passing, day = telling.story, telling.passing, telling.day
        for anchor, anchoring in _anchors(telling, time, clues):
            for date in self._dates(time, anchor.date if anchor else PartialDate()):
                mark = Mark(time, clues, date)
                step, move = _Step(mark, anchor, telling.step), costs.move_cost(anchor, mark)
                cost = telling.cost + anchoring + costs.year_cost(anchor, mark, self._named)
                if clues.role == "aside":
                    yield _Telling(cost + move * costs.IN_PASSING, story, passing, day, step)
                elif anchor and anchor is passing:
                    yield _Telling(cost + move, story, mark, day, step)
                else:
                    yield _Telling(cost + move, *_moved(story, day, mark), step)
                    if story and (time.reading.names_month or time.reading.year or time.reading.unit in MONTHS_IN):
                        cost = cost + move * costs.IN_PASSING + costs.passing_cost(mark, passing)
                        yield _Telling(cost, story, mark, day, step)


def _anchors(telling: _Telling, time: Expression, clues: Clues) -> Iterator[tuple[Mark | None, float]]:
    """What a time may be counted from, and at what cost."""
    story, passing, day, reading = telling.story, telling.passing, telling.day, time.reading
    if reading.year is not None:
        yield story, 0
        return
    # Days are counted from the last day that was named, if it is near, though a month has been named since.
    needs_day = reading.precision == "day" and not reading.names_month and reading.form != "day"
    if needs_day and story and day and clues.sentence - day.clues.sentence <= _SENTENCES_SHARING_A_DAY:
        story = day
    yield story, costs.skip_cost(story, passing, time, clues) if story and passing else 0
    if passing and not passing.clues.closes_remark and clues.sentence - passing.clues.sentence <= _SENTENCES_REACHED:
        too_coarse = needs_day and passing.time.reading.precision != "day" and story is day
        if not too_coarse:
            yield passing, costs.reach_cost(passing, time, clues)


def _dates(time: Expression, anchor: PartialDate) -> list[PartialDate]:
    """The dates that a time may have beside an anchor."""
    reading = time.reading
    only_way = reading.direction or (AFTER if reading.form in ("weekday", "day") else EQUAL)
    ways = DIRECTIONS if is_free(time) and reading.month and anchor.month else [only_way]
    return list(dict.fromkeys(place(reading, anchor, way) for way in ways))


def _moved(story: Mark | None, day: Mark | None, mark: Mark) -> tuple[Mark, None, Mark | None]:
    """The story, the passing time and the day, once the story has reached a mark."""
    reading = mark.time.reading
    # Its own year or an hour tells the story nothing new of the calendar.
    if story and (reading.form == "clock" or (reading.precision == "year" and mark.date.year == story.date.year)):
        return story._replace(clues=mark.clues), None, mark if reading.form == "clock" else day
    return mark, None, mark if reading.precision == "day" else day
