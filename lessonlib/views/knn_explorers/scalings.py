"""What a column's unit does to the distance, and what each normalisation does about it."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.base.neighbour_table import NeighbourTable
from lessonlib.knn import KNNClassifier
from lessonlib.scaling import scale
from lessonlib.views import panels
from lessonlib.views.controls import choice, steps
from lessonlib.views.drawing import class_legend, line, scatter_classes
from lessonlib.views.explorer import Explorer
from lessonlib.views.knn_explorers import customers
from lessonlib.views.knn_explorers.customers import (
    CLASSES,
    CODES,
    DAVID,
    NAMES,
    NUMERIC,
    SCALINGS,
    TABLE,
    VALUES,
)
from lessonlib.views.labels import label
from lessonlib.views.style import FAINT, GREY, colour, marker, tint
from lessonlib.working import listed

UNITS = {f"${10**power:,}": 10**power for power in range(7)}
HIS = np.array([DAVID[name] for name in NUMERIC], dtype=float)


class UnitExplorer(Explorer):
    """Each attribute's share of the squared distance from David, as income's unit changes."""

    size = (530, 280)
    has_panel = True

    def __init__(self) -> None:
        self.models = {
            (unit, scaling): KNNClassifier(scaling=scaling).fit(
                TABLE[NUMERIC] * self._factors(unit), TABLE["response"]
            )
            for unit in UNITS.values()
            for scaling in SCALINGS.values()
        }
        super().__init__(
            unit=steps("Income in units of", UNITS, 1000), scaling=choice("Scaling", SCALINGS)
        )

    @staticmethod
    def _factors(unit: int) -> np.ndarray:
        return np.array([1, 1000 / unit, 1])

    def background(self, ax: Axes) -> None:
        customers.bar_frame(ax, NUMERIC)
        ax.set(xlim=(0, 122), xticks=range(0, 101, 25))
        ax.set_xlabel("share of the squared distance from David (%)", x=0.41)
        ax.spines["bottom"].set_bounds(0, 100)

    def draw(self, ax: Axes, unit: int, scaling: str) -> tuple[str, str]:
        case = HIS * self._factors(unit)
        working = self.models[unit, scaling].explain(case)
        shares = 100 * working.differences**2 / working.distances[:, None] ** 2
        customers.bars(ax, working, shares)
        cells = [
            [f"{distance:,.3f}", f"{share:.1f}%"]
            for distance, share in zip(working.distances, shares[:, 1], strict=True)
        ]
        filled = (shares[:, 1] > 50).sum()
        sentence = f"Income fills most of the bar for {filled} of the 5 customers."
        return f"{sentence} {customers.verdict(working)}", panels.html(
            customers.ranking(working, ["distance", "income's share"], cells),
            panels.paragraph(f"In this unit, David's income is written {case[1]:,g}."),
        )


class ScalingExplorer(Explorer):
    """The three attributes on one axis, with a line through each customer's values."""

    size = (500, 320)
    has_panel = True

    def __init__(self) -> None:
        self.models = {scaling: customers.fitted(scaling) for scaling in SCALINGS.values()}
        self.scaled = {scaling: self._scaled(scaling) for scaling in SCALINGS.values()}
        super().__init__(scaling=choice("Scaling", SCALINGS, "max"), k=customers.k_slider())

    @staticmethod
    def _scaled(scaling: str) -> np.ndarray:
        """The five customers' rows, and then David's."""
        rows = [*VALUES, HIS]
        return np.array([[scale(x, VALUES[:, j], scaling) for j, x in enumerate(r)] for r in rows])

    def background(self, ax: Axes, scaling: str) -> None:
        ax.figure.subplots_adjust(left=0.13)
        rows = self.scaled[scaling]
        low, high = min(rows.min(), 0), rows.max()
        margin = 0.06 * (high - low)
        ax.set(xlim=(-0.85, 2.15), ylim=(low - margin, high + margin), xticks=range(3))
        ax.set(xticklabels=NUMERIC, ylabel="raw value" if scaling == "none" else "scaled value")
        ax.grid(axis="x", color=FAINT)
        class_legend(ax, CLASSES)
        for height, row in zip(np.linspace(low, high, 6), rows[:, 0].argsort(), strict=True):
            ax.text(-0.42, height, [*NAMES, "David"][row], ha="right", va="center")
            ax.plot([-0.39, 0], [height, rows[row, 0]], color=GREY, lw=0.7, ls=":")

    def draw(self, ax: Axes, scaling: str, k: int) -> tuple[str, str]:
        working, rows = customers.explain(self.models[scaling], k, HIS), self.scaled[scaling]
        for name, code, row in zip(NAMES, CODES, rows, strict=False):
            near = name in working.neighbours
            shade = colour(code) if near else tint(colour(code), 0.45)
            line(ax, range(3), row, shade, lw=2.4 if near else 1, marker=marker(code), ms=7)
        line(ax, range(3), rows[-1], lw=1.4, ls="--", marker="*", ms=11, zorder=4)
        cells = [
            [*(f"{x:.{0 if scaling == 'none' else 3}f}" for x in rows[NAMES.index(name)]), d]
            for name, d in zip(working.names, working.distances, strict=True)
        ]
        his = [
            panels.formula(f"David's {name}", scale(DAVID[name], VALUES[:, j], scaling))
            for j, name in enumerate(NUMERIC)
            if scaling != "none"
        ]
        table = customers.ranking(working, [*NUMERIC, "distance"], cells)
        return customers.verdict(working), panels.html(table, *his)


class FlipExplorer(Explorer):
    """The order of the customers under all four scalings at once, and the four votes."""

    size = (500, 290)
    has_panel = True

    def __init__(self) -> None:
        self.models = [customers.fitted(scaling) for scaling in SCALINGS.values()]
        super().__init__(**customers.david_sliders(), k=customers.k_slider())

    def background(self, ax: Axes) -> None:
        ax.set(xlim=(-0.4, 3.6), xticks=np.arange(4) + 0.1, xticklabels=SCALINGS, xlabel="scaling")
        ax.set(ylim=(6.7, 0.4), yticks=range(1, 7))
        ax.set_yticklabels(["nearest", "2nd", "3rd", "4th", "5th", "vote"])
        ax.tick_params(length=0)
        class_legend(ax, CLASSES)

    def draw(self, ax: Axes, age: int, income: int, cards: int, k: int) -> tuple[str, str]:
        workings = [customers.explain(model, k, [age, income, cards]) for model in self.models]
        ax.axhspan(0.5, k + 0.5, color=tint(colour(4), 0.2), lw=0, zorder=0)
        xs, ys = np.repeat(np.arange(4) - 0.2, 5), np.tile(range(1, 6), 4)
        codes = np.concatenate([working.targets for working in workings])
        scatter_classes(ax, xs, ys, codes, range(len(CLASSES)), size=8)
        for x, working in enumerate(workings):
            for rank, name in enumerate(working.names, start=1):
                label(ax, x - 0.2, rank, name, ha="left", offset=(8, 0), bold=rank <= k)
            shade = colour(CLASSES.index(working.prediction))
            label(ax, x + 0.1, 6.1, working.prediction, bold=True, fill=tint(shade), edge=shade)

        rows = [
            [panels.class_name(code, name)]
            + [f"{w.distances[w.names.index(name)]:.2f}" for w in workings]
            for name, code in zip(NAMES, CODES, strict=True)
        ]
        return self._outcome(workings, k), panels.html(
            panels.paragraph("Distance from David:"), panels.table(["", *SCALINGS], rows)
        )

    @staticmethod
    def _outcome(workings: list[NeighbourTable], k: int) -> str:
        voters: dict[str, list[str]] = {}
        for scaling, working in zip(SCALINGS, workings, strict=True):
            voters.setdefault(working.prediction, []).append(scaling.replace("none", "raw values"))
        tied = any(len(set(working.votes.values())) == 1 for working in workings)
        note = f" A tied vote goes to {CLASSES[0]}, the class listed first." * tied
        if len(voters) == 1:
            return f"At k = {k}, all four columns say {workings[0].prediction}.{note}"
        said = "; ".join(f"{vote} with {listed(by)}" for vote, by in voters.items())
        return f"At k = {k}, the vote flips: {said}.{note}"
