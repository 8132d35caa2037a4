"""Cost-complexity pruning by hand: find the weakest link of a small tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise, starmap
from math import inf
from string import ascii_uppercase
from typing import Any, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, best_of, lowest
from lessonlib.exercises.steps import Number, Numbers, Step
from lessonlib.exercises.table import Table
from lessonlib.impurity import class_totals
from lessonlib.trees.node import Node
from lessonlib.working import Worked, short


def indent(node: Node) -> str:
    """The lines that join a node to its parent, in a tree that is drawn as an outline."""
    is_last = [child is parent.children[-1] for parent, child in pairwise(node.path())]
    above = "".join("   " if last else "│  " for last in is_last[:-1])
    return above + ("└─ " if is_last[-1] else "├─ ") if is_last else ""


@dataclass
class WeakestLink(Question):
    """A leaf of `tree` is a tuple of class counts, and an inner node is a list of its children."""

    tree: list[Any]
    classes: Sequence[str] = ("pass", "fail")

    def __post_init__(self) -> None:
        self.root = self.node_of(self.tree)
        letters, numbers = iter(ascii_uppercase), count(1)
        self.nodes = {
            f"leaf {next(numbers)}" if n.is_leaf else next(letters): n for n in self.root.walk()
        }

    def node_of(self, tree: Any) -> Node:
        if isinstance(tree, tuple):
            return Node(class_totals([tree]), self.classes)
        children = list(map(self.node_of, tree))
        node = Node(class_totals([child.counts for child in children]), self.classes)
        node.branch_out(None, children)
        return node

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        def leaf(majority: int) -> tuple[int, ...]:
            few = dice.between(0, 9)
            return (few + dice.between(2, 30), few)[:: 1 if majority else -1]

        def pair() -> list[Any]:
            return dice.shuffled([leaf(0), leaf(1)])

        return cls([pair(), [pair(), leaf(dice.between(0, 1))]])

    def prompt(self) -> list[str | Table]:
        columns = zip(*(node.counts for node in self.nodes.values()), strict=True)
        lines = [indent(node) + name for name, node in self.nodes.items()]
        return [
            "Each line is a node of a tree, with its training rows by class. A leaf predicts its "
            "majority. Pruning a node turns it into a leaf, and its α is the extra misclassified "
            "rows for each leaf saved. Which node is the weakest link, the first to be pruned?",
            Table(dict(zip(self.classes, columns, strict=True)), lines),
        ]

    def misread(self, slips: Sequence[Slip]) -> int:
        """A misread leaf puts every node above it out by the same amount."""
        return len({slip.given - slip.due for slip in slips})

    def steps(self) -> list[Step]:
        inner = {name: node for name, node in self.nodes.items() if len(node.leaves()) > 1}
        errors, alphas = zip(*starmap(self.node_steps, inner.items()), strict=True)
        weakest = best_of(
            "weakest",
            "the weakest link",
            {name: step.name for name, step in zip(inner, alphas, strict=True)},
            lowest,
            known.STRONGEST_LINK,
            aliases={f"node {name}": name for name in inner},
            hint="The weakest link has the smallest α.",
        )
        return [*errors, *alphas, weakest]

    def node_steps(self, name: str, node: Node) -> tuple[Step, Step]:
        each, n = [leaf.errors for leaf in node.leaves()], len(node.leaves())
        pruned = Worked(node.errors, f"pruned: {short(node.weight)} − {short(max(node.counts))}")
        kept = Worked(sum(each), f"kept: {' + '.join(map(short, each))}")
        errors = Numbers(
            f"errors_{name.lower()}",
            f"the rows under {name} that are misclassified",
            lambda: (pruned, kept),
            labels=["if pruned", "if kept"],
            decimals=0,
            hint="Pruned: the node's own minority. Kept: the minorities of its leaves, added.",
            bounds=(0, node.weight),
            mistakes={
                known.OUT_OF_ORDER: lambda: (kept, pruned),
                known.MAJORITY_COUNTED: lambda: (node.weight - pruned, node.weight - kept),
            },
        )
        return errors, Number(
            f"alpha_{name.lower()}",
            f"α for {name}",
            partial(_alpha, n),
            uses=[errors.name],
            decimals=2,
            hint="Take (errors if pruned − errors if kept) / (leaves under the node − 1).",
            bounds=(0, inf),
            mistakes={
                known.ALL_LEAVES: partial(_alpha, n + 1),
                known.NOT_PER_LEAF: partial(_alpha, 2),
                known.RATES_FOR_ROWS: lambda found: _alpha(n, found) / self.root.weight,
            },
        )


def _alpha(leaves: int, found: Sequence[float]) -> Worked:
    pruned, kept = found
    return Worked((pruned - kept) / (leaves - 1), f"({pruned:g} − {kept:g})/({leaves} − 1)")
