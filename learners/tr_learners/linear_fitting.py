"""Fitting one linear SVM for each label, over hashed features."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_selection import chi2
from sklearn.svm import LinearSVC

from tr_learners.linear import LinearModel, Rows, flatten

_NEGLIGIBLE = 2e-4
#: The score of a label that training never saw, or saw always.
_CERTAIN = 3.0
#: A fit stops when it has converged, as a rule within a hundred passes. scikit-learn warns if it reaches this many.
_MOST_PASSES = 10_000


@dataclass
class Samples:
    """Training instances. `targets[row, label]` is 1 for a positive, -1 for a negative and 0 to leave it out."""

    rows: Rows
    targets: NDArray[np.int8]
    #: The document of each row. A feature must occur in several, so that no patient's words shape a weight.
    documents: NDArray[np.intp]
    groups: NDArray[np.intp]
    group_count: int = 1
    weights: NDArray[np.float64] | None = None
    #: The features that have a C of their own. The larger it is, the less their weights are held back.
    own_costs: Mapping[int, float] = field(default_factory=dict)

    def take(self, places: NDArray[np.intp]) -> "Samples":
        """Some of the rows."""
        weights = None if self.weights is None else self.weights[places]
        rows = [self.rows[place] for place in places]
        return Samples(
            rows,
            self.targets[places],
            self.documents[places],
            self.groups[places],
            self.group_count,
            weights,
            self.own_costs,
        )


def fit_linear(
    samples: Samples,
    *,
    cost: float = 0.1,
    sharing: float = 1.0,
    per_document: float = 0.0,
    balance: float = 0.0,
    chi_square: float = 0.0,
    min_documents: int = 2,
) -> LinearModel:
    """Fit an SVM for each label against the rest.

    Each group has weights of its own, and shares a common set scaled by `sharing` (0 keeps the groups apart).
    Each document has a further set, scaled by `per_document`, which is thrown away after fitting. It absorbs what only
    that document's labels say, so the weights that are kept are those that documents agree on.
    `balance` runs from 0, where each instance counts alike, to 1, where each label does.
    A feature is kept if its chi-square against some label reaches `chi_square`.
    """
    hashes, matrix = feature_matrix(samples.rows, samples.documents, min_documents)
    positive = samples.targets > 0
    if chi_square and len(hashes):
        scores = [np.nan_to_num(chi2(matrix, side)[0]) for side in positive.T if 0 < side.sum() < len(side)]
        kept = np.flatnonzero(np.max(scores, axis=0) >= chi_square) if scores else np.arange(len(hashes))
        hashes, matrix = hashes[kept], matrix[:, kept]
    scales = np.sqrt(np.array([samples.own_costs.get(it, cost) / cost for it in hashes.tolist()], np.float32))
    matrix.data *= scales[matrix.indices]
    expanded, slots = _by_group(sparse.hstack([matrix, np.ones((matrix.shape[0], 1))], "csr"), samples, sharing)
    if per_document:
        expanded = sparse.hstack([expanded, _by_document(matrix, samples.documents) * per_document], "csr")
    importance = np.ones(len(positive)) if samples.weights is None else samples.weights
    if balance:
        rarity = (positive / np.maximum(positive.sum(axis=0), 1) ** balance).max(axis=1)
        rarity[rarity == 0] = rarity[rarity > 0].mean()
        importance = importance * rarity / rarity.mean()
    fitted = np.zeros(((len(hashes) + 1) * (samples.group_count + 1), positive.shape[1]), np.float32)
    constant = np.zeros(positive.shape[1], np.float32)
    for label, target in enumerate(samples.targets.T):
        if label == 1 and (target == -samples.targets[:, 0]).all():
            fitted[:, 1], constant[1] = -fitted[:, 0], -constant[0]
        elif (target > 0).any() and (target < 0).any():
            fitted[slots, label] = _fit_one(expanded, target, importance, cost)[: len(slots)]
        else:
            constant[label] = _CERTAIN if (target > 0).any() else -_CERTAIN
    table = fitted.reshape(len(hashes) + 1, samples.group_count + 1, -1)
    weights = table[:, 1:] + sharing * table[:, :1]
    weights[:-1] *= scales[:, None, None]
    weights[np.abs(weights) < _NEGLIGIBLE] = 0
    useful = weights[:-1].any(axis=(1, 2))
    return LinearModel(hashes[useful], weights[:-1][useful], weights[-1] + constant)


def _fit_one(matrix: Any, target: NDArray[np.int8], importance: NDArray[np.float64], cost: float) -> Any:
    if not target.all():
        used = np.flatnonzero(target)
        matrix, target, importance = matrix[used], target[used], importance[used]
    svm = LinearSVC(C=cost, dual=True, fit_intercept=False, tol=0.02, max_iter=_MOST_PASSES, random_state=0)
    return svm.fit(matrix, target, sample_weight=importance).coef_[0]


def feature_matrix(rows: Rows, documents: NDArray[np.intp], min_documents: int) -> tuple[NDArray[np.uint32], Any]:
    """The features that occur in enough documents, and the rows as a sparse matrix with a column for each."""
    features, lengths = flatten(rows)
    hashes, columns = np.unique(features, return_inverse=True)
    starts = np.concatenate([[0], np.cumsum(lengths)])
    matrix = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(lengths), len(hashes)))
    matrix.sum_duplicates()
    _, document_of = np.unique(documents, return_inverse=True)
    membership = sparse.csr_matrix((np.ones(len(lengths), np.float32), (document_of, np.arange(len(lengths)))))
    kept = np.flatnonzero((membership @ matrix).getnnz(axis=0) >= min_documents)
    return hashes[kept], matrix[:, kept]


def _by_group(matrix: Any, samples: Samples, sharing: float) -> tuple[Any, NDArray[np.intp]]:
    """Each feature once for its row's group and once for all groups, and the slot of each column that is used."""
    width = samples.group_count + 1
    shape = (matrix.shape[0], matrix.shape[1] * width)
    group_of = np.repeat(samples.groups.astype(np.int32), np.diff(matrix.indptr))
    expanded = sparse.csr_matrix((matrix.data, matrix.indices * width + group_of + 1, matrix.indptr), shape)
    if sharing and samples.group_count > 1:
        expanded = expanded + sparse.csr_matrix((matrix.data * sharing, matrix.indices * width, matrix.indptr), shape)
    slots = np.flatnonzero(expanded.getnnz(axis=0))
    return expanded[:, slots].astype(np.float64), slots


def _by_document(matrix: Any, documents: NDArray[np.intp]) -> Any:
    """A column for each feature of each document that has it."""
    slots = np.repeat(documents.astype(np.int64), np.diff(matrix.indptr)) * matrix.shape[1] + matrix.indices
    used, columns = np.unique(slots, return_inverse=True)
    return sparse.csr_matrix((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used)))
