"""Walking a note with its narrative state, to choose the sources that fit best together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.constraints import Constraint
from tr_engine.dating.calendar import DATED
from tr_engine.dating.outline import Outline
from tr_engine.dating.steps import DISCHARGE, OPENING, ORIGIN, WRITING, EventStep, Step, Tie, TimeStep
from tr_engine.language.rule import NONE
from tr_engine.times.narrative import Narrative
from tr_learners.decoder import Costs, Move, Search, decode

NOT_AFTER_WRITING = Constraint("not_after_writing", "What has happened is no later than the day of writing.")
WITHIN_STAY = Constraint("within_stay", "A step in the account of a stay is no later than the discharge.")
#: The cost that `train` starts from for each constraint. The first is so high that nothing outweighs it.
CONSTRAINT_COSTS = {NOT_AFTER_WRITING: 100.0, WITHIN_STAY: 0.2}

BEAM = 3
_FAR = 30
_ASIDE_SENTENCES = 1
#: The sources that date an event without moving the story to it.
_IN_PASSING = frozenset(
    ("earlier", "first_mention", "counted_from", "length_before", "length_before_origin", "length_before_writing")
)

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
    """A day of the story: the node that brought it, and the one that stands for the last sentence told of it."""

    node: Step | str
    position: Position
    latest: Step | str
    sentence: int


class State(NamedTuple):
    """The narrative, with the positions of the origin and of this sentence's times, and the last label."""

    narrative: Narrative[Mark]
    origin: Position = Position(ORIGIN)
    times: tuple[tuple[Step, Position], ...] = ()
    label: str = ""


class Choice(NamedTuple):
    """A step's source, what it says, and the better-scored source that a constraint ruled out, if one did."""

    decision: Decision
    tie: Tie | None
    overruled: tuple[Constraint, Decision] | None = None


class Walk:
    """The arithmetic of one note's narrative: where each choice leaves the story."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        #: Where the best path put each step. It stands in for the other paths when a later step looks back.
        self.reached: dict[Step, Position] = {}
        periods = {kind: outline.calendar.period(str(day.date)) for kind, day in outline.key_days.items()}
        self._key_days = {kind: Position(it.node, it.first) for kind, it in periods.items() if it}
        opening = Position(WRITING) if outline.origin_kind == WRITING else Position(ORIGIN)
        origin = self._key_days.get(outline.origin_kind, opening) if outline.origin is None else Position(ORIGIN)
        node = OPENING if outline.origin_kind == WRITING and not outline.is_of_its_day else ORIGIN
        self.start = State(Narrative(Mark(node, origin if node == ORIGIN else Position(node), node, -1)), origin)

    def tie(self, state: State, step: Step, label: str) -> Tie | None:
        """What a source says in a state."""
        tie = step.ties.get(label)
        if tie is None or tie.node is not None:
            return tie
        mark = self._mark(state, label)
        node = mark and (mark.node if isinstance(step, EventStep) and label != "later" else mark.latest)
        return None if node == ORIGIN and step is self._outline.origin else Tie(node, tie.gap)

    def position(self, state: State, step: Step, label: str) -> Position:
        """Where a source puts a step, as far as the decoder can tell."""
        if isinstance(step, TimeStep) and step.period and not step.ties:
            return Position(step.period.node, (step.period.first + step.period.last) // 2)
        tie, mark = step.ties.get(label), self._mark(state, label)
        if tie is None or (tie.node is None and mark is None):
            return Position(step)
        frame, days = mark.position if mark and tie.node is None else self._position_of(state, tie.node or step)
        return Position(frame, days + tie.gap.likely)

    def after(self, state: State, step: Step, label: str, position: Position) -> State:
        """The state once a step has taken a source."""
        if not isinstance(step, EventStep):
            times = [it for it in state.times[-3:] if it[0].sentence == step.sentence]
            return State(state.narrative, state.origin, (*times, (step, position)), state.label)
        narrative, is_origin = state.narrative, step is self._outline.origin
        if not step.event.happened or (label in _IN_PASSING and not is_origin):
            return State(narrative, state.origin, state.times, label)
        if is_origin:
            return State(narrative.moved_to(Mark(step, position, step, step.sentence)), position, state.times, label)
        mark = self._mark_of(state, step, label, position)
        is_aside = self._is_aside(narrative, step, label, position)
        # A look back that goes on from sentence to sentence has become the story.
        if label != NONE and narrative.aside and narrative.aside.position.frame == position.frame:
            opened = narrative.aside.node
            is_aside = is_aside and not (
                isinstance(opened, Step) and step.sentence - opened.sentence > _ASIDE_SENTENCES
            )
        return State(
            narrative.with_aside(mark) if is_aside else narrative.moved_to(mark), state.origin, state.times, label
        )

    def broken(self, step: Step, position: Position) -> Constraint | None:
        """The constraint that an event would break at a position."""
        if not (isinstance(step, EventStep) and step.event.happened):
            return None
        written = self._key_days.get(WRITING)
        if position.is_after(Position(WRITING)) or (position.frame == DATED and position.is_after(written)):
            return NOT_AFTER_WRITING
        is_late = position.is_after(self._key_days.get(DISCHARGE))
        return WITHIN_STAY if is_late and self._outline.note.section_at(step.first).name == "course" else None

    def _mark(self, state: State, label: str) -> Mark | None:
        return state.narrative.story if label == "story" else state.narrative.latest

    def _position_of(self, state: State, node: Step | str) -> Position:
        if isinstance(node, str):
            return state.origin if node == ORIGIN else self._key_days.get(node, Position(node))
        for time, position in state.times:
            if time is node:
                return position
        if isinstance(node, TimeStep) and node.period:
            return Position(node.period.node, (node.period.first + node.period.last) // 2)
        mark = state.narrative.latest
        return mark.position if mark and node.sentence == mark.sentence else self.reached.get(node, Position(node))

    def _mark_of(self, state: State, step: EventStep, label: str, position: Position) -> Mark:
        mark = self._mark(state, label)
        if mark and mark.position == position and label in ("previous", "story", "test"):
            return mark if mark.sentence == step.sentence else Mark(mark.node, position, step, step.sentence)
        tie = step.ties.get(label)
        node = tie.node if tie and tie.node and not any(tie.gap) else step
        # A month or a year is no one day that later events could share.
        if isinstance(node, TimeStep) and node.period and not node.is_day:
            node = step
        return Mark(node, position, node, step.sentence)

    def _is_aside(self, narrative: Narrative[Mark], step: EventStep, label: str, position: Position) -> bool:
        story = narrative.story
        if label == NONE or (story and story.position.frame == position.frame):
            return label == NONE or (story is not None and story.position.is_after(position))
        if narrative.aside and narrative.aside.position.frame == position.frame:
            return label not in ("story", ORIGIN)
        tie = step.ties.get(label)
        time = tie.node if tie else None
        return isinstance(time, TimeStep) and any(it.gap.likely < 0 for it in time.ties.values())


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
            label = decision.label or NONE
            tie, position = walk.tie(state, step, label), walk.position(state, step, label)
            features = _transition(state, step, label, position)
            broken = walk.broken(step, position)
            walk.reached.setdefault(step, position)
            choice = Choice(decision, tie, None if broken else overruled)
            is_open = is_open and broken is not None
            overruled = (broken, decision) if broken and not rank else overruled
            features = (*features, broken.name) if broken else features
            yield Move(
                choice, walk.after(state, step, label, position), score, features, loss(step, tie) if loss else 0
            )

    return Search(walk.start, outline.steps, moves)


def _transition(state: State, step: Step, label: str, position: Position) -> tuple[str, ...]:
    """The names of the costs of a label in a state."""
    story, aside = state.narrative
    if story is None:
        return ()
    order = "apart" if story.position.frame != position.frame else _order(position.days - story.position.days)
    setting = "story" if aside is None else "undated aside" if aside.position.frame is aside.node else "aside"
    if not isinstance(step, EventStep):
        return (f"time: {label} in {setting}, {order}",)
    place = "within" if step.earlier and step.earlier.sentence == step.sentence else "opening"
    return f"{label} {place} {setting}, {order}", f"{label} {place} after {state.label}"


def _order(days: int) -> str:
    return "far back" if days < -_FAR else "back" if days < 0 else "on" if days else "level"


def choose(outline: Outline, options: Mapping[Step, Options], costs: Costs) -> list[tuple[Step, Choice]]:
    """Give every step its `choice` and its `tie`."""
    costs = {**{it.name: cost for it, cost in CONSTRAINT_COSTS.items()}, **costs}
    choices = [move.choice for move in decode(search(outline, options), costs, BEAM)]
    for step, (decision, tie, overruled) in zip(outline.steps, choices, strict=True):
        step.choice, step.tie = decision._replace(source=overruled[0].source) if overruled else decision, tie
        if (
            isinstance(step, EventStep)
            and decision.label == "first_mention"
            and tie
            and isinstance(tie.node, EventStep)
        ):
            step.course = tie.node.course or tie.node
    return list(zip(outline.steps, choices, strict=True))
