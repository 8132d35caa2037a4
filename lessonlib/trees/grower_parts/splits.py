"""The tests that a node can make. Each turns one column's encoded values into branch numbers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import isnan
from typing import Any

import numpy as np

from lessonlib.working import short

UNKNOWN = -1
"""The branch number of a value that the test has no branch for."""


@dataclass(frozen=True)
class Attribute:
    """A column of the training table."""

    index: int
    name: str
    categories: tuple[Any, ...] | None  # None if numeric
    is_date: bool = False  # then its numbers are seconds since 1970

    def text(self, value: float) -> str:
        """An encoded value as the table had it."""
        if isnan(value):
            return "missing"
        if self.is_date:
            moment = np.datetime64(round(value * 1e6), "us")
            return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")
        if self.categories is None:
            return number(value)
        return str(self.categories[int(value)]) if value >= 0 else "a value not seen in training"


@dataclass(frozen=True)
class Split(ABC):
    """Every kind of test has branches, counted from 0, and a label for each."""

    attribute: Attribute

    @property
    def column(self) -> str:
        return self.attribute.name

    @property
    @abstractmethod
    def branch_labels(self) -> list[str]: ...

    @property
    def n_branches(self) -> int:
        return len(self.branch_labels)

    @abstractmethod
    def branch(self, values: np.ndarray) -> np.ndarray:
        """The branch that each value takes, or UNKNOWN."""

    def __str__(self) -> str:
        labels = self.branch_labels
        return labels[0] if len(labels) == 2 else self.column

    def _with_missing(self, labels: list[str], missing: int | None) -> list[str]:
        if missing == len(labels):
            labels.append(f"{self.column} is missing")
        elif missing is not None:
            labels[missing] += " or missing"
        return labels


@dataclass(frozen=True)
class Cut(Split):
    """`column ≤ threshold` takes branch 0. An infinite threshold parts known from missing.

    >>> Cut(Attribute(0, "age", None), 40, missing=1).branch_labels
    ['age ≤ 40', 'age > 40 or missing']
    """

    threshold: float
    missing: int | None = None  # the branch for missing values, if one was chosen

    @property
    def branch_labels(self) -> list[str]:
        return self._with_missing(_ranges(self.attribute, [self.threshold]), self.missing)

    def branch(self, values: np.ndarray) -> np.ndarray:
        return _unless_missing(values > self.threshold, values, self.missing)


@dataclass(frozen=True)
class AtLeast(Split):
    """The lecture's kind of test: `column ≥ threshold` takes branch 0."""

    threshold: float
    missing: int | None = None

    @property
    def branch_labels(self) -> list[str]:
        labels = [f"{self.column} {sign} {self.attribute.text(self.threshold)}" for sign in "≥<"]
        return self._with_missing(labels, self.missing)

    def branch(self, values: np.ndarray) -> np.ndarray:
        return _unless_missing(values < self.threshold, values, self.missing)


@dataclass(frozen=True)
class Intervals(Split):
    """A branch for each stretch between rising edges. Missing values may have one more.

    >>> Intervals(Attribute(0, "age", None), (30, 50), missing=3).branch_labels
    ['age ≤ 30', '30 < age ≤ 50', 'age > 50', 'age is missing']
    """

    edges: tuple[float, ...]
    missing: int | None = None

    @property
    def branch_labels(self) -> list[str]:
        return self._with_missing(_ranges(self.attribute, list(self.edges)), self.missing)

    def branch(self, values: np.ndarray) -> np.ndarray:
        return _unless_missing(np.searchsorted(self.edges, values), values, self.missing)


@dataclass(frozen=True)
class Values(Split):
    """A branch for each of some rising numbers. Any other number follows the nearest."""

    numbers: tuple[float, ...]

    @property
    def branch_labels(self) -> list[str]:
        return [f"{self.column} = {self.attribute.text(value)}" for value in self.numbers]

    @property
    def n_branches(self) -> int:
        return len(self.numbers)

    def branch(self, values: np.ndarray) -> np.ndarray:
        numbers = np.array(self.numbers)
        edges = midpoint(numbers[:-1], numbers[1:])
        return _unless_missing(edges.searchsorted(values), values, None)

    def __str__(self) -> str:
        return self.column


@dataclass(frozen=True)
class Groups(Split):
    """A branch for each group of category codes. Missing values may have one more.

    >>> colour = Attribute(0, "colour", ("red", "green", "blue"))
    >>> Groups(colour, ((0, 2), (1,))).branch_labels
    ['colour in {red, blue}', 'colour = green']
    """

    groups: tuple[tuple[int, ...], ...]
    missing: int | None = None

    @classmethod
    def one_each(cls, attribute: Attribute) -> "Groups":
        """The multiway split: a branch for every declared value."""
        return cls(attribute, tuple((code,) for code in range(len(attribute.categories or ()))))

    @property
    def branch_labels(self) -> list[str]:
        texts = [", ".join(map(self.attribute.text, group)) for group in self.groups]
        labels = [
            f"{self.column} = {text}" if len(group) == 1 else f"{self.column} in {{{text}}}"
            for group, text in zip(self.groups, texts, strict=True)
        ]
        return self._with_missing(labels, self.missing)

    @property
    def n_branches(self) -> int:
        return len(self.groups) + (self.missing == len(self.groups))

    def branch(self, values: np.ndarray) -> np.ndarray:
        # An unseen value's code is -1 and we give a missing one -2, so they read the last two.
        branch_of = np.full(len(self.attribute.categories or ()) + 2, UNKNOWN)
        codes, branches = self._pairs
        branch_of[codes] = branches
        if self.missing is not None:
            branch_of[-2] = self.missing
        return branch_of[np.fmax(values, -2).astype(np.intp)]

    @cached_property
    def _pairs(self) -> np.ndarray:
        pairs = [(code, branch) for branch, group in enumerate(self.groups) for code in group]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2).T

    def __str__(self) -> str:
        multiway = self.missing is None and len(self.groups) == len(self.attribute.categories or ())
        return self.column if multiway else super().__str__()


def midpoint(low: Any, high: Any) -> Any:
    """Halfway between two numbers, or the lower one where no float lies between them."""
    middle = low * 0.5 + high * 0.5
    return np.where(middle < high, middle, low)


def number(value: float) -> str:
    """Six decimals, or six figures of a number that is very small or very large.

    >>> number(2.4499999999999997), number(1700000000.5), number(2.5e-9)
    ('2.45', '1700000000.5', '2.5e-09')
    """
    return short(value) if 0.1 <= abs(value) < 1e16 else f"{value + 0.0:g}"


def _ranges(attribute: Attribute, edges: list[float]) -> list[str]:
    column, texts = attribute.name, [attribute.text(edge) for edge in edges if edge < np.inf]
    if not texts:
        return [f"{column} is known"]
    between = [f"{low} < {column} ≤ {high}" for low, high in pairwise(texts)]
    return [f"{column} ≤ {texts[0]}", *between, f"{column} > {texts[-1]}"]


def _unless_missing(branch: np.ndarray, values: np.ndarray, missing: int | None) -> np.ndarray:
    return np.where(np.isnan(values), UNKNOWN if missing is None else missing, branch)
