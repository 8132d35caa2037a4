"""Checks on class counts, kept apart so that the formulas in `impurity` stay plain."""

from collections.abc import Collection, Mapping
from math import inf
from typing import Any

Counts = Collection[float]
Split = Collection[Counts]


def checked_counts(counts: Counts) -> list[float]:
    """A node's class counts as a list. Takes a list, array, Series or Counter."""
    numbers = _numbers(counts)
    if not any(numbers):
        raise ValueError("The node has no rows. Give at least one count above zero.")
    return numbers


def checked_split(split: Split) -> list[list[float]]:
    """A split's counts, less any empty branch. Takes lists, an array or a DataFrame."""
    rows: Any = split.to_numpy() if hasattr(split, "to_numpy") else split
    if not isinstance(rows, Collection) or not all(isinstance(row, Collection) for row in rows):
        raise ValueError("Give one row of class counts for each branch, as in [[0, 6], [8, 2]].")
    if len(rows) and all(isinstance(row, Mapping) for row in rows):
        classes = dict.fromkeys(label for row in rows for label in row)
        rows = [[row.get(label, 0) for label in classes] for row in rows]
    branches = [_numbers(row) for row in rows]
    if len({len(branch) for branch in branches}) > 1:
        raise ValueError("Give every branch a count for every class, with 0 where it has none.")
    if not any(map(any, branches)):
        raise ValueError("The table has no rows. Give at least one count above zero.")
    return [branch for branch in branches if any(branch)]


def _numbers(counts: Any) -> list[float]:
    values = counts.values() if isinstance(counts, Mapping) else counts
    try:
        if isinstance(values, str):
            raise TypeError
        numbers = [float(count) for count in values]
    except (TypeError, ValueError):
        raise ValueError(
            f"Give one count for each class, as in [8, 4], not {counts!r:.60}."
        ) from None
    for number in numbers:
        if not 0 <= number < inf:
            raise ValueError(f"A count must be zero or more, and finite. Change {number:g}.")
    return numbers
