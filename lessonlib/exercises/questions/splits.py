"""Questions on scoring a split, and on choosing the best of several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, ClassVar, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, highest, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.questions.made_up import Test
from lessonlib.exercises.questions.split_steps import (
    CRITERIA,
    branches,
    class_counts,
    column_of,
    count_steps,
    parent_step,
    rows_misread,
    score_steps,
)
from lessonlib.exercises.steps import Choice, Step
from lessonlib.exercises.table import Table
from lessonlib.impurity import class_totals, information_gain, split_information
from lessonlib.splits import Threshold


def branching(table: Table, tests: Sequence[Test]) -> str:
    nominal = not all(isinstance(test, Threshold) for test in tests)
    note = "A nominal attribute has one branch for each value. " * nominal
    return f"{note}The class column is {table.target}."


@dataclass
class GiniSplit(Question):
    """The weighted Gini of one test: a Threshold, or the name of a nominal column."""

    table: Table
    test: Test
    criterion: ClassVar[str] = "gini"
    misread = staticmethod(rows_misread)

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("hours", "result"),
        rows: int | None = None,
    ) -> Self:
        drawn, tests = made_up.students(dice, rows or dice.between(14, 20), columns, table)
        return cls(drawn, tests[0])

    def prompt(self) -> list[str | Table]:
        return [
            f"Split these {len(self.table)} rows on {self.test}, and find the "
            f"{CRITERIA[self.criterion]}. {branching(self.table, [self.test])}",
            self.table.select([column_of(self.test), self.table.target]),
        ]

    def steps(self) -> list[Step]:
        counts = count_steps(self.table, self.test)
        parent = [parent_step(self.table)] if self.criterion != "gini" else []
        return [*counts, *parent, *score_steps(counts, self.criterion, self.table)]


class InformationGain(GiniSplit):
    """The information gain of one test."""

    criterion = "gain"


class GainRatio(GiniSplit):
    """The gain ratio of one test."""

    criterion = "ratio"


@dataclass
class BestSplit(Question):
    """Score several tests by "gini", "gain" or "ratio", and choose the root."""

    table: Table
    tests: Any  # a list of tests, or a dict of thresholds by column
    criterion: str = "gini"
    misread = staticmethod(rows_misread)

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)
        if isinstance(self.tests, Mapping):
            self.tests = [Threshold(*item) for item in self.tests.items()]
        self.by_column = {column_of(test): test for test in self.tests}
        if len(self.by_column) < max(2, len(self.tests)):
            raise TypeError("Give two tests or more, each on a column of its own.")

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("hours", "sleep", "result"),
        rows: int | None = None,
        criterion: str = "gini",
    ) -> Self:
        return cls(*made_up.students(dice, rows or dice.between(16, 20), columns, table), criterion)

    def prompt(self) -> list[str | Table]:
        return [
            f"Which test should be the root? Score each by {CRITERIA[self.criterion]}: "
            f"{', '.join(map(str, self.tests))}. {branching(self.table, self.tests)}",
            self.table.select([*self.by_column, self.table.target]),
        ]

    def steps(self) -> list[Step]:
        steps = [parent_step(self.table)] if self.criterion != "gini" else []
        scores = []
        for column, test in self.by_column.items():
            prefix = f"{step_name(column)}_"
            counts = count_steps(self.table, test, prefix)
            steps += [*counts, *score_steps(counts, self.criterion, self.table, prefix)]
            scores.append(steps[-1].name)
        best, worst = (lowest, highest) if self.criterion == "gini" else (highest, lowest)
        backwards = known.HIGHEST_GINI if self.criterion == "gini" else known.LOWEST_GAIN
        root = self.choice(
            "root",
            "the attribute to test at the root",
            lambda *found: best(self.scored(found))[0],
            uses=scores,
            hint=f"Choose the {best.__name__} {CRITERIA[self.criterion]}.",
            mistakes={
                known.GAIN_FOR_RATIO: lambda *_: self.best_by_gain(),
                backwards: lambda *found: worst(self.scored(found))[0],
            },
        )
        return [*steps, root]

    def best_by_gain(self) -> str | None:
        gains = [truth for step, _, truth in self.solved if step.name.endswith("_gain")]
        return highest(self.scored(gains))[0] if self.criterion == "ratio" else None

    def scored(self, scores: Sequence[float]) -> dict[str, float]:
        return dict(zip(self.by_column, scores, strict=True))

    def choice(self, *step: Any, **details: Any) -> Step:
        aliases = {str(test): column for column, test in self.by_column.items()}
        return Choice(*step, options=list(self.by_column), aliases=aliases, **details)


class C45Root(BestSplit):
    """Made-up rows on which the best gain ratio is C4.5's root, and gain alone usually misleads.

    C4.5 passes over any test with less than average gain, so this takes a third, weak test.
    """

    @classmethod
    def draw(cls, dice: Dice) -> Self:  # type: ignore[override]
        misleads = dice.between(1, 4) > 1
        while True:
            table, tests = made_up.students(dice, 20, ["house", "tutor", "job", "result"], None)
            splits = {
                test: [class_counts(table, rows) for _, rows in branches(table, test).values()]
                for test in tests
            }
            gains = {test: information_gain(split) for test, split in splits.items()}
            root = max(
                tests, key=lambda test: round(gains[test] / split_information(splits[test]), 9)
            )
            errors_saved = sum(map(max, splits[root])) - max(class_totals(splits[root]))
            # Saving more errors than it has branches keeps the root from being pruned.
            survives = (
                errors_saved > len(splits[root]) and gains[root] > fmean(gains.values()) + 0.005
            )
            lead = gains[root] - max(gains[test] for test in tests if test != root)
            if survives and (lead < -0.005 if misleads else lead > 0.005):
                return cls(table, tests, "ratio")
