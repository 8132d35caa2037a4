"""Gini, entropy and weighted means as people work them: wrongly, or with shortened numbers."""

from collections.abc import Callable, Sequence
from math import log, log2, log10
from operator import mul

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.rounding import Keep
from lessonlib.exercises.steps import AnyOf, Mistakes
from lessonlib.impurity import entropy, gini

Counts = Sequence[float]


def shares(counts: Counts) -> tuple[float, ...]:
    return tuple(n / sum(counts) for n in counts)


def squares(counts: Counts) -> list[float]:
    return [p**2 for p in shares(counts)]


def terms(counts: Counts, log: Callable[[float], float] = log2, total: float = 0) -> list[float]:
    n = total or sum(counts)
    return [-count / n * log(count / n) for count in counts if count]


def less_one(terms: Sequence[float], times: int = 1) -> AnyOf:
    """A sum with each term in turn left out or, if taken away twice, given the wrong sign."""
    return AnyOf(sum(terms) - times * term for term in terms)


GINI_MISTAKES: Mistakes = {
    known.NO_ONE_MINUS: lambda counts: sum(squares(counts)),
    known.NOT_SQUARED_PROPORTIONS: lambda counts: 0,
    known.ENTROPY_FOR_GINI: entropy,
    known.ERROR_FOR_IMPURITY: lambda counts: AnyOf(shares(counts)),
    known.SQUARE_DROPPED: lambda counts: AnyOf(1 - x for x in less_one(squares(counts))),
    known.TERM_SIGN: lambda counts: AnyOf(1 - x for x in less_one(squares(counts), 2)),
}
ENTROPY_MISTAKES: Mistakes = {
    known.LOG_BASE_10: lambda counts: sum(terms(counts, log10)),
    known.LOG_BASE_E: lambda counts: sum(terms(counts, log)),
    known.SIGN_LOST: lambda counts: -sum(terms(counts)),
    known.TERM_DROPPED: lambda counts: less_one(terms(counts)),
    known.GINI_FOR_ENTROPY: gini,
    known.TERM_SIGN: lambda counts: less_one(terms(counts), 2),
    known.LOGS_NOT_WEIGHTED: lambda counts: -sum(log2(p) for p in shares(counts) if p),
}


def weighting_mistakes(wholes: Sequence[int]) -> Mistakes:
    """Each takes the branches' sizes and impurities. `wholes` are wrong totals to divide by."""
    return {
        known.PLAIN_AVERAGE: lambda sizes, xs: sum(xs) / len(xs),
        known.ALL_ROWS_WEIGHTED: lambda sizes, xs: AnyOf(
            sum(map(mul, sizes, xs)) / n for n in wholes
        ),
        known.BRANCHES_SUMMED: lambda sizes, xs: sum(xs),
        known.WEIGHTS_SWAPPED: lambda sizes, xs: sum(map(mul, shares(sizes)[::-1], xs)),
        known.ROWS_FOR_SHARES: lambda sizes, xs: sum(map(mul, sizes, xs)),
        known.SQUARE_DROPPED: lambda sizes, xs: less_one([*map(mul, shares(sizes), xs)]),
    }


def gini_by_hand(keep: Keep, counts: Counts) -> float:
    return 1 - keep.sum(keep.quotient(n / sum(counts)) ** 2 for n in counts)


def entropy_by_hand(keep: Keep, counts: Counts) -> AnyOf:
    """A calculator may lack log₂, so each term, or their sum, may be divided by ln 2 or log 2."""
    kept = [p for n in counts if (p := keep.quotient(n / sum(counts))) > 0]
    results = AnyOf()
    for any_log in log2, log, log10:
        logs, two = [(p, keep.factor(any_log(p))) for p in kept], keep.factor(any_log(2))
        results.append(-keep.sum(p * x for p, x in logs) / two)
        results.append(-keep.sum(p * keep.term(x / two) for p, x in logs))
        results.append(-sum(p * keep.term(x / two) for p, x in logs))
        results.append(-keep.sum(p * x / two for p, x in logs))
    return results
