"""What links say about the start and end points of mentions: which of them can hold together, and what they imply."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from tr_engine.cascade.pack_settings import POINT_CONSTRAINT, Relation

#: One point is no later than another: the earlier, the later, and 1 if they may not coincide or else 0.
Order = tuple[int, int, int]

_POINTS = {("A", "start"): 0, ("A", "end"): 1, ("B", "start"): 2, ("B", "end"): 3}
# Points are spread this far apart, so that making room for a new link seldom moves many of them.
_SPACING = 1 << 24
_FIRST_BUDGET = 24


class Bound(NamedTuple):
    """A moment that limits a point, and the mention that was placed at that moment."""

    moment: int
    mention: Hashable


@lru_cache(maxsize=256)
def _orders_of(means: tuple[str, ...]) -> tuple[Order, ...]:
    orders = []
    for found in filter(None, (re.match(POINT_CONSTRAINT, constraint) for constraint in means)):
        left, right = _POINTS[found[1], found[2]], _POINTS[found[4], found[5]]
        orders += [(left, right, 0), (right, left, 0)] if found[3] == "=" else [(left, right, int(found[3] == "<"))]
    return tuple(orders)


class PointGraph:
    """Links between mentions, none of which contradicts the others. A mention is any hashable key, such as its id.

    It keeps one position for every point that satisfies all that was accepted. A new link that those positions satisfy
    costs nothing; otherwise points are pushed aside, and a push that comes back to where it began is a contradiction.
    """

    def __init__(self, relations: Mapping[str, Relation]) -> None:
        self._means = {name: _orders_of(tuple(relation.means)) for name, relation in relations.items()}
        self._starts: dict[Hashable, int] = {}
        self._position: list[int] = []
        self._moved = 0
        self._later: list[list[tuple[int, int]]] = []
        self._earlier: list[list[tuple[int, int]]] = []
        #: For each axis, its moments in order, each with its point.
        self._axes: dict[str, list[tuple[int, int]]] = {}
        self._placed: dict[int, Hashable] = {}
        self._moment_at: dict[int, tuple[str, int]] = {}
        #: For each axis, the ceiling and the floor of each point, until more is accepted.
        self._limits: list[tuple[dict[int, Bound], dict[int, Bound]]] | None = None

    def add(self, a: Hashable, label: str, b: Hashable) -> bool:
        """Accept "a LABEL b", unless it contradicts what was accepted before."""
        return self._accept(self._orders(a, label, b))

    def implies(self, a: Hashable, label: str, b: Hashable) -> bool:
        """Whether "a LABEL b" follows from what was accepted."""
        return bool(self._means[label]) and self._follows(self._orders(a, label, b))

    def starts_before(self, a: Hashable, b: Hashable) -> bool:
        """Whether it follows that a starts before b does."""
        return self._follows([(self._start(a), self._start(b), 1)])

    def relation(self, a: Hashable, b: Hashable) -> str | None:
        """The label that says most among those implied for a and b, or None if none is implied."""
        implied = [label for label in self._means if self.implies(a, label, b)]
        return max(implied, key=self._strength, default=None)

    def place(self, mention: Hashable, first: int, last: int, *, exact: bool = True, axis: str = "") -> bool:
        """Accept that a mention runs from one moment to a later one or, if not `exact`, lies somewhere between them.

        Moments on different axes are not compared.
        """
        return self.confine(mention, "start", first, first if exact else last, axis) and self.confine(
            mention, "end", last if exact else first, last, axis
        )

    def confine(self, mention: Hashable, point: str, first: int | None, last: int | None, axis: str = "") -> bool:
        """Accept that a mention's "start" or "end" lies between two moments, unless that is a contradiction."""
        own = self._start(mention) + (point == "end")
        orders = [] if first is None else [(self._moment(first, axis, mention), own, 0)]
        return self._accept(orders if last is None else [*orders, (own, self._moment(last, axis, mention), 0)])

    def bounds(self, point: str, axis: str = "") -> dict[Hashable, tuple[Bound | None, Bound | None]]:
        """For every mention, the first and last moments at which its "start" or "end" can lie."""
        floors, ceilings = self._spread(axis, 1), self._spread(axis, -1)
        offset = point == "end"
        return {key: (floors.get(at + offset), ceilings.get(at + offset)) for key, at in self._starts.items()}

    def _spread(self, axis: str, way: int) -> dict[int, Bound]:
        """For each point, the tightest bound from below (`way` is 1) or from above (-1)."""
        edges = self._later if way > 0 else self._earlier
        reached: dict[int, Bound] = {}
        for moment, origin in self._axes.get(axis, [])[::-way]:
            level, beyond = Bound(moment, self._placed[origin]), Bound(moment + way, self._placed[origin])
            reached[origin] = level
            pending = [origin]
            for point in pending:
                for other, gap in edges[point]:
                    bound = beyond if gap else reached[point]
                    if other not in reached or (reached[other] is level and bound is beyond):
                        reached[other] = bound
                        pending.append(other)
        return reached

    def _follows(self, orders: Sequence[Order]) -> bool:
        # Where the present positions deny an order, they are a counter-example and no search is needed.
        return all(self._position[early] + gap <= self._position[late] for early, late, gap in orders) and all(
            self._dates_show(*order) or self._links_show(*order) for order in orders
        )

    def _dates_show(self, early: int, late: int, gap: int) -> bool:
        """Whether an order follows from the bounds of its two points."""
        if self._limits is None:
            self._limits = [(self._spread(axis, -1), self._spread(axis, 1)) for axis in self._axes]
        return any(
            early in ceilings and late in floors and ceilings[early].moment + gap <= floors[late].moment
            for ceilings, floors in self._limits
        )

    def _links_show(self, early: int, late: int, gap: int) -> bool:
        """Whether links alone lead from one point to another. A moment is never passed: it may join thousands."""
        widest, pending = {early: 0}, [early]
        while pending and widest.get(late, -1) < gap:
            point = pending.pop()
            for other, step in self._later[point]:
                is_open = other not in self._moment_at and self._position[other] <= self._position[late]
                if is_open and (width := max(widest[point], step)) > widest.get(other, -1):
                    widest[other] = width
                    pending.append(other)
        return widest.get(late, -1) >= gap

    def _strength(self, label: str) -> tuple[int, int]:
        """How many labels a label implies; then fewer strict orders, which puts DURING before BEFORE_OVERLAP."""
        alone = PointGraph({})
        alone._means = self._means
        alone.add("a", label, "b")
        return sum(alone.implies("a", other, "b") for other in self._means), -sum(it[2] for it in self._means[label])

    def _orders(self, a: Hashable, label: str, b: Hashable) -> list[Order]:
        first, second = self._start(a), self._start(b)
        points = (first, first + 1, second, second + 1)
        return [(points[early], points[late], gap) for early, late, gap in self._means[label]]

    def _point(self, position: int) -> int:
        self._position.append(position)
        self._later.append([])
        self._earlier.append([])
        return len(self._position) - 1

    def _start(self, mention: Hashable) -> int:
        """A mention's start point. Its end is the next point."""
        if (start := self._starts.get(mention)) is None:
            start = self._starts[mention] = self._point(0)
            self._accept([(start, self._point(1), 1)])
        return start

    def _moment(self, moment: int, axis: str, mention: Hashable) -> int:
        moments = self._axes.setdefault(axis, [])
        index = bisect_left(moments, (moment, 0))
        if index == len(moments) or moments[index][0] != moment:
            point = self._point(moment * _SPACING)
            self._placed[point], self._moment_at[point] = mention, (axis, moment)
            self._accept([(before, point, 1) for _, before in moments[max(index - 1, 0) : index]])
            self._accept([(point, after, 1) for _, after in moments[index : index + 1]])
            moments.insert(index, (moment, point))
        return moments[index][1]

    def _accept(self, orders: Sequence[Order]) -> bool:
        position, self._limits = self._position, None
        for count, (early, late, gap) in enumerate(orders):
            if position[early] + gap > position[late]:
                if (moves := self._moves(early, late, gap)) is None:
                    self._withdraw(orders[:count])
                    return False
                for point, distance in moves.items():
                    position[point] += distance
                self._moved += len(moves) if len(moves) > _FIRST_BUDGET else 0
            self._later[early].append((late, gap))
            self._earlier[late].append((early, gap))
        if self._moved > len(position):
            self._loosen()
        return True

    def _loosen(self) -> None:
        """Space the points out again, in the same order, once moves have left no room between them."""
        spread = {place: rank * _SPACING for rank, place in enumerate(sorted(set(self._position)))}
        self._position[:] = map(spread.__getitem__, self._position)
        self._moved = 0

    def _withdraw(self, orders: Sequence[Order]) -> None:
        for early, late, _ in orders:
            self._later[early].pop()
            self._earlier[late].pop()

    def _moves(self, early: int, late: int, gap: int) -> dict[int, int] | None:
        """How far points must move to make room for an order, or None if no move can. The cheaper side gives way."""
        if early == late:
            return None if gap else {}
        distance = self._position[early] + gap - self._position[late]
        budget = _FIRST_BUDGET
        while True:
            ahead, behind = {late: distance}, {early: distance}
            for needed, fixed, way in ((ahead, early, 1), (behind, late, -1)):
                moves = self._push(needed, way, fixed, budget)
                if moves is None or moves:
                    return moves
            if self._dates_deny(ahead, behind, gap):
                return None
            budget *= 4

    def _dates_deny(self, ahead: Iterable[int], behind: Iterable[int], gap: int) -> bool:
        """Whether the pushes met moments in the wrong order, which spares a search of every day between them."""
        ceilings, floors = ([self._moment_at[it] for it in side if it in self._moment_at] for side in (ahead, behind))
        highest = dict(sorted(floors))
        return any(axis in highest and moment < highest[axis] + gap for axis, moment in ceilings)

    def _push(self, needed: dict[int, int], way: int, fixed: int, budget: int) -> dict[int, int] | None:
        """Dijkstra's search for the points that a push moves: None if it reaches `fixed`, empty if over budget.

        `needed` comes with the point that is pushed and how far, and gains each point that is reached.
        """
        edges, position = self._later if way > 0 else self._earlier, self._position
        pending = [(-distance, origin) for origin, distance in needed.items()]
        while pending:
            key, point = heappop(pending)
            if -key < needed[point]:
                continue
            budget -= len(edges[point])
            if budget < 0:
                return {}
            for other, gap in edges[point]:
                push = gap - key + way * (position[point] - position[other])
                if push > needed.get(other, 0):
                    if other == fixed:
                        return None
                    needed[other] = push
                    heappush(pending, (-push, other))
        return needed if way > 0 else {point: -push for point, push in needed.items()}
