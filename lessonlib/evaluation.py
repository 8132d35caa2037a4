"""Cross-validated curves: how the score changes with k, with depth, or with alpha.

Each gives a row for each value: the mean `training` and `validation` scores (accuracy, or R² for a
regressor), and the `standard error` of the second. Models are fitted afresh inside each fold, so no
held-out row influences the scaling. `folds` is a scikit-learn splitter or a number. A number
shuffles the rows, always the same way, and balances the classes if each has a row for every fold.
"""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from lessonlib.base.columns import as_column, as_table
from lessonlib.base.estimator import check_settings, target_vector


def k_curve(
    model: Any, X: Any, y: Any, ks: Any = range(1, 16), folds: Any = 10, training: bool = True
) -> pd.DataFrame:
    """Scores for each k. `training=False` omits the training scores, which are most of the work."""
    ks = _values(model, "k", ks)
    return _curve(model, X, y, "k", ks, max(ks), folds, training)


def depth_curve(tree: Any, X: Any, y: Any, depths: Any = range(1, 11), folds: Any = 10) -> Any:
    """Scores for each `max_depth`, where None is no limit."""
    depths = _values(tree, "max_depth", depths)
    return _curve(tree, X, y, "max_depth", depths, None if None in depths else max(depths), folds)


def alpha_curve(tree: Any, X: Any, y: Any, alphas: Any = None, folds: Any = 10) -> pd.DataFrame:
    """Scores for each of CART's `ccp_alpha`: by default, up to 40 along the pruning path."""
    if alphas is None:
        _values(tree, "ccp_alpha", [0])
        path = clone(tree).set_params(ccp_alpha=0).fit(X, y).pruning_path().ccp_alphas
        from_end = np.geomspace(1, len(path), 40).round().astype(int)
        alphas = (path if len(path) <= 40 else np.unique(path[-from_end])).tolist()
    return _curve(tree, X, y, "ccp_alpha", _values(tree, "ccp_alpha", alphas), 0, folds)


def _curve(
    model: Any, X: Any, y: Any, setting: str, values: Any, most: Any, folds: Any, training: Any = 1
) -> pd.DataFrame:
    """One model a fold, with the value that does `most` work, serves every value if it can."""
    X, y, classifying = as_table(X), as_column(y), is_classifier(model)
    truth = target_vector(y, len(X))
    y = pd.Categorical(y) if hasattr(getattr(y, "dtype", None), "categories") else truth
    strata = pd.factorize(truth)[0] if classifying else truth
    scores: dict[str, list[Any]] = {"training": [], "validation": []}
    nested = setting in getattr(model, "_nested", ())
    models = [clone(model).set_params(**{setting: v}) for v in ([most] if nested else values)]
    for train, test in _splitter(folds, strata, classifying).split(X, strata):
        for each in models:
            each.fit(X.take(train, axis=0), y[train])
        for name, rows in [("training", train)] * bool(training) + [("validation", test)]:
            part = X.take(rows, axis=0)
            each_alone = (each.predict(part) for each in models)
            found = models[0].predict_along(part, setting, values) if nested else each_alone
            scores[name].append(_scores(np.array([*found]), truth[rows], classifying))
    table = {name: np.mean(each, axis=0) for name, each in scores.items() if each}
    validated = scores["validation"]
    table["standard error"] = np.std(validated, axis=0) / np.sqrt(max(len(validated) - 1, 1))
    return pd.DataFrame(table, pd.Index(values, object if None in values else None, name=setting))


def _splitter(folds: Any, y: np.ndarray, classifying: bool) -> Any:
    if not isinstance(folds, Integral):
        return check_cv(folds, y, classifier=classifying)
    if not 2 <= int(folds) <= len(y):
        raise ValueError(f"Choose from 2 to {len(y)} folds (the number of rows), not {folds}.")
    balanced = classifying and np.bincount(y).min() >= int(folds)
    return (StratifiedKFold if balanced else KFold)(folds, shuffle=True, random_state=0)


def _scores(predictions: np.ndarray, truth: np.ndarray, classifying: bool) -> np.ndarray:
    if classifying:
        return (predictions == truth).mean(axis=1)
    if len(truth) < 2:
        raise ValueError("R² needs at least two rows in every fold. Use fewer folds.")
    error, spread = ((predictions - truth.astype(float)) ** 2).mean(axis=1), float(truth.var())
    return 1 - error / spread if spread else 1.0 * (error == 0)


def _values(model: Any, setting: str, values: Any) -> list[Any]:
    if isinstance(model, type):
        raise ValueError(f"Give a model, not its class: {model.__name__}(), with the brackets.")
    if setting not in model.get_params():
        raise ValueError(f"{type(model).__name__} has no {setting}. Choose a model that has.")
    if not isinstance(values, Iterable) or not (listed := list(values)):
        raise ValueError(f"Give a list of values for {setting}, with at least one in it.")
    for value in listed:
        check_settings(**{setting: value})
    return listed
