"""CHAID (Kass, 1980).

Splitting: merge each column's alike categories, then take the most significant chi-square.
Stopping: when no column is significant, allowing for all the ways it might have been merged.
Pruning: none.
"""

from dataclasses import dataclass
from functools import partial
from math import log10
from numbers import Integral
from typing import Any, Self

from lessonlib.estimator import require
from lessonlib.trees.chaid_parts.merging import Merging, merged
from lessonlib.trees.chaid_parts.predictors import Predictor
from lessonlib.trees.grower import grow, node_by_node
from lessonlib.trees.grower_parts.choices import Candidate, Choice
from lessonlib.trees.grower_parts.criteria import decrease, entropy
from lessonlib.trees.grower_parts.data import Data, Sample
from lessonlib.trees.grower_parts.estimator import TreeClassifier
from lessonlib.trees.grower_parts.settings import Limits, require_probability
from lessonlib.trees.grower_parts.splits import Split
from lessonlib.trees.grower_parts.tree import Tree


@dataclass(repr=False, eq=False, kw_only=True)
class CHAID(TreeClassifier):
    """A tree grown by chi-square tests. The first column wins a tie.

    Numbers are put in up to `bins` bins of about equal size. Bins, and an ordered Categorical's
    values, merge only with their neighbours. Missing is a category that may merge with any other.
    `min_improvement` is the least information gain. Each of a node's `candidates` is scored by its
    adjusted p-value, and its `merging` holds the steps.

    >>> X, y = [["red"], ["green"], ["blue"]] * 4, ["buy", "pass", "buy"] * 4
    >>> CHAID().fit(X, y).text()
    x0 in {blue, red} → buy (8 rows)
    x0 = green → pass (4 rows)
    """

    alpha_merge: float = 0.05
    alpha_split: float = 0.05
    bins: int = 10

    def fit(self, X: Any, y: Any) -> Self:
        dtypes = X.dtypes if hasattr(X, "columns") else ()
        self._ordered = {j for j, dtype in enumerate(dtypes) if getattr(dtype, "ordered", False)}
        return super().fit(X, y)

    def _grow(self, data: Data, limits: Limits) -> Tree:
        require_probability("alpha_merge", self.alpha_merge)
        require_probability("alpha_split", self.alpha_split)
        require("bins", self.bins, Integral, 2)
        predictors = [
            Predictor(a, data.X[:, a.index], a.index in self._ordered, self.bins)
            for a in data.attributes
        ]
        return grow(data, node_by_node(partial(self._choose, predictors, limits)), limits)

    def _choose(self, predictors: list[Predictor], limits: Limits, sample: Sample) -> Choice:
        candidates = []
        for predictor in predictors:
            codes, table = predictor.table(sample)
            labels, missing = [predictor.labels[c] for c in codes], codes[-1] == predictor.missing
            merging = merged(
                labels, table, predictor.ordered, missing, self.alpha_merge, limits.min_samples_leaf
            )
            if len(merging.members) > 1:
                groups = [[codes[place] for place in group] for group in merging.members]
                candidates.append(MergedColumn.of(predictor.split(groups), merging))
        if not candidates:
            return Choice(None, stop_reason=limits.no_test_reason())
        best = min(candidates, key=lambda candidate: candidate.merging.log_adjusted_p)
        if best.score > self.alpha_split:
            reason = (
                f"No column is significant: the least adjusted p is {best.score:.3g},"
                f" and alpha_split is {self.alpha_split:g}."
            )
            return Choice(None, 0.0, candidates, reason)
        return Choice(best.split, float(decrease(entropy, sample.table(best.split))), candidates)

    def nests(self, setting: str) -> bool:
        return setting == "max_depth"


class MergedColumn(Candidate):
    """A candidate that remembers how its categories were merged."""

    merging: Merging

    @classmethod
    def of(cls, split: Split, merging: Merging) -> Self:
        times = merging.multiplier
        shown = times if times < 10**9 else f"10^{log10(times):.0f}"
        note = f"χ² {merging.statistic:.4g}, p {merging.p_value:.4g} × {shown}"
        candidate = cls(split, merging.adjusted_p, note)
        candidate.merging = merging
        return candidate
