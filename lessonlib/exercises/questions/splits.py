"""Questions on scoring a split, choosing the best, and growing a tree two levels deep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
    score_steps,
)
from lessonlib.exercises.steps import Choice, Numbers, Step
from lessonlib.exercises.table import Table
from lessonlib.splits import Threshold


def described(test: Test) -> str:
    return str(test) if isinstance(test, Threshold) else f"{test} (one branch for each value)"


@dataclass
class GiniSplit(Question):
    """The weighted Gini of one test: a Threshold, or the name of a nominal column."""

    table: Table
    test: Test
    criterion: ClassVar[str] = "gini"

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
            f"Split these {len(self.table)} rows on {described(self.test)}, and find the "
            f"{CRITERIA[self.criterion]}. The class is {self.table.target}.",
            self.table.select([column_of(self.test), self.table.target]),
        ]

    def steps(self) -> list[Step]:
        counts = count_steps(self.table, self.test)
        parent = [parent_step(self.table)] if self.criterion != "gini" else []
        return [*counts, *parent, *score_steps(counts, self.criterion, len(self.table))]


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
            f"{'; '.join(map(described, self.tests))}. The class is {self.table.target}.",
            self.table.select([*self.by_column, self.table.target]),
        ]

    def steps(self) -> list[Step]:
        steps = [parent_step(self.table)] if self.criterion != "gini" else []
        scores = []
        for column, test in self.by_column.items():
            prefix = f"{step_name(column)}_"
            counts = count_steps(self.table, test, prefix)
            steps += [*counts, *score_steps(counts, self.criterion, len(self.table), prefix)]
            scores.append(steps[-1].name)
        best, worst = (lowest, highest) if self.criterion == "gini" else (highest, lowest)
        backwards = known.HIGHEST_GINI if self.criterion == "gini" else known.LOWEST_GAIN
        root = self.choice(
            "root",
            "the attribute to test at the root",
            lambda *found: best(self.scored(found))[0],
            uses=scores,
            hint=f"Choose the {best.__name__} {CRITERIA[self.criterion]}.",
            mistakes={backwards: lambda *found: worst(self.scored(found))[0]},
        )
        return [*steps, root]

    def scored(self, scores: Sequence[float]) -> dict[str, float]:
        return dict(zip(self.by_column, scores, strict=True))

    def choice(self, *step: Any, **details: Any) -> Step:
        aliases = {str(test): column for column, test in self.by_column.items()}
        return Choice(*step, options=list(self.by_column), aliases=aliases, **details)


@dataclass
class TwoLevelTree(BestSplit):
    """Choose the root from three two-way tests by Gini, then split its larger branch again."""

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("tutor", "job", "club", "result"),
        rows: int | None = 20,
        criterion: str = "gini",
    ) -> Self:
        return super().draw(dice, table, columns, rows, criterion)

    def prompt(self) -> list[str | Table]:
        return [
            *super().prompt(),
            "Then keep only the rows in the root's larger branch, and score the other two "
            "attributes on those rows. Call the one further left in the table 'first' and the "
            "other 'second'. Branch 1 is where the value is "
            + " or ".join(dict.fromkeys(map(self.first_branch, self.tests)))
            + ", and branch 2 is the rest. Which attribute splits that branch better?",
        ]

    def first_branch(self, test: Test) -> str:
        return "≥ the threshold" if isinstance(test, Threshold) else self.table.levels[test][0]

    def larger_branch(self, root: str) -> Table:
        parts = {
            word: rows for word, (_, rows) in branches(self.table, self.by_column[root]).items()
        }
        return self.table.take(parts[highest({word: len(parts[word]) for word in parts})[0]])

    def others(self, root: str) -> list[str]:
        return [column for column in self.by_column if column != root]

    def counts_under(self, root: str, which: int, branch: int) -> tuple[float, ...]:
        subset = self.larger_branch(root)
        split = list(branches(subset, self.by_column[self.others(root)[which]]).values())
        if len(split) != 2:
            raise TypeError("TwoLevelTree needs attributes with two branches each.")
        return class_counts(subset, split[branch][1])

    def steps(self) -> list[Step]:
        if self.criterion != "gini" or len(self.tests) != 3:
            raise TypeError("TwoLevelTree needs three attributes, and scores them by Gini.")
        steps = super().steps()
        at_root, scores = steps[-1].uses, []
        for which, word in enumerate(["first", "second"]):
            counts = [
                Numbers(
                    f"{word}_counts_{branch + 1}",
                    f"the class counts in branch {branch + 1} of the {word} other attribute",
                    lambda root, which=which, branch=branch: self.counts_under(root, which, branch),
                    uses=["root"],
                    labels=self.table.classes,
                    decimals=0,
                    hint="Cross out the rows of the root's smaller branch, and tally the rest.",
                )
                for branch in (0, 1)
            ]
            steps += [*counts, *score_steps(counts, "gini", len(self.table), f"{word}_")]
            scores.append(steps[-1].name)

        def runner_up(root: str, _: float, __: float, *found: float) -> str:
            return lowest({column: self.scored(found)[column] for column in self.others(root)})[0]

        child = self.choice(
            "next",
            "the attribute to test in the larger branch",
            lambda root, a, b, *_: lowest(dict(zip(self.others(root), (a, b), strict=True)))[0],
            uses=["root", *scores, *at_root],
            hint="Choose the lower weighted Gini on this branch's rows; the root's scores are stale.",
            mistakes={known.RANKED_ONCE: runner_up},
        )
        return [*steps, child]
