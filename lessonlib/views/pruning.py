"""How big a tree should be: overfitting, stopping early, and pruning afterwards."""

from operator import and_, xor
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lessonlib.trees import CART
from lessonlib.views.boxes import boxes, outline, shade_leaves
from lessonlib.views.controls import choice, slider, steps
from lessonlib.views.drawing import class_legend, cursor, points
from lessonlib.views.explorer import Explorer
from lessonlib.views.square import CLASSES, corner, made_up, set_square
from lessonlib.views.style import GREY, colour
from lessonlib.views.tree import draw_tree

ROWS, DEEPEST = 160, 14
NOISES = {"0%": 0.0, "15%": 0.15, "30%": 0.3}
SWITCHES = {(0, 0): 11, (0, 1): 10, (1, 0): 10, (1, 1): 9}  # how many rows have each setting
WIRINGS = {"exactly one is up (XOR)": xor, "both are up (AND)": and_}
PRICES = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3]


def plot_accuracy(ax: Axes, x: Any, training: Any, other: Any, name: str) -> None:
    ax.plot(x, training, "o--", color=GREY, ms=3.5, label="training rows")
    ax.plot(x, other, "s-", color=colour(2), ms=3.5, label=name)
    ax.set(ylim=(0.45, 1.02), ylabel="Accuracy (%)")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0, symbol=""))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)


def leaves_text(tree: CART) -> str:
    leaves = tree.get_n_leaves()
    return "1 leaf" if leaves == 1 else f"{leaves} leaves"


class Overfitting(Explorer):
    """A tree's boxes as it deepens, beside its accuracy on the training rows and on new ones."""

    size = (800, 330)
    panes = (1, 1.15)

    def __init__(self) -> None:
        self.train, self.trees, self.scores = {}, {}, {}
        for noise in NOISES.values():
            self.train[noise], _ = both = made_up(corner, ROWS, noise)
            tree = self.trees[noise] = CART().fit(*self.train[noise])
            self.scores[noise] = [
                rows.accuracy(tree.predict_along(rows.X, "max_depth", range(DEEPEST + 1)))
                for rows in both
            ]
        super().__init__(
            depth=slider("max_depth", 0, DEEPEST, 1), noise=choice("Classes flipped", NOISES, 0.15)
        )

    def background(self, plane: Axes, curve: Axes, noise: float) -> None:
        set_square(plane)
        class_legend(plane, CLASSES)
        training, new = self.scores[noise]
        plot_accuracy(curve, range(DEEPEST + 1), training, new, "new rows")
        curve.set(xlabel="max_depth")

    def draw(self, plane: Axes, curve: Axes, depth: int, noise: float) -> str:
        tree = self.trees[noise].pruned(max_depth=depth)
        training, new = self.scores[noise]
        shade_leaves(plane, tree.root_)
        self.train[noise].scatter(plane)
        cursor(curve, depth, new[depth], colour(2))
        best = int(new.argmax())
        verdict = "No depth does better" if new[depth] == new[best] else f"Depth {best} does best"
        return (
            f"With max_depth {depth} the tree has {leaves_text(tree)}. It is right on"
            f" {training[depth]:.0%} of its {ROWS} training rows and {new[depth]:.0%} of new rows."
            f" {verdict} on new rows."
        )


class StopOrPrune(Explorer):
    """A lamp with two switches, learnt by stopping early and by pruning, at the same price."""

    size = (800, 270)
    panes = (1, 1)

    def __init__(self) -> None:
        settings = np.repeat(list(SWITCHES), list(SWITCHES.values()), axis=0)
        X = pd.DataFrame(np.array(["down", "up"])[settings], columns=["hall", "landing"])
        self.trees = {}
        for name, wiring in WIRINGS.items():
            y = np.array(["off", "on"])[wiring(*settings.T)]
            whole = CART().fit(X, y)
            for price in PRICES:
                stopped = CART(min_improvement=price).fit(X, y)
                self.trees[name, price] = stopped, whole.pruned(ccp_alpha=price)
        super().__init__(
            price=steps("A split must earn", {f"{price:g}": price for price in PRICES}),
            wiring=choice("The lamp is on if", list(WIRINGS)),
        )

    def background(self, left: Axes, right: Axes) -> None:
        titles = ["Stop early (min_improvement)", "Grow, then prune (ccp_alpha)"]
        for ax, title, start in zip([left, right], titles, [0, 0.5], strict=True):
            ax.set_axis_off()
            ax.set_position((start, 0, 0.5, 0.89))
            ax.set_title(title, fontweight="bold")

    def draw(self, left: Axes, right: Axes, price: float, wiring: str) -> str:
        stopped, pruned = self.trees[wiring, price]
        draw_tree(stopped, left)
        draw_tree(pruned, right)
        return (
            f"The first split lowers Gini by {stopped.root_.improvement:.4f}. At a price of"
            f" {price:g}, stopping early gives {_result(stopped)}."
            f" Pruning gives {_result(pruned)}."
        )


def _result(model: CART) -> str:
    counts = model.tree_.totals[model.tree_.leaves()]
    return f"{leaves_text(model)} with {counts.min(axis=1).sum():g} of {counts.sum():g} rows wrong"


class PruningPath(Explorer):
    """The overfitted tree, cut back one weakest link at a time as alpha rises."""

    size = (800, 330)
    panes = (1, 1.15)

    def __init__(self) -> None:
        self.train, _ = made_up(corner, ROWS, 0.15)
        self.tree = CART(ccp_alpha="cv").fit(*self.train)
        self.alphas, _, self.leaves = self.tree.pruning_path()
        self.held_out = 1 - self.tree.cv_errors_
        predictions = self.tree.predict_along(self.train.X, "ccp_alpha", self.alphas.tolist())
        self.training = self.train.accuracy(predictions)
        self.chosen = self.alphas.tolist().index(self.tree.ccp_alpha_)
        super().__init__(
            stage=steps("α", {f"{alpha:.5f}": stage for stage, alpha in enumerate(self.alphas)}),
            buttons={"Let cross-validation choose": lambda: self.set(stage=self.chosen)},
        )

    def background(self, plane: Axes, curve: Axes) -> None:
        set_square(plane)
        class_legend(plane, CLASSES)
        plot_accuracy(curve, self.leaves, self.training, self.held_out, "cross-validation")
        curve.set(xlabel="Leaves left, as α rises")
        curve.invert_xaxis()

    def draw(self, plane: Axes, curve: Axes, stage: int) -> str:
        tree = self.tree.pruned(ccp_alpha=self.alphas[stage])
        shade_leaves(plane, tree.root_)
        self.train.scatter(plane)
        cursor(curve, self.leaves[stage], self.held_out[stage], colour(2))
        points(curve, self.leaves[stage], self.training[stage], GREY)
        sentence = (
            f"α = {self.alphas[stage]:.5f} keeps {leaves_text(tree)}: right on"
            f" {self.training[stage]:.0%} of the training rows, and {self.held_out[stage]:.0%}"
            " in cross-validation."
        )
        if tree.root_.is_leaf:
            return f"{sentence} There is nothing left to prune."
        links = tree.weakest_links()
        weakest = {link.node for link in links if np.isclose(link.alpha, links[0].alpha)}
        outline(plane, [box for node, box in boxes(tree.root_, plane) if node in weakest])
        return f"{sentence} What is outlined goes next, at α = {links[0].alpha:.5f}."
