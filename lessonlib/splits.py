"""Candidate splits of a table, counted and scored as on the lecture's slides."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lessonlib import impurity


class Threshold(NamedTuple):
    """The test `column ≥ value`. A row exactly on the threshold passes."""

    column: str
    value: float

    def holds(self, value: Any) -> Any:
        return value >= self.value

    @property
    def branch_labels(self) -> list[str]:
        return [str(self), f"{self.column} < {self.value:g}"]

    def __str__(self) -> str:
        return f"{self.column} ≥ {self.value:g}"


def count_table(table: Any, target: str, test: Threshold | str) -> Any:
    """A DataFrame's class counts in each branch. A nominal column's name splits on its values."""
    import pandas as pd

    name = test.column if isinstance(test, Threshold) else test
    if len(table) == 0:
        raise ValueError("The table has no rows. Give it at least one.")
    for column in name, target:
        if column not in table.columns:
            raise ValueError(f"There is no column {column!r}. Choose from {list(table.columns)}.")
        if table[column].isna().any():
            raise ValueError(f"Column {column!r} has missing values. Drop those rows, or use C45.")
    branch = table[name]
    if isinstance(test, Threshold):
        if not pd.api.types.is_numeric_dtype(branch):
            raise ValueError(f"{name!r} is not numeric. Split on its values, with no threshold.")
        branch = pd.Categorical.from_codes((~test.holds(branch)).astype(int), test.branch_labels)
    groups = table.groupby([pd.Categorical(branch), pd.Categorical(table[target])], observed=False)
    return groups.size().unstack().rename_axis(index=None, columns=None)


def score_splits(table: Any, target: str, thresholds: Mapping[str, float] | None = None) -> Any:
    """Every criterion's score for each threshold, or for each column if none are given."""
    import pandas as pd

    tests = [Threshold(*item) for item in (thresholds or {}).items()]
    scores = {}
    for test in tests or [column for column in table.columns if column != target]:
        split = count_table(table, target, test).to_numpy().tolist()
        chi_square = impurity.chi_square(split)
        scores[str(test)] = {
            "counts": " | ".join(", ".join(map(str, branch)) for branch in split),
            "weighted Gini": impurity.weighted_gini(split),
            "weighted entropy": impurity.weighted_entropy(split),
            "gain": impurity.information_gain(split),
            "gain ratio": impurity.gain_ratio(split),
            "χ²": chi_square.statistic,
            "p": chi_square.p_value,
        }
    return pd.DataFrame.from_dict(scores, orient="index")
