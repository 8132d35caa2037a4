import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

from lessonlib import C45, CART, CARTRegressor, KNNClassifier, KNNRegressor, datasets
from lessonlib.evaluation import alpha_curve, depth_curve, k_curve

FOLDS = KFold(3, shuffle=True, random_state=1)


def xy(table):
    return table.iloc[:, :-1], table.iloc[:, -1]


def assert_same_as_grid_search(curve, model, setting, X, y, folds=FOLDS):
    grid = {setting: curve.index.tolist()}
    search = GridSearchCV(model, grid, cv=folds, return_train_score=True, refit=False)
    results = search.fit(X, y).cv_results_
    scores = pd.DataFrame(results).filter(regex=r"split\d+_test")
    np.testing.assert_allclose(curve["training"], results["mean_train_score"], atol=1e-12)
    np.testing.assert_allclose(curve["validation"], results["mean_test_score"], atol=1e-12)
    np.testing.assert_allclose(curve["standard error"], scores.sem(axis=1), atol=1e-12)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    "ours, theirs", [(KNNClassifier, KNeighborsClassifier), (KNNRegressor, KNeighborsRegressor)]
)
def test_k_curve_matches_scikit_learn_with_scaling_inside_each_fold(ours, theirs, weights):
    random = np.random.default_rng(0)
    X, y = random.lognormal(sigma=2, size=(90, 3)), random.integers(3, size=90)
    curve = k_curve(ours(weights=weights), X, y, [4, 1, 2, 9], FOLDS)
    peer = make_pipeline(MinMaxScaler(), theirs(weights=weights))
    assert_same_as_grid_search(curve, peer, f"{theirs.__name__.lower()}__n_neighbors", X, y)


def test_k_curve_keeps_tie_rules_and_shuffles_a_number_of_folds():
    X, y = xy(datasets.weather())
    curve = k_curve(KNNClassifier(), X, y, range(1, 5), folds=3)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    assert_same_as_grid_search(curve, KNNClassifier(), "k", X, y, folds)
    brief = k_curve(KNNClassifier(), X, y, range(1, 5), folds=3, training=False)
    assert brief.equals(curve.drop(columns="training"))


@pytest.mark.parametrize(
    "tree, table",
    [
        (CART(), datasets.penguins),
        (CARTRegressor(), datasets.cpu),
        (C45(), datasets.iris),
        (DecisionTreeClassifier(random_state=0), datasets.iris),
    ],
)
def test_depth_curve_matches_refitting(tree, table):
    X, y = xy(table())
    curve = depth_curve(tree, X, y, [1, 3, None], FOLDS)
    assert_same_as_grid_search(curve, tree, "max_depth", X, y)


@pytest.mark.parametrize(
    "tree, table", [(CART(), datasets.iris), (CARTRegressor(max_depth=3), datasets.cpu)]
)
def test_alpha_curve_matches_refitting(tree, table):
    X, y = xy(table())
    curve = alpha_curve(tree, X, y, folds=FOLDS)
    assert len(curve) > 3
    assert_same_as_grid_search(curve, tree, "ccp_alpha", X, y)


def test_a_long_pruning_path_is_thinned_but_keeps_its_ends():
    X, y = xy(datasets.cpu())
    alphas = alpha_curve(CARTRegressor(), X, y, folds=2).index
    path = CARTRegressor().fit(X, y).pruning_path().ccp_alphas
    assert len(alphas) <= 40 < len(path)
    assert (alphas[0], alphas[-1]) == (path[0], path[-1])


def test_one_tree_is_grown_for_each_fold():
    fits = []

    class Counted(CART):
        def fit(self, X, y):
            fits.append(len(X))
            return super().fit(X, y)

    depth_curve(Counted(), *xy(datasets.iris()), folds=3)
    alpha_curve(Counted(), *xy(datasets.iris()), [0, 0.01, 0.1], folds=3)
    assert fits == [100] * 6


@pytest.mark.parametrize(
    "curve, model, options, message",
    [
        (k_curve, KNNClassifier(), {"folds": 20}, "from 2 to 14 folds"),
        (k_curve, KNNClassifier(), {"folds": 2, "ks": [8]}, "k from 1 to 7"),
        (k_curve, KNNClassifier(), {"ks": [0, 1]}, "1 or more"),
        (k_curve, KNNClassifier(), {"ks": []}, "at least one"),
        (k_curve, KNNRegressor(), {"ks": [1]}, "fewer folds"),
        (alpha_curve, C45(), {}, "C45 has no ccp_alpha"),
    ],
)
def test_bad_requests_say_what_to_change(curve, model, options, message):
    with pytest.raises(ValueError, match=message):
        curve(model, np.arange(14)[:, None], np.arange(14) % 2, **options)
