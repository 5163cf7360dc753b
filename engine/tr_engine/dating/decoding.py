"""Walking a note with its narrative state, to choose the sources that fit best together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.constraints import Constraint
from tr_engine.dating import cues
from tr_engine.dating.calendar import DATED
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import DISCHARGE, OPENING, ORIGIN, WRITING, EventStep, Run, Step, Tie, TimeStep
from tr_engine.language.rule import NONE
from tr_engine.times.narrative import Narrative
from tr_learners.decoder import Costs, Move, Search, decode

NOT_AFTER_WRITING = Constraint("not_after_writing", "What has happened is no later than the day of writing.")
WITHIN_STAY = Constraint("within_stay", "A step in the account of a stay is no later than the discharge.")
#: The cost that `train` starts from for each constraint. The first is so high that nothing outweighs it.
CONSTRAINT_COSTS = {NOT_AFTER_WRITING: 100.0, WITHIN_STAY: 0.2}

BEAM = 2
#: The sources that date an event without moving the story to it.
_IN_PASSING = ("first_mention", "counted_from", "length_before", "length_before_origin", "length_before_writing")
#: Those that take a day which the story has already reached.
CARRIED = ("previous", "story", "last_time", "test")

#: The labels that a step may take, best first, each with its score.
Options = Sequence[tuple[Decision, float]]


class Position(NamedTuple):
    """So many days after a node. Two positions can be compared if they share it."""

    frame: Step | str
    days: int = 0

    def is_after(self, other: "Position | None") -> bool:
        """Whether it is known to be later than another."""
        return other is not None and self.frame == other.frame and self.days > other.days


class Mark(NamedTuple):
    """A day of the story: the node that brought it, and the last act told of it, from which the next time counts."""

    node: Step | str
    position: Position
    latest: Step | str


class Choice(NamedTuple):
    """A step's source, what it says, and the better-scored source that a constraint ruled out, if one did."""

    decision: Decision
    tie: Tie | None
    overruled: tuple[Constraint, str] | None = None


State = Narrative[Mark]


class Walk:
    """The arithmetic of one note's narrative: where each choice leaves the story."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        periods = {kind: outline.calendar.period(str(day.date)) for kind, day in outline.key_days.items()}
        #: Where the best path put each node. It stands in for the other paths when a later step looks back.
        self._reached: dict[Step | str, Position] = {
            kind: Position(it.node, it.first) for kind, it in periods.items() if it
        }
        if outline.origin is None:
            self._reached[ORIGIN] = self._position_of(outline.origin_kind)
        is_at_origin = outline.is_of_its_day or (outline.origin is None and outline.origin_kind != WRITING)
        node = ORIGIN if is_at_origin else OPENING
        self.start: State = Narrative(Mark(node, self._position_of(node), node))

    def tie(self, state: State, step: Step, label: str) -> Tie | None:
        """What a source says in a state."""
        tie, mark = step.ties.get(label), state.story if label in ("story", "length_before") else state.latest
        if tie is None or tie.node is not None or mark is None:
            return tie
        node = mark.node if isinstance(step, EventStep) else mark.latest
        return None if node == ORIGIN and step is self._outline.origin else Tie(node, tie.gap)

    def position(self, step: Step, tie: Tie | None) -> Position:
        """Where a tie puts a step, as far as the decoder can tell. The first that is asked for is remembered."""
        if tie is None or tie.node is None or (isinstance(step, TimeStep) and step.is_day):
            frame, days = self._position_of(step) if isinstance(step, TimeStep) else Position(step)
        else:
            frame, days = self._position_of(tie.node)
            days += tie.gap.likely
        for node in (step, ORIGIN) if step is self._outline.origin else (step,):
            self._reached.setdefault(node, Position(frame, days))
        return Position(frame, days)

    def after(self, state: State, step: Step, decision: Decision, tie: Tie | None, position: Position) -> State:
        """The state once a step has taken a source. What lies before the story's day is an aside."""
        story, aside, event = *state, step.event if isinstance(step, EventStep) else None
        if step is self._outline.origin:
            return state.moved_to(Mark(step, position, step))
        is_idle = isinstance(step, TimeStep) and not (step.is_alone and (step.is_point or decision.rule))
        if is_idle or (event and not event.happened) or decision.label in _IN_PASSING:
            return state
        if event and tie is None:  # it has no day to pass on, but "two days later" may count from it
            mark = state.latest and state.latest._replace(latest=step)
            return state if event.historical else state._replace(**{"aside" if aside else "story": mark})
        node = latest = tie.node if tie and tie.node and not any(tie.gap) else step
        known = next((it for it in (aside, story) if it and it.position == position), None)
        if known and decision.label in CARRIED:
            node, latest = known.node, known.latest
        mark = Mark(node, position, latest if event and event.type == "PROBLEM" else step)
        if story and story.position.frame == position.frame:
            is_aside = story.position.days > position.days
        else:
            is_aside = aside is not None and aside.position.frame == position.frame
        return state.with_aside(mark) if is_aside else state.moved_to(mark)

    def broken(self, step: Step, position: Position) -> Constraint | None:
        """The constraint that an event would break at a position."""
        if not (isinstance(step, EventStep) and step.event.happened):
            return None
        if position.frame in (DATED, WRITING) and position.is_after(self._position_of(WRITING)):
            return NOT_AFTER_WRITING
        is_late = position.is_after(self._reached.get(DISCHARGE))
        return WITHIN_STAY if is_late and self._outline.note.section_at(step.first).name == "course" else None

    def _position_of(self, node: Step | str) -> Position:
        if isinstance(node, TimeStep) and node.period and (node.is_day or node not in self._reached):
            return Position(node.period.node, node.period.first)
        return self._reached.get(node, Position(node))


def search(
    outline: Outline, options: Mapping[Step, Options], loss: Callable[[Step, Tie | None], float] | None = None
) -> Search[State, Step, Choice]:
    """The choice of a source for every step of a note. `loss` compares a tie with the gold, in training."""
    walk = Walk(outline)

    def moves(state: State, step: Step) -> Iterator[Move[State, Choice]]:
        overruled, is_open = None, True
        for rank, (decision, score) in enumerate(options[step]):
            if rank == len(options[step]) - 1 and not is_open:
                return  # the last option is only for a step whose others all break a constraint
            tie = walk.tie(state, step, label := decision.label or NONE)
            position = walk.position(step, tie)
            broken = walk.broken(step, position)
            costs = (_transition(state, step, label, position), *([broken.name] if broken else []))
            choice = Choice(decision, tie, None if broken else overruled)
            is_open = is_open and broken is not None
            overruled = (broken, label) if broken and not rank else overruled
            after = walk.after(state, step, decision, tie, position)
            yield Move(choice, after, score, costs, loss(step, tie) if loss else 0)

    return Search(walk.start, outline.steps, moves)


def _transition(state: State, step: Step, label: str, position: Position) -> str:
    """The name of the cost of a label in a state."""
    story = state.story.position if state.story else position
    days = position.days - story.days
    order = "apart" if story.frame != position.frame else "back" if days < 0 else "on" if days else "level"
    return f"{'time' if step.end.is_time else 'event'} {label} in {'aside' if state.aside else 'story'}, {order}"


def choose(outline: Outline, options: Mapping[Step, Options], costs: Costs) -> None:
    """Give every step its `choice` and its `tie`, and every event its `course` and its `run`."""
    costs = {**{it.name: cost for it, cost in CONSTRAINT_COSTS.items()}, **costs}
    for step, move in zip(outline.steps, decode(search(outline, options), costs, BEAM), strict=True):
        decision, step.tie, step.overruled = move.choice
        step.choice = decision._replace(source=step.overruled[0].source) if step.overruled else decision
    runs: dict[Step | str | None, Run] = {}
    for event in outline.events:
        node, label = event.tie and event.tie.node, event.choice.label
        if label == "first_mention" and isinstance(node, EventStep):
            event.course = node.course or node
        is_carried = label in CARRIED or (label == ORIGIN and not event.choice.rule)
        opened = node.first if isinstance(node, Step) else 0
        run = runs.get(node, Run(opened)) if is_carried and event is not outline.origin else Run(event.first)
        is_act = event.event.type == "TREATMENT" and event.event.happened and not event.event.historical
        event.run = runs[event] = Run(
            run.first,
            run.moving | cues.moving_on(outline.note, event, since_earlier=is_carried),
            run.treatments + (is_act and run.treated_in != event.sentence),
            event.sentence if is_act else run.treated_in,
        )
        if event.event.happened and label not in (*_IN_PASSING, "test"):
            runs[node] = event.run
        if event is outline.origin or node == ORIGIN or node is outline.origin:
            runs[ORIGIN] = runs[outline.origin] = event.run
