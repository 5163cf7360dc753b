"""D'Souza and Ng's simple expansion tree: the path between two mentions, and the children of each node on it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.analysis.constituents import Constituents, Node
from tr_learners.linear import feature_hash
from tr_learners.trees import Tree

#: Only runaway sentences reach these: the nodes kept at each end of a path, and the children on each side of it.
_PATH_END, _NEIGHBOURS = 12, 6

_Nodes = list[tuple[str, int]]


class TreeMention(NamedTuple):
    """A range of characters, with its attributes: an event's type, polarity and modality, or a time's type."""

    start: int
    end: int
    attributes: Sequence[str]


def expansion_tree(trees: Constituents, first: TreeMention, second: TreeMention) -> Tree:
    """The tree for two mentions in text order, with hashed labels."""
    return tuple((feature_hash(label), count) for label, count in expansion_nodes(trees, first, second))


def expansion_nodes(trees: Constituents, first: TreeMention, second: TreeMention) -> _Nodes:
    """The tree's labels, each after its children and with their number. It holds no word.

    A mention's attributes take the place of its head word's tag. Two sentences hang from a pseudo root.
    """
    one, other = (trees.parse.head_of(mention.start, mention.end) for mention in (first, second))
    left, right = _mention("E1", first), _mention("E2", second)
    if one is None or other is None or one == other:
        return [*left, *right, ("SAME", 2)]
    if one > other:
        one, other, left, right = other, one, right, left
    top = trees.common(one, other)
    left, right = _climb(trees.leaf(one), top, left), _climb(trees.leaf(other), top, right)
    if top is None:
        return [*left, *right, ("PSEUDO_ROOT", 2)]
    return _expand(top, {_child_over(top, one): left, _child_over(top, other): right})


def _mention(role: str, mention: TreeMention) -> _Nodes:
    # A node for each attribute, so that mentions which differ in one still share fragments.
    nodes = [node for place, value in enumerate(mention.attributes) for node in ((value, 0), (f"{role}.{place}", 1))]
    return [*nodes, (role, len(mention.attributes))]


def _climb(leaf: Node, top: Node | None, nodes: _Nodes) -> _Nodes:
    """Grow a mention's nodes upwards, to just below `top`."""
    path = [node for node in leaf.upwards() if top is None or node.depth > top.depth][1:]
    del path[_PATH_END:-_PATH_END]
    for node in path:
        nodes = _expand(node, {_child_over(node, leaf.first): nodes})
    return nodes


def _child_over(node: Node, word: int) -> int:
    return bisect_right(node.children, word, key=lambda child: child.first) - 1


def _expand(node: Node, grown: dict[int, _Nodes]) -> _Nodes:
    """A node with its children: those on the path as they have grown, and the others bare."""
    near = sorted({place + step for place in grown for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1)})
    places = near[bisect_left(near, 0) : bisect_left(near, len(node.children))]
    below = [part for place in places for part in grown.get(place) or [(node.children[place].label, 0)]]
    return [*below, (node.label, len(places))]
