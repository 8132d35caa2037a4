"""Checks on the counts and cases that people type, kept apart so that the formulas stay plain."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from math import inf, isfinite
from numbers import Number
from typing import Any


def checked_counts(counts: Any, may_be_empty: bool = False) -> list[float]:
    """A node's class counts as a list. Takes a list, array, Series or Counter."""
    numbers = None
    with suppress(TypeError, ValueError):
        numbers = list(map(float, counts.values() if isinstance(counts, Mapping) else counts))
    if numbers is None or isinstance(counts, str):
        raise ValueError(f"Give one count for each class, as in [8, 4], not {counts!r:.60}.")
    if wrong := [number for number in numbers if not 0 <= number < inf]:
        raise ValueError(f"A count must be zero or more, and finite. Change {wrong[0]:g}.")
    if not (may_be_empty or any(numbers)):
        raise ValueError("There are no rows. Give at least one count above zero.")
    return numbers


def checked_split(split: Any) -> list[list[float]]:
    """A split's counts, less any empty branch. Takes lists, Counters, an array or a DataFrame."""
    rows = split.to_numpy() if hasattr(split, "to_numpy") else split
    if not isinstance(rows, Collection) or not all(isinstance(row, Collection) for row in rows):
        raise ValueError("Give one row of class counts for each branch, as in [[0, 6], [8, 2]].")
    if all(isinstance(row, Mapping) for row in rows):
        classes = dict.fromkeys(label for row in rows for label in row)
        rows = [[row.get(label, 0) for label in classes] for row in rows]
    branches = [checked_counts(row, may_be_empty=True) for row in rows]
    if len({len(branch) for branch in branches}) > 1:
        raise ValueError("Give every branch a count for every class, with 0 where it has none.")
    return [branch for branch in branches if any(branch)] or [checked_counts([])]


def checked_pairs(a: Any, b: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each attribute with its two values, matched by name if both cases have names."""
    (a_names, a), (b_names, b) = _case(a), _case(b)
    if a_names and b_names and (unshared := sorted(map(str, set(a_names) ^ set(b_names)))):
        raise ValueError(f"Only one case has {', '.join(unshared)}. Give both the same ones.")
    if len(a) != len(b):
        raise ValueError(f"One case has {len(a)} values and the other {len(b)}. Make them equal.")
    names = a_names or b_names or range(len(a))
    second = dict(zip(b_names or names, b, strict=True))
    for name, x, y in zip(names, a, [second[name] for name in names], strict=True):
        if is_missing(x) or is_missing(y):
            raise ValueError(f"Attribute {name!r} is missing. Fill it in, or use KNNClassifier.")
        if is_number(x) != is_number(y):
            raise ValueError(f"Attribute {name!r} is {x!r} and {y!r}. Give two numbers, or none.")
        yield (name, float(x), float(y)) if is_number(x) else (name, x, y)


def _case(case: Any) -> tuple[list[Any], list[Any]]:
    """The names of a case's attributes, if it has any, and its values."""
    if hasattr(case, "columns") and len(case) == 1:
        case = {name: list(case[name])[0] for name in case.columns}
    if isinstance(case, str) or not hasattr(case, "__len__") or getattr(case, "shape", ())[1:]:
        raise ValueError("Give each case as one row of values, such as [35, 95, 3].")
    if not len(case):
        raise ValueError("The case has no attributes. Give it at least one value.")
    names = list(case.keys()) if hasattr(case, "keys") else []
    return names, [case[name] for name in names] or list(case)


def column_of(table: Any, name: Any) -> Any:
    with suppress(LookupError, TypeError):
        is_named = hasattr(table, "keys") or hasattr(table, "columns")
        return table[name] if is_named else [row[name] for row in table]
    raise ValueError(f"The table `like` has no column {name!r}. Name the attributes as it does.")


def known_numbers(column: Any) -> list[float]:
    with suppress(TypeError, ValueError):
        if (known := [float(x) for x in column if not is_missing(x)]) and all(map(isfinite, known)):
            return known
    raise ValueError("Give a training column of finite numbers, such as [35, 22, 63].")


def is_number(value: Any) -> bool:
    """True of a number or an array of numbers. Booleans are nominal."""
    if hasattr(value, "dtype"):
        return value.dtype.kind in "fiu"
    return isinstance(value, int | float | Number) and not isinstance(value, bool)


def is_missing(value: Any) -> bool:
    """True of None, and of NaN and pandas' NA, which are not plainly equal to themselves."""
    return value is None or str(value == value) != "True"
