"""A tree and k-NN on the same rows: their boundaries, their accuracy and their cost."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.knn import KNNClassifier
from lessonlib.trees import CART
from lessonlib.views import panels
from lessonlib.views.controls import choice, slider, steps
from lessonlib.views.drawing import class_legend, grid, regions
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import colour
from lessonlib.views.tree_explorers.boxes import shade_leaves
from lessonlib.views.tree_explorers.square import CLASSES, Rule, corner, disc, made_up, set_square
from lessonlib.views.tree_explorers.trails import Trail, set_accuracy

K, ROWS = 5, 150
SHAPES: dict[str, Rule] = {"line": lambda x, y: y > 0, "corner": corner, "disc": disc}
USELESS = [0, 1, 2, 4, 8, 12, 16, 20]
SIZES = [50, 200, 800]
TRAILS = [Trail("tree", colour(2), "s"), Trail(f"k-NN, with k = {K}", colour(3), "D", "--")]


def turned(rule: Rule, degrees: float) -> Rule:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return lambda x, y: rule(x * cos + y * sin, y * cos - x * sin)


class Boundaries(Explorer):
    """Turn the true boundary, and see which learner minds."""

    size = (780, 350)
    panes = (1, 1)

    def __init__(self) -> None:
        self.neighbours: list[np.ndarray] = []
        super().__init__(
            shape=choice("True boundary", list(SHAPES)), angle=slider("Turn (°)", 0, 90, 0, 5)
        )

    def background(self, left: Axes, right: Axes) -> None:
        set_square(left, "Tree")
        set_square(right, f"k-NN, with k = {K}")
        class_legend(right, CLASSES)

    def draw(self, left: Axes, right: Axes, shape: str, angle: int) -> str:
        train, test = made_up(turned(SHAPES[shape], angle), ROWS)
        tree, mesh = CART().fit(*train), grid(right, 80, 80)
        if not self.neighbours:  # only the classes change, so one search serves every setting
            knn = KNNClassifier(K).fit(*train)
            self.neighbours = [knn.kneighbors(X)[1] for X in (mesh.reshape(-1, 2), test.X)]
        on_mesh, on_test = (train.y[rows].mean(axis=1) > 0.5 for rows in self.neighbours)
        shade_leaves(left, tree.root_)
        regions(right, mesh, on_mesh, range(len(CLASSES)))
        train.scatter(left)
        train.scatter(right)
        return (
            f"The tree needs {tree.get_n_leaves()} leaves for these {ROWS} rows. On new rows its"
            f" accuracy is {test.accuracy(tree.predict(test.X)):.1%}, and that of k-NN is"
            f" {test.accuracy(on_test):.1%}."
        )


def contest(rows: int, useless: int) -> dict[str, tuple[float, float]]:
    """The accuracy and the costs of a tree and of k-NN, learning a disc from so many rows."""
    train, test = made_up(disc, rows, useless=useless)
    tree, knn = CART().fit(*train), KNNClassifier(K).fit(*train)
    leaves, columns = tree.get_n_leaves(), 2 + useless
    visits = tree.root_.route(test.X, np.arange(len(test.y)), np.ones(len(test.y)))
    tests_met = sum(len(rows) for _, rows, _ in visits) / len(test.y) - 1
    return {
        "accuracy": (tree.score(*test), knn.score(*test)),
        "stored": (2 * (leaves - 1) + leaves, rows * (columns + 1)),
        "compared": (tests_met, rows * columns),
    }


class UselessColumns(Explorer):
    """Add columns of random numbers to the disc, and rows to the table."""

    size = (480, 300)
    has_panel = True

    def __init__(self) -> None:
        self.results = {rows: [contest(rows, useless) for useless in USELESS] for rows in SIZES}
        super().__init__(
            useless=steps("Useless columns", USELESS, 1), rows=choice("Training rows", SIZES, 200)
        )

    def background(self, ax: Axes) -> None:
        set_accuracy(ax, TRAILS, "Accuracy on new rows")
        ax.set(xlabel="Useless columns", xticks=USELESS, xlim=(-1, USELESS[-1] + 1))

    def draw(self, ax: Axes, useless: int, rows: int) -> tuple[str, str]:
        last = USELESS.index(useless)
        curves = np.transpose([result["accuracy"] for result in self.results[rows]])
        for trail, curve in zip(TRAILS, curves, strict=True):
            trail.draw(ax, USELESS, curve, last)
        result = self.results[rows][last]
        tree, knn = result["accuracy"]
        lines = [
            ["Accuracy", f"{tree:.1%}", f"{knn:.1%}"],
            ["Numbers stored", *(f"{count:,}" for count in result["stored"])],
            ["Comparisons for a case", *(f"{count:,.0f}" for count in result["compared"])],
        ]
        sentence = (
            f"With {rows} rows, and {useless} of the {2 + useless} columns useless, the tree is"
            f" right on {tree:.1%} of new rows and k-NN on {knn:.1%}."
        )
        note = panels.paragraph(
            "The tree's comparisons are an average. k-NN's are for a full scan."
        )
        return sentence, panels.html(panels.table(["", "tree", "k-NN"], lines), note)
