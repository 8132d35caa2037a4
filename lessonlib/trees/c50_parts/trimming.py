"""Two ways in which C5.0 makes a tree smaller: fewer columns before, and fewer leaves after."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from lessonlib.trees.c45_parts.gains import TOLERANCE
from lessonlib.trees.c45_parts.pessimistic import over_leaves, training_errors
from lessonlib.trees.grower_parts.criteria import first_best
from lessonlib.trees.grower_parts.data import Data, members
from lessonlib.trees.grower_parts.splits import Attribute
from lessonlib.trees.grower_parts.tree import Tree

REASON = "Pruned globally: its subtree corrected too few training errors for its size."


def winnow(data: Data, build: Callable[[np.ndarray, list[Attribute]], Tree]) -> list[Attribute]:
    """The columns that help in a trial on half the rows: all of them, if none does.

    `build` grows and prunes a tree, from the rows' weights and the columns it may test.
    """
    weights = np.zeros(len(data.y))
    for rows in members(data.y, data.n_classes):
        weights[rows[::2]] = 1
    held_out = data.take((weights == 0).nonzero()[0])

    def errors(tree: Tree, hidden: Attribute | None = None) -> int:
        X = held_out.X.copy()
        if hidden:
            X[:, hidden.index] = np.nan
        return int((first_best(tree.predict(X)) != held_out.y).sum())

    tree = build(weights, data.attributes)
    tested = {c.split.attribute.index for c in tree.choices.records.values() if c.split}
    used = [attribute for attribute in data.attributes if attribute.index in tested]
    if not used or not len(held_out.y):
        return data.attributes
    before = errors(tree)
    harmless = [attribute for attribute in used if errors(tree, attribute) >= before]
    if harmless == used or not harmless or errors(build(weights, harmless)) > before:
        return used
    return harmless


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
