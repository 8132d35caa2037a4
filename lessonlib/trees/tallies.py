"""CART's search when columns have few distinct values: count the rows at each, and sort nothing."""

import numpy as np

from lessonlib.trees import criteria
from lessonlib.trees.choices import Choices
from lessonlib.trees.grower import Level
from lessonlib.trees.running import standardised
from lessonlib.trees.splits import UNKNOWN, midpoint

CELLS_PER_ROW = 4
"""A table of counts larger than this takes longer to score than the rows take to sort."""


class Tallies:
    """Numeric columns with no missing values, each value replaced by its rank."""

    def __init__(
        self, column: np.ndarray, value: np.ndarray, place: np.ndarray, is_new: np.ndarray
    ) -> None:
        """Takes the lanes of `SortedColumns`, and which of their places start a new value."""
        starts = is_new.ravel().nonzero()[0]
        lane = starts // value.shape[1]
        rank = np.arange(len(lane)) - lane.searchsorted(lane)
        self.column = column
        self.value = np.zeros((len(column), rank.max() + 1))
        self.value[lane, rank] = value.take(starts)
        cell_of_place = (rank * len(column) + lane).repeat(np.diff(starts, append=value.size))
        self.cell = cell_of_place.take(place.T)  # for each row and column, where it is counted

    def suit(self, level: Level) -> bool:
        return level.totals.size * self.value.shape[1] <= CELLS_PER_ROW * len(level.rows)

    def best_cuts(self, level: Level, impurity: criteria.Impurity, min_leaf: int) -> Choices:
        """Each node's best cut. Ties go to the first column, then to the lowest threshold."""
        n_nodes, k = len(level.totals), level.data.n_classes
        cells, size = self.cell.take(level.rows, axis=0), self.value.size * n_nodes
        cells *= n_nodes
        cells += (level.node + level.data.y[level.rows] * size if k else level.node)[:, np.newaxis]
        left = np.bincount(cells.ravel(), minlength=(k or 1) * size).astype(float)
        if not k:
            deviations = standardised(level, level.totals[:, 0]).repeat(len(self.column))
            left = np.concatenate([left, np.bincount(cells.ravel(), deviations, size)])
        left = left.reshape(-1, *self.value.shape[::-1], n_nodes)  # class, rank, column, node
        present = left.sum(axis=0) > 0 if k else left[0] > 0
        for rank in range(1, left.shape[1]):
            left[:, rank] += left[:, rank - 1]
        scores = split_scores(left.T, left[:, -1:].T, impurity, min_leaf).reshape(n_nodes, -1)

        lane, low = np.divmod(criteria.first_best(scores), left.shape[1])
        above = np.arange(left.shape[1]) > low[:, np.newaxis]
        high = (present.T[np.arange(n_nodes), lane] & above).argmax(axis=1)
        threshold = midpoint(self.value[lane, low], self.value[lane, high])
        best, missing = scores.max(axis=1), np.full(n_nodes, UNKNOWN)
        return Choices((best >= 0) * 2, best, self.column[lane], threshold, missing, {})


def split_scores(
    left: np.ndarray, whole: np.ndarray, impurity: criteria.Impurity, min_leaf: int
) -> np.ndarray:
    """The scores of two-way splits, from the tallies of the left branch and of the whole node.

    A tally, on the last axis, is class counts or else a count and a sum of deviations.
    """
    if impurity is criteria.variance:
        n_left, n, deviations = left[..., 0], whole[..., 0], left[..., 1:]
    else:
        n_left, n = left.sum(axis=-1), whole.sum(axis=-1)
        deviations = left - n_left[..., np.newaxis] * criteria.shares(whole)
    n_right = n - n_left
    if impurity is criteria.entropy:
        after = n_left * impurity(left) + n_right * impurity(whole - left)
        scores = np.maximum(impurity(whole) - after / n, 0)
    else:  # as in `running`, Gini is a sum of variances
        scores = np.square(deviations).sum(axis=-1) / np.maximum(n_left * n_right, 1)
    return np.where(np.minimum(n_left, n_right) < min_leaf, -np.inf, scores)
