"""CART's search for the best way to part a nominal column's values into two groups.

For regression or two classes, the best grouping is a cut in the values sorted by their mean
(Breiman and others, 1984). For more classes every grouping of up to ten values is tried. Beyond
ten, the values are sorted along the first principal component of their class shares
(Coppersmith, Hong and Hosking, 1999), which finds a good grouping but not always the best.
"""

from functools import cache

import numpy as np

from lessonlib.trees import criteria
from lessonlib.trees.choices import Choice, Choices
from lessonlib.trees.grower import Level
from lessonlib.trees.running import standardised
from lessonlib.trees.splits import Attribute, Groups
from lessonlib.trees.tallies import split_scores

TRY_ALL_UP_TO = 10
BATCH = 2**17  # about how many numbers to work on at a time


def improve_by_groups(
    choices: Choices,
    level: Level,
    attributes: list[Attribute],
    impurity: criteria.Impurity,
    min_leaf: int,
) -> None:
    """Replace each choice that a grouping beats, or ties with from an earlier column."""
    n_nodes, columns = len(level.totals), np.array([attribute.index for attribute in attributes])
    search, code, table = _tabulate(level, attributes)
    n_values = np.bincount(search)
    starts = n_values.cumsum() - n_values
    scores = np.full((n_nodes, len(attributes)), -np.inf)
    goes_left = np.zeros(len(code), dtype=bool)
    for n in np.unique(n_values[n_values > 1]).tolist():
        alike = (n_values == n).nonzero()[0]
        step = BATCH // (table.shape[1] * (2**n if n <= TRY_ALL_UP_TO else n)) + 1
        for start in range(0, len(alike), step):
            batch = alike[start : start + step]
            lines = starts[batch, np.newaxis] + np.arange(n)
            scores.flat[batch], goes_left[lines] = _best_groupings(table[lines], impurity, min_leaf)

    which, best = criteria.first_best(scores), scores.max(axis=1)
    margin = np.where(columns[which] < choices.column, -criteria.TIE, criteria.TIE)
    for node in (best > choices.improvement + margin).nonzero()[0].tolist():
        winner = node * len(attributes) + which[node]
        part = slice(starts[winner], starts[winner] + n_values[winner])
        split = _groups(attributes[which[node]], code[part].tolist(), goes_left[part].tolist())
        choices.put(node, Choice(split, best[node]))


def _tabulate(level: Level, attributes: list[Attribute]) -> tuple[np.ndarray, ...]:
    """A line for each value in each search, a search being one column at one node.

    Missing counts as one more value. A line holds class counts, or a count and a sum of deviations.
    """
    k = level.data.n_classes
    missing = max(len(attribute.categories or ()) for attribute in attributes)
    values = np.array([level.data.X[level.rows, attribute.index] for attribute in attributes])
    search = level.node * len(attributes) + np.arange(len(attributes))[:, np.newaxis]
    keys = (search * (missing + 1) + np.fmin(values, missing).astype(np.intp)).ravel()
    if k:
        labels = np.tile(level.data.y[level.rows], len(attributes))
        cells, counts = np.unique(keys * k + labels, return_counts=True)
        keys, line = np.unique(cells // k, return_inverse=True)
        table: np.ndarray = np.zeros((len(keys), k))
        table[line, cells % k] = counts
    else:
        deviations = np.tile(standardised(level, level.totals[:, 0]), len(attributes))
        keys, line = np.unique(keys, return_inverse=True)
        table = np.column_stack([np.bincount(line), np.bincount(line, deviations)])
    return *np.divmod(keys, missing + 1), table


def _best_groupings(
    tables: np.ndarray, impurity: criteria.Impurity, min_leaf: int
) -> tuple[np.ndarray, np.ndarray]:
    """For a stack of tables of one shape, the best score of each and which values go left."""
    n, regression = tables.shape[1], impurity is criteria.variance
    sorting_is_exact = tables.shape[2] == 2 and min_leaf == 1 and n > 4  # and is quicker
    try_all = n <= TRY_ALL_UP_TO and not sorting_is_exact
    if try_all:
        left = _all_groupings(n) @ tables
    else:
        order = _sort_key(tables, regression).argsort(axis=1, kind="stable")
        left = np.take_along_axis(tables, order[..., np.newaxis], axis=1).cumsum(axis=1)[:, :-1]
    scores = split_scores(left, tables.sum(axis=1, keepdims=True), impurity, min_leaf)
    best = criteria.first_best(scores)
    goes_left = _all_groupings(n)[best] if try_all else order.argsort() <= best[:, np.newaxis]
    return scores.max(axis=1), goes_left


@cache
def _all_groupings(n: int) -> np.ndarray:
    """Every way to send some of n values left, the last always staying on the right.

    >>> _all_groupings(3).astype(int).tolist()
    [[1, 0, 0], [0, 1, 0], [1, 1, 0]]
    """
    return (np.arange(1, 2 ** (n - 1))[:, np.newaxis] >> np.arange(n) & 1).astype(float)


def _sort_key(tables: np.ndarray, regression: bool) -> np.ndarray:
    if regression:
        return tables[..., 1] / tables[..., 0]
    shares = criteria.shares(tables)
    if tables.shape[2] == 2:
        return shares[..., 0]
    spread = shares - criteria.shares(tables.sum(axis=1, keepdims=True))
    weighted = spread * np.sqrt(tables.sum(axis=2, keepdims=True))
    component = np.linalg.svd(weighted, full_matrices=False).Vh[:, :1]
    return (spread * component).sum(axis=2)


def _groups(attribute: Attribute, codes: list[int], goes_left: list[bool]) -> Groups:
    """The split, with the first value in the first branch. Missing has the highest code."""
    branches = [int(left != goes_left[0]) for left in goes_left]
    missing = branches.pop() if codes[-1] >= len(attribute.categories or ()) else None
    pairs = list(zip(codes, branches, strict=False))
    groups = [tuple(code for code, branch in pairs if branch == side) for side in (0, 1)]
    return Groups(attribute, tuple(filter(None, groups)), missing)
