"""The two ways of scoring a split, and the lecture's 16 flowers, as the explorers need them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lessonlib import datasets, impurity
from lessonlib.splits import Threshold
from lessonlib.working import Worked

FLOWERS = datasets.flowers()
CLASSES = list(FLOWERS["E"].cat.categories)
TESTS = {name: Threshold(name, value) for name, value in datasets.FLOWER_THRESHOLDS.items()}
VALUES = {name: FLOWERS[name].to_numpy() for name in TESTS}
CODES = FLOWERS["E"].cat.codes.to_numpy()
EVERY_ROW = np.arange(len(FLOWERS))


class Criterion(NamedTuple):
    impurity_name: str
    impurity: Callable[..., Worked]
    score_name: str
    score: Callable[..., Worked]
    best: Callable  # min or max
    ceiling: float  # the most that two classes can score


CRITERIA = {
    "gini": Criterion("Gini", impurity.gini, "weighted Gini", impurity.weighted_gini, min, 0.5),
    "entropy": Criterion("entropy", impurity.entropy, "gain", impurity.information_gain, max, 1),
}


def criterion_called(name: str) -> Criterion:
    if name not in CRITERIA:
        raise ValueError(f"There is no criterion {name!r}. Choose from {list(CRITERIA)}.")
    return CRITERIA[name]


def class_counts(rows: np.ndarray) -> list[int]:
    return np.bincount(CODES[rows], minlength=len(CLASSES)).tolist()


def branches(test: Threshold, rows: np.ndarray = EVERY_ROW) -> list[np.ndarray]:
    """The rows for which the test holds, and those for which it fails."""
    holds = test.holds(VALUES[test.column][rows])
    return [rows[holds], rows[~holds]]


def split_counts(test: Threshold, rows: np.ndarray = EVERY_ROW) -> list[list[int]]:
    return [class_counts(branch) for branch in branches(test, rows)]
