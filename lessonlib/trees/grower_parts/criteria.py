"""The formulas of `lessonlib.impurity`, for many nodes or splits at once.

The last axis runs over classes. In a split's table, the axis before it runs over branches.
"""

from collections.abc import Callable

import numpy as np

TIE = 1e-10
"""Scores this close are equal: only rounding tells them apart."""

ROUNDING = 1e-13
"""An improvement below this share of the impurity is really 0."""

RULED_OUT = 100.0
"""No two-way split scores above 1, so taking this off marks one that may not be made."""

Impurity = Callable[[np.ndarray], np.ndarray]
_TINY = np.finfo(float).tiny


def shares(counts: np.ndarray) -> np.ndarray:
    """Each count over their sum, or zeros where there are no rows."""
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), _TINY)


def x_log_x(x: np.ndarray) -> np.ndarray:
    """x × log₂(x), which is 0 at 0."""
    return x * np.log2(np.maximum(x, _TINY))


def gini(counts: np.ndarray) -> np.ndarray:
    p = shares(counts)
    return (p * (1 - p)).sum(axis=-1)


def entropy(counts: np.ndarray) -> np.ndarray:
    return 0.0 - x_log_x(shares(counts)).sum(axis=-1)


def variance(totals: np.ndarray) -> np.ndarray:
    """A regression node's totals are its weight, mean and variance."""
    return totals[..., 2]


def decrease(impurity: Impurity, tables: np.ndarray) -> np.ndarray:
    """The impurity before a split, less its branches' weighted average. For entropy, the gain.

    >>> decrease(gini, np.array([[[0, 6], [8, 2]], [[4, 4], [4, 4]]])).round(6).tolist()
    [0.3, 0.0]
    """
    after = (shares(tables.sum(axis=-1)) * impurity(tables)).sum(axis=-1)
    return np.maximum(impurity(tables.sum(axis=-2)) - after, 0)


def first_best(scores: np.ndarray) -> np.ndarray:
    """Where the highest score is, along the last axis. The first wins a tie."""
    return (scores >= scores.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)
