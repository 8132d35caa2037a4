"""What C4.5, C5.0 and CHAID must all do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessonlib import C45, C50, CHAID
from tests.trees import weka

TREES = [C45(), C50(), CHAID()]
MODELS = [*TREES, C50(trials=3, rule_set=True, winnow=True)]


@parametrize_with_checks(MODELS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_in_a_pipeline_and_a_search(model):
    X, y = weka.load("iris")
    assert cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=3).mean() > 0.85
    search = GridSearchCV(model, {"max_depth": [0, 2]}, cv=2).fit(*weka.load("vote"))
    assert search.best_params_ == {"max_depth": 2}


@pytest.mark.parametrize("model", TREES, ids=repr)
@pytest.mark.parametrize(
    "name, value, holds",
    [
        ("max_depth", 1, lambda node: node.depth < 1),
        ("min_samples_split", 300, lambda node: node.weight >= 300),
        ("min_samples_leaf", 40, lambda node: sum(c.weight >= 40 for c in node.children) >= 2),
        ("min_improvement", 0.1, lambda node: node.improvement >= 0.1),
    ],
)
def test_limits_hold_and_are_named(model, name, value, holds):
    X, y = weka.load("soybean")
    root = clone(model).set_params(**{name: value}).fit(X, y).root_
    assert root.children and all(holds(node) for node in root.walk() if node.children)
    if name != "min_improvement":
        assert any(name in node.stop_reason for node in root.walk() if node.is_leaf)


@pytest.mark.parametrize("model", TREES, ids=repr)
def test_every_node_accounts_for_itself(model):
    X, y = weka.load("credit-g")
    tree = pickle.loads(pickle.dumps(clone(model).fit(X, y)))
    for node in tree.root_.walk():
        if node.is_leaf:
            assert node.stop_reason.endswith(".") and "min_improvement" not in node.stop_reason
        else:
            assert node.split in [candidate.split for candidate in node.candidates]
            assert node.counts == pytest.approx(sum(child.counts for child in node.children))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([1, 2, 5, 20, 60]), st.sampled_from([0, 0.3, 1]))
def test_any_small_table_can_be_fitted_and_explained(seed, n, gaps):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"x": random.normal(size=n), "c": pd.Categorical(random.choice([*"pqrs"], n))})
    y = np.where(random.random(n) < 0.2, 2, (X.x > 0) ^ (X.c == "p"))
    X = X.mask(random.random(X.shape) < gaps)
    odd = pd.DataFrame({"x": [np.nan, 1e9, 0], "c": ["unseen", None, "p"]})
    for model in [*MODELS, C50(trials=5)]:
        model = clone(model).fit(X, y)
        assert model.predict_proba(odd).sum(axis=1) == pytest.approx(1)
        assert model.explain(odd.iloc[0]).prediction == model.predict(odd)[0]
        assert model.rules() and model.text()


@pytest.mark.parametrize(
    "model, message",
    [
        (C45(confidence=25), "confidence must be a number above 0 and at most 0.5"),
        (C45(prune="no"), "prune must be True or False"),
        (C50(trials=0), "trials must be a whole number"),
        (C50(costs=[[0, 1], [5, 0]]), "Give costs as"),
        (C50(costs={("No", "yes"): 5}), "names no class: 'No'"),
        (C50(costs={("no", "yes"): -1}), "costs 0 and a mistake more"),
        (C50(costs={("no", "no"): 2}), "A right answer costs 0"),
        (CHAID(alpha_split=5), "alpha_split must be"),
        (CHAID(bins=1), "bins must be"),
    ],
)
def test_bad_settings_are_refused(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*weka.load("weather.nominal"))
