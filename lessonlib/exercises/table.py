"""A small table for a question. It needs no pandas, so the grader can make thousands a second."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from lessonlib.working import short


def as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(as_text, value))
    return value if isinstance(value, str) else short(value)


@dataclass(frozen=True)
class Table:
    """Named columns of equal length. The last is the target, where a question has one.

    `levels` gives each nominal column's values in order. `names` labels the rows.
    """

    columns: Mapping[str, Sequence[Any]]
    names: Sequence[str]
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Any) -> Self:
        """A Table from a DataFrame, with text for every nominal value."""
        if isinstance(data, cls):
            return data
        if len(data) == 0:
            raise ValueError("The table has no rows. Give it at least one.")
        if gaps := [name for name in data.columns if data[name].isna().any()]:
            raise ValueError(f"Column {gaps[0]!r} has missing values. Drop those rows.")
        columns, levels = {}, {}
        for name, column in data.items():
            columns[str(name)] = column.tolist()
            if column.dtype.kind not in "iuf":
                columns[str(name)] = [str(value) for value in column]
                used = column.astype("category").cat.remove_unused_categories()
                levels[str(name)] = [str(value) for value in used.cat.categories]
        if not data.index.is_unique:
            raise ValueError("Two rows have one name. Renumber them with reset_index(drop=True).")
        return cls(columns, [str(name) for name in data.index], levels)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column: str) -> Sequence[Any]:
        if column not in self.columns:
            raise KeyError(f"There is no column {column!r}. Choose from {list(self.columns)}.")
        return self.columns[column]

    @property
    def target(self) -> str:
        return list(self.columns)[-1]

    @property
    def attributes(self) -> list[str]:
        return list(self.columns)[:-1]

    @property
    def classes(self) -> Sequence[str]:
        if self.target not in self.levels:
            raise ValueError(f"The last column, {self.target!r}, must hold classes, not numbers.")
        return self.levels[self.target]

    def row(self, name: str) -> dict[str, Any]:
        if name not in self.names:
            raise KeyError(f"There is no row {name!r}. Choose from {list(self.names)}.")
        at = self.names.index(name)
        return {column: values[at] for column, values in self.columns.items()}

    def as_rows(self) -> list[list[str]]:
        """The headings, and then each row's name and values, as text."""
        rows = zip(self.names, *self.columns.values(), strict=True)
        return [["", *self.columns], *(list(map(as_text, row)) for row in rows)]

    def take(self, rows: Iterable[int]) -> Self:
        """The rows at these positions."""
        rows = list(rows)
        columns = {name: [values[at] for at in rows] for name, values in self.columns.items()}
        return replace(self, columns=columns, names=[self.names[at] for at in rows])

    def select(self, names: Iterable[str]) -> Self:
        return replace(self, columns={name: self[name] for name in names})

    def with_row(self, name: str, row: Mapping[str, Any]) -> Self:
        """The table with one more row, which shows "?" for whatever it lacks."""
        columns = {
            column: [*values, row.get(column, "?")] for column, values in self.columns.items()
        }
        return replace(self, columns=columns, names=[*self.names, name])
