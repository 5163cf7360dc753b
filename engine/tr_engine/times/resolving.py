"""The steps from a note to the dates of its times: find, list candidates, score them, decode, integrate."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.constraints import Change
from tr_engine.language.spans import Span
from tr_engine.times.candidates import LANDMARK, NEXT, PREVIOUS, STORY, NoteTimes
from tr_engine.times.constraints import COHERENT, doubts
from tr_engine.times.decisions import ANCHOR, COSTS, DIRECTION, PAPER_ONLY, is_last_word, worded_directions, yielding
from tr_engine.times.decoding import BEAM, FIRST_COSTS, Decoding, Option
from tr_engine.times.expression import Expression, right_values
from tr_engine.times.finding import expressions, from_spans
from tr_engine.times.integration import date_from, integrate, take_given_values, value_of
from tr_engine.times.landmarks import WRITING
from tr_engine.times.periods import canonical
from tr_engine.times.reading import AFTER, EQUAL, NOW, Reading
from tr_engine.times.span_tasks import LANDMARKS, TIME
from tr_learners.decoder import Search, decode

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

#: The decisions on a time's anchor and on its direction.
Decided = dict[Expression, tuple[Decision, Decision]]


class Resolution(NamedTuple):
    """A note's dated times, the sources of their anchors and directions, and what constraints changed."""

    times: NoteTimes
    sources: dict[Expression, tuple[str, str]]
    changes: list[Change]


def read_times(runtime: "Runtime", note: Note, times: list[Expression] | None = None) -> NoteTimes:
    """The note's times and landmarks, with nothing decided yet."""
    times = expressions(note, runtime.finder(TIME)) if times is None else times
    return NoteTimes(note, times, runtime.finder(LANDMARKS).find(note), runtime.options)


def resolve(runtime: "Runtime", note: Note, found: list[Expression] | None = None, afresh: bool = False) -> Resolution:
    """Decide and date the note's times, or these. `afresh` ignores given values. The document is not changed."""
    times = read_times(runtime, note, found)
    decided = _decide(runtime, times, afresh)
    sources = {time: (_source(anchor), _source(direction)) for time, (anchor, direction) in decided.items()}
    changes = []
    for time, change in _decode(runtime, times, decided).items():
        source, turned = change.constraint.source, time.direction != decided[time][1].label
        sources[time] = source, source if turned else sources[time][1]
        changes.append(change)
    for time in (it for it in times.open if it not in decided):
        _fit_to_value(time)
    return Resolution(times, sources, changes)


def training_searches(runtime: "Runtime", notes: Iterable[Note]) -> Iterator[Search[Any, Any, Any]]:
    """The decoder's search over each labelled note that leaves it a choice. Each wrong value is a loss."""
    for note in (it for it in notes if any(time.value for time in it.document.times)):
        times = read_times(runtime, note)
        decided = _decide(runtime, times, afresh=True)
        if options := _options(runtime, times, decided, doubts(decided)):
            yield Decoding(times, options, gold=True).search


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


def _decide(runtime: "Runtime", times: NoteTimes, afresh: bool) -> Decided:
    """Give each time that needs them the cascade's own answers, and every time the date that follows."""
    unvalued = [it for it in times.times if it.is_point and (afresh or not it.time.value)]
    undecided, decided = [it for it in unvalued if it.needs_anchor], {}
    if undecided:
        anchors = ANCHOR.decide(runtime, batch := ANCHOR.batch(times.note, undecided))
        for time, anchor in zip(undecided, anchors, strict=True):
            time.anchor = anchor.label or _usual_anchor(time)
        # The facts about an anchor are among those about a direction, so one batch serves both.
        for time, anchor, direction in zip(undecided, anchors, DIRECTION.decide(runtime, batch), strict=True):
            time.direction, decided[time] = direction.label or _usual_direction(time), (anchor, direction)
    take_given_values([] if afresh else times.times)
    integrate(unvalued)
    return decided


def _decode(runtime: "Runtime", times: NoteTimes, decided: Decided) -> dict[Expression, Change]:
    """Give the times their best joint answers, and return those that are not the cascade's own."""
    extra, doubted = part.extra if (part := runtime.part(ANCHOR)) else {}, doubts(decided)
    if PAPER_ONLY in extra or not (options := _options(runtime, times, decided, doubted)):
        return {}
    moves, passed_over = decode(Decoding(times, options).search, extra.get(COSTS, FIRST_COSTS), BEAM), {}
    for time, (option, anchor, date) in zip(times.points, (it.choice for it in moves), strict=True):
        if time in decided:
            if date != time.date and (anchor, option.direction) != (time.chosen_anchor, time.direction):
                passed_over[time] = value_of(time)
            time.anchors |= {option.label: anchor} if anchor and option.label else {}
            time.anchor, time.direction = option.label, option.direction
    integrate(list(decided))
    changes = {}
    for time, instead_of in passed_over.items():
        value, labelled = value_of(time), time.time.value and not time.time.source
        right = canonical(value) in right_values(time.time) if labelled else None
        changes[time] = Change(doubted.get(time, COHERENT), time.start, time.end, value, instead_of, right)
    return changes


def _options(
    runtime: "Runtime", times: NoteTimes, decided: Decided, doubted: Collection[Expression]
) -> dict[Expression, list[Option]]:
    """What the decoder may give each time. It is empty if the cascade's answers break nothing, and so are the best.

    A time in doubt has the runners-up as well, and so has one in a history whose direction no rule gave.
    """
    if not (doubted or (times.is_history and decided)):
        return {}
    options = {it: [Option(it.anchor, it.direction)] for it in decided}
    unsure = [it for it, (_, way) in decided.items() if it in doubted or (times.is_history and not way.rule)]
    anchors, directions = (
        task.runners_up(runtime, times.note, unsure, [decided[it][place] for it in unsure])
        for place, task in enumerate((ANCHOR, DIRECTION))
    )
    for time, labels, ways in zip(unsure, anchors, directions, strict=True):
        options[time] += [Option(time.anchor, way, score) for way, score in ways.items()]
        for label, score in labels.items() if time in doubted else ():
            open_ways = [time.direction] if is_last_word(decided[time][1]) else worded_directions(time, label)
            options[time] += [Option(label, way, score - (way != time.direction) / 10) for way in open_ways]
    return options


def _fit_to_value(time: Expression) -> None:
    """A given value shows its own anchor and direction. No rule is asked, so editing one renews no later task."""
    time.anchor, values = _usual_anchor(time), right_values(time.time)
    ways = yielding(time, values, [time.anchor]) or yielding(time, values)
    time.anchor, time.direction = ways[0] if ways else (time.anchor, _usual_direction(time))


def _source(decision: Decision) -> str:
    return decision.source if decision.label else "default"


def _usual_anchor(time: Expression) -> str:
    """For a time that no rule decides, under a model with no SVM."""
    if time.restated:
        return NEXT if NEXT in time.anchors else PREVIOUS
    if time.reading.since == NOW:
        return time.structure.viewpoint(time.first)[0]
    return LANDMARK if time.reading.since else STORY if STORY in time.anchors else WRITING


def _usual_direction(time: Expression) -> str:
    ways = worded_directions(time, time.anchor)
    return ways[0] if len(ways) == 1 else AFTER if time.reading.unit else EQUAL
