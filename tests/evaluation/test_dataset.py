import pickle

import pytest
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.naive_bayes import ComplementNB

from tr_engine import TrEngineError
from tr_engine.evaluation.dataset import load_dataset


def test_the_estimator_ranks_a_packs_rules_as_the_engine_does(engine, small_corpora):
    data = load_dataset(engine, "relation", small_corpora[0])
    model = data.classifier(ComplementNB()).fit(data.X, data.y)
    measured = engine.train(small_corpora[0], stages=["relations"]).runtime.model.parts["relation"].measurements
    applied = {name: (tally.applied, tally.correct) for name, (tally, _) in model.standings_.items() if tally.applied}
    assert applied
    assert applied == {name: (it.applied, it.correct) for name, it in measured.items() if it.applied}
    assert (pickle.loads(pickle.dumps(model)).predict(data.X) == model.predict(data.X)).all()
    assert cross_val_score(model, data.X, data.y, groups=data.groups, cv=GroupKFold(3)).mean() > 0.3


def test_a_mistyped_task_is_named(engine):
    with pytest.raises(TrEngineError, match="did you mean relation"):
        load_dataset(engine, "relatoin")
