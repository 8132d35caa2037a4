"""One node of a tree, as people look at it and as pruning changes it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lessonlib.trees.grower_parts.choices import Candidate, Choice
from lessonlib.trees.grower_parts.criteria import ROUNDING, TIE
from lessonlib.trees.grower_parts.splits import Split, number
from lessonlib.working import short

if TYPE_CHECKING:
    from lessonlib.trees.grower_parts.tree import Tree


@dataclass(frozen=True, repr=False)
class Node:
    """A window on one entry of a tree's arrays. Compare nodes with `==`, not `is`."""

    tree: Tree
    index: int
    depth: int

    @property
    def is_leaf(self) -> bool:
        return not self.tree.choices.n_branches[self.index]

    @property
    def children(self) -> list[Node]:
        first, n = int(self.tree.first_child[self.index]), self.tree.choices.n_branches[self.index]
        return [Node(self.tree, index, self.depth + 1) for index in range(first, first + n)]

    @property
    def parent(self) -> Node | None:
        index = int(self.tree.parent[self.index])
        return Node(self.tree, index, self.depth - 1) if self.depth else None

    @property
    def split(self) -> Split | None:
        return self.tree.choices.split(self.index, self.tree.attributes)

    @property
    def weight(self) -> float:
        """How many training rows came here. Missing values can make it fractional."""
        return float(self.tree.weight(self.index))

    @property
    def counts(self) -> np.ndarray | None:
        """The weight of each of `tree.classes`, or None for regression."""
        return None if self.tree.classes is None else self.tree.totals[self.index]

    @property
    def prediction(self) -> Any:
        return self.tree.decide(self.tree.output(np.array([self.index]))).tolist()[0]

    @property
    def n_correct(self) -> float | None:
        """The weight of the rows here that are of the predicted class, or None for regression."""
        if self.counts is None:
            return None
        return float(self.counts[self.tree.classes == self.prediction].sum())

    @property
    def impurity(self) -> float:
        return float(self.tree.impurity(self.tree.totals[self.index]))

    @property
    def improvement(self) -> float:
        """What the best split gains here, whether or not it was made."""
        improvement = float(self.tree.choices.improvement[self.index])
        return improvement if improvement > ROUNDING * self.impurity else 0.0

    @property
    def candidates(self) -> Sequence[Candidate]:
        """The tests considered here, the chosen one included."""
        if self.tree.reconsider:
            return self.tree.reconsider(self)
        return self._record.candidates

    @property
    def stop_reason(self) -> str | None:
        """Why this node is a leaf, or None if it is not."""
        if not self.is_leaf:
            return None
        return self.tree.reasons.get(self.index) or self._record.stop_reason or self._limit_met()

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def make_leaf(self, reason: str) -> None:
        """Prune away everything below this node."""
        self.tree.choices.n_branches[self.index] = 0
        self.tree.reasons[self.index] = reason

    def raise_child(self, child: Node) -> None:
        """Put a child's subtree in place of this node's. Its counts then need `recount`."""
        tree = self.tree
        choice = Choice(child.split, child.improvement, child.candidates, child.stop_reason or "")
        tree.choices.put(self.index, choice)
        tree.first_child[self.index] = tree.first_child[child.index]
        tree.parent[[node.index for node in self.children]] = self.index

    def recount(self, counts: np.ndarray) -> None:
        self.tree.totals[self.index] = counts

    def outcome(self) -> str:
        """The prediction, and the rows behind it: 'yes (5 rows, 1 wrong)'."""
        if (correct := self.n_correct) is None:
            return f"{number(self.prediction)} ({rows_text(self.weight)})"
        wrong = short(self.weight - correct, 2)
        errors = "" if wrong == "0" else f", {wrong} wrong"
        return f"{self.prediction} ({rows_text(self.weight)}{errors})"

    def __repr__(self) -> str:
        if self.is_leaf:
            return f"<leaf: {self.outcome()}>"
        return f"<node: {self.split} ({rows_text(self.weight)})>"

    @property
    def _record(self) -> Choice:
        return self.tree.choices.records.get(self.index) or Choice(None)

    def _limit_met(self) -> str:
        limits = self.tree.limits
        if not self.weight:
            return "No training row comes this way, so it predicts as its parent does."
        if not self.impurity:
            return f"All its rows have the same {'value' if self.counts is None else 'class'}."
        if self.weight < limits.min_samples_split - TIE:
            return f"It has too few rows to split: min_samples_split is {limits.min_samples_split}."
        if self.depth == limits.max_depth:
            return depth_reason(self.depth)
        if self.tree.choices.improvement[self.index] == -np.inf:
            return limits.no_test_reason()
        return (
            f"The best split improves it by only {self.improvement:.4g}:"
            f" min_improvement is {limits.min_improvement:g}."
        )


def depth_reason(max_depth: int | None) -> str:
    return f"It is as deep as allowed: max_depth is {max_depth}."


def rows_text(weight: float) -> str:
    count = short(weight, 2)
    return "1 row" if count == "1" else f"{count} rows"
