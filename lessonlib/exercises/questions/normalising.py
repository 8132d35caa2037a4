"""Normalise by hand: learn the scale from the training rows, then apply it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from operator import truediv
from statistics import fmean, median
from typing import Any, Self

from lessonlib.distance import euclidean
from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Slip
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.questions.cases import (
    METRIC_HINTS,
    METRIC_MISTAKES,
    SCALINGS,
    NewCase,
    length,
    length_by_hand,
)
from lessonlib.exercises.steps import AnyOf, Number, Numbers, Step, Unsuitable, applied
from lessonlib.exercises.table import Table
from lessonlib.scaling import minus, origin_and_unit
from lessonlib.working import Worked, short

HOW = {
    "maxima": "the largest value",
    "minima": "the smallest value",
    "ranges": "the largest value less the smallest",
    "means": "the sum of the values over their number",
    "deviations": "the root of the mean of (value − mean)²",
}


@dataclass
class Normalise(NewCase):
    """Learn a scale, put one row and the new case on it, and measure between them."""

    row: str
    scaling: str = "minmax"
    decimals: int = 3

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("age", "income", "response"),
        scaling: str = "minmax",
    ) -> Self:
        drawn, new = made_up.customers(dice, 4 if scaling == "zscore" else 5, columns, table)
        awkward = any(sum(drawn[name]) % 2 for name in drawn.attributes)
        if awkward and table is None and scaling == "zscore":
            raise Unsuitable("A mean should be whole, or end in a half.")
        row = dice.pick(drawn.names)
        if all(drawn.row(row)[c] in (min(drawn[c]), max(drawn[c])) for c in drawn.attributes):
            raise Unsuitable("A row at the end of every range needs no working.")
        return cls(drawn, new, row, scaling)

    def prompt(self) -> list[str | Table]:
        return [
            f"{SCALINGS[self.scaling]} The last row is {self.who}, and is not a training row. "
            f"Scale it and row {self.row}, then find the Euclidean distance between them.",
            self.shown().select(self.table.attributes),
        ]

    def learnt(self, scaling: str, with_new: bool = False, ddof: int = 0) -> list[Any]:
        """Every column's origin, and every column's unit."""
        pairs = []
        for name in self.table.attributes:
            values = [*self.table[name], *[self.new[name]] * with_new]
            low, high, mean, n = min(values), max(values), fmean(values), len(values)
            deviation = sqrt(sum((x - mean) ** 2 for x in values) / (n - ddof))
            origin, unit = origin_and_unit(scaling, low, high, mean, deviation)
            squares = " + ".join(f"{short(abs(x - mean))}²" for x in values)
            workings = {
                "max": ("", f"the largest {name}"),
                "minmax": (f"the smallest {name}", minus(high, low)),
                "zscore": (f"{short(sum(values))}/{n}", f"√(({squares})/{n})"),
            }[scaling]
            pairs.append((Worked(origin, workings[0]), Worked(unit, workings[1])))
        return list(zip(*pairs, strict=True))

    def misread(self, slips: Sequence[Slip]) -> int:
        """One cell can spoil both numbers of its column's scale."""
        return len({(slip.label, slip.line in HOW or slip.line) for slip in slips})

    def steps(self) -> list[Step]:
        labels, right = self.table.attributes, self.learnt(self.scaling)
        wrong = {known.RANGE_INCLUDES_NEW: self.learnt(self.scaling, with_new=True)}
        if self.scaling == "minmax":
            wrong[known.MAX_FOR_MINMAX] = self.learnt("max")
        if self.scaling == "zscore":
            wrong[known.SAMPLE_DEVIATION] = self.learnt("zscore", ddof=1)
        parts = {
            "max": [(1, "maxima", "each column's maximum")],
            "minmax": [(0, "minima", "each column's minimum"), (1, "ranges", "maximum − minimum")],
            "zscore": [
                (0, "means", "each column's mean"),
                (1, "deviations", "each column's standard deviation, dividing by n"),
            ],
        }[self.scaling]
        learning = [
            Numbers(
                name,
                asks,
                lambda at=at: right[at],
                labels=labels,
                decimals=self.decimals,
                bounds=(0 if at else -inf, inf),
                hint=f"Take {HOW[name]}, from the training rows only.",
                mistakes={m: lambda v=v[at]: v for m, v in wrong.items() if v[at] != right[at]},
            )
            for at, name, asks in parts
        ]

        if self.scaling == "zscore":
            variances = tuple(deviation**2 for deviation in right[1])
            columns = [self.table[name] for name in labels]
            learning[0].mistakes = {
                **learning[0].mistakes,
                known.SUM_FOR_MEAN: lambda: tuple(map(sum, columns)),
                known.MEDIAN: lambda: tuple(map(median, columns)),
            }
            learning[1].mistakes = {
                **learning[1].mistakes,
                known.VARIANCE: lambda: variances,
                known.MEAN_DEVIATION: lambda: tuple(
                    fmean(abs(x - fmean(c)) for x in c) for c in columns
                ),
            }
        zeros, ones = [0] * len(labels), [1] * len(labels)

        def placing(name: str, who: str, case: Mapping[str, float]) -> Step:
            def place(*learnt: Sequence[float]) -> tuple[Worked, ...]:
                origins, units = learnt if len(learnt) == 2 else (right[0], *learnt)
                return tuple(
                    Worked(
                        (case[c] - o) / u,
                        f"{f'({minus(case[c], o)})' if o else case[c]}/{short(u)}",
                    )
                    for c, o, u in zip(labels, origins, units, strict=True)
                )

            return Numbers(
                name,
                f"{who}'s normalised values",
                place,
                uses=[step.name for step in learning],
                reads=True,
                labels=labels,
                decimals=self.decimals,
                hint="Divide each value by its column's maximum."
                if self.scaling == "max"
                else "Take (value − {}) / {}, column by column.".format(
                    *(("mean", "deviation") if self.scaling == "zscore" else ("minimum", "range"))
                ),
                mistakes={
                    m: lambda *_, v=v: place(*v)
                    for m, v in wrong.items()
                    if place(*v) != place(*right)
                }
                | {
                    known.SIGNS_DROPPED: lambda *learnt: _unsigned(place(*learnt)),
                    known.BRACKET_LOST: lambda *learnt: (
                        place([*map(truediv, *learnt)], ones) if learnt[1:] else None
                    ),
                    known.ORIGIN_KEPT: lambda *learnt: place(zeros, learnt[-1]),
                    known.NOT_DIVIDED: lambda *learnt: (
                        place(learnt[0], ones) if learnt[1:] else None
                    ),
                    known.OTHER_SCALING: lambda *_: AnyOf(
                        place(*zip(*(self.scale_of(c, other) for c in labels), strict=True))
                        for other in ("max", "minmax", "zscore")
                        if other != self.scaling
                    ),
                },
            )

        def gaps(a: Sequence[float], b: Sequence[float]) -> list[float]:
            return [x - y for x, y in zip(a, b, strict=True)]

        return [
            *learning,
            placing("row_scaled", self.row, self.table.row(self.row)),
            placing("new_scaled", "the new case", self.new),
            Number(
                "distance",
                "the Euclidean distance between the two",
                euclidean,
                by_hand=lambda keep, a, b: length_by_hand(keep, gaps(a, b), "euclidean"),
                uses=["row_scaled", "new_scaled"],
                bounds=(0, inf),
                decimals=self.decimals,
                hint=METRIC_HINTS["euclidean"],
                mistakes=applied(METRIC_MISTAKES["euclidean"], gaps)
                | {
                    known.NOT_NORMALISED: lambda *_: length(
                        self.gaps(self.row, "none"), "euclidean"
                    )
                },
            ),
        ]


def _unsigned(values: Sequence[float]) -> tuple[float, ...] | None:
    return tuple(map(abs, values)) if min(values) < 0 else None
