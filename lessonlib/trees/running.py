"""The impurity decrease of every cut at once, from running totals.

The rows of a level stand in a line, node after node, and within each node in order of some
column. Moving a cut one place to the right moves one row from the right branch to the left, so
cumulative sums score every cut in every node.
"""

from collections.abc import Callable

import numpy as np

from lessonlib.trees import criteria
from lessonlib.trees.grower import Level

Scorer = Callable[[np.ndarray], np.ndarray]
"""Given lines of row numbers, the decrease from cutting after each place in each line."""


class Line:
    """What is the same at each place in a level's line, whichever column orders it."""

    def __init__(self, level: Level) -> None:
        self.sizes = np.bincount(level.node)
        self.ends = self.sizes.cumsum()
        self.starts = self.ends - self.sizes
        self.node = np.arange(len(self.sizes)).repeat(self.sizes)
        after = np.arange(1, len(self.node) + 1)
        self.n_left = after - self.starts[self.node]
        self.n_right = self.ends[self.node] - after


def scorer(level: Level, line: Line, impurity: criteria.Impurity) -> Scorer:
    """Scores are decreases in impurity or, for regression, shares of the node's variance."""
    k = level.data.n_classes
    if impurity is criteria.variance:
        return _by_deviations(level, line, standardised(level, line.sizes)[np.newaxis])
    if impurity is criteria.gini and k <= 3:
        # Gini is the variance of "is of this class" summed over classes: of two, twice the first's.
        classes = np.arange(1 if k == 2 else k)[:, np.newaxis]
        shares = (level.totals.T[: len(classes)] / line.sizes).take(level.node, axis=1)
        deviations = (level.data.y[level.rows] == classes) - shares
        return _by_deviations(level, line, deviations, times=2.0 if k == 2 else 1.0)
    return _by_counts(level, line, impurity)


def standardised(level: Level, sizes: np.ndarray) -> np.ndarray:
    """Each row's y, in standard deviations from its node's mean."""
    _, mean, variance = level.totals.T
    z = (level.data.y[level.rows] - mean[level.node]) / np.sqrt(variance)[level.node]
    return z - (np.bincount(level.node, z) / sizes)[level.node]  # the mean was rounded


def _by_deviations(level: Level, line: Line, deviations: np.ndarray, times: float = 1.0) -> Scorer:
    """A cut lowers the variance by (sum of the deviations on its left)² / (n_left × n_right).

    A node's deviations add up to 0, so the running sum starts afresh at each node by itself.
    """
    of_row = np.empty((len(deviations), len(level.data.y)))
    of_row[:, level.rows] = deviations
    scale = times / np.maximum(line.n_left * line.n_right, 1)

    def score(rows: np.ndarray) -> np.ndarray:
        sums = of_row.take(rows, axis=1).cumsum(axis=2)
        sums *= sums
        return (sums[0] if len(sums) == 1 else sums.sum(axis=0)) * scale

    return score


def _by_counts(level: Level, line: Line, impurity: criteria.Impurity) -> Scorer:
    """For any number of classes. Both impurities need only Σ term(count) on each side of a cut.

    Moving a row changes one term, by an amount that depends on how many of its class went before.
    The terms are whole numbers, so their running sums are exact.
    """
    n = np.arange(line.sizes.max() + 1)
    if impurity is criteria.gini:  # −size × gini = Σ count² / size − size
        term, unit = n * n, 1.0

        def purity(terms: np.ndarray, size: np.ndarray) -> np.ndarray:
            return terms / np.maximum(size, 1)
    else:  # −size × entropy = Σ count log count − size log size
        unit = 2.0**56 / len(line.node)
        term = (criteria.x_log_x(n) * unit).astype(np.int64)

        def purity(terms: np.ndarray, size: np.ndarray) -> np.ndarray:
            return terms - term[size]

    # Sorted by class, every line reads the same: class 0 of each node, then class 1 of each, ...
    counts = level.totals.astype(np.intp)
    runs = counts.T.ravel()
    before = np.arange(len(line.node)) - (runs.cumsum() - runs).repeat(runs)
    step = term[1:] - term[:-1]
    joins_left, leaves_right = step[before], step[runs.repeat(runs) - before - 1]

    whole = term[counts].sum(axis=1)
    through = whole.cumsum()[line.node]
    earlier = through - whole[line.node]
    uncut, scale = purity(whole, line.sizes)[line.node], (1 / unit / line.sizes)[line.node]
    labels = level.data.y.astype(np.min_scalar_type(level.data.n_classes))  # small sorts fast

    def score(rows: np.ndarray) -> np.ndarray:
        by_class = labels.take(rows).argsort(axis=1, kind="stable")
        by_class += np.arange(0, rows.size, rows.shape[1])[:, np.newaxis]
        place = np.empty(rows.size, dtype=np.intp)
        place[by_class] = np.arange(rows.shape[1])
        place = place.reshape(rows.shape)
        left = joins_left.take(place).cumsum(axis=1) - earlier
        right = through - leaves_right.take(place).cumsum(axis=1)
        return (purity(left, line.n_left) + purity(right, line.n_right) - uncut) * scale

    return score
