"""The limits that every family takes, and checks on the settings that only some do."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from lessonlib.estimator import require
from lessonlib.trees.grower_parts import criteria
from lessonlib.trees.grower_parts.data import Data
from lessonlib.trees.grower_parts.splits import AtLeast


@dataclass(frozen=True)
class Limits:
    """The rules for stopping early that all families share. Sizes are weights of rows."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_improvement: float = 0.0

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            require("max_depth", self.max_depth, Integral, 0)
        require("min_samples_split", self.min_samples_split, Integral, 2)
        require("min_samples_leaf", self.min_samples_leaf, Integral, 1)
        require("min_improvement", self.min_improvement, Real, 0)

    def allow(self, sizes: np.ndarray) -> bool:
        """Whether branches of these sizes divide the rows, with enough in each that has any."""
        sizes = sizes[sizes > 0]
        return len(sizes) > 1 and sizes.min() >= self.min_samples_leaf - criteria.TIE

    def no_test_reason(self) -> str:
        if self.min_samples_leaf == 1:
            return "No test divides its rows."
        return f"No test leaves enough rows a branch: min_samples_leaf is {self.min_samples_leaf}."


def fixed_tests(thresholds: Mapping[Any, float] | None, data: Data) -> dict[int, AtLeast]:
    """The test `column ≥ value` for each column, by name or position, that has a threshold."""
    if thresholds is None:
        return {}
    if not hasattr(thresholds, "items"):
        raise ValueError('Give thresholds as a dict of columns and numbers, such as {"A": 5}.')
    names = [attribute.name for attribute in data.attributes]
    tests: dict[int, AtLeast] = {}
    for key, value in thresholds.items():
        if str(key) not in names and key not in range(len(names)):
            raise ValueError(f"thresholds names no column: {key!r}. Choose from {names!r:.300}.")
        attribute = data.attributes[names.index(str(key)) if str(key) in names else int(key)]
        if attribute.categories is not None:
            raise ValueError(f"Column {key!r} is not numeric. Take it out of thresholds.")
        if not isinstance(value, Real) or not np.isfinite(float(value)):
            raise ValueError(f"The threshold for {key!r} must be a number, not {value!r}.")
        tests[attribute.index] = AtLeast(attribute, float(value))
    return tests


def require_switches(**settings: Any) -> None:
    for name, value in settings.items():
        if not isinstance(value, bool | np.bool_):
            raise ValueError(f"{name} must be True or False, not {value!r}.")


def require_probability(name: str, value: Any, most: float = 1) -> None:
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 < float(value) <= most):
        raise ValueError(f"{name} must be a number above 0 and at most {most}, not {value!r}.")
