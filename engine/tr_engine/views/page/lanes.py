"""The lanes of a drawn timeline, and the shapes in them. The page's script turns their numbers into positions."""

from collections.abc import Iterator
from typing import NamedTuple

from tr_engine.views import wording
from tr_engine.views.chronology import Chronology, Row

_HISTORY, _COURSE = "Past history", "Course"
_GROUPS = {"PROBLEM": "Problems", "TREATMENT": "Treatments", "TEST": "Tests"}

#: The rows of one drug, problem, test or step.
Lane = list[Row]


class Shape(NamedTuple):
    """Something drawn from one day to another. The style sheet knows each kind."""

    kind: str
    first: int
    last: int


def charts(chronology: Chronology) -> dict[str, dict[str, list[Lane]]]:
    """For each axis, its lanes under their headings."""
    drawn = {axis: list(rows) for axis, rows in chronology.timelines.items()}
    for row in chronology.history:
        if row.extent:
            drawn.setdefault(row.extent.axis, []).append(row)
    return {axis: _groups(rows) for axis, rows in drawn.items()}


def _groups(rows: list[Row]) -> dict[str, list[Lane]]:
    groups: dict[str, dict[str, Lane]] = {name: {} for name in (_HISTORY, *_GROUPS.values(), _COURSE)}
    for row in rows:
        heading = _HISTORY if row.is_history else _GROUPS.get(row.entry.type or "", _COURSE)
        groups[heading].setdefault(row.concept, []).append(row)
    return {heading: list(lanes.values()) for heading, lanes in groups.items() if lanes}


def shapes_of(row: Row) -> Iterator[Shape]:
    """What is drawn for a row that has a place. Only what the text fixes is solid."""
    extent = row.extent
    assert extent
    start = extent.start
    if start is None:
        start = extent.likely
        if extent.earliest is not None and extent.latest is not None:
            yield Shape("range", extent.earliest, extent.latest)
            # The middle of "in 2015" is no guess worth drawing.
            start = start if wording.when(row.entry).startswith(wording.GUESS) else None
    # It had surely begun by the last day on which it can have.
    begun = extent.latest if extent.start is None else start
    if (last := extent.last_seen if extent.end is None else extent.end) is not None:
        begun = last if begun is None else min(begun, last)
        if start is not None and start < begun:
            yield Shape("maybe", start, begun)
        if begun < last:
            yield Shape("course", begun, last)
        if last != start:
            yield Shape("seen" if extent.end is None else "stop", last, last)
    if extent.planned_end is not None:
        yield Shape("due", extent.planned_end, extent.planned_end)
    if start is not None:
        yield Shape("guess" if extent.start is None else "day", start, start)
