"""The impurity decrease of every cut at once, from running totals.

The rows of a level stand in a line, node after node, and within each node in order of some
column. Moving a cut one place to the right moves one row from the right branch to the left, so
cumulative sums score every cut in every node. The sums are of whole numbers: exact, and quick.
"""

from collections.abc import Callable

import numpy as np

from lessonlib.trees.grower_parts import criteria
from lessonlib.trees.grower_parts.data import Level

Scorer = Callable[[np.ndarray, np.ndarray], None]
"""Reads lines of row numbers, and writes the decrease from cutting after each place in each."""

FINE = 2.0**60
"""Numbers up to 1 are multiplied by this, so that rounding them to whole ones loses nothing."""


class Line:
    """What is the same at each place in a level's line, whichever column orders it."""

    def __init__(self, level: Level, min_leaf: int) -> None:
        sizes = np.bincount(level.node)
        self.ends = np.add.accumulate(sizes)
        self.starts = self.ends - sizes
        self.node = np.arange(len(sizes)).repeat(sizes)
        self.sizes, after = sizes, np.arange(1, len(self.node) + 1)
        self.n_left, self.n_right = after - self.starts[self.node], self.ends[self.node] - after
        # n_left × n_right, or NaN where a branch would be too small. The NaN spreads to the score.
        self.pairs = (self.n_left * self.n_right).astype(float)
        self.pairs[np.minimum(self.n_left, self.n_right) < min_leaf] = np.nan


def scorer(level: Level, line: Line, impurity: criteria.Impurity, n_lanes: int) -> Scorer:
    """Scores are decreases in impurity or, for regression, shares of the node's variance."""
    k, node, sizes = level.data.n_classes, level.node, line.sizes
    if impurity is criteria.variance:
        unit = FINE / level.totals[:, 0]
        return _by_deviations(level, line, standardised(level, unit), unit * unit)
    if impurity is criteria.entropy or (k - 2) * len(node) * n_lanes > 20_000:
        return _by_counts(level, line, impurity)  # which costs more to set up, and less a class
    # Gini is the variance of "is of this class" summed over classes: of two, twice the second's.
    y, counts = level.data.y[level.rows], level.totals.T.astype(np.intp)
    if k == 2:
        return _by_deviations(level, line, y * sizes[node] - counts[1][node], sizes * sizes / 2)
    deviations = -counts.take(node, axis=1)
    deviations[y, np.arange(len(y))] += sizes[node]
    return _by_deviations(level, line, deviations, sizes * sizes)


def standardised(level: Level, unit: np.ndarray | float = 1.0) -> np.ndarray:
    """Each row's y from its node's mean, where a standard deviation counts as `unit`."""
    node, totals = level.node, level.totals.T
    z = (level.data.y[level.rows] - totals[1][node]) / (np.sqrt(totals[2]) / unit)[node]
    return z - (np.bincount(node, z) / totals[0])[node]  # the mean was rounded


def _by_deviations(
    level: Level, line: Line, deviations: np.ndarray, unit_squared: np.ndarray
) -> Scorer:
    """A cut lowers the variance by (sum of the deviations on its left)² / (n_left × n_right).

    Each node's deviations come multiplied by a unit, so that whole numbers can hold them.
    A node's deviations add up to 0, so the running sum starts afresh at each node by itself.
    """
    of_row = np.empty((*deviations.shape[:-1], len(level.data.y)), dtype=np.int64)
    of_row.T[level.rows] = deviations.T
    scale = np.reciprocal(unit_squared[line.node] * line.pairs)

    def score(rows: np.ndarray, out: np.ndarray) -> None:
        steps = of_row.take(rows, axis=-1)
        np.add.accumulate(flat := steps.ravel(), out=flat)
        sums = steps.astype(float)
        sums *= sums
        np.multiply(sums if sums.ndim == 2 else np.add.reduce(sums), scale, out=out)

    return score


def _by_counts(level: Level, line: Line, impurity: criteria.Impurity) -> Scorer:
    """For any number of classes. Both impurities need only Σ term(count) on each side of a cut.

    Moving a row changes one term, by an amount that depends on how many of its class went before.
    """
    n, is_gini = np.arange(line.sizes.max() + 1), impurity is criteria.gini
    unit = 1.0 if is_gini else 2.0**56 / len(line.node)
    term = n * n if is_gini else (criteria.x_log_x(n) * unit).astype(np.int64)

    # Sorted by class, every line reads the same: class 0 of each node, then class 1 of each, ...
    counts = level.totals.T.astype(np.intp, order="C")
    runs = counts.ravel()
    after = np.add.accumulate(runs).repeat(runs) - np.arange(1, len(line.node) + 1)
    step = term[1:] - term[:-1]
    joins_left, leaves_right = step[(runs - 1).repeat(runs) - after], step[after]

    # Each running sum takes in the earlier nodes' terms too, which must come off again.
    of_node = np.add.reduce(term[counts])
    whole, through = of_node[line.node], np.add.accumulate(of_node)[line.node]
    earlier, size = through - whole, line.sizes[line.node]
    if is_gini:  # −size × gini = Σ count² / size − size
        per_left, per_right = 1 / (size * line.n_left), line.n_left / (size * line.pairs)
        uncut = whole / size**2
    else:  # −size × entropy = Σ count log count − size log size
        earlier += term[line.n_left]
        through -= term[line.n_right] + whole - term[size]
        per_left = per_right = 1 / (size * unit)
        uncut = 0 * line.pairs
    labels = level.data.y.astype(np.min_scalar_type(level.data.n_classes))  # small sorts fast

    def score(rows: np.ndarray, out: np.ndarray) -> None:
        by_class = labels.take(rows).argsort(axis=1, kind="stable")
        by_class += np.arange(0, rows.size, rows.shape[1])[:, np.newaxis]
        left, right = np.empty(rows.shape, dtype=np.int64), np.empty(rows.shape, dtype=np.int64)
        left.ravel()[by_class], right.ravel()[by_class] = joins_left, leaves_right
        np.add.accumulate(left, axis=1, out=left)
        np.add.accumulate(right, axis=1, out=right)
        left -= earlier
        right -= through
        np.multiply(left, per_left, out=out)
        out -= right * per_right
        out -= uncut

    return score
