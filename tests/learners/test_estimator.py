import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from tr_learners import CascadeClassifier
from tr_learners.architectures import ARCHITECTURES
from tr_learners.ranking import Status, Tally


def dense(X):
    return X.toarray() if sparse.issparse(X) else np.asarray(X)


def signs_differ(X):
    return np.where(dense(X)[:, 0] * dense(X)[:, 1] < 0, "odd", None)


def always_even(X):
    return ["even"] * X.shape[0]


def large_first_column(X):
    return np.where(dense(X)[:, 0] > 1, 1, None)


@pytest.fixture(scope="module")
def xor():
    X = np.random.default_rng(0).normal(size=(200, 2))
    return X, np.where(X[:, 0] * X[:, 1] < 0, "odd", "even")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "choices",
    [{}, {"fallback": LogisticRegression()}, *({"architecture": name} for name in ARCHITECTURES if name != "hybrid")],
    ids=str,
)
def test_scikit_learns_own_checks(choices):
    results = check_estimator(CascadeClassifier([large_first_column], **choices), on_fail=None)
    assert len(results) > 50
    assert [(it["check_name"], it["exception"]) for it in results if it["status"] == "failed"] == []


def test_rules_are_measured_gated_and_ordered(xor):
    X, y = xor
    model = CascadeClassifier([always_even, signs_differ]).fit(X, y)
    odd = int((y == "odd").sum())
    assert list(model.standings_.items()) == [
        ("signs_differ", (Tally(odd, odd), Status.PASSES)),
        ("always_even", (Tally(200, 200 - odd), Status.BELOW)),
    ]
    assert list(model.deciding_rules([[1, -1], [1, 1]])) == ["signs_differ", None]


@pytest.mark.parametrize(
    ("architecture", "deciders", "perfect"),
    [
        ("features", {None}, False),
        ("rules", {"signs_differ", "always_even"}, True),
        ("accurate-rules", {"signs_differ", None}, False),  # the rows that it leaves get the commonest label, odd
        ("rule-features", {None}, True),
        ("hybrid", {"signs_differ", None}, True),
    ],
)
def test_the_five_architectures(xor, architecture, deciders, perfect):
    model = CascadeClassifier([always_even, signs_differ], architecture=architecture).fit(*xor)
    assert set(model.deciding_rules(xor[0])) == deciders
    assert (model.score(*xor) == 1) == perfect


def test_always_and_unproven_skip_the_gate(xor):
    rules = {"even": always_even, "far": lambda X: np.where(X[:, 0] > 50, "odd", None)}
    assert CascadeClassifier(rules).fit(*xor).deciding_rules([[99, 1]])[0] is None
    assert CascadeClassifier(rules, unproven=True).fit(*xor).deciding_rules([[99, 1]])[0] == "far"
    assert CascadeClassifier(rules, unproven=True, always=["even"]).fit(*xor).deciding_rules([[99, 1]])[0] == "even"


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array, pd.DataFrame])
def test_pipelines_and_searches_with_each_form_of_input(xor, form):
    X, y = form(xor[0]), xor[1]
    pipeline = make_pipeline(MaxAbsScaler(), CascadeClassifier([signs_differ], DecisionTreeClassifier(max_depth=1)))
    assert cross_val_score(pipeline, X, y, cv=3).min() == 1
    grid = {"architecture": ["features", "hybrid"], "fallback__C": [1, 10]}
    search = GridSearchCV(CascadeClassifier([signs_differ], LogisticRegression()), grid, cv=3).fit(X, y)
    assert search.best_params_["architecture"] == "hybrid"
    model = pickle.loads(pickle.dumps(search.best_estimator_))
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == y).all()


@pytest.mark.parametrize("dtype", [object, "string"])
def test_rules_read_a_frame_by_column_name_and_abstain_with_its_missing_values(xor, dtype):
    def rule(frame):
        return pd.Series("odd", frame.index, dtype).where(frame.a * frame.b < 0)

    frame = pd.DataFrame(xor[0], columns=["a", "b"], index=[7] * 200)
    model = CascadeClassifier([rule]).fit(frame, xor[1])
    assert model.standings_["rule"][0].accuracy == 1
    assert "a rule gives odd" in model.fallback_.feature_names_in_
    assert model.score(frame, xor[1]) == 1


def test_rules_read_text_while_the_fallback_reads_its_counts():
    def denied(texts):
        return ["well" if text.startswith("no ") else None for text in texts]

    texts, labels = ["no fever", "high fever", "feels fine"] * 5, ["well", "ill", "well"] * 5
    model = CascadeClassifier([denied], transformer=CountVectorizer()).fit(texts, labels)
    assert list(model.predict(["no high fever", "high fever", "fine"])) == ["well", "ill", "well"]


def test_a_label_that_training_never_saw_counts_as_wrong_and_is_never_given(xor):
    model = CascadeClassifier({"typo": lambda X: ["od"] * len(X)}, architecture="rules").fit(*xor)
    assert model.standings_["typo"][0] == Tally(200, 0)
    assert set(model.predict(xor[0])) <= {"odd", "even"}


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"architecture": "hybird"}, "one of features"),
        ({"min_accuracy": 75}, "min_accuracy"),
        ({"always": ["absent"]}, "names no rule"),
        ({"rules": {"short": lambda X: "odd"}}, "short must give a label or None for each row"),
    ],
)
def test_mistakes_are_named(xor, choices, message):
    with pytest.raises(ValueError, match=message):
        CascadeClassifier(**choices).fit(*xor)


def test_importing_the_package_does_not_import_scikit_learn():
    subprocess.run([sys.executable, "-c", "import sys, tr_learners; assert 'sklearn' not in sys.modules"], check=True)
