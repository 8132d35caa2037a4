"""Grow a tree two levels deep, scoring the attributes afresh below the root."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import highest, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.questions.made_up import Test
from lessonlib.exercises.questions.split_steps import (
    branches,
    class_counts,
    score_steps,
)
from lessonlib.exercises.questions.splits import BestSplit
from lessonlib.exercises.steps import Numbers, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.impurity import weighted_gini
from lessonlib.splits import Threshold


@dataclass
class TwoLevelTree(BestSplit):
    """Choose the root from three two-way tests by Gini, then split its larger branch again."""

    @classmethod
    def draw(
        cls,
        dice: Dice,
        table: Table | None = None,
        columns: Sequence[str] = ("tutor", "job", "club", "result"),
        rows: int | None = None,
        criterion: str = "gini",
    ) -> Self:
        if table is None:
            return cls(_two_levels(dice, rows or 20, columns), columns[:-1], criterion)
        question = super().draw(dice, table, columns, rows, criterion)
        if any(isinstance(truth, tuple) and not any(truth) for _, _, truth in question.solved):
            raise Unsuitable("A branch has no rows.")
        return question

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

    def rows_under(self, root: str, by_size: Any) -> Table:
        parts = dict(branches(self.table, self.by_column[root]).values())
        return self.table.take(parts[by_size({name: len(parts[name]) for name in parts})[0]])

    def others(self, root: str) -> list[str]:
        return [column for column in self.by_column if column != root]

    def counts_under(self, which: int, branch: int, by_size: Any, root: str) -> tuple[float, ...]:
        subset = self.rows_under(root, by_size)
        split = list(branches(subset, self.by_column[self.others(root)[which]]).values())
        if len(split) != 2:
            raise TypeError("TwoLevelTree needs attributes with two branches each.")
        _, rows = split[branch]  # under the wrong root, there may be none
        return class_counts(subset, rows) if rows else (0,) * len(subset.classes)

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
                    partial(self.counts_under, which, branch, highest),
                    uses=["root"],
                    reads=True,
                    bounds=(0, len(self.table)),
                    mistakes={
                        known.SMALLER_BRANCH: partial(self.counts_under, which, branch, lowest)
                    },
                    labels=self.table.classes,
                    decimals=0,
                    hint="Cross out the rows of the root's smaller branch, and tally the rest.",
                )
                for branch in (0, 1)
            ]
            steps += [*counts, *score_steps(counts, "gini", self.table, f"{word}_")]
            scores.append(steps[-1].name)

        def runner_up(root: str, _: float, __: float, *found: float) -> str:
            return lowest({column: self.scored(found)[column] for column in self.others(root)})[0]

        child = self.choice(
            "next",
            "the attribute to test in the larger branch",
            lambda root, a, b, *_: lowest(dict(zip(self.others(root), (a, b), strict=True)))[0],
            uses=["root", *scores, *at_root],
            hint="Choose the lower weighted Gini on this branch's rows, not at the root.",
            mistakes={
                known.RANKED_ONCE: runner_up,
                known.WORSE_TEST: lambda root, a, b, *_: self.others(root)[b > a],
            },
        )
        return [*steps, child]


def _two_levels(dice: Dice, rows: int, columns: Sequence[str]) -> Table:
    """A made-up table in which the runner-up at the root is not the best test below it."""
    *attributes, target = columns
    if any(len(made_up.LEVELS.get(name, ())) != 2 for name in columns):
        raise TypeError("Made-up rows for TwoLevelTree need columns with two values each.")
    root = dice.pick(attributes)
    others = [name for name in attributes if name != root]
    inside = dice.between(rows * 3 // 5, rows * 7 // 10)
    large, _ = made_up.students(dice, inside, [*others, target], None)
    rare, common = sorted(large.classes, key=large[target].count)
    minority = dice.between(1, 2)
    small = {common: minority, rare: rows - inside - minority}  # the root's other branch, by class
    totals = [[large[target].count(label) for label in small], list(small.values())]
    below = {name: _counts(large, name, list(small)) for name in others}
    (better,) = lowest({name: weighted_gini(split) for name, split in below.items()})

    sides = dice.shuffled(made_up.LEVELS[root])
    values = {root: [sides[0]] * inside + [sides[1]] * (rows - inside)}
    values[target] = [*large[target], *Counter(small).elements()]
    to_lose_to: float = weighted_gini(totals)
    for name in sorted(others, key=lambda name: name == better):
        to_lose_to, branch_of = _extended(dice, below[name], totals[1], to_lose_to)
        values[name] = [*large[name], *(large.levels[name][branch] for branch in branch_of)]
    names = [str(number + 1) for number in range(rows)]
    table = Table(values, names, {name: made_up.LEVELS[name] for name in columns})
    return replace(table.select(columns).take(dice.shuffled(range(rows))), names=names)


def _extended(
    dice: Dice, split: list[list[int]], extra: list[int], to_lose_to: float
) -> tuple[float, list[int]]:
    """Deal extra rows into a split so that it loses to a score. Give its score, and the deal."""
    for dealt in dice.shuffled(product(*(range(n + 1) for n in extra))):
        first = tuple(n + d for n, d in zip(split[0], dealt, strict=True))
        second = tuple(n + e - d for n, e, d in zip(split[1], extra, dealt, strict=True))
        if made_up.shows_mistakes([first, second]):
            score = weighted_gini([first, second])
            if round(score - to_lose_to, 9) > 0.004:
                return score, [
                    int(at >= d) for d, e in zip(dealt, extra, strict=True) for at in range(e)
                ]
    raise Unsuitable("Ranking the attributes once would give the right tree.")


def _counts(table: Table, column: str, classes: list[str]) -> list[list[int]]:
    cells = Counter(zip(table[column], table[table.target], strict=True))
    return [[cells[value, label] for label in classes] for value in table.levels[column]]
