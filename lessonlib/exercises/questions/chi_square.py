"""Questions on CHAID's statistic, from a table of counts with a row for each branch."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import Any, Self

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.question import Question, Slip, highest, lowest
from lessonlib.exercises.questions import made_up, rare
from lessonlib.exercises.questions.impurities import shares
from lessonlib.exercises.questions.split_steps import branches, class_counts
from lessonlib.exercises.steps import AnyOf, Choice, Choices, Number, Numbers, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.impurity import class_totals, expected_counts, pearson_sum
from lessonlib.working import Worked, short

CRITICAL = {1: 3.841, 2: 5.991, 3: 7.815, 4: 9.488, 5: 11.070, 6: 12.592}  # χ² at p = 0.05


def counts_table(dice: Dice, source: Table | None, column: str) -> Table:
    """Counts for a sample of an instructor's table, or made-up ones with a round total."""
    if source is not None:
        table, (test, *_) = made_up.students(dice, min(60, len(source) * 2 // 3), (), source)
        split = {name: class_counts(table, rows) for name, rows in branches(table, test).values()}
        if 0 in class_totals(list(split.values())):
            raise Unsuitable("A class has no rows.")
        return Table(
            dict(zip(table.classes, zip(*split.values(), strict=True), strict=True)), list(split)
        )
    names = [f"{column} = {level}" for level in made_up.LEVELS[column]]
    sizes = [5 * dice.between(3, 8) for _ in names]
    if sum(sizes) % 10:
        raise Unsuitable("The total should be easy to divide by.")
    passes = [dice.between(3, size - 3) for size in sizes]
    fails = [size - n for size, n in zip(sizes, passes, strict=True)]
    return Table({"pass": passes, "fail": fails}, names)


def expected_step(name: str, counts: Table, whole: Table) -> Step:
    split = _split(counts)
    totals, n = class_totals(split), sum(map(sum, split))
    workings = [
        f"{short(sum(row))} × {short(total)}/{short(n)}" for row in split for total in totals
    ]
    expected: list[float] = sum(expected_counts(split), [])
    return Numbers(
        name,
        "the expected counts, row by row",
        lambda: tuple(map(Worked, expected, workings)),
        labels=[f"{_word(row)}/{label}" for row in counts.names for label in counts.columns],
        decimals=2,
        hint="For each cell, take its row's total × its column's total / the grand total.",
        bounds=(0, inf),
        mistakes={
            known.UNIFORM_EXPECTED: lambda: _uniform(split),
            known.CLASSES_SPREAD: lambda: (
                tuple(total / len(split) for total in totals) * len(split)
            ),
            known.OBSERVED_FOR_EXPECTED: lambda: sum(split, ()),
            known.EXPECTED_FROM_ALL: lambda: tuple(
                sum(row) * p for row in split for p in shares(class_totals(_split(whole)))
            ),
        },
        rare=lambda: [
            (known.EXPECTED_NOT_DIVIDED, tuple(e * n for e in expected)),
            (known.EXPECTED_SHARES, tuple(e / n for e in expected)),
        ],
    )


def _uniform(split: Sequence[Sequence[float]]) -> Any:
    """Each row spread evenly over its classes, or all the rows over all the cells."""
    cells = len(split) * len(split[0])
    by_row = tuple(sum(row) / len(row) for row in split for _ in row)
    return AnyOf([by_row, (sum(by_row) / cells,) * cells])


def statistic_step(name: str, counts: Table, expected: Step) -> Step:
    split = _split(counts)
    observed = [count for row in split for count in row]

    def terms(found: Sequence[float], term: Any = lambda gap, e: gap**2 / e) -> list[float]:
        return [term(abs(o - e), e) if e > 0 else 0 for o, e in zip(observed, found, strict=True)]

    def one_row_or_class(found: Sequence[float]) -> AnyOf:
        cells, width = terms(found), len(split[0])
        return AnyOf([sum(cells[:width]), *(sum(cells[at::width]) for at in range(width))])

    return Number(
        name,
        "χ², the sum of (observed − expected)² / expected",
        lambda found: pearson_sum(observed, found),
        by_hand=lambda keep, found: keep.sum(terms(found, lambda gap, e: keep.factor(gap**2) / e)),
        bounds=(0, inf),
        uses=[expected.name],
        decimals=2,
        hint="Work out a term for every cell, and add them.",
        mistakes={
            known.UNIFORM_EXPECTED: lambda _: AnyOf(
                pearson_sum(observed, e) for e in _uniform(split)
            ),
            known.OVER_OBSERVED: lambda found: pearson_sum(found, observed),
            known.YATES: lambda found: AnyOf(
                sum(terms(found, term))
                for term in (
                    lambda gap, e: (gap - 0.5) ** 2 / e,
                    lambda gap, e: max(gap - 0.5, 0) ** 2 / e,
                )
            ),
            known.GAPS_NOT_SQUARED: lambda found: sum(terms(found, lambda gap, e: gap / e)),
            known.GAPS_NOT_DIVIDED: lambda found: sum(terms(found, lambda gap, e: gap**2)),
            known.CELLS_LEFT_OUT: one_row_or_class,
        },
        rare=lambda found: [
            (known.QUOTIENT_SQUARED, sum(terms(found, lambda gap, e: (gap / e) ** 2))),
            (known.GAPS_SIGNED, sum(o / e - 1 for o, e in zip(observed, found, strict=True))),
            *rare.in_sum(terms(found)),
        ],
    )


def totals_misread(slips: Sequence[Slip]) -> int:
    """A misread cell spoils every expected count, but only one row's total and one class's.

    A wrong class total or grand total instead multiplies a whole column by one amount.
    """
    factors = defaultdict(list)
    rows: dict[str, Any] = defaultdict(Counter)  # for each line, how far out each total is
    classes: dict[str, Any] = defaultdict(Counter)
    for line, label, given, due in slips:
        row, _, label = label.partition("/")
        factors[line, label].append(given / (due or 1))
        rows[line][row] += given - due
        classes[line][label] += given - due
    if all(len(x) > 1 and max(x) < 1.005 * min(x) for x in factors.values()):
        return len(rows)
    out = {row: x for line in rows for row, x in rows[line].items() if abs(x) > 0.05}
    from_rows = [0, *out.values(), sum(out.values())]
    changes = (x for line in classes for x in classes[line].values())
    return len(out) + any(min(abs(x - y) for y in from_rows) > 0.1 for x in changes) or 1


def _split(counts: Table) -> list[tuple[float, ...]]:
    return list(zip(*counts.columns.values(), strict=True))


def _word(branch: str) -> str:
    """A short name for a branch such as 'seat = front' or 'C ≥ 4.2'."""
    if " ≥ " in branch or " < " in branch:
        return "above" if " ≥ " in branch else "below"
    return step_name(branch.rpartition(" = ")[2])


@dataclass
class ChiSquare(Question):
    """The χ² test of one split. `lessonlib.count_table` makes suitable counts."""

    counts: Table
    misread = staticmethod(totals_misread)

    def __post_init__(self) -> None:
        self.counts = Table.of(self.counts)
        self.freedom = (len(self.counts) - 1) * (len(self.counts.columns) - 1)
        if self.freedom not in CRITICAL:
            raise TypeError(f"Give a table with 1 to {len(CRITICAL)} degrees of freedom.")

    @classmethod
    def draw(cls, dice: Dice, table: Table | None = None, column: str = "tutor") -> Self:
        question = cls(counts_table(dice, table, column))
        if abs(question.solved[1][2] - CRITICAL[question.freedom]) < 0.2:
            raise Unsuitable("χ² is too near the critical value.")
        return question

    def prompt(self) -> list[str | Table]:
        return [
            "A split gives these class counts, with a row for each branch. Does the class depend "
            f"on the branch? At the 5% level, χ² must exceed {CRITICAL[self.freedom]}.",
            self.counts,
        ]

    def steps(self) -> list[Step]:
        expected = expected_step("expected", self.counts, self.counts)
        return [
            expected,
            statistic_step("chi_square", self.counts, expected),
            Choice(
                "significant",
                "whether the split is significant at the 5% level",
                lambda statistic: "yes" if statistic > CRITICAL[self.freedom] else "no",
                uses=["chi_square"],
                options=["yes", "no"],
                aliases=dict.fromkeys(["y", "true", "significant"], "yes")
                | dict.fromkeys(["n", "false", "not significant"], "no"),
                hint=f"It is significant if χ² is above {CRITICAL[self.freedom]}.",
                mistakes={
                    known.COMPARISON_REVERSED: lambda statistic: (
                        "no" if statistic > CRITICAL[self.freedom] else "yes"
                    )
                },
            ),
        ]


@dataclass
class MergeCategories(Question):
    """CHAID's first merge: the χ² of each pair of categories, and the pair most alike."""

    counts: Table
    misread = staticmethod(totals_misread)

    def __post_init__(self) -> None:
        self.counts = Table.of(self.counts)
        if len(self.counts) < 3:
            raise TypeError("Give counts for three categories or more.")

    @classmethod
    def draw(cls, dice: Dice, table: Table | None = None, column: str = "seat") -> Self:
        return cls(counts_table(dice, table, column))

    def prompt(self) -> list[str | Table]:
        return [
            "CHAID looks for the two categories that are most alike. Treat these as nominal, so "
            "that any two may merge. For each pair, find χ² from those two rows alone.",
            self.counts,
        ]

    def steps(self) -> list[Step]:
        expected, statistics, pairs = [], [], []
        for rows in combinations(range(len(self.counts)), 2):
            counts = self.counts.take(rows)
            pairs.append(tuple(map(_word, counts.names)))
            expected.append(expected_step("expected_{}_{}".format(*pairs[-1]), counts, self.counts))
            statistics.append(statistic_step("chi_{}_{}".format(*pairs[-1]), counts, expected[-1]))

        def pair(choose: Any, found: Sequence[float]) -> tuple[str, ...]:
            return choose(dict(zip(pairs, found, strict=True)))[0]

        merge = Choices(
            "merge",
            "the two categories that are most alike",
            lambda *found: pair(lowest, found),
            uses=[step.name for step in statistics],
            options=[_word(name) for name in self.counts.names],
            count=2,
            hint="The pair with the smallest χ² has the largest p-value, and is most alike.",
            mistakes={known.MOST_DIFFERENT: lambda *found: pair(highest, found)},
        )
        return [*expected, *statistics, merge]
