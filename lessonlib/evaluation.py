"""Cross-validated curves: how the score changes with k, with depth, or with alpha.

Each returns a table with a row for each value: the mean `training` and `validation` scores
(accuracy, or R² for a regressor) and the `standard error` of the validation score.
A model is fitted afresh inside each fold, so no held-out row influences its scaling.

`folds` is a scikit-learn splitter, or a number of folds. A number shuffles the rows, always
the same way, and balances the classes if each has a row for every fold.
"""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from lessonlib.columns import as_table
from lessonlib.estimator import one_column, require, sorted_labels, target_vector
from lessonlib.knn import KNN

MOST_ALPHAS = 40

Predictor = Callable[[Any], Any]  # from rows to their predictions, a line for each value


def k_curve(
    model: KNN,
    X: Any,
    y: Any,
    ks: Iterable[int] = range(1, 16),
    folds: Any = 10,
    training: bool = True,
) -> pd.DataFrame:
    """Scores for each k, from one search a fold: the 3 nearest are the first 3 of the 15 nearest.

    `training=False` leaves out the training scores, which are most of the work.

    >>> from lessonlib import KNNClassifier
    >>> X, y = [[1], [2], [3], [7], [8], [9]], list("aaabbb")
    >>> k_curve(KNNClassifier(), X, y, [1, 4], folds=3)["validation"].to_dict()
    {1: 1.0, 4: 0.5}
    """
    values = _values(model, "k", ks)
    for k in values:
        require("k", k, Integral, 1)
    copy = clone(model).set_params(k=max(values))

    def fit(X: Any, y: Any) -> Predictor:
        copy.fit(X, y)
        return lambda rows: np.array(list(copy.predict_each_k(rows)))[np.array(values) - 1]

    return _curve(model, fit, X, y, folds, training).set_axis(pd.Index(values, name="k"))


def depth_curve(
    tree: Any, X: Any, y: Any, depths: Iterable[int | None] = range(1, 11), folds: Any = 10
) -> pd.DataFrame:
    """Scores for each `max_depth`, where None is no limit."""
    values = _values(tree, "max_depth", depths)
    for depth in values:
        require("max_depth", 0 if depth is None else depth, Integral, 0)
    deepest = None if None in values else max(values)
    return _tree_curve(tree, X, y, "max_depth", values, deepest, folds)


def alpha_curve(
    tree: Any, X: Any, y: Any, alphas: Iterable[float] | None = None, folds: Any = 10
) -> pd.DataFrame:
    """Scores for each of CART's `ccp_alpha`: by default, up to 40 along the pruning path."""
    if alphas is None:
        _values(tree, "ccp_alpha", [0])
        path = np.unique(tree.cost_complexity_pruning_path(X, y).ccp_alphas)
        from_end = np.geomspace(1, len(path), MOST_ALPHAS).round().astype(int)
        alphas = (path if len(path) <= MOST_ALPHAS else np.unique(path[-from_end])).tolist()
    return _tree_curve(tree, X, y, "ccp_alpha", _values(tree, "ccp_alpha", alphas), 0, folds)


def _tree_curve(
    tree: Any, X: Any, y: Any, setting: str, values: list[Any], loosest: Any, folds: Any
) -> pd.DataFrame:
    """One tree a fold, cut back for each value, wherever that is the same as growing each."""

    def fit(X: Any, y: Any) -> Predictor:
        if hasattr(tree, "nests") and tree.nests(setting):
            grown = clone(tree).set_params(**{setting: loosest}).fit(X, y)
            return lambda rows: grown.predict_along(rows, setting, values)
        trees = [clone(tree).set_params(**{setting: value}).fit(X, y) for value in values]
        return lambda rows: [each.predict(rows) for each in trees]

    index = pd.Index(values, dtype=object if None in values else None, name=setting)
    return _curve(tree, fit, X, y, folds, training=True).set_axis(index)


def _curve(
    model: Any, fit: Callable[[Any, Any], Predictor], X: Any, y: Any, folds: Any, training: bool
) -> pd.DataFrame:
    X, y = as_table(X), one_column(y)
    truth = target_vector(y, len(X))
    declared = hasattr(getattr(y, "dtype", None), "categories")  # that order breaks ties
    y = pd.Categorical(y) if declared else truth
    score = _accuracy if is_classifier(model) else _r_squared
    trained, validated = [], []
    strata = sorted_labels(truth)[1] if is_classifier(model) else truth
    for train, test in _splitter(folds, strata, is_classifier(model)).split(X, strata):
        predict = fit(rows := X.take(train, axis=0), y[train])
        validated.append(score(np.asarray(predict(X.take(test, axis=0))), truth[test]))
        if training:
            trained.append(score(np.asarray(predict(rows)), truth[train]))
    scores = {"training": np.mean(trained, axis=0)} if training else {}
    scores["validation"] = np.mean(validated, axis=0)
    scores["standard error"] = np.std(validated, axis=0) / np.sqrt(max(len(validated) - 1, 1))
    return pd.DataFrame(scores)


def _splitter(folds: Any, y: np.ndarray, classifying: bool) -> Any:
    if not isinstance(folds, Integral):
        return check_cv(folds, y, classifier=classifying)
    if not 2 <= int(folds) <= len(y):
        raise ValueError(f"Choose from 2 to {len(y)} folds (the number of rows), not {folds}.")
    balanced = classifying and np.bincount(y).min() >= int(folds)
    return (StratifiedKFold if balanced else KFold)(folds, shuffle=True, random_state=0)


def _accuracy(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return (predictions == truth).mean(axis=1)


def _r_squared(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """1 − squared error / the mean's squared error. If all values are alike: 1 if right, or 0."""
    if len(truth) < 2:
        raise ValueError("R² needs at least two rows in every fold. Use fewer folds.")
    truth = truth.astype(float)
    error, spread = ((predictions - truth) ** 2).sum(axis=1), ((truth - truth.mean()) ** 2).sum()
    return 1 - error / spread if spread else 1.0 * (error == 0)


def _values(model: Any, setting: str, values: Any) -> list[Any]:
    if isinstance(model, type):
        raise ValueError(f"Give a model, not its class: {model.__name__}(), with the brackets.")
    if setting not in model.get_params():
        raise ValueError(f"{type(model).__name__} has no {setting}. Choose a model that has.")
    if not isinstance(values, Iterable) or not (listed := list(values)):
        raise ValueError(f"Give a list of values for {setting}, with at least one in it.")
    return listed
