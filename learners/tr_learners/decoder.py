"""Beam search for the best sequence of choices, and a structured perceptron that fits its costs (Collins, 2002)."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

State = TypeVar("State", bound=Hashable)
Choice = TypeVar("Choice")
Step = TypeVar("Step")

#: What each named feature or broken constraint takes off the score of a move.
Costs = Mapping[str, float]

# One wrong move outweighs any difference in score.
_WRONG = 1e6


class Move(NamedTuple, Generic[State, Choice]):
    """A choice at one step, and the state that it leads to."""

    choice: Choice
    state: State
    #: The classifier's score for this choice by itself.
    score: float = 0.0
    #: The names of its costs.
    features: tuple[str, ...] = ()
    #: In training, how far it is from the gold answer.
    loss: float = 0.0


class Search(NamedTuple, Generic[State, Step, Choice]):
    """One sequence to decide. `moves` gives at least one move for any state and step."""

    start: State
    steps: Sequence[Step]
    moves: Callable[[State, Step], Iterable[Move[State, Choice]]]


def decode(
    search: Search[State, Step, Choice], costs: Costs, beam: int, loss_weight: float = 0.0
) -> list[Move[State, Choice]]:
    """The best move for each step. Of paths that reach the same state, only the best goes on."""
    paths: list[tuple[float, State, Any]] = [(0.0, search.start, None)]
    for step in search.steps:
        best: dict[State, tuple[float, State, Any]] = {}
        for total, state, trail in paths:
            for move in search.moves(state, step):
                score = total + move.score - loss_weight * move.loss
                for name in move.features:
                    score -= costs.get(name, 0.0)
                if (rival := best.get(move.state)) is None or score > rival[0]:
                    best[move.state] = score, move.state, (move, trail)
        paths = sorted(best.values(), key=lambda path: -path[0])[:beam]
    moves, trail = [], paths[0][2]
    while trail:
        move, trail = trail
        moves.append(move)
    return moves[::-1]


def fit_costs(
    searches: Sequence[Search[Any, Any, Any]],
    beam: int,
    start: Costs | None = None,
    epochs: int = 3,
    rate: float = 0.05,
) -> dict[str, float]:
    """Averaged costs under which the path with the least loss wins."""
    costs: Any = Counter()
    costs.update(start or {})
    summed: Any = Counter()
    order = list(searches)
    for epoch in range(epochs):
        Random(epoch).shuffle(order)
        for search in order:
            found = decode(search, costs, beam)
            if loss := sum(move.loss for move in found):
                right = decode(search, costs, beam, _WRONG)
                if sum(move.loss for move in right) < loss:
                    excess = Counter(name for move in found for name in move.features)
                    excess.subtract(name for move in right for name in move.features)
                    costs.update({name: rate * count for name, count in excess.items() if count})
            summed.update(costs)
    averaged = {name: round(total / (epochs * len(order)), 3) for name, total in sorted(summed.items())}
    return {name: cost for name, cost in averaged.items() if cost} if order else dict(start or {})
