"""The whole of k-NN by hand: every distance, the k nearest, and their vote or mean."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, permutations
from math import inf
from statistics import median
from typing import Any, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Slip, highest, lowest
from lessonlib.exercises.questions import made_up, rare
from lessonlib.exercises.questions.cases import (
    METRIC_HINTS,
    METRIC_MISTAKES,
    POWERS,
    SCALINGS,
    NewCase,
    length,
    length_by_hand,
)
from lessonlib.exercises.questions.impurities import shares
from lessonlib.exercises.questions.regression import mean_of
from lessonlib.exercises.steps import (
    AnyOf,
    Choice,
    Choices,
    Number,
    Numbers,
    Step,
    Unsuitable,
    applied,
)
from lessonlib.exercises.table import Table
from lessonlib.working import Worked, short


@dataclass
class NearestNeighbours(NewCase):
    """A numeric target makes this regression, and `weighted` then weights by 1 / distance."""

    k: int = 3
    metric: str = "euclidean"
    scaling: str = "none"
    weighted: bool = False
    decimals: int = 2

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("age", "visits", "response"),
        rows: int = 6,
        **options: Any,
    ) -> Self:
        options.setdefault("decimals", 2 if options.get("scaling", "none") == "none" else 3)
        return cls(*made_up.customers(dice, rows, columns, table), **options)

    def prompt(self) -> list[str | Table]:
        nominal = any(name in self.table.levels for name in self.table.attributes)
        return [
            f"Predict the {self.table.target} of {self.who} from its "
            f"k = {self.k} nearest neighbours by {self.metric.capitalize()} distance. "
            + SCALINGS[self.scaling]
            + " Two nominal values differ by 0 if they match, and by 1 if not." * nominal
            + " Weight each neighbour by 1 / distance." * self.weighted,
            self.shown(),
        ]

    def steps(self) -> list[Step]:
        if not 1 <= self.k < len(self.table):
            raise ValueError(f"Choose k from 1 to {len(self.table) - 1}, or add rows.")
        distances = [self.distance_step(row) for row in self.table.names]
        names = [step.name for step in distances]
        neighbours = Choices(
            "neighbours",
            f"the {self.k} nearest" + ", nearest first" * self.weighted,
            self.nearest,
            uses=names,
            options=self.table.names,
            count=self.k,
            ordered=self.weighted,
            hint=f"Keep the {self.k} rows with the smallest distances.",
            mistakes={
                known.FARTHEST: lambda *found: highest(self.by_row(found), self.k),
                known.OUT_OF_ORDER: lambda *found: AnyOf(
                    islice(permutations(self.nearest(*found)), 1, 24) if self.weighted else ()
                ),
            },
        )
        if self.table.target in self.table.levels:
            if self.weighted:
                raise TypeError("weighted=True is for regression. Put a numeric column last.")
            return [*distances, neighbours, self.vote_step()]
        ending = self.weighted_steps(names) if self.weighted else [self.mean_step()]
        return [*distances, neighbours, *ending]

    def by_row(self, values: Sequence[Any]) -> dict[str, Any]:
        return dict(zip(self.table.names, values, strict=True))

    def nearest(self, *found: float) -> tuple[str, ...]:
        for place in range(1, self.k) if self.weighted else ():
            lowest(self.by_row(found), place)  # their order is asked for, so none may tie
        return lowest(self.by_row(found), self.k)

    def targets(self, rows: Sequence[str]) -> list[Any]:
        return [self.table.row(row)[self.table.target] for row in rows]

    def misread(self, slips: Sequence[Slip]) -> int:
        """Lay all the blame on each column in turn, and see what its differences must have been."""
        rows = {f"d_{step_name(row)}": row for row in self.table.names}
        power, slack = POWERS[self.metric], 2 * 10**-self.decimals
        columns: dict[str, Any] = {column: {} for column in self.new}
        for line, _, given, due in slips:
            for column, gap in zip(
                columns, self.signed_gaps(rows[line], self.scaling), strict=True
            ):
                rest = due**power - abs(gap) ** power
                low, high = (max(given + by, 0) ** power - rest for by in (-slack, slack))
                if high >= 0:
                    columns[column][rows[line]] = (max(low, 0) ** (1 / power), high ** (1 / power))
        return min(
            self.cells_in_column(column, self.scaling, gaps) + len(slips) - len(gaps)
            for column, gaps in columns.items()
        )

    def distance_step(self, row: str) -> Step:
        signed, power = self.signed_gaps(row, self.scaling), POWERS[self.metric]
        first = "Normalise both rows first. " * (self.scaling != "none")

        def total(gaps: Sequence[float]) -> float:
            return sum(gap**power for gap in gaps) ** (1 / power)

        return Number(
            f"d_{step_name(row)}",
            f"the distance to {row}",
            lambda: length(self.gaps(row, self.scaling), self.metric, explain=True),
            by_hand=lambda keep: length_by_hand(
                keep,
                [*map(keep.factor, self.signed_gaps(row, self.scaling, keep=keep.quotient))],
                self.metric,
            ),
            decimals=self.decimals,
            bounds=(0, inf),
            hint=first + METRIC_HINTS[self.metric],
            mistakes=applied(METRIC_MISTAKES[self.metric], lambda: signed)
            | self.gap_mistakes(row, self.scaling, total),
            rare=lambda: [
                *rare.in_length(signed, self.metric),
                (known.VALUES_ADDED, total(self.sums(row, self.scaling))),
            ],
        )

    def vote_step(self) -> Step:
        return Choice(
            "prediction",
            f"the predicted {self.table.target}",
            lambda rows: highest(Counter(self.targets(rows)))[0],
            uses=["neighbours"],
            options=self.table.classes,
            hint=f"Look up each neighbour's {self.table.target}, and take the commonest.",
            mistakes={known.OUTVOTED: lambda rows: lowest(Counter(self.targets(rows)))[0]},
        )

    def mean_step(self) -> Step:
        return Number(
            "prediction",
            f"the predicted {self.table.target}",
            lambda rows: mean_of(self.targets(rows)),
            uses=["neighbours"],
            decimals=1,
            hint=f"Take the mean of the neighbours' {self.table.target}.",
            mistakes={
                known.ALL_ROWS_AVERAGED: lambda _: mean_of(self.table[self.table.target]),
                known.SUM_FOR_MEAN: lambda rows: sum(self.targets(rows)),
                known.NEAREST_ONLY: lambda _: self.targets(self.solved[-2][2])[0],
                known.MEDIAN: lambda rows: median(self.targets(rows)),
            },
        )

    def weighted_steps(self, distances: list[str]) -> list[Step]:
        def weights(rows: Sequence[str], *found: float) -> tuple[Worked, ...]:
            near = [self.by_row(found)[row] for row in rows]
            if 0 in near:
                raise Unsuitable("A neighbour at distance 0 has no weight 1 / distance.")
            return tuple(Worked(1 / distance, f"1/{short(distance)}") for distance in near)

        def total(rows: Sequence[str], weights: Sequence[float]) -> Worked:
            pairs = list(zip(weights, self.targets(rows), strict=True))
            terms = " + ".join(f"{short(weight)} × {short(value)}" for weight, value in pairs)
            return Worked(sum(weight * value for weight, value in pairs), terms)

        def mean(rows: Sequence[str], weights: Sequence[float]) -> Worked:
            top, bottom = total(rows, weights), sum(weights)
            return Worked(top / bottom, f"({top.working})/{short(bottom)}")

        return [
            Numbers(
                "weights",
                "1 / distance for each neighbour",
                weights,
                uses=["neighbours", *distances],
                labels=[f"neighbour {place + 1}" for place in range(self.k)],
                hint="Divide 1 by each neighbour's distance, so that nearer rows count for more.",
                bounds=(0, inf),
                mistakes={
                    known.WEIGHTS_AS_SHARES: lambda rows, *found: shares(weights(rows, *found))
                },
            ),
            Number(
                "prediction",
                f"the predicted {self.table.target}",
                mean,
                by_hand=lambda keep, rows, weights: (
                    keep.sum(w * y for w, y in zip(weights, self.targets(rows), strict=True))
                    / sum(weights)
                ),
                uses=["neighbours", "weights"],
                decimals=1,
                hint="Add weight × value over the neighbours, then divide by the total weight.",
                mistakes={
                    known.EQUAL_VOTES: lambda rows, _: mean(rows, [1] * self.k),
                    known.WEIGHTS_NOT_SUMMED: total,
                    known.OVER_K: lambda rows, found: total(rows, found) / self.k,
                },
            ),
        ]
