"""C5.0's rule sets. Unlike a tree's leaves, the rules may overlap, or leave a row uncovered."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lessonlib.trees.grower_parts.criteria import first_best
from lessonlib.trees.grower_parts.explain import Rule, Rules
from lessonlib.trees.grower_parts.splits import Split
from lessonlib.trees.grower_parts.tree import Tree


class Condition(NamedTuple):
    """One branch of a test. It does not hold for a missing or unseen value."""

    split: Split
    branch: int

    def holds(self, X: np.ndarray) -> np.ndarray:
        return self.split.branch(X[:, self.split.attribute.index]) == self.branch


class Clause(NamedTuple):
    """A rule that can be applied to encoded rows. `explain.Rule` is its wording."""

    conditions: tuple[Condition, ...]
    label: int
    weight: float
    confidence: float

    def covers(self, X: np.ndarray) -> np.ndarray:
        return np.all([condition.holds(X) for condition in self.conditions], axis=0)


@dataclass
class RuleSet:
    """Each rule that covers a row votes its confidence. If none does, the default answers."""

    tree: Tree
    clauses: list[Clause]
    default: Clause

    def scores(self, X: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(X), self.tree.totals.shape[1]))
        for clause in self.clauses:
            votes[clause.covers(X), clause.label] += clause.confidence
        votes[~votes.any(axis=1), self.default.label] = self.default.confidence
        return votes

    def vote(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The winning class, with the confidence of its best rule."""
        choice, best = first_best(self.scores(X)), np.zeros(len(X))
        for clause in self.clauses:
            best = np.maximum(
                best, clause.confidence * (clause.covers(X) & (choice == clause.label))
            )
        return choice, np.where(best > 0, best, self.default.confidence)

    def rules(self) -> Rules:
        return Rules(map(self._worded, [*self.clauses, self.default]))

    def rules_for(self, row: np.ndarray) -> Rules:
        matching = [clause for clause in self.clauses if clause.covers(row[np.newaxis])[0]]
        return Rules(map(self._worded, matching or [self.default]))

    def _worded(self, clause: Clause) -> Rule:
        texts = tuple(split.branch_labels[branch] for split, branch in clause.conditions)
        label = np.asarray(self.tree.classes).tolist()[clause.label]
        return Rule(texts or ("no other rule applies",), label, clause.weight, clause.confidence)
