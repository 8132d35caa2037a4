"""The general algorithm: find the best test, split the rows, and repeat on each subset.

Every family grows its tree here, and supplies only the choice of test. The subsets of one depth
are handled together, so there is no recursion, and a family may score a whole level at once.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from lessonlib.trees.grower_parts import criteria
from lessonlib.trees.grower_parts.choices import Choice, Choices
from lessonlib.trees.grower_parts.data import Data, Level, Sample, descend, members
from lessonlib.trees.grower_parts.settings import Limits
from lessonlib.trees.grower_parts.tree import Tree

MOST_NODES = 1_000_000
"""Beyond two for each row. Only multiway splits on columns like names or IDs come near it."""


Chooser = Callable[[Level], Choices]


def node_by_node(choose: Callable[[Sample], Choice]) -> Chooser:
    """A chooser for a family that looks at one node at a time."""

    def choose_each(level: Level) -> Choices:
        choices = Choices.leaves(len(level.totals))
        for node, part in enumerate(members(level.node, len(level.totals))):
            choices.put(node, choose(Sample(level.data, level.rows[part], level.weights[part])))
        return choices

    return choose_each


def grow(
    data: Data,
    choose: Chooser,
    limits: Limits,
    weights: np.ndarray | None = None,
    impurity: criteria.Impurity = criteria.entropy,
) -> Tree:
    """Grow a tree. Rows weigh 1 unless `weights` says otherwise; those of weight 0 are left out."""
    weights = np.ones(len(data.y)) if weights is None else weights
    rows = weights.nonzero()[0]
    weights, node = weights[rows], np.zeros(len(rows), dtype=np.intp)
    all_totals, all_choices, width, n_nodes = [], [], 1, 0

    for depth in count():
        totals = data.totals(rows, weights, node, width)
        all_totals.append(totals)
        n_nodes += width

        # Leave alone the nodes that are pure, too small or too deep.
        is_open = _may_split(totals, data, limits)
        nodes = is_open.nonzero()[0]
        if depth == limits.max_depth or not len(nodes):
            break
        level = Level(data, rows, weights, node, totals)
        level = level.only(is_open) if len(nodes) < width else level

        # Let the family choose a test for each of the others, and keep those that do enough.
        choices = choose(level)
        all_choices.append((n_nodes - width, nodes, choices))
        if limits.min_improvement:
            choices.n_branches[choices.improvement < limits.min_improvement * (1 - 1e-9)] = 0
        rows, weights, node = level.rows, level.weights, level.node
        if np.count_nonzero(choices.n_branches) < len(nodes):
            going = choices.n_branches[node] > 0
            rows, weights, node = rows[going], weights[going], node[going]
            if not len(rows):
                break

        # Send the rows down their branches.
        width = sum(choices.n_branches.tolist())
        if n_nodes + width > MOST_NODES + 2 * len(data.y):
            widest = data.attributes[choices.column[choices.n_branches.argmax()]].name
            raise ValueError(
                f"The tree would have over {MOST_NODES:,} nodes, most of them empty."
                f" Drop or group the columns that have very many values, such as {widest!r}."
            )
        branch = choices.branch(data.X, rows, node)
        rows, weights, node = descend(rows, weights, node, branch, choices.n_branches)

    choices = Choices.gather(n_nodes, all_choices)
    return Tree(
        data.attributes, data.classes, impurity, limits, np.concatenate(all_totals), choices
    )


def _may_split(totals: np.ndarray, data: Data, limits: Limits) -> np.ndarray:
    least = limits.min_samples_split - criteria.TIE
    if data.classes is None:
        return (totals[:, 0] >= least) & (criteria.variance(totals) > 0.0)
    weight = np.add.reduce(totals, axis=1)
    return (weight >= least) & (np.maximum.reduce(totals, axis=1) < weight)
