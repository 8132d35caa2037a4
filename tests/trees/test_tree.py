"""What every family gets from the shared grower and base class."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessonlib import CART, ID3, CARTRegressor
from tests.trees import weka
from tests.trees.test_cart import noisy

FAMILIES = [ID3, CART, CARTRegressor]


@parametrize_with_checks([family() for family in FAMILIES])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_pipelines_and_searches():
    X, y = weka.load("iris")
    assert cross_val_score(make_pipeline(StandardScaler(), CART()), X, y).mean() > 0.9
    search = GridSearchCV(ID3(), {"max_depth": [0, 1]}, cv=3).fit(*weka.load("vote"))
    assert search.best_params_ == {"max_depth": 1}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"max_depth": 0}, "max_depth is 0"),
        ({"min_samples_split": 5}, "min_samples_split is 5"),
        ({"min_samples_leaf": 3}, "min_samples_leaf is 3"),
        ({"min_improvement": 0.9}, "min_improvement is 0.9"),
    ],
)
def test_each_limit_stops_growth_and_says_so(family, limit, reason):
    X, y = [[0], [0], [1], [1]], [0, 0, 0, 1]
    assert reason in family(**limit).fit(X, y).root_.stop_reason
    root = family(max_depth=5, min_samples_split=4, min_samples_leaf=2).fit(X, y).root_
    assert root.stop_reason is None
    assert root.children[0].stop_reason.startswith("All its rows have the same")
    assert family().fit(X, y).root_.children[1].stop_reason == "No test divides its rows."


def test_an_improvement_equal_to_the_limit_is_enough():
    X, y = [[0], [0], [1], [1]], [0, 0, 0, 1]  # Gini falls from 0.375 to 0.25
    sizes = [CART(min_improvement=m).fit(X, y).get_n_leaves() for m in (0.125, 0.1251)]
    assert sizes == [2, 1]


@pytest.mark.parametrize(
    "setting",
    [
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"min_samples_split": 1},
        {"min_samples_leaf": 0.1},
        {"min_improvement": float("nan")},
        {"criterion": "squared_error"},
        {"ccp_alpha": "auto"},
        {"ccp_alpha": -1},
        {"cv": 1, "ccp_alpha": "cv"},
    ],
)
def test_a_bad_setting_is_named(setting):
    model = CART(**setting)
    with pytest.raises(ValueError, match=f"^{next(iter(setting))}.* must be"):
        model.fit([[0], [1]], [0, 1])
    with pytest.raises(NotFittedError):
        model.rules()


def test_numbers_too_large_to_square_are_refused():
    with pytest.raises(ValueError, match="larger unit"):
        CARTRegressor().fit([[0], [1]], [0, 1e200])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("cell", [1.0, "a", None])
def test_a_column_that_says_nothing_gives_one_leaf(family, cell):
    model = family().fit([[cell]] * 3, [1, 1, 4])
    assert model.predict([[cell]]).tolist() == [2 if family is CARTRegressor else 1]
    assert (model.get_depth(), model.get_n_leaves()) == (0, 1)


@pytest.mark.parametrize("family", [ID3, CART])
def test_the_first_declared_class_wins_a_tie(family):
    model = family().fit([[0], [0]], pd.Categorical(["no", "yes"], ["maybe", "yes", "no"]))
    assert model.predict([[0]]).tolist() == ["yes"]
    assert model.root_.counts.tolist() == [0, 1, 1]
    assert model.predict_proba([[0]]).tolist() == [[0.5, 0.5]]


def test_changing_the_table_after_fitting_changes_nothing():
    X, y = np.asfortranarray([[0.0], [1], [2]]), np.array([0.0, 0, 3])
    model = CARTRegressor().fit(X, y)
    X[:], y[:] = 0, 0
    assert [(str(c.split), c.score) for c in model.root_.candidates] == [
        ("x0 ≤ 1.5", pytest.approx(2))
    ]


@pytest.mark.parametrize(
    ("model", "setting", "values"),
    [
        (ID3(), "max_depth", [3, 0, None, 1, 3, 50]),
        (CART(), "max_depth", [3, 0, None, 1]),
        (CART(), "ccp_alpha", [0.01, 0, 1, 0.003]),
        (CARTRegressor(), "max_depth", np.arange(4)),
        (CARTRegressor(), "ccp_alpha", [0.01, 0, 9, 0.1]),
    ],
)
def test_cutting_back_one_tree_is_the_same_as_fitting_again(model, setting, values):
    X, y = noisy(0, 0 if isinstance(model, CARTRegressor) else 3, rows=120, missing=0.1)
    X, y, new = X[:80].round(), y[:80], X[80:]
    model.fit(X, y)
    for value in values:
        again = clone(model).set_params(**{setting: value}).fit(X, y)
        pruned = model.pruned(**{setting: value})
        assert pruned.predict(new) == pytest.approx(again.predict(new))
        assert (pruned.text(), pruned.get_params()) == (again.text(), again.get_params())


def test_a_tree_cut_back_by_depth_has_its_own_pruning_path():
    X, y = noisy(0, 3)
    whole = CART().fit(X, y)
    whole.pruning_path()
    paths = (
        tree.pruning_path() for tree in (whole.pruned(max_depth=3), CART(max_depth=3).fit(X, y))
    )
    np.testing.assert_allclose(*paths)


def test_cutting_back_refuses_what_only_a_new_fit_can_give():
    X, y = noisy(0, 2, rows=30)
    with pytest.raises(ValueError, match="grown to depth 2"):
        CART(max_depth=2).fit(X, y).pruned(max_depth=3)
    with pytest.raises(ValueError, match="Fit it again"):
        CART(ccp_alpha=0.01).fit(X, y).pruned(max_depth=1)


def test_a_chain_2000_deep():
    X, y = np.arange(2001.0)[:, np.newaxis], np.arange(2001) % 2
    model = pickle.loads(pickle.dumps(copy.deepcopy(CART().fit(X, y))))
    assert (model.get_depth(), model.score(X, y)) == (2000, 1)
    explanation = model.explain([2000])
    assert len(explanation.path) == 2001
    assert "and 1940 more tests" in repr(explanation)
    assert pickle.loads(pickle.dumps(explanation.path[-1])).depth == 2000
    assert model.rules()[-1].conditions == ("x0 > 1999.5",)
    assert len(model.text().splitlines()) == 4000
    assert model.pruning_path().n_leaves[[0, -1]].tolist() == [2001, 1]
    assert len(model.weakest_links()) == 2000
