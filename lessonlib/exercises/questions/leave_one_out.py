"""Leave-one-out validation of k-NN, on a table with one attribute and two classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, lowest
from lessonlib.exercises.questions import made_up
from lessonlib.exercises.steps import Number, Numbers, Step
from lessonlib.exercises.table import Table
from lessonlib.working import Worked, short


@dataclass
class LeaveOneOut(Question):
    """Predict each row from the k nearest of the others, and find the accuracy."""

    table: Table
    k: int = 3

    def __post_init__(self) -> None:
        self.table = table = Table.of(self.table)
        if len(table.attributes) != 1 or list(table.levels) != [table.target]:
            raise TypeError("LeaveOneOut needs one numeric attribute, and then a class.")
        if len(table.classes) != 2 or self.k % 2 == 0 or not 1 <= self.k < len(table):
            raise ValueError(f"Give two classes, and an odd k from 1 to {len(table) - 1}.")
        self.counted = table.classes[-1]
        self.labels = dict(zip(table.names, table[table.target], strict=True))

    @classmethod
    def draw(cls, dice: Dice, k: int = 3) -> Self:
        responses = ["no"] * 3 + ["yes"] * 3
        responses.insert(dice.between(0, 6), dice.pick(["no", "yes"]))
        ages, levels = sorted(dice.sample(range(18, 70), 7)), {"response": ["no", "yes"]}
        return cls(Table({"age": ages, "response": responses}, made_up.NAMES[:7], levels), k)

    def prompt(self) -> list[str | Table]:
        return [
            f"Hide each row in turn, and predict its {self.table.target} from the k = {self.k}"
            f" nearest of the other rows, by {self.table.attributes[0]}. How often is that right?",
            self.table,
        ]

    def gaps(self, row: str, hidden: Sequence[str]) -> dict[str, float]:
        places = dict(zip(self.table.names, self.table[self.table.attributes[0]], strict=True))
        return {name: abs(x - places[row]) for name, x in places.items() if name not in hidden}

    def votes(self, own_vote: bool = False) -> tuple[Worked, ...]:
        """For each row, how many of its neighbours are of the counted class."""
        votes = []
        for row in self.labels:
            near = lowest(self.gaps(row, [] if own_vote else [row]), self.k)
            working = f"{row}: " + " + ".join(f"{name} ({self.labels[name]})" for name in near)
            votes.append(Worked(sum(self.labels[name] == self.counted for name in near), working))
        return tuple(votes)

    def misread(self, slips: Sequence[Slip]) -> int:
        """A misread class moves counts by one vote, and a misread value moves a row in or out."""

        def explains(moved: str, slip: Slip) -> bool:
            gaps = self.gaps(slip.label, [slip.label, moved])
            near = sorted(gaps, key=gaps.__getitem__)[: self.k]
            ways = near, [*near[: self.k - 1], moved]
            return slip.given in (sum(self.labels[n] == self.counted for n in way) for way in ways)

        if {slip.given - slip.due for slip in slips} in ({1}, {-1}):
            return 1
        return 1 + min(
            sum(s.label != moved and not explains(moved, s) for s in slips) for moved in self.labels
        )

    def correct(self, votes: Sequence[float]) -> Worked:
        rows = zip(self.table.names, votes, self.table[self.table.target], strict=True)
        right = [name for name, n, label in rows if (2 * n > self.k) == (label == self.counted)]
        return Worked(len(right), " + ".join(right))

    def steps(self) -> list[Step]:
        rows = len(self.table)
        return [
            Numbers(
                "votes",
                f"for each row, how many of its neighbours say {self.counted}",
                self.votes,
                labels=self.table.names,
                decimals=0,
                hint=f"Cover the row, and find the {self.k} nearest of those that are left.",
                bounds=(0, self.k),
                mistakes={
                    known.OWN_VOTE: lambda: self.votes(own_vote=True),
                    known.OTHER_CLASS: lambda: tuple(self.k - n for n in self.votes()),
                },
            ),
            Number(
                "correct",
                "how many rows are predicted rightly",
                self.correct,
                uses=["votes"],
                bounds=(0, rows),
                mistakes={known.WRONG_FOR_RIGHT: lambda votes: rows - self.correct(votes)},
                decimals=0,
                hint=f"Compare each row's own {self.table.target} with its neighbours' majority.",
            ),
            Number(
                "accuracy",
                "the leave-one-out accuracy",
                lambda correct: Worked(correct / rows, f"{short(correct)}/{rows}"),
                uses=["correct"],
                bounds=(0, 1),
                decimals=2,
                hint="Divide the rows predicted rightly by all the rows.",
            ),
        ]
