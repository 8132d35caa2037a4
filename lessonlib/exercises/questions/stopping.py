"""Questions on a tree's size: whether to stop at a node, and which pruned tree costs least."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, best_of, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.questions.impurities import GINI_MISTAKES, gini_by_hand
from lessonlib.exercises.questions.made_up import Test
from lessonlib.exercises.questions.split_steps import class_counts, rows_misread
from lessonlib.exercises.questions.splits import GiniSplit
from lessonlib.exercises.steps import AnyOf, Choice, Number, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.impurity import gini
from lessonlib.working import Worked, short


@dataclass
class StopOrSplit(Question):
    """Whether a node's best test lowers its Gini index by `min_improvement`."""

    table: Table
    test: Test
    min_improvement: float
    misread = staticmethod(rows_misread)

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)

    @classmethod
    def draw(cls, dice: Dice, table: Table | None = None) -> Self:
        drawn, tests = made_up.students(dice, dice.between(12, 18), ("tutor", "result"), table)
        question = cls(drawn, tests[0], dice.pick([0.02, 0.05, 0.1]))
        improvement = question.solved[-2][2]
        if min(improvement, abs(improvement - question.min_improvement)) < 0.005:
            raise Unsuitable("Rounding could decide the answer.")
        return question

    def prompt(self) -> list[str | Table]:
        return [
            f"A node holds these rows, and its best test is {self.test}. The learner "
            f"splits only if that lowers the Gini index by {self.min_improvement:g} or more. "
            f"Does it split or stop? The class column is {self.table.target}.",
            self.table,
        ]

    def steps(self) -> list[Step]:
        counts = class_counts(self.table, range(len(self.table)))
        slips = {**GINI_MISTAKES, known.EVEN_PARENT: lambda _: 0.5}
        parent = Number(
            "gini_parent",
            "the Gini index of all the rows",
            lambda: gini(counts),
            by_hand=lambda keep: gini_by_hand(keep, counts),
            bounds=(0, 1 - 1 / len(counts)),
            hint="Count the classes in the whole table, and subtract their squared shares from 1.",
            mistakes={
                mistake: lambda slip=slip: slip(counts)
                for mistake, slip in slips.items()
                if isinstance(wrong := slip(counts), AnyOf) or abs(wrong - gini(counts)) > 1e-9
            },
        )
        improvement = Number(
            "improvement",
            "how far the split lowers the Gini index",
            lambda before, after: Worked(before - after, f"{short(before)} − {short(after)}"),
            uses=["gini_parent", "weighted"],
            bounds=parent.bounds,
            hint="Subtract the weighted Gini from the parent's.",
        )
        decision = Choice(
            "decision",
            "what the learner does",
            lambda found: "split" if round(found, 9) >= self.min_improvement else "stop",
            uses=["improvement"],
            options=["split", "stop"],
            hint=f"It splits if the improvement is {self.min_improvement:g} or more.",
            mistakes={
                known.COMPARISON_REVERSED: lambda found: (
                    "stop" if round(found, 9) >= self.min_improvement else "split"
                )
            },
        )
        return [*GiniSplit(self.table, self.test).steps(), parent, improvement, decision]


@dataclass
class CheapestTree(Question):
    """The cost, errors + α × leaves, of some trees. `trees` gives each one's leaves and errors."""

    trees: dict[str, tuple[int, int]]
    alpha: float

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        leaves = sorted(dice.sample(range(2, 16), 3), reverse=True)
        errors = accumulate(dice.between(low, 3 * low + 2) for low in (1, 2, 4, 6))
        sizes = zip([*leaves, 1], errors, strict=True)
        return cls(dict(zip("ABCD", sizes, strict=True)), dice.pick([0.5, 1.5, 2, 2.5, 3, 4]))

    def prompt(self) -> list[str | Table]:
        leaves, errors = zip(*self.trees.values(), strict=True)
        return [
            "These trees were all cut from one. A tree's cost is the training rows that it gets "
            f"wrong, plus α for each leaf. Which is cheapest when α = {self.alpha:g}?",
            Table({"leaves": leaves, "rows wrong": errors}, list(self.trees)),
        ]

    def misread(self, slips: Sequence[Slip]) -> int:
        """A misread α puts every cost out by the same amount for each leaf."""
        leaves = {f"cost_{step_name(name)}": size[0] for name, size in self.trees.items()}
        return len({round((slip.given - slip.due) / leaves[slip.line], 2) for slip in slips})

    def cost(self, name: str) -> Worked:
        leaves, errors = self.trees[name]
        return Worked(errors + self.alpha * leaves, f"{errors} + {self.alpha:g} × {leaves}")

    def steps(self) -> list[Step]:
        costs: list[Step] = [
            Number(
                f"cost_{step_name(name)}",
                f"the cost of tree {name}",
                lambda name=name: self.cost(name),
                decimals=1,
                hint="Take rows wrong + α × leaves.",
                mistakes={
                    known.SPLITS_CHARGED: lambda name=name: self.cost(name) - self.alpha,
                    known.ERRORS_CHARGED: lambda size=size: size[0] + self.alpha * size[1],
                    known.NO_PRICE: lambda size=size: sum(size),
                },
            )
            for name, size in self.trees.items()
        ]
        cheapest = best_of(
            "cheapest",
            "the tree that pruning keeps",
            {name: f"cost_{step_name(name)}" for name in self.trees},
            lowest,
            known.DEAREST,
            aliases={f"tree {name}": name for name in self.trees},
            hint="Keep the tree with the lowest cost.",
        )
        return [*costs, cheapest]
