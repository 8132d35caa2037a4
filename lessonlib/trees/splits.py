"""The tests that a node can make, and the merging of values into groups that share a branch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from lessonlib.base.columns import Attribute

UNKNOWN = -1  # the branch of a value that the test has no branch for


@dataclass(unsafe_hash=True)
class Split:
    """A test on one column. Each kind defines `_branch` and `_labels` for the known values."""

    attribute: Attribute
    parts: tuple[Any, ...]  # the edges, numbers or groups that tell the branches apart
    missing: int | None = None  # the branch for missing values; it may be one of their own

    _branch: ClassVar[Callable[..., Any]]
    _labels: ClassVar[Callable[..., Any]]

    @property
    def column(self) -> str:
        return self.attribute.name

    @property
    def n_branches(self) -> int:
        return max(len(self.parts) + isinstance(self, Cut), (self.missing or 0) + 1)

    @property
    def is_bound(self) -> bool:
        return isinstance(self, Cut) and len(self.parts) == 1 and self.n_branches == 2

    @property
    def branch_labels(self) -> list[str]:
        labels = self._labels(self.column, self.attribute.text)
        if self.missing == len(labels):
            labels.append(f"{self.column} is missing")
        elif self.missing is not None:
            labels[self.missing] += " or missing"
        return labels

    def branch(self, values: np.ndarray) -> np.ndarray:
        """The branch that each encoded value takes, counting from 0, or UNKNOWN."""
        branch, gaps = self._branch(values), np.isnan(values)
        if np.count_nonzero(gaps):
            return np.where(gaps, UNKNOWN if self.missing is None else self.missing, branch)
        return branch

    def divide(self, X: Any, rows: Any, weights: Any, sizes: Any = None) -> list[tuple[Any, Any]]:
        """The rows that take each branch, and their weights.

        A row with no branch goes down them all, in proportion to `sizes` or else to the others.
        """
        branch = self.branch(X[:, self.attribute.index][rows])
        parts = [(rows[part], weights[part]) for part in members(branch, self.n_branches)]
        if len(rows) and branch.item(branch.argmin()) == UNKNOWN:
            lost = branch == UNKNOWN
            sizes = np.array(sizes or [known.sum() for _, known in parts], dtype=float)
            sizes += not sizes.any()
            for b in sizes.nonzero()[0].tolist():
                pieces = weights[lost] * (sizes[b] / sizes.sum())
                parts[b] = np.append(parts[b][0], rows[lost]), np.append(parts[b][1], pieces)
        return parts

    def __str__(self) -> str:
        return self.branch_labels[0] if self.n_branches == 2 else self.column


class Cut(Split):
    """A branch for each stretch between rising edges. A value on an edge takes the lower."""

    @property
    def threshold(self) -> float:
        return self.parts[0] if self.parts else np.inf

    def _branch(self, values: np.ndarray) -> np.ndarray:
        if len(self.parts) == 1:  # the usual case, for which a comparison is quicker
            return (values > self.parts[0]).view(np.int8)
        return np.searchsorted(self.parts, values)

    def _labels(self, name: str, text: Callable[[float], str]) -> list[str]:
        if not (edges := list(map(text, self.parts))):
            return [f"{name} is known"]
        between = [f"{low} < {name} ≤ {high}" for low, high in pairwise(edges)]
        return [f"{name} ≤ {edges[0]}", *between, f"{name} > {edges[-1]}"]


class AtLeast(Cut):
    """The lecture's kind of test: `column ≥ threshold` takes the first branch."""

    def _branch(self, values: np.ndarray) -> np.ndarray:
        return (values < self.threshold).view(np.int8)

    def _labels(self, name: str, text: Callable[[float], str]) -> list[str]:
        return [f"{name} {sign} {text(self.threshold)}" for sign in "≥<"]


class Values(Split):
    """A branch for each of some rising numbers, or codes. Any other number follows the nearest."""

    def _branch(self, values: np.ndarray) -> np.ndarray:
        if self.attribute.is_numeric:
            return np.searchsorted([midpoint(*pair) for pair in pairwise(self.parts)], values)
        return np.fmax(values, UNKNOWN).astype(int)  # the code of an unseen value is UNKNOWN too

    def _labels(self, name: str, text: Callable[[float], str]) -> list[str]:
        return [f"{name} = {text(value)}" for value in self.parts]

    def __str__(self) -> str:
        return self.column


class Groups(Split):
    """A branch for each group of category codes."""

    @classmethod
    def of(cls, attribute: Attribute, groups: Sequence[Sequence[int]]) -> "Groups":
        """From groups in which the code after the last category stands for a missing value."""
        gap = len(attribute.categories)
        known = (tuple([code for code in group if code != gap]) for group in groups)
        missing = next((branch for branch, group in enumerate(groups) if gap in group), None)
        return cls(attribute, tuple(filter(None, known)), missing)

    def _branch(self, values: np.ndarray) -> np.ndarray:
        branch_of = np.full(len(self.attribute.categories) + 1, UNKNOWN)  # an unseen code is -1
        for branch, group in enumerate(self.parts):
            branch_of.put(group, branch)
        return branch_of[np.fmax(values, -1).astype(int)]

    def _labels(self, name: str, text: Callable[[float], str]) -> list[str]:
        listed = [(", ".join(map(text, group)), len(group)) for group in self.parts]
        return [f"{name} = {these}" if n == 1 else f"{name} in {{{these}}}" for these, n in listed]


def multiway(attributes: list[Attribute]) -> dict[int, Split]:
    """For each nominal column, the test that has a branch for every declared value."""
    return {a.index: Values(a, tuple(range(len(a.categories)))) for a in attributes if a.categories}


def fixed_tests(thresholds: Any, attributes: list[Attribute]) -> dict[int, Split]:
    """The test `column ≥ value` for each column, by name or position, that has a threshold."""
    names, tests = [attribute.name for attribute in attributes], dict[int, Split]()
    for key, value in () if thresholds is None else thresholds.items():
        if str(key) not in names and key not in range(len(names)):
            raise ValueError(f"thresholds names no column: {key!r}. Choose from {names!r:.300}.")
        attribute = attributes[names.index(str(key)) if str(key) in names else int(key)]
        if not attribute.is_numeric:
            raise ValueError(f"Column {key!r} is not numeric. Take it out of thresholds.")
        if not isinstance(value, Real) or not np.isfinite(float(value)):
            raise ValueError(f"The threshold for {key!r} must be a number, not {value!r}.")
        tests[attribute.index] = AtLeast(attribute, (float(value),))
    return tests


def midpoint(low: float, high: float) -> float:
    """Halfway between two numbers, or the lower one where no float lies between them."""
    return middle if (middle := low * 0.5 + high * 0.5) < high else low


def members(group: np.ndarray, n_groups: int) -> list[np.ndarray]:
    """The positions that belong to each group."""
    if n_groups <= 8:
        return [(group == number).nonzero()[0] for number in range(n_groups)]
    order = group.argsort(kind="stable")
    starts = group[order].searchsorted(np.arange(n_groups + 1)).tolist()
    return [order[start:end] for start, end in pairwise(starts)]


class Pool:
    """Groups of a column's values, which CHAID and C5.0 merge closest pair first.

    `distance` scores an array of pairs of groups. Ordered values join only their neighbours, but
    the last may join any group if it `floats`. Unordered ones with equal shares start as one group.
    """

    def __init__(self, values: Any, table: Any, distance: Any, ordered: bool, floats: bool = False):
        alike: dict[Any, list[int]] = {}
        for place, shares in enumerate((table.T / table.sum(axis=1)).T.tolist()):
            is_apart = ordered or (len(alike) == 1 and place == len(table) - 1)  # keep two groups
            alike.setdefault(place if is_apart else tuple(shares), []).append(place)
        if len(alike) > 1000:
            raise ValueError("A column has over 1,000 values to merge. Group them, or drop it.")
        self.groups = dict(enumerate([values[i] for i in places] for places in alike.values()))
        self.counts = np.array([table[places].sum(axis=0) for places in alike.values()], float)
        self.distance, self.ordered = distance, ordered
        self.floating = len(table) - 1 if floats and ordered else None
        self.apart, self.unmeasured = np.full((len(alike), len(alike)), np.inf), self.pairs()

    def table(self) -> np.ndarray:
        return self.counts[list(self.groups)]

    def pairs(self, group: int | None = None) -> list[tuple[int, int]]:
        """Every two groups that may join, or those of which one is `group`."""
        if not self.ordered and group is None:
            return list(combinations(self.groups, 2))
        if not self.ordered and group is not None:
            return [(min(group, g), max(group, g)) for g in self.groups if g != group]
        line = [g for g in self.groups if g != self.floating]
        loose = [(g, self.floating) for g in line] if self.floating in self.groups else []
        return [pair for pair in [*pairwise(line), *loose] if group in (None, *pair)]

    def closest(self, group: int | None = None) -> tuple[int, int]:
        """The closest pair, or the closest that has `group` in it. The first wins a tie."""
        if self.unmeasured:
            pairs, self.unmeasured = np.array(self.unmeasured), []
            self.apart[*pairs.T] = self.distance(self.counts[pairs])
        if group is None:
            return divmod(int(self.apart.argmin()), len(self.apart))
        return min(self.pairs(group), key=lambda pair: self.apart[pair])

    def merge(self, a: int, b: int) -> None:
        self.groups[a] = sorted(self.groups[a] + self.groups.pop(b))
        self.counts[a] += self.counts[b]
        self.apart[b] = self.apart[:, b] = np.inf
        self.unmeasured = self.pairs(a)
