from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_learners.sequence import Constraints, Tagged, Windows, hashes, tag
from tr_learners.sequence_fitting import TaggedText, fit_tagger

WINDOWS = Windows(["word", "word@-1", "word@1", "word@-1 word"])
WORDS = ["a", "red", "fox", "met", "oak", "and", "elm"]


def features(text):
    words = text.split()
    return WINDOWS.features({"word": hashes(words)}, [0] * len(words))


@pytest.fixture(scope="module")
def model():
    own = TaggedText(features("a red fox met a oak and a elm"), [Tagged(1, 3, 0), Tagged(5, 6, 1)])
    helping = TaggedText(features("a elm met a yew"), [Tagged(1, 2, 1), Tagged(4, 5, 1)], domain=1)
    return fit_tagger([own] * 20 + [helping] * 20, 2, cost=1.0)


def test_spans_and_labels_are_learnt(model):
    assert tag(model, features("a oak met a red fox"), Constraints()) == [Tagged(1, 2, 1), Tagged(4, 6, 0)]


def test_a_helping_domain_teaches_new_words_but_not_its_conventions(model):
    assert tag(model, features("met a yew"), Constraints()) == [Tagged(2, 3, 1)]
    assert tag(model, features("and a elm"), Constraints()) == []


def test_a_window_sees_nothing_of_the_next_sentence():
    joined = WINDOWS.features({"word": hashes(["a", "fox", "a", "oak"])}, [0, 0, 1, 1])
    assert np.array_equal(joined, np.concatenate([features("a fox"), features("a oak")]))


def test_rows_score_alike_as_arrays_and_as_lists(model):
    rows = features("a red fox met an unknown oak")
    assert np.allclose(model.scores(rows), model.scores(rows.tolist()), atol=1e-5)


@given(st.lists(st.sampled_from(WORDS), min_size=8, max_size=20), st.sets(st.integers(4, 7)), st.floats(-2, 2))
def test_constraints_always_hold(model, words, barred, recall_bias):
    given_here = Constraints(starts=[0, 4], barred=list(barred), fixed=[Tagged(1, 3, 1)], unwanted=[1])
    spans = tag(model, features(" ".join(words)), given_here, recall_bias)
    assert all(one.last <= other.first for one, other in pairwise(spans))
    assert [it.first <= 1 and it.last >= 3 for it in spans if it.label == 1] == [True]
    assert not any(it.first < 4 < it.last or barred & set(range(it.first, it.last)) for it in spans)
