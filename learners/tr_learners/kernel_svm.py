"""A binary SVM over trees, or over trees and hashed features together. Its cost is bounded, and it holds no text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tr_learners.linear import Arrays, LinearModel, Row
from tr_learners.tree_kernel import DECAY, tree_kernel
from tr_learners.trees import Tree

#: How many trees are scored at once.
_BATCH = 1024


@dataclass(frozen=True)
class KernelSVM:
    """Support trees with their weights. The linear half of a composite kernel is summed into `flat`."""

    trees: Sequence[Tree]
    weights: NDArray[np.float64]
    bias: float
    decay: float = DECAY
    flat: LinearModel | None = None

    @classmethod
    def fit(
        cls,
        trees: Sequence[Tree],
        positive: Sequence[bool] | NDArray[np.bool_],
        rows: Sequence[Row] | None = None,
        *,
        documents: Sequence[int] | NDArray[np.intp] | None = None,
        cost: float = 1.0,
        decay: float = DECAY,
        tree_share: float = 0.5,
        balance: float = 0.0,
        limit: int = 4000,
    ) -> "KernelSVM":
        """Fit with the tree kernel; given `rows`, with `tree_share` of it and the rest a normalised linear kernel.

        Equal instances are merged, and at most `limit` are drawn from the others, weighted to stand for them all.
        Given each row's document, only features that occur in two documents get a weight.
        `balance` runs from 0, where each instance counts alike, to 1, where each side does.
        """
        sides = np.asarray(positive, np.bool_)
        if len(sides) != len(trees) or (rows is not None and len(rows) != len(trees)):
            raise ValueError("there must be one label, and one row if any, for each tree")
        if sides.all() or not sides.any():
            return cls([], np.zeros(0), 1.0 if sides.any() else -1.0, decay)
        places, importance = _sample(trees, sides, rows, limit)
        share = np.where(sides[places], sides.mean(), 1 - sides.mean())
        importance /= (2 * share) ** balance
        chosen = [trees[place] for place in places]
        gram = tree_kernel(chosen, chosen, decay)
        if rows is None:
            weights, bias = _solve(gram, sides[places], importance, cost)
            return cls(*_supports(chosen, weights), bias, decay)

        from tr_learners.linear_fitting import feature_matrix

        drawn = [sorted(set(rows[place])) for place in places]
        owners = places if documents is None else np.asarray(documents, np.intp)[places]
        hashes, matrix = feature_matrix(drawn, owners, min_documents=2)
        matrix = matrix.multiply(1 / _lengths(drawn)[:, None]).tocsr()
        gram *= tree_share
        for start in range(0, len(gram), _BATCH):
            gram[start : start + _BATCH] += (1 - tree_share) * (matrix[start : start + _BATCH] @ matrix.T).toarray()
        weights, bias = _solve(gram, sides[places], importance, cost)
        summed = (1 - tree_share) * (matrix.T @ weights)
        flat = LinearModel(hashes[summed != 0], summed[summed != 0, None, None], np.zeros((1, 1)))
        return cls(*_supports(chosen, tree_share * weights), bias, decay, flat)

    def scores(self, trees: Sequence[Tree], rows: Sequence[Row] | None = None) -> NDArray[np.float64]:
        """Each instance's signed distance from the hyperplane. A composite model needs the rows too."""
        distinct = list(dict.fromkeys(trees))
        found: dict[Tree, float] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            found.update(zip(batch, tree_kernel(batch, self.trees, self.decay) @ self.weights, strict=True))
        scores = np.array([found[tree] for tree in trees], np.float64) + self.bias
        if self.flat is not None:
            if rows is None:
                raise ValueError("a model with the composite kernel needs each instance's row")
            features = [sorted(set(row)) for row in rows]
            scores += self.flat.scores(features)[:, 0] / _lengths(features)
        return scores

    def to_arrays(self) -> Arrays:
        """The model as plain arrays."""
        return {
            "tree_nodes": np.array([node for tree in self.trees for node in tree], np.uint32).reshape(-1, 2),
            "tree_starts": np.cumsum([0, *map(len, self.trees)]),
            "tree_weights": self.weights,
            "tree_bias": np.array([self.bias]),
            "tree_decay": np.array([self.decay]),
            **(self.flat.to_arrays() if self.flat else {}),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "KernelSVM":
        """The model that `to_arrays` saved."""
        nodes = [(label, count) for label, count in arrays["tree_nodes"].tolist()]
        trees = [tuple(nodes[start:end]) for start, end in pairwise(arrays["tree_starts"].tolist())]
        if arrays["tree_weights"].shape != (len(trees),):
            raise ValueError("the weights do not fit their trees")
        flat = LinearModel.from_arrays(arrays) if "hashes" in arrays else None
        return cls(trees, arrays["tree_weights"], arrays["tree_bias"].item(), arrays["tree_decay"].item(), flat)


def _sample(
    trees: Sequence[Tree], sides: NDArray[np.bool_], rows: Sequence[Row] | None, limit: int
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The places of at most `limit` distinct instances, and how many instances each stands for."""
    first: dict[object, int] = {}
    counts = np.zeros(len(trees))
    for place, (tree, side) in enumerate(zip(trees, sides.tolist(), strict=True)):
        counts[first.setdefault((tree, side, None if rows is None else hash(frozenset(rows[place]))), place)] += 1
    rarer, commoner = sorted((np.flatnonzero((counts > 0) & (sides == side)) for side in (True, False)), key=len)
    room = min(len(rarer), max(limit // 2, 1))
    random, kept = np.random.default_rng(0), []
    for places, size in ((rarer, room), (commoner, max(limit - room, 1))):
        # Priority sampling (Duffield, Lund and Thorup): common instances are kept, and the weights stay unbiased.
        priority = counts[places] / (1 - random.random(len(places)))
        order = np.argsort(-priority)
        if len(places) > size:
            counts[places] = np.maximum(counts[places], priority[order[size]])
        kept.append(places[order[:size]])
    drawn = np.sort(np.concatenate(kept))
    return drawn, counts[drawn]


def _solve(gram: Any, sides: Any, importance: Any, cost: float) -> tuple[NDArray[np.float64], float]:
    """Each instance's signed weight, and the bias."""
    from sklearn.svm import SVC

    svm = SVC(C=cost, kernel="precomputed", max_iter=100 * len(sides) + 1000).fit(gram, sides, importance)
    weights = np.zeros(len(sides))
    weights[svm.support_] = svm.dual_coef_[0]
    return weights, float(svm.intercept_[0])


def _supports(trees: Sequence[Tree], weights: NDArray[np.float64]) -> tuple[list[Tree], NDArray[np.float64]]:
    summed: dict[Tree, float] = {}
    for place in np.flatnonzero(weights).tolist():
        summed[trees[place]] = summed.get(trees[place], 0.0) + weights[place]
    return list(summed), np.array(list(summed.values()), np.float64)


def _lengths(rows: Sequence[Row]) -> NDArray[np.float64]:
    return np.sqrt(np.array([len(row) or 1 for row in rows], np.float64))
