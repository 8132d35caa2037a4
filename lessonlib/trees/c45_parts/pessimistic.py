"""C4.5's pruning, which judges a leaf by the errors it might make and needs no held-out rows."""

from collections.abc import Iterator
from functools import cache
from math import sqrt
from statistics import NormalDist

import numpy as np

from lessonlib.trees.c45_parts.gains import TOLERANCE
from lessonlib.trees.grower_parts.data import Sample
from lessonlib.trees.grower_parts.node import Node
from lessonlib.trees.grower_parts.splits import Groups, Split
from lessonlib.trees.grower_parts.tree import Tree

MARGIN = 0.1 + TOLERANCE  # the smaller tree wins unless it is worse by more than this
RAISED = "Pruning raised it, and may have given it more rows. Before that: "


def pessimistic_errors(n: float, errors: float, confidence: float = 0.25) -> float:
    """The errors to expect of a leaf with n rows: n times an upper limit on its error rate.

    A rate that high would show so few errors with probability `confidence`.

    >>> round(pessimistic_errors(6, 0), 3), round(pessimistic_errors(16, 1), 3)
    (1.238, 2.476)
    """
    if not (n >= 0 and errors >= 0 and 0 < confidence <= 0.5):
        raise ValueError("Give counts of 0 or more, and a confidence above 0 and at most 0.5.")
    if n < TOLERANCE:
        return 0.0
    if errors < 1:  # exact for no errors, and a straight line from there to one
        none = n * (1 - confidence ** (1 / n))
        return none + errors * (pessimistic_errors(n, 1, confidence) - none)
    if errors + 0.5 >= n:
        return float(max(n, errors))
    f, z = (errors + 0.5) / n, _z(confidence)
    return n * (f + z**2 / (2 * n) + z * sqrt(f * (1 - f) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)


@cache
def _z(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def training_errors(tree: Tree) -> np.ndarray:
    """The weight that each node would get wrong as a leaf."""
    return tree.weight() - tree.totals.max(axis=1)


def over_leaves(tree: Tree, values: np.ndarray) -> np.ndarray:
    """For each node, the sum of the values of the leaves below it."""
    sums = np.where(tree.choices.n_branches == 0, values, 0.0)
    for nodes in list(tree.levels())[:0:-1]:
        np.add.at(sums, tree.parent[nodes], sums[nodes])
    return sums


def collapse(tree: Tree) -> Tree:
    """The tree without the subtrees that correct no training error."""
    errors = training_errors(tree)
    useless = over_leaves(tree, errors) >= errors - 0.001
    return tree.pruned(useless.nonzero()[0], "Splitting it would correct no training error.")


def prune(root: Node, sample: Sample, confidence: float, raising: bool = True) -> None:
    """From the bottom up, replace each subtree by a leaf or by its heaviest branch, if no worse."""

    def estimate(counts: np.ndarray) -> float:
        weights = counts.tolist()
        return pessimistic_errors(sum(weights), sum(weights) - max(weights), confidence)

    def if_raised(branch: Node, others: list[Sample], everyone: Sample) -> float:
        """The errors of a branch if it took its siblings' rows as well as its own."""
        if shares_rows:  # the shares change too, so every row must go down again
            return sum(estimate(part.counts) for n, part in _send(branch, everyone) if n.is_leaf)
        return errors[branch.index] + sum(
            estimate(n.tree.totals[n.index] + part.counts) - errors[n.index]
            for n, part in _send(branch, _joined(others))
            if n.is_leaf
        )

    errors: dict[int, float] = {}  # of each subtree that is done
    gaps = np.isnan(sample.data.X).any(axis=0)
    samples = {n.index: part for n, part in _send(root, sample) if n.is_leaf} if raising else {}
    shares_rows = any(_may_share(split, gaps) for n in root.walk() if (split := n.split))
    waiting = list(root.walk())
    while waiting:
        node = waiting.pop()
        as_leaf = errors[node.index] = estimate(node.tree.totals[node.index])
        if not (children := node.children):
            continue
        as_tree, as_branch = sum(errors[child.index] for child in children), np.inf
        if raising:
            heaviest = _heaviest(children)
            parts = {
                child: samples.pop(child.index) for child in children if child.index in samples
            }
            here = samples[node.index] = _joined(list(parts.values()), shares_rows)
            others = [part for child, part in parts.items() if child != heaviest]
            as_branch = as_leaf if heaviest.is_leaf else if_raised(heaviest, others, here)

        if as_leaf < min(as_tree, as_branch) + MARGIN:
            node.make_leaf(
                f"Pruned: it is expected to make {as_leaf:.2f} errors as a leaf,"
                f" against {as_tree:.2f} for its subtree."
            )
        elif as_branch < as_tree + MARGIN:
            samples.update(_raise(node, heaviest, samples.pop(node.index)))
            waiting += node.walk()
        else:
            errors[node.index] = as_tree


def _heaviest(children: list[Node]) -> Node:
    """The last wins a tie."""
    weights = [child.weight for child in children]
    return children[np.flatnonzero(np.array(weights) > max(weights) - TOLERANCE)[-1]]


def _send(top: Node, sample: Sample) -> Iterator[tuple[Node, Sample]]:
    """Each node that some of the rows reach, with those rows."""
    waiting = [(top, sample)]
    while waiting:
        node, sample = waiting.pop()
        yield node, sample
        if split := node.split:
            parts = zip(node.children, sample.divide(split), strict=True)
            waiting += [(child, part) for child, part in parts if len(part.rows)]


def _raise(node: Node, child: Node, sample: Sample) -> dict[int, Sample]:
    """Put a child in its parent's place and send all the rows down again. Return each leaf's."""
    reasons = {leaf.index: leaf.stop_reason or "" for leaf in child.walk() if leaf.is_leaf}
    node.raise_child(child)
    samples = {}
    for below, part in _send(node, sample):
        below.recount(part.counts)
        if below.is_leaf:
            below.make_leaf(RAISED + reasons[below.index].removeprefix(RAISED))
            samples[below.index] = part
    return samples


def _joined(parts: list[Sample], shares_rows: bool = False) -> Sample:
    rows = np.concatenate([part.rows for part in parts])
    weights = np.concatenate([part.weights for part in parts])
    if shares_rows:  # put each row's fractions together again
        rows, place = np.unique(rows, return_inverse=True)
        weights = np.bincount(place, weights)
    return Sample(parts[0].data, rows, weights)


def _may_share(split: Split, gaps: np.ndarray) -> bool:
    """Whether a test can meet a row that it has no branch for: a missing or ungrouped value."""
    grouped = sum(map(len, split.groups)) if isinstance(split, Groups) else 0
    return bool(gaps[split.attribute.index]) or grouped < len(split.attribute.categories or ())
