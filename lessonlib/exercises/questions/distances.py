"""Questions on the distance between two cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum, inf, sqrt
from typing import Any, Self

from lessonlib.distance import difference
from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, best_of, lowest
from lessonlib.exercises.questions import made_up, rare
from lessonlib.exercises.questions.cases import (
    METRIC_HINTS,
    METRIC_MISTAKES,
    SCALINGS,
    NewCase,
)
from lessonlib.exercises.steps import AnyOf, Number, Numbers, Step
from lessonlib.exercises.table import Table
from lessonlib.working import Worked, listed, short


def _added(gaps: Sequence[float]) -> Worked:
    return Worked(fsum(gaps), " + ".join(map(short, gaps)))


@dataclass
class Distance(Question):
    """The Euclidean and Manhattan distances between the two rows of a numeric table."""

    table: Table
    decimals: int = 2

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("age", "income", "visits", "response"),
    ) -> Self:
        drawn, _ = made_up.customers(dice, 4, columns, table)
        pair = drawn.select(drawn.attributes).take(dice.sample(range(4), 2))
        return cls(replace(pair, names=drawn.names[:2]))

    def prompt(self) -> list[str | Table]:
        return [
            "How far apart are {} and {}? Use the raw values.".format(*self.table.names),
            self.table,
        ]

    def steps(self) -> list[Step]:
        gaps = tuple(difference(*column) for column in self.table.columns.values())
        columns = self.table.columns.values()
        signed = [tuple(sign * (a - b) for a, b in columns) for sign in (1, -1)]
        return [
            Numbers(
                "differences",
                "the absolute difference in each column",
                lambda: tuple(Worked(gap, f"|{gap.working}|") for gap in gaps),
                labels=list(self.table.columns),
                bounds=(0, inf),
                decimals=0 if all(gap.is_integer() for gap in gaps) else self.decimals,
                hint="Subtract one row from the other, column by column, and drop the signs.",
                mistakes={known.SIGNS_KEPT: lambda: AnyOf(d for d in signed if min(d) < 0)},
                rare=lambda: [(known.VALUES_ADDED, tuple(map(sum, columns)))],
            ),
            Number(
                "squares",
                "the sum of the squared differences",
                lambda d: Worked(sum(x**2 for x in d), " + ".join(f"{short(x)}²" for x in d)),
                by_hand=lambda keep, d: keep.sum(x**2 for x in d),
                uses=["differences"],
                bounds=(0, inf),
                decimals=self.decimals,
                hint="Square each difference, then add.",
                mistakes={
                    known.NOT_SQUARED_DIFFERENCES: sum,
                    known.DOUBLED: lambda d: 2 * sum(d),
                    known.SUM_SQUARED: lambda d: AnyOf([sum(d) ** 2, sum(signed[0]) ** 2]),
                    known.COLUMN_LEFT_OUT: lambda d: AnyOf(
                        sum(x**2 for x in d) - g**2 for g in d if g
                    ),
                },
                rare=rare.in_squares,
            ),
            Number(
                "euclidean",
                "the Euclidean distance",
                lambda squares, _: Worked(sqrt(squares), f"√{short(squares)}"),
                uses=["squares", "differences"],
                bounds=(0, inf),
                decimals=self.decimals,
                hint="Take the square root of the sum of squares.",
                mistakes={
                    known.NO_ROOT: lambda squares, _: squares,
                    known.NOT_SQUARED_DIFFERENCES: lambda _, d: sum(d),
                },
                rare=lambda squares, _: rare.in_root(squares),
            ),
            Number(
                "manhattan",
                "the Manhattan distance",
                _added,
                uses=["differences"],
                bounds=(0, inf),
                decimals=self.decimals,
                hint=METRIC_HINTS["manhattan"],
                mistakes={
                    **METRIC_MISTAKES["manhattan"],
                    known.SIGNS_ADDED: lambda _: AnyOf(sum(d) for d in signed if min(d) < 0),
                },
                rare=rare.in_sum,
            ),
        ]


@dataclass
class MixedDistance(NewCase):
    """The lecture's method 2, term by term, from the new case to each of some rows."""

    rows: Sequence[str]
    decimals: int = 3

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("married", "region", "age", "income", "response"),
    ) -> Self:
        drawn, new = made_up.customers(dice, 5, columns, table)
        return cls(drawn, new, drawn.names[:3])

    def prompt(self) -> list[str | Table]:
        return [
            f"Find the distance from {self.who} to {listed(self.rows)} by method 2: a "
            "nominal attribute adds 0 if the values match and 1 if not, and a numeric one adds "
            f"its absolute normalised difference. {SCALINGS['max']}",
            self.shown().select(self.table.attributes),
        ]

    def misread(self, slips: Sequence[Slip]) -> int:
        rows, slack = {f"terms_{step_name(row)}": row for row in self.rows}, 2 * 10**-self.decimals
        columns: dict[str, Any] = {slip.label: {} for slip in slips}
        for line, column, gap, _ in slips:
            columns[column][rows[line]] = (gap - slack, gap + slack)
        return sum(self.cells_in_column(column, "max", gaps) for column, gaps in columns.items())

    def steps(self) -> list[Step]:
        terms: list[Step] = [
            Numbers(
                f"terms_{step_name(row)}",
                f"each attribute's term for {row}",
                lambda row=row: self.gaps(row, "max"),
                by_hand=lambda keep, row=row: tuple(
                    map(abs, self.signed_gaps(row, "max", keep=keep.quotient))
                ),
                bounds=(0, inf),
                labels=self.table.attributes,
                decimals=self.decimals,
                hint="Nominal: 0 if equal, else 1. Numeric: |difference| / the column's maximum.",
                mistakes=self.gap_mistakes(row, "max", tuple),
                rare=lambda row=row: [(known.VALUES_ADDED, self.sums(row, "max"))],
            )
            for row in self.rows
        ]
        totals: list[Step] = [
            Number(
                f"d_{step_name(row)}",
                f"the distance to {row}",
                _added,
                uses=[step.name],
                bounds=(0, inf),
                decimals=self.decimals,
                hint="Add the terms. There is no squaring and no root.",
                mistakes=METRIC_MISTAKES["manhattan"],
                rare=rare.in_sum,
            )
            for row, step in zip(self.rows, terms, strict=True)
        ]
        scores = {row: f"d_{step_name(row)}" for row in self.rows}
        hint = "The nearest has the smallest distance."
        choice = best_of(
            "nearest", "the nearest of them", scores, lowest, known.FARTHEST, hint=hint
        )
        return [*terms, *totals, *[choice] * (len(self.rows) > 1)]
