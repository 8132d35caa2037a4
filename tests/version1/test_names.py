"""Every name that version 1's library.md shows still does what that page says.

The names in its authoring.md are used by the stored course's own assignment, `quiz`.
"""

from math import log2

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline

import lessonlib as lib
from lessonlib import datasets, evaluation

SPLIT = [[0, 6], [8, 2]]
ENTROPY_8_2 = -0.8 * log2(0.8) - 0.2 * log2(0.2)
ENTROPY_6_10 = -6 / 16 * log2(6 / 16) - 10 / 16 * log2(10 / 16)
STOPPING = {"max_depth": 5, "min_samples_split": 2, "min_samples_leaf": 1, "min_improvement": 0}
TREES = {
    "ID3": {"thresholds": {"size": 4}},
    "C45": {"prune": True, "confidence": 0.3, "subtree_raising": False},
    "C50": {"trials": 1, "subsets": True, "winnow": False, "rule_set": False}
    | {"costs": {(0, 1): 2}, "confidence": 0.3, "global_pruning": False},
    "CART": {"criterion": "entropy", "thresholds": {"size": 4}, "ccp_alpha": 0.01, "cv": 3},
    "CARTRegressor": {"criterion": "squared_error", "thresholds": None, "ccp_alpha": "cv", "cv": 3},
    "CHAID": {"alpha_merge": 0.05, "alpha_split": 0.05, "bins": 4},
}
# The size decides the class, and the colour says nothing.
X = pd.DataFrame({"size": [1, 2, 6, 7] * 10, "colour": ["red"] * 20 + ["blue"] * 20})
Y = [0, 0, 1, 1] * 10


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("gini", [[8, 3]], 48 / 121),
        ("entropy", [[8, 2]], ENTROPY_8_2),
        ("weighted_gini", [SPLIT], 10 / 16 * 0.32),
        ("weighted_entropy", [SPLIT], 10 / 16 * ENTROPY_8_2),
        ("information_gain", [SPLIT], 1 - 10 / 16 * ENTROPY_8_2),
        ("split_information", [SPLIT], ENTROPY_6_10),
        ("gain_ratio", [SPLIT], (1 - 10 / 16 * ENTROPY_8_2) / ENTROPY_6_10),
        ("euclidean", [[0, 0], [3, 4]], 5),
        ("manhattan", [[0, 0], [3, 4]], 7),
        ("mixed_distance", [[0.25, "red"], [0.75, "blue"]], 1.5),
    ],
)
def test_a_formula_gives_a_float_with_its_working(name, arguments, expected):
    result = getattr(lib, name)(*arguments)
    assert isinstance(result, float) and result == approx(expected)
    assert any(map(str.isdigit, result.working))


def test_chi_square():
    result = lib.chi_square(SPLIT)
    assert (result.statistic, result.p_value) == approx((9.6, 0.00194577), abs=1e-8)
    assert any(map(str.isdigit, result.statistic.working))


@pytest.mark.parametrize(
    ("method", "expected"), [("none", 10), ("max", 10 / 6), ("minmax", 2), ("zscore", 3)]
)
def test_normalise(method, expected):
    new, training = pd.DataFrame({"x": [10]}), pd.DataFrame({"x": [2, 6]})
    assert lib.normalise(table=new, method=method, like=training)["x"][0] == approx(expected)


def test_tables_of_counts_and_scores():
    flowers = datasets.flowers()
    counts = lib.count_table(flowers, "E", lib.Threshold("A", 5))
    assert counts.to_numpy().tolist() == [[5, 7], [3, 1]]
    scores = lib.score_splits(table=flowers, target="E", thresholds={"A": 5})
    assert scores["weighted Gini"].tolist() == approx([11 / 24])


def test_the_opening_example():
    table, days = datasets.customers(), datasets.weather()
    model = lib.KNNClassifier(k=3, scaling="minmax").fit(table.iloc[:, :-1], table["response"])
    assert "Rachel" in repr(model.explain(datasets.david()))
    assert model.predict(datasets.david()).tolist() == model.classes_[:1].tolist() == ["No"]
    assert model.predict_proba(datasets.david())[0] == approx([2 / 3, 1 / 3])
    tree = lib.C45().fit(days.iloc[:, :-1], days["play"])
    assert "outlook = overcast then yes" in repr(tree.rules())
    assert "humidity" in repr(tree.explain(days.iloc[0, :-1]))


def test_the_settings_of_k_nn():
    model = lib.KNNRegressor(k=2, metric="manhattan", scaling="max", weights="distance")
    assert model.fit([[0], [4], [9]], [0, 8, 50]).predict([[1]]) == approx([2])


@pytest.mark.parametrize("name", TREES)
def test_what_every_tree_takes_and_has(name):
    tree = getattr(lib, name)(**TREES[name], **STOPPING).fit(X, Y)
    assert tree.predict(X).tolist() == Y
    assert (tree.get_n_leaves(), tree.get_depth()) == (2, 1)
    for shown in (tree.explain(X.iloc[0]), tree.rules(), tree.text(), tree.root_.candidates):
        assert "size" in repr(shown)
    assert tree.draw().axes
    left, right = tree.root_.children
    assert tree.root_.split is not None and left.split is None and not left.children
    assert right.stop_reason and not tree.root_.stop_reason
    if name != "CARTRegressor":
        assert list(tree.root_.counts) == approx([20, 20])


def test_boosting_winnowing_and_rule_sets():
    assert lib.C50(trials=3, winnow=True, rule_set=True).fit(X, Y).predict(X).tolist() == Y


def test_carts_pruning():
    tree = lib.CART(ccp_alpha="cv-1se").fit(X, Y)
    assert list(tree.pruning_path().ccp_alphas) == approx([0, 0.5])
    assert len(tree.weakest_links()) == 1
    assert tree.pruned(ccp_alpha=0.6).get_n_leaves() == 1


def test_scikit_learns_tools():
    search = GridSearchCV(make_pipeline(lib.CART()), {"cart__max_depth": [0, 1]}).fit(X, Y)
    assert search.best_params_ == {"cart__max_depth": 1}


@pytest.mark.parametrize("folds", [2, KFold(2), [(np.arange(20), np.arange(20, 40))]])
def test_curves(folds):
    neighbours = evaluation.k_curve(lib.KNNClassifier(), X, Y, [1], folds=folds)
    depths = evaluation.depth_curve(lib.CART(), X, Y, [0, 1], folds=folds)
    alphas = evaluation.alpha_curve(lib.CART(), X, Y, [0, 0.6], folds=folds)
    assert neighbours["validation"].tolist() == [1]
    assert depths["validation"].tolist() == [0.5, 1]
    assert alphas["validation"].tolist() == [1, 0.5]


def test_the_data_sets():
    shapes = {"customers": (5, 5), "david": (1, 4), "flowers": (16, 5), "iris": (150, 5)}
    shapes |= {"penguins": (344, 7), "weather": (14, 5), "weather_numeric": (14, 5)}
    shapes |= {"vote": (435, 17), "cpu": (209, 7)}
    assert {name: getattr(datasets, name)().shape for name in shapes} == shapes


@pytest.mark.parametrize("module", [lib, datasets])
def test_load_table(module, tmp_path):
    table = pd.DataFrame({"room": [1, 2], "area": ["1,234", "2,500"]})
    table.to_excel(tmp_path / "rooms.xlsx", sheet_name="Rooms", index=False)
    read = module.load_table(tmp_path / "rooms.xlsx", nominal=["room"], decimal=",", sheet="Rooms")
    assert read.to_dict("list") == {"room": ["1", "2"], "area": [1.234, 2.5]}
