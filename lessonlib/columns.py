"""Which columns are numeric and which nominal, and any table as a matrix of numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import isinf, isnan
from numbers import Real
from typing import Any

import numpy as np

UNSEEN = -1.0
"""The code of a nominal value that training never met. A missing value is NaN."""

_TIMES = {"date": "M", "datetime": "M", "datetime64": "M", "timedelta": "m", "timedelta64": "m"}


@dataclass
class Columns:
    """The attributes of a training table. Text, booleans and Categoricals are nominal.

    >>> columns = Columns.learn([[35, "Yes"], [22, "No"]])
    >>> columns.names, columns.categories
    (['x0', 'x1'], [None, ('No', 'Yes')])
    >>> columns.encode([[37, "Yes"], [None, "Widowed"]]).tolist()
    [[37.0, 1.0], [nan, -1.0]]
    """

    names: list[str]
    categories: list[tuple[Any, ...] | None]  # None if numeric, else the values in declared order
    named: bool = False  # whether the names came with the table
    dates: tuple[int, ...] = ()  # the places of the numeric columns that hold dates

    @classmethod
    def learn(cls, X: Any) -> Columns:
        """The columns of an array, a list of rows or a DataFrame."""
        table = as_table(X)
        if isinstance(table, np.ndarray):
            names = [f"x{j}" for j in range(table.shape[1])]
            if table.dtype.kind in "fiu":
                return cls(names, [None] * len(names))
            cells = dict(enumerate(table.T))
        else:
            names = _names(table)
            cells = {
                j: dtype if hasattr(dtype, "categories") else table[label].array
                for j, (label, dtype) in enumerate(table.dtypes.items())
                if dtype.kind not in "fiu"
            }
        categories = [
            _categories(name, cells[j]) if j in cells else None for j, name in enumerate(names)
        ]
        dates = tuple(j for j in cells if categories[j] is None and _kind(cells[j]) == "M")
        return cls(names, categories, not isinstance(table, np.ndarray), dates)

    def encode(self, X: Any, reader: str = "the model") -> np.ndarray:
        """A float matrix, with nominal values as codes. It may be X itself: do not write to it."""
        table = self._lined_up(as_table(X), reader)
        is_array = isinstance(table, np.ndarray)
        if self.categories.count(None) == len(self.names) and all(
            dtype.kind in "fiu" for dtype in ([table.dtype] if is_array else table.dtypes)
        ):
            matrix = table.astype(float, copy=False) if is_array else _floats(table)
        else:
            matrix = np.empty(table.shape, order="F")
            cells = table.T if is_array else (column.array for _, column in table.items())
            for j, values in enumerate(cells):
                name, known = self.names[j], self.categories[j]
                matrix[:, j] = (
                    _numbers(name, values) if known is None else _codes(name, values, known)
                )
        if np.isinf(matrix).any():
            name = self.names[np.isinf(matrix).any(axis=0).argmax()]
            raise ValueError(f"Column {name!r} holds infinity. Give a number, or NaN if unknown.")
        return matrix

    def encode_row(self, row: Any, reader: str = "the model") -> np.ndarray:
        """One row, given as a dict, a Series, a list or a one-row table."""
        if getattr(row, "ndim", 1) == 1 and hasattr(row, "keys"):
            cells = dict(row)
            fits = len(cells) == len(self.names) and all(name in cells for name in self.names)
            if fits and (plain := self._plain([cells[name] for name in self.names])):
                return np.array(plain)
            row = [cells]
        elif (values := np.asarray(row, dtype=object)).ndim < 2:
            if plain := self._plain(values.ravel().tolist()):
                return np.array(plain)
            row = values.reshape(1, -1)
        matrix = self.encode(row, reader)
        if len(matrix) != 1:
            raise ValueError(f"Give one row, not {len(matrix)}: table.iloc[0], for example.")
        return matrix[0]

    def _plain(self, values: list[Any]) -> list[float] | None:
        """A short cut for a row of nothing but numbers, known text and gaps, each in its place."""
        codes: list[float] = []
        for value, known in zip(values, self.categories, strict=False):
            if value is None or (isinstance(value, float) and isnan(value)):
                codes.append(np.nan)
            elif known is None and isinstance(value, float | int | np.int64) and not isinf(value):
                codes.append(float(value))
            elif known and isinstance(value, str) and value in known:
                codes.append(float(known.index(value)))
        return codes if len(codes) == len(values) == len(self.names) else None

    def _lined_up(self, table: Any, reader: str) -> Any:
        """The table with its columns in our order: by name if both sides have names."""
        if isinstance(table, np.ndarray) or not (self.named or set(table) == set(self.names)):
            if table.shape[1] != len(self.names):
                raise ValueError(
                    f"X has {table.shape[1]} features, but {reader} is expecting {len(self.names)}"
                    f" features as input. Give a value for each of {_listed(self.names)}."
                )
            return table
        names = _names(table)
        if names == self.names:
            return table
        place, ours = {name: j for j, name in enumerate(names)}, set(self.names)
        changes = []
        if missing := [name for name in self.names if name not in place]:
            changes.append(f"Add the missing {_listed(missing)}.")
        if extra := [name for name in names if name not in ours]:
            changes.append(f"Drop the extra {_listed(extra)}.")
        if changes:
            raise ValueError(" ".join(["The columns differ from those used in fit.", *changes]))
        return table.iloc[:, [place[name] for name in self.names]]


def as_table(X: Any) -> Any:
    """X as a DataFrame or a two-dimensional array, with at least one row and one column."""
    if hasattr(type(X), "toarray"):
        raise TypeError("A sparse matrix is not supported. Convert it with X.toarray().")
    named_rows = isinstance(X, list | tuple) and X and hasattr(X[0], "keys")
    if named_rows or (isinstance(X, Mapping) and all(map(np.ndim, X.values()))):
        import pandas as pd

        X = pd.DataFrame(X)
    elif not hasattr(X, "iloc"):  # as objects, a list's numbers stay numbers beside its text
        X = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if X.ndim and not len(X):
        raise ValueError("The table has no rows. Give it at least one.")
    if X.ndim != 2:
        raise ValueError(
            "X must be a table whose rows all have the same length. Reshape your data:"
            " [row] for one row, or table[['name']] for one column."
        )
    if not X.shape[1]:
        raise ValueError(
            f"The table has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required."
            " Give it a column."
        )
    return X


def _names(frame: Any) -> list[str]:
    names = [str(name) for name in frame.columns.tolist()]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"Two columns are called {twice!r}. Rename or drop one.")
    return names


def _categories(name: str, values: Any) -> tuple[Any, ...] | None:
    import pandas as pd

    if hasattr(values, "categories"):
        return tuple(values.categories.tolist())
    if _kind(values) in "mM":
        return None
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported. Give column {name!r} real numbers.")
    try:
        distinct = np.asarray(pd.factorize(values)[1]).tolist()
        if values.dtype.kind == "U" and all(map(_reads_as_number, distinct)):
            return None  # np.array([[35, "Yes"]]) turns its numbers into text
        numbers = [value for value in distinct if _is_number(value)]
        if numbers and len(numbers) == len(distinct):
            return None
        if numbers:
            other = next(value for value in distinct if not _is_number(value))
            raise ValueError(
                f"Column {name!r} mixes numbers such as {numbers[0]!r} with {other!r}. Use None"
                " for a missing number, or make the whole column text with astype(str)."
            )
        return tuple(sorted(distinct))
    except TypeError:
        raise TypeError(
            f"In column {name!r}, each argument must be a string, a boolean or a number,"
            " and all of one kind."
        ) from None


def _kind(values: Any) -> str:
    """NumPy's letter for a column's type: "M" for dates and "m" for durations, even as objects."""
    import pandas as pd

    if values.dtype.kind != "O":
        return values.dtype.kind
    return _TIMES.get(pd.api.types.infer_dtype(np.asarray(values)), "O")


def _is_number(value: Any) -> bool:
    """Decimals count, although they are not registered as Real. Booleans do not."""
    return (isinstance(value, Real) or hasattr(value, "is_finite")) and not isinstance(value, bool)


def _reads_as_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _floats(values: Any) -> np.ndarray:
    return values.to_numpy(dtype=float, na_value=np.nan)


def _numbers(name: str, values: Any) -> np.ndarray:
    """A numeric column as floats. Dates and durations are counted in seconds."""
    import pandas as pd

    kind = _kind(values)
    if kind in "fiu":
        return values if isinstance(values, np.ndarray) else _floats(values)
    if kind == "M":
        values = pd.to_datetime(pd.Series(values), utc=True) - pd.Timestamp(0, tz="UTC")
    if kind in "mM":
        return _floats(pd.to_timedelta(pd.Series(values)).dt.total_seconds())
    cells = np.where(pd.isna(values), np.nan, np.asarray(values, dtype=object))
    try:
        return cells.astype(float)
    except (TypeError, ValueError):
        wrong = next(cell for cell in cells if not _reads_as_number(cell))
        raise ValueError(
            f"Column {name!r} is numeric, but holds {wrong!r:.40}. Give a number, or None."
        ) from None


def _codes(name: str, values: Any, categories: tuple[Any, ...]) -> np.ndarray:
    import pandas as pd

    if hasattr(values, "categories"):
        codes, distinct = values.codes, values.categories
    else:
        codes, distinct = pd.factorize(values)
    code_of = {value: code for code, value in enumerate(categories)}
    distinct = distinct.tolist()
    ours = [code_of.get(value, UNSEEN) for value in distinct]
    if UNSEEN in ours:  # 1 for "1", or "True" for True, is a slip and not a new category
        is_text = {isinstance(value, str) for value in categories}
        for value in distinct if categories else ():
            if isinstance(value, str) not in is_text:
                raise ValueError(
                    f"Column {name!r} held values such as {categories[0]!r:.40} in fit, but now"
                    f" holds {value!r:.40}. Give it the same type as before."
                )
    return np.array([*ours, np.nan])[codes]  # pandas codes a missing value as -1: the last entry


def _listed(names: Iterable[str]) -> str:
    return f"{', '.join(map(repr, names)):.300}"
