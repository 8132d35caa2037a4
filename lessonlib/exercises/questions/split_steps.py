"""The steps that score one split: counts, impurities, weighted impurity, gain and ratio."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil, log2
from operator import mul
from typing import Any

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.question import Slip
from lessonlib.exercises.questions import rare
from lessonlib.exercises.questions.impurities import (
    ENTROPY_MISTAKES,
    GINI_MISTAKES,
    entropy_by_hand,
    gini_by_hand,
    shares,
    terms,
    weighting_mistakes,
)
from lessonlib.exercises.questions.made_up import Test
from lessonlib.exercises.rounding import Keep
from lessonlib.exercises.steps import Number, Numbers, Results, Step, Unsuitable, applied
from lessonlib.exercises.table import Table
from lessonlib.impurity import class_totals, entropy, gini, split_information, weighted_mean
from lessonlib.splits import Threshold
from lessonlib.working import Worked, short

CRITERIA = {"gini": "weighted Gini", "gain": "information gain", "ratio": "gain ratio"}


def column_of(test: Test) -> str:
    return test.column if isinstance(test, Threshold) else test


def branches(table: Table, test: Test) -> dict[str, tuple[str, list[int]]]:
    """For each branch: the word that its steps are named by, its condition, and its rows."""
    values = list(enumerate(table[column_of(test)]))
    if isinstance(test, Threshold):
        passes, fails = test.branch_labels
        return {
            "above": (passes, [at for at, value in values if test.holds(value)]),
            "below": (fails, [at for at, value in values if not test.holds(value)]),
        }
    if test not in table.levels:
        raise TypeError(f"Column {test!r} is numeric. Give it a Threshold.")
    return {
        step_name(level): (f"{test} = {level}", [at for at, value in values if value == level])
        for level in table.levels[test]
    }


def class_counts(table: Table, rows: Sequence[int]) -> tuple[Worked, ...]:
    if not rows:
        raise Unsuitable("A branch has no rows.")
    target = table[table.target]
    found = {c: [table.names[at] for at in rows if target[at] == c] for c in table.classes}
    return tuple(
        Worked(len(names), f"{label} (rows: {', '.join(names) or 'none'})")
        for label, names in found.items()
    )


def count_steps(table: Table, test: Test, prefix: str = "") -> list[Step]:
    strict = {}
    if isinstance(test, Threshold) and test.value in table[test.column]:
        strict = branches(table, Threshold(test.column, test.value + 1e-9))

    def step(word: str, condition: str, counts: tuple[Worked, ...]) -> Step:
        return Numbers(
            f"{prefix}counts_{word}",
            f"the class counts where {condition}",
            lambda: counts,
            labels=table.classes,
            decimals=0,
            bounds=(0, len(table)),
            hint=f"Go down the {column_of(test)} column, and tally the class of each such row.",
            mistakes={
                known.CLASSES_SWAPPED: lambda: counts[::-1],
                known.STRICT_THRESHOLD: lambda: (
                    class_counts(table, strict[word][1]) if strict else None
                ),
                known.TOTAL_FOR_COUNT: lambda: (
                    (*counts[:-1], sum(counts)) if counts[0] > 1 else None
                ),
                known.SHARES_FOR_COUNTS: lambda: shares(counts),
            },
            rare=lambda: rare.in_counts(counts),
        )

    split = branches(table, test).items()
    return [step(word, condition, class_counts(table, rows)) for word, (condition, rows) in split]


def rows_misread(slips: Sequence[Slip]) -> int:
    """The most rows that one split has in the wrong place. One row may spoil every split.

    A row that moves leaves one count and joins another. A miswritten count is one slip.
    """

    def rows(changes: list[float]) -> int:
        return ceil(max(sum(x for x in changes if x > 0), -sum(x for x in changes if x < 0)))

    splits = defaultdict(list)
    for slip in slips:
        splits[slip.line.partition("counts_")[0]].append(slip.given - slip.due)
    return max(min(rows(x), 1 + rows(sorted(x, key=abs)[:-1])) for x in splits.values())


def score_steps(
    counts: Sequence[Step], criterion: str, table: Table, prefix: str = ""
) -> list[Step]:
    """The steps from the counts of a split of the table to its score, which comes last.

    Gain and gain ratio also use a step named `entropy_parent`, which `parent_step` makes.
    """
    if criterion not in CRITERIA:
        raise KeyError(f"There is no criterion {criterion!r}. Choose from {', '.join(CRITERIA)}.")
    impurities = [_impurity_step(step, criterion, table) for step in counts]
    weighted = _weighted_step(f"{prefix}weighted", counts, impurities, criterion, table)
    if criterion == "gini":
        return [*impurities, weighted]
    gain = Number(
        f"{prefix}gain",
        "the information gain",
        lambda before, after: Worked(before - after, f"{short(before)} − {short(after)}"),
        uses=["entropy_parent", weighted.name],
        bounds=impurities[0].bounds,
        hint="Subtract the weighted entropy from the parent's entropy.",
        mistakes={
            known.ENTROPY_FOR_GAIN: lambda before, after: after,
            known.PARENT_IS_ONE: lambda before, after: 1 - after,
        },
    )
    ratio = _ratio_steps(prefix, counts) if criterion == "ratio" else []
    return [*impurities, weighted, gain, *ratio]


def parent_step(table: Table) -> Step:
    counts = class_counts(table, range(len(table)))
    return Number(
        "entropy_parent",
        "the entropy of all the rows, in bits",
        lambda: entropy(counts),
        by_hand=lambda keep: entropy_by_hand(keep, counts),
        bounds=(0, log2(len(counts))),
        hint="Count the classes over the whole table, and add −p × log₂(p) for each.",
        mistakes=applied(ENTROPY_MISTAKES, lambda: counts) | {known.PARENT_IS_ONE: lambda: 1},
        rare=lambda: rare.in_entropy(counts),
    )


def _impurity_step(counts: Step, criterion: str, table: Table) -> Number:
    rows, classes = len(table), len(table.classes)
    where = counts.asks.removeprefix("the class counts ")

    def rarely(found: Sequence[float]) -> Results:
        impurity = gini if criterion == "gini" else entropy
        yield known.WEIGHTED_EARLY, impurity(found) * sum(found) / rows
        yield from () if criterion == "gini" else rare.in_entropy(found)

    if criterion == "gini":
        return Number(
            counts.name.replace("counts_", "gini_", 1),
            f"the Gini index {where}",
            lambda found: gini(found) if any(found) else 0,
            by_hand=gini_by_hand,
            bounds=(0, 1 - 1 / classes),
            uses=[counts.name],
            hint="Turn the branch's counts into proportions, and subtract their squares from 1.",
            mistakes={
                **GINI_MISTAKES,
                known.PARENT_TOTAL: lambda found: 1 - sum((n / rows) ** 2 for n in found),
            },
            rare=rarely,
        )
    return Number(
        counts.name.replace("counts_", "entropy_", 1),
        f"the entropy {where}",
        lambda found: entropy(found) if any(found) else 0,
        by_hand=entropy_by_hand,
        bounds=(0, log2(classes)),
        uses=[counts.name],
        hint="Turn the branch's counts into proportions, and add −p × log₂(p) for each above 0.",
        mistakes={
            **ENTROPY_MISTAKES,
            known.PARENT_TOTAL: lambda found: sum(terms(found, total=rows)),
        },
        rare=rarely,
    )


def _weighted_step(
    name: str, counts: Sequence[Step], impurities: Sequence[Number], criterion: str, table: Table
) -> Step:
    ways, is_below_root = len(counts), bool(counts[0].uses)
    # A table cut from a larger one keeps its row numbers, which start from 0 or 1.
    last_row = max((int(row) for row in table.names if row.isdecimal()), default=0)
    uncut = [last_row, last_row + 1] * (last_row > len(table))

    def on_branches(work: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *used: work([sum(branch) for branch in used[:ways]], used[ways:])

    def by_hand(keep: Keep, *used: Any) -> float:
        weights = map(keep.quotient, shares([sum(branch) for branch in used[:ways]]))
        return keep.sum(map(mul, weights, used[ways:]))

    wrong = {**weighting_mistakes(uncut)}
    if is_below_root:
        wrong[known.WHOLE_TABLE] = lambda sizes, xs: sum(map(mul, sizes, xs)) / len(table)
    mistakes = {mistake: on_branches(work) for mistake, work in wrong.items()}
    weighted = on_branches(weighted_mean)
    if criterion == "gini":
        mistakes[known.GINI_GAIN] = lambda *used: gini(class_totals(used[:ways])) - weighted(*used)
    return Number(
        name,
        f"the weighted {'Gini' if criterion == 'gini' else 'entropy'} of those branches",
        weighted,
        by_hand=by_hand,
        uses=[step.name for step in [*counts, *impurities]],
        bounds=impurities[0].bounds,
        hint="Multiply each branch's impurity by its share of the rows, and add.",
        mistakes=mistakes,
        rare=lambda *used: rare.in_weighted_impurity(used[:ways], used[ways:]),
    )


def _ratio_steps(prefix: str, counts: Sequence[Step]) -> list[Step]:
    return [
        Number(
            f"{prefix}split_info",
            "the split information",
            lambda *split: split_information(split),
            by_hand=lambda keep, *split: entropy_by_hand(keep, list(map(sum, split))),
            bounds=(0, log2(len(counts))),
            uses=[step.name for step in counts],
            hint="Take the entropy of the branch sizes, ignoring the classes.",
            mistakes=applied(ENTROPY_MISTAKES, lambda *split: [sum(branch) for branch in split])
            | {known.RATIO_OVER_PARENT: lambda *split: entropy(class_totals(split))}
            | {known.EQUAL_BRANCHES: lambda *split: log2(len(split))},
            rare=lambda *split: rare.in_entropy([*map(sum, split)]),
        ),
        Number(
            f"{prefix}ratio",
            "the gain ratio",
            lambda gain, bits, _: Worked(gain / bits, f"{short(gain)}/{short(bits)}"),
            uses=[f"{prefix}gain", f"{prefix}split_info", "entropy_parent"],
            bounds=(0, 1),
            hint="Divide the gain by the split information.",
            mistakes={known.RATIO_OVER_PARENT: lambda gain, _, parent: gain / parent},
        ),
    ]
