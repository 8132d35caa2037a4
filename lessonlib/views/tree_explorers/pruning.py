"""How big a tree should be: overfitting, stopping early, and pruning afterwards."""

from operator import and_, xor

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lessonlib.trees import CART
from lessonlib.views.controls import choice, slider, steps
from lessonlib.views.drawing import class_legend
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import GREY, colour
from lessonlib.views.tree import draw_tree
from lessonlib.views.tree_explorers.boxes import boxes, outline, shade_leaves
from lessonlib.views.tree_explorers.square import CLASSES, corner, made_up, set_square
from lessonlib.views.tree_explorers.trails import Trail, set_accuracy

ROWS, DEEPEST = 160, 14
NOISES = {"0%": 0.0, "15%": 0.15, "30%": 0.3}
SWITCHES = {(0, 0): 11, (0, 1): 10, (1, 0): 10, (1, 1): 9}  # how many rows have each setting
WIRINGS = {"exactly one is up (XOR)": xor, "both are up (AND)": and_}
PRICES = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3]
TRAINING, NEW = Trail("training rows", GREY, "o", "--"), Trail("new rows", colour(2), "s")
HELD_OUT = NEW._replace(name="cross-validation")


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
            tree = CART().fit(*self.train[noise])
            self.trees[noise] = [tree.pruned(max_depth=depth) for depth in range(DEEPEST + 1)]
            self.scores[noise] = [
                rows.accuracy(tree.predict_along(rows.X, "max_depth", range(DEEPEST + 1)))
                for rows in both
            ]
        super().__init__(
            depth=slider("max_depth", 0, DEEPEST, 2), noise=choice("Classes flipped", NOISES, 0.15)
        )

    def background(self, plane: Axes, curve: Axes) -> None:
        set_square(plane)
        class_legend(plane, CLASSES)
        set_accuracy(curve, [TRAINING, NEW])
        curve.set(xlabel="max_depth", xlim=(-0.5, DEEPEST + 0.5))

    def draw(self, plane: Axes, curve: Axes, depth: int, noise: float) -> str:
        tree = self.trees[noise][depth]
        training, new = self.scores[noise]
        shade_leaves(plane, tree.root_)
        self.train[noise].scatter(plane)
        TRAINING.draw(curve, range(DEEPEST + 1), training, depth)
        NEW.draw(curve, range(DEEPEST + 1), new, depth)
        best = int(new[: depth + 1].argmax())
        verdict = f" Depth {best} did better on new rows." * bool(new[best] > new[depth])
        return (
            f"With max_depth {depth} the tree has {leaves_text(tree)}. It is right on"
            f" {training[depth]:.0%} of its {ROWS} training rows and {new[depth]:.0%} of new rows."
            f"{verdict}"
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
            price=steps("Price of a split", {f"{price:g}": price for price in PRICES}),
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
    wrong = sum(leaf.errors for leaf in model.root_.leaves())
    return f"{leaves_text(model)} with {wrong:g} of {model.root_.weight:g} rows wrong"


class PruningPath(Explorer):
    """The overfitted tree, cut back one weakest link at a time as alpha rises."""

    size = (800, 330)
    panes = (1, 1.15)

    def __init__(self) -> None:
        self.train, _ = made_up(corner, ROWS, 0.15)
        self.tree = CART(ccp_alpha="cv").fit(*self.train)
        self.alphas, _, self.leaves = self.tree.pruning_path()
        self.held_out = 1 - self.tree.cv_errors_
        self.trees = [self.tree.pruned(ccp_alpha=alpha) for alpha in self.alphas]
        self.training = [tree.score(*self.train) for tree in self.trees]
        self.chosen = self.alphas.tolist().index(self.tree.ccp_alpha_)
        super().__init__(
            stage=steps("α", {f"{alpha:.5f}": stage for stage, alpha in enumerate(self.alphas)}, 2),
            buttons={"Let cross-validation choose": lambda: self.set(stage=self.chosen)},
        )

    def background(self, plane: Axes, curve: Axes) -> None:
        set_square(plane)
        class_legend(plane, CLASSES)
        set_accuracy(curve, [TRAINING, HELD_OUT])
        curve.set(xlabel="Leaves left, as α rises", xlim=(self.leaves[0] + 2, -1))

    def draw(self, plane: Axes, curve: Axes, stage: int) -> str:
        tree = self.trees[stage]
        shade_leaves(plane, tree.root_)
        self.train.scatter(plane)
        TRAINING.draw(curve, self.leaves, self.training, stage)
        HELD_OUT.draw(curve, self.leaves, self.held_out, stage)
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
