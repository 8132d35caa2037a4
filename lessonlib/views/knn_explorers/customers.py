"""The lecture's five customers, and what the explorers about them share."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lessonlib.base.neighbour_table import NeighbourTable
from lessonlib.datasets import customers, david
from lessonlib.knn import KNNClassifier
from lessonlib.views import panels
from lessonlib.views.controls import slider
from lessonlib.views.drawing import line, points
from lessonlib.views.labels import label
from lessonlib.views.style import GREY, colour, marker, tint
from lessonlib.working import listed

TABLE = customers()
NAMES = list(TABLE.index)
NUMERIC = ["age", "income", "cards"]
VALUES = TABLE[NUMERIC].to_numpy(float)
DAVID = david().to_dict("records")[0]
CLASSES = list(TABLE["response"].cat.categories)
CODES = TABLE["response"].cat.codes.to_numpy()
SCALINGS = {"none": "none", "÷ max": "max", "min-max": "minmax", "z-score": "zscore"}
SHADES = {name: tint(colour(2 + at), 0.55) for at, name in enumerate([*NUMERIC, "married"])}


def fitted(scaling: str) -> KNNClassifier:
    """Euclidean k-NN on age, income and cards."""
    return KNNClassifier(scaling=scaling).fit(TABLE[NUMERIC], TABLE["response"])


def explain(model: KNNClassifier, k: int, case: Any) -> NeighbourTable:
    model.k = k
    return model.explain(case)


def k_slider(value: int = 3) -> widgets.Widget:
    return slider("k", 1, len(NAMES), value)


def david_sliders() -> dict[str, widgets.Widget]:
    """His attributes, starting from the lecture's values."""
    return {
        "age": slider("Age", 18, 75, DAVID["age"]),
        "income": slider("Income", 10, 220, DAVID["income"], 5),
        "cards": slider("Cards", 0, 6, DAVID["cards"]),
    }


def verdict(working: NeighbourTable) -> str:
    """Who the neighbours are, and how they vote."""
    return f"Nearest: {listed(working.neighbours)}. {working.summary}"


def ranking(working: NeighbourTable, header: Sequence[str], cells: Iterable[Iterable]) -> str:
    """A table of the rows, nearest first, in which the k nearest stand out."""
    rows = [
        [panels.class_name(code, name), *row]
        for name, code, row in zip(working.names, working.targets, cells, strict=True)
    ]
    return panels.table(["", *header], rows, chosen=range(len(working.neighbours)))


def spokes(ax: Axes, centre: Sequence[float], ends: np.ndarray) -> None:
    """A star for the new case, joined to each of its neighbours."""
    path = np.concatenate([[centre, end, (np.nan, np.nan)] for end in ends])
    line(ax, path[:, 0], path[:, 1], GREY, lw=1.2)
    points(ax, centre[0], centre[1], shape="*", size=15)


def bar_frame(ax: Axes, attributes: Sequence[str]) -> None:
    """The background for `bars`: a row for each customer, and a key to the attributes."""
    ax.set(ylim=(len(NAMES) - 0.4, -0.6), yticks=range(len(NAMES)), yticklabels=NAMES)
    ax.tick_params(axis="y", length=0)
    keys = [Patch(color=SHADES[name], label=name) for name in attributes]
    ax.legend(handles=keys, loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0)


def bars(ax: Axes, working: NeighbourTable, parts: np.ndarray) -> None:
    """A bar for each customer, with a part for each attribute. The k nearest get a bold vote."""
    rows = np.array([NAMES.index(name) for name in working.names])
    ends, gaps = parts.cumsum(axis=1), np.full(len(rows), np.nan)
    for name, sizes, stops in zip(working.attributes, parts.T, ends.T, strict=True):
        x, y = np.column_stack([stops - sizes, stops, gaps]), np.repeat(rows, 3)
        line(ax, x.ravel(), y, SHADES[name], lw=20, solid_capstyle="butt")
        for row, size, stop in zip(rows, sizes, stops, strict=True):
            if size > 0.015 * (len(name) + 1) * ax.get_xlim()[1]:
                label(ax, stop - size / 2, row, name, size=11)
    nudge = 0.03 * ax.get_xlim()[1]
    for row, end in zip(rows[: len(working.neighbours)], ends[:, -1] + nudge, strict=False):
        code = CODES[row]
        points(ax, end, row, colour(code), marker(code), 8)
        text = f"votes {CLASSES[code]}"
        label(ax, end, row, text, ha="left", offset=(7, 0), bold=True, size=11)
