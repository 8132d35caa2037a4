"""The general algorithm: find the best test, split the rows, and repeat on each subset.

Every family grows its tree here, and supplies only the choice of test. The subsets of one depth
are handled together, so there is no recursion, and a family may score a whole level at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from numbers import Integral, Real
from typing import Any

import numpy as np

from lessonlib.trees import criteria
from lessonlib.trees.choices import Choice, Choices
from lessonlib.trees.data import Data, Sample, descend, members
from lessonlib.trees.tree import Tree

MOST_NODES = 1_000_000
"""Beyond two for each row. Only multiway splits on columns like names or IDs come near it."""


@dataclass(frozen=True)
class Limits:
    """The rules for stopping early that all families share. Sizes are weights of rows."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_improvement: float = 0.0

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            require("max_depth", self.max_depth, Integral, 0)
        require("min_samples_split", self.min_samples_split, Integral, 2)
        require("min_samples_leaf", self.min_samples_leaf, Integral, 1)
        require("min_improvement", self.min_improvement, Real, 0)

    def allow(self, sizes: np.ndarray) -> bool:
        """Whether branches of these sizes divide the rows, with enough in each that has any."""
        sizes = sizes[sizes > 0]
        return len(sizes) > 1 and sizes.min() >= self.min_samples_leaf - criteria.TIE

    def no_test_reason(self) -> str:
        if self.min_samples_leaf == 1:
            return "No test divides its rows."
        return f"No test leaves enough rows a branch: min_samples_leaf is {self.min_samples_leaf}."


def require(name: str, value: Any, kind: type, least: float) -> None:
    """Refuse a setting that is of the wrong kind, or too small."""
    if isinstance(value, bool) or not (isinstance(value, kind) and least <= value < np.inf):  # type: ignore[operator]
        wanted = "a whole number" if kind is Integral else "a number"
        raise ValueError(f"{name} must be {wanted}, {least} or more, not {value!r}.")


@dataclass
class Level:
    """The nodes of one depth that may yet be split, numbered from 0, and the rows in them."""

    data: Data
    rows: np.ndarray
    weights: np.ndarray
    node: np.ndarray  # where each of `rows` is
    totals: np.ndarray  # a line for each node, from `Data.totals`

    def only(self, wanted: np.ndarray) -> "Level":
        """The level without the nodes that are not wanted."""
        nodes, kept = wanted.nonzero()[0], wanted[self.node].nonzero()[0]
        number = np.empty(len(wanted), dtype=np.intp)
        number[nodes] = np.arange(len(nodes))
        node, totals = number[self.node[kept]], self.totals.take(nodes, axis=0)
        return Level(self.data, self.rows[kept], self.weights[kept], node, totals)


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
