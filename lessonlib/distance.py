"""The distance between two cases, each a sequence, a dict, a Series or a one-row table."""

from __future__ import annotations

from collections.abc import Iterator
from math import fsum, sqrt
from numbers import Number
from typing import Any

from lessonlib.scaling import is_missing, minus, scale
from lessonlib.working import Worked


def difference(x: Any, y: Any) -> Worked:
    """How far apart two values of one attribute are. Nominal values differ by 0 or 1.

    >>> difference(35, 41), difference("Yes", "No"), difference(True, True)
    (6.0, 1.0, 0.0)
    """
    if _is_numeric(x):
        return Worked(abs(float(x) - float(y)), minus(x, y))
    return Worked(0, "0") if x == y else Worked(1, "1")


def euclidean(a: Any, b: Any) -> Worked:
    """The straight-line distance: the root of the sum of squared differences.

    >>> distance = euclidean([35, 95, 3], [41, 215, 2])
    >>> distance.working, round(distance, 3)
    ('√((35 − 41)² + (95 − 215)² + (3 − 2)²)', 120.154)
    """
    gaps = [difference(x, y) for _, x, y in _pairs(a, b)]
    terms = [_enclosed(gap, "(", ")") + "²" for gap in gaps]
    return Worked(sqrt(fsum(gap**2 for gap in gaps)), f"√({' + '.join(terms)})")


def manhattan(a: Any, b: Any) -> Worked:
    """The city-block distance: the sum of absolute differences.

    >>> manhattan([35, "Yes"], [41, "No"]).working
    '|35 − 41| + 1'
    """
    gaps = [difference(x, y) for _, x, y in _pairs(a, b)]
    return Worked(fsum(gaps), " + ".join(_enclosed(gap, "|", "|") for gap in gaps))


def mixed_distance(a: Any, b: Any, like: Any = None, scaling: str = "max") -> Worked:
    """The lecture's method 2: Manhattan distance, after normalising the numeric attributes.

    `like` is the training table: a DataFrame, a dict of columns or a list of rows.
    Without it, the numbers are taken as normalised already.

    >>> table = [["Yes", 35, 3], ["No", 200, 1], ["No", 40, 4]]
    >>> distance = mixed_distance(["Yes", 50, 2], table[0], like=table)
    >>> distance.working, round(distance, 3)
    ('0 + |0.25 − 0.175| + |0.5 − 0.75|', 0.325)
    """
    first, second = [], []
    for name, x, y in _pairs(a, b):
        if like is not None and _is_numeric(x):
            column = _column(like, name)
            x, y = scale(x, column, scaling), scale(y, column, scaling)
        first.append(x)
        second.append(y)
    return manhattan(first, second)


def _is_numeric(value: Any) -> bool:
    return isinstance(value, int | float | Number) and not isinstance(value, bool)


def _enclosed(gap: Worked, left: str, right: str) -> str:
    return gap.working if gap.working in ("0", "1") else f"{left}{gap.working}{right}"


def _pairs(a: Any, b: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each attribute with its two values, matched by name if both cases have names."""
    first, second = _case(a), _case(b)
    if hasattr(a, "keys") and hasattr(b, "keys"):
        if unshared := sorted(map(str, first.keys() ^ second.keys())):
            raise ValueError(f"Only one case has {', '.join(unshared)}. Give both the same ones.")
    elif len(first) != len(second):
        raise ValueError(
            f"One case has {len(first)} values and the other {len(second)}. Give both the same."
        )
    elif hasattr(b, "keys"):
        first = dict(zip(second, first.values(), strict=True))
    else:
        second = dict(zip(first, second.values(), strict=True))
    for name, x in first.items():
        y = second[name]
        if is_missing(x) or is_missing(y):
            raise ValueError(f"Attribute {name!r} is missing. Fill it in, or use KNNClassifier.")
        if _is_numeric(x) != _is_numeric(y):
            raise ValueError(f"Attribute {name!r} is {x!r} and {y!r}. Give two numbers, or none.")
        yield name, x, y


def _case(case: Any) -> dict[Any, Any]:
    if hasattr(case, "columns") and len(case) == 1:
        case = case.iloc[0]
    if isinstance(case, str) or getattr(case, "ndim", 1) != 1 or not hasattr(case, "__len__"):
        raise ValueError("Give each case as one row of values, such as [35, 95, 3].")
    if not len(case):
        raise ValueError("The case has no attributes. Give it at least one value.")
    return dict(case.items() if hasattr(case, "keys") else enumerate(case))


def _column(table: Any, name: Any) -> Any:
    try:
        return table[name] if hasattr(table, "keys") else [row[name] for row in table]
    except (LookupError, TypeError):
        raise ValueError(
            f"The table given as `like` has no column {name!r}. Name the cases' attributes as"
            " the table does, or give both as plain lists."
        ) from None
