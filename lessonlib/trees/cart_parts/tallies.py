"""CART's search when columns have few distinct values: count the rows at each, and sort nothing."""

import numpy as np

from lessonlib.trees.cart_parts.running_totals import standardised
from lessonlib.trees.grower_parts import criteria
from lessonlib.trees.grower_parts.choices import Choices
from lessonlib.trees.grower_parts.data import Level
from lessonlib.trees.grower_parts.splits import midpoint

CELLS_PER_ROW = 5
"""A table of counts larger than this takes longer to score than the rows take to sort."""

BLOCK = 2**16
"""About how many counts to score in one go: few enough to stay in the processor's cache."""


class Tallies:
    """Numeric columns with no missing values, each value replaced by its rank."""

    def __init__(
        self, column: np.ndarray, value: np.ndarray, place: np.ndarray, is_new: np.ndarray
    ) -> None:
        """Takes the lanes of `SortedColumns`, and which of their places start a new value."""
        starts = is_new.ravel().nonzero()[0]
        lane = starts // place.shape[1]
        rank = np.arange(len(lane)) - lane.searchsorted(lane)
        self.column = column
        self.value = np.zeros((len(column), rank.max() + 1))
        self.value[lane, rank] = value[starts]
        cell = (lane * self.value.shape[1] + rank).astype(place.dtype)
        self.cell = cell.repeat(np.diff(starts, append=value.size))[place]  # by column and row

    def suit(self, level: Level) -> bool:
        per_value = level.data.n_classes or 7  # sums of deviations cost as much as 7 counts
        return len(level.totals) * self.value.shape[1] * per_value <= CELLS_PER_ROW * len(
            level.rows
        )

    def best_cuts(self, level: Level, impurity: criteria.Impurity, min_leaf: int) -> Choices:
        """Each node's best cut. Ties go to the first column, then to the lowest threshold."""
        n_nodes, (n_lanes, n_ranks) = len(level.totals), self.value.shape
        scores, n_left = np.empty((2, n_nodes, n_lanes * n_ranks))
        step = BLOCK // (level.totals.size * n_ranks) + 1
        for start in range(0, n_lanes, step):
            cells = self.cell[start : start + step].take(level.rows, axis=1)
            width, first = len(cells) * n_ranks, start * n_ranks
            counts = tally(level, cells, level.node * width - first, n_nodes * width)
            # One running sum serves a node's lanes, if each lane starts by taking off the last.
            counts = counts.reshape(-1, n_nodes, width)
            whole = np.add.reduce(counts[..., :n_ranks], axis=2, keepdims=True)
            counts[..., n_ranks::n_ranks] -= whole
            left = np.add.accumulate(counts, axis=2, out=counts).astype(float, copy=False)
            part = np.s_[:, first : first + width]
            n_left[part] = sizes(left, impurity)
            scores[part] = split_scores(left, n_left[part], whole, impurity, min_leaf)

        nodes, (lane, low) = np.arange(n_nodes), np.divmod(criteria.first_best(scores), n_ranks)
        by_rank = n_left.reshape(n_nodes, n_lanes, n_ranks)[nodes, lane]
        high = (by_rank > by_rank[nodes, low, np.newaxis]).argmax(axis=1)  # the next value present
        threshold = midpoint(self.value[lane, low], self.value[lane, high])
        return Choices.cuts(scores.max(axis=1), self.column[lane], threshold)


def tally(level: Level, cells: np.ndarray, shift: np.ndarray | int, n_cells: int) -> np.ndarray:
    """Count each row in the cells of its column of `cells`, moved along by its `shift`.

    A tally, on the first axis, is class counts or else a count and a sum of deviations.
    """
    if k := level.data.n_classes:
        cells = cells + (level.data.y[level.rows] * n_cells + shift)
        return np.bincount(cells.ravel(), minlength=k * n_cells).reshape(k, -1)
    deviations, cells = np.tile(standardised(level), len(cells)), (cells + shift).ravel()
    return np.array([np.bincount(cells, weights, n_cells) for weights in (None, deviations)])


def sizes(tallies: np.ndarray, impurity: criteria.Impurity) -> np.ndarray:
    return tallies[0] if impurity is criteria.variance else np.add.reduce(tallies)


def split_scores(
    left: np.ndarray,
    n_left: np.ndarray,
    whole: np.ndarray,
    impurity: criteria.Impurity,
    min_leaf: int,
) -> np.ndarray:
    """The scores of two-way splits, from the tallies of the left branch and of the whole node."""
    n = sizes(whole, impurity)
    n_right = n - n_left
    if impurity is criteria.entropy:

        def bits(counts: np.ndarray, size: np.ndarray) -> np.ndarray:  # size × entropy
            return criteria.x_log_x(size) - np.add.reduce(criteria.x_log_x(counts))

        scores = (bits(whole, n) - bits(left, n_left) - bits(whole - left, n_right)) / n
    else:  # as in `running_totals`, Gini is a sum of variances
        if impurity is criteria.variance:
            scores = np.square(left[1])
        elif len(left) == 2:
            scores = 2.0 * np.square(n_left * (whole[1] / n) - left[1])
        else:
            deviations = n_left * (whole / n)
            deviations -= left
            scores = np.einsum("i...,i...->...", deviations, deviations)
        scores /= np.maximum(n_left * n_right, 1.0)
    scores -= (np.minimum(n_left, n_right) < min_leaf) * criteria.RULED_OUT
    return scores
