"""The training rows, and the share of them that reaches a node."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lessonlib.columns import Columns
from lessonlib.trees.grower_parts.splits import UNKNOWN, Attribute, Split


@dataclass
class Data:
    """An encoded table. `y` holds codes into `classes`, or numbers if there are no classes."""

    X: np.ndarray
    y: np.ndarray
    attributes: list[Attribute]
    classes: np.ndarray | None

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray, columns: Columns, classes: np.ndarray | None) -> Data:
        if classes is None and np.abs(y).max() > 1e140:
            raise ValueError("y holds numbers too large to square. Give it in a larger unit.")
        attributes = [
            Attribute(j, name, columns.categories[j], j in columns.dates)
            for j, name in enumerate(columns.names)
        ]
        return cls(np.array(X, order="F"), y, attributes, classes)

    @property
    def n_classes(self) -> int:
        return 0 if self.classes is None else len(self.classes)

    def take(self, rows: np.ndarray) -> Data:
        return Data(np.asfortranarray(self.X[rows]), self.y[rows], self.attributes, self.classes)

    def totals(
        self, rows: np.ndarray, weights: np.ndarray, node: np.ndarray, n_nodes: int
    ) -> np.ndarray:
        """For each node its class counts or, for regression, its weight, mean and variance."""
        y, k = self.y[rows], self.n_classes
        if k:
            return np.bincount(node * k + y, weights, n_nodes * k).reshape(n_nodes, k)
        origin = np.zeros(n_nodes)
        origin[node] = y  # measured from one of themselves, equal values vary by exactly 0
        y -= origin[node]
        weighted = weights * y
        weight = np.bincount(node, weights, n_nodes)
        mean = np.bincount(node, weighted, n_nodes) / weight
        variance = np.bincount(node, weighted * y, n_nodes) / weight - mean * mean
        return np.array([weight, origin + mean, variance]).T


@dataclass
class Sample:
    """The rows at one node of a classification tree. A row may be there with part of its weight."""

    data: Data
    rows: np.ndarray
    weights: np.ndarray

    @cached_property
    def y(self) -> np.ndarray:
        return self.data.y[self.rows]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y, self.weights, self.data.n_classes)

    @cached_property
    def weight(self) -> float:
        return float(self.weights.sum())

    def values(self, attribute: Attribute) -> np.ndarray:
        return self.data.X[self.rows, attribute.index]

    def table(self, split: Split) -> np.ndarray:
        """Class counts with a row for each branch, leaving out the rows that have no branch."""
        k = self.data.n_classes
        cells = (split.branch(self.values(split.attribute)) - UNKNOWN) * k + self.y
        return np.bincount(cells, self.weights, (split.n_branches + 1) * k).reshape(-1, k)[1:]

    def divide(self, split: Split) -> list[Sample]:
        """A sample for each branch. A row with no branch is shared out, as the others were."""
        branch, n = split.branch(self.values(split.attribute)), split.n_branches
        start = np.zeros(len(branch), dtype=np.intp)
        rows, weights, child = descend(self.rows, self.weights, start, branch, np.array([n]))
        return [Sample(self.data, rows[part], weights[part]) for part in members(child, n)]


@dataclass
class Level:
    """The nodes of one depth that may yet be split, numbered from 0, and the rows in them."""

    data: Data
    rows: np.ndarray
    weights: np.ndarray
    node: np.ndarray  # where each of `rows` is
    totals: np.ndarray  # a line for each node, from `Data.totals`

    def only(self, wanted: np.ndarray) -> Level:
        """The level without the nodes that are not wanted."""
        nodes, kept = wanted.nonzero()[0], wanted[self.node].nonzero()[0]
        number = np.empty(len(wanted), dtype=np.intp)
        number[nodes] = np.arange(len(nodes))
        node, totals = number[self.node[kept]], self.totals.take(nodes, axis=0)
        return Level(self.data, self.rows[kept], self.weights[kept], node, totals)


def members(group: np.ndarray, n_groups: int) -> list[np.ndarray]:
    """The positions that belong to each group.

    >>> [part.tolist() for part in members(np.array([2, 0, 2]), 3)]
    [[1], [], [0, 2]]
    """
    order = group.argsort(kind="stable")
    ends = np.bincount(group, minlength=n_groups).cumsum().tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Runs of consecutive numbers, end to end.

    >>> runs(np.array([10, 20]), np.array([3, 2])).tolist()
    [10, 11, 12, 20, 21]
    """
    return (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())


def descend(
    rows: np.ndarray,
    weights: np.ndarray,
    node: np.ndarray,
    branch: np.ndarray,
    n_branches: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Move training rows from the nodes of one level to their children, numbered from 0."""
    first = np.add.accumulate(n_branches) - n_branches
    child = first[node] + branch
    if not len(rows) or branch[branch.argmin()] != UNKNOWN:
        return rows, weights, child
    lost = branch == UNKNOWN
    parent = np.arange(len(n_branches)).repeat(n_branches)
    known = np.bincount(child[~lost], weights[~lost], len(parent))
    known = np.where(np.bincount(parent, known)[parent] > 0, known, 1.0)  # none known: equal shares
    share = known / np.bincount(parent, known)[parent]
    return share_out(rows, weights, child, lost, first[node[lost]], n_branches[node[lost]], share)


def share_out(
    rows: np.ndarray,
    weights: np.ndarray,
    child: np.ndarray,
    lost: np.ndarray,
    first: np.ndarray,
    n_branches: np.ndarray,
    share: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Send each lost row to all its node's children, with each child's share of its weight."""
    every = runs(first, n_branches)
    rows = np.concatenate([rows[~lost], rows[lost].repeat(n_branches)])
    weights = np.concatenate([weights[~lost], weights[lost].repeat(n_branches) * share[every]])
    child = np.concatenate([child[~lost], every])
    some = weights > 0
    return rows[some], weights[some], child[some]
