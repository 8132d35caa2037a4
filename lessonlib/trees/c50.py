"""A C5.0-style learner: C4.5 with the main additions of Quinlan's C5.0.

Splitting: as C4.5, but nominal values that predict alike share a branch.
Stopping: as C4.5.
Pruning: as C4.5, and then globally.

It is not C5.0 itself, and its trees can differ. It has no soft thresholds, and it keeps C4.5's
filter on gain, charge for a numeric cut and subtree raising, all of which C5.0 alters.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from lessonlib.estimator import require
from lessonlib.trees.c45_parts import pessimistic
from lessonlib.trees.c45_parts.gain_ratio import GainRatio
from lessonlib.trees.c45_parts.gains import score_nominal
from lessonlib.trees.c50_parts import rule_search
from lessonlib.trees.c50_parts.boosting import TreeVoter, Voter, boost
from lessonlib.trees.c50_parts.committee import Committee
from lessonlib.trees.c50_parts.costs import CostedTree, class_weights, cost_matrix
from lessonlib.trees.c50_parts.subsets import score_subsets
from lessonlib.trees.c50_parts.trimming import prune_globally, winnow
from lessonlib.trees.grower import grow
from lessonlib.trees.grower_parts.data import Data, Sample
from lessonlib.trees.grower_parts.settings import Limits, require_probability, require_switches
from lessonlib.trees.grower_parts.splits import Attribute
from lessonlib.trees.grower_parts.tree import Tree


@dataclass(repr=False, eq=False)
class C50(Committee):
    """A tree, or with `trials` of 3 or more a boosted committee of them.

    `rule_set` turns each tree into a shorter list of rules that vote. `winnow` first drops the
    columns that do not help, and lists them in `winnowed_`. `costs`, such as {("bad", "good"): 5},
    prices each (actual, predicted) mistake; those not listed cost 1. Ties go as in C4.5.

    >>> X, y = [["red"], ["green"], ["blue"]] * 4, ["buy", "pass", "buy"] * 4
    >>> C50().fit(X, y).text()
    x0 in {blue, red} → buy (8 rows)
    x0 = green → pass (4 rows)
    """

    trials: int = 1
    _: KW_ONLY
    subsets: bool = True
    winnow: bool = False
    rule_set: bool = False
    costs: Mapping[tuple[Any, Any], float] | None = None
    confidence: float = 0.25
    global_pruning: bool = True
    min_samples_leaf: int = 2

    def _grow(self, data: Data, limits: Limits) -> Tree:
        require("trials", self.trials, Integral, 1)
        require_probability("confidence", self.confidence, most=0.5)
        require_switches(subsets=self.subsets, winnow=self.winnow, rule_set=self.rule_set)
        require_switches(global_pruning=self.global_pruning)
        costs = cost_matrix({} if self.costs is None else self.costs, self.class_order_.tolist())
        self._has_costs = bool(self.costs)
        self._class_weights = class_weights(costs, np.bincount(data.y, minlength=data.n_classes))

        def pruned_tree(weights: np.ndarray, columns: list[Attribute], **choices: Any) -> Tree:
            nominal = score_subsets if self.subsets else score_nominal
            choose = GainRatio(replace(data, attributes=columns), limits, nominal, **choices)
            tree = pessimistic.collapse(grow(data, choose, limits, weights))
            rows = weights.nonzero()[0]
            pessimistic.prune(tree.root, Sample(data, rows, weights[rows]), self.confidence)
            return tree

        def voter(weights: np.ndarray, least_weight: float) -> Voter:
            tree = pruned_tree(weights, columns, least_weight=least_weight)
            if self.global_pruning and not self.costs:
                tree = prune_globally(tree)
            return rule_search.rule_set(tree, data, weights) if self.rule_set else TreeVoter(tree)

        columns = data.attributes
        if self.winnow:
            columns = winnow(data, partial(pruned_tree, needs_average=False))
        self.winnowed_ = [column.name for column in data.attributes if column not in columns]
        weights = self._class_weights[data.y]
        self._voters, self.boosting_note_ = boost(data, weights, self.trials, voter)
        self.trees_ = [voter.tree for voter in self._voters]
        if self.costs:
            self.trees_[0] = CostedTree(self.trees_[0], costs, self._class_weights)
        return self.trees_[0]
