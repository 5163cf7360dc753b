"""The steps from a note to the values of its times: find, join to landmarks, decide, integrate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.language.spans import Span
from tr_engine.times.backdating import backdate, narrow
from tr_engine.times.chronicle import LANDMARK, STORY, Chronicle
from tr_engine.times.decisions import ANCHOR, DIRECTION, possible_directions, twin_label, yielding
from tr_engine.times.expression import Expression, right_values
from tr_engine.times.finding import expressions, from_spans
from tr_engine.times.integration import date_from, integrate, rings, take_given_values, value_of
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, WRITING
from tr_engine.times.moving_on import leave_admission
from tr_engine.times.reading import AFTER, EQUAL, NOW, Reading
from tr_engine.times.span_tasks import LANDMARKS, TIME
from tr_engine.times.stay_check import pull_back, recount, step_back

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

_DEFAULT, _BACKDATED = "default", "counted back from a later date"
_IN_STAY, _MOVED_ON = "kept within the stay", "the story has passed the admission"
_CORRECTIONS = (
    (backdate, _BACKDATED),
    (pull_back, _IN_STAY),
    (recount, _IN_STAY),
    (step_back, _IN_STAY),
    (leave_admission, _MOVED_ON),
)


class Resolution(NamedTuple):
    """A note's dated times, and the sources of the anchor and the direction of each that needed them."""

    chronicle: Chronicle
    sources: dict[Expression, tuple[str, str]]


def chronicle_of(runtime: "Runtime", note: Note, times: list[Expression] | None = None) -> Chronicle:
    """The note's times and landmarks, with nothing decided yet."""
    times = expressions(note, runtime.finder(TIME)) if times is None else times
    spans = runtime.finder(LANDMARKS).find(note)
    return Chronicle(note, times, spans, runtime.options)


def resolve(runtime: "Runtime", note: Note, times: list[Expression] | None = None) -> Resolution:
    """Decide and date the note's times, or these. The document is not changed."""
    chronicle = chronicle_of(runtime, note, times)
    unvalued = [time for time in chronicle.open if not time.time.value]
    sources = _decide(runtime, note, unvalued) if unvalued else {}
    sources |= dict.fromkeys(_open_rings(unvalued), (_DEFAULT, _DEFAULT))
    take_given_values(chronicle.times)
    integrate(chronicle.times)
    for correct, source in _CORRECTIONS:
        if moved := correct(chronicle):
            sources |= dict.fromkeys(moved, (source, source))
            for time in chronicle.open:
                time.date = time.date if time.time.value else None
            integrate(chronicle.times)
    narrow(chronicle)
    for time in chronicle.open:
        if time.time.value:
            _fit_to_value(time)
    return Resolution(chronicle, sources)


def rival_values(runtime: "Runtime", note: Note, winners: Sequence[Span]) -> Iterator[tuple[Span, str, bool]]:
    """The value of each winning span, then that which each of its rivals would have in its place; and which won."""
    times = from_spans(note, winners)
    resolve(runtime, note, times)
    for winner, time in zip(winners, times, strict=True):
        yield winner, value_of(time), True
        for span in winner.rivals:
            if span.captures == winner.captures and span.label == winner.label:
                yield span, value_of(time), False
                continue
            rival = replace(time, reading=Reading.of(span.captures), time=replace(time.time, type=span.label))
            rival.date = date_from(rival, time.anchor, rival.reading.direction or time.direction)
            yield span, value_of(rival), False


def _decide(runtime: "Runtime", note: Note, times: Sequence[Expression]) -> dict[Expression, tuple[str, str]]:
    anchors = ANCHOR.decide(runtime, ANCHOR.batch(note, times))
    for time, anchor in zip(times, anchors, strict=True):
        time.anchor = anchor.label or _default_anchor(time)
    directions = DIRECTION.decide(runtime, DIRECTION.batch(note, times))
    sources = {}
    for time, anchor, direction in zip(times, anchors, directions, strict=True):
        time.direction = direction.label or _default_direction(time)
        sources[time] = anchor.source if anchor.label else _DEFAULT, direction.source if direction.label else _DEFAULT
    return sources


def _fit_to_value(time: Expression) -> None:
    """A given value shows its own anchor and direction. No rule is asked, so editing one renews no later task."""
    usual, ways = _default_anchor(time), yielding(time, right_values(time.time))
    time.anchor, time.direction = min(ways, key=lambda it: it[0] != usual, default=(usual, _default_direction(time)))


def _open_rings(times: Sequence[Expression]) -> Iterator[Expression]:
    """Where dates wait on one another for a year, let the first take it from a full date of the stay."""
    for ring in list(rings(times)):
        offers = (
            (time, label)
            for time in sorted(ring, key=lambda it: it.first)
            for label in (ADMISSION, DISCHARGE)
            if time.reading.form == "date" and label in time.anchors and not time.anchors[label].time.needs_anchor
        )
        for time, label in islice(offers, 1):
            time.anchor, time.direction = label, EQUAL
            yield time


def _default_anchor(time: Expression) -> str:
    """For a time that no rule decides, under a model with no SVM."""
    if time.restated:
        return twin_label(time)
    if time.reading.since == NOW:
        return time.viewpoint
    return LANDMARK if time.reading.since else STORY if STORY in time.anchors else WRITING


def _default_direction(time: Expression) -> str:
    ways = possible_directions(time)
    return ways[0] if len(ways) == 1 else AFTER if time.reading.unit else EQUAL
