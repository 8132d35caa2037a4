"""A C5.0-style learner: C4.5 with the main additions of Quinlan's C5.0.

Splitting: as C4.5, but nominal values that predict alike share a branch.
Stopping: as C4.5.
Pruning: as C4.5, and then globally.
"""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache
from math import log2, sqrt
from typing import Any

import numpy as np
from scipy.special import stirling2

from lessonlib import impurity
from lessonlib.base.columns import Attribute
from lessonlib.base.estimator import Classifier, at_least, winner
from lessonlib.trees.c45 import TOLERANCE, GainRatioSearch, Proposal, collapse, prune
from lessonlib.trees.grow import Data, Sample, Selection, Tree, blend, grow
from lessonlib.trees.node import TIE, Node
from lessonlib.trees.rule_sets import RuleSet
from lessonlib.trees.splits import Groups, Pool, members

TOO_LIGHT = "It is too light to split: boosting keeps later trees near the size of the first."
TOO_WEAK = "Pruned globally: its subtree corrected too few training errors for its size."


@dataclass(repr=False, eq=False)
class C50(Classifier, Tree):
    """A tree or, with `trials` of 3 or more, several boosted trees that vote: `trees_`.

    `rule_set` turns each tree into a shorter list of rules that vote. `winnow` first drops the
    columns that do not help, and lists them in `winnowed_`. `costs`, such as {("bad", "good"): 5},
    prices each (actual, predicted) mistake; those not listed cost 1.
    """

    trials: int = 1
    _: KW_ONLY
    subsets: bool = True
    winnow: bool = False
    rule_set: bool = False
    costs: Any = None
    confidence: float = 0.25
    global_pruning: bool = True
    min_samples_leaf: int = 2
    _nested = ()

    def _build(self, data: Data) -> Node:
        self._costs = Costs({} if self.costs is None else self.costs, data)
        kept = self._useful_columns(data) if self.winnow else data.attributes
        self.winnowed_ = [attribute.name for attribute in data.attributes if attribute not in kept]
        self._voters, self.boosting_note_ = self._boost(data, kept, self._costs.weights[data.y])
        self._rule_sets = self._voters if self.rule_set else []
        self.trees_ = [rules.root for rules in self._rule_sets] or list(self._voters)
        if self.costs:
            self.trees_[0] = self._costs.applied_to(self.trees_[0])
        return self.trees_[0]

    def _grow(self, data: Data, weights: Any, least: float | None) -> tuple[Node, set[str]]:
        """A pruned tree, and the columns it first tested. `least` is the weight needed to split.

        It is None in winnowing, where a test need not have average gain.
        """
        search = (SubsetSearch if self.subsets else GainRatioSearch)(data, self.min_samples_leaf)
        search.needs_average = least is not None

        def best_split(sample: Sample) -> Selection:
            is_light = sample.node.weight < (least or 0)
            return Selection(None, stop_reason=TOO_LIGHT) if is_light else search.best_split(sample)

        root = grow(data.sample(weights), best_split, self)
        tested = {node.split.column for node in root.walk() if node.split}
        collapse(root)
        prune(root, data.sample(weights), self.confidence)
        return root, tested

    def _useful_columns(self, data: Data) -> list[Attribute]:
        """Winnowing: the columns that help in a trial on half the rows, or all if none does."""
        weights = np.zeros(len(data.y))
        weights[np.concatenate([rows[::2] for rows in members(data.y, len(data.classes))])] = 1
        held_out = data.take((weights == 0).nonzero()[0])

        def errors(root: Node, hidden: int = -1) -> int:
            X = np.where(np.arange(data.X.shape[1]) == hidden, np.nan, held_out.X)
            return int((self.vote_of(root, X)[0] != held_out.y).sum())

        root, tested = self._grow(data, weights, None)
        used = [attribute for attribute in data.attributes if attribute.name in tested]
        if not used or not len(held_out.y):
            return data.attributes
        before = errors(root)
        harmless = [attribute for attribute in used if errors(root, attribute.index) >= before]
        if harmless in ([], used):
            return used
        root, _ = self._grow(data._replace(attributes=harmless), weights, None)
        return used if errors(root) > before else harmless

    def _boost(self, data: Data, columns: list[Attribute], weights: Any) -> tuple[list[Any], str]:
        """Up to `trials` voters, each stressing the rows that the last got wrong, and any note."""
        voters, least, reason, n = list[Any](), 0.0, "", len(weights)
        votes = np.zeros((n, len(data.classes)))
        for trial in range(1, self.trials + 1):
            root, _ = self._grow(data._replace(attributes=columns), weights, least)
            if self.global_pruning and not self.costs:
                prune_globally(root)
            voters.append(RuleSet(root, data, weights) if self.rule_set else root)
            if self.trials == 1:
                return voters, ""
            least = least or 1.5 * n / (1.1 * sum(leaf.weight > 0 for leaf in root.leaves()))
            choice, confidence = self.vote_of(voters[-1], data.X)
            errors = weights[wrong := (choice != data.y) & (weights > 0)].sum()
            if errors < 0.1:
                reason = f"trial {trial} made no errors"
            elif trial > 1 and root.is_leaf:
                reason, voters = f"trial {trial} found no split", voters[:-1]
            elif errors >= 0.49 * weights.sum():
                reason, voters = f"trial {trial} got half or more wrong", voters[:-1] or voters
            if reason or trial == self.trials:
                break
            weights = reweight(weights, wrong)
            votes[range(n), choice] += confidence
            if trial > self.trials / 2:  # give up on the rows that can no longer win their vote
                weights[votes.max(axis=1) - votes[range(n), data.y] > self.trials - trial] = 0
            weights *= np.count_nonzero(weights) / weights.sum()
        if len(voters) < 3:
            return voters[:1], f"Only the first trial is used: {reason or 'a vote needs three'}."
        return voters, f"Boosting stopped early: {reason}." if len(voters) < self.trials else ""

    def vote_of(self, voter: Node | RuleSet, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each encoded row, a voter's class and the confidence of its leaf or best rule."""
        if isinstance(voter, RuleSet):
            support, confidence = voter.votes(X), voter.votes(X, np.maximum)
        else:
            visits, prior = list(self._visits(voter, X)), voter.shares
            support = blend(visits, lambda leaf: leaf.shares)
            confidence = blend(visits, lambda leaf: (leaf.counts + prior) / (leaf.weight + 1))
        return (choice := winner(support)), confidence[np.arange(len(X)), choice]

    def _votes(self, X: np.ndarray) -> np.ndarray:
        if len(self._voters) > 1:
            ones, cast = np.eye(len(self.class_order_)), (self.vote_of(v, X) for v in self._voters)
            return sum(ones[choice] * sure[:, None] for choice, sure in cast) / self._costs.weights
        if self._rule_sets:
            return self._rule_sets[0].votes(X) / self._costs.weights
        return super()._votes(X)

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self.class_order_[(self._costs.cheapest if self.costs else winner)(self._votes(X))]


def reweight(weights: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """Move a quarter of the right rows' lead to the wrong rows, the same amount to each."""
    right = weights[~wrong].sum()
    moved = (right - weights[wrong].sum()) / 4
    return np.where(wrong, weights + moved / wrong.sum(), weights * (right - moved) / right)


class SubsetSearch(GainRatioSearch):
    """Keep merging the two groups of values that lose least gain, and propose each stage."""

    most_values = np.inf

    def nominal_tests(self, attribute: Attribute, values: Any, table: Any) -> Iterator[Proposal]:
        pool = Pool(values.astype(int).tolist(), table, bits_lost, ordered=False)
        while True:
            split = Groups(attribute, tuple(map(tuple, pool.groups.values())))
            yield split, pool.table(), grouping_bits(len(table), len(pool.groups))
            if len(pool.groups) == 2:
                return
            pool.merge(*pool.closest())


def bits_lost(pairs: np.ndarray) -> np.ndarray:
    return (impurity.information_gain(pairs) * pairs.sum(axis=(1, 2))).round(10)


@cache
def grouping_bits(n: int, groups: int) -> float:
    """The bits needed to say which grouping of n values was chosen: estimated, past 100."""
    return log2(stirling2(n, groups, exact=True)) if n <= 100 else (n - groups) * log2(groups)


def prune_globally(root: Node) -> None:
    """Cut the weakest links, while the errors that this adds stay within one standard error."""
    errors, leaves = root.over_leaves(lambda n: n.errors), root.over_leaves(lambda n: n.weight > 0)
    allowance = sqrt(max(errors[root] * (1 - errors[root] / root.weight), 0))
    added = {node: node.errors - errors[node] for node in root.walk() if node.children}
    while affordable := [n for n in added if leaves[n] > 1 and added[n] <= allowance + TOLERANCE]:
        weakest = min(affordable, key=lambda node: (added[node] / (leaves[node] - 1), node.depth))
        allowance -= added[weakest]
        for node in weakest.path():
            added[node] -= added[weakest]
            leaves[node] -= leaves[weakest] - 1
        leaves |= dict.fromkeys(weakest.walk(), 1)
        weakest.make_leaf(TOO_WEAK)


class Costs:
    """Misclassification costs, for when one mistake is worse than another."""

    def __init__(self, costs: Any, data: Data) -> None:
        if not (isinstance(costs, Mapping) and all(np.shape(pair) == (2,) for pair in costs)):
            raise ValueError('Give costs as {(actual, predicted): cost}, such as {("a", "b"): 5}.')
        names, self.counts = data.classes, np.bincount(data.y, minlength=len(data.classes))
        self.matrix = 1 - np.eye(len(names))  # a row for each actual class
        for pair, cost in costs.items():
            if odd := [label for label in pair if label not in names]:
                raise ValueError(f"costs names no class: {odd[0]!r}. Choose from {names!r:.300}.")
            if not at_least(cost, 0) or (pair[0] == pair[1]) != (cost == 0):
                raise ValueError(f"A right answer costs 0 and a mistake more. Change {pair!r}.")
            self.matrix[names.index(pair[0]), names.index(pair[1])] = cost
        # With two classes, a row weighs what it costs to get wrong, scaled to average 1.
        self.weights, present = np.ones(len(names)), self.counts.nonzero()[0]
        if len(present) == 2:
            self.weights[present] = self.matrix[present, present[::-1]]
        self.weights /= self.counts @ self.weights / len(data.y)

    def cheapest(self, votes: np.ndarray) -> np.ndarray:
        """The class of least expected cost. One with no training rows is never the answer."""
        expected = np.where(self.counts, (votes.T / votes.sum(axis=-1)).T @ self.matrix, np.inf)
        return (expected <= expected.min(axis=-1, keepdims=True) + TIE).argmax(axis=-1)

    def applied_to(self, root: Node) -> Node:
        """A copy of a tree that counts each row once, and predicts the cheapest class."""
        for node in (copy := root.pruned(lambda node: None)).walk():
            node.counts = node.counts / self.weights
            node.weight = float(node.counts.sum())
            node.value = node.classes[self.cheapest(np.array(node.shares))]
        return copy
