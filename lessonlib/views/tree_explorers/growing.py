"""Grow the lecture's tree by choosing every split yourself, and compare it with the greedy one."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from lessonlib.splits import Threshold
from lessonlib.trees.node import Node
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


def mixed_leaf(root: Node) -> Node | None:
    """The leftmost leaf that still holds both classes."""
    return next((leaf for leaf in root.leaves() if leaf.errors), None)


def rows_at(node: Node) -> np.ndarray:
    rows = EVERY_ROW
    for parent, child in pairwise(node.path()):
        rows = branches(parent.split, rows)[parent.children.index(child)]
    return rows


def separates(test: Threshold, leaf: Node) -> bool:
    return all(map(len, branches(test, rows_at(leaf))))


def divide(leaf: Node, test: Threshold) -> None:
    leaf.branch_out(test, [Node(counts, CLASSES) for counts in split_counts(test, rows_at(leaf))])


def new_tree() -> Node:
    return Node(class_counts(EVERY_ROW), CLASSES)


def summary(root: Node) -> list[float]:
    """A tree's leaves, its depth, and the number of rows it gets wrong."""
    leaves = root.leaves()
    return [len(leaves), max(leaf.depth for leaf in leaves), sum(leaf.errors for leaf in leaves)]


class GrowTree(Explorer):
    """The tree so far, beside the score of each test in the leaf that is to be split next."""

    size = (520, 320)
    has_panel = True

    def __init__(self, criterion: str = "gini") -> None:
        self.criterion = criterion_called(criterion)
        self.root, self.greedy = new_tree(), new_tree()
        while leaf := mixed_leaf(self.greedy):
            scores = self._scores(leaf)
            divide(leaf, self.criterion.best(scores, key=scores.get))
        self.divided: list[Node] = []
        super().__init__(
            test=choice("Test", {str(test): test for test in TESTS.values()}),
            greedy=switch("Show the greedy tree"),
            buttons={"Split": self.split, "Undo": self.undo, "Start again": self.start_again},
        )

    def split(self) -> None:
        self.set(greedy=False)
        leaf, test = mixed_leaf(self.root), self.values["test"]
        if leaf and separates(test, leaf):
            divide(leaf, test)
            self.divided.append(leaf)

    def undo(self) -> None:
        self.set(greedy=False)
        if self.divided:
            self.divided.pop().make_leaf("Its split was undone.")

    def start_again(self) -> None:
        self.set(greedy=False)
        self.root, self.divided = new_tree(), []

    def background(self, ax: Axes) -> None:
        ax.set_axis_off()
        ax.set_position((0, 0, 1, 1))

    def draw(self, ax: Axes, test: Threshold, greedy: bool) -> tuple[str, str]:
        leaf = None if greedy else mixed_leaf(self.root)
        if leaf:
            self._preview(ax, leaf, test)
        else:
            draw_tree(self.greedy if greedy else self.root, ax)
        rows = [["Yours", *summary(self.root)]]
        if leaf is None:
            rows.append(["Greedy", *summary(self.greedy)])
        panel = panels.table(["Tree", "leaves", "depth", "rows wrong"], rows)
        if leaf:
            return self._advice(leaf, test), panels.html(self._candidates(leaf, test), panel)
        return self._verdict(greedy), panel

    def _preview(self, ax: Axes, leaf: Node, test: Threshold) -> None:
        """Draw the tree with the branches that the test would add."""
        if separates(test, leaf):
            divide(leaf, test)
        draw_tree(self.root, ax, path=[leaf], faint=leaf.children)
        leaf.make_leaf("It is not split yet.")

    def _scores(self, leaf: Node) -> dict[Threshold, float]:
        tests = [test for test in TESTS.values() if separates(test, leaf)]
        return {test: self.criterion.score(split_counts(test, rows_at(leaf))) for test in tests}

    def _candidates(self, leaf: Node, chosen: Threshold) -> str:
        scores, tests, rows = self._scores(leaf), list(TESTS.values()), []
        for test in tests:
            holds, fails = (f"{p}, {n}" for p, n in split_counts(test, rows_at(leaf)))
            rows.append([str(test), holds, fails, scores.get(test, "no split")])
        header = ["Test", "holds", "fails", self.criterion.score_name]
        return panels.html(
            panels.paragraph(f"The {leaf.weight} rows of the node to split:"),
            panels.table(header, rows, chosen=[tests.index(chosen)]),
        )

    def _advice(self, leaf: Node, test: Threshold) -> str:
        mix = "The node to split (thick border) has {} Positive and {} Negative.".format(
            *leaf.counts
        )
        if not separates(test, leaf):
            return f"{mix} {test} sends them all the same way: choose another test."
        score = f"{self.criterion.score_name} {self._scores(leaf)[test]:.3f}"
        return f"{mix} Press Split to keep {test} ({score}), or choose another test."

    def _verdict(self, greedy: bool) -> str:
        yours, theirs = summary(self.root)[0], summary(self.greedy)[0]
        if greedy:
            name = self.criterion.score_name
            return f"The greedy tree takes the best {name} at every step. It has {theirs} leaves."
        if yours == theirs:
            return f"Every leaf is pure. Your tree has {yours} leaves, as few as the greedy tree."
        return f"Every leaf is pure. Your tree has {yours} leaves; the greedy tree needs {theirs}."
