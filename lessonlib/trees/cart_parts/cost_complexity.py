"""CART's pruning. A tree costs R + α × leaves, so a branch must earn α for each leaf that it adds.

As in scikit-learn, R adds up each leaf's impurity times its share of the training rows.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from lessonlib.trees.grower_parts.criteria import ROUNDING
from lessonlib.trees.grower_parts.data import Data
from lessonlib.trees.grower_parts.node import Node
from lessonlib.trees.grower_parts.splits import number
from lessonlib.trees.grower_parts.tree import Tree
from lessonlib.working import Worked

SLACK = 1 + 1e-9
"""Alphas within this factor of each other are equal: only rounding tells them apart."""

ANY_ALPHA = np.finfo(float).tiny
"""What prunes a branch that earns nothing. An alpha of 0 prunes nothing at all."""


class Link(NamedTuple):
    """What an inner node's subtree earns."""

    node: Node
    cost_as_leaf: float
    cost_of_subtree: float
    n_leaves: int
    alpha: Worked

    def __repr__(self) -> str:
        return f"{self.node.split}: α = {self.alpha.working} = {number(self.alpha)}"


class Path(NamedTuple):
    """The trees that pruning passes through, and the least alpha that gives each."""

    ccp_alphas: np.ndarray
    impurities: np.ndarray  # R
    n_leaves: np.ndarray


def costs(tree: Tree) -> np.ndarray:
    """R for each node, if it were a leaf."""
    return tree.impurity(tree.totals) * tree.weight() / tree.weight(0)


def links(tree: Tree) -> list[Link]:
    """Every inner node with α = (R as a leaf − R of its subtree) / (leaves − 1), weakest first."""
    cost, found = costs(tree).tolist(), []
    below: dict[Node, tuple[float, int]] = {}
    for node in reversed(list(tree.root.walk())):
        as_leaf = cost[node.index]
        if node.is_leaf:
            below[node] = as_leaf, 1
            continue
        (left, n_left), (right, n_right) = map(below.pop, node.children)
        subtree, leaves = below[node] = left + right, n_left + n_right
        working = f"({number(as_leaf)} − {number(subtree)}) / ({leaves} − 1)"
        alpha = Worked(max(as_leaf - subtree, 0) / (leaves - 1), working)
        found.append(Link(node, as_leaf, subtree, leaves, alpha))
    return sorted(found, key=lambda link: (link.alpha, link.node.index))


def pruning_alphas(tree: Tree) -> np.ndarray:
    """For each node, the least alpha at which it no longer splits; 0 for a leaf.

    Pruning the weakest link again and again gives the same, but takes quadratic time. Here each
    node passes up a heap of the prunings below it, strongest first. One that is stronger than its
    ancestor never happens alone: it goes when the ancestor does, and counts towards its alpha.
    """
    inner = [nodes[tree.choices.n_branches[nodes] > 0] for nodes in tree.levels()]
    earnings, first_child = _earnings(tree).tolist(), tree.first_child.tolist()
    alphas = np.zeros(len(earnings))
    heaps: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.concatenate(inner)[::-1].tolist():
        heap, smaller = heaps.pop(first_child[node], []), heaps.pop(first_child[node] + 1, [])
        if len(heap) < len(smaller):
            heap, smaller = smaller, heap
        for pruning in smaller:
            heappush(heap, pruning)
        earned, added = earnings[node], 1
        while heap and -heap[0][0] > earned / added:
            _, more_earned, more_added = heappop(heap)
            earned, added = earned + more_earned, added + more_added
        heappush(heap, (-earned / added, earned, added))
        heaps[node], alphas[node] = heap, max(earned / added, ANY_ALPHA)
    for nodes in inner:
        alphas[nodes] = np.minimum(alphas[nodes], alphas[tree.parent[nodes]])
    return alphas


def prune(tree: Tree, alpha: float) -> Tree:
    """The smallest of the subtrees that cost least."""
    if not alpha:
        return tree
    reason = f"It was pruned: its subtree earned no more than alpha = {alpha:.4g} a leaf."
    return tree.pruned((pruning_alphas(tree) <= alpha * SLACK).nonzero()[0], reason)


def path(tree: Tree) -> Path:
    """The whole tree first, and the root alone last. Links that tie are pruned together."""
    alphas = pruning_alphas(tree)
    inner = alphas.nonzero()[0]
    inner = inner[alphas[inner].argsort()]
    rising = np.concatenate([[0], alphas[inner]])
    steps = rising[np.concatenate([[True], rising[1:] > rising[:-1] * SLACK])]
    steps = steps[steps != ANY_ALPHA]
    n_pruned = alphas[inner].searchsorted(steps * SLACK, side="right")
    lost = np.concatenate([[0], _earnings(tree)[inner].cumsum()])
    return Path(steps, costs(tree)[tree.leaves()].sum() + lost[n_pruned], len(inner) + 1 - n_pruned)


def cross_validate(
    data: Data, grow: Callable[[Data], Tree], steps: np.ndarray, n_folds: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each step of a path, the mean loss on held-out rows and its standard error.

    A step stands for the alphas up to the next one, and is tried at their geometric mean.
    """
    trials = np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.inf) * SLACK
    n, sums = len(data.y), np.zeros((2, len(steps)))
    shuffled = np.random.RandomState(0).permutation(n)
    dealt = shuffled[data.y[shuffled].argsort(kind="stable")]  # so that the folds are alike in y
    for fold in range(min(n_folds, n)):
        held_out = dealt[fold::n_folds]
        tree = grow(data.take(np.delete(np.arange(n), held_out)))
        sums += _losses(tree, data.take(held_out), trials)
    mean, mean_square = sums / n
    return mean, np.sqrt(np.maximum(mean_square - mean**2, 0) / n)


def _losses(tree: Tree, test: Data, trials: np.ndarray) -> np.ndarray:
    """The sum of the test rows' losses, and of their squares, at each alpha."""
    rows, _, node = tree.all_visits(test.X)
    guess = tree.decide(tree.output(node))
    truth = test.y[rows]
    loss = (guess - truth) ** 2 if test.classes is None else 1.0 * (guess != test.classes[truth])
    # A node's losses count from the trial that makes it a leaf, until its parent becomes one.
    start = trials.searchsorted(pruning_alphas(tree))
    end, size = np.where(node > 0, start[tree.parent[node]], len(trials)), len(trials) + 1
    changes = [
        np.bincount(start[node], x, size) - np.bincount(end, x, size) for x in (loss, loss**2)
    ]
    return np.cumsum(changes, axis=1)[:, :-1]


def _earnings(tree: Tree) -> np.ndarray:
    """How much each node's own split lowers R."""
    improvement = tree.choices.improvement
    real = improvement > ROUNDING * tree.impurity(tree.totals)
    return np.where(real, improvement, 0) * tree.weight() / tree.weight(0)
