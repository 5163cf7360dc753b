"""Fitting the SVMs of `tr_learners.sequence`, on target-domain texts and on those of other domains."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tr_learners.linear import LinearModel
from tr_learners.linear_fitting import Samples, fit_linear
from tr_learners.sequence import CONTINUES, FIRST_LABEL, INSIDE, Tagged


class TaggedText(NamedTuple):
    """One document: a row of features for each word, and its spans. A label of -1 is unknown."""

    features: NDArray[np.uint32]
    spans: Sequence[Tagged]
    #: 0 for the conventions that the tagger should follow. Any other domain shares some weights, and keeps its own.
    domain: int = 0
    weight: float = 1.0
    #: Texts with the same name count as one document. None is a document of its own.
    name: str | None = None
    #: Words of which it is not known whether they lie in a span, where a text has only some of its spans marked.
    unknown: Sequence[int] = ()


def fit_tagger(texts: Sequence[TaggedText], label_count: int, cost: float = 0.03, sharing: float = 1.5) -> LinearModel:
    """A model for `tag`, of features that occur in two documents or more. It answers as domain 0 would."""
    lengths = [len(text.features) for text in texts]
    numbers: dict[object, int] = {}
    documents = [numbers.setdefault(place if it.name is None else it.name, place) for place, it in enumerate(texts)]
    samples = Samples(
        np.concatenate([text.features for text in texts]),
        np.concatenate([_targets(text, label_count) for text in texts]),
        np.repeat(documents, lengths),
        np.repeat([text.domain for text in texts], lengths),
        max(text.domain for text in texts) + 1,
        np.repeat([text.weight for text in texts], lengths),
    )
    model = fit_linear(samples, cost=cost, sharing=sharing)
    return LinearModel(model.hashes, model.weights[:, :1], model.bias[:1])


def _targets(text: TaggedText, label_count: int) -> NDArray[np.int8]:
    targets = np.zeros((len(text.features), FIRST_LABEL + label_count), np.int8)
    targets[:, INSIDE] = -1
    targets[list(text.unknown), INSIDE] = 0
    for first, last, label in text.spans:
        targets[first:last, INSIDE] = 1
        targets[first, CONTINUES], targets[first + 1 : last, CONTINUES] = -1, 1
        if label >= 0:
            targets[first:last, FIRST_LABEL:] = -1
            targets[first:last, FIRST_LABEL + label] = 1
    return targets
