"""Which columns are numeric and which nominal, and any table as a matrix of numbers."""

from collections.abc import Mapping
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from lessonlib.working import listed, number

DATES, DURATIONS = ("date", "datetime", "datetime64"), ("timedelta", "timedelta64")


class Attribute(NamedTuple):
    """A column of the training table."""

    index: int  # type: ignore[assignment]
    name: str
    is_numeric: bool = True
    categories: tuple[Any, ...] = ()  # a nominal column's values, in declared order
    is_ordered: bool = False  # whether that order means something, as in low < mid < high
    is_date: bool = False  # then its numbers are seconds since 1970

    def text(self, value: float) -> str:
        """An encoded value as the table had it."""
        if np.isnan(value):
            return "missing"
        if self.is_date:
            moment = np.datetime64(round(value * 1e6), "us")
            return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")
        if self.is_numeric:
            return number(value)
        return str(self.categories[int(value)]) if value >= 0 else "a value not seen in training"


class Columns:
    """The attributes of a training table. Text, booleans and Categoricals are nominal.

    A nominal value is encoded as its place in the categories, or -1 if training never met it.
    """

    def __init__(self, X: Any) -> None:
        table = as_table(X)
        self.named = isinstance(table, pd.DataFrame)
        self.names = _names(table) if self.named else [f"x{j}" for j in range(table.shape[1])]
        places = range(len(self.names))
        if _all_numbers(table):
            self.attributes = list(map(Attribute, places, self.names))
        else:
            self.attributes = list(map(_attribute, places, self.names, _each_column(table)))
        self.numeric = [attribute for attribute in self.attributes if attribute.is_numeric]

    def encode(self, X: Any, reader: str = "the model") -> np.ndarray:
        """A float matrix. It may be X itself, so do not write to it."""
        table = self._lined_up(as_table(X), reader)
        if len(self.numeric) == len(self.names) and _all_numbers(table):
            matrix = _floats(table)
        else:
            matrix = np.array(list(map(_encoded, self.attributes, _each_column(table)))).T
        if np.isinf(matrix).any():
            name = self.names[np.isinf(matrix).any(axis=0).argmax()]
            raise ValueError(f"Column {name!r} holds infinity. Give a number, or NaN if unknown.")
        return matrix

    def encode_row(self, row: Any, reader: str = "the model") -> np.ndarray:
        """A matrix of one row, given as a dict, a Series, a list or a one-row table."""
        if getattr(row, "ndim", 1) == 1 and hasattr(row, "keys"):
            row = [dict(row)]
        elif not hasattr(row, "columns"):
            row = np.array(row, dtype=object, ndmin=2)
        if len(matrix := self.encode(row, reader)) != 1:
            raise ValueError(f"Give one row, not {len(matrix)}: table.iloc[0], for example.")
        return matrix

    def _lined_up(self, table: Any, reader: str) -> Any:
        """The table with its columns in our order: by name if both sides have names."""
        if isinstance(table, np.ndarray) or not (self.named or set(table) == set(self.names)):
            if table.shape[1] != len(self.names):
                wanted = f"is expecting {len(self.names)} features as input: {self.names!r:.300}"
                raise ValueError(f"X has {table.shape[1]} features, but {reader} {wanted}")
            return table
        if (names := _names(table)) == self.names:
            return table
        missing, extra = set(self.names) - set(names), set(names) - set(self.names)
        if missing or extra:
            add = f" Add the missing {listed(map(repr, sorted(missing))):.300}." if missing else ""
            drop = f" Drop the extra {listed(map(repr, sorted(extra))):.300}." if extra else ""
            raise ValueError(f"The columns differ from those used in fit.{add}{drop}")
        return table.set_axis(names, axis=1)[self.names]


def as_table(X: Any) -> Any:
    """X as a DataFrame or a 2D array. scikit-learn's checks look for some of these messages."""
    if hasattr(type(X), "toarray"):
        raise TypeError("A sparse matrix is not supported. Convert it with X.toarray().")
    if hasattr(X, "columns") and not hasattr(X, "iloc"):  # a polars or Arrow table
        X = {name: as_column(X[name]) for name in getattr(X, "column_names", X.columns)}
    named_rows = isinstance(X, list | tuple) and X and hasattr(X[0], "keys")
    if named_rows or (isinstance(X, Mapping) and all(map(np.ndim, X.values()))):
        X = pd.DataFrame(X)
    elif not hasattr(X, "iloc"):  # as objects, a list's numbers stay numbers beside its text
        X = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if X.ndim and not len(X):
        raise ValueError("The table has no rows. Give it at least one.")
    if X.ndim != 2:
        advice = "Reshape your data: [row] for one row, or table[['name']] for one column."
        raise ValueError(f"X must be a table whose rows all have the same length. {advice}")
    if not X.shape[1]:
        raise ValueError(f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    return X


def as_column(column: Any) -> Any:
    """A column as pandas would hold it, with any declared order. It may be a one-column table."""
    if hasattr(column, "columns") and column.shape[1] == 1:
        return as_table(column).iloc[:, 0]
    if not hasattr(column, "null_count"):  # which polars and Arrow have
        return column
    values, order = np.asarray(column), getattr(getattr(column, "dtype", 0), "categories", ())
    return pd.Categorical(values, list(order)) if hasattr(order, "to_list") else values


def column_statistics(matrix: np.ndarray, moments: bool = True) -> tuple[Any, ...]:
    """Each column's least and greatest known value and, if asked, its mean and deviation."""
    matrix = np.asfortranarray(matrix) if matrix.shape[1] < 16 else matrix  # quicker to reduce
    low, high = (np.where(x == x, x, 0) for x in (np.fmin.reduce(matrix), np.fmax.reduce(matrix)))
    if not moments:
        return low, high, None, None
    n, size = np.maximum((matrix == matrix).sum(axis=0), 1), np.ldexp(0.5, np.frexp(high - low)[1])
    mean = low + np.nansum(matrix - low, axis=0) / n  # `size` keeps the squares from overflowing
    return low, high, mean, size * np.sqrt(np.nansum(((matrix - mean) / size) ** 2, axis=0) / n)


def _attribute(index: int, name: str, values: Any) -> Attribute:
    if hasattr(dtype := values.dtype, "categories"):
        return Attribute(index, name, False, tuple(dtype.categories.tolist()), bool(dtype.ordered))
    if (kind := infer_dtype(values)) == "complex":
        raise ValueError(f"Complex data not supported. Give column {name!r} real numbers.")
    if dtype.kind in "fiu" or kind in DATES + DURATIONS:
        return Attribute(index, name, is_date=kind in DATES)
    with suppress(ValueError):  # np.array([[35, "Yes"]]) turns its numbers into text
        values = values.astype(float) if dtype.kind == "U" else values
    try:
        known = set(values[~pd.isna(values)].tolist())
        numbers = {v for v in known if isinstance(v, Number) and not isinstance(v, bool)}
        if not numbers or numbers == known:
            return Attribute(index, name, bool(numbers), tuple(sorted(known - numbers)))
    except TypeError:
        raise TypeError(f"In {name!r}, each argument must be a string or a number.") from None
    mix = f"mixes numbers such as {[*numbers][0]!r} with {(known - numbers).pop()!r}"
    raise ValueError(f"Column {name!r} {mix}. Use None for a missing number, or astype(str).")


def _encoded(attribute: Attribute, values: Any) -> np.ndarray:
    """A column as floats. Dates and durations are counted in seconds."""
    name, categories = attribute.name, attribute.categories
    if not attribute.is_numeric:
        codes, distinct = pd.factorize(pd.Series(values, copy=False))
        code_of = {value: code for code, value in enumerate(categories)}
        for value in set(distinct := distinct.tolist()) - set(categories) if categories else ():
            if isinstance(value, str) != isinstance(categories[0], str):  # 1 for "1" is a slip
                change = f"held values such as {categories[0]!r:.40}, but now holds {value!r:.40}"
                raise ValueError(f"Column {name!r} {change}. Give it the same type as in fit.")
        return np.array([*(code_of.get(value, -1) for value in distinct), np.nan])[codes]
    if (kind := infer_dtype(values)) in DATES:
        values = pd.to_datetime(pd.Series(values), utc=True) - pd.Timestamp(0, tz="UTC")
    if kind in DATES + DURATIONS:
        return _floats(pd.to_timedelta(pd.Series(values)).dt.total_seconds())
    try:
        return _floats(pd.Series(values, copy=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {name!r} must hold numbers or None: {error}.") from None


def _all_numbers(table: Any) -> bool:
    dtypes = [table.dtype] if isinstance(table, np.ndarray) else table.dtypes
    return all(dtype.kind in "fiu" for dtype in dtypes)


def _floats(table: Any) -> np.ndarray:
    is_array = isinstance(table, np.ndarray)
    return np.asarray(table, float) if is_array else table.to_numpy(float, na_value=np.nan)


def _each_column(table: Any) -> Any:
    return table.T if isinstance(table, np.ndarray) else [column for _, column in table.items()]


def _names(frame: Any) -> list[str]:
    if len(set(names := [str(name) for name in frame.columns.tolist()])) < len(names):
        raise ValueError(f"Two columns are called {max(names, key=names.count)!r}. Rename one.")
    return names
