"""A regression tree on one column is a staircase, with a step for each leaf."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib import datasets
from lessonlib.trees import CARTRegressor
from lessonlib.views.controls import slider
from lessonlib.views.drawing import line, points
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import GREY, colour, tint
from lessonlib.views.tree import draw_tree

DEEPEST = 7
FLIPPERS = np.arange(170, 233.1, 0.1)


class RegressionTree(Explorer):
    """Penguins' mass from their flippers. The tree learns from one in eight of them."""

    size = (840, 320)
    panes = (1, 1)

    def __init__(self) -> None:
        table = datasets.penguins()[["flipper_length_mm", "body_mass_g"]].dropna()
        table = table.set_axis(["flipper", "mass"], axis=1)
        train = table[::8]
        self.flipper, self.mass = train.to_numpy().T
        self.new = table.drop(train.index).to_numpy().T
        whole = CARTRegressor().fit(train[["flipper"]], self.mass)
        self.trees = [whole.pruned(max_depth=depth) for depth in range(DEEPEST + 1)]
        self.stairs, self.fitted, predicted = (
            whole.predict_along(x[:, np.newaxis], "max_depth", range(DEEPEST + 1))
            for x in (FLIPPERS, self.flipper, self.new[0])
        )
        self.errors = [_typical(self.fitted - self.mass), _typical(predicted - self.new[1])]
        super().__init__(depth=slider("max_depth", 0, DEEPEST, 1))

    def background(self, plane: Axes, diagram: Axes) -> None:
        plane.set(xlim=FLIPPERS[[0, -1]], ylim=(2500, 6500))
        plane.set(xlabel="Flipper length (mm)", ylabel="Body mass (g)")
        plane.plot([], [], "o", color=colour(0), ms=4, label="training")
        plane.plot(*self.new, "x", color=tint(GREY, 0.5), ms=3, label="new")
        plane.plot([], [], color=colour(1), lw=2, label="prediction")
        plane.legend(loc="upper left")
        plane.figure.subplots_adjust(left=0.08)
        diagram.set_axis_off()
        diagram.set_position((0.5, 0, 0.5, 0.98))

    def draw(self, plane: Axes, diagram: Axes, depth: int) -> str:
        tree, gaps = self.trees[depth], np.full(len(self.mass), np.nan)
        misses = np.column_stack([self.mass, self.fitted[depth], gaps])
        line(plane, self.flipper.repeat(3), misses.ravel(), colour(0), lw=0.7)
        line(plane, FLIPPERS, self.stairs[depth], colour(1), lw=2)
        points(plane, self.flipper, self.mass, colour(0), size=5)
        draw_tree(tree, diagram)
        leaves, (training, new) = tree.get_n_leaves(), self.errors
        size = "1 leaf" if leaves == 1 else f"{leaves} leaves"
        return (
            f"With max_depth {depth} the tree has {size}. The root mean squared error is"
            f" {training[depth]:.0f} g on the training penguins,"
            f" and {new[depth]:.0f} g on new ones."
        )


def _typical(errors: np.ndarray) -> np.ndarray:
    """The root mean square of each line of errors."""
    return np.sqrt((errors**2).mean(axis=1))
