"""What k-NN and a tree must store, and the work that each does for one prediction."""

from dataclasses import dataclass
from typing import Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question
from lessonlib.exercises.steps import Number, Step
from lessonlib.exercises.table import Table
from lessonlib.working import Worked


@dataclass
class CompareCosts(Question):
    """k-NN by a scan of every row, against a binary tree whose leaves all lie at one depth."""

    rows: int
    attributes: int
    depth: int
    k: int = 5

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        return cls(100 * dice.between(3, 90), dice.between(3, 12), dice.between(3, 7))

    def prompt(self) -> list[str | Table]:
        return [
            f"A table has {self.rows} rows, each with {self.attributes} numeric attributes and a "
            f"class. k-NN, with k = {self.k}, scans every row. A binary tree grown from the table "
            f"has all its leaves at depth {self.depth}; it stores two numbers for each test (a "
            "column and a threshold) and one for each leaf (a class). What does each model cost?"
        ]

    def steps(self) -> list[Step]:
        n, d, depth = self.rows, self.attributes, self.depth
        return [
            Number(
                "knn_stored",
                "the numbers that k-NN stores",
                lambda: Worked(n * (d + 1), f"{n} × ({d} + 1)"),
                decimals=0,
                hint="It keeps every row: all the attributes, and the class.",
                mistakes={known.CLASS_NOT_STORED: lambda: n * d},
            ),
            Number(
                "knn_work",
                "the pairs of values that k-NN compares for one new case",
                lambda: Worked(n * d, f"{n} × {d}"),
                decimals=0,
                hint="A distance compares each attribute once, and each row needs a distance.",
                mistakes={
                    known.ONLY_K_MEASURED: lambda: self.k * d,
                    known.SCANNED_K_TIMES: lambda: self.k * n * d,
                },
            ),
            Number(
                "leaves",
                "the tree's leaves",
                lambda: Worked(2**depth, f"2^{depth}"),
                decimals=0,
                hint="Each level of tests doubles the number of nodes.",
                mistakes={known.LEVELS_ADDED: lambda: 2 * depth},
            ),
            Number(
                "tree_stored",
                "the numbers that the tree stores",
                lambda leaves: Worked(3 * leaves - 2, f"2 × ({leaves:g} − 1) + {leaves:g}"),
                uses=["leaves"],
                decimals=0,
                hint="A binary tree has one test fewer than it has leaves.",
                mistakes={known.A_TEST_TOO_MANY: lambda leaves: 3 * leaves},
            ),
            Number(
                "tree_work",
                "the pairs of values that the tree compares for one new case",
                lambda: Worked(depth, "one test at each level"),
                decimals=0,
                hint="A case follows one path, and each test on it is one comparison.",
                mistakes={known.EVERY_TEST_MADE: lambda: 2**depth - 1},
            ),
        ]
