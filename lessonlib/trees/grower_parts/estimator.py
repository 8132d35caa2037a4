"""What every family of trees can do once it has said how to grow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np

from lessonlib.estimator import Classifier, Estimator
from lessonlib.trees.grower_parts.data import Data, runs
from lessonlib.trees.grower_parts.explain import (
    SHOWN,
    Explanation,
    Rules,
    Text,
    explain_row,
    outline,
    rules_of,
)
from lessonlib.trees.grower_parts.node import Node, depth_reason
from lessonlib.trees.grower_parts.settings import Limits
from lessonlib.trees.grower_parts.tree import Tree


@dataclass(repr=False, eq=False, kw_only=True)
class TreeEstimator(Estimator):
    """A family adds its own settings to these four limits, and defines `_grow`."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_improvement: float = 0.0

    def _grow(self, data: Data, limits: Limits) -> Tree:
        """Grow the tree and, if the family does, prune it."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        limits = Limits(
            self.max_depth, self.min_samples_split, self.min_samples_leaf, self.min_improvement
        )
        self.__dict__.pop("tree_", None)  # if this fit fails, no old tree may meet new columns
        matrix, target = self._learn(X, y)
        data = Data.of(matrix, target, self.columns_, getattr(self, "class_order_", None))
        self.tree_ = self._grow(data, limits)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree_")

    @property
    def root_(self) -> Node:
        return self._tree.root

    @property
    def _tree(self) -> Tree:
        self._check_fitted()
        return self.tree_

    def _outputs(self, matrix: np.ndarray) -> np.ndarray:
        """Class shares in declared order, or means, for encoded rows."""
        return self.tree_.predict(matrix)

    def _predict(self, matrix: np.ndarray) -> np.ndarray:
        return self.tree_.decide(self._outputs(matrix))

    def predict(self, X: Any) -> np.ndarray:
        return self._predict(self._encode(X))

    def get_n_leaves(self) -> int:
        """The number of leaves, counting those that no training row reaches."""
        return len(self._tree.leaves())

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        return self._tree.depth()

    def explain(self, row: Any) -> Explanation:
        """Why a row (a dict, Series, list or one-row table) gets its prediction."""
        values = self._encode_row(row)
        return explain_row(self.tree_, values, self._predict(values[np.newaxis]).tolist()[0])

    def rules(self) -> Rules:
        """The tree as if-then rules, one for each leaf that training rows reach."""
        return rules_of(self._tree)

    def text(self) -> Text:
        """The whole tree as an indented outline."""
        self._check_fitted()
        return Text("\n".join(self._lines()))

    def _lines(self) -> Iterator[str]:
        return outline(self.root_)

    def draw(self, ax: Any = None, **options: Any) -> Any:
        """Draw the tree with matplotlib. For the options, see `lessonlib.views.draw_tree`."""
        from lessonlib.views import draw_tree

        self._check_fitted()
        return draw_tree(self, ax=ax, **options)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """A notebook shows a fitted tree's outline, in place of scikit-learn's box of settings."""
        lines = list(islice(self._lines(), SHOWN + 1)) if hasattr(self, "tree_") else []
        if len(lines) > SHOWN:
            lines[SHOWN] = f"… {self.get_n_leaves()} leaves in all: .text() shows every one."
        return {"text/plain": "\n".join([repr(self), *lines])}

    @property
    def _repr_html_(self) -> None:
        raise AttributeError("A tree is shown as plain text.")

    def nests(self, setting: str) -> bool:
        """Whether trees that differ only in this setting are all prunings of one tree."""
        return False

    def pruned(self, **setting: Any) -> Self:
        """This tree as one stricter setting would have made it, without fitting again.

        `tree.pruned(max_depth=2)`, or for CART `tree.pruned(ccp_alpha=0.01)`.
        """
        if len(setting) != 1:
            raise ValueError("Give one setting, as in pruned(max_depth=2).")
        [(name, value)] = setting.items()
        self._check_fitted()
        model = copy(self)
        model._prune_to(name, value)
        return model.set_params(**setting)

    def predict_along(self, X: Any, setting: str, values: Sequence[Any]) -> np.ndarray:
        """A row of predictions for each value of a setting, from one trip down the tree."""
        matrix = self._encode(X)
        tree, stages, since = self._stages(setting, values)
        order = stages.argsort()
        # A node answers from the stage at which it becomes a leaf until its parent becomes one.
        start = stages[order].searchsorted(since)
        length = start[tree.parent] - start
        length[0] = len(stages) - start[0]
        rows, weights, node = tree.all_visits(matrix)
        repeats = length[node]
        cells = order[runs(start[node], repeats)] * len(matrix) + rows.repeat(repeats)
        ends = (cells, weights.repeat(repeats), node.repeat(repeats))
        return tree.decide(tree.blend(ends, len(stages) * len(matrix))).reshape(-1, len(matrix))

    def _stages(self, setting: str, values: Sequence[Any]) -> tuple[Tree, np.ndarray, np.ndarray]:
        """The tree to cut back, how strict each value is, and from what on each node is a leaf."""
        if setting not in self.get_params():
            raise ValueError(f"{type(self).__name__} has no setting {setting!r}. Try max_depth.")
        if not self.nests(setting):
            raise ValueError(f"This tree must be fitted again for each value of {setting}.")
        depths = np.array([Limits(depth).max_depth for depth in values], dtype=float)
        depths[np.isnan(depths)] = np.inf
        if self.max_depth is not None and (depths > self.max_depth).any():
            raise ValueError(f"The tree was grown to depth {self.max_depth}. Fit a deeper one.")
        since = np.full(len(self.tree_.totals), -np.inf)
        for depth, nodes in enumerate(self.tree_.levels()):
            since[nodes[self.tree_.choices.n_branches[nodes] > 0]] = -depth
        return self.tree_, -depths, since

    def _prune_to(self, setting: str, value: Any) -> None:
        tree, stages, since = self._stages(setting, [value])
        self.tree_ = tree.pruned((since == stages[0]).nonzero()[0], depth_reason(value))
        self.tree_.limits = replace(tree.limits, max_depth=value)


class TreeClassifier(Classifier, TreeEstimator):
    def predict_proba(self, X: Any) -> np.ndarray:
        """The share of each of `classes_` among the training rows in each row's leaf."""
        return self._probabilities(self._outputs(self._encode(X)))
