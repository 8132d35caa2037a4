"""Misclassification costs, for when one mistake is worse than another."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from lessonlib.estimator import require
from lessonlib.trees.grower_parts.criteria import first_best, shares
from lessonlib.trees.grower_parts.tree import Tree


def cost_matrix(costs: Any, classes: list[Any]) -> np.ndarray:
    """A row for each actual class and a column for each prediction. A mistake not listed costs 1.

    >>> cost_matrix({("bad", "good"): 5}, ["good", "bad"]).tolist()
    [[0.0, 1.0], [5.0, 0.0]]
    """
    if not isinstance(costs, Mapping) or not all(
        isinstance(k, tuple) and len(k) == 2 for k in costs
    ):
        raise ValueError('Give costs as {(actual, predicted): cost}, as in {("bad", "good"): 5}.')
    matrix = 1 - np.eye(len(classes))
    for (actual, predicted), cost in costs.items():
        for label in (actual, predicted):
            if label not in classes:
                raise ValueError(f"costs names no class: {label!r}. Choose from {classes!r:.300}.")
        require(f"The cost of {(actual, predicted)!r}", cost, Real, 0)
        if (actual == predicted) != (cost == 0):
            raise ValueError(
                f"A right answer costs 0 and a mistake more. Change {(actual, predicted)!r}."
            )
        matrix[classes.index(actual), classes.index(predicted)] = cost
    return matrix


def class_weights(costs: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """With two classes, a row weighs what it costs to get wrong, scaled to average 1."""
    weights, present = np.ones(len(counts)), counts.nonzero()[0]
    if len(present) == 2:
        weights[present] = costs[present, present[::-1]]
    return weights / (shares(counts) @ weights)


class CostedTree(Tree):
    """A tree that predicts the class of least expected cost, and counts each row once."""

    def __init__(self, tree: Tree, costs: np.ndarray, weights: np.ndarray) -> None:
        vars(self).update(vars(tree))
        self.totals = tree.totals / weights
        self.costs = costs

    def decide(self, outputs: np.ndarray) -> np.ndarray:
        expected = shares(outputs) @ self.costs
        unknown = self.totals[0] == 0  # a class with no training rows is never the answer
        return np.asarray(self.classes)[first_best(np.where(unknown, -np.inf, -expected))]
