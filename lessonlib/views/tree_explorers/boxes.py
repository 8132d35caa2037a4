"""A binary tree on two numeric columns cuts the plane into boxes, one for each leaf."""

from collections.abc import Iterator, Sequence
from math import nan
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from lessonlib.trees.node import Node
from lessonlib.views.drawing import line
from lessonlib.views.style import GREY, INK, colour, tint


class Rectangle(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def corners(self) -> list[tuple[float, float]]:
        """The way round the box, back to where it began."""
        left, right, bottom, top = self
        return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]

    def halves(self, column: int, threshold: float) -> list["Rectangle"]:
        if column == 0:
            return [self._replace(right=threshold), self._replace(left=threshold)]
        return [self._replace(top=threshold), self._replace(bottom=threshold)]


def boxes(root: Node, ax: Axes) -> Iterator[tuple[Node, Rectangle]]:
    """Each node, with the part of the axes that reaches it."""
    waiting = [(root, Rectangle(*ax.get_xlim(), *ax.get_ylim()))]
    while waiting:
        node, box = waiting.pop()
        yield node, box
        if cut := node.split:
            halves = box.halves(cut.attribute.index, cut.threshold)
            waiting += zip(node.children, halves, strict=True)


def shade_leaves(ax: Axes, root: Node) -> None:
    """Outline each leaf's box, and fill it with the colour of the class that it predicts."""
    by_class: dict[int, list[Rectangle]] = {}
    for node, box in boxes(root, ax):
        if node.is_leaf:
            by_class.setdefault(int(np.argmax(node.counts)), []).append(box)
    for index, own in by_class.items():
        path = Path.make_compound_path_from_polys(np.array([box.corners()[:4] for box in own]))
        ax.add_artist(PathPatch(path, fc=tint(colour(index)), ec=GREY, lw=0.4, zorder=0))


def outline(ax: Axes, chosen: Sequence[Rectangle]) -> None:
    """Make some boxes stand out."""
    corners = [corner for box in chosen for corner in [*box.corners(), (nan, nan)]]
    xs, ys = np.reshape(corners, (-1, 2)).T
    line(ax, xs, ys, INK, lw=2, zorder=4, clip_on=False)
