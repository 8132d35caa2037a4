"""C5.0's rule sets: shorten each path of a tree, then keep the rules that earn their length.

Both steps count bits. A rule takes bits to write down, and saves those spent on listing errors.
Unlike a tree's leaves, the rules may overlap, or leave a row uncovered.
"""

from functools import cache
from math import lgamma, log, log2
from typing import Any, NamedTuple

import numpy as np

from lessonlib import impurity
from lessonlib.base.columns import Attribute
from lessonlib.trees.c45 import TOLERANCE
from lessonlib.trees.grow import Data
from lessonlib.trees.node import Node, first_best
from lessonlib.trees.splits import Split

THEORY_SHARE = 0.23  # of a rule's bits, the part that is charged: many rules would do as well


class Clause(NamedTuple):
    """A rule that can be applied to encoded rows. A missing or unseen value meets no condition."""

    conditions: tuple[tuple[Split, int], ...]  # each is a test and one of its branches
    label: int
    weight: float = 0
    confidence: float = 0

    def covers(self, X: np.ndarray) -> np.ndarray:
        return np.all([s.branch(X[:, s.attribute.index]) == b for s, b in self.conditions], axis=0)


class RuleSet:
    """Each rule that covers a row votes its confidence. If none does, the default answers."""

    def __init__(self, root: Node, data: Data, weights: np.ndarray) -> None:
        search, self.root = RuleSearch(data, weights), root
        paths = ((node, path) for node, path in root.conditions() if path and node.weight)
        shortened = (search.shorten(path, first_best(node.counts)) for node, path in paths)
        distinct = {(frozenset(clause.conditions), clause.label): clause for clause in shortened}
        candidates = sorted(distinct.values(), key=lambda clause: -clause.confidence)
        error_rate = laplace(sum(leaf.errors for leaf in root.leaves()), weights.sum())
        self.clauses = search.select(candidates, min(error_rate, 0.45))

        # The default has the best sum of its share of all rows and of those left uncovered.
        covered = np.any([search.covered(clause.conditions) for clause in self.clauses], axis=0)
        left = np.bincount(data.y, weights * ~covered, len(data.classes))
        label = first_best(laplace(left, left.sum()) + search.counts / weights.sum())
        self.default = Clause((), label, float(left.sum()), float(laplace(left[label], left.sum())))

    def votes(self, X: np.ndarray, combine: Any = np.add) -> np.ndarray:
        votes = np.zeros((len(self.root.classes), len(X)))
        for clause in self.clauses:
            votes[clause.label] = combine(votes[clause.label], clause.confidence * clause.covers(X))
        votes[self.default.label, ~votes.any(axis=0)] = self.default.confidence
        return votes.T


def laplace(correct: Any, covered: Any) -> Any:
    """A rule's confidence: its accuracy, had it covered one more right row and one more wrong."""
    return (correct + 1) / (covered + 2)


class RuleSearch:
    def __init__(self, data: Data, weights: np.ndarray) -> None:
        self.data, self.weights = data, weights
        self.counts = np.bincount(data.y, weights, len(data.classes))
        self.bits = [self.condition_bits(attribute) for attribute in data.attributes]
        self.packed = cache(lambda condition: np.packbits(Clause((condition,), 0).covers(data.X)))

    def covered(self, conditions: Any) -> np.ndarray:
        packed = np.bitwise_and.reduce(list(map(self.packed, conditions)))
        return np.unpackbits(packed, count=len(self.weights)).view(bool)

    def shorten(self, conditions: list[Any], label: int) -> Clause:
        """Drop the least useful condition, while confidence holds up or the rule is too long."""
        tallies = np.array([self.weights * (self.data.y == label), self.weights]).T
        fails = ~np.array([self.covered([condition]) for condition in conditions])
        n_failed, kept = fails.sum(axis=0, dtype=np.int16), list(range(len(conditions)))
        inside = tallies[n_failed == 0].sum(axis=0)  # the weight that is correct, and that covered
        while True:
            confidence = float(laplace(*inside))
            clause = Clause(tuple(conditions[i] for i in kept), label, inside.item(1), confidence)
            if len(kept) == 1:
                return clause
            near = (n_failed == 1).nonzero()[0]  # the rows that one condition alone keeps out
            widened = inside + fails.take(near, axis=1)[kept] @ tallies[near]
            if (without := laplace(*widened.T)).max() < confidence - TOLERANCE:
                outside = [self.counts[label], self.counts.sum()] - inside
                table = np.diff([inside, outside], prepend=0).clip(0)  # right and wrong in each
                if self.cost(clause) <= impurity.information_gain(table[None]).item() * table.sum():
                    return clause
            inside = widened[least_useful := first_best(without)]
            n_failed -= fails[kept.pop(least_useful)]

    def select(self, candidates: list[Clause], error_rate: float) -> list[Clause]:
        """Cover the rows greedily, then add or drop one rule at a time while that saves bits."""
        y, others = self.data.y, max(int(np.count_nonzero(self.counts)) - 1, 1)
        error_bits = log2(others) - log2(error_rate) + log2(1 - error_rate)  # over a right row's
        votes, chosen = np.zeros((len(y), len(self.counts)), dtype=np.int64), set[int]()
        is_wrong = np.ones(len(y), dtype=bool)  # as is any row with no vote

        def toggle(i: int, covering: bool) -> bool:
            clause, sign = candidates[i], -1 if i in chosen else 1
            new = votes[rows := self.covered(clause.conditions).nonzero()[0]]
            new[:, clause.label] += sign * round(clause.confidence * 10**6)  # whole, so exact
            wrong = (new.argmax(axis=1) != y[rows]) | (new[np.arange(len(rows)), y[rows]] == 0)
            extra = self.weights[rows] @ (wrong.astype(float) - is_wrong[rows]) * error_bits
            order = THEORY_SHARE * log2(len(chosen) + (sign > 0))  # the rules' order is free
            if extra + (0 if covering else sign * (self.cost(clause) - order)) > -TOLERANCE:
                return False
            votes[rows], is_wrong[rows] = new, wrong
            chosen.symmetric_difference_update({i})
            return True

        for i in range(len(candidates)):
            toggle(i, covering=True)
        while sum(toggle(i, covering=False) for i in reversed(range(len(candidates)))):
            pass
        return sorted((candidates[i] for i in sorted(chosen)), key=lambda clause: clause.label)

    def cost(self, clause: Clause) -> float:
        """The bits charged for a rule. Its k conditions may come in any order, saving log k!."""
        each = [self.bits[split.attribute.index] for split, _ in clause.conditions]
        return THEORY_SHARE * (sum(each) - lgamma(len(each) + 1) / log(2))

    def condition_bits(self, attribute: Attribute) -> float:
        """The bits to name a column, and then a cut or a value."""
        sizes = self.data.sample().count_by(self.data.X[:, attribute.index])[1].sum(axis=1)
        cut, value = 1 + log2(max(len(sizes) - 1, 1)) / 2, impurity.entropy(sizes[None]).item()
        return log2(len(self.data.attributes)) + (cut if attribute.is_numeric else value)
