"""First questions on trees: follow rows down one, and choose a test by counting errors."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, highest, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.questions.pruning import indent
from lessonlib.exercises.questions.split_steps import count_steps
from lessonlib.exercises.questions.splits import BestSplit
from lessonlib.exercises.steps import Number, Step
from lessonlib.exercises.table import Table
from lessonlib.trees.node import Node
from lessonlib.working import Worked, short

SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
MISREAD = {"<": operator.le, "≤": operator.lt, ">": operator.ge, "≥": operator.gt}


class Comparison(NamedTuple):
    column: str
    sign: str
    value: float

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.value:g}"


class Fork(Node):
    """A test, such as age < 40. Each branch is another Fork, or the class that a leaf predicts."""

    def __init__(self, column: str, sign: str, value: float, yes: Any, no: Any):
        test = Comparison(column, sign, value)
        if sign not in SIGNS:
            raise ValueError(f"The test {test} needs one of the signs {' '.join(SIGNS)}.")
        super().__init__()
        # A Fork is copied, since it may be a branch of several others.
        branches = [
            b.pruned(lambda _: None) if isinstance(b, Node) else Node(value=b) for b in (yes, no)
        ]
        self.branch_out(test, branches)


@dataclass(kw_only=True)
class Leaf(Number):
    """The number of one of the leaves."""

    decimals: int = 0

    def form(self) -> str:
        return f"1 to {self.bounds[1]}"


@dataclass
class FollowRows(Question):
    """The leaf that each row reaches, and how many rows the tree gets wrong."""

    tree: Node
    table: Table

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)
        self.leaves = dict(enumerate(self.tree.leaves(), 1))
        self.numbers = {leaf: number for number, leaf in self.leaves.items()}

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        ranges = made_up.RANGES
        cuts = {name: dice.between(low + 2, high - 2) for name, (low, high) in ranges.items()}

        def fork(column: str, yes: Any, no: Any) -> Fork:
            return Fork(column, dice.pick(list(SIGNS)), cuts[column], yes, no)

        root, *others = dice.shuffled(ranges)
        results = made_up.LEVELS["result"]
        tree = fork(root, *(fork(column, *dice.shuffled(results)) for column in others))
        names = made_up.NAMES[:5]
        columns: dict[str, list[Any]] = {
            column: [cut + dice.between(-2, 2) for _ in names] for column, cut in cuts.items()
        }
        columns["result"] = [dice.pick(results) for _ in names]
        return cls(tree, Table(columns, names, {"result": results}))

    def prompt(self) -> list[str | Table]:
        lines, predictions = [], []
        for node in self.tree.walk():
            way = "" if not node.parent else "yes: " if node is node.parent.children[0] else "no:  "
            name = f"leaf {self.numbers[node]}" if node.is_leaf else f"{node.split}?"
            lines.append(indent(node) + way + name)
            predictions.append(node.value if node.is_leaf else "")
        return [
            "Here is a tree, with its root on the first line and each test's branches below it.",
            Table({"predicts": predictions}, lines),
            f"Follow each row to its leaf. The true class is in the {self.table.target} column.",
            self.table,
        ]

    def leaf(self, name: str, signs: Mapping[str, Any] = SIGNS) -> Worked:
        row, node, working = self.table.row(name), self.tree, ""
        while test := node.split:
            holds = signs[test.sign](row[test.column], test.value)
            node = node.children[0 if holds else 1]
            working += f"{test}? It is {row[test.column]:g}, so {'yes' if holds else 'no'}. "
        return Worked(self.numbers[node], f"{working}Leaf")

    def misread_leaf(self, name: str) -> Worked | None:
        leaf = self.leaf(name, MISREAD)
        return None if leaf == self.leaf(name) else leaf

    def misread(self, slips: Sequence[Slip]) -> int:
        """One misread test sends astray every row whose path parts from the right one there."""
        paths = {number: set(leaf.path()) for number, leaf in self.leaves.items()}
        return len({frozenset(paths[s.due] & paths.get(s.given, set())) for s in slips})

    def wrong(self, *leaves: int) -> Worked:
        rows = zip(self.table.names, self.table[self.table.target], leaves, strict=True)
        names = [name for name, truth, leaf in rows if self.leaves[leaf].value != truth]
        return Worked(len(names), f"rows wrong ({', '.join(names) or 'none'})")

    def steps(self) -> list[Step]:
        leaves: list[Step] = [
            Leaf(
                f"leaf_{step_name(name)}",
                f"the number of the leaf that {name} reaches",
                lambda name=name: self.leaf(name),
                bounds=(1, len(self.leaves)),
                hint="Start at the root. Take the yes branch if the test holds, and repeat.",
                mistakes={known.ON_THE_THRESHOLD: lambda name=name: self.misread_leaf(name)},
            )
            for name in self.table.names
        ]
        wrong = Number(
            "wrong",
            "how many of these rows the tree gets wrong",
            self.wrong,
            uses=[step.name for step in leaves],
            bounds=(0, len(self.table)),
            decimals=0,
            hint=f"Compare what each row's leaf predicts with its {self.table.target}.",
            mistakes={known.RIGHT_FOR_WRONG: lambda *found: len(found) - self.wrong(*found)},
        )
        return [*leaves, wrong]


class FewestErrors(BestSplit):
    """One step of the general algorithm, where the best test leaves the fewest rows wrong."""

    @classmethod
    def draw(cls, dice: Dice, table: Table | None = None) -> Self:  # type: ignore[override]
        return cls(*made_up.students(dice, 14, ("tutor", "job", "result"), table))

    def prompt(self) -> list[str | Table]:
        return [
            f"Each branch predicts its commonest {self.table.target}. Which test leaves the fewest "
            f"of these rows wrong: {' or '.join(map(str, self.tests))}?",
            self.table.select([*self.by_column, self.table.target]),
        ]

    def steps(self) -> list[Step]:
        steps, scores = [], []
        for column, test in self.by_column.items():
            counts = count_steps(self.table, test, f"{step_name(column)}_")
            wrong = Number(
                f"{step_name(column)}_wrong",
                f"the rows left wrong after a split on {column}",
                _minorities,
                uses=[step.name for step in counts],
                bounds=(0, len(self.table)),
                decimals=0,
                hint="In each branch, the rows outside the commonest class are wrong. Add them.",
                mistakes={known.RIGHT_FOR_WRONG: lambda *split: sum(map(max, split))},
            )
            steps += [*counts, wrong]
            scores.append(wrong.name)
        best = self.choice(
            "best",
            "the attribute to test",
            lambda *found: lowest(self.scored(found))[0],
            uses=scores,
            hint="Choose the test that leaves the fewest rows wrong.",
            mistakes={known.MOST_ERRORS: lambda *found: highest(self.scored(found))[0]},
        )
        return [*steps, best]


def _minorities(*split: Sequence[float]) -> Worked:
    each = [sum(branch) - max(branch) for branch in split]
    return Worked(sum(each), " + ".join(map(short, each)))
