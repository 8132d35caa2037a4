"""C5.0's value subsets: values that predict alike share a branch."""

from functools import cache
from math import log2
from typing import NamedTuple

import numpy as np

from lessonlib.trees.c45_parts.gains import TOLERANCE, Scores, score_counts, value_counts
from lessonlib.trees.chaid_parts.merging import bonferroni
from lessonlib.trees.chaid_parts.pooling import Counts, Pool
from lessonlib.trees.grower_parts.data import Level
from lessonlib.trees.grower_parts.splits import Attribute


class Subsets(NamedTuple):
    groups: list[list[int]]  # places in the table of counts
    gain: float
    split_information: float


def score_subsets(level: Level, attribute: Attribute, min_leaf: float) -> Scores:
    """Each node's best grouping of the values that occur there."""
    node, values, counts = value_counts(level, attribute)
    scores = score_counts(level, attribute, min_leaf, node, counts)  # final where two values occur
    n_values = np.bincount(node, minlength=len(level.totals))
    starts, codes, groups = (n_values.cumsum() - n_values).tolist(), values.tolist(), {}
    for i in (n_values > 1).nonzero()[0].tolist():
        start, members = starts[i], [[0], [1]]
        if n_values[i] > 2:
            table = counts[start : start + n_values[i], level.totals[i] > 0].tolist()
            best = best_subsets(table, float(level.totals[i].sum()), min_leaf)
            members, scores.gain[i], scores.split_information[i] = best or ([], np.nan, 1.0)
        groups[i] = tuple([tuple([codes[start + place] for place in group]) for group in members])
    return scores._replace(tests=groups)


def best_subsets(table: list[list[float]], total: float, min_leaf: float) -> Subsets | None:
    """Keep merging the two groups that lose least gain; return the stage with the best ratio.

    `total` includes the rows whose value is missing. None means that no stage gains anything.

    >>> best_subsets([[9, 1], [1, 9], [8, 2]], total=30, min_leaf=2).groups
    [[0, 2], [1]]
    """
    pool = Pool(table, _bits_lost)
    for a, b in pool.twins():
        pool.merge(a, b)
    known = [sum(column) for column in zip(*table, strict=True)]
    saved = _bits(known) - sum(map(_bits, pool.counts.values()))
    best, best_ratio = None, 0.0
    while len(pool.counts) > 1:
        sizes = list(map(sum, pool.counts.values()))
        if sorted(sizes)[-2] > min_leaf - TOLERANCE:
            gain = (saved - _partition_bits(len(table), len(sizes))) / total
            information = _bits([*sizes, total - sum(sizes)]) / total
            if gain > TOLERANCE and gain / information >= best_ratio:
                best = Subsets(list(map(sorted, pool.members.values())), gain, information)
                best_ratio = gain / information
        if len(sizes) == 2:
            break
        lost, a, b = pool.closest()
        pool.merge(a, b)
        saved -= lost
    return best


@cache
def _partition_bits(values: int, groups: int) -> float:
    """The bits needed to say which grouping was chosen: estimated, past 100 values."""
    return log2(bonferroni(values, groups)) if values <= 100 else (values - groups) * log2(groups)


def _bits_lost(a: Counts, b: Counts) -> float:
    return round(_bits([x + y for x, y in zip(a, b, strict=True)]) - _bits(a) - _bits(b), 10)


def _bits(counts: Counts) -> float:
    """`gains.bits` for one short list, on which plain Python is quicker than NumPy."""
    n = sum(counts)
    return sum([count * log2(n / count) for count in counts if count > TOLERANCE])
