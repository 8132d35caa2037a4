"""Questions on what C4.5 and C5.0 add to ID3: missing values, and boosting."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, highest, lowest
from lessonlib.exercises.questions import made_up, rare
from lessonlib.exercises.steps import Choice, Number, Numbers, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.working import Worked, short


@dataclass
class MissingValue(Question):
    """C4.5's prediction for a row that lacks the root's attribute.

    `branches` gives, for each branch of the root, its training rows and then the class counts of
    the leaf that the row reaches if it goes that way.
    """

    column: str
    branches: dict[str, tuple[int, tuple[int, int]]]
    classes: tuple[str, str] = ("pass", "fail")

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        sizes = [5 * dice.between(2, 10) for _ in range(2)]
        if (last := dice.pick([50, 80, 100]) - sum(sizes)) < 10:
            raise Unsuitable("Every branch needs room for a leaf.")
        branches = {}
        for level, size in zip(made_up.LEVELS["seat"], [*sizes, last], strict=True):
            rows = dice.pick([4, 5, 8])
            first = dice.between(0, rows)
            branches[level] = (size, (first, rows - first))
        question = cls("seat", branches)
        if abs(question.solved[2][2] - 0.5) < 0.02:
            raise Unsuitable("The classes nearly tie.")
        return question

    def prompt(self) -> list[str | Table]:
        sizes, leaves = zip(*self.branches.values(), strict=True)
        columns: dict[str, Any] = {"training rows in the branch": sizes}
        for name, counts in zip(self.classes, zip(*leaves, strict=True), strict=True):
            columns[f"{name} in the leaf reached"] = counts
        return [
            f"The root of a C4.5 tree tests {self.column}, and a new row's {self.column} is "
            "missing. In each branch, the row's other values then lead it to one of that branch's "
            "leaves. What does the tree predict?",
            Table(columns, [f"{self.column} = {level}" for level in self.branches]),
        ]

    def misread(self, slips: Sequence[Slip]) -> int:
        """One branch's size changes the total, and so every piece."""
        return len({slip.line if slip.line == "pieces" else slip.label for slip in slips})

    def steps(self) -> list[Step]:
        sizes, leaves = zip(*self.branches.values(), strict=True)
        labels, (first, second), ways = list(self.branches), self.classes, len(sizes)
        pooled = sum(leaf[0] for leaf in leaves) / sum(map(sum, leaves))
        pieces = Numbers(
            "pieces",
            "the fraction of the row that goes down each branch",
            lambda: tuple(_fraction(size, sum(sizes)) for size in sizes),
            labels=labels,
            bounds=(0, 1),
            hint="Divide each branch's training rows by the training rows of all the branches.",
            mistakes={known.EQUAL_PIECES: lambda: (1 / ways,) * ways},
        )
        shares = Numbers(
            "leaf_shares",
            f"the share of {first} in each branch's leaf",
            lambda: tuple(_fraction(leaf[0], sum(leaf)) for leaf in leaves),
            labels=labels,
            bounds=(0, 1),
            hint=f"Divide the leaf's {first} rows by all of that leaf's rows.",
            mistakes={
                known.OVER_THE_BRANCH: lambda: tuple(
                    leaf[0] / n for n, leaf in self.branches.values()
                )
            },
        )
        blend = Number(
            f"p_{step_name(first)}",
            f"the blended share of {first}",
            _blend,
            by_hand=lambda keep, *lists: keep.sum(map(mul, *lists)),
            uses=[pieces.name, shares.name],
            bounds=(0, 1),
            hint="Multiply each leaf's share by the fraction of the row that reaches it, and add.",
            mistakes={
                known.EQUAL_PIECES: lambda _, found: sum(found) / ways,
                known.LEAVES_POOLED: lambda _, found: pooled,
            },
            rare=rare.in_weighted_mean,
        )
        prediction = Choice(
            "prediction",
            "the class predicted",
            lambda p: highest({first: p, second: 1 - p})[0],
            uses=[blend.name],
            options=self.classes,
            hint="Choose the class whose blended share is above a half.",
            mistakes={known.LESS_LIKELY: lambda p: lowest({first: p, second: 1 - p})[0]},
        )
        return [pieces, shares, blend, prediction]


def _fraction(part: float, whole: float) -> Worked:
    return Worked(part / whole, f"{short(part)}/{short(whole)}")


def _blend(pieces: tuple[float, ...], shares: tuple[float, ...]) -> Worked:
    pairs = list(zip(pieces, shares, strict=True))
    working = " + ".join(f"{short(piece)} × {short(share)}" for piece, share in pairs)
    return Worked(sum(piece * share for piece, share in pairs), working)


@dataclass
class Reweight(Question):
    """The first round of C5.0's boosting, after a tree that gets `wrong` of the rows wrong."""

    rows: int
    wrong: int

    def __post_init__(self) -> None:
        if not 0 < self.wrong < self.rows / 2:
            raise ValueError("Boosting needs at least one row wrong, and fewer than half.")

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        rows = 2 * dice.between(10, 40)
        return cls(rows, dice.between(2, rows // 3))

    def prompt(self) -> list[str | Table]:
        return [
            f"C5.0 is boosting on {self.rows} rows, which each weigh 1. Its first tree gets "
            f"{self.wrong} of them wrong. What do the rows weigh when the second tree is grown?"
        ]

    def steps(self) -> list[Step]:
        right, wrong = self.rows - self.wrong, self.wrong
        return [
            Number(
                "moved",
                "the weight that moves from the right rows to the wrong ones",
                lambda: Worked((right - wrong) / 4, f"({right} − {wrong})/4"),
                decimals=2,
                hint="Take a quarter of (the right rows' weight − the wrong rows' weight).",
                mistakes={known.HALF_MOVED: lambda: (right - wrong) / 2},
            ),
            Number(
                "wrong_row",
                "the new weight of one row that was wrong",
                lambda moved: Worked(1 + moved / wrong, f"1 + {short(moved)}/{wrong}"),
                uses=["moved"],
                reads=True,
                hint="The wrong rows share the moved weight equally, on top of their own.",
                mistakes={
                    known.NOT_SHARED: lambda moved: 1 + moved if wrong > 1 else None,
                    known.CHANGE_FOR_WEIGHT: lambda moved: moved / wrong,
                },
            ),
            Number(
                "right_row",
                "the new weight of one row that was right",
                lambda moved: Worked(1 - moved / right, f"({right} − {short(moved)})/{right}"),
                uses=["moved"],
                reads=True,
                hint="The right rows share what is left of their weight.",
                mistakes={known.CHANGE_FOR_WEIGHT: lambda moved: moved / right},
            ),
        ]
