"""Fresh tables for questions: made up to suit hand arithmetic, or sampled from an instructor's.

Students' numbers follow from every call to the dice here. Change none of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from lessonlib.exercises.dice import Dice
from lessonlib.exercises.steps import Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.splits import Threshold

Test = Threshold | str  # a nominal column's name is the test with a branch for each value

NAMES = ["Ana", "Ben", "Cho", "Dev", "Eva", "Fin", "Gus", "Hal", "Ida", "Jo"]
LEVELS = {
    # Made-up customers, for neighbours.
    "married": ["yes", "no"],
    "region": ["north", "east", "south", "west"],
    "plan": ["basic", "family", "sport"],
    "response": ["yes", "no"],
    # Made-up students, for trees.
    "tutor": ["yes", "no"],
    "job": ["yes", "no"],
    "club": ["yes", "no"],
    "seat": ["front", "middle", "back"],
    "house": ["red", "blue", "green", "gold"],
    "result": ["pass", "fail"],
    "grade": ["high", "mid", "low"],
}
# A customer's attribute: the highest values and ranges that are easy to divide by, and the step.
SCALES = {
    "age": ([50, 60, 80], [20, 25], 1),
    "income": ([100, 125, 200], [40, 50, 80], 2),
    "visits": ([20, 25, 40], [10, 16], 1),
    "cards": ([5, 8, 10], [4], 1),
    "spend": ([90, 95, 99], [70, 80], 1),
}
RANGES = {"hours": (1, 12), "sleep": (4, 10), "absences": (0, 9)}


def customers(
    dice: Dice, rows: int, columns: Sequence[str], source: Table | None
) -> tuple[Table, dict[str, Any]]:
    """A training table, whose target is the last of the columns, and a new case."""
    if source is not None:
        drawn = source.take(dice.sample(range(len(source)), rows + 1))
        drawn = replace(drawn, names=[*ascii_uppercase[:rows], "new"])
    else:
        values = {name: _customer_column(dice, name, rows) for name in columns}
        drawn = Table(values, [*NAMES[:rows], "new"], _levels(columns))
    return drawn.take(range(rows)), drawn.select(drawn.attributes).row("new")


def _customer_column(dice: Dice, name: str, rows: int) -> list[Any]:
    """The rows' values and then the new case's, which may lie just outside their range."""
    if name in LEVELS:
        new, other = dice.sample(LEVELS[name], 2)  # two of each, so no vote is foregone
        rest = [dice.pick(LEVELS[name]) for _ in range(rows - 4)]
        return [*dice.shuffled([new, other, new, other, *rest][:rows]), new]
    highs, ranges, step = _known(SCALES, name)
    high = dice.pick(highs)
    low = high - dice.pick(ranges)
    inside = [dice.pick(range(low, high + 1, step)) for _ in range(rows - 2)]
    reach = (high - low) // (5 * step) * step
    return [*dice.shuffled([low, high, *inside]), dice.pick(range(low, high + reach + 1, step))]


def students(
    dice: Dice, rows: int, columns: Sequence[str], source: Table | None
) -> tuple[Table, list[Test]]:
    """A table, whose class is the last of the columns, and a test for each of its attributes."""
    names = [str(number) for number in range(1, rows + 1)]
    if source is not None:
        table = replace(source.take(dice.sample(range(len(source)), rows)), names=names)
        return table, [_test_of(dice, table, name) for name in table.attributes]

    *attributes, target = columns
    classes = _known(LEVELS, target)
    ways = {name: len(LEVELS.get(name, "≥<")) for name in attributes}
    least = max(*ways.values(), rows // (len(classes) + 1))
    spare = _shares(dice, rows - (least - 1) * len(classes), len(classes))
    totals = [least - 1 + share for share in spare]
    values: dict[str, list[Any]] = {}
    tests: list[Test] = []
    for name in attributes:
        branches = _branches(dice, totals, ways[name])
        if name in LEVELS:
            values[name] = [LEVELS[name][branch] for branch in branches]
            tests.append(name)
        else:
            low, high = _known(RANGES, name)
            cut = dice.between(low + 2, high - 1)
            values[name] = [dice.between(*[(cut, high), (low, cut - 1)][b]) for b in branches]
            on_the_cut = dice.pick([at for at, branch in enumerate(branches) if branch == 0])
            values[name][on_the_cut] = cut
            tests.append(Threshold(name, cut))
    values[target] = [label for label, n in zip(classes, totals, strict=True) for _ in range(n)]
    table = Table(values, names, _levels(columns)).take(dice.shuffled(range(rows)))
    return replace(table, names=names), tests


def _branches(dice: Dice, totals: list[int], ways: int) -> list[int]:
    """A branch for each row, class by class, with every class in every branch."""
    for _ in range(100):
        by_class = [_shares(dice, total, ways) for total in totals]
        if shows_mistakes(list(zip(*by_class, strict=True))):
            runs = [[way for way, n in enumerate(ns) for _ in range(n)] for ns in by_class]
            return [way for run in runs for way in dice.shuffled(run)]
    raise Unsuitable("There are too few rows for every branch to hold every class.")


def shows_mistakes(split: Sequence[tuple[int, ...]]) -> bool:
    """Whether a split shows up mistakes: no branch is even, and they differ in size and mix."""
    mixes = {tuple(sorted(count / sum(branch) for count in branch)) for branch in split}
    uneven = all(branch != branch[::-1] for branch in split)
    return uneven and len(mixes) == len(split) and len({sum(branch) for branch in split}) > 1


def _shares(dice: Dice, total: int, parts: int) -> list[int]:
    """`parts` whole numbers above zero that add up to the total."""
    if total < parts:
        raise Unsuitable("There are too few rows for every branch to hold every class.")
    cuts = [0, *sorted(dice.sample(range(1, total), parts - 1)), total]
    return [after - before for before, after in zip(cuts, cuts[1:], strict=False)]


def _test_of(dice: Dice, table: Table, name: str) -> Test:
    if name in table.levels:
        return name
    values = sorted(table[name])
    return Threshold(name, dice.pick(values[len(values) // 4 : len(values) * 3 // 4 + 1]))


def _levels(columns: Sequence[str]) -> dict[str, list[str]]:
    return {name: LEVELS[name] for name in columns if name in LEVELS}


def _known(catalogue: dict[str, Any], name: str) -> Any:
    if name not in catalogue:
        choices = ", ".join(dict.fromkeys([*catalogue, *LEVELS]))
        raise KeyError(f"No made-up column is called {name!r}. Give a table, or use: {choices}.")
    return catalogue[name]
