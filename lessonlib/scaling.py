"""Normalisation: putting attributes on one scale, so that none outweighs the rest.

Every method is `(value - origin) / unit`, with both learnt from the training rows only.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import fsum, isfinite, sqrt
from typing import TYPE_CHECKING, Any

from lessonlib.working import Worked, short

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

METHODS = ("none", "max", "minmax", "zscore")


def origin_and_unit(method: str, low: Any, high: Any, mean: Any, deviation: Any) -> tuple[Any, Any]:
    """What a method subtracts, and what it divides by: for one column, or arrays for many."""
    if method == "none":
        origin, unit = 0, 1
    elif method == "max":  # the largest size, so that negative values keep their order
        origin, unit = 0, high * (high >= -low) - low * (high < -low)
    elif method == "minmax":
        origin, unit = low, high - low
    elif method == "zscore":
        origin, unit = mean, deviation * (high > low)
    else:
        raise ValueError(f"There is no scaling {method!r}. Choose from {', '.join(METHODS)}.")
    return origin, unit + (unit == 0)  # a constant column has no spread, so it is divided by 1


def scale(value: float, column: Iterable[float], method: str = "minmax") -> Worked:
    """One value, normalised against a training column.

    The z-score uses the population standard deviation, which divides by n.

    >>> ages = [35, 22, 63, 59, 25]
    >>> scale(37, ages, "max").working, scale(37, ages, "minmax").working
    ('37/63', '(37 − 22)/(63 − 22)')
    >>> scale(7, [2, 4, 4, 4, 5, 5, 7, 9], "zscore")
    1.0
    """
    if not hasattr(value, "__float__"):
        raise ValueError(f"Only a number can be normalised, not {value!r:.40}.")
    known = _known_numbers(column)
    low, high, mean = min(known), max(known), fsum(known) / len(known)
    deviation = sqrt(fsum((x - mean) ** 2 for x in known) / len(known))
    origin, unit = origin_and_unit(method, low, high, mean, deviation)
    spread = f"({minus(high, low)})" if method == "minmax" and high > low else short(unit)
    shifted = short(value) if method in ("none", "max") else f"({minus(value, origin)})"
    return Worked((value - origin) / unit, shifted if method == "none" else f"{shifted}/{spread}")


def normalise(
    table: pd.DataFrame, method: str = "minmax", like: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A table with its numeric columns normalised. Give a new case the training table as `like`.

    >>> from lessonlib.datasets import customers, david
    >>> normalise(david(), "max", like=customers()).round(2).to_dict("records")
    [{'age': 0.59, 'income': 0.25, 'cards': 0.5, 'married': 'Yes'}]
    """
    import pandas as pd

    from lessonlib.columns import Columns

    if not isinstance(table, pd.DataFrame) or not isinstance(like, pd.DataFrame | None):
        raise ValueError("Give normalise a DataFrame. For one row, use table.iloc[[0]].")
    training = table if like is None else like
    if absent := [name for name in table.columns if name not in training.columns]:
        raise ValueError(f"The table given as `like` has no column {absent[0]!r}. Drop it.")
    columns = Columns.learn(training[table.columns])
    matrix = columns.encode(training[table.columns])
    origin, unit = learn_scaling(matrix, method, *extremes(matrix))
    scaled, result = (columns.encode(table) - origin) / unit, table.copy()
    for j, categories in enumerate(columns.categories):
        if categories is None:
            result.isetitem(j, scaled[:, j])
    return result


def learn_scaling(
    matrix: np.ndarray, method: str, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The origin and unit of every column of a matrix with these extremes."""
    import numpy as np

    mean = deviation = None
    if method == "zscore":
        known = np.maximum((matrix == matrix).sum(axis=0), 1)
        mean = low + np.nansum(matrix - low, axis=0) / known
        size = np.ldexp(0.5, np.frexp(high - low)[1])  # a power of 2 that keeps squares in range
        deviation = size * np.sqrt(np.nansum(((matrix - mean) / size) ** 2, axis=0) / known)
    origin, unit = origin_and_unit(method, low, high, mean, deviation)
    return origin + np.zeros(len(low)), unit + np.zeros(len(low))


def extremes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's lowest and highest known value, or 0 where it has none."""
    import numpy as np

    if matrix.shape[1] < 16:  # NumPy is slow to run down the columns of narrow rows
        matrix = np.asfortranarray(matrix)
    low, high = np.fmin.reduce(matrix), np.fmax.reduce(matrix)
    return np.where(low == low, low, 0.0), np.where(high == high, high, 0.0)


def minus(a: float, b: float) -> str:
    """A subtraction as one would write it."""
    return f"{short(a)} − ({short(b)})" if b < 0 else f"{short(a)} − {short(b)}"


def is_missing(value: Any) -> bool:
    """True of None, NaN and pandas' NA, which alone do not plainly equal themselves."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True


def _known_numbers(column: Iterable[float]) -> list[float]:
    try:
        known = [float(x) for x in column if not is_missing(x)]
    except (TypeError, ValueError):
        known = []
    if not known or not all(map(isfinite, known)):
        raise ValueError("Give a training column of finite numbers, such as [35, 22, 63].")
    return known
