"""One split: slide its threshold, with the rows, counts, formulas and curve linked."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib import impurity
from lessonlib.splits import Threshold
from lessonlib.views import panels
from lessonlib.views.controls import choice, slider
from lessonlib.views.drawing import class_legend, cursor, scatter_classes
from lessonlib.views.explorer import Explorer
from lessonlib.views.labels import label
from lessonlib.views.style import FAINT, INK
from lessonlib.views.tree_explorers.criteria import (
    CLASSES,
    CODES,
    TESTS,
    VALUES,
    criterion_called,
    split_counts,
)
from lessonlib.working import short

STEP = 0.1
STARTS = {"A": 5, "B": 3.3, "C": 1.6, "D": 0.3}
"""A is the worked example. The others keep clear of the tests that students score by hand."""


class ThresholdExplorer(Explorer):
    """The 16 flowers along one column, above the score of every threshold on that column."""

    size = (500, 340)
    has_panel = True

    def __init__(self, criterion: str = "gini") -> None:
        self.criterion = criterion_called(criterion)
        self.curves = {name: self._curve(name) for name in TESTS}
        # A slider for each column: given a new range and value at once, a browser may clip the
        # value to the old range and send that back.
        sliders = {
            name: slider("Threshold", min(cuts), max(cuts), STARTS[name], STEP)
            for name, cuts in self.curves.items()
        }
        super().__init__(column=choice("Column", list(TESTS)), **sliders)

    def _curve(self, column: str) -> dict[float, float]:
        """The score at every place where the slider can stand."""
        values = VALUES[column]
        cuts = np.arange(values.min(), values.max() + 1.5 * STEP, STEP).round(1).tolist()
        return {cut: self.criterion.score(split_counts(Threshold(column, cut))) for cut in cuts}

    def adjust(self) -> None:
        for name in TESTS:
            self.controls[name].layout.display = None if name == self.values["column"] else "none"

    def background(self, ax: Axes, column: str) -> None:
        curve, top = self.curves[column], self.criterion.ceiling
        ax.step(list(curve), list(curve.values()), where="pre", color=INK, lw=1.4)
        ax.set(xlabel=f"{column}: each flower's value (above) and the threshold (below)")
        ax.set(ylim=(-0.06 * top, 2 * top), yticks=np.linspace(0, top, 6))
        ax.margins(x=0.12)
        ax.set_ylabel(self.criterion.score_name, y=0.27)
        ax.spines["left"].set_bounds(-0.06 * top, top)
        ax.axhline(1.1 * top, color=FAINT, lw=1)
        values = VALUES[column]
        piled = np.array([np.sum(values[:row] == value) for row, value in enumerate(values)])
        scatter_classes(ax, values, (1.2 + 0.1 * piled) * top, CODES, range(len(CLASSES)), size=8)
        class_legend(ax, CLASSES)

    def draw(self, ax: Axes, column: str, **thresholds: float) -> tuple[str, str]:
        test, criterion = Threshold(column, round(thresholds[column], 1)), self.criterion
        split = split_counts(test)
        score, (holds, fails) = criterion.score(split), test.branch_labels
        cursor(ax, test.value, score)
        label(ax, test.value, 1.92 * criterion.ceiling, fails, ha="right", offset=(-4, 0))
        label(ax, test.value, 1.92 * criterion.ceiling, holds, ha="left", offset=(4, 0))
        sentence = (
            f"{test} holds for {sum(split[0])} of the 16 rows and fails for {sum(split[1])}."
            f" Its {criterion.score_name} is {short(score, 4)}."
        )
        if np.isclose(score, criterion.best(self.curves[column].values())):
            sentence += f" No threshold on {column} does better."
        return sentence, self._working(test, split)

    def _working(self, test: Threshold, split: list[list[int]]) -> str:
        criterion = self.criterion
        header = ["", *map(panels.class_name, range(len(CLASSES)), CLASSES), "rows"]
        named = zip(test.branch_labels, split, strict=True)
        lines = [panels.table(header, [[name, *counts, sum(counts)] for name, counts in named])]
        for counts in filter(any, split):
            name = f"{criterion.impurity_name}{tuple(counts)}"
            lines.append(panels.formula(name, criterion.impurity(counts)))
        if criterion.score is impurity.information_gain:
            lines.append(panels.formula("weighted entropy", impurity.weighted_entropy(split)))
        return panels.html(*lines, panels.formula(criterion.score_name, criterion.score(split)))
