"""Two ways to measure between two points, and the points that each calls equally far."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.distance import euclidean, manhattan
from lessonlib.views import panels
from lessonlib.views.controls import slider
from lessonlib.views.drawing import line, points
from lessonlib.views.explorer import Explorer
from lessonlib.views.labels import label
from lessonlib.views.style import FAINT, colour
from lessonlib.working import short

ANGLES = np.linspace(0, 2 * np.pi, 91)
DIAMOND = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])
STRAIGHT, BLOCKS = colour(0), colour(1)


class DistanceExplorer(Explorer):
    """P stays at the origin, and Q moves."""

    size = (420, 380)
    has_panel = True

    def __init__(self) -> None:
        super().__init__(x=slider("Q's x", -6, 6, 4), y=slider("Q's y", -6, 6, 3))

    def background(self, ax: Axes) -> None:
        ticks = range(-8, 9, 2)
        ax.set(xlim=(-9, 9), ylim=(-9, 9), xticks=ticks, yticks=ticks, xlabel="x", ylabel="y")
        ax.set_aspect("equal")
        ax.grid(color=FAINT, lw=0.5)
        ax.plot([], [], color=STRAIGHT, label="Euclidean")
        ax.plot([], [], color=BLOCKS, ls="--", label="Manhattan")
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)

    def draw(self, ax: Axes, x: int, y: int) -> tuple[str, str]:
        straight, blocks = euclidean([x, y], [0, 0]), manhattan([x, y], [0, 0])
        line(ax, straight * np.cos(ANGLES), straight * np.sin(ANGLES), STRAIGHT, lw=1)
        line(ax, blocks * DIAMOND[0], blocks * DIAMOND[1], BLOCKS, lw=1, ls="--")
        line(ax, [0, x], [0, y], STRAIGHT, lw=2.5)
        line(ax, [0, x, x], [0, 0, y], BLOCKS, lw=2.5, ls="--")
        points(ax, [0, x], [0, y], size=8)
        right, up = (1 if x >= 0 else -1), (1 if y >= 0 else -1)
        label(ax, 0, 0, "P", offset=(-11 * right, -11 * up), bold=True)
        label(ax, x, y, "Q", offset=(11 * right, 11 * up), bold=True)
        sentence = (
            f"Q is {short(straight, 2)} from P in a straight line, and {short(blocks)} along the"
            " grid."
        )
        if straight == blocks:
            sentence += " The two agree, because at most one attribute differs."
        return sentence, panels.html(
            panels.formula("Euclidean", straight),
            panels.paragraph("Every point on the circle is this far from P in a straight line."),
            panels.formula("Manhattan", blocks),
            panels.paragraph("Every point on the diamond is this far from P along the grid."),
        )
