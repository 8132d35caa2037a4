"""C4.5's gain and split information, to the letter of Weka's J48.

Each function scores one column at every node of a level. Rows have weights, because a row with a
missing value goes down every branch in fractions.
"""

from typing import Any, NamedTuple

import numpy as np

from lessonlib.trees.grower_parts.criteria import x_log_x
from lessonlib.trees.grower_parts.data import Level
from lessonlib.trees.grower_parts.splits import Attribute, Cut, Groups, Split, midpoint

TOLERANCE = 1e-6  # J48 takes closer numbers to be equal,
LEAST_GAP = 1e-5  # and never cuts between closer values


class Scores(NamedTuple):
    """A column's best test at each node. The gain is NaN where it has no valid test."""

    attribute: Attribute
    gain: np.ndarray
    split_information: np.ndarray
    tests: Any = None  # each node's threshold or groups; None for a branch to each value

    def split(self, node: int) -> Split:
        if self.attribute.categories is None:
            return Cut(self.attribute, float(self.tests[node]))
        if self.tests is None:
            return Groups.one_each(self.attribute)
        return Groups(self.attribute, self.tests[node])


def bits(counts: np.ndarray) -> np.ndarray:
    """Weight × entropy, for each row of counts."""
    return x_log_x(counts.sum(axis=-1)) - x_log_x(counts).sum(axis=-1)


def first_clear_best(scores: list[float]) -> int:
    """The place of the highest score, when a later one must win by more than the tolerance."""
    best = 0
    for place, score in enumerate(scores):
        if score > scores[best] + TOLERANCE:
            best = place
    return best


def value_counts(level: Level, attribute: Attribute) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each known value that occurs at each node: the node, the value and its class counts."""
    k, width = level.data.n_classes, len(attribute.categories or ()) + 1
    codes = level.data.X[:, attribute.index][level.rows]
    slots = level.node * width + np.fmax(codes + 1, 0).astype(np.intp)  # slot 0 is for missing
    if (n_slots := width * len(level.totals)) > 4 * len(slots):  # most would be empty
        used, slots = np.unique(slots, return_inverse=True)
    else:
        used = np.arange(n_slots)
    counts = np.bincount(slots * k + level.data.y[level.rows], level.weights, len(used) * k)
    counts = counts.reshape(-1, k)
    node, slot = np.divmod(used, width)
    keep = (slot > 0) & counts.any(axis=1)
    return node[keep], slot[keep] - 1, counts[keep]


def score_nominal(level: Level, attribute: Attribute, min_leaf: float) -> Scores:
    """A branch for each value. At least two branches must weigh `min_leaf`."""
    node, _, counts = value_counts(level, attribute)
    return score_counts(level, attribute, min_leaf, node, counts)


def score_counts(
    level: Level, attribute: Attribute, min_leaf: float, node: np.ndarray, counts: np.ndarray
) -> Scores:
    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(node, values, len(level.totals))

    total, sizes = level.totals.sum(axis=1), counts.sum(axis=1)
    known = np.zeros_like(level.totals)
    np.add.at(known, node, counts)
    gain = (bits(known) - summed(bits(counts))) / total
    missing = total - summed(sizes)  # counts as one more branch
    information = np.log2(total) - (summed(x_log_x(sizes)) + x_log_x(missing)) / total
    valid = summed(sizes > min_leaf - TOLERANCE) >= 2
    return Scores(attribute, np.where(valid, gain, np.nan), information)


class NumericColumn:
    """A column of the whole training set, sorted once."""

    def __init__(self, attribute: Attribute, X: np.ndarray) -> None:
        self.attribute = attribute
        self.values, self.first_row, self.rank = np.unique(  # missing values come last
            X[:, attribute.index], return_index=True, return_inverse=True
        )

    def score(self, level: Level, min_leaf: float) -> Scores:
        """The cut that gains most, less log₂(cuts tried) bits for having been the best of many."""
        rank, k = self.rank[level.rows], level.data.n_classes
        order = (level.node * len(self.values) + rank).argsort()
        node, y, values = (
            level.node[order],
            level.data.y[level.rows[order]],
            self.values[rank[order]],
        )
        weights = np.where(np.isnan(values), 0, level.weights[order])
        sizes, total = np.bincount(node), level.totals.sum(axis=1)
        last = sizes.cumsum() - 1
        first = last - sizes + 1

        def sides(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """The weight on each side of a cut after each row."""
            running = weights.cumsum()
            return running - (running - weights)[first][node], running[last][node] - running

        left, right = sides(weights)
        after = x_log_x(left) + x_log_x(right)
        for label in np.flatnonzero(level.totals.any(axis=0)):
            after -= sum(map(x_log_x, sides(weights * (y == label))))
        gains = (after[last][node] - after) / total[node]  # a cut after the last row cuts nothing

        known = left[last]
        least = np.maximum(np.minimum(0.1 * known / k, 25), min_leaf)
        allowed = np.minimum(left, right) > least[node] - TOLERANCE
        allowed[:-1] &= values[:-1] + LEAST_GAP < values[1:]
        gains *= allowed
        cut = _best_in_each(gains, node, first)

        gain = gains[cut] - np.log2(np.maximum(np.bincount(node, allowed), 1)) / total
        information = bits(np.array([left[cut], right[cut], total - known]).T) / total
        valid = gain >= TOLERANCE
        thresholds = np.full(len(cut), np.nan)
        thresholds[valid] = self.thresholds(midpoint(values[cut[valid]], values[cut[valid] + 1]))
        return Scores(self.attribute, np.where(valid, gain, np.nan), information, thresholds)

    def thresholds(self, midpoints: np.ndarray) -> np.ndarray:
        """The largest training value at or below each midpoint."""
        values = self.values
        place = values.searchsorted(midpoints + TOLERANCE, side="right") - 1
        # Of values too close to tell apart J48 keeps the first it meets, and sends its equals left.
        for i in ((place > 0) & (values[place] - values[place - 1] <= TOLERANCE)).nonzero()[0]:
            near = np.arange(max(place[i] - 200, 0), place[i] + 1)
            met = near[self.first_row[near].argsort()]
            place[i] = met[first_clear_best(values[met].tolist())]
        return values[values.searchsorted(values[place] + TOLERANCE, side="right") - 1]


def _best_in_each(gains: np.ndarray, node: np.ndarray, first: np.ndarray) -> np.ndarray:
    """`first_clear_best` for each node's stretch of gains. Only a near tie needs the slow scan."""
    top = np.maximum.reduceat(gains, first)[node]

    def first_within(margin: float) -> np.ndarray:
        places = (gains >= top - margin).nonzero()[0]
        return places[places.searchsorted(first)]

    best = first_within(0)
    for i in (first_within(TOLERANCE) < best).nonzero()[0]:
        best[i] = first[i] + first_clear_best(gains[first[i] : best[i] + 1].tolist())
    return best
