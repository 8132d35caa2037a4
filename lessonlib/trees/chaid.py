"""CHAID (Kass, 1980).

Splitting: merge each column's alike categories, then take the most significant chi-square.
Stopping: when no column is significant, allowing for all the ways it might have been merged.
Pruning: none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from math import comb, exp, lgamma, log, log10
from typing import Any

import numpy as np
from scipy.special import stirling2

from lessonlib import impurity
from lessonlib.base.columns import Attribute
from lessonlib.base.estimator import Classifier
from lessonlib.trees.grow import Candidate, Data, Sample, Selection, Tree, grow
from lessonlib.trees.node import Node
from lessonlib.trees.splits import Cut, Groups, Pool, Split


@dataclass(repr=False, eq=False, kw_only=True)
class CHAID(Classifier, Tree):
    """A tree grown by chi-square tests. Its candidates are scored by their adjusted p-values.

    Numbers are put in up to `bins` bins of about equal size. Bins, and an ordered Categorical's
    values, merge only with their neighbours. Missing is a category that may merge with any other.
    `min_improvement` is the least information gain.
    """

    alpha_merge: float = 0.05
    alpha_split: float = 0.05
    bins: int = 10

    def _build(self, data: Data) -> Node:
        predictors = [Predictor(a, data.X[:, a.index], self.bins) for a in data.attributes]
        return grow(data.sample(), partial(self._best_split, predictors), self)

    def _best_split(self, predictors: list["Predictor"], sample: Sample) -> Selection:
        found = []
        for predictor in predictors:
            codes, table = sample.count_by(predictor.codes)
            ordered, gaps = predictor.is_ordered, bool(codes[-1] == predictor.missing)
            pool = Pool(codes.tolist(), table, unlikeness, ordered, floats=gaps)
            for pair in merges(pool, self.alpha_merge, self.min_samples_leaf):
                pool.merge(*pair)
            if len(pool.groups) > 1:
                ways = bonferroni(len(codes), len(pool.groups), ordered, gaps)
                log_p, note = significance(pool.table(), ways)
                split = predictor.split(list(pool.groups.values()))
                found.append((log_p, Candidate(split, exp(min(log_p, 0)), note), pool.table()))
        if not found:
            return Selection(None)
        _, best, table = min(found, key=lambda column: column[0])
        candidates = [candidate for _, candidate, _ in found]
        if best.score > self.alpha_split:
            why = f"the least adjusted p is {best.score:.3g}; alpha_split is {self.alpha_split:g}"
            return Selection(None, 0.0, candidates, f"No column is significant: {why}.")
        return Selection(best.split, impurity.information_gain(table[None]).item(), candidates)


def merges(pool: Pool, alpha: float, min_size: float) -> Iterator[tuple[int, int]]:
    """The pairs to merge: the most alike while its p is above alpha, then any group too small."""
    while len(pool.groups) > 2 and -pool.apart[pair := pool.closest()] > alpha:
        yield pair
    while len(pool.groups) > 1 and (sizes := pool.table().sum(axis=1)).min() < min_size:
        yield pool.closest(list(pool.groups)[sizes.argmin()])


def unlikeness(pairs: np.ndarray) -> np.ndarray:
    """Minus the p-value of each pair's difference, kept to ten figures so that ties are ties."""
    mantissa, exponent = np.frexp(impurity.chi_square(pairs).p_value)
    return -np.ldexp(mantissa.round(10), exponent)


def significance(table: np.ndarray, ways: int) -> tuple[float, str]:
    """The log of p × ways, with its working. On a large table, p itself rounds to 0."""
    statistic, p, freedom = (result.item() for result in impurity.chi_square(table[None])[:3])
    a, x = freedom / 2, statistic / 2
    log_p = log(p) if p > 1e-300 else a * log(x) - x - lgamma(a) - log(x - a + 1)  # the far tail
    times = ways if ways < 10**9 else f"10^{log10(ways):.0f}"
    return round(log_p + log(ways), 10), f"χ² {statistic:.4g}, p {p:.4g} × {times}"


@cache
def bonferroni(c: int, r: int, ordered: bool = False, missing: bool = False) -> int:
    """The ways to merge c categories into r groups. A `missing` one may go anywhere."""
    if not ordered:
        return int(stirling2(c, r, exact=True))
    return comb(c - 2, r - 2) + r * comb(c - 2, r - 1) if missing and r > 1 else comb(c - 1, r - 1)


class Predictor:
    """CHAID sees a column as category codes: a number as its bin, and missing as one more."""

    def __init__(self, attribute: Attribute, values: np.ndarray, bins: int) -> None:
        self.attribute, self.is_ordered = attribute, attribute.is_numeric or attribute.is_ordered
        self.edges = bin_edges(values, bins).tolist() if attribute.is_numeric else []
        self.missing = len(self.edges) + 1 if attribute.is_numeric else len(attribute.categories)
        codes = np.searchsorted(self.edges, values) if attribute.is_numeric else values
        self.codes = np.where(np.isnan(values), self.missing, codes).astype(int)

    def split(self, groups: list[list[Any]]) -> Split:
        """A branch for each group. An ordered value that none has joins the group above it."""
        if not self.is_ordered:
            return Groups.of(self.attribute, groups)
        missing = next((b for b, group in enumerate(groups) if self.missing in group), None)
        tops = [max(set(g) - {self.missing}) for g in groups if g != [self.missing]][:-1]
        if self.attribute.is_numeric:
            return Cut(self.attribute, tuple(self.edges[top] for top in tops), missing)
        starts = [0, *(top + 1 for top in tops), self.missing]
        return Groups(self.attribute, tuple(tuple(range(*r)) for r in pairwise(starts)), missing)


def bin_edges(values: np.ndarray, bins: int) -> np.ndarray:
    """The top value in every bin but the last. Few values get a bin each; equal ones share one."""
    known = np.sort(values[~np.isnan(values)])
    if len(distinct := np.unique(known)) <= bins:
        return distinct[:-1]
    return np.unique(np.minimum(known[(np.arange(1, bins) * len(known) - 1) // bins], distinct[-2]))
