"""First questions on trees: follow rows down one, and choose a test by counting errors."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any, NamedTuple, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, highest, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.questions.pruning import errors
from lessonlib.exercises.questions.split_steps import count_steps
from lessonlib.exercises.questions.splits import BestSplit
from lessonlib.exercises.steps import Number, Step
from lessonlib.exercises.table import Table
from lessonlib.working import Worked, short

SIGNS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
MISREAD = {"<": operator.le, "≤": operator.lt, ">": operator.ge, "≥": operator.gt}


class Fork(NamedTuple):
    """A test, such as age < 40. Each branch is another Fork, or the class that a leaf predicts."""

    column: str
    sign: str
    value: float
    yes: Any
    no: Any

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.value:g}"


def outline(node: Any, way: str = "") -> Iterator[tuple[str, Any]]:
    """Each node from the top down, after the way to it: "yn" is yes, and then no."""
    yield way, node
    if isinstance(node, Fork):
        yield from outline(node.yes, way + "y")
        yield from outline(node.no, way + "n")


@dataclass(kw_only=True)
class Leaf(Number):
    """The number of one of the leaves."""

    decimals: int = 0

    def form(self) -> str:
        return f"1 to {self.bounds[1]}"


@dataclass
class FollowRows(Question):
    """The leaf that each row reaches, and how many rows the tree gets wrong."""

    tree: Fork
    table: Table

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)
        self.nodes = dict(outline(self.tree))
        leaves = [way for way, node in self.nodes.items() if not isinstance(node, Fork)]
        self.leaves = dict(enumerate(leaves, 1))
        for node in self.nodes.values():
            if isinstance(node, Fork) and node.sign not in SIGNS:
                raise ValueError(f"The test {node} needs one of the signs {' '.join(SIGNS)}.")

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
        numbers = {way: number for number, way in self.leaves.items()}
        lines = [
            _indent(way) + (f"leaf {numbers[way]}" if way in numbers else f"{node}?")
            for way, node in self.nodes.items()
        ]
        predictions = [node if way in numbers else "" for way, node in self.nodes.items()]
        return [
            "Here is a tree, with its root on the first line and each test's branches below it.",
            Table({"predicts": predictions}, lines),
            f"Follow each row to its leaf. The true class is in the {self.table.target} column.",
            self.table,
        ]

    def leaf(self, name: str, signs: Mapping[str, Any] = SIGNS) -> Worked:
        row, way, working = self.table.row(name), "", ""
        while isinstance(node := self.nodes[way], Fork):
            holds = signs[node.sign](row[node.column], node.value)
            way += "y" if holds else "n"
            working += f"{node}? It is {row[node.column]:g}, so {'yes' if holds else 'no'}. "
        return Worked(list(self.leaves.values()).index(way) + 1, f"{working}Leaf")

    def misread_leaf(self, name: str) -> Worked | None:
        leaf = self.leaf(name, MISREAD)
        return None if leaf == self.leaf(name) else leaf

    def misread(self, slips: Sequence[Slip]) -> int:
        """One misread test sends astray every row whose path parts from the right one there."""
        ways = ([self.leaves.get(slip.given, slip.line), self.leaves[slip.due]] for slip in slips)
        return len(set(map(commonprefix, ways)))

    def wrong(self, *leaves: int) -> Worked:
        rows = zip(self.table.names, self.table[self.table.target], leaves, strict=True)
        names = [name for name, truth, leaf in rows if self.nodes[self.leaves[leaf]] != truth]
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


def _indent(way: str) -> str:
    above = "".join("│  " if turn == "y" else "   " for turn in way[:-1])
    return way and above + ("├─ yes: " if way[-1] == "y" else "└─ no:  ")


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
    each = [errors(branch) for branch in split]
    return Worked(sum(each), " + ".join(map(short, each)))
