"""The distance between two cases, each a sequence, a dict, a Series or a one-row table.

The distances also take NumPy arrays of many cases, and give an array of results. That is how
k-NN measures from its queries to all their candidates in one call.
"""

from collections.abc import Callable
from typing import Any

from lessonlib.base.checks import checked_pairs, column_of, is_number
from lessonlib.impurity import Score, Vector, is_many, total, worked
from lessonlib.scaling import minus, scale


def difference(x: Any, y: Any, *, nominal: bool = False) -> Score:
    """How far apart two values of one attribute are. Nominal values differ by 0 or 1."""
    if nominal or not is_number(x):
        return worked(1.0 * (x != y), lambda: "0" if x == y else "1")
    return worked(abs(1.0 * x - y), lambda: minus(x, y))


def euclidean(a: Any, b: Any, difference: Callable[..., Score] = difference) -> Score:
    """The straight-line distance: the root of the sum of squared differences."""
    gaps = of_each_attribute(difference, a, b)
    value = total(gaps**2) ** 0.5
    return worked(value, lambda: f"√({' + '.join(enclosed(gap, '()') + '²' for gap in gaps)})")


def manhattan(a: Any, b: Any, difference: Callable[..., Score] = difference) -> Score:
    """The city-block distance: the sum of absolute differences."""
    gaps = of_each_attribute(difference, a, b)
    return worked(total(gaps), lambda: " + ".join(enclosed(gap, "||") for gap in gaps))


def mixed_distance(a: Any, b: Any, like: Any = None, scaling: str = "max") -> Score:
    """The lecture's method 2: Manhattan distance, after normalising the numeric attributes.

    `like` is the training table. Without it, the numbers are taken as normalised already.
    """
    pairs = []
    for name, x, y in checked_pairs(a, b):
        if like is not None and is_number(x):
            column = column_of(like, name)
            x, y = scale(x, column, scaling), scale(y, column, scaling)
        pairs.append((x, y))
    return manhattan([x for x, _ in pairs], [y for _, y in pairs])


def of_each_attribute(difference: Callable[..., Score], a: Any, b: Any) -> Any:
    """Each attribute's difference. For many cases, one array holds them all."""
    if is_many(a, 0) and is_many(b, 0) and (is_many(a) or is_many(b)):
        return difference(a, b)
    return Vector(difference(x, y) for _, x, y in checked_pairs(a, b))


def enclosed(gap: Score, marks: str) -> str:
    return gap.working if gap.working in ("0", "1") else marks[0] + gap.working + marks[1]
