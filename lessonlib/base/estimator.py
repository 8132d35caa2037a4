"""scikit-learn's conventions on settings, X and y, shared by the neighbours and the trees.

Some messages open with scikit-learn's own wording, which its estimator checks look for.
"""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import column_or_1d

from lessonlib.base.columns import Columns, as_column, as_table


def at_least(value: Any, least: float, kind: Any = Real) -> bool:
    return isinstance(value, (int, kind)) and type(value) is not bool and least <= value < np.inf


SWITCHES = "prune subtree_raising subsets winnow rule_set global_pruning"
_RULES = {  # for each group of settings, what they must be
    "k min_samples_leaf trials": ("a whole number, 1 or more", lambda v: at_least(v, 1, Integral)),
    "min_samples_split cv bins": ("a whole number, 2 or more", lambda v: at_least(v, 2, Integral)),
    "max_depth": ("a whole number, 0 or more", lambda v: v is None or at_least(v, 0, Integral)),
    "min_improvement": ("a number, 0 or more", lambda v: at_least(v, 0)),
    "ccp_alpha": ("0 or more, 'cv' or 'cv-1se'", lambda v: at_least(v, 0) or v in ("cv", "cv-1se")),
    "confidence": ("a number above 0 and at most 0.5", lambda v: at_least(v, 0) and 0 < v <= 0.5),
    "alpha_merge alpha_split": ("above 0 and at most 1", lambda v: at_least(v, 0) and 0 < v <= 1),
    "thresholds": ('given as a dict, such as {"A": 5}', lambda v: v is None or hasattr(v, "items")),
    "metric": ("'euclidean' or 'manhattan'", lambda v: v in ("euclidean", "manhattan")),
    "weights": ("'uniform' or 'distance'", lambda v: v in ("uniform", "distance")),
    SWITCHES: ("True or False", lambda v: v in (True, False)),
}
RULES = {name: rule for names, rule in _RULES.items() for name in names.split()}


def check_settings(**settings: Any) -> None:
    for name, value in settings.items():
        if name in RULES and not RULES[name][1](value):
            raise ValueError(f"{name} must be {RULES[name][0]}, not {value!r}.")


class Estimator(BaseEstimator):
    """An estimator defines `_fit` and `_predict`, which take tables encoded as matrices."""

    def fit(self, X: Any, y: Any) -> Any:
        self._is_fitted = False  # if this fit fails, no old model may meet the new columns
        check_settings(**vars(self))
        table, y = as_table(X), as_column(y)
        self.columns_ = columns = Columns(table)
        matrix = columns.encode(table)
        target = self._learn_target(target_vector(y, len(matrix)), getattr(y, "dtype", None))
        self.n_features_in_ = len(columns.names)
        self.__dict__.pop("feature_names_in_", None)
        if columns.named and table.columns.tolist() == columns.names:
            self.feature_names_in_ = np.array(columns.names, dtype=object)
        self._fit(matrix, target, table.index if columns.named else range(len(matrix)))
        self._is_fitted = True
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._predict(self._encode(X))

    def _encode(self, X: Any, one_row: bool = False) -> np.ndarray:
        self._check_fitted()
        encode = self.columns_.encode_row if one_row else self.columns_.encode
        return encode(X, type(self).__name__)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_is_fitted", False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Classifier(ClassifierMixin, Estimator):
    """A classifier defines `_votes`: for each row, the support for each of `class_order_`.

    That is the order in which ties are won: a Categorical's, unused values included, or else
    sorted. `classes_` is what scikit-learn expects: the labels that occur, sorted.
    """

    def _learn_target(self, y: np.ndarray, dtype: Any) -> np.ndarray:
        try:
            labels = np.array(sorted(set(y))) if y.dtype.kind == "O" else np.unique(y)
        except TypeError:
            raise ValueError("Unknown label type: y mixes kinds. Use y.astype(str).") from None
        self.classes_ = labels.astype(y.dtype) if labels.dtype.kind == "U" else labels
        self.class_order_ = np.asarray(getattr(dtype, "categories", self.classes_))
        if labels.dtype.kind == "f" and not hasattr(dtype, "categories") and (labels % 1).any():
            raise ValueError("Unknown label type: y holds continuous values. Use a regressor.")
        declared = {label: code for code, label in enumerate(self.class_order_.tolist())}
        self._codes = np.array([declared[label] for label in labels.tolist()])
        return self._codes[self.classes_.searchsorted(y)]

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self.class_order_[winner(self._votes(X))]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the votes or of the leaf, in the order of `classes_`."""
        votes = self._votes(self._encode(X))[:, self._codes]
        return votes / votes.sum(axis=1, keepdims=True)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted rightly, for any labels that `fit` takes."""
        predicted = self.predict(X)
        truth = target_vector(as_column(y), len(predicted))
        if isinstance(truth[0], str) != isinstance(predicted[0], str):
            raise ValueError(f"y holds labels such as {truth[0]}. Give it the same type as in fit.")
        return float(np.average(predicted == truth, weights=sample_weight))


class Regressor(RegressorMixin, Estimator):
    def _learn_target(self, y: np.ndarray, dtype: Any) -> np.ndarray:
        if y.dtype.kind in "mM":
            raise ValueError("y holds dates or durations. Give it as numbers, such as days.")
        try:
            return target_vector(y.astype(float), len(y))
        except (TypeError, ValueError) as error:
            raise ValueError(f"y must hold numbers; use a classifier for labels. {error}") from None


def winner(votes: np.ndarray) -> np.ndarray:
    """In each row of votes, the first class with the most, overlooking rounding error."""
    return (votes >= votes.max(axis=-1, keepdims=True) * (1 - 1e-9)).argmax(axis=-1)


def target_vector(y: Any, rows: int) -> np.ndarray:
    """y as an array, with one known value for each row."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None. Call fit(X, y).")
    if isinstance(y, str):
        raise ValueError(f"Give y as the column itself, such as table[{y!r:.40}], not as its name.")
    values = np.asarray(y)
    if values.ndim != 1 or values.dtype.kind == "c":
        values = column_or_1d(values, warn=True)  # or it says what is wrong
    if len(values) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(values)} values. Give one for each.")
    given = np.asarray(y, dtype=object) if values.dtype.kind == "U" else values  # NaN is not "nan"
    unknown = ~np.isfinite(values) if values.dtype.kind == "f" else pd.isna(given)
    if unknown.any():
        where = f"first at row {unknown.argmax()} (counting from 0). Drop such rows."
        raise ValueError(f"Input y contains NaN, infinity or a missing value, {where}")
    return values
