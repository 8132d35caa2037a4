"""CHAID's first move: merge the categories that a chi-square test cannot tell apart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, exp, factorial, lgamma, log
from typing import Any, NamedTuple

from scipy.special import chdtrc

from lessonlib.counts import checked_split
from lessonlib.trees.chaid_parts.pooling import Counts, Pool
from lessonlib.trees.grower_parts.settings import require_probability

Group = tuple[Any, ...]


def bonferroni(categories: int, groups: int, ordered: bool = False, missing: bool = False) -> int:
    """The number of ways to merge that many categories into that many groups.

    With `missing`, one of the ordered categories is "missing", and may go anywhere.

    >>> bonferroni(4, 2), bonferroni(4, 2, ordered=True), bonferroni(4, 2, True, missing=True)
    (7, 3, 5)
    """
    c, r = categories, groups
    if not 1 <= r <= c:
        raise ValueError(f"{c} categories cannot make {r} groups. Give from 1 to {c} groups.")
    if not ordered:
        return sum((-1) ** i * comb(r, i) * (r - i) ** c for i in range(r)) // factorial(r)
    if missing and r > 1:
        return comb(c - 2, r - 2) + r * comb(c - 2, r - 1)
    return comb(c - 1, r - 1)


class Step(NamedTuple):
    """The groups at one moment, each pair's p-value, and what was done about them."""

    counts: dict[Group, list[float]]
    p_values: dict[tuple[Group, Group], float]
    merged: tuple[Group, Group] | None  # None at the last step
    reason: str


@dataclass(repr=False)
class Merging:
    """What became of one column's categories, and how significant the result is."""

    labels: list[Any]
    table: list[list[float]]
    ordered: bool
    floating: int | None  # the place of "missing"
    merges: list[tuple[int, int, str]]
    ending: str
    members: list[list[int]]  # of each final group, as places in the table
    statistic: float
    degrees_of_freedom: int

    @property
    def groups(self) -> list[Group]:
        return list(map(self._named, self.members))

    @cached_property
    def multiplier(self) -> int:
        return bonferroni(len(self.table), len(self.members), self.ordered, bool(self.floating))

    @property
    def p_value(self) -> float:
        return tail(self.statistic, self.degrees_of_freedom)

    @property
    def adjusted_p(self) -> float:
        """The p-value times the Bonferroni multiplier, and at most 1."""
        return exp(min(self.log_adjusted_p, 0))

    @property
    def log_adjusted_p(self) -> float:
        """On large tables p rounds to 0 and the multiplier overflows; their logarithms do not."""
        if (p := self.p_value) > 1e-300:
            return log(p) + log(self.multiplier)
        a, x = self.degrees_of_freedom / 2, self.statistic / 2  # the far tail of the gamma law
        return a * log(x) - x - lgamma(a) - log(x - a + 1) + log(self.multiplier)

    @property
    def steps(self) -> list[Step]:
        """The merges replayed one by one, and then the groups that were left."""
        pool = Pool(list(self.table), unlikeness, self.ordered, self.floating)

        def step(pair: tuple[int, int] | None, reason: str) -> Step:
            name = {group: self._named(members) for group, members in pool.members.items()}
            counts = pool.counts
            return Step(
                {name[group]: list(counts[group]) for group in counts},
                {(name[a], name[b]): -unlikeness(counts[a], counts[b]) for a, b in pool.pairs()},
                pair and (name[pair[0]], name[pair[1]]),
                reason,
            )

        steps = []
        for a, b, reason in self.merges:
            steps.append(step((a, b), reason))
            pool.merge(a, b)
        return [*steps, step(None, self.ending)]

    def _named(self, members: list[int]) -> Group:
        return tuple(self.labels[place] for place in sorted(members))

    def __repr__(self) -> str:
        groups = " | ".join(", ".join(map(str, group)) for group in self.groups)
        return f"{groups}: χ² = {self.statistic:.4g}, adjusted p = {self.adjusted_p:.4g}"


def merge_categories(
    table: Any,
    ordered: bool = False,
    missing: Any = None,
    alpha: float = 0.05,
    min_size: float = 0,
) -> Merging:
    """Merge the pair with the largest p-value, until all pairs differ or two groups are left.

    `table` gives each category's class counts, as a dict or as a DataFrame's rows. `missing`
    names the category, if any, that stands outside the order.

    >>> merging = merge_categories({"red": [9, 1], "green": [2, 8], "blue": [8, 2]})
    >>> merging.groups, merging.multiplier, round(merging.adjusted_p, 4)
    ([('red', 'blue'), ('green',)], 3, 0.0015)
    """
    if hasattr(table, "iloc"):
        table = dict(zip(table.index, table.to_numpy().tolist(), strict=True))
    if not isinstance(table, Mapping):
        raise ValueError('Give each category\'s class counts, as in {"red": [9, 1], ...}.')
    if missing is not None and missing not in table:
        raise ValueError(f"There is no category {missing!r}. Choose from {list(table)}.")
    require_probability("alpha", alpha)
    checked_split(list(table.values()))
    labels = sorted(table, key=lambda label: label == missing)
    labels = [label for label in labels if any(table[label])]
    counts = [list(table[label]) for label in labels]
    return merged(labels, counts, ordered, labels[-1] == missing, alpha, min_size)


def merged(
    labels: list[Any],
    table: list[list[float]],
    ordered: bool,
    missing: bool,
    alpha: float,
    min_size: float,
) -> Merging:
    """`merge_categories`, given that no category is empty and that any missing one comes last."""
    floating = len(table) - 1 if missing else None
    pool = Pool(table, unlikeness, ordered, floating)
    merges = [(a, b, "These two are the most alike.") for a, b in _merge_alike(pool, alpha)]
    merges += [(a, b, "One of these has too few rows.") for a, b in _merge_small(pool, min_size)]
    ending = {1: "Only one group is left.", 2: "Only two groups are left."}.get(
        len(pool.counts), f"No pair was left with p above {alpha:g}."
    )
    members, test = list(map(sorted, pool.members.values())), pearson(list(pool.counts.values()))
    return Merging(labels, table, ordered, floating, merges, ending, members, *test)


def _merge_alike(pool: Pool, alpha: float) -> Iterator[tuple[int, int]]:
    twins = iter(()) if pool.ordered else pool.twins()
    while len(pool.counts) > 2:
        twin = next(twins, None)
        minus_p, a, b = (-1.0, *twin) if twin else pool.closest()
        if -minus_p <= alpha:
            return
        pool.merge(a, b)
        yield a, b


def _merge_small(pool: Pool, min_size: float) -> Iterator[tuple[int, int]]:
    counts = pool.counts
    while len(counts) > 1:
        smallest = min(counts, key=lambda group: sum(counts[group]))
        if sum(counts[smallest]) >= min_size:
            return
        _, a, b = min(
            (unlikeness(counts[a], counts[b]), a, b) for a, b in pool.pairs_with(smallest)
        )
        pool.merge(a, b)
        yield a, b


def unlikeness(a: Counts, b: Counts) -> float:
    """Minus the p-value of the difference between two groups, so that the most alike is least."""
    return -tail(*pearson([a, b]))


def pearson(table: Sequence[Counts]) -> tuple[float, int]:
    """The statistic and degrees of freedom of `impurity.chi_square`, without its working."""
    sizes = list(map(sum, table))
    n = sum(sizes)
    statistic, classes = 0.0, 0
    for column in zip(*table, strict=True):
        if share := sum(column) / n:
            classes += 1
            for observed, size in zip(column, sizes, strict=True):
                statistic += (observed - size * share) ** 2 / (size * share)
    return round(statistic, 10), (len(sizes) - 1) * (classes - 1)  # rounded, so that ties are ties


def tail(statistic: float, freedom: int) -> float:
    return float(chdtrc(freedom, statistic)) if freedom else 1.0
