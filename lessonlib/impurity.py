"""How mixed a node's classes are, and how much a split unmixes them.

A node is its class counts, such as [8, 4]. A split is a table with one row of counts for each
branch, such as [[0, 6], [8, 2]]. Each formula also takes a NumPy array of many nodes or splits,
and gives an array of results. That is how the trees score all their candidates in one call.
"""

import math
from collections.abc import Callable
from functools import partialmethod
from operator import add, mul, sub, truediv
from typing import Any, NamedTuple

from lessonlib.base.checks import checked_counts, checked_split
from lessonlib.working import Worked, short

Counts = Any  # of one node, or an array of many
SplitCounts = Any  # of one split, or an array of many
Score = Any  # a number with its working, or an array of plain numbers
TINY = 1e-300  # too small to change any sum, but it keeps 0/0 and log(0) out of the formulas


def shares(counts: Counts) -> Any:
    """Each count as a share of their total."""
    return as_vector(counts) / (total(counts, keepdims=True) + TINY)


def gini(counts: Counts) -> Score:
    """The chance that two rows, drawn with replacement, differ in class."""
    counts = as_counts(counts)
    value = 1 - total(shares(counts) ** 2)
    return worked(value, lambda: "1" + "".join(f" − ({f})²" for f in fractions(counts)))


def entropy(counts: Counts) -> Score:
    """The bits needed, on average, to name a row's class. An absent class adds nothing."""
    counts = as_counts(counts)
    p = shares(counts)
    value = -total(p * log2(p + TINY))
    return worked(value, lambda: " ".join(f"− {f} × log₂({f})" for f in fractions(counts, False)))


def weighted_mean(sizes: Counts, values: Any) -> Score:
    """The average of the branches' values, each weighted by its share of the rows."""
    sizes, values = as_counts(sizes), as_vector(values)
    value = total(shares(sizes) * values)
    term = "{} × {}".format
    return worked(value, lambda: " + ".join(map(term, fractions(sizes), map(short, values))))


def weighted_gini(split: SplitCounts) -> Score:
    """The Gini impurity left after a split. Lower is better."""
    return weighted_mean(branch_sizes(split), of_each_branch(gini, split))


def weighted_entropy(split: SplitCounts) -> Score:
    """The entropy left after a split. Lower is better."""
    return weighted_mean(branch_sizes(split), of_each_branch(entropy, split))


def information_gain(split: SplitCounts) -> Score:
    """The entropy before a split, less the entropy after it. Higher is better."""
    before, after = entropy(class_totals(split)), weighted_entropy(split)
    gain = abs(before - after) * (before > after)  # rounding must not take it below 0
    return worked(gain, lambda: f"{short(before)} − {short(after)}")


def split_information(split: SplitCounts) -> Score:
    """The entropy of the branch sizes: large when a split makes many small branches."""
    return entropy(branch_sizes(split))


def gain_ratio(split: SplitCounts) -> Score:
    """Information gain for each bit of split information; 0 if all rows take one branch."""
    gain, bits = information_gain(split), split_information(split)
    why = "every row takes one branch, so the ratio is taken"
    return worked(gain / (bits + TINY), lambda: f"{short(gain)} / {short(bits)}" if bits else why)


class ChiSquareTest(NamedTuple):
    """Pearson's test of whether class depends on branch."""

    statistic: Score
    p_value: Any
    degrees_of_freedom: Any
    expected: SplitCounts

    def __repr__(self) -> str:
        shown = "{}" if is_many(self.p_value, 0) else "{:.7g}"
        return f"ChiSquare(statistic={shown}, p_value={shown})".format(*self)

    def _repr_html_(self) -> str | None:
        if is_many(self.p_value, 0):
            return None
        rest = f"degrees of freedom = {self.degrees_of_freedom}, p = <b>{self.p_value:.6g}</b>"
        return f"χ² = {self.statistic._repr_html_()}<br>{rest}"


def expected_counts(split: SplitCounts) -> SplitCounts:
    """The counts we would expect if the branch said nothing about the class."""
    sizes, totals = branch_sizes(split), class_totals(split)
    if is_many(split, 2):
        return sizes[..., None] * totals[..., None, :] / total(totals)[..., None, None]
    return [[size * count / sum(totals) for count in totals] for size in sizes]


def pearson_sum(observed: Any, expected: Any) -> Score:
    """The sum of (observed − expected)² / expected. A class with no rows adds nothing."""
    observed, expected = as_vector(observed), as_vector(expected)
    value = total((observed - expected) ** 2 / (expected + TINY))
    cells = zip(observed, expected, strict=True)
    return worked(value, lambda: " + ".join(f"({o:g} − {e:g})²/{e:g}" for o, e in cells if e))


def chi_square(split: SplitCounts) -> ChiSquareTest:
    """How far the counts are from those expected by chance, with no continuity correction."""
    from scipy.special import chdtrc  # slow to load, and needed only here

    expected = expected_counts(split)
    statistic = pearson_sum(all_cells(split), all_cells(expected))
    freedom = (n_used(branch_sizes(split)) - 1) * (n_used(class_totals(split)) - 1)
    p = chdtrc(freedom + (freedom == 0), statistic * (freedom > 0))  # with no freedom, it is 1
    return ChiSquareTest(statistic, p if is_many(p, 0) else float(p), freedom, expected)


# The rest of this file lets one formula serve both cases. Many candidates are a NumPy array. One
# is a `Vector`, which does the same arithmetic, so that marking answers needs no NumPy.


class Vector(list[Any]):
    def each(self, operation: Callable[[Any, Any], Any], other: Any) -> "Vector":
        others = other if isinstance(other, list) else [other] * len(self)
        return Vector(operation(x, y) for x, y in zip(self, others, strict=True))

    __add__, __sub__ = partialmethod(each, add), partialmethod(each, sub)
    __mul__, __truediv__ = partialmethod(each, mul), partialmethod(each, truediv)
    __pow__ = partialmethod(each, pow)


def is_many(values: Any, axes_of_one: int = 1) -> bool:
    """Whether this is an array with more axes than one number (0), node (1) or split (2) has."""
    return hasattr(values, "__array_namespace__") and values.ndim > axes_of_one


def total(values: Any, keepdims: bool = False) -> Any:
    """The sum over classes, branches or attributes, which are an array's last axis."""
    if not is_many(values):
        return math.fsum(values)
    # Two is the usual length, and one addition is much quicker than NumPy's general sum.
    sums = values[..., 0] + values[..., 1] if values.shape[-1] == 2 else values.sum(-1)
    return sums[..., None] if keepdims else sums


def as_vector(values: Any) -> Any:
    return values if is_many(values) else Vector(values)


def as_counts(counts: Counts) -> Any:
    return counts if is_many(counts) else Vector(checked_counts(counts))


def fractions(counts: Counts, zeros: bool = True) -> list[str]:
    return [f"{count:g}/{sum(counts):g}" for count in counts if count or zeros]


def n_used(counts: Counts) -> Any:
    return (counts > 0).sum(-1) if is_many(counts) else sum(count > 0 for count in counts)


def of_each_branch(measure: Callable[[Counts], Score], split: SplitCounts) -> Any:
    return measure(split) if is_many(split, 2) else list(map(measure, checked_split(split)))


def branch_sizes(split: SplitCounts) -> Any:
    return total(split) if is_many(split, 2) else list(map(sum, checked_split(split)))


def class_totals(split: SplitCounts) -> Any:
    if is_many(split, 2):
        return split.sum(-2)
    return [sum(column) for column in zip(*checked_split(split), strict=True)]


def all_cells(split: SplitCounts) -> Any:
    if is_many(split, 2):
        return split.reshape(*split.shape[:-2], -1)
    return [count for branch in checked_split(split) for count in branch]


def log2(x: Any) -> Any:
    return x.__array_namespace__().log2(x) if is_many(x) else Vector(map(math.log2, x))


def worked(value: Any, working: Callable[[], str]) -> Score:
    """One number keeps its working, for a notebook to show. An array has none."""
    return value if is_many(value, 0) else Worked(value, working())
