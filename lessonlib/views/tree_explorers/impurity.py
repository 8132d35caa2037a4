"""One node: change its classes and watch its impurity."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.views.controls import slider
from lessonlib.views.drawing import class_legend, cursor, scatter_classes
from lessonlib.views.explorer import Explorer
from lessonlib.views.labels import label
from lessonlib.views.style import GREY, INK
from lessonlib.views.tree_explorers.criteria import CLASSES, CRITERIA, criterion_called


class ImpurityExplorer(Explorer):
    """The rows of a node, beside the curve of Gini or entropy against the share of one class."""

    size = (760, 280)
    panes = (1, 2)

    def __init__(self, criterion: str = "gini") -> None:
        self.criterion = criterion_called(criterion)
        super().__init__(
            positive=slider("Positive rows", 0, 16, 6), negative=slider("Negative rows", 0, 16, 2)
        )

    def background(self, node: Axes, curve: Axes) -> None:
        node.set(xlim=(-1, 8), ylim=(4, -1), xticks=[], yticks=[], xlabel="The rows in the node")
        node.spines[:].set_visible(True)
        class_legend(node, CLASSES)
        name, shares = self.criterion.impurity_name, np.linspace(0, 1, 101)
        curve.plot(shares, [self.criterion.impurity([p, 1 - p]) for p in shares], color=INK)
        if self.criterion is not CRITERIA["gini"]:
            ginis = [CRITERIA["gini"].impurity([p, 1 - p]) for p in shares]
            curve.plot(shares, ginis, color=GREY, ls=":")
            label(curve, 0.5, 0.38, "Gini, to compare", colour=GREY)
        curve.set(xlim=(-0.03, 1.03), xlabel="Share of the rows that are Positive", ylabel=name)
        curve.set_ylim(-0.04 * self.criterion.ceiling, 1.08 * self.criterion.ceiling)

    def draw(self, node: Axes, curve: Axes, positive: int, negative: int) -> str:
        if positive + negative == 0:
            return "An empty node has no impurity to measure. Give it at least one row."
        rows = np.repeat(CLASSES, [positive, negative])
        down, across = np.divmod(np.arange(len(rows)), 8)
        scatter_classes(node, across, down, rows, CLASSES, size=11)
        value = self.criterion.impurity([positive, negative])
        cursor(curve, positive / len(rows), value)
        verdict = " The node is pure." if value == 0 else ""
        if positive == negative:
            verdict = " Two classes cannot be more mixed."
        name = f"{self.criterion.impurity_name}({positive}, {negative})"
        return f"{name[0].upper()}{name[1:]} = {value.working} = {round(value, 4):g}.{verdict}"
