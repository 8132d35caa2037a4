"""Candidate splits of a table, counted and scored as on the lecture's slides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from lessonlib import impurity

if TYPE_CHECKING:
    import pandas as pd


class Threshold(NamedTuple):
    """The test `column ≥ value`. A row exactly on the threshold passes."""

    column: str
    value: float

    def holds(self, value: Any) -> Any:
        return value >= self.value

    def branch_names(self) -> list[str]:
        return [str(self), f"{self.column} < {self.value:g}"]

    def __str__(self) -> str:
        return f"{self.column} ≥ {self.value:g}"


def count_table(table: pd.DataFrame, target: str, test: Threshold | str) -> pd.DataFrame:
    """Class counts with a row for each branch. A nominal column's name splits on its values."""
    import pandas as pd

    name = test.column if isinstance(test, Threshold) else test
    _check_columns(table, [name, target])
    branch = table[name]
    if isinstance(test, Threshold):
        if not pd.api.types.is_numeric_dtype(branch):
            raise ValueError(f"{name!r} is not numeric. Split on its values, with no threshold.")
        fails = (~test.holds(branch)).astype(int)
        branch = pd.Categorical.from_codes(fails, test.branch_names())
    branches, classes = pd.Categorical(branch), pd.Categorical(table[target])
    counts = table.groupby([branches, classes], observed=False).size().unstack()
    return counts.rename_axis(index=None, columns=None)


def score_splits(
    table: pd.DataFrame, target: str, thresholds: Mapping[str, float] | None = None
) -> pd.DataFrame:
    """Every criterion's score for each threshold, or for each column if none are given."""
    import pandas as pd

    tests: list[Threshold | str] = (
        [Threshold(*item) for item in thresholds.items()]
        if thresholds
        else [column for column in table.columns if column != target]
    )
    scores = {}
    for test in tests:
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


def _check_columns(table: pd.DataFrame, names: Sequence[str]) -> None:
    if len(table) == 0:
        raise ValueError("The table has no rows. Give it at least one.")
    for name in names:
        if name not in table.columns:
            raise ValueError(f"There is no column {name!r}. Choose from {list(table.columns)}.")
        if table[name].isna().any():
            raise ValueError(f"Column {name!r} has missing values. Drop those rows, or use C45.")
