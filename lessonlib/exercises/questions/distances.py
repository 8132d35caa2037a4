"""Questions on the distance between two cases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import fmean
from typing import Any, Self

from lessonlib.distance import difference, euclidean, manhattan
from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.steps import AnyOf, Choice, Number, Numbers, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.scaling import minus, origin_and_unit, scale
from lessonlib.working import Worked, short

METRICS = {"euclidean": euclidean, "manhattan": manhattan}
SCALINGS = {
    "none": "Use the raw values.",
    "max": "Normalise each numeric column by dividing by its maximum in the training rows.",
    "minmax": "Normalise each numeric column by min-max, learnt from the training rows.",
    "zscore": "Normalise each numeric column by z-score, learnt from the training rows.",
}
METRIC_HINTS = {
    "euclidean": "Square each difference, add the squares, and take the square root.",
    "manhattan": "Add the absolute differences.",
}


def length(gaps: Sequence[Any], metric: str, explain: bool = False) -> Worked:
    """The distance that these differences amount to. `explain` shows where each came from."""
    spelt_out = [[gap.working for gap in gaps]] if explain else []
    working = " = ".join(
        f"√({'² + '.join(terms)}²)" if metric == "euclidean" else " + ".join(terms)
        for terms in [*spelt_out, [short(abs(gap)) for gap in gaps]]
    )
    return Worked(METRICS[metric](gaps, [0] * len(gaps)), working)


def metric_mistakes(metric: str, gaps_of: Callable[..., Sequence[float]]) -> dict[Any, Any]:
    """The ways to go wrong between the differences, which `gaps_of` gives, and the distance."""

    def wrong(gaps: Sequence[float]) -> dict[known.Mistake, Any]:
        total, squares = sum(map(abs, gaps)), sum(gap**2 for gap in gaps)
        if metric == "manhattan":
            return {
                known.SQUARED_DIFFERENCES: AnyOf([squares, sqrt(squares)]),
                known.COLUMN_LEFT_OUT: AnyOf(total - abs(gap) for gap in gaps if gap),
            }
        return {
            known.NO_ROOT: squares,
            known.NOT_SQUARED_DIFFERENCES: AnyOf([total, sqrt(total)]),
            known.COLUMN_LEFT_OUT: AnyOf(sqrt(max(squares - g**2, 0)) for g in gaps if g),
        }

    return {m: lambda *used, m=m: wrong(gaps_of(*used))[m] for m in wrong([])}


@dataclass
class NewCase(Question):
    """The base of questions about a training table, whose target is last, and a new case."""

    table: Table
    new: Any  # a dict, a Series or a table of one row

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)
        self.new_name = "new"
        if hasattr(self.new, "columns"):
            case = Table.of(self.new)
            self.new_name = case.names[0] if case.names[0] not in self.table.names else "new"
            self.new = case.row(case.names[0])
        if absent := [name for name in self.table.attributes if name not in self.new]:
            raise KeyError(f"The new case has no {absent[0]!r}. Add it, or drop that column.")
        self.new = {name: self.new[name] for name in self.table.attributes}
        self._scaled: dict[tuple[Any, ...], Worked] = {}

    def shown(self) -> Table:
        return self.table.with_row(self.new_name, self.new)

    def scaled(self, column: str, value: float, scaling: str, with_new: bool = False) -> Worked:
        key = column, value, scaling, with_new
        if key not in self._scaled:
            self._scaled[key] = scale(
                value, [*self.table[column], *[self.new[column]] * with_new], scaling
            )
        return self._scaled[key]

    def gaps(self, row: str, scaling: str, with_new: bool = False) -> tuple[Worked, ...]:
        """How far the new case is from a row, attribute by attribute."""
        gaps, values = [], self.table.row(row)
        for column, new in self.new.items():
            pair = [new, values[column]]
            if column in self.table.levels:
                gaps.append(Worked(difference(*map(str, pair)), "({} vs {})".format(*pair)))
                continue
            if scaling != "none":
                pair = [self.scaled(column, value, scaling, with_new) for value in pair]
            working = " − ".join(getattr(value, "working", short(value)) for value in pair)
            gaps.append(Worked(abs(pair[0] - pair[1]), f"|{working}|"))
        return tuple(gaps)

    def wrong_gaps(self, row: str, scaling: str) -> dict[known.Mistake, Sequence[float]]:
        """The differences that each mistake in scaling or coding gives, where it changes any."""
        right, values = self.gaps(row, scaling), self.table.row(row)
        wrong: dict[known.Mistake, Sequence[float]] = {}
        if scaling != "none":
            wrong[known.NOT_NORMALISED] = self.gaps(row, "none")
            wrong[known.RANGE_INCLUDES_NEW] = self.gaps(row, scaling, with_new=True)
        if scaling == "minmax":
            wrong[known.MAX_FOR_MINMAX] = self.gaps(row, "max")
        codes = self.table.levels
        wrong[known.ORDERED_CODES] = tuple(
            abs(codes[column].index(new) - codes[column].index(values[column]))
            if new in codes.get(column, ())
            else gap
            for (column, new), gap in zip(self.new.items(), right, strict=True)
        )
        return {mistake: gaps for mistake, gaps in wrong.items() if gaps != right}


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
        return [
            Numbers(
                "differences",
                "the absolute difference in each column",
                lambda: tuple(Worked(gap, f"|{gap.working}|") for gap in gaps),
                labels=list(self.table.columns),
                decimals=0 if all(gap.is_integer() for gap in gaps) else self.decimals,
                hint="Subtract one row from the other, column by column, and drop the signs.",
            ),
            Number(
                "squares",
                "the sum of the squared differences",
                lambda d: Worked(sum(x**2 for x in d), " + ".join(f"{short(x)}²" for x in d)),
                uses=["differences"],
                decimals=self.decimals,
                hint="Square each difference, then add.",
                mistakes={
                    known.NOT_SQUARED_DIFFERENCES: sum,
                    known.COLUMN_LEFT_OUT: lambda d: AnyOf(
                        sum(x**2 for x in d) - g**2 for g in d if g
                    ),
                },
            ),
            Number(
                "euclidean",
                "the Euclidean distance",
                lambda squares, _: Worked(sqrt(squares), f"√{short(squares)}"),
                uses=["squares", "differences"],
                decimals=self.decimals,
                hint="Take the square root of the sum of squares.",
                mistakes={
                    known.NO_ROOT: lambda squares, _: squares,
                    known.NOT_SQUARED_DIFFERENCES: lambda _, d: sum(d),
                },
            ),
            Number(
                "manhattan",
                "the Manhattan distance",
                lambda d: length(d, "manhattan"),
                uses=["differences"],
                decimals=self.decimals,
                hint=METRIC_HINTS["manhattan"],
                mistakes=metric_mistakes("manhattan", lambda d: d),
            ),
        ]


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
        if table is None and scaling == "zscore":
            if any(sum(drawn[name]) % 2 for name in drawn.attributes):
                raise Unsuitable("A mean should be whole, or end in a half.")
        return cls(drawn, new, dice.pick(drawn.names), scaling)

    def prompt(self) -> list[str | Table]:
        return [
            f"{SCALINGS[self.scaling]} The last row, {self.new_name}, is not a training row. "
            f"Then find its Euclidean distance from {self.row}.",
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
                hint=f"Look at the training rows only, and leave out {self.new_name}.",
                mistakes={m: lambda v=v[at]: v for m, v in wrong.items() if v[at] != right[at]},
            )
            for at, name, asks in parts
        ]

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
                uses=["row_scaled", "new_scaled"],
                decimals=self.decimals,
                hint=METRIC_HINTS["euclidean"],
                mistakes=metric_mistakes("euclidean", gaps)
                | {
                    known.NOT_NORMALISED: lambda *_: length(
                        self.gaps(self.row, "none"), "euclidean"
                    )
                },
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
            f"Find the distance from {self.new_name} to {', '.join(self.rows)} by method 2: a "
            "nominal attribute adds 0 if the values match and 1 if not, and a numeric one adds "
            f"its absolute normalised difference. {SCALINGS['max']}",
            self.shown().select(self.table.attributes),
        ]

    def steps(self) -> list[Step]:
        terms: list[Step] = [
            Numbers(
                f"terms_{step_name(row)}",
                f"each attribute's term for {row}",
                lambda row=row: self.gaps(row, "max"),
                labels=self.table.attributes,
                decimals=self.decimals,
                hint="Nominal: 0 if equal, otherwise 1. Numeric: |difference| / the column's maximum.",
                mistakes={m: lambda v=v: v for m, v in self.wrong_gaps(row, "max").items()},
            )
            for row in self.rows
        ]
        totals: list[Step] = [
            Number(
                f"d_{step_name(row)}",
                f"the distance to {row}",
                lambda gaps: length(gaps, "manhattan"),
                uses=[step.name],
                decimals=self.decimals,
                hint="Add the terms. There is no squaring and no root.",
                mistakes=metric_mistakes("manhattan", lambda gaps: gaps),
            )
            for row, step in zip(self.rows, terms, strict=True)
        ]

        def nearest(*distances: float) -> str:
            return lowest(dict(zip(self.rows, distances, strict=True)))[0]

        choice = Choice(
            "nearest",
            "the nearest of them",
            nearest,
            uses=[step.name for step in totals],
            options=self.rows,
            hint="The nearest has the smallest distance.",
            mistakes={known.FARTHEST: lambda *distances: nearest(*(-d for d in distances))},
        )
        return [*terms, *totals, *[choice] * (len(self.rows) > 1)]
