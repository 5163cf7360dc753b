"""The best joint choice of anchors and directions for a note, given how the cascade scores each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tr_engine.times import coherence, constraints
from tr_engine.times.candidates import PRESENT, STORY, NoteTimes
from tr_engine.times.expression import Anchor, DateOf, Expression, own_date, right_values
from tr_engine.times.integration import date_beside
from tr_engine.times.narration import Mark, after_time, after_turn
from tr_engine.times.narrative import Narrative
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.periods import canonical
from tr_engine.times.styles import date_value
from tr_learners.decoder import Move, Search

BEAM = 12
_VAGUER = "vaguer"
#: Where fitting starts. An answer of the cascade scores 0, and each other that a rule allows -1 or less.
FIRST_COSTS = {it.name: 4.0 for it in constraints.CHECKED} | {_VAGUER: 2.5} | coherence.FIRST_COSTS


class Option(NamedTuple):
    """An anchor and a direction that the cascade allows, and its score for them."""

    label: str | None
    direction: str
    score: float = 0.0


class Choice(NamedTuple):
    """An option, and what it comes to where the story stands."""

    option: Option
    anchor: Anchor | None
    date: PartialDate


class _State(NamedTuple):
    narrative: Narrative[Mark]
    #: The dates that differ from those of the cascade's own answers, for the times that may still be counted from.
    dates: tuple[tuple[Expression, PartialDate], ...] = ()


class Decoding:
    """The moves through a note whose times hold the cascade's own answers. With `gold`, each wrong value is a loss."""

    def __init__(self, times: NoteTimes, options: Mapping[Expression, Sequence[Option]], gold: bool = False) -> None:
        self._times, self._options = times, options
        self._bounds = {it: list(constraints.bounds_of(it)) for it in options}
        self._history = coherence.Coherence(times.points) if times.is_history else None
        self._gold = {it: right_values(it.time) for it in options if gold and it.time.value}
        self._placed: dict[tuple[Expression, Option, PartialDate], tuple[PartialDate, float]] = {}
        self._needed_until = {it.time: time.first for time in options for it in time.anchors.values()}
        self.search = Search(_State(Narrative()), times.points, self._moves)

    def _moves(self, state: _State, time: Expression) -> Iterator[Move[_State, Choice]]:
        narration, history = self._times.narration, self._history
        narrative, changed = state.narrative, dict(state.dates)
        for turn in narration.turns[time]:
            narrative = after_turn(narrative, turn)

        def date_of(other: Expression) -> PartialDate:
            return changed.get(other) or own_date(other)

        for option in self._options.get(time) or [Option(None, time.direction)]:
            usual = narrative.story if option.label == PRESENT else narrative.latest, narration.lines[time]
            for mark, line in coherence.ways(narrative, time, option.label == STORY) if history else [usual]:
                choice, costs, loss = self._take(time, option, mark, date_of)
                costs += tuple(history.features(narrative, mark, time, line, choice.date, date_of)) if history else ()
                after = after_time(narrative, time, line, time.last)
                dates = changed if choice.date == time.date else {**changed, time: choice.date}
                yield Move(choice, _State(after, self._still_needed(dates, after, time)), option.score, costs, loss)

    def _take(
        self, time: Expression, option: Option, mark: Mark | None, date_of: DateOf
    ) -> tuple[Choice, tuple[str, ...], float]:
        """What an option comes to, the constraints that this breaks, and its loss."""
        if time not in self._options:
            return Choice(option, None, own_date(time)), (), 0.0
        label, own = option.label or "", own_date(time)
        anchor = self._times.story_anchor(time, mark) if label in (STORY, PRESENT) else time.anchors.get(label)
        day = anchor.date_if(date_of(anchor.time)) if anchor else PartialDate()
        if (time, option, day) not in self._placed:
            date = date_beside(time, label, anchor, day, option.direction)
            wrong = time in self._gold and canonical(date_value(date, time.reading.style)) not in self._gold[time]
            self._placed[time, option, day] = date, float(wrong)
        date, loss = self._placed[time, option, day]
        costs = tuple(it.name for it in constraints.broken(time, date, self._bounds[time], date_of))
        # An unknown date breaks nothing, so it must not be too easy a way out.
        vaguer = (own.year and not date.year) or (own.day and not date.day)
        return Choice(option, anchor, date), (*costs, _VAGUER) if vaguer else costs, loss

    def _still_needed(
        self, dates: Mapping[Expression, PartialDate], narrative: Narrative[Mark], time: Expression
    ) -> tuple[tuple[Expression, PartialDate], ...]:
        """The dates that later times may count from. Paths that differ only in the others are one."""
        told = [it for mark in narrative if mark for it in (mark.time, mark.calendar)] if dates else []
        return tuple(it for it in dates.items() if it[0] in told or self._needed_until.get(it[0], 0) > time.first)
