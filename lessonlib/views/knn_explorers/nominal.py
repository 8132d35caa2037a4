"""Nominal attributes: numbering their values (method 1), and counting a mismatch (method 2)."""

from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lessonlib.knn import KNNClassifier
from lessonlib.views.controls import choice, slider, switch
from lessonlib.views.drawing import class_legend, rings, scatter_classes
from lessonlib.views.explorer import Explorer
from lessonlib.views.knn_explorers import customers
from lessonlib.views.knn_explorers.customers import CLASSES, DAVID, TABLE
from lessonlib.views.labels import label
from lessonlib.views.style import FAINT

PAINTS = ("green", "purple", "yellow")
CARS = pd.DataFrame(  # made up
    {
        "colour": ["green"] * 2 + ["purple"] * 3 + ["yellow"] * 3,
        "age": [3.5, 6.5, 3, 4.5, 7, 1.5, 4, 5.5],
        "sold": ["Yes", "No", "No", "No", "Yes", "No", "Yes", "Yes"],
    },
    index=list("ABCDEFGH"),
)
NEW_CAR: dict[str, Any] = {"colour": "green", "age": 4}
SOLD = np.array([CLASSES.index(sold) for sold in CARS["sold"]])
CODINGS = {
    ", ".join(f"{paint} {code}" for code, paint in enumerate(order, start=1)): order
    for order in permutations(PAINTS)
} | {"no numbers: differ by 0 or 1": ()}
TERMS = ("income", "cards", "married", "age")


class CodingExplorer(Explorer):
    """Eight cars by age and colour. Only the numbering of the colours changes."""

    size = (530, 290)
    has_panel = True

    def __init__(self) -> None:
        self.models = {order: self._fitted(order) for order in CODINGS.values()}
        super().__init__(order=choice("Numbering", CODINGS), k=slider("k", 1, 7, 3))

    @staticmethod
    def _fitted(order: tuple[str, ...]) -> KNNClassifier:
        cars = CARS[["colour", "age"]]
        if order:
            cars = cars.assign(colour=[order.index(paint) + 1 for paint in cars["colour"]])
        return KNNClassifier(scaling="none").fit(cars, CARS["sold"])

    def background(self, ax: Axes) -> None:
        ax.set(xlim=(0, 7.5), ylim=(0.4, 3.9), yticks=[], xlabel="age (years)", ylabel="colour")
        ax.set_aspect("equal")
        ax.hlines([1, 2, 3], 0, 7.5, color=FAINT, lw=1)
        class_legend(ax, ["No: not sold in a week", "Yes: sold"])

    def draw(self, ax: Axes, order: tuple[str, ...], k: int) -> tuple[str, str]:
        # With no numbers the new car's colour goes in the middle, 1 away from both the others.
        height = {paint: at + 1 for at, paint in enumerate(order or ("purple", "green", "yellow"))}
        new = NEW_CAR | ({"colour": height["green"]} if order else {})
        working = customers.explain(self.models[order], k, new)
        places = np.column_stack([CARS["age"], [height[paint] for paint in CARS["colour"]]])
        nearest = places[CARS.index.get_indexer(working.neighbours)]
        scatter_classes(ax, places[:, 0], places[:, 1], SOLD, range(len(CLASSES)), size=9)
        rings(ax, nearest[:, 0], nearest[:, 1])
        customers.spokes(ax, (NEW_CAR["age"], height["green"]), nearest)
        label(ax, NEW_CAR["age"], height["green"], "new", ha="left", offset=(11, -11), bold=True)
        for name, (x, y) in zip(CARS.index, places, strict=True):
            label(ax, x, y, name, offset=(-14, 14))
        for paint, y in height.items():
            label(ax, 0.05, y, f"{paint} = {y}" if order else paint, ha="left", va="top")
        cells = np.column_stack([working.differences, working.distances])
        table = customers.ranking(working, ["colour gap", "age gap", "distance"], cells)
        return customers.verdict(working), table


@cache
def _method_two(attributes: tuple[str, ...]) -> KNNClassifier:
    model = KNNClassifier(metric="manhattan", scaling="max")
    return model.fit(TABLE[list(attributes)], TABLE["response"])


class MethodTwoExplorer(Explorer):
    """David's distance from each customer, as a bar with a part for each term switched on."""

    size = (500, 280)
    has_panel = True

    def __init__(self) -> None:
        terms = {name: switch(name, name == "income") for name in TERMS}
        super().__init__(buttons=None, **terms, k=customers.k_slider())

    def background(self, ax: Axes) -> None:
        customers.bar_frame(ax, TERMS)
        ax.set(xlim=(0, 3), xlabel="distance from David: the sum of the terms")

    def draw(self, ax: Axes, k: int, **ticked: bool) -> tuple[str, str]:
        attributes = tuple(name for name in TERMS if ticked[name])
        if not attributes:
            return "With no terms every distance is 0, and nobody is nearest. Tick one.", ""
        case = {name: DAVID[name] for name in attributes}
        working = customers.explain(_method_two(attributes), k, case)
        customers.bars(ax, working, working.differences)
        cells = np.column_stack([working.differences, working.distances])
        table = customers.ranking(working, [*attributes, "sum"], cells)
        return customers.verdict(working), table
