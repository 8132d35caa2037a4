"""CART's pruning. A tree costs R + α × leaves, so a branch must earn α for each leaf that it adds.

As in scikit-learn, R adds up each leaf's impurity times its share of the training rows.
"""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from lessonlib.trees.node import Node
from lessonlib.working import Worked, number

SLACK = 1 + 1e-9  # alphas within this factor of each other are equal
ANY_ALPHA = np.finfo(float).tiny  # what prunes a branch that earns nothing; 0 prunes nothing


class Link(NamedTuple):
    """What an inner node's subtree earns for each leaf that it adds."""

    node: Node
    n_leaves: float
    alpha: Worked

    def __repr__(self) -> str:
        return f"{self.node.split}: α = {self.alpha.working} = {number(self.alpha)}"


class PruningSteps(NamedTuple):
    """The trees that pruning passes through, and the least alpha that gives each."""

    ccp_alphas: np.ndarray
    impurities: np.ndarray  # R
    n_leaves: np.ndarray


def costs(root: Node) -> dict[Node, float]:
    """R for each node, if it were a leaf."""
    return {node: node.impurity * node.weight / root.weight for node in root.walk()}


def links(root: Node) -> list[Link]:
    """Every inner node with α = (R as a leaf − R of its subtree) / (leaves − 1), weakest first."""
    as_leaf = costs(root)
    subtree, leaves = root.over_leaves(lambda leaf: as_leaf[leaf]), root.over_leaves(lambda leaf: 1)
    found = []
    for node in root.walk():
        if not node.is_leaf:
            alpha = max(as_leaf[node] - subtree[node], 0) / (leaves[node] - 1)
            working = f"({number(as_leaf[node])} − {number(subtree[node])}) / ({leaves[node]} − 1)"
            found.append(Link(node, leaves[node], Worked(alpha, working)))
    return sorted(found, key=lambda link: (link.alpha, link.node.depth))


def find_alphas(root: Node) -> None:
    """Set each node's `alpha`, the least at which it no longer splits, unless that is done.

    Pruning the weakest link again and again gives the same, but takes quadratic time. Here each
    node passes up a heap of the prunings below it, strongest first. One that is stronger than its
    ancestor never happens alone: it goes when the ancestor does, and counts towards its alpha.
    """
    if root.alpha:
        return
    heaps: dict[Node, list[tuple[float, float, int]]] = {}
    for node in reversed([node for node in root.walk() if node.children]):
        smaller, heap = sorted((heaps.pop(child, []) for child in node.children), key=len)
        for pruning in smaller:
            heappush(heap, pruning)
        earned, added = node.improvement * node.weight / root.weight, 1
        while heap and -heap[0][0] > earned / added:
            _, more_earned, more_added = heappop(heap)
            earned, added = earned + more_earned, added + more_added
        heappush(heap, (-earned / added, earned, added))
        heaps[node], node.alpha = heap, max(earned / added, ANY_ALPHA)
    for node in root.walk():
        node.alpha = min(node.alpha, (node.parent or node).alpha) if node.children else 0.0


def prune(root: Node, alpha: float) -> Node:
    """The smallest of the subtrees that cost least."""
    if not alpha:
        return root
    find_alphas(root)
    reason = f"It was pruned: its subtree earned no more than alpha = {alpha:.4g} a leaf."
    return root.pruned(lambda node: reason if node.alpha <= alpha * SLACK else None)


def path(root: Node) -> PruningSteps:
    """The whole tree first, and the root alone last. Links that tie are pruned together."""
    find_alphas(root)
    inner = sorted((node for node in root.walk() if node.children), key=lambda node: node.alpha)
    rising = np.array([0, *(node.alpha for node in inner)])
    steps = rising[np.append(True, rising[1:] > rising[:-1] * SLACK) & (rising != ANY_ALPHA)]
    n_pruned = rising[1:].searchsorted(steps * SLACK, side="right")
    whole = sum(cost for node, cost in costs(root).items() if node.is_leaf)
    lost = np.cumsum([0, *(node.improvement * node.weight / root.weight for node in inner)])
    return PruningSteps(steps, whole + lost[n_pruned], len(inner) + 1 - n_pruned)
