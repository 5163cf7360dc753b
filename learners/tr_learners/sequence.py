"""Labelled spans in a sequence of words: linear SVMs over hashed windows, decoded by Viterbi. It needs numpy alone.

Three kinds of SVM share the features: is a word inside a span, does it continue the span of the word before, and
which label has it. So a rare label learns its boundaries from all the others.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tr_learners.linear import LinearModel, feature_hash

#: The SVMs' outputs: these two, and then one for each label.
INSIDE, CONTINUES, FIRST_LABEL = 0, 1, 2

_MIXER = np.uint32(0x9E3779B1)
_NEVER = -1e6
# The weight of a word's score for its label, relative to its score for being inside a span.
_LABEL_WEIGHT = 0.3
# A word that scores below this is outside every span, which spares Viterbi most words.
_HOPELESS = -0.8

_cached_hash = lru_cache(maxsize=100_000)(feature_hash)


def hashes(values: Iterable[str]) -> NDArray[np.uint32]:
    """A column for `Windows`: the hash of each value."""
    return np.fromiter(map(_cached_hash, values), np.uint32)


class Tagged(NamedTuple):
    """Words `first` up to but not including `last`, and the number of their label."""

    first: int
    last: int
    label: int


class Windows:
    """Feature templates. "word@-1 tag" joins the column `word` of the word before with this word's `tag`."""

    def __init__(self, templates: Sequence[str]) -> None:
        parts = [[part.partition("@") for part in template.split()] for template in templates]
        self._seeds = hashes(templates)
        self._names = sorted({name for template in parts for name, _, _ in template})
        numbered = [[(self._names.index(name), int(at or 0)) for name, _, at in template] for template in parts]
        # The first parts of all templates are joined in one step, then the second; a blank column fills the gaps.
        self._steps = [np.array(step).T for step in zip_longest(*numbered, fillvalue=(len(self._names), 0))]
        self._margin = max(abs(at) for template in numbered for _, at in template)

    def features(self, columns: Mapping[str, NDArray[np.uint32]], sentence: Sequence[int]) -> NDArray[np.uint32]:
        """A row of hashes for each word. `sentence` numbers the words' sentences, and no window sees past one."""
        # Sentences are laid out with blanks between them, which is what a window sees past either end.
        numbers = np.asarray(sentence, np.intp)
        places = np.arange(len(numbers)) + self._margin * np.cumsum(np.diff(numbers, prepend=-1) != 0)
        laid = np.zeros((len(self._names) + 1, places.max(initial=0) + self._margin + 1), np.uint32)
        laid[:-1, places] = [columns[name] for name in self._names]
        table = np.repeat(self._seeds[:, None], len(numbers), axis=1)
        for names, offsets in self._steps:
            table += laid.take((names * laid.shape[1] + offsets)[:, None] + places)
            table *= _MIXER
        return table.T


@dataclass
class Constraints:
    """What rules have fixed before the tagger runs."""

    #: Words that begin a sentence, so that no span reaches back over them.
    starts: Sequence[int] = ()
    #: Words that lie in no span.
    barred: Sequence[int] = ()
    #: Runs of words that lie in one span of this label, which may be wider.
    fixed: Sequence[Tagged] = ()
    #: Labels that only `fixed` spans may have.
    unwanted: Sequence[int] = ()


def tag(
    model: LinearModel,
    features: NDArray[np.uint32],
    given: Constraints,
    recall_bias: float | NDArray[np.float64] = 0.0,
) -> list[Tagged]:
    """The best spans, in order. `recall_bias`, one for all words or one each, is added to the score of "inside"."""
    free = np.ones(len(features), np.bool_)
    free[list(given.barred)] = False
    scores = np.zeros((len(features), model.bias.shape[1]))
    scores[free] = model.scores(features[free])
    inside, continues = scores[:, INSIDE] + recall_bias, scores[:, CONTINUES]
    labels = scores[:, FIRST_LABEL:]
    labels[:, list(given.unwanted)] = _NEVER
    labels = (labels - np.maximum(labels.max(axis=1, keepdims=True), _NEVER / 2)) * _LABEL_WEIGHT
    opening, joining = -np.maximum(continues, 0), np.minimum(continues, 0)
    joining[list(given.starts)] = _NEVER
    inside[~free] = _NEVER
    for first, last, label in given.fixed:
        inside[first:last], labels[first:last] = 1000.0, _NEVER
        labels[first:last, label] = 0
        opening[first + 1 : last], joining[first + 1 : last] = _NEVER, 0
    words = np.flatnonzero(inside > _HOPELESS)
    joining[words[np.diff(words, prepend=-2) > 1]] = _NEVER
    gains = (labels + inside[:, None])[words]
    return _viterbi(words.tolist(), gains.tolist(), opening[words].tolist(), joining[words].tolist())


# A finished span, and the chain of those before it.
_Chain = tuple[Tagged, "_Chain"] | None


def _viterbi(words: list[int], gains: list[list[float]], opening: list[float], joining: list[float]) -> list[Tagged]:
    """The spans with the highest sum of gains, where a word outside gains nothing."""
    best: float = 0.0
    chain: _Chain = None
    # For each label, the best path that ends inside a span of it: its score, the span's first word, what came before.
    paths: list[tuple[float, int, _Chain]] = [(_NEVER, 0, None)] * len(gains[0]) if gains else []
    for word, row, opens, joins in zip(words, gains, opening, joining, strict=True):
        fresh, before = best + opens, chain
        for label, gain in enumerate(row):
            score, first, earlier = paths[label]
            if score + joins < fresh:
                score, first, earlier = fresh + gain, word, before
            else:
                score += joins + gain
            paths[label] = score, first, earlier
            if score > best:
                best, chain = score, (Tagged(first, word + 1, label), earlier)
    spans = []
    while chain:
        span, chain = chain
        spans.append(span)
    return spans[::-1]
