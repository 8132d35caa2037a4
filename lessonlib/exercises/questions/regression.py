"""One split of a regression tree, scored by squared error."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from statistics import fmean, median
from typing import Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question
from lessonlib.exercises.questions import made_up, rare
from lessonlib.exercises.questions.split_steps import branches
from lessonlib.exercises.steps import Number, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.impurity import weighted_mean
from lessonlib.splits import Threshold
from lessonlib.working import Worked, short


def mean_of(values: Sequence[float]) -> Worked:
    """The mean, with its sum written out."""
    return Worked(sum(values) / len(values), f"({' + '.join(map(short, values))})/{len(values)}")


def squared_error(values: Sequence[float], mean: float) -> Worked:
    terms = " + ".join(f"({short(value)} − {short(mean)})²" for value in values)
    return Worked(sum((value - mean) ** 2 for value in values), terms)


@dataclass
class RegressionSplit(Question):
    """How much squared error a threshold removes. The table's last column is numeric."""

    table: Table
    test: Threshold

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)
        if self.table.target in self.table.levels or not isinstance(self.test, Threshold):
            raise TypeError("RegressionSplit needs a numeric attribute and a numeric target.")

    @classmethod
    def draw(cls, dice: Dice, table: Table | None = None) -> Self:
        if table is not None:
            drawn, (test, *_) = made_up.students(dice, 8, (), table)
            return cls(drawn, test)  # type: ignore[arg-type]
        hours = sorted(dice.sample(range(1, 15), 8))
        below, low = dice.between(3, 5), dice.between(35, 60)
        marks = []
        for size, mean in [(below, low), (8 - below, low + 2 * dice.between(3, 14))]:
            errors = [dice.between(-7, 7) for _ in range(size - 1)]
            marks += [mean + error for error in [*errors, -sum(errors)]]
        if max(marks) > 100:
            raise Unsuitable("A mark is out of 100.")
        drawn = Table({"hours": hours, "mark": marks}, list("12345678"))
        return cls(drawn, Threshold("hours", hours[below]))

    def prompt(self) -> list[str | Table]:
        return [
            f"A regression tree predicts {self.table.target}, and each leaf predicts the mean of "
            f"its rows. By how much does the test {self.test} cut the sum of squared errors?",
            self.table.select([self.test.column, self.table.target]),
        ]

    def targets(self, test: Threshold) -> dict[str, tuple[str, list[float]]]:
        target = self.table[self.table.target]
        return {
            word: (f"where {condition}", [target[at] for at in rows])
            for word, (condition, rows) in branches(self.table, test).items()
        } | {"all": ("over all the rows", list(target))}

    def steps(self) -> list[Step]:
        groups = self.targets(self.test)
        strict = self.targets(Threshold(self.test.column, self.test.value + 1e-9))
        if not all(values for _, values in groups.values()):
            raise Unsuitable("A branch has no rows.")
        *sides, everyone = (values for _, values in groups.values())
        sizes = list(map(len, sides))

        def group(word: str, where: str, values: list[float]) -> tuple[Step, Step]:
            other, n = strict[word][1], len(values)
            error = partial(squared_error, values)
            mean = Number(
                f"mean_{word}",
                f"the mean {self.table.target} {where}",
                lambda: mean_of(values),
                decimals=2,
                hint=f"Add up {self.table.target} over those rows, and divide by their number.",
                mistakes={
                    known.STRICT_THRESHOLD: lambda: fmean(other) if other != values else None,
                    known.SUM_FOR_MEAN: lambda: sum(values),
                    known.MEDIAN: lambda: median(values),
                    known.MEANS_AVERAGED: lambda: (
                        fmean(map(fmean, sides)) if word == "all" else None
                    ),
                },
            )
            return mean, Number(
                f"sse_{word}",
                f"the sum of squared errors {where}",
                error,
                by_hand=lambda keep, mean: keep.sum((y - mean) ** 2 for y in values),
                uses=[mean.name],
                bounds=(0, inf),
                decimals=1,
                hint="Subtract the group's own mean from each value, square, and add.",
                mistakes={
                    known.ERRORS_NOT_SQUARED: lambda mean: sum(abs(y - mean) for y in values),
                    known.MEAN_FOR_SUM: lambda mean: error(mean) / n,
                    known.SAMPLE_VARIANCE: lambda mean: error(mean) / (n - 1),
                    known.MEAN_KEPT: lambda _: sum(y**2 for y in values),
                    known.OTHER_MEAN: lambda _: error(fmean(everyone)),
                },
                rare=lambda mean: rare.in_sum([(y - mean) ** 2 for y in values]),
            )

        means, errors = zip(*(group(word, *found) for word, found in groups.items()), strict=True)
        reduction = Number(
            "reduction",
            "the squared error that the split removes",
            lambda whole, a, b: Worked(whole - a - b, f"{short(whole)} − {short(a)} − {short(b)}"),
            uses=["sse_all", "sse_above", "sse_below"],
            bounds=(0, inf),
            decimals=1,
            hint="Subtract both branches' squared errors from that of all the rows.",
            mistakes={
                known.ERROR_LEFT: lambda whole, a, b: a + b,
                known.SUMS_WEIGHTED: lambda whole, a, b: whole - weighted_mean(sizes, (a, b)),
            },
            rare=lambda whole, a, b: rare.in_sum([whole, -a, -b]),
        )
        return [*means, *errors, reduction]
