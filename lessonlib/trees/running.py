"""The impurity decrease of every cut at once, from running totals.

The rows of a level stand in a line, node after node, and within each node in order of some
column. Moving a cut one place to the right moves one row from the right branch to the left, so
cumulative sums score every cut in every node.
"""

from collections.abc import Callable

import numpy as np

from lessonlib.trees import criteria
from lessonlib.trees.grower import Level

Scorer = Callable[[np.ndarray, np.ndarray], None]
"""Reads lines of row numbers, and writes the decrease from cutting after each place in each."""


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

    def score(rows: np.ndarray, out: np.ndarray) -> None:
        sums = of_row.take(rows, axis=1).cumsum(axis=2)
        sums *= sums
        np.multiply(sums[0] if len(sums) == 1 else sums.sum(axis=0), scale, out=out)

    return score


def _by_counts(level: Level, line: Line, impurity: criteria.Impurity) -> Scorer:
    """For any number of classes. Both impurities need only Σ term(count) on each side of a cut.

    Moving a row changes one term, by an amount that depends on how many of its class went before.
    The terms are whole numbers, so their running sums are exact.
    """
    n, is_gini = np.arange(line.sizes.max() + 1), impurity is criteria.gini
    unit = 1.0 if is_gini else 2.0**56 / len(line.node)
    term = n * n if is_gini else (criteria.x_log_x(n) * unit).astype(np.int64)

    # Sorted by class, every line reads the same: class 0 of each node, then class 1 of each, ...
    counts = level.totals.astype(np.intp)
    runs = counts.T.ravel()
    before = np.arange(len(line.node)) - (runs.cumsum() - runs).repeat(runs)
    step = term[1:] - term[:-1]
    joins_left, leaves_right = step[before], step[runs.repeat(runs) - before - 1]

    # Each running sum takes in the earlier nodes' terms too, which must come off again.
    whole = term[counts].sum(axis=1)[line.node]
    through = (whole * (line.n_left == 1)).cumsum()
    earlier, size = through - whole, line.n_left + line.n_right
    labels = level.data.y.astype(np.min_scalar_type(level.data.n_classes))  # small sorts fast
    if is_gini:  # −size × gini = Σ count² / size − size
        per_left, per_right = 1 / (size * line.n_left), 1 / np.maximum(size * line.n_right, 1)
        uncut = whole / size**2
    else:  # −size × entropy = Σ count log count − size log size
        earlier += term[line.n_left]
        through -= term[line.n_right] + whole - term[size]
        per_left = per_right = 1 / (size * unit)
        uncut = 0

    def score(rows: np.ndarray, out: np.ndarray) -> None:
        by_class = labels.take(rows).argsort(axis=1, kind="stable")
        by_class += np.arange(0, rows.size, rows.shape[1])[:, np.newaxis]
        left, right = np.empty((2, *rows.shape), dtype=np.int64)
        left.ravel()[by_class], right.ravel()[by_class] = joins_left, leaves_right
        left.cumsum(axis=1, out=left)
        right.cumsum(axis=1, out=right)
        left -= earlier
        right -= through
        np.multiply(left, per_left, out=out)
        out -= right * per_right
        out -= uncut

    return score
