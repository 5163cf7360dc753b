"""Fitting linear SVMs to labels that differ from one document to the next."""

import numpy as np
import pytest

from tr_learners.linear import feature_hash
from tr_learners.linear_fitting import Samples, fit_linear


@pytest.mark.parametrize(("habits", "expected"), [(0.0, 0), (1.5, 1)])
def test_habits_keep_one_long_document_from_outvoting_several_short_ones(habits, expected):
    row = [feature_hash("listed")]
    documents = np.array([0] * 30 + [1, 2, 3, 4] * 3)
    targets = np.where(documents[:, None] == 0, [1, -1], [-1, 1]).astype(np.int8)
    samples = Samples([row] * len(documents), targets, documents, np.zeros(len(documents), np.intp))
    assert fit_linear(samples, habits=habits).scores([row]).argmax() == expected
