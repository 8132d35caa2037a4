"""What a tree is: follow a row down one, and watch the general algorithm grow another."""

from typing import Any

from matplotlib.axes import Axes

from lessonlib import datasets
from lessonlib.trees import CART, ID3
from lessonlib.trees.node import Node
from lessonlib.views import panels
from lessonlib.views.controls import slider
from lessonlib.views.drawing import class_legend, points, scatter_classes
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import INK
from lessonlib.views.tree import draw_tree
from lessonlib.views.tree_explorers.boxes import boxes, outline, shade_leaves

ALGORITHM = [
    "1. All one class? Make a leaf.",
    "2. If not, find the best test.",
    "3. Split; repeat on each branch.",
]


class FollowRow(Explorer):
    """A new penguin, as a point among the leaves' boxes and as a path down the tree."""

    size = (840, 310)
    panes = (1, 1)

    def __init__(self) -> None:
        names = {"flipper_length_mm": "flipper", "bill_length_mm": "bill"}
        table = datasets.penguins().rename(columns=names).dropna(subset=list(names.values()))
        self.X, self.y = table[["flipper", "bill"]], table["species"]
        self.tree = CART(max_depth=2).fit(self.X, self.y)
        super().__init__(
            flipper=slider("Flipper (mm)", 172, 232, 190), bill=slider("Bill (mm)", 32, 60, 38)
        )

    def background(self, plane: Axes, diagram: Axes) -> None:
        plane.set(xlim=(169, 235), ylim=(30, 62))
        plane.set(xlabel="Flipper length (mm)", ylabel="Bill length (mm)")
        classes = list(self.tree.class_order_)
        shade_leaves(plane, self.tree.root_)
        scatter_classes(plane, self.X["flipper"], self.X["bill"], self.y, classes, size=4)
        class_legend(plane, classes)
        diagram.set_axis_off()
        diagram.set_position((0.48, 0.06, 0.52, 0.84))

    def draw(self, plane: Axes, diagram: Axes, flipper: int, bill: int) -> str:
        way = self.tree.explain([flipper, bill])
        draw_tree(self.tree, diagram, path=way.path)
        outline(plane, [dict(boxes(self.tree.root_, plane))[way.path[-1]]])
        points(plane, flipper, bill, INK, "*", size=17)
        tests = " and ".join(branch for _, branch in way.steps)
        return f"The starred penguin has {tests}, so it reaches the leaf {way.path[-1].outcome()}."


class GrowthSteps(Explorer):
    """The general algorithm on the weather table, one line of it at a time."""

    size = (440, 250)
    has_panel = True

    def __init__(self) -> None:
        table = datasets.weather()
        # On this table, information gain and fewest errors choose the same tests.
        self.root = ID3().fit(table.drop(columns="play"), table["play"]).root_
        self.moves = [
            (node, line)
            for node in self.root.walk()
            for line in ([0] if node.is_leaf else [0, 1, 2])
        ]
        self.wrong = {node: _rows_wrong(table, node) for node, line in self.moves if line == 1}
        super().__init__(
            step=slider("Step", 1, len(self.moves), 1),
            buttons={"Back": lambda: self.move(-1), "Next": lambda: self.move(1)},
        )

    def move(self, by: int) -> None:
        self.set(step=self.values["step"] + by)  # the slider stops it at either end

    def background(self, ax: Axes) -> None:
        ax.set_axis_off()
        ax.set_position((0, 0, 1, 1))

    def draw(self, ax: Axes, step: int) -> tuple[str, str]:
        node, line = self.moves[step - 1]
        unsplit = {later: "It is not split yet." for later, line in self.moves[step:] if line == 2}
        so_far = self.root.pruned(unsplit.get)
        # Nodes are split in the order of a walk, so this one has the same place in both trees.
        draw_tree(so_far, ax, path=[list(so_far.walk())[list(self.root.walk()).index(node)]])
        panel = panels.table(["The algorithm"], [[text] for text in ALGORITHM], chosen=[line])
        if line and node.split:
            wrong = self.wrong[node]
            best = list(wrong).index(node.split.column)
            scores = panels.table(["Test", "rows left wrong"], wrong.items(), chosen=[best])
            panel = panels.html(panel, scores)
        ending = " Every leaf is pure, so the tree is finished." * (step == len(self.moves))
        return self._story(node, line) + ending, panel

    def _story(self, node: Node, line: int) -> str:
        yes, no = node.counts
        mix = f"The outlined node has {yes:g} yes and {no:g} no"
        if not (split := node.split):
            return f"{mix}: all one class. It becomes a leaf that predicts {node.prediction}."
        if line == 0:
            return f"{mix}. It is mixed, so it needs a test."
        if line == 2:
            sizes = ", ".join(f"{child.weight:g}" for child in node.children)
            return f"Splitting on {split.column} makes smaller tables, of {sizes} rows."
        fewest = min(self.wrong[node].values())
        best = [column for column, wrong in self.wrong[node].items() if wrong == fewest]
        if len(best) > 1:
            return f"{' and '.join(best)} tie, with {fewest} rows wrong. We take the first."
        return f"The best test is {best[0]}, which leaves {fewest} rows wrong."


def _rows_wrong(table: Any, node: Node) -> dict[str, int]:
    """For each attribute not yet tested, the node's rows outside their branch's commonest class."""
    while (parent := node.parent) and (split := parent.split):
        branch = table[split.column].cat.codes == parent.children.index(node)
        table, node = table[branch].drop(columns=split.column), parent
    return {
        column: int(
            table.groupby([column, "play"], observed=False).size().unstack().min(axis=1).sum()
        )
        for column in table.columns.drop("play")
    }
