"""From a tree to a rule set: shorten each path, then keep the rules that earn their length.

Both steps count bits. A rule takes bits to write down, and saves those spent on listing errors.
"""

from math import lgamma, log, log2

import numpy as np

from lessonlib.trees.c45_parts.gains import TOLERANCE, bits
from lessonlib.trees.c45_parts.pessimistic import training_errors
from lessonlib.trees.c50_parts.rule_sets import Clause, Condition, RuleSet
from lessonlib.trees.grower_parts.criteria import entropy, first_best, shares
from lessonlib.trees.grower_parts.data import Data
from lessonlib.trees.grower_parts.explain import paths
from lessonlib.trees.grower_parts.splits import Attribute
from lessonlib.trees.grower_parts.tree import Tree

THEORY_SHARE = 0.23  # of a rule's bits, the part that is charged: many rules would do as well


def laplace(correct: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """A rule's confidence: its accuracy, had it covered one more right row and one more wrong."""
    return (correct + 1) / (covered + 2)


def rule_set(tree: Tree, data: Data, weights: np.ndarray) -> RuleSet:
    search = RuleSearch(data, weights)
    shortened = (
        search.shorten(
            [Condition(split, branch) for split, branch, _ in path],
            int(first_best(tree.totals[node.index])),
        )
        for path, node in paths(tree.root)
        if node.weight
    )
    distinct = {(frozenset(clause.conditions), clause.label): clause for clause in shortened}
    candidates = sorted(distinct.values(), key=lambda clause: -clause.confidence)
    error_rate = laplace(training_errors(tree)[tree.leaves()].sum(), weights.sum())
    clauses = search.select(candidates, min(float(error_rate), 0.45))
    return RuleSet(tree, clauses, search.default(clauses))


class RuleSearch:
    def __init__(self, data: Data, weights: np.ndarray) -> None:
        self.data, self.weights = data, weights
        self.counts = np.bincount(data.y, weights, data.n_classes)
        self.condition_bits = [self._condition_bits(attribute) for attribute in data.attributes]
        self._held: dict[Condition, np.ndarray] = {}  # packed, eight rows to a byte

    def shorten(self, conditions: list[Condition], label: int) -> Clause:
        """Drop the least useful condition, while confidence holds up or the rule is too long."""
        is_right = self.data.y == label
        fails = ~np.array([self._holds(condition) for condition in conditions])
        n_failed, kept = fails.sum(axis=0, dtype=np.int16), list(range(len(conditions)))
        everyone = np.array([self.counts[label], self.counts.sum()])
        inside = self._tallies((n_failed == 0).nonzero()[0], is_right).sum(axis=1)
        while True:
            correct, covered = inside
            confidence = float(laplace(correct, covered))
            clause = Clause(tuple(conditions[i] for i in kept), label, float(covered), confidence)
            if len(kept) == 1:
                return clause
            near = (n_failed == 1).nonzero()[0]  # the rows that one condition alone keeps out
            widened = inside + fails.take(near, axis=1)[kept] @ self._tallies(near, is_right).T
            without = laplace(*widened.T)
            gain = _mixed(everyone) - _mixed(inside) - _mixed(everyone - inside)
            if without.max() < confidence - TOLERANCE and self._cost(clause) <= gain:
                return clause
            least_useful = int(first_best(without))
            inside = widened[least_useful]
            n_failed -= fails[kept.pop(least_useful)]

    def select(self, candidates: list[Clause], error_rate: float) -> list[Clause]:
        """Cover the rows greedily, then add or drop one rule at a time while that saves bits."""
        y, weights, k = self.data.y, self.weights, self.data.n_classes
        others = max(int(np.count_nonzero(self.counts)) - 1, 1)
        error_bits = log2(others) - log2(error_rate) + log2(1 - error_rate)  # over a right row's
        votes, chosen = np.zeros((len(y), k), dtype=np.int64), set[int]()
        is_wrong = np.ones(len(y), dtype=bool)  # as is any row with no vote

        def toggle(i: int, covering: bool) -> bool:
            clause, sign = candidates[i], -1 if i in chosen else 1
            rows = self._covered(clause).nonzero()[0]
            new = votes[rows]
            new[:, clause.label] += sign * round(clause.confidence * 10**6)  # whole, so exact
            wrong = (new.argmax(axis=1) != y[rows]) | (new[np.arange(len(rows)), y[rows]] == 0)
            extra = weights[rows] @ (wrong.astype(float) - is_wrong[rows]) * error_bits
            order = THEORY_SHARE * log2(len(chosen) + (sign > 0))  # the rules' order is free
            if extra + (0 if covering else sign * (self._cost(clause) - order)) > -TOLERANCE:
                return False
            votes[rows], is_wrong[rows] = new, wrong
            chosen.symmetric_difference_update({i})
            return True

        for i in range(len(candidates)):
            toggle(i, covering=True)
        while sum(toggle(i, covering=False) for i in reversed(range(len(candidates)))):
            pass
        return sorted((candidates[i] for i in sorted(chosen)), key=lambda clause: clause.label)

    def default(self, clauses: list[Clause]) -> Clause:
        """The class with the best sum of its share of all rows and of those left uncovered."""
        left = self.weights.copy()
        for clause in clauses:
            left[self._covered(clause)] = 0
        counts = np.bincount(self.data.y, left, self.data.n_classes)
        confidence = laplace(counts, counts.sum())
        label = int(first_best(confidence + shares(self.counts)))
        return Clause((), label, float(counts.sum()), float(confidence[label]))

    def _tallies(self, rows: np.ndarray, is_right: np.ndarray) -> np.ndarray:
        """What each of these rows adds to a rule's correct weight, and to its covered weight."""
        weights = self.weights[rows]
        return np.array([weights * is_right[rows], weights])

    def _packed(self, condition: Condition) -> np.ndarray:
        if condition not in self._held:
            self._held[condition] = np.packbits(condition.holds(self.data.X))
        return self._held[condition]

    def _holds(self, *conditions: Condition) -> np.ndarray:
        packed = np.bitwise_and.reduce(list(map(self._packed, conditions)))
        return np.unpackbits(packed, count=len(self.weights)).view(bool)

    def _covered(self, clause: Clause) -> np.ndarray:
        return self._holds(*clause.conditions)

    def _cost(self, clause: Clause) -> float:
        """The bits charged for a rule. Its k conditions may come in any order, saving log k!."""
        each = [self.condition_bits[split.attribute.index] for split, _ in clause.conditions]
        return THEORY_SHARE * (sum(each) - lgamma(len(each) + 1) / log(2))

    def _condition_bits(self, attribute: Attribute) -> float:
        """The bits to name a column, and then a value or a cut."""
        values = self.data.X[:, attribute.index]
        sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
        cut = 1 + log2(max(len(sizes) - 1, 1)) / 2
        value = cut if attribute.categories is None else float(entropy(sizes))
        return log2(len(self.data.attributes)) + value


def _mixed(tally: np.ndarray) -> float:
    """The bits to say which of some rows are correct."""
    correct, covered = tally
    return float(bits(np.array([correct, covered - correct])))
