"""Collins and Duffy's convolution kernel: two trees are as alike as the fragments that they share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tr_learners.trees import Tree

#: What a fragment's weight is multiplied by for each production in it.
DECAY = 0.4


class _Forest(NamedTuple):
    """The nodes that have children, tree after tree."""

    #: Where each tree's nodes begin.
    starts: NDArray[np.int64]
    #: A number for each node's label together with its children's labels.
    productions: NDArray[np.int64]
    #: Where each node's children begin.
    child_starts: NDArray[np.int64]
    #: Each child's place among its tree's nodes, or -1 for a leaf.
    children: NDArray[np.int64]


def tree_kernel(ones: Sequence[Tree], others: Sequence[Tree], decay: float = DECAY) -> NDArray[np.float64]:
    """The normalised kernel between each tree of `ones` and each of `others`: 1 for equal trees, 0 for a lone leaf."""
    numbers: dict[tuple[int, ...], int] = {}
    (left, left_places), (right, right_places) = _forest(ones, numbers), _forest(others, numbers)
    size = max(int(np.diff(forest.starts).max(initial=0)) for forest in (left, right))
    matrix: NDArray[np.float64] = _matrix(left, right, decay, np.zeros((size, size)))
    return matrix[np.ix_(left_places, right_places)]


def _forest(trees: Sequence[Tree], numbers: dict[tuple[int, ...], int]) -> tuple[_Forest, NDArray[np.intp]]:
    """The distinct trees, and the place of each given tree among them."""
    distinct: dict[Tree, int] = {}
    places = np.array([distinct.setdefault(tree, len(distinct)) for tree in trees], np.intp)
    starts, child_starts = [0], [0]
    productions: list[int] = []
    children: list[int] = []
    for tree in distinct:
        labels: list[int] = []
        nodes: list[int] = []
        for label, count in tree:
            if not 0 <= count <= len(labels):
                raise ValueError("a node's children must come before it")
            node = -1
            if count:
                node = len(productions) - starts[-1]
                productions.append(numbers.setdefault((label, *labels[-count:]), len(numbers)))
                children += nodes[-count:]
                child_starts.append(len(children))
                del labels[-count:], nodes[-count:]
            labels.append(label)
            nodes.append(node)
        starts.append(len(productions))
    return _Forest(*(np.array(part, np.int64) for part in (starts, productions, child_starts, children))), places


def _shared_fragments(left: _Forest, one: int, right: _Forest, other: int, decay: float, rooted: Any) -> float:
    """`rooted[a, b]` gets the weight of the fragments rooted at both nodes. It is read only where they match."""
    first, second = left.starts[one], right.starts[other]
    total = 0.0
    for a in range(first, left.starts[one + 1]):
        for b in range(second, right.starts[other + 1]):
            if left.productions[a] != right.productions[b]:
                continue
            weight = decay
            for step in range(left.child_starts[a + 1] - left.child_starts[a]):
                x, y = left.children[left.child_starts[a] + step], right.children[right.child_starts[b] + step]
                if x >= 0 and y >= 0 and left.productions[first + x] == right.productions[second + y]:
                    weight *= 1.0 + rooted[x, y]
            rooted[a - first, b - second] = weight
            total += weight
    return total


_shared = njit(_shared_fragments, inline="always")


def _normalised(left: _Forest, right: _Forest, decay: float, rooted: Any) -> Any:
    matrix = np.zeros((len(left.starts) - 1, len(right.starts) - 1))
    lengths = np.zeros(matrix.shape[1])
    for other in range(matrix.shape[1]):
        lengths[other] = _shared(right, other, right, other, decay, rooted) ** 0.5
    for one in range(matrix.shape[0]):
        length = _shared(left, one, left, one, decay, rooted) ** 0.5
        for other in range(matrix.shape[1]):
            shared = _shared(left, one, right, other, decay, rooted)
            if shared:
                matrix[one, other] = shared / (length * lengths[other])
    return matrix


_matrix = njit(_normalised, nogil=True)
