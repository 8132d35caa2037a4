"""A grown tree, held in arrays with an entry for each node, and how rows find their way down it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from lessonlib.trees.grower_parts import criteria, shortcuts
from lessonlib.trees.grower_parts.choices import Candidate, Choices
from lessonlib.trees.grower_parts.data import runs, share_out
from lessonlib.trees.grower_parts.node import Node
from lessonlib.trees.grower_parts.settings import Limits
from lessonlib.trees.grower_parts.splits import UNKNOWN, Attribute

Visits = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Rows, how much of each row, and the node that this much of it has reached."""


@dataclass(eq=False, repr=False)
class Tree:
    """Node 0 is the root, and a node's children are numbered one after another.

    Pruning only unhooks nodes, so a node keeps its number in every pruned copy.
    """

    attributes: list[Attribute]
    classes: np.ndarray | None  # None for regression
    impurity: criteria.Impurity
    limits: Limits
    totals: np.ndarray  # from `Data.totals`
    choices: Choices
    blends: bool = True  # a row with no branch takes them all; if not, it takes the heaviest
    reasons: dict[int, str] = field(default_factory=dict)  # why each pruned node is a leaf
    reconsider: Callable[[Node], Sequence[Candidate]] | None = None  # if none were recorded

    def __post_init__(self) -> None:
        n_branches = self.choices.n_branches
        self.first_child = 1 + n_branches.cumsum() - n_branches
        self.parent = np.concatenate([[0], np.arange(len(n_branches)).repeat(n_branches)])

    @property
    def root(self) -> Node:
        return Node(self, 0, 0)

    def weight(self, nodes: np.ndarray | int | slice = slice(None)) -> np.ndarray:
        totals = self.totals[nodes]
        return totals[..., 0] if self.classes is None else totals.sum(axis=-1)

    def output(self, nodes: np.ndarray) -> np.ndarray:
        """Each node's class shares, or its mean. A node with no rows answers as its parent does."""
        if self.classes is None:
            return self.totals[nodes, 1:2]
        if len(nodes) > len(self.totals):
            return self.output(np.arange(len(self.totals))).take(nodes, axis=0)
        nodes = np.where(self.weight(nodes) > 0, nodes, self.parent[nodes])
        return criteria.shares(self.totals[nodes])

    def decide(self, outputs: np.ndarray) -> np.ndarray:
        """The predictions that outputs stand for. The first class wins a tie."""
        if self.classes is None:
            return outputs[..., 0]
        return self.classes[criteria.first_best(outputs)]

    def levels(self) -> Iterator[np.ndarray]:
        """The numbers of the nodes at each depth."""
        nodes = np.zeros(1, dtype=np.intp)
        while len(nodes):
            yield nodes
            nodes = runs(self.first_child[nodes], self.choices.n_branches[nodes])

    def depth(self) -> int:
        return sum(1 for _ in self.levels()) - 1

    def leaves(self) -> np.ndarray:
        nodes = np.concatenate(list(self.levels()))
        return nodes[self.choices.n_branches[nodes] == 0]

    def pruned(self, nodes: np.ndarray, reason: str) -> Tree:
        """A copy in which these nodes are leaves. The two trees share their counts."""
        tree = copy(self)
        tree.choices = replace(self.choices, n_branches=self.choices.n_branches.copy())
        nodes = nodes[self.choices.n_branches[nodes] > 0]
        tree.choices.n_branches[nodes] = 0
        tree.reasons = self.reasons | dict.fromkeys(nodes.tolist(), reason)
        return tree

    def visits(self, X: np.ndarray) -> Iterator[tuple[Visits, np.ndarray]]:
        """For each depth, where the rows of X are and which of them have reached a leaf."""
        rows, weights, node = np.arange(len(X)), np.ones(len(X)), np.zeros(len(X), dtype=np.intp)
        while True:
            at_leaf = self.choices.n_branches[node] == 0
            yield (rows, weights, node), at_leaf
            going = (~at_leaf).nonzero()[0]
            if not len(going):
                return
            if len(going) < len(rows):
                rows, weights, node = rows[going], weights[going], node[going]
            branch = self.choices.branch(X, rows, node)
            child = self.first_child[node] + branch
            if branch.min() == UNKNOWN:
                rows, weights, child = self._without_branch(rows, weights, node, child, branch)
            node = child

    def all_visits(self, X: np.ndarray) -> Visits:
        """Every node that each row passes through or ends in."""
        visits = (visit for visit, _ in self.visits(X))
        rows, weights, node = map(np.concatenate, zip(*visits, strict=True))
        return rows, weights, node

    def path(self, row: np.ndarray) -> list[int] | None:
        """The nodes that one row passes, from the root to a leaf. None if the row is divided."""
        path, choices = [node := 0], self.choices
        while choices.n_branches.item(node):
            branch = choices.branch_of(node, row.item(choices.column.item(node)))
            if branch == UNKNOWN:
                if self.blends:
                    return None
                branch = int(self.heavier(node))
            path.append(node := self.first_child.item(node) + branch)
        return path

    def leaves_of(self, X: np.ndarray) -> np.ndarray | None:
        """Each row's leaf, by a quicker way than `visits`. None if there is no such way."""
        if len(X) == 1:
            return np.array(path[-1:]) if (path := self.path(X[0])) else None
        return shortcuts.leaves_of(self, X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The output for each encoded row: that of its leaf, or a blend of its leaves'."""
        if (leaves := self.leaves_of(X)) is not None:
            return self.output(leaves)
        arrivals = []
        for (rows, weights, node), at_leaf in self.visits(X):
            done = at_leaf.nonzero()[0]
            arrivals.append((rows[done], weights[done], node[done]))
        rows, weights, node = map(np.concatenate, zip(*arrivals, strict=True))
        return self.blend((rows, weights, node), len(X))

    def blend(self, visits: Visits, n_rows: int) -> np.ndarray:
        """For each row, the weighted sum of the outputs of the nodes where it ended."""
        rows, weights, node = visits
        if len(rows) == n_rows:  # no row was divided
            end = np.empty_like(node)
            end[rows] = node
            return self.output(end)
        return np.array([np.bincount(rows, weights * part) for part in self.output(node).T]).T

    def heavier(self, nodes: np.ndarray | int) -> np.ndarray:
        """The branch of a two-way split that more training rows took. The second wins a tie."""
        first = self.first_child[nodes]
        return self.weight(first + 1) >= self.weight(first)

    def _without_branch(
        self,
        rows: np.ndarray,
        weights: np.ndarray,
        node: np.ndarray,
        child: np.ndarray,
        branch: np.ndarray,
    ) -> Visits:
        lost = branch == UNKNOWN
        first = self.first_child[node[lost]]
        if not self.blends:
            child[lost] = first + self.heavier(node[lost])
            return rows, weights, child
        parents = np.unique(node[lost])
        children = runs(self.first_child[parents], self.choices.n_branches[parents])
        share = np.zeros(len(self.totals))
        share[children] = self.weight(children) / self.weight(self.parent[children])
        n_branches = self.choices.n_branches[node[lost]]
        return share_out(rows, weights, child, lost, first, n_branches, share)
