"""The general algorithm, which every family uses. A family supplies only its choice of test."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from lessonlib.base.columns import Attribute
from lessonlib.base.estimator import Classifier, check_settings
from lessonlib.trees.explain import Explainable
from lessonlib.trees.node import TIE, Node, Visit
from lessonlib.trees.splits import Split

MOST_NODES = 1_000_000  # beyond two for each row; only splits on names or IDs come near it


def grow(sample: Sample, best_split: Callable[[Sample], Selection], limits: Tree) -> Node:
    """Find the best test, split the rows by it, and repeat on each branch."""
    root, size = sample.node, 1
    waiting = [sample]  # a list in place of recursion, so that any depth is safe
    while waiting:
        sample = waiting.pop()
        node = sample.node

        # 1. If the rows are all of one class, or a limit has been reached, make a leaf.
        if reason := limits.reason_to_stop(node, sample.is_pure):
            node.make_leaf(reason)
            continue

        # 2. If not, find the best test. This is the only step in which the families differ.
        best = best_split(sample)
        node.improvement, node.scored = best.improvement, best.candidates
        if reason := best.stop_reason or limits.reason_to_refuse(best):
            node.make_leaf(reason)
            continue

        # 3. Split the rows by that test, and repeat on each branch.
        branches = sample.divide(best.split)
        node.branch_out(best.split, [branch.node for branch in branches])
        waiting += branches

        size += len(branches)
        if size > MOST_NODES + 2 * root.weight:
            advice = f"Drop the columns that have very many values, such as {best.split.column!r}."
            raise ValueError(f"The tree would have over {MOST_NODES:,} nodes. {advice}")
    return root


class Candidate(NamedTuple):
    """A test that a node considered, with its score under the family's criterion."""

    split: Split
    score: float
    note: str = ""

    def __repr__(self) -> str:
        return f"{self.split}: {self.score:.6g}" + (f" ({self.note})" if self.note else "")


class Selection(NamedTuple):
    """A family's best split and how much it improves things, or None and any reason to stop."""

    split: Any
    improvement: float = 0.0
    candidates: Any = ()
    stop_reason: str = ""


class Data(NamedTuple):
    """An encoded table. `y` holds places in `classes`, or numbers if there are no classes."""

    X: np.ndarray
    y: np.ndarray
    attributes: list[Attribute]
    classes: list[Any]

    def take(self, rows: np.ndarray) -> Data:
        return self._replace(X=np.asfortranarray(self.X[rows]), y=self.y[rows])

    def sample(self, weights: np.ndarray | None = None) -> Sample:
        """All the rows, each of weight 1. Given weights, those of weight 0 are left out."""
        weights = np.ones(len(self.y)) if weights is None else weights
        return Sample(self, rows := weights.nonzero()[0], weights[rows])


class Sample:
    """The training rows that reach a node. A row may be there with only part of its weight."""

    def __init__(self, data: Data, rows: np.ndarray, weights: np.ndarray) -> None:
        self.data, self.rows, self.weights, self.y = data, rows, weights, data.y[rows]
        if data.classes:
            counts = np.bincount(self.y, weights, len(data.classes))
            self.node = Node(counts, data.classes, weight := sum(listed := counts.tolist()))
            self.is_pure = max(listed) == weight
        else:
            offsets = self.y - self.y[0]  # measured from one of them, equal values vary by 0
            shift = float(offsets @ weights) / len(rows)
            self.node = Node(weight=len(rows), value=self.y.item(0) + shift)
            self.deviations = offsets - shift
            self.node.impurity = float(self.deviations @ self.deviations) / len(rows)
            self.is_pure = not self.node.impurity

    def divide(self, split: Split) -> list[Sample]:
        parts = split.divide(self.data.X, self.rows, self.weights)
        return [Sample(self.data, rows, weights) for rows, weights in parts]

    def sent_down(self, top: Node) -> Iterator[tuple[Node, Sample]]:
        """Each node of a grown tree that some of these rows reach, with those rows."""
        visits = top.route(self.data.X, self.rows, self.weights)
        return ((node, Sample(self.data, rows, weights)) for node, rows, weights in visits)

    def count_by(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A column's distinct known values here, in order, and a row of class counts for each."""
        distinct, k = np.unique(values := column[self.rows]), len(self.data.classes)
        cells, n_known = distinct.searchsorted(values) * k + self.y, distinct.searchsorted(np.nan)
        table = np.bincount(cells, self.weights, len(distinct) * k).reshape(-1, k)
        return distinct[:n_known], table[:n_known]


def stacked(tables: Sequence[np.ndarray]) -> np.ndarray:
    """Splits' tables of counts as one array for the formulas. Empty branches fill up the short."""
    stack = np.zeros((len(tables), max(map(len, tables)), tables[0].shape[1]))
    for place, table in zip(stack, tables, strict=True):
        place[: len(table)] = table
    return stack


@dataclass(repr=False, eq=False, kw_only=True)
class Tree(Explainable):
    """An estimator whose model is a tree. A family defines `_build`, to grow and prune it."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_improvement: float = 0.0
    _nested: ClassVar[Any] = ("max_depth",)  # trees that differ in these are prunings of one tree

    def reason_to_stop(self, node: Node, is_pure: bool = False) -> str | None:
        if not node.weight:
            return "No training row comes this way, so it predicts as its parent does."
        if is_pure:
            return "All its rows have the same " + ("class." if node.classes else "value.")
        if node.weight < self.min_samples_split - TIE:
            return f"It has too few rows to split: min_samples_split is {self.min_samples_split}."
        if node.depth == self.max_depth:
            return f"It is as deep as allowed: max_depth is {self.max_depth}."
        return None

    def reason_to_refuse(self, best: Selection) -> str | None:
        if best.split is None and (least := self.min_samples_leaf) > 1:
            return f"No test leaves enough rows a branch: min_samples_leaf is {least}."
        if best.split is None:
            return "No test divides its rows."
        if best.improvement < self.min_improvement * (1 - 1e-9):
            limit = f"min_improvement is {self.min_improvement:g}"
            return f"The best split improves it by only {best.improvement:.4g}: {limit}."
        return None

    def _fit(self, X: np.ndarray, y: np.ndarray, row_names: Any) -> None:
        classes = self.class_order_.tolist() if isinstance(self, Classifier) else []
        self.root_ = self._build(Data(np.array(X, order="F"), y, self.columns_.attributes, classes))

    def _visits(self, root: Node, X: np.ndarray) -> Iterator[Visit]:
        return root.route(X, np.arange(len(X)), np.ones(len(X)), self._branch_sizes)

    def _branch_sizes(self, node: Node) -> list[float]:
        """How a new row with no branch at a node is shared out: as the training rows were."""
        return [child.weight for child in node.children]

    def _votes(self, X: np.ndarray) -> np.ndarray:
        return blend(self._visits(self.root_, X), lambda leaf: leaf.shares)

    def pruned(self, **setting: Any) -> Self:
        """This tree as a stricter `max_depth`, or CART's `ccp_alpha`, would have made it."""
        self._check_fitted()
        check_settings(**setting)
        if len(setting) != 1 or (name := next(iter(setting))) not in self._nested:
            ways = "An unpruned tree can be cut back by max_depth, and CART by ccp_alpha"
            raise ValueError(f"{ways}, but this one not by {setting}. Fit it again.")
        setattr(model := copy(self), name, setting[name])
        if self.max_depth is not None and model.max_depth not in range(self.max_depth + 1):
            raise ValueError(f"The tree was grown to depth {self.max_depth}. Fit a deeper one.")
        model.root_ = model._cut_back(name)
        return model

    def _cut_back(self, setting: str) -> Node:
        return self.root_.pruned(self.reason_to_stop)

    def predict_along(self, X: Any, setting: str, values: Sequence[Any]) -> np.ndarray:
        """A row of predictions for each value of a setting, without fitting again."""
        X = self._encode(X)
        return np.array([self.pruned(**{setting: value})._predict(X) for value in values])


def blend(visits: Iterable[Visit], answer: Callable[[Node], Any]) -> np.ndarray:
    """For each row, its leaf's answer, or the weighted mean of its leaves' answers."""
    leaves, rows, weights = zip(*(visit for visit in visits if visit[0].is_leaf), strict=True)
    answers = np.array(list(map(answer, leaves))).T.repeat(list(map(len, rows)), axis=1)
    row, weight = np.concatenate(rows), np.concatenate(weights)
    return np.array([np.bincount(row, weight * part) for part in answers]).T
