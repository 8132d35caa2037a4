"""Normalisation: putting attributes on one scale, so that none outweighs the rest.

Every method is `(value - origin) / unit`, with both learnt from the training rows only.
"""

from math import fsum, sqrt
from typing import Any

from lessonlib.base.checks import known_numbers
from lessonlib.working import Worked, short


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
        raise ValueError(f"There is no scaling {method!r}. Choose from none, max, minmax, zscore.")
    return origin, unit + (unit == 0)  # a constant column has no spread, so it is divided by 1


def scale(value: float, column: Any, method: str = "minmax") -> Worked:
    """One value, normalised against a training column. The z-score's deviation divides by n."""
    if not hasattr(value, "__float__"):
        raise ValueError(f"Only a number can be normalised, not {value!r:.40}.")
    known = known_numbers(column)
    low, high, mean = min(known), max(known), fsum(known) / len(known)
    deviation = sqrt(fsum((x - mean) ** 2 for x in known) / len(known))
    origin, unit = origin_and_unit(method, low, high, mean, deviation)
    spread = f"({minus(high, low)})" if method == "minmax" and high > low else short(unit)
    shifted = short(value) if method in ("none", "max") else f"({minus(value, origin)})"
    return Worked((value - origin) / unit, shifted if method == "none" else f"{shifted}/{spread}")


def normalise(table: Any, method: str = "minmax", like: Any = None) -> Any:
    """A DataFrame with its numeric columns normalised. For a new case, `like` is the training."""
    from lessonlib.base.columns import Columns, column_statistics  # these load pandas

    like = table if like is None else like
    if not (hasattr(table, "isetitem") and hasattr(like, "isetitem")):
        raise ValueError("Give normalise a DataFrame. For one row, use table.iloc[[0]].")
    if absent := [name for name in table.columns if name not in like.columns]:
        raise ValueError(f"The table given as `like` has no column {absent[0]!r}. Drop it.")
    columns = Columns(training := like[table.columns])
    origin, unit = origin_and_unit(method, *column_statistics(columns.encode(training)))
    scaled, result = (columns.encode(table) - origin) / unit, table.copy()
    for attribute in columns.numeric:
        result.isetitem(attribute.index, scaled[:, attribute.index])
    return result


def minus(a: float, b: float) -> str:
    """A subtraction as one would write it."""
    return f"{short(a)} − ({short(b)})" if b < 0 else f"{short(a)} − {short(b)}"
