"""The relative and incomplete times of a gold document, and what a system made of each."""

from collections.abc import Iterator
from typing import NamedTuple

from tr_engine.document import Document
from tr_engine.evaluation.matching import align
from tr_engine.evaluation.scores import RELATIVE_KINDS
from tr_engine.evaluation.settings import question
from tr_engine.pipeline import Pipeline
from tr_engine.runtime import Runtime
from tr_engine.times.decisions import yielding
from tr_engine.times.expression import Expression, right_values
from tr_engine.times.integration import take_given_values
from tr_engine.times.key_days import note_times
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.periods import canonical
from tr_engine.times.reading import AFTER, BEFORE, EQUAL
from tr_engine.times.resolving import read_times


class RelativeTime(NamedTuple):
    """A gold time, with each anchor and direction that yields its value, in the paper's order of preference."""

    expression: Expression
    ways: list[tuple[str, str]]

    @property
    def anchors(self) -> set[str]:
        """The anchors that yield its value."""
        return {anchor for anchor, _ in self.ways}

    def side_of(self, label: str | None) -> str | None:
        """Whether its day is before, after or equal to that of an anchor, where both are known."""
        time = self.expression
        anchor = time.anchors.get(label or "")
        days = anchor.date.days_until(time.date) if anchor and time.date else None
        if days is None:
            yielding_ways = [way for it, way in self.ways if it == label]
            return yielding_ways[0] if len(yielding_ways) == 1 else None
        return EQUAL if days == 0 else AFTER if days > 0 else BEFORE


class Attempt(NamedTuple):
    """A system's answer for a gold time. All else is empty if it found no span there."""

    gold: RelativeTime
    found: bool = False
    anchor: str | None = None
    direction: str | None = None
    value: str | None = None

    @property
    def has_right_anchor(self) -> bool:
        return self.anchor in self.gold.anchors

    @property
    def has_right_direction(self) -> bool:
        return (self.anchor, AFTER if self.gold.expression.reading.is_count else self.direction) in self.gold.ways

    def is_right(self, *, relaxed: bool = False) -> bool:
        """Relaxed scoring lets a count such as "postoperative day 2" be one day off, since writers count both ways."""
        time = self.gold.expression
        if canonical(self.value) in right_values(time.time):
            return True
        given = PartialDate.parse(self.value)
        if not (relaxed and time.reading.is_count and given and given.is_day):
            return False
        return any(canonical(str(given.plus(step, "day"))) in right_values(time.time) for step in (-1, 1))


def relative_times(runtime: Runtime, document: Document) -> list[RelativeTime]:
    """Those that have a value. Where the gold gives no `kind`, they are the dates and times that state no year."""
    if not any(time.value for time in document.times):
        return []
    read = read_times(runtime, runtime.note(document))
    take_given_values(read.times)
    return [
        RelativeTime(it, yielding(it, right_values(it.time)) if it.needs_anchor else [])
        for it in read.points
        if it.time.value and not it.time.extra.get("optional")
        if (it.time.kind in RELATIVE_KINDS if it.time.kind else it.needs_anchor)
    ]


def attempts(runtime: Runtime, document: Document, wanted: list[RelativeTime]) -> Iterator[Attempt]:
    """What a model makes of each of these times, from the raw text."""
    note = runtime.note(question(document, "text", runtime.pack.settings.relations))
    [answer] = Pipeline(runtime, "times").annotate_notes([note])
    decided = {(it.start, it.end): it for it in note_times(note).times}
    matches = align(document.times, answer.times)
    given = {(document.times[at].start, document.times[at].end): answer.times[to] for at, to in matches.items()}
    for gold in wanted:
        if time := given.get((gold.expression.start, gold.expression.end)):
            how = decided[time.start, time.end]
            yield Attempt(gold, True, how.anchor, how.direction, time.value)
        else:
            yield Attempt(gold)
