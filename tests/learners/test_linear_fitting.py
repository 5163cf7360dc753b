"""Fitting linear SVMs to labels that differ from one document to the next."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from tr_learners import linear_fitting
from tr_learners.linear import feature_hash
from tr_learners.linear_fitting import Samples, fit_linear


@pytest.mark.parametrize(("per_document", "expected"), [(0.0, 0), (1.5, 1)])
def test_document_weights_keep_one_long_document_from_outvoting_several_short_ones(per_document, expected):
    row = [feature_hash("listed")]
    documents = np.array([0] * 30 + [1, 2, 3, 4] * 3)
    targets = np.where(documents[:, None] == 0, [1, -1], [-1, 1]).astype(np.int8)
    samples = Samples([row] * len(documents), targets, documents, np.zeros(len(documents), np.intp))
    assert fit_linear(samples, per_document=per_document).scores([row]).argmax() == expected


def test_a_fit_that_does_not_converge_says_so(monkeypatch, recwarn):
    random = np.random.default_rng(0)
    targets = random.choice([1, -1], (200, 1)).astype(np.int8)
    samples = Samples(random.integers(0, 30, (200, 8), np.uint32), targets, np.arange(200), np.zeros(200, np.intp))
    fit_linear(samples, cost=1.0)
    assert not recwarn
    monkeypatch.setattr(linear_fitting, "_MOST_PASSES", 2)
    with pytest.warns(ConvergenceWarning):
        fit_linear(samples, cost=1.0)
