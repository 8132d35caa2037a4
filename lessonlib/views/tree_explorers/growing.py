"""Grow the lecture's tree by choosing every split yourself, and compare it with the greedy one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from lessonlib.splits import Threshold
from lessonlib.views import panels
from lessonlib.views.controls import choice, switch
from lessonlib.views.explorer import Explorer
from lessonlib.views.tree import draw_tree
from lessonlib.views.tree_explorers.criteria import (
    CLASSES,
    EVERY_ROW,
    TESTS,
    branches,
    class_counts,
    criterion_called,
    split_counts,
)


class _Split(NamedTuple):
    column: str
    branch_labels: list[str]


@dataclass(eq=False)
class Sprout:
    """A node that is split by hand. It has what `draw_tree` reads of a fitted tree's nodes."""

    rows: np.ndarray
    depth: int = 0
    split: _Split | None = None
    children: list["Sprout"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.counts, self.weight = class_counts(self.rows), len(self.rows)
        self.prediction = CLASSES[np.argmax(self.counts)]

    @property
    def is_leaf(self) -> bool:
        return not self.children

    def walk(self) -> Iterator["Sprout"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def mixed_leaf(self) -> "Sprout | None":
        """The leftmost leaf that still holds both classes."""
        return next((node for node in self.walk() if node.is_leaf and all(node.counts)), None)

    def separated_by(self, test: Threshold) -> bool:
        return all(map(len, branches(test, self.rows)))

    def divide(self, test: Threshold) -> None:
        self.split = _Split(test.column, test.branch_names())
        self.children = [Sprout(rows, self.depth + 1) for rows in branches(test, self.rows)]

    def summary(self) -> list[int]:
        """The tree's leaves, its depth, and the number of rows it gets wrong."""
        leaves = [node for node in self.walk() if node.is_leaf]
        wrong = sum(min(leaf.counts) for leaf in leaves)
        return [len(leaves), max(leaf.depth for leaf in leaves), wrong]


class GrowTree(Explorer):
    """The tree so far, beside the score of each test in the leaf that is to be split next."""

    size = (520, 320)
    has_panel = True

    def __init__(self, criterion: str = "gini") -> None:
        self.criterion = criterion_called(criterion)
        self.root, self.greedy = Sprout(EVERY_ROW), Sprout(EVERY_ROW)
        while leaf := self.greedy.mixed_leaf():
            scores = self._scores(leaf)
            leaf.divide(self.criterion.best(scores, key=scores.get))
        self.divided: list[Sprout] = []
        super().__init__(
            test=choice("Test", {str(test): test for test in TESTS.values()}),
            greedy=switch("Show the greedy tree"),
            buttons={"Split": self.split, "Undo": self.undo, "Start again": self.start_again},
        )

    def split(self) -> None:
        self.set(greedy=False)
        leaf, test = self.root.mixed_leaf(), self.values["test"]
        if leaf and leaf.separated_by(test):
            leaf.divide(test)
            self.divided.append(leaf)

    def undo(self) -> None:
        self.set(greedy=False)
        if self.divided:
            self.divided.pop().children = []

    def start_again(self) -> None:
        self.set(greedy=False)
        self.root, self.divided = Sprout(EVERY_ROW), []

    def background(self, ax: Axes) -> None:
        ax.set_axis_off()
        ax.set_position((0, 0, 1, 1))

    def draw(self, ax: Axes, test: Threshold, greedy: bool) -> tuple[str, str]:
        leaf = None if greedy else self.root.mixed_leaf()
        if leaf:
            self._preview(ax, leaf, test)
        else:
            draw_tree(self.greedy if greedy else self.root, ax, classes=CLASSES)
        rows = [["Yours", *self.root.summary()]]
        if leaf is None:
            rows.append(["Greedy", *self.greedy.summary()])
        panel = panels.table(["Tree", "leaves", "depth", "rows wrong"], rows)
        if leaf:
            return self._advice(leaf, test), panels.html(self._candidates(leaf, test), panel)
        return self._verdict(greedy), panel

    def _preview(self, ax: Axes, leaf: Sprout, test: Threshold) -> None:
        """Draw the tree with the branches that the test would add."""
        if leaf.separated_by(test):
            leaf.divide(test)
        draw_tree(self.root, ax, path=[leaf], faint=leaf.children, classes=CLASSES)
        leaf.children = []

    def _scores(self, leaf: Sprout) -> dict[Threshold, float]:
        tests = filter(leaf.separated_by, TESTS.values())
        return {test: self.criterion.score(split_counts(test, leaf.rows)) for test in tests}

    def _candidates(self, leaf: Sprout, chosen: Threshold) -> str:
        scores, tests, rows = self._scores(leaf), list(TESTS.values()), []
        for test in tests:
            holds, fails = (f"{p}, {n}" for p, n in split_counts(test, leaf.rows))
            rows.append([str(test), holds, fails, scores.get(test, "no split")])
        header = ["Test", "holds", "fails", self.criterion.score_name]
        return panels.html(
            panels.paragraph(f"The {leaf.weight} rows of the node to split:"),
            panels.table(header, rows, chosen=[tests.index(chosen)]),
        )

    def _advice(self, leaf: Sprout, test: Threshold) -> str:
        mix = "The node to split (thick border) has {} Positive and {} Negative.".format(
            *leaf.counts
        )
        if not leaf.separated_by(test):
            return f"{mix} {test} sends them all the same way: choose another test."
        score = f"{self.criterion.score_name} {self._scores(leaf)[test]:.3f}"
        return f"{mix} Press Split to keep {test} ({score}), or choose another test."

    def _verdict(self, greedy: bool) -> str:
        yours, theirs = self.root.summary()[0], self.greedy.summary()[0]
        if greedy:
            name = self.criterion.score_name
            return f"The greedy tree takes the best {name} at every step. It has {theirs} leaves."
        if yours == theirs:
            return f"Every leaf is pure. Your tree has {yours} leaves, as few as the greedy tree."
        return f"Every leaf is pure. Your tree has {yours} leaves; the greedy tree needs {theirs}."
