"""What C4.5 adds to ID3: the gain ratio, and a way with missing values."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib import datasets
from lessonlib.impurity import gain_ratio, information_gain
from lessonlib.splits import count_table
from lessonlib.trees import C45
from lessonlib.views import panels
from lessonlib.views.controls import choice, steps
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import colour
from lessonlib.views.tree import draw_tree
from lessonlib.views.tree_explorers.trails import Trail, trail_legend

SCORES = {"Information gain (bits)": information_gain, "Gain ratio": gain_ratio}
TAG, ISLAND = Trail("random tag", colour(1), "o"), Trail("island", colour(0), "", "-.")
FIRST_DAY = {"outlook": "missing", "humidity": "high", "windy": "FALSE"}


class IdColumn(Explorer):
    """Penguins are given tags at random. How well does the tag seem to predict the species?"""

    size = (800, 290)
    panes = (1, 1)

    def __init__(self) -> None:
        table = datasets.penguins()
        species, self.rows = table["species"].cat.codes.to_numpy(), len(table)
        queue = np.random.RandomState(0).permutation(self.rows)
        self.island = [score(count_table(table, "species", "island")) for score in SCORES.values()]
        self.tags = [2, 5, 10, 20, 30, 50, 80, 120, 172, 250, self.rows]
        self.curves = np.zeros((len(self.tags), len(SCORES)))
        for at, tags in enumerate(self.tags):
            split = np.zeros((tags, species.max() + 1))
            np.add.at(split, (queue % tags, species), 1)
            self.curves[at] = [score(split.tolist()) for score in SCORES.values()]
        super().__init__(tags=steps("Different tags", self.tags, 30))

    def background(self, left: Axes, right: Axes) -> None:
        for ax, name, island in zip([left, right], SCORES, self.island, strict=True):
            ax.axhline(island, color=ISLAND.shade, ls=ISLAND.dashes)
            ax.set(xlabel="Different tags", xlim=(-12, self.rows + 12))
            ax.set(ylabel=name, ylim=(-0.07, 1.6))
            trail_legend(ax, [TAG, ISLAND])

    def draw(self, left: Axes, right: Axes, tags: int) -> str:
        verdicts, last = [], self.tags.index(tags)
        for ax, curve, island in zip([left, right], self.curves.T, self.island, strict=True):
            TAG.draw(ax, self.tags, curve, last)
            tag = curve[last]
            winner = "the tag" if tag > island else "island"
            verdicts.append(f"{winner} ({max(tag, island):.3f} against {min(tag, island):.3f})")
        return (
            f"With {tags} different tags among {self.rows} penguins, information gain chooses"
            f" {verdicts[0]}, and gain ratio chooses {verdicts[1]}."
        )


class MissingValues(Explorer):
    """A day goes down C4.5's weather tree. Where a value is missing, it goes every way at once."""

    size = (440, 240)
    has_panel = True

    def __init__(self) -> None:
        table = datasets.weather()
        X = table[list(FIRST_DAY)]
        self.tree = C45().fit(X, table["play"])
        super().__init__(
            **{
                name: choice(name, [*X[name].cat.categories, "missing"], value)
                for name, value in FIRST_DAY.items()
            }
        )

    def background(self, ax: Axes) -> None:
        ax.set_axis_off()
        ax.set_position((0, 0, 1, 1))

    def draw(self, ax: Axes, **day: str) -> tuple[str, str]:
        way = self.tree.explain({name: None if v == "missing" else v for name, v in day.items()})
        path, rows, yes = [], [], 0.0
        pieces = dict(way.leaves)
        for leaf in sorted(filter(pieces.get, self.tree.root_.walk()), key=lambda leaf: leaf.depth):
            node, turns, factors = leaf, list[str](), list[str]()
            while (parent := node.parent) and (split := parent.split):
                path += [node, parent]
                turns.insert(0, split.attribute.text(parent.children.index(node)))
                if day[split.column] == "missing":
                    factors.insert(0, f"{node.weight:g}/{parent.weight:g}")
                node = parent
            rows.append([", ".join(turns), " × ".join(factors) or "all", leaf.prediction])
            yes += pieces[leaf] * leaf.shares[0]
        draw_tree(self.tree, ax, path=path)
        reach = "1 leaf" if len(rows) == 1 else f"{len(rows)} leaves"
        sentence = (
            f"This day reaches {reach}: {yes:.0%} of it says yes, and {abs(1 - yes):.0%} says no."
            f" The tree predicts {way.prediction}."
        )
        return sentence, panels.table(["Leaf", "piece of the day", "says"], rows)
