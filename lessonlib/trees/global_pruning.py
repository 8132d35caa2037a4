"""C5.0's second pruning, which trades a few training errors for a smaller tree."""

from math import sqrt

import numpy as np

from lessonlib.trees.gains import TOLERANCE
from lessonlib.trees.pessimistic import over_leaves, training_errors
from lessonlib.trees.tree import Tree

REASON = "Pruned globally: its subtree corrected too few training errors for its size."


def prune_globally(tree: Tree) -> Tree:
    """Cut the weakest links, while the errors that this adds stay within one standard error."""
    errors, has_rows = training_errors(tree), (tree.weight() > 0).astype(float)
    made = over_leaves(tree, errors)[0]
    allowance = sqrt(max(made * (1 - made / tree.root.weight), 0))
    while True:
        nodes = np.sort(np.concatenate(list(tree.levels())))
        added = (errors - over_leaves(tree, errors))[nodes]
        saved = over_leaves(tree, has_rows)[nodes] - 1
        affordable = (saved > 0) & (added <= allowance + TOLERANCE)
        if not affordable.any():
            return tree
        weakest = np.where(affordable, added / np.maximum(saved, 1), np.inf).argmin()
        allowance -= added[weakest]
        tree = tree.pruned(nodes[[weakest]], REASON)
