"""C5.0's boosting: each model is grown with more weight on the rows that the last got wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lessonlib.trees.grower_parts.criteria import first_best, shares
from lessonlib.trees.grower_parts.data import Data
from lessonlib.trees.grower_parts.explain import Rules, rules_of
from lessonlib.trees.grower_parts.tree import Tree


class Voter(Protocol):
    """A member of the committee: a tree, or the rule set drawn from one."""

    tree: Tree

    def scores(self, X: np.ndarray) -> np.ndarray:
        """For each row, the support for each class."""

    def vote(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, a class and the confidence in it."""

    def rules(self) -> Rules: ...


@dataclass
class TreeVoter:
    tree: Tree

    def scores(self, X: np.ndarray) -> np.ndarray:
        return self.tree.predict(X)

    def vote(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A leaf's confidence is (class weight + prior) / (leaf weight + 1)."""
        totals = self.tree.totals
        confidence = shares(totals + shares(totals[0]))
        choice, vote = first_best(self.scores(X)), np.zeros(len(X))
        for visit, at_leaf in self.tree.visits(X):
            rows, weights, leaves = (part[at_leaf] for part in visit)
            np.add.at(vote, rows, weights * confidence[leaves, choice[rows]])
        return choice, vote

    def rules(self) -> Rules:
        return rules_of(self.tree)


def reweight(weights: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """Move a quarter of the right rows' lead to the wrong rows, the same amount to each.

    >>> reweight(np.ones(6), np.array([False] * 5 + [True])).tolist()
    [0.8, 0.8, 0.8, 0.8, 0.8, 2.0]
    """
    right = weights[~wrong].sum()
    moved = (right - weights[wrong].sum()) / 4
    return np.where(wrong, weights + moved / wrong.sum(), weights * (right - moved) / right)


def boost(
    data: Data, weights: np.ndarray, trials: int, build: Callable[[np.ndarray, float], Voter]
) -> tuple[list[Voter], str]:
    """Up to `trials` voters, and why if there are fewer.

    `build` takes the rows' weights and the least weight that a node needs to be split.
    """
    voters = [build(weights, 0)]
    if trials == 1:
        return voters, ""
    first, everyone = voters[0].tree, np.arange(len(weights))
    least = 1.5 * len(weights) / (1.1 * np.count_nonzero(first.weight(first.leaves())))
    votes, reason = np.zeros((len(weights), data.n_classes)), ""
    while True:
        choice, confidence = voters[-1].vote(data.X)
        wrong = (choice != data.y) & (weights > 0)
        errors, trial = weights[wrong].sum(), len(voters)
        if errors < 0.1:
            reason = f"trial {trial} made no errors"
        elif trial > 1 and voters[-1].tree.root.is_leaf:
            reason, voters = f"trial {trial} found no split", voters[:-1]
        elif errors >= 0.49 * weights.sum():
            reason, voters = f"trial {trial} got about half or more wrong", voters[: trial - 1 or 1]
        if reason or trial == trials:
            break
        weights = reweight(weights, wrong)
        votes[everyone, choice] += confidence
        if trial > trials / 2:  # give up on the rows that can no longer win their vote
            weights[votes.max(axis=1) - votes[everyone, data.y] > trials - trial] = 0
        weights *= np.count_nonzero(weights) / weights.sum()
        voters.append(build(weights, least))
    if len(voters) < 3:
        return voters[:1], f"Only the first trial is used: {reason or 'a vote needs three'}."
    return voters, f"Boosting stopped early: {reason}." if len(voters) < trials else ""


def tally(voters: list[Voter], X: np.ndarray) -> np.ndarray:
    """For each row, the votes for each class."""
    if len(voters) == 1:
        return voters[0].scores(X)
    votes = np.zeros((len(X), voters[0].tree.totals.shape[1]))
    for voter in voters:
        choice, confidence = voter.vote(X)
        votes[np.arange(len(X)), choice] += confidence
    return votes
