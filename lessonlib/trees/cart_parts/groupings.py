"""CART's search for the best way to part a nominal column's values into two groups.

For regression or two classes, the best grouping is a cut in the values sorted by their mean
(Breiman and others, 1984). For more classes every grouping of up to ten values is tried. Beyond
ten, the values are sorted along the first principal component of their class shares
(Coppersmith, Hong and Hosking, 1999), which finds a good grouping but not always the best.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from lessonlib.trees.cart_parts.tallies import sizes, split_scores, tally
from lessonlib.trees.grower_parts import criteria
from lessonlib.trees.grower_parts.choices import Choice, Choices
from lessonlib.trees.grower_parts.data import Data, Level
from lessonlib.trees.grower_parts.splits import Attribute, Groups

TRY_ALL_UP_TO = 10
FEW = 4  # up to this many values, trying all is quicker than sorting
BATCH = 2**17  # about how many numbers to work on at a time


class NominalColumns:
    """The values of all the nominal columns, numbered in a row. Missing is each column's last."""

    def __init__(self, data: Data, attributes: list[Attribute]) -> None:
        self.attributes = attributes
        self.column = np.array([attribute.index for attribute in attributes])
        widths = np.array([len(attribute.categories or ()) + 1 for attribute in attributes])
        self.first = widths.cumsum() - widths
        self.owner = np.arange(len(attributes)).repeat(widths)
        codes = np.fmin(data.X.T[self.column], (widths - 1)[:, np.newaxis]).astype(np.intp)
        self.value = codes + self.first[:, np.newaxis]

    def improve(
        self, choices: Choices, level: Level, impurity: criteria.Impurity, min_leaf: int
    ) -> None:
        """Replace each choice that a grouping beats, or ties with from an earlier column."""
        # A search is one column at one node. It has a tally for each value that occurs there.
        n_columns = len(self.attributes)
        node, value, tallies = self._tabulate(level)
        owner = self.owner[value]
        n_values = np.bincount(node * n_columns + owner)
        starts = np.add.accumulate(n_values) - n_values
        scores, goes_left = _search_all(tallies, starts, n_values, impurity, min_leaf)

        by_node = scores.reshape(-1, n_columns)
        which, best = criteria.first_best(by_node), np.maximum.reduce(by_node, axis=1)
        margin = np.where(self.column[which] < choices.column, -criteria.TIE, criteria.TIE)
        won = (best > np.maximum(choices.improvement + margin, -1.0)).nonzero()[0]
        search, code = won * n_columns + which[won], value - self.first[owner]
        found = (won, which[won], best[won], starts[search], (starts + n_values)[search])
        for i, column, score, start, end in zip(*(part.tolist() for part in found), strict=True):
            codes, lefts = code[start:end].tolist(), goes_left[start:end].tolist()
            choices.put(i, Choice(_groups(self.attributes[column], codes, lefts), score))

    def _tabulate(self, level: Level) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each node and value that occur together, and their tallies. An empty tally comes last."""
        n_cells = len(level.totals) * len(self.owner)
        cells, shift = self.value.take(level.rows, axis=1), level.node * len(self.owner)
        if n_cells * level.totals.shape[1] > max(8 * cells.size, BATCH):  # most would be empty
            used, lines = np.unique(cells + shift, return_inverse=True)
            tallies = tally(level, lines.reshape(cells.shape), 0, len(used) + 1)
        else:
            tallies = tally(level, cells, shift, n_cells + 1)
            used = np.logical_or.reduce(tallies).nonzero()[0]
            tallies = tallies.take(np.concatenate([used, [n_cells]]), axis=1)
        return *np.divmod(used, len(self.owner)), tallies.astype(float)


def _search_all(
    tallies: np.ndarray,
    starts: np.ndarray,
    n_values: np.ndarray,
    impurity: criteria.Impurity,
    min_leaf: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The best score of each search, and for each tally whether its value then goes left."""
    scores = np.full(len(n_values), -np.inf)
    goes_left = np.zeros(tallies.shape[1], dtype=bool)
    sorting_is_exact = len(tallies) == 2 and min_leaf == 1
    for low, high in _ranges(int(n_values.max()), sorting_is_exact):
        alike = ((n_values > low) & (n_values <= high)).nonzero()[0]
        try_all = high <= (FEW if sorting_is_exact else TRY_ALL_UP_TO)
        step = BATCH // (len(tallies) * (2**high if try_all else high)) + 1
        for start in range(0, len(alike), step):
            batch, slot = alike[start : start + step], np.arange(high)[:, np.newaxis]
            lines = np.where(slot < n_values[batch], starts[batch] + slot, -1)
            tables = tallies.take(lines, axis=1)
            scores[batch], goes_left[lines] = _best(tables, impurity, min_leaf, try_all)
    return scores, goes_left


def _ranges(most: int, sorting_is_exact: bool) -> list[tuple[int, int]]:
    """Searches with over `low` and up to `high` values go together, padded with empty tallies."""
    edges = [1, FEW] if sorting_is_exact else [1, FEW, 7, TRY_ALL_UP_TO]
    while edges[-1] < most:
        edges.append(edges[-1] * 4 if sorting_is_exact else edges[-1] * 2)
    return [(low, min(high, most)) for low, high in pairwise(edges) if low < most]


def _best(
    tables: np.ndarray, impurity: criteria.Impurity, min_leaf: int, try_all: bool
) -> tuple[np.ndarray, np.ndarray]:
    """From tallies by value and search, each search's best score and which values go left."""
    n = tables.shape[1]
    if try_all:
        left = _all_groupings(n) @ tables
    else:
        order = _sort_key(tables, impurity).argsort(axis=0, kind="stable")
        left = np.add.accumulate(tables[:, order, np.arange(order.shape[1])], axis=1)
    whole = np.add.reduce(tables, axis=1, keepdims=True)
    scores = split_scores(left, sizes(left, impurity), whole, impurity, min_leaf)
    top = np.maximum.reduce(scores)
    best = (scores >= top - criteria.TIE).argmax(axis=0)
    return top, _all_groupings(n).take(best, axis=0).T if try_all else order.argsort(axis=0) <= best


@cache
def _all_groupings(n: int) -> np.ndarray:
    """Every way to send some of n values left, the last always staying on the right.

    >>> _all_groupings(3).astype(int).tolist()
    [[1, 0, 0], [0, 1, 0], [1, 1, 0]]
    """
    return (np.arange(1, 2 ** (n - 1))[:, np.newaxis] >> np.arange(n) & 1).astype(float)


def _sort_key(tables: np.ndarray, impurity: criteria.Impurity) -> np.ndarray:
    """Each value's mean, or its place along the first principal component. Padding comes last."""
    size = sizes(tables, impurity)
    if len(tables) == 2:
        key = tables[int(impurity is criteria.variance)] / np.maximum(size, 1.0)
    else:
        key, n_values = np.empty(size.shape), np.count_nonzero(size, axis=0)
        for n in np.unique(n_values):
            alike = np.ascontiguousarray(tables.T[n_values == n, :n])
            spread = criteria.shares(alike) - criteria.shares(alike.sum(axis=1, keepdims=True))
            weighted = spread * np.sqrt(alike.sum(axis=2, keepdims=True))
            component = np.linalg.svd(weighted, full_matrices=False).Vh[:, :1]
            key.T[n_values == n, :n] = (spread * component).sum(axis=2)
    return np.where(size, key, np.inf)


def _groups(attribute: Attribute, codes: list[int], goes_left: list[bool]) -> Groups:
    """The split, with the first value in the first branch. Missing has the highest code."""
    groups: tuple[list[int], list[int]] = ([], [])
    for code, left in zip(codes, goes_left, strict=True):
        groups[left != goes_left[0]].append(code)
    missing = None
    if codes[-1] == len(attribute.categories or ()):
        missing = int(goes_left[-1] != goes_left[0])
        groups[missing].pop()
    return Groups(attribute, tuple(map(tuple, filter(None, groups))), missing)
