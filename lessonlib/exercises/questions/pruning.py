"""Cost-complexity pruning by hand: find the weakest link of a small tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import inf
from string import ascii_uppercase
from typing import Any, NamedTuple, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, highest, lowest
from lessonlib.exercises.steps import Choice, Number, Numbers, Step
from lessonlib.exercises.table import Table
from lessonlib.impurity import class_totals
from lessonlib.working import Worked, short


class Part(NamedTuple):
    """A node, as its line in the drawing and the class counts of the leaves at or below it."""

    name: str
    indent: str
    leaves: list[Sequence[float]]


def leaves_of(tree: Any) -> list[Sequence[float]]:
    return [tree] if isinstance(tree, tuple) else [leaf for t in tree for leaf in leaves_of(t)]


def errors(counts: Sequence[float]) -> float:
    """The rows that a leaf with these counts misclassifies."""
    return sum(counts) - max(counts)


@dataclass
class WeakestLink(Question):
    """A leaf of `tree` is a tuple of class counts, and an inner node is a list of its children."""

    tree: list[Any]
    classes: Sequence[str] = ("pass", "fail")

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        def leaf(majority: int) -> tuple[int, ...]:
            few = dice.between(0, 9)
            return (few + dice.between(2, 30), few)[:: 1 if majority else -1]

        def pair() -> list[Any]:
            return dice.shuffled([leaf(0), leaf(1)])

        return cls([pair(), [pair(), leaf(dice.between(0, 1))]])

    def parts(self) -> Iterator[Part]:
        letters, numbers = iter(ascii_uppercase), count(1)
        stack = [(self.tree, "", "")]
        while stack:
            node, indent, below = stack.pop()
            is_leaf = isinstance(node, tuple)
            name = f"leaf {next(numbers)}" if is_leaf else next(letters)
            yield Part(name, indent, leaves_of(node))
            for at, child in enumerate(() if is_leaf else reversed(node)):
                stack.append(
                    (child, below + ("├─ " if at else "└─ "), below + ("│  " if at else "   "))
                )

    def prompt(self) -> list[str | Table]:
        parts = list(self.parts())
        columns = zip(*(class_totals(part.leaves) for part in parts), strict=True)
        return [
            "Each line is a node of a tree, with its training rows by class. A leaf predicts its "
            "majority. Pruning a node turns it into a leaf, and its α is the extra misclassified "
            "rows for each leaf saved. Which node is the weakest link, the first to be pruned?",
            Table(
                dict(zip(self.classes, columns, strict=True)), [p.indent + p.name for p in parts]
            ),
        ]

    def misread(self, slips: Sequence[Slip]) -> int:
        """A misread leaf puts every node above it out by the same amount."""
        return len({slip.given - slip.due for slip in slips})

    def steps(self) -> list[Step]:
        inner = {part.name: part.leaves for part in self.parts() if len(part.leaves) > 1}
        rows = sum(map(sum, leaves_of(self.tree)))
        both: list[Step] = [
            Numbers(
                f"errors_{name.lower()}",
                f"the rows under {name} that are misclassified",
                lambda leaves=leaves: _errors_both_ways(leaves),
                labels=["if pruned", "if kept"],
                decimals=0,
                hint="Pruned: the node's own minority. Kept: the minorities of its leaves, added.",
                bounds=(0, sum(map(sum, leaves))),
                mistakes={
                    known.OUT_OF_ORDER: lambda v=leaves: _errors_both_ways(v)[::-1],
                    known.MAJORITY_COUNTED: lambda v=leaves: (
                        max(class_totals(v)),
                        sum(map(max, v)),
                    ),
                },
            )
            for name, leaves in inner.items()
        ]
        alphas: list[Step] = [
            Number(
                f"alpha_{name.lower()}",
                f"α for {name}",
                partial(_alpha, len(leaves)),
                uses=[step.name],
                decimals=2,
                hint="Take (errors if pruned − errors if kept) / (leaves under the node − 1).",
                bounds=(0, inf),
                mistakes={
                    known.ALL_LEAVES: partial(_alpha, len(leaves) + 1),
                    known.NOT_PER_LEAF: partial(_alpha, 2),
                    known.RATES_FOR_ROWS: partial(_alpha, (len(leaves) - 1) * rows + 1),
                },
            )
            for step, (name, leaves) in zip(both, inner.items(), strict=True)
        ]
        weakest = Choice(
            "weakest",
            "the weakest link",
            lambda *found: lowest(dict(zip(inner, found, strict=True)))[0],
            uses=[step.name for step in alphas],
            options=list(inner),
            aliases={f"node {name}": name for name in inner},
            hint="The weakest link has the smallest α.",
            mistakes={
                known.STRONGEST_LINK: lambda *found: highest(dict(zip(inner, found, strict=True)))[
                    0
                ]
            },
        )
        return [*both, *alphas, weakest]


def _errors_both_ways(leaves: list[Sequence[float]]) -> tuple[Worked, Worked]:
    totals, each = class_totals(leaves), [errors(leaf) for leaf in leaves]
    return (
        Worked(errors(totals), f"pruned: {short(sum(totals))} − {short(max(totals))}"),
        Worked(sum(each), f"kept: {' + '.join(map(short, each))}"),
    )


def _alpha(leaves: float, found: Sequence[float]) -> Worked:
    pruned, kept = found
    return Worked((pruned - kept) / (leaves - 1), f"({pruned:g} − {kept:g})/({leaves} − 1)")
