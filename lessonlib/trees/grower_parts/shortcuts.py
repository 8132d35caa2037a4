"""Predicting quickly, when no row is divided. Each row ends where `Tree.visits` would send it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from lessonlib.trees.grower_parts.splits import UNKNOWN

if TYPE_CHECKING:
    from lessonlib.trees.grower_parts.tree import Tree

BLOCK = 2**13
"""How many rows to predict in one go: few enough to stay in the processor's cache."""

Step = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From rows' nodes and the values tested there, their next nodes. A leaf leads to itself."""


def leaves_of(tree: Tree, X: np.ndarray) -> np.ndarray | None:
    """Each row's leaf, or None if there is no short cut for this tree or it would not pay."""
    if len(X) * 50 < len(tree.totals):
        return None
    inner, has_gaps = tree.choices.n_branches > 0, bool(np.count_nonzero(np.isnan(X)))
    all_cuts = not np.count_nonzero(np.isnan(tree.choices.threshold))
    if tree.blends and (has_gaps or not all_cuts):
        return None
    step = _by_comparing(tree, inner, has_gaps) if all_cuts else _by_looking_up(tree, inner, len(X))
    if step is None:
        return None

    # Move a block of rows down four levels, then set aside those that are at leaves.
    by_column, leaves = X.flags.f_contiguous, np.empty(len(X), dtype=np.intp)
    flat = X.ravel("F" if by_column else "C")
    row_stride, offset = (
        (1, tree.choices.column * len(X)) if by_column else (X.shape[1], tree.choices.column)
    )
    for start in range(0, len(X), BLOCK):
        rows = np.arange(start, min(start + BLOCK, len(X)))
        node = np.zeros(len(rows), dtype=np.intp)
        while len(rows):
            cells = rows * row_stride
            for _ in range(4):
                node = step(node, flat.take(cells + offset.take(node)))
            leaves[rows] = node
            going = inner.take(node).nonzero()[0]
            rows, node = rows.take(going), node.take(going)
    return leaves


def _by_comparing(tree: Tree, inner: np.ndarray, has_gaps: bool) -> Step:
    """For a tree of cuts alone."""
    choices, nodes = tree.choices, np.arange(len(inner))
    threshold = np.where(inner, choices.threshold, np.inf)
    first = np.where(inner, tree.first_child, nodes)
    if has_gaps:
        missing_right = inner & (choices.missing == 1)
        unknown = nodes[inner & (choices.missing == UNKNOWN)]
        missing_right[unknown] = tree.heavier(unknown)

    def step(node: np.ndarray, values: np.ndarray) -> np.ndarray:
        right = values > threshold.take(node)
        if has_gaps:
            right |= np.isnan(values) & missing_right.take(node)
        return first.take(node) + right

    return step


def _by_looking_up(tree: Tree, inner: np.ndarray, n_rows: int) -> Step | None:
    """Each node has a slot for missing (−2), for unseen (−1), and for each category or side."""
    choices = tree.choices
    grouped = inner & np.isnan(choices.threshold)
    n_codes = np.array([len(attribute.categories or ()) for attribute in tree.attributes])
    width = np.where(grouped, n_codes[choices.column], 2) + 2
    if width.sum() > 100 * n_rows or (width == 2).any():  # the second: a fixed ≥ test on a number
        return None
    zero, owner = width.cumsum() - width + 2, np.arange(len(inner)).repeat(width)
    branch = np.arange(len(owner)) - zero[owner]
    odd = (grouped[owner] | (branch == -2)).nonzero()[0]
    branch[odd] = choices.odd_branch(np.where(branch[odd] == -2, np.nan, branch[odd]), owner[odd])
    lost = (branch == UNKNOWN) & inner[owner]
    branch[lost] = tree.heavier(owner[lost])
    following = np.where(inner[owner], tree.first_child[owner] + branch, owner)

    def step(node: np.ndarray, values: np.ndarray) -> np.ndarray:
        codes = np.where(grouped.take(node), values, values > choices.threshold.take(node))
        codes[np.isnan(values)] = -2
        return following.take(zero.take(node) + codes.astype(np.intp))

    return step
