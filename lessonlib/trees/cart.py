"""CART (Breiman, Friedman, Olshen and Stone, 1984), for classes and for numbers.

Splitting: the two-way split that lowers Gini, entropy or squared error most.
Stopping: not until the leaves are pure, unless a limit says so.
Pruning: by cost-complexity, with an alpha that is given or found by cross-validation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from itertools import islice
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from lessonlib.estimator import Regressor, require
from lessonlib.trees.cart_parts import cost_complexity
from lessonlib.trees.cart_parts.cost_complexity import SLACK, Link, Path
from lessonlib.trees.cart_parts.cuts import SortedColumns
from lessonlib.trees.cart_parts.groupings import NominalColumns
from lessonlib.trees.grower import Chooser, grow
from lessonlib.trees.grower_parts import criteria
from lessonlib.trees.grower_parts.choices import Candidate, Choices
from lessonlib.trees.grower_parts.data import Data, Level
from lessonlib.trees.grower_parts.estimator import TreeClassifier, TreeEstimator
from lessonlib.trees.grower_parts.node import Node
from lessonlib.trees.grower_parts.settings import Limits, fixed_tests
from lessonlib.trees.grower_parts.splits import AtLeast
from lessonlib.trees.grower_parts.tree import Tree


@dataclass
class Splitter:
    """How CART looks for splits."""

    impurity: criteria.Impurity
    limits: Limits
    fixed: dict[int, AtLeast]

    def chooser(self, data: Data) -> Chooser:
        """The best cut of a numeric column, unless a grouping of a nominal one is better."""
        numeric = [a.index for a in data.attributes if a.categories is None]
        nominal = [a for a in data.attributes if a.categories is not None]
        columns = SortedColumns(data, numeric, self.fixed) if numeric else None
        groupings = NominalColumns(data, nominal) if nominal else None
        min_leaf = self.limits.min_samples_leaf

        def choose(level: Level) -> Choices:
            if columns:
                choices = columns.best_cuts(level, self.impurity, min_leaf)
            else:
                choices = Choices.leaves(len(level.totals))
                choices.improvement[:] = -np.inf
            if groupings:
                groupings.improve(choices, level, self.impurity, min_leaf)
            if data.classes is None:  # the scores were shares of each node's variance
                choices.improvement *= criteria.variance(level.totals)
            return choices

        return choose

    def grow(self, data: Data) -> Tree:
        tree = grow(data, self.chooser(data), self.limits, impurity=self.impurity)
        tree.blends, tree.reconsider = False, partial(self.candidates, data)
        return tree

    def candidates(self, data: Data, node: Node) -> list[Candidate]:
        """Each column's best split at a node. Searching again, if asked, keeps growing fast."""
        visits = (visit for visit, _ in node.tree.visits(data.X))
        rows, _, reached = next(islice(visits, node.depth, None))
        here, found = data.take(rows[reached == node.index]), []
        stump = replace(self, limits=Limits(1, min_samples_leaf=self.limits.min_samples_leaf))
        for attribute in data.attributes:
            tree = stump.grow(replace(here, attributes=[attribute]))
            tree.attributes = data.attributes
            if split := tree.root.split:
                found.append(Candidate(split, tree.root.improvement))
        return found


@dataclass(repr=False, eq=False)
class BaseCART(TreeEstimator):
    _criteria: ClassVar[dict[str, criteria.Impurity]]

    criterion: str = "gini"
    _: KW_ONLY
    thresholds: Mapping[Any, float] | None = None
    ccp_alpha: float | str = 0.0
    cv: int = 10

    def _grow(self, data: Data, limits: Limits) -> Tree:
        if not isinstance(self.criterion, str) or self.criterion not in self._criteria:
            names = " or ".join(map(repr, self._criteria))
            raise ValueError(f"criterion must be {names}, not {self.criterion!r}.")
        splitter = Splitter(
            self._criteria[self.criterion], limits, fixed_tests(self.thresholds, data)
        )
        self.__dict__.pop("cv_errors_", None)
        if self.ccp_alpha in ("cv", "cv-1se"):
            require("cv", self.cv, Integral, 2)
            self._whole = splitter.grow(data)
            self.ccp_alpha_ = self._cross_validated_alpha(data, splitter)
        else:
            require('ccp_alpha, unless it is "cv" or "cv-1se",', self.ccp_alpha, Real, 0)
            self._whole, self.ccp_alpha_ = splitter.grow(data), float(self.ccp_alpha)
        return cost_complexity.prune(self._whole, self.ccp_alpha_)

    def _cross_validated_alpha(self, data: Data, splitter: Splitter) -> float:
        """The alpha of the smallest tree with the least error, or within a standard error of it."""
        steps = cost_complexity.path(self._whole).ccp_alphas
        if len(data.y) == 1:
            return 0.0
        errors, spread = cost_complexity.cross_validate(data, splitter.grow, steps, self.cv)
        self.cv_errors_ = errors
        allowed = errors.min() * SLACK + (self.ccp_alpha == "cv-1se") * spread[errors.argmin()]
        return float(steps[errors <= allowed][-1])

    def _predict(self, matrix: np.ndarray) -> np.ndarray:
        """No row is ever divided, so the answer is its leaf's mean or largest count."""
        tree = self.tree_
        if tree.classes is None or (leaves := tree.leaves_of(matrix)) is None:
            return super()._predict(matrix)
        return tree.classes[tree.totals.take(leaves, axis=0).argmax(axis=1)]

    def pruning_path(self) -> Path:
        """The alphas, impurities and leaf counts, from the unpruned tree down to its root."""
        self._check_fitted()
        return cost_complexity.path(self._whole)

    def cost_complexity_pruning_path(self, X: Any, y: Any) -> Path:
        """The same for a new tree, under scikit-learn's name for it."""
        return clone(self).set_params(ccp_alpha=0.0).fit(X, y).pruning_path()

    def weakest_links(self) -> list[Link]:
        """What each inner node of the tree, as now pruned, earns a leaf. The weakest is first."""
        return cost_complexity.links(self._tree)

    def nests(self, setting: str) -> bool:
        return setting == "ccp_alpha" or (setting == "max_depth" and self.ccp_alpha == 0)

    def _stages(self, setting: str, values: Sequence[Any]) -> tuple[Tree, np.ndarray, np.ndarray]:
        if setting != "ccp_alpha":
            return super()._stages(setting, values)
        for alpha in values:
            require("ccp_alpha", alpha, Real, 0)
        return (
            self._whole,
            np.array(values, dtype=float) * SLACK,
            cost_complexity.pruning_alphas(self._whole),
        )

    def _prune_to(self, setting: str, value: Any) -> None:
        if setting == "ccp_alpha":
            require("ccp_alpha", value, Real, 0)
            self.tree_, self.ccp_alpha_ = cost_complexity.prune(self._whole, value), float(value)
        else:
            super()._prune_to(setting, value)
            self._whole = self.tree_


class CART(TreeClassifier, BaseCART):
    """A binary classification tree.

    A numeric column is cut midway between two of its values, or only at `column ≥ value` if it is
    named in `thresholds`. A nominal column's values are parted into two groups. Missing values go
    to the side where they fit best; a value that the node never met takes the larger branch.

    `ccp_alpha` is the price of a leaf. "cv" finds it by `cv`-fold cross-validation, and "cv-1se"
    takes the smallest tree within a standard error of the best. `ccp_alpha_` is the one used.

    >>> CART().fit([[1], [2], [4], [5]], ["no", "no", "yes", "yes"]).text()
    x0 ≤ 3 → no (2 rows)
    x0 > 3 → yes (2 rows)
    """

    _criteria = {"gini": criteria.gini, "entropy": criteria.entropy}


@dataclass(repr=False, eq=False)
class CARTRegressor(Regressor, BaseCART):
    """A binary tree whose leaves predict the mean of their rows. It has the settings of `CART`.

    >>> CARTRegressor(max_depth=1).fit([[1], [2], [4], [5]], [10, 12, 30, 34]).text()
    x0 ≤ 3 → 11 (2 rows)
    x0 > 3 → 32 (2 rows)
    """

    _criteria = {"squared_error": criteria.variance}

    criterion: str = "squared_error"
