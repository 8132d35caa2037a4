"""The steps that score one split: counts, impurities, weighted impurity, gain and ratio."""

from collections.abc import Callable, Sequence
from math import log, log2, log10
from typing import Any

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.cells import step_name
from lessonlib.exercises.questions.made_up import Test
from lessonlib.exercises.rounding import Keep
from lessonlib.exercises.steps import AnyOf, Number, Numbers, Step, Unsuitable
from lessonlib.exercises.table import Table
from lessonlib.impurity import class_totals, entropy, gini, split_information, weighted_mean
from lessonlib.splits import Threshold
from lessonlib.working import Worked, short

Counts = Sequence[float]
CRITERIA = {"gini": "weighted Gini", "gain": "information gain", "ratio": "gain ratio"}


def column_of(test: Test) -> str:
    return test.column if isinstance(test, Threshold) else test


def branches(table: Table, test: Test) -> dict[str, tuple[str, list[int]]]:
    """For each branch: the word that its steps are named by, its condition, and its rows."""
    values = list(enumerate(table[column_of(test)]))
    if isinstance(test, Threshold):
        passes, fails = test.branch_names()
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
    return [
        Numbers(
            f"{prefix}counts_{word}",
            f"the class counts where {condition}",
            lambda rows=rows: class_counts(table, rows),
            labels=table.classes,
            decimals=0,
            hint=f"Go down the {column_of(test)} column, and tally the class of each such row.",
            mistakes={
                known.CLASSES_SWAPPED: lambda rows=rows: class_counts(table, rows)[::-1],
                known.STRICT_THRESHOLD: lambda word=word: (
                    class_counts(table, strict[word][1]) if strict else None
                ),
            },
        )
        for word, (condition, rows) in branches(table, test).items()
    ]


def gini_mistakes(parent_rows: int) -> dict[known.Mistake, Callable[..., Any]]:
    return {
        known.NO_ONE_MINUS: lambda counts: 1 - gini(counts),
        known.NOT_SQUARED_PROPORTIONS: lambda counts: 0,
        known.PARENT_TOTAL: lambda counts: 1 - sum((n / parent_rows) ** 2 for n in counts),
    }


def entropy_mistakes(counts_of: Callable[..., Counts]) -> dict[known.Mistake, Callable[..., Any]]:
    """The ways to get wrong the entropy of the counts that `counts_of` gives."""
    return {
        known.LOG_BASE_10: lambda *used: sum(_terms(counts_of(*used), log10)),
        known.LOG_BASE_E: lambda *used: sum(_terms(counts_of(*used), log)),
        known.SIGN_LOST: lambda *used: -sum(_terms(counts_of(*used))),
        known.TERM_DROPPED: lambda *used: AnyOf(
            sum(terms) - term for terms in [_terms(counts_of(*used))] for term in terms
        ),
    }


def _terms(counts: Counts, log: Callable[[float], float] = log2, total: float = 0) -> list[float]:
    n = total or sum(counts)
    return [-count / n * log(count / n) for count in counts if count]


def gini_by_hand(keep: Keep, counts: Counts) -> float:
    return 1 - keep.sum(keep.quotient(n / sum(counts)) ** 2 for n in counts)


def entropy_by_hand(keep: Keep, counts: Counts) -> AnyOf:
    """A calculator may lack log₂, so each term, or their sum, may be divided by ln 2 or log 2."""
    shares = [p for n in counts if (p := keep.quotient(n / sum(counts))) > 0]
    results = AnyOf()
    for any_log in log2, log, log10:
        logs, two = [(p, keep.factor(any_log(p))) for p in shares], keep.factor(any_log(2))
        results.append(-keep.sum(p * x for p, x in logs) / two)
        results.append(-keep.sum(p * keep.term(x / two) for p, x in logs))
        results.append(-keep.sum(p * x / two for p, x in logs))
    return results


def score_steps(counts: Sequence[Step], criterion: str, rows: int, prefix: str = "") -> list[Step]:
    """The steps from the counts of a split of so many rows to its score, which comes last.

    Gain and gain ratio also use a step named `entropy_parent`, which `parent_step` makes.
    """
    if criterion not in CRITERIA:
        raise KeyError(f"There is no criterion {criterion!r}. Choose from {', '.join(CRITERIA)}.")
    impurities = [_impurity_step(step, criterion, rows) for step in counts]
    weighted = _weighted_step(f"{prefix}weighted", counts, impurities, criterion, rows)
    if criterion == "gini":
        return [*impurities, weighted]
    gain = Number(
        f"{prefix}gain",
        "the information gain",
        lambda before, after: Worked(before - after, f"{short(before)} − {short(after)}"),
        uses=["entropy_parent", weighted.name],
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
        hint="Count the classes over the whole table, and add −p × log₂(p) for each.",
        mistakes=entropy_mistakes(lambda: counts) | {known.PARENT_IS_ONE: lambda: 1},
    )


def _impurity_step(counts: Step, criterion: str, rows: int) -> Step:
    where = counts.asks.removeprefix("the class counts ")
    if criterion == "gini":
        return Number(
            counts.name.replace("counts_", "gini_", 1),
            f"the Gini index {where}",
            gini,
            by_hand=gini_by_hand,
            uses=[counts.name],
            hint="Turn the branch's counts into proportions, and subtract their squares from 1.",
            mistakes=gini_mistakes(rows),
        )
    return Number(
        counts.name.replace("counts_", "entropy_", 1),
        f"the entropy {where}",
        entropy,
        by_hand=entropy_by_hand,
        uses=[counts.name],
        hint="Turn the branch's counts into proportions, and add −p × log₂(p) for each above 0.",
        mistakes=entropy_mistakes(lambda found: found)
        | {known.PARENT_TOTAL: lambda found: sum(_terms(found, total=rows))},
    )


def _weighted_step(
    name: str, counts: Sequence[Step], impurities: Sequence[Step], criterion: str, rows: int
) -> Step:
    ways = len(counts)

    def weighted(*used: Any) -> Worked:
        return weighted_mean([sum(branch) for branch in used[:ways]], used[ways:])

    def by_hand(keep: Keep, *used: Any) -> float:
        sizes = [sum(branch) for branch in used[:ways]]
        return keep.sum(
            keep.quotient(n / sum(sizes)) * x for n, x in zip(sizes, used[ways:], strict=True)
        )

    def over_the_whole_table(*used: Any) -> float | None:
        here = sum(map(sum, used[:ways]))
        return weighted(*used) * here / rows if counts[0].uses else None

    mistakes: dict[known.Mistake, Callable[..., Any]] = {
        known.PLAIN_AVERAGE: lambda *used: sum(used[ways:]) / ways,
        known.WHOLE_TABLE: over_the_whole_table,
    }
    if criterion == "gini":
        mistakes[known.GINI_GAIN] = lambda *used: gini(class_totals(used[:ways])) - weighted(*used)
    return Number(
        name,
        f"the weighted {'Gini' if criterion == 'gini' else 'entropy'} of those branches",
        weighted,
        by_hand=by_hand,
        uses=[step.name for step in [*counts, *impurities]],
        hint="Multiply each branch's impurity by its share of the rows, and add.",
        mistakes=mistakes,
    )


def _ratio_steps(prefix: str, counts: Sequence[Step]) -> list[Step]:
    return [
        Number(
            f"{prefix}split_info",
            "the split information",
            lambda *split: split_information(split),
            by_hand=lambda keep, *split: entropy_by_hand(keep, list(map(sum, split))),
            uses=[step.name for step in counts],
            hint="Take the entropy of the branch sizes, ignoring the classes.",
            mistakes=entropy_mistakes(lambda *split: [sum(branch) for branch in split])
            | {known.RATIO_OVER_PARENT: lambda *split: entropy(class_totals(split))}
            | {known.EQUAL_BRANCHES: lambda *split: log2(len(split))},
        ),
        Number(
            f"{prefix}ratio",
            "the gain ratio",
            lambda gain, bits, _: Worked(gain / bits, f"{short(gain)}/{short(bits)}"),
            uses=[f"{prefix}gain", f"{prefix}split_info", "entropy_parent"],
            hint="Divide the gain by the split information.",
            mistakes={known.RATIO_OVER_PARENT: lambda gain, _, parent: gain / parent},
        ),
    ]
