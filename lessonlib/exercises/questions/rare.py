"""Rarer ways to miswork a line. Each function yields mistakes, with the results that they give."""

from collections.abc import Sequence
from math import log, log2, log10, prod, sqrt
from operator import mul

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.questions.impurities import Counts, shares, terms
from lessonlib.exercises.steps import Results


def in_sum(parts: Sequence[float]) -> Results:
    total = sum(parts)
    yield from ((known.TERM_LEFT_OUT, total - part) for part in parts)
    yield from ((known.ONE_TERM, part) for part in parts)
    yield from ((known.TERM_TWICE, total + part) for part in parts)
    yield from ((known.TERM_SUBTRACTED, total - 2 * part) for part in parts)
    yield known.TERMS_MULTIPLIED, prod(parts)


def in_squares(gaps: Sequence[float]) -> Results:
    total, sizes = sum(gap**2 for gap in gaps), [*map(abs, gaps)]
    yield from in_sum([gap**2 for gap in gaps])
    for size in sizes:
        yield known.SOME_NOT_SQUARED, total - size**2 + size
        yield known.SOME_NOT_SQUARED, sum(sizes) - size + size**2
    yield known.CUBED, sum(size**3 for size in sizes)
    yield known.SQUARED_TWICE, sum(size**4 for size in sizes)


def in_root(total: float) -> Results:
    return [(known.HALVED_FOR_ROOT, total / 2), (known.SQUARED_FOR_ROOT, total**2)]


def in_length(gaps: Sequence[float], metric: str) -> Results:
    if metric == "manhattan":
        found = in_sum([*map(abs, gaps)])
    else:
        found = [(mistake, sqrt(abs(total))) for mistake, total in in_squares(gaps)]
        found += in_root(sum(gap**2 for gap in gaps))
    # One misread cell too often has the effect of a term counted twice.
    return (result for result in found if result[0] is not known.TERM_TWICE)


def in_counts(counts: Counts) -> Results:
    if max(counts) - min(counts) > 2:  # closer counts become equal if a row or two is missed
        yield from ((known.COUNT_REPEATED, (n,) * len(counts)) for n in counts)


def in_entropy(counts: Counts) -> Results:
    for any_log in log10, log:
        total = sum(terms(counts, any_log))
        yield from ((known.LOG_MISCONVERTED, total * by) for by in (2, 0.5, any_log(2)))
    yield known.LOG_BASE_CLASSES, sum(terms(counts)) / log2(len(counts))


def in_weighted_mean(weights: Sequence[float], values: Sequence[float]) -> Results:
    yield from ((known.ONE_BRANCH, value) for value in values)
    yield from in_sum([*map(mul, weights, values)])
    yield known.WEIGHTS_SQUARED, sum(w**2 * x for w, x in zip(weights, values, strict=True))
    yield known.WEIGHTS_SWAPPED, sum(map(mul, weights[::-1], values))
    yield known.BRANCHES_MULTIPLIED, prod(values)
    yield known.BRANCHES_SUBTRACTED, abs(values[0] - values[-1])


def in_weighted_impurity(split: Sequence[Counts], values: Sequence[float]) -> Results:
    yield from in_weighted_mean(shares([*map(sum, split)]), values)
    classes = [*zip(*split, strict=True)]
    yield known.CLASS_WEIGHTS, sum(map(mul, shares([*map(sum, classes)]), values))
    for counts in filter(any, classes):
        yield known.ONE_CLASS_WEIGHTS, sum(map(mul, shares(counts), values))
