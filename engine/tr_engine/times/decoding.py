"""The best joint choice of anchors and directions for a note, given how the cascade scores each."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from tr_engine.cascade.constraints import Constraint
from tr_engine.times import coherence, constraints
from tr_engine.times.candidates import PRESENT, STORY, NoteTimes
from tr_engine.times.expression import Anchor, Expression, right_values
from tr_engine.times.integration import date_beside
from tr_engine.times.narration import ASIDE, MAIN, NEITHER, Mark, after_time, after_turn
from tr_engine.times.narrative import Narrative
from tr_engine.times.partial_date import PartialDate
from tr_engine.times.periods import canonical
from tr_engine.times.reading import BEFORE, NOW
from tr_engine.times.styles import date_value
from tr_learners.decoder import Move, Search

BEAM = 6
_VAGUER = "vaguer"
#: Where fitting starts. An answer of the cascade scores 0, and each other that a rule allows -1 or less.
FIRST_COSTS = {it.name: 4.0 for it in constraints.CONSTRAINTS[:-1]} | {_VAGUER: 2.5} | coherence.FIRST_COSTS

_LINKS_DOUBTED = 3
_NO_DATE = PartialDate()


class Option(NamedTuple):
    """An anchor and a direction that the cascade allows, and its score for them."""

    label: str | None
    direction: str
    score: float = 0.0


class Choice(NamedTuple):
    option: Option
    anchor: Anchor | None
    date: PartialDate


class _State(NamedTuple):
    narrative: Narrative[Mark]
    #: The dates that differ from those of the cascade's own answers, for the times that may still be counted from.
    dates: tuple[tuple[Expression, PartialDate], ...] = ()


class Decoding:
    """The search over one note's times, which hold the cascade's own answers and the dates that those give."""

    def __init__(self, times: NoteTimes, undecided: Sequence[Expression]) -> None:
        self.times = times
        self._bounds = {it: list(constraints.bounds_of(it)) for it in undecided}
        #: Each time whose answer breaks a constraint, and each that it rests on, with that constraint.
        self.doubted: dict[Expression, Constraint] = {}
        for time, bounds in self._bounds.items():
            for constraint in constraints.broken(time, time.date or _NO_DATE, bounds, _own_date):
                link: Expression | None = time
                for _ in range(_LINKS_DOUBTED):
                    if link in self._bounds and link:
                        self.doubted.setdefault(link, constraint)
                        link = link.chosen_anchor.time if link.chosen_anchor else None

    @property
    def is_needed(self) -> bool:
        """Whether anything could beat the cascade's answers. A history's own dates must always be weighed."""
        return bool(self.doubted or (self.times.is_history and self._bounds))

    def search(
        self, options: Mapping[Expression, Sequence[Option]], gold: bool = False
    ) -> Search[_State, Expression, Choice]:
        """The search in which these times have these options. With `gold`, each wrong value is a loss."""
        points = self.times.points
        self._options = options
        self._cues = {it: coherence.cues_of(it) for it in points} if self.times.is_history else {}
        self._gold = {it: right_values(it.time) for it in self._bounds if gold and it.time.value}
        self._placed: dict[tuple[object, ...], tuple[PartialDate, float]] = {}
        self._needed_until = {it.time: time.first for time in self._bounds for it in time.anchors.values()}
        self._named = {it.date[:3] for it in points if it.date and it.reading.year and it.reading.day}
        return Search(_State(Narrative()), points, self._moves)

    def _moves(self, state: _State, time: Expression) -> Iterator[Move[_State, Choice]]:
        narrative, changed = state.narrative, dict(state.dates)
        for turn in self.times.narration.turns[time]:
            narrative = after_turn(narrative, turn)

        def date_of(other: Expression) -> PartialDate:
            return changed.get(other) or other.date or _NO_DATE

        for option in self._options.get(time) or [Option(time.anchor, time.direction)]:
            for mark, lines in self._ways(narrative, time, option.label):
                if time in self._bounds:
                    of_story = option.label in (STORY, PRESENT)
                    anchor = self.times.story_anchor(time, mark) if of_story else time.anchors.get(option.label or "")
                    date, loss = self._place(time, option, anchor, date_of)
                    features = self._faults(time, date, date_of)
                else:
                    anchor, date, loss, features = None, date_of(time), 0.0, ()
                for line in lines:
                    after = after_time(narrative, time, line, time.last)
                    dates = self._kept({**changed, time: date} if date != time.date else changed, after, time)
                    costs = (*features, *self._coherence(narrative, mark, time, line, date, date_of))
                    yield Move(Choice(option, anchor, date), _State(after, dates), option.score, costs, loss)

    def _ways(
        self, narrative: Narrative[Mark], time: Expression, label: str | None
    ) -> Iterator[tuple[Mark | None, Collection[str]]]:
        """The places in the story that a time may go on from, and the lines that it may then be on."""
        line, reading = self.times.narration.lines[time], time.reading
        if not self._cues:
            yield narrative.story if label == PRESENT else narrative.latest, [line]
            return
        broad = reading.style in ("decade", "century") or reading.form in ("part", "clock")
        if broad or reading.since == NOW or reading.direction == BEFORE:
            main, aside = [NEITHER], [NEITHER]
        else:
            on_calendar = reading.names_month or reading.year or reading.precision != "day"
            main, aside = [MAIN, ASIDE] if on_calendar and narrative.story else [MAIN], [ASIDE]
        yield narrative.story, main
        if narrative.aside and label == STORY:
            yield narrative.aside, aside

    def _place(
        self, time: Expression, option: Option, anchor: Anchor | None, date_of: Callable[[Expression], PartialDate]
    ) -> tuple[PartialDate, float]:
        """The date that an option gives, and its loss."""
        day = anchor.date_if(date_of(anchor.time)) if anchor else _NO_DATE
        if (key := (time, option, day)) not in self._placed:
            date = date_beside(time, option.label, anchor, day, option.direction)
            wrong = time in self._gold and canonical(date_value(date, time.reading.style)) not in self._gold[time]
            self._placed[key] = date, float(wrong)
        return self._placed[key]

    def _faults(
        self, time: Expression, date: PartialDate, date_of: Callable[[Expression], PartialDate]
    ) -> tuple[str, ...]:
        faults = [it.name for it in constraints.broken(time, date, self._bounds[time], date_of)]
        # An unknown date breaks nothing, so it must not be too easy a way out.
        own = time.date or _NO_DATE
        vaguer = (own.year and not date.year) or (own.day and not date.day)
        return (*faults, _VAGUER) if vaguer else tuple(faults)

    def _coherence(
        self,
        narrative: Narrative[Mark],
        mark: Mark | None,
        time: Expression,
        line: str,
        date: PartialDate,
        date_of: Callable[[Expression], PartialDate],
    ) -> Iterator[str]:
        if (cues := self._cues.get(time)) is None or (line == NEITHER and time.reading.year):
            return
        start, opens = (
            date_of(mark.calendar or mark.time) if mark else _NO_DATE,
            mark is narrative.story and line == ASIDE,
        )
        yield from coherence.step_features(cues, opens, start, date)
        if opens and narrative.aside and self._cues[narrative.aside.time].sentence < cues.sentence:
            yield "aside again"
        if narrative.aside and cues.kind != "full":
            yield from coherence.aside_features(cues, self._cues[narrative.aside.time], mark is narrative.aside)
        if cues.kind == "date" and date[:3] in self._named:
            yield "named elsewhere"

    def _kept(
        self, dates: Mapping[Expression, PartialDate], narrative: Narrative[Mark], time: Expression
    ) -> tuple[tuple[Expression, PartialDate], ...]:
        """The dates that later times may need. Paths that differ only in the others are one."""
        if not dates:
            return ()
        told = [it for mark in narrative if mark for it in (mark.time, mark.calendar)]
        return tuple(it for it in dates.items() if it[0] in told or self._needed_until.get(it[0], 0) > time.first)


def _own_date(time: Expression) -> PartialDate:
    return time.date or _NO_DATE
