"""A fitted linear classifier over hashed features. It needs numpy alone, and holds no text."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, cast
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

#: The hashed features of one instance.
Row = Sequence[int]
#: The rows of many instances. They may all be `Packed`, and an array serves where they are of one length.
Rows = Sequence[Row] | NDArray[np.uint32]
#: A row as the bytes of its 32-bit hashes. Such rows are joined and flattened many times faster than lists.
Packed = bytes
Arrays = dict[str, NDArray[Any]]


def feature_hash(name: str) -> int:
    """The number that stands for a feature in a model."""
    return crc32(name.encode("utf-8", "surrogatepass"))


def packed(names: Iterable[str]) -> Packed:
    """The row that holds these features."""
    return array("I", map(feature_hash, names)).tobytes()


def unpacked(row: Packed) -> Row:
    """The hashes in a packed row."""
    return array("I", row)


def flatten(rows: Rows) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """All the features in one array, and the length of each row."""
    if isinstance(rows, np.ndarray):
        return rows.ravel(), np.full(len(rows), rows.shape[1], np.intp)
    lengths = np.fromiter(map(len, rows), np.intp, len(rows))
    if rows and isinstance(rows[0], Packed):
        return np.frombuffer(b"".join(cast("Sequence[Packed]", rows)), np.uint32), lengths // 4
    return np.fromiter(chain.from_iterable(rows), np.uint32, int(lengths.sum())), lengths


class LinearModel:
    """One weight for each feature, group and label. A group is a specialised classifier."""

    def __init__(self, hashes: NDArray[np.uint32], weights: NDArray[Any], bias: NDArray[Any]) -> None:
        if weights.shape != (len(hashes), *bias.shape) or bias.ndim != 2:
            raise ValueError("the weights do not fit their features")
        self.hashes = hashes
        # Half precision is what is saved, so a fresh model and a loaded one give the same answers.
        self.weights = weights.astype(np.float16).astype(np.float32)
        self.bias = bias.astype(np.float32)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "LinearModel":
        """The model that `to_arrays` saved."""
        return cls(arrays["hashes"], arrays["weights"], arrays["bias"])

    def to_arrays(self) -> Arrays:
        """The model as plain arrays."""
        return {"hashes": self.hashes, "weights": self.weights.astype(np.float16), "bias": self.bias}

    def plus(self, gains: Mapping[tuple[int, int], float]) -> "LinearModel":
        """The model with these weights, by feature and label, added in every group."""
        hashes = np.union1d(self.hashes, np.array([feature for feature, _ in gains], np.uint32))
        weights = np.zeros((len(hashes), *self.bias.shape), np.float32)
        weights[np.searchsorted(hashes, self.hashes)] = self.weights
        for (feature, label), gain in gains.items():
            weights[np.searchsorted(hashes, feature), :, label] += gain
        return LinearModel(hashes, weights, self.bias)

    def scores(self, rows: Rows, groups: Sequence[int] | None = None) -> NDArray[np.float32]:
        """Each row's signed distance from each label's hyperplane."""
        group_of = np.zeros(len(rows), np.intp) if groups is None else np.asarray(groups, np.intp)
        scores: NDArray[np.float32] = self.bias[group_of]
        if isinstance(rows, np.ndarray) and len(self.hashes):
            places, known = self._places(rows.T.ravel())
            shape = rows.T.shape
            weights = self._rows.take(places.reshape(shape) * len(self.bias) + group_of, axis=0)
            scores += np.einsum("fi,fil->il", known.reshape(shape).astype(np.float32), weights)
            return scores
        features, lengths = flatten(rows)
        places, known = self._places(features)
        kept = known.nonzero()[0]
        owners = np.arange(len(rows)).repeat(lengths).take(kept)
        if len(owners):
            weights = self._rows.take(places.take(kept) * len(self.bias) + group_of.take(owners), axis=0)
            starts = np.concatenate(([True], owners[1:] != owners[:-1])).nonzero()[0]
            scores[owners[starts]] += np.add.reduceat(weights, starts)
        return scores

    def weights_of(self, row: Row, label: int, group: int = 0) -> list[float]:
        """What each feature of a row adds to one label's score."""
        places, known = self._places(np.asarray(row, np.uint32))
        return [float(self.weights[at, group, label]) if has else 0.0 for at, has in zip(places, known, strict=True)]

    def _places(self, features: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        if not len(self.hashes):
            return np.zeros(len(features), np.intp), np.zeros(len(features), np.bool_)
        shift, firsts = self._index
        places = firsts.take(features >> shift).astype(np.intp)
        further = np.flatnonzero(self.hashes.take(places) < features)
        places[further] = np.minimum(np.searchsorted(self.hashes, features[further]), len(self.hashes) - 1)
        return places, self.hashes.take(places) == features

    @property
    def _rows(self) -> NDArray[np.float32]:
        return self.weights.reshape(-1, self.bias.shape[1])

    @cached_property
    def _index(self) -> tuple[int, NDArray[np.int32]]:
        """The first place for each value of a hash's top bits, which spares most features a binary search."""
        shift = 32 - min(len(self.hashes).bit_length() + 2, 22)
        tops = (self.hashes >> shift).astype(np.intp)
        tops[-1] = (1 << 32 - shift) - 1  # the last place serves all higher values too
        return shift, np.arange(len(tops), dtype=np.int32).repeat(np.diff(tops, prepend=-1))
