"""A simple temporal network over days (Dechter, Meiri and Pearl, 1991), with a best guess beside each bound."""

from collections import defaultdict, deque
from collections.abc import Hashable
from heapq import heappop, heappush
from itertools import count
from math import hypot, inf, log
from typing import NamedTuple

Node = Hashable

_FIRST_BUDGET = 32


class Edge(NamedTuple):
    """`target` surely lies from `lo` to `hi` days after `source`, and most probably `likely` days after it."""

    source: Node
    target: Node
    lo: float = -inf
    hi: float = inf
    likely: int | None = None
    #: By about how many days `likely` may be off, if the edge is right at all.
    spread: float = 0.0
    #: The chance that the edge is right.
    confidence: float = 1.0
    reason: str = ""

    @classmethod
    def exact(cls, source: Node, target: Node, days: int = 0, confidence: float = 1.0, reason: str = "") -> "Edge":
        """An edge of exactly so many days."""
        return cls(source, target, days, days, days, 0.0, confidence, reason)


class Limit(NamedTuple):
    """A bound on a node's day, and the last edge on the way to it."""

    days: int
    edge: Edge | None


class Estimate(NamedTuple):
    """A node's likeliest day. `doubt` sums the negative log confidences of the edges on the way, `edge` the last."""

    days: int
    doubt: float = 0.0
    spread: float = 0.0
    edge: Edge | None = None


class Network:
    """Edges that never contradict each other. Add the surest first.

    It keeps a day for each node that satisfies every edge. A new edge pushes nodes aside, and a push that comes back
    to where it began is a contradiction.
    """

    def __init__(self) -> None:
        self.edges: list[Edge] = []
        self._day: dict[Node, float] = {}
        #: For each node, the nodes that it limits from above (1) and from below (-1), each with the gap and its edge.
        self._arcs: dict[int, dict[Node, list[tuple[Node, float, Edge]]]] = {1: {}, -1: {}}
        self._tree: dict[Node, list[tuple[Node, int, Edge]]] | None = None

    def __contains__(self, node: Node) -> bool:
        return node in self._day

    def add(self, edge: Edge) -> bool:
        """Accept an edge, unless it contradicts those before it."""
        source, target, lo, hi = edge[:4]
        day, usual = self._day, min(max(edge.likely or 0, lo), hi)
        if source not in day:
            day[source] = day.get(target, 0) - usual
        gap = day.setdefault(target, day[source] + usual) - day[source]
        if gap > hi and not self._part(source, target, gap - hi):
            return False
        if gap < lo and not self._part(target, source, lo - gap):
            return False
        for first, second, most in ((source, target, hi), (target, source, -lo)):
            if most < inf:
                self._arcs[1].setdefault(first, []).append((second, most, edge))
                self._arcs[-1].setdefault(second, []).append((first, most, edge))
        self.edges.append(edge)
        self._tree = None
        return True

    def limits(self, reference: Node, way: int) -> dict[Node, Limit]:
        """The last (`way` 1) or first (-1) day of each node that has one, counted from a reference."""
        day, arcs, order = self._day, self._arcs[way], count(1)
        found: dict[Node, Limit] = {}
        # The days that satisfy every edge make all gaps positive, so Dijkstra's search serves (Johnson, 1977).
        pending: list[tuple[float, int, Node, Edge | None]] = [(0, 0, reference, None)] if reference in day else []
        while pending:
            slack, _, node, edge = heappop(pending)
            if node not in found:
                found[node] = Limit(int(day[node] - day[reference] + way * slack), edge)
                for other, most, arc in arcs.get(node, ()):
                    if other not in found:
                        heappush(pending, (slack + most - way * (day[other] - day[node]), next(order), other, arc))
        return found

    def estimates(self, reference: Node) -> dict[Node, Estimate]:
        """The likeliest day of each node that some edges join to a reference."""
        self._tree = tree = self._spanning_tree() if self._tree is None else self._tree
        found, pending = {reference: Estimate(0)}, [reference]
        for node in pending:
            days, doubt, spread, _ = found[node]
            for other, gap, edge in tree.get(node, ()):
                if other not in found:
                    found[other] = Estimate(days + gap, doubt - log(edge.confidence), hypot(spread, edge.spread), edge)
                    pending.append(other)
        return found

    def _spanning_tree(self) -> dict[Node, list[tuple[Node, int, Edge]]]:
        """One way between any two nodes, by the most exact edges (Kruskal, 1956)."""
        tree: dict[Node, list[tuple[Node, int, Edge]]] = defaultdict(list)
        leader: dict[Node, Node] = {}

        def root(node: Node) -> Node:
            while (above := leader.get(node, node)) != node:
                leader[node] = leader.get(above, above)
                node = above
            return node

        for edge in sorted(self.edges, key=lambda it: (it.lo != it.hi, it.spread, -it.confidence)):
            if edge.likely is not None and (one := root(edge.source)) != (other := root(edge.target)):
                leader[other] = one
                tree[edge.source].append((edge.target, edge.likely, edge))
                tree[edge.target].append((edge.source, -edge.likely, edge))
        return tree

    def _part(self, early: Node, late: Node, days: float) -> bool:
        """Move `late` back or `early` on by some days, whichever disturbs less. False if neither can move."""
        for budget in (_FIRST_BUDGET << 2 * step for step in count()):
            for way, moving, fixed in ((1, late, early), (-1, early, late)):
                if (moved := self._pushed(way, moving, fixed, days, budget)) is not None:
                    self._day |= moved
                    return bool(moved)
        raise AssertionError

    def _pushed(self, way: int, moving: Node, fixed: Node, days: float, budget: int) -> dict[Node, float] | None:
        """The new days after a push; none at all if it reaches `fixed`, and None if it takes too many steps."""
        day, arcs = self._day, self._arcs[way]
        moved, pending = {moving: day[moving] - way * days}, deque([moving])
        while pending and fixed not in moved:
            node = pending.popleft()
            if (budget := budget - len(arcs.get(node, ()))) < 0:
                return None
            for other, most, _ in arcs.get(node, ()):
                if way * (moved.get(other, day[other]) - moved[node]) > most:
                    moved[other] = moved[node] + way * most
                    pending.append(other)
        return {} if fixed in moved else moved
