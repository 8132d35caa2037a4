"""How mixed a node's classes are, and how much a split unmixes them.

A node is its class counts, such as [8, 4]. A split is a table with one row of counts for each
branch, such as [[0, 6], [8, 2]].
"""

from math import log2
from typing import NamedTuple

from lessonlib.counts import Counts, Split, checked_counts, checked_split
from lessonlib.working import Worked, short


def gini(counts: Counts) -> Worked:
    """The chance that two rows, drawn with replacement, differ in class.

    >>> gini([6, 2])
    0.375
    """
    counts = checked_counts(counts)
    n = sum(counts)
    value = 1 - sum((count / n) ** 2 for count in counts)
    return Worked(value, "1" + "".join(f" − ({count:g}/{n:g})²" for count in counts))


def entropy(counts: Counts) -> Worked:
    """The bits needed, on average, to name a row's class. An absent class adds nothing.

    >>> entropy([4, 2, 2])
    1.5
    """
    counts = [count for count in checked_counts(counts) if count > 0]
    n = sum(counts)
    value = -sum(count / n * log2(count / n) for count in counts)
    return Worked(value, " ".join(f"− {c:g}/{n:g} × log₂({c:g}/{n:g})" for c in counts))


def weighted_mean(sizes: Counts, values: Counts) -> Worked:
    """The average of the branches' values, each weighted by its share of the rows."""
    n = sum(checked_counts(sizes))
    branches = list(zip(sizes, values, strict=True))
    mean = sum(size / n * value for size, value in branches)
    return Worked(mean, " + ".join(f"{size:g}/{n:g} × {short(value)}" for size, value in branches))


def weighted_gini(split: Split) -> Worked:
    """The Gini impurity left after a split. Lower is better."""
    branches = checked_split(split)
    return weighted_mean(branch_sizes(branches), [gini(branch) for branch in branches])


def weighted_entropy(split: Split) -> Worked:
    """The entropy left after a split. Lower is better."""
    branches = checked_split(split)
    return weighted_mean(branch_sizes(branches), [entropy(branch) for branch in branches])


def information_gain(split: Split) -> Worked:
    """The entropy before a split, less the entropy after it. Higher is better.

    >>> round(information_gain([[0, 6], [8, 2]]), 6)
    0.548795
    """
    before, after = entropy(class_totals(split)), weighted_entropy(split)
    return Worked(max(before - after, 0), f"{short(before)} − {short(after)}")


def split_information(split: Split) -> Worked:
    """The entropy of the branch sizes: large when a split makes many small branches."""
    return entropy(branch_sizes(split))


def gain_ratio(split: Split) -> Worked:
    """Information gain for each bit of split information; 0 if all rows take one branch."""
    gain, bits = information_gain(split), split_information(split)
    if bits == 0:
        return Worked(0, "every row takes one branch, so the ratio is taken")
    return Worked(gain / bits, f"{short(gain)} / {short(bits)}")


class ChiSquare(NamedTuple):
    """Pearson's test of whether class depends on branch."""

    statistic: Worked
    p_value: float
    degrees_of_freedom: int
    expected: list[list[float]]

    def __repr__(self) -> str:
        return f"ChiSquare(statistic={short(self.statistic)}, p_value={self.p_value:.6g})"

    def _repr_html_(self) -> str:
        return (
            f"χ² = {self.statistic._repr_html_()}<br>"
            f"degrees of freedom = {self.degrees_of_freedom}, p = <b>{self.p_value:.6g}</b>"
        )


def expected_counts(split: Split) -> list[list[float]]:
    """The counts we would expect if the branch said nothing about the class."""
    totals = class_totals(split)
    return [[size * total / sum(totals) for total in totals] for size in branch_sizes(split)]


def pearson_sum(observed: Counts, expected: Counts) -> Worked:
    """The sum of (observed − expected)² / expected, over the cells where rows are expected."""
    cells = [(o, e) for o, e in zip(observed, expected, strict=True) if e > 0]
    value = sum((o - e) ** 2 / e for o, e in cells)
    return Worked(value, " + ".join(f"({o:g} − {e:g})²/{e:g}" for o, e in cells))


def chi_square(split: Split) -> ChiSquare:
    """How far the counts are from those expected by chance, with no continuity correction.

    >>> chi_square([[0, 6], [8, 2]])
    ChiSquare(statistic=9.6, p_value=0.00194577)
    """
    from scipy.special import chdtrc  # slow to load, and needed only here

    observed = checked_split(split)
    expected = expected_counts(observed)
    statistic = pearson_sum(sum(observed, []), sum(expected, []))
    classes = sum(total > 0 for total in class_totals(observed))
    freedom = (len(observed) - 1) * (classes - 1)
    p_value = float(chdtrc(freedom, statistic)) if freedom else 1.0
    return ChiSquare(statistic, p_value, freedom, expected)


def branch_sizes(split: Split) -> list[float]:
    """The number of rows in each branch that has any."""
    return [sum(branch) for branch in checked_split(split)]


def class_totals(split: Split) -> list[float]:
    """The class counts before the split."""
    return [sum(column) for column in zip(*checked_split(split), strict=True)]
