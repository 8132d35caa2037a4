"""scikit-learn's conventions on X and y, shared by the neighbours and the trees.

Some messages open with scikit-learn's own wording, which its estimator checks look for.
"""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import DataConversionWarning, NotFittedError

from lessonlib.columns import Columns, as_table


class Estimator(BaseEstimator):
    """Call `_learn` in `fit`, and `_encode` or `_encode_row` on anything to be predicted."""

    def _learn(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Set `columns_` and its kin; return X as a matrix, and y as floats or class codes."""
        table = as_table(X)
        columns = Columns.learn(table)
        matrix = columns.encode(table)
        y = one_column(y)
        target = self._learn_target(target_vector(y, len(matrix)), getattr(y, "dtype", None))
        self.columns_ = columns
        self.n_features_in_ = len(columns.names)
        if columns.named and table.columns.tolist() == columns.names:
            self.feature_names_in_ = np.array(columns.names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)
        return matrix, target

    def _learn_target(self, y: np.ndarray, dtype: Any) -> np.ndarray:
        raise NotImplementedError

    def _encode(self, X: Any) -> np.ndarray:
        self._check_fitted()
        return self.columns_.encode(X, type(self).__name__)

    def _encode_row(self, row: Any) -> np.ndarray:
        self._check_fitted()
        return self.columns_.encode_row(row, type(self).__name__)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "columns_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Classifier(ClassifierMixin, Estimator):
    """Class codes index `class_order_`, the declared order, in which the first wins a tie.

    That is a Categorical's order, unused values included; otherwise the labels are sorted.
    `classes_` is what scikit-learn expects: the labels that occur, sorted.
    """

    def _learn_target(self, y: np.ndarray, dtype: Any) -> np.ndarray:
        labels, codes = sorted_labels(y)
        if labels.dtype.kind == "f" and not hasattr(dtype, "categories") and (labels % 1).any():
            raise ValueError(
                "Unknown label type: y holds continuous values such as"
                f" {labels[labels % 1 != 0][0]:g}. Use a regressor to predict a number."
            )
        self.classes_ = labels
        self.class_order_ = self.classes_
        self._class_codes = np.arange(len(self.classes_))
        if hasattr(dtype, "categories"):
            self.class_order_ = np.asarray(dtype.categories)
            declared = {label: code for code, label in enumerate(self.class_order_.tolist())}
            self._class_codes = np.array([declared[label] for label in self.classes_.tolist()])
        return self._class_codes[codes]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted rightly, for any labels that `fit` takes."""
        predicted = self.predict(X)
        truth = target_vector(one_column(y), len(predicted))
        if isinstance(truth[0], str) != isinstance(predicted[0], str):
            raise ValueError(
                f"y holds labels such as {truth[0]}, but the classes are {self.classes_!s:.100}."
                " Give it the same type as in fit."
            )
        return float(np.average(predicted == truth, weights=sample_weight))

    def _probabilities(self, votes: np.ndarray) -> np.ndarray:
        """Votes with a column for each of `class_order_`, as shares for each of `classes_`."""
        votes = votes[:, self._class_codes]
        return votes / votes.sum(axis=1, keepdims=True)


class Regressor(RegressorMixin, Estimator):
    def _learn_target(self, y: np.ndarray, dtype: Any) -> np.ndarray:
        if y.dtype.kind in "mM":
            raise ValueError("y holds dates or durations. Give it as numbers, such as days.")
        try:
            return _known(y.astype(float))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"A regressor's y must hold numbers; use a classifier for labels. ({error})"
            ) from None


def require(name: str, value: Any, kind: type, least: float) -> None:
    """Refuse a setting that is of the wrong kind, or too small."""
    if isinstance(value, bool) or not (isinstance(value, kind) and least <= value < np.inf):  # type: ignore[operator]
        wanted = "a whole number" if kind is Integral else "a number"
        raise ValueError(f"{name} must be {wanted}, {least} or more, not {value!r}.")


def one_column(y: Any) -> Any:
    """A one-column DataFrame as a Series, which keeps any declared order."""
    return y.iloc[:, 0] if hasattr(y, "columns") and y.shape[1] == 1 else y


def target_vector(y: Any, rows: int) -> np.ndarray:
    """y as an array, with one known value for each row."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None. Call fit(X, y).")
    if isinstance(y, str):
        raise ValueError(f"Give y as the column itself, such as table[{y!r:.40}], not as its name.")
    values = np.asarray(y)
    if values.dtype.kind == "U" and isinstance(y, list | tuple):
        _known(np.asarray(y, dtype=object))  # among text, NumPy has turned NaN into "nan"
    if values.ndim == 2 and values.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected. Give one column."
        warnings.warn(message, DataConversionWarning, stacklevel=4)
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"y should be a 1d array, one value a row, not of shape {values.shape}.")
    if len(values) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(values)} values. Give one for each.")
    if values.dtype.kind == "c":
        raise ValueError("Complex data not supported. Give y labels or real numbers.")
    return _known(values)


def _known(y: np.ndarray) -> np.ndarray:
    """y, provided that none of it is missing or infinite."""
    if y.dtype.kind in "OmM":
        import pandas as pd

        unknown = pd.isna(y)
    elif y.dtype.kind == "f":
        unknown = ~np.isfinite(y)
    else:
        return y
    if unknown.any():
        raise ValueError(
            f"Input y contains NaN, infinity or a missing value, first at row {unknown.argmax()}"
            " (counting from 0). Drop the rows whose target is unknown."
        )
    return y


def sorted_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in order, and each row's place among them."""
    if y.dtype.kind != "O":
        labels = np.unique(y)
        return labels, labels.searchsorted(y)
    values = y.tolist()  # hashing Python objects is much faster than sorting them
    try:
        distinct = sorted(set(values))
    except TypeError:
        raise ValueError(
            "Unknown label type: y mixes text with other values. Use y.astype(str)."
        ) from None
    place = {label: code for code, label in enumerate(distinct)}
    codes = np.fromiter(map(place.__getitem__, values), dtype=np.intp, count=len(values))
    return np.array(distinct, dtype=object if isinstance(distinct[0], str) else None), codes
