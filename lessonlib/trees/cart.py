"""CART (Breiman, Friedman, Olshen and Stone, 1984), for classes and for numbers.

Splitting: the two-way split that leaves the least Gini, entropy or squared error.
Stopping: not until the leaves are pure, unless a limit says so.
Pruning: by cost-complexity, with an alpha that is given or found by cross-validation.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from lessonlib import impurity
from lessonlib.base.estimator import Classifier, Regressor
from lessonlib.trees import cost_complexity
from lessonlib.trees.cost_complexity import SLACK, Link, PruningSteps
from lessonlib.trees.grow import Data, Tree, blend, grow
from lessonlib.trees.node import Node
from lessonlib.trees.splits import fixed_tests
from lessonlib.trees.two_way import TwoWaySearch


def variance_left(splits: np.ndarray) -> np.ndarray:
    """The share of the variance that splits leave, from branches' sizes and sums of z-scores."""
    sizes, sums = splits[..., 0], splits[..., 1]
    return 1 - impurity.weighted_mean(sizes, (sums / np.maximum(sizes, 1)) ** 2)


@dataclass(repr=False, eq=False)
class BaseCART(Tree):
    criterion: str = "gini"
    _: KW_ONLY
    thresholds: Any = None
    ccp_alpha: Any = 0.0
    cv: int = 10

    def _build(self, data: Data) -> Node:
        self.__dict__.pop("cv_errors_", None)
        self._whole, is_given = self._grow(data), not isinstance(self.ccp_alpha, str)
        self.ccp_alpha_ = float(self.ccp_alpha) if is_given else self._best_alpha(data)
        return cost_complexity.prune(self._whole, self.ccp_alpha_)

    def _grow(self, data: Data) -> Node:
        criteria: Any = {"gini": impurity.weighted_gini, "entropy": impurity.weighted_entropy}
        criteria = criteria if data.classes else {"squared_error": variance_left}
        if not (criterion := criteria.get(str(self.criterion))):
            raise ValueError(f"criterion must be {' or '.join(criteria)}, not {self.criterion!r}.")
        if np.abs(data.y).max() > 1e140:
            raise ValueError("y holds numbers too large to square. Give it in a larger unit.")
        fixed = fixed_tests(self.thresholds, data.attributes)
        search = TwoWaySearch(criterion, fixed, self.min_samples_leaf, data)
        nodes = list(grow(data.sample(), search.best_split, self).walk())
        if data.classes:  # a node's own impurity is what a split with one branch would leave
            impurities = criterion(np.array([node.counts for node in nodes])[:, np.newaxis])
            for node, value in zip(nodes, impurities.tolist(), strict=True):
                node.impurity = value
        return nodes[0]

    def _best_alpha(self, data: Data) -> float:
        """The alpha of the smallest tree with the least error, or within a standard error of it."""
        steps, n = cost_complexity.path(self._whole).ccp_alphas, len(data.y)
        tried = np.append(steps[:-1] ** 0.5 * steps[1:] ** 0.5, np.inf) * SLACK  # geometric means
        shuffled = np.random.RandomState(0).permutation(n)
        dealt = shuffled[data.y[shuffled].argsort(kind="stable")]  # so the folds are alike in y
        sums = np.zeros((len(steps), 2))  # of the held-out rows' losses, and of their squares
        for fold in range(min(self.cv, n) if n > 1 else 0):
            test = data.take(held_out := dealt[fold :: self.cv])
            root = self._grow(data.take(np.delete(np.arange(n), held_out)))
            cost_complexity.find_alphas(root)
            for node, rows, _ in self._visits(root, test.X):  # each answers while it is a leaf
                y, guess = test.y[rows], node.prediction
                loss = 1.0 * (y != data.classes.index(guess)) if data.classes else (y - guess) ** 2
                until = node.parent.alpha if node.parent else np.nan  # NaN sorts after them all
                sums[slice(*tried.searchsorted([node.alpha, until]))] += loss.sum(), loss @ loss
        errors, mean_square = sums.T / n
        self.cv_errors_ = errors
        standard_errors = np.sqrt(np.maximum(mean_square - errors**2, 0) / n)
        margin = standard_errors[errors.argmin()] if self.ccp_alpha == "cv-1se" else 0
        return float(steps[errors <= errors.min() * SLACK + margin][-1])

    def _branch_sizes(self, node: Node) -> list[float]:
        """CART never divides a row. One with no branch takes the larger, or else the second."""
        return [1, 0] if node.children[0].weight > node.children[1].weight else [0, 1]

    def pruning_path(self) -> PruningSteps:
        """The alphas, impurities and leaf counts, from the unpruned tree down to its root."""
        self._check_fitted()
        return cost_complexity.path(self._whole)

    def weakest_links(self) -> list[Link]:
        """What each inner node of the tree, as now pruned, earns a leaf. The weakest is first."""
        return cost_complexity.links(*self._trees)

    @property
    def _nested(self) -> Any:
        return ("ccp_alpha", "max_depth") if self.ccp_alpha == 0 else ("ccp_alpha",)

    def _cut_back(self, setting: str) -> Node:
        if setting == "max_depth":
            self._whole = super()._cut_back(setting)
            self._whole.alpha = 0.0  # the deeper tree's alphas no longer hold
        self.ccp_alpha_ = float(self.ccp_alpha)
        return cost_complexity.prune(self._whole, self.ccp_alpha_)


class CART(Classifier, BaseCART):
    """A binary classification tree.

    A numeric column is cut midway between two of its values, or only at `column ≥ value` if it is
    named in `thresholds`. A nominal column's values are parted into two groups. Missing values go
    to the side where they fit best; a value that the node never met takes the larger branch.

    `ccp_alpha` is the price of a leaf. "cv" finds it by `cv`-fold cross-validation, and "cv-1se"
    takes the smallest tree within a standard error of the best. `ccp_alpha_` is the one used.
    """


@dataclass(repr=False, eq=False)
class CARTRegressor(Regressor, BaseCART):
    """A binary tree whose leaves predict the mean of their rows. It has the settings of `CART`."""

    criterion: str = "squared_error"

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return blend(self._visits(self.root_, X), lambda leaf: [leaf.value])[:, 0]
