"""Normalise by hand: learn the scale from the training rows, then apply it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot, inf, sqrt
from operator import add, truediv
from statistics import fmean, median
from typing import Any, Self

from lessonlib.distance import euclidean
from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Slip
from lessonlib.exercises.questions import made_up, rare
from lessonlib.exercises.questions.cases import (
    METRIC_HINTS,
    METRIC_MISTAKES,
    SCALINGS,
    NewCase,
    length_by_hand,
)
from lessonlib.exercises.steps import AnyOf, Number, Numbers, Step, Unsuitable, applied
from lessonlib.exercises.table import Table
from lessonlib.scaling import minus, origin_and_unit
from lessonlib.working import Worked, short

LINES = {"max": ["maxima"], "minmax": ["minima", "ranges"], "zscore": ["means", "deviations"]}
PARTS = {  # whether each line is the origin (0) or the unit (1), what it is, and how to find it
    "maxima": (1, "each column's maximum", "the largest value"),
    "minima": (0, "each column's minimum", "the smallest value"),
    "ranges": (1, "maximum − minimum", "the largest value less the smallest"),
    "means": (0, "each column's mean", "the sum of the values over their number"),
    "deviations": (
        1,
        "each column's standard deviation, dividing by n",
        "the root of the mean of (value − mean)²",
    ),
}
HINTS = {
    "max": "Divide each value by its column's maximum.",
    "minmax": "Take (value − minimum) / range, column by column.",
    "zscore": "Take (value − mean) / deviation, column by column.",
}
COLUMN_MISTAKES: dict[str, Any] = {
    "means": {known.SUM_FOR_MEAN: sum, known.MEDIAN: median},
    "deviations": {
        known.VARIANCE: lambda xs: fmean((x - fmean(xs)) ** 2 for x in xs) or 1,
        known.MEAN_DEVIATION: lambda xs: fmean(abs(x - fmean(xs)) for x in xs),
    },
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
        return len({(slip.label, slip.line in PARTS or slip.line) for slip in slips})

    def steps(self) -> list[Step]:
        right = self.learnt(self.scaling)
        wrong = {known.RANGE_INCLUDES_NEW: self.learnt(self.scaling, with_new=True)}
        if self.scaling == "minmax":
            wrong[known.MAX_FOR_MINMAX] = self.learnt("max")
        if self.scaling == "zscore":
            wrong[known.SAMPLE_DEVIATION] = self.learnt("zscore", ddof=1)

        def gaps(a: Sequence[float], b: Sequence[float]) -> list[float]:
            return [x - y for x, y in zip(a, b, strict=True)]

        distance = Number(
            "distance",
            "the Euclidean distance between the two",
            euclidean,
            by_hand=lambda keep, a, b: length_by_hand(keep, gaps(a, b), "euclidean"),
            uses=["row_scaled", "new_scaled"],
            bounds=(0, inf),
            decimals=self.decimals,
            hint=METRIC_HINTS["euclidean"],
            mistakes=applied(METRIC_MISTAKES["euclidean"], gaps)
            | {known.NOT_NORMALISED: lambda *_: hypot(*self.signed_gaps(self.row, "none"))},
            rare=lambda a, b: [
                *rare.in_length(gaps(a, b), "euclidean"),
                (known.VALUES_ADDED, hypot(*map(add, a, b))),
            ],
        )
        return [
            *(self.scale_step(name, right, wrong) for name in LINES[self.scaling]),
            self.case_step("row_scaled", self.row, self.table.row(self.row), right, wrong),
            self.case_step("new_scaled", "the new case", self.new, right, wrong),
            distance,
        ]

    def other_scales(self) -> list[Any]:
        others = [other for other in LINES if other != self.scaling]
        return [
            [*zip(*(self.scale_of(c, other) for c in self.new), strict=True)] for other in others
        ]

    def scale_step(self, name: str, right: Any, wrong: Mapping[known.Mistake, Any]) -> Step:
        at, asks, how = PARTS[name]
        mistakes: dict[known.Mistake, Any] = {
            m: lambda v=v[at]: v for m, v in wrong.items() if v[at] != right[at]
        }
        for mistake, work in COLUMN_MISTAKES.get(name, {}).items():
            mistakes[mistake] = lambda work=work: tuple(work(self.table[c]) for c in self.new)
        return Numbers(
            name,
            asks,
            lambda: right[at],
            labels=self.table.attributes,
            decimals=self.decimals,
            bounds=(0 if at else -inf, inf),
            hint=f"Take {how}, from the training rows only.",
            mistakes=mistakes
            | {known.OTHER_SCALING: lambda: AnyOf(v[at] for v in self.other_scales())},
        )

    def case_step(self, name: str, who: str, case: Any, right: Any, wrong: Any) -> Step:
        zeros, ones = [0] * len(self.new), [1] * len(self.new)

        def place(*learnt: Sequence[float]) -> tuple[Worked, ...]:
            origins, units = learnt if len(learnt) == 2 else (zeros, *learnt)
            return tuple(
                Worked(
                    (case[c] - o) / u, f"{f'({minus(case[c], o)})' if o else case[c]}/{short(u)}"
                )
                for c, o, u in zip(self.new, origins, units, strict=True)
            )

        mistakes: dict[known.Mistake, Any] = {
            m: lambda *_, v=v: place(*v) for m, v in wrong.items() if place(*v) != place(*right)
        }
        mistakes[known.SIGNS_DROPPED] = lambda *learnt: _unsigned(place(*learnt))
        mistakes[known.OTHER_SCALING] = lambda *_: AnyOf(place(*v) for v in self.other_scales())
        if self.scaling != "max":
            mistakes[known.BRACKET_LOST] = lambda *learnt: place([*map(truediv, *learnt)], ones)
            mistakes[known.ORIGIN_KEPT] = lambda _, units: place(units)
            mistakes[known.NOT_DIVIDED] = lambda origins, _: place(origins, ones)
        return Numbers(
            name,
            f"{who}'s normalised values",
            place,
            uses=LINES[self.scaling],
            reads=True,
            labels=self.table.attributes,
            decimals=self.decimals,
            hint=HINTS[self.scaling],
            mistakes=mistakes,
        )


def _unsigned(values: Sequence[float]) -> tuple[float, ...] | None:
    return tuple(map(abs, values)) if min(values) < 0 else None
