"""Move the new customer and k, and watch the distances, the neighbours and the vote."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from lessonlib.distance import euclidean
from lessonlib.knn import KNNClassifier
from lessonlib.views import panels
from lessonlib.views.controls import switch
from lessonlib.views.drawing import class_legend, regions, rings, scatter_classes
from lessonlib.views.explorer import Explorer
from lessonlib.views.knn_explorers import customers
from lessonlib.views.knn_explorers.customers import CLASSES, CODES, NAMES, VALUES
from lessonlib.views.labels import label

INCOMES, AGES = (0, 230), (0, 95)
PLACES = VALUES[:, [1, 0]]  # income across, and age up
OFFSETS = {"John": (-25, 6), "Rachel": (31, -6), "Nellie": (-18, -16), "Tom": (0, -16)}
MESH = np.stack(np.meshgrid(np.linspace(*INCOMES, 116), np.linspace(*AGES, 48)), axis=-1)


@cache
def _votes_on_the_map(k: int, cards: int) -> np.ndarray:
    incomes, ages = MESH.reshape(-1, 2).T
    model = KNNClassifier(k, scaling="none").fit(VALUES, CODES)
    return model.predict(np.column_stack([ages, incomes, np.full(len(ages), cards)]))


class NeighbourExplorer(Explorer):
    """The customers by income and age, to scale. Cards count too, but are not drawn."""

    size = (530, 264)
    has_panel = True

    def __init__(self) -> None:
        self.model = customers.fitted("none")
        super().__init__(
            **customers.david_sliders(),
            k=customers.k_slider(),
            shade=switch("Shade the prediction everywhere"),
        )

    def background(self, ax: Axes) -> None:
        ax.set(xlim=INCOMES, ylim=AGES, xlabel="income (thousands)", ylabel="age", aspect="equal")
        class_legend(ax, CLASSES)

    def draw(
        self, ax: Axes, age: int, income: int, cards: int, k: int, shade: bool
    ) -> tuple[str, str]:
        working = customers.explain(self.model, k, [age, income, cards])
        nearest = [NAMES.index(name) for name in working.neighbours]
        if shade:
            regions(ax, MESH, _votes_on_the_map(k, cards), range(len(CLASSES)))
        scatter_classes(ax, PLACES[:, 0], PLACES[:, 1], CODES, range(len(CLASSES)), size=8)
        rings(ax, PLACES[nearest, 0], PLACES[nearest, 1], size=12)
        customers.spokes(ax, (income, age), PLACES[nearest])
        for name, (x, y) in zip(NAMES, PLACES, strict=True):
            label(ax, x, y, name, offset=OFFSETS.get(name, (0, 17)), size=11)
        label(ax, income, age, "David", offset=(0, 17), size=11, bold=True)

        cells = [
            [f"{distance:.2f}", CLASSES[code]]
            for distance, code in zip(working.distances, working.targets, strict=True)
        ]
        first = euclidean([age, income, cards], VALUES[nearest[0]])
        return customers.verdict(working), panels.html(
            customers.ranking(working, ["distance", "response"], cells),
            panels.formula(f"To {working.names[0]}", first),
        )
