"""Curves that are drawn only as far as a slider has gone, so that the rest can be predicted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lessonlib.views.drawing import line, points
from lessonlib.views.style import FAINT


class Trail(NamedTuple):
    name: str
    shade: str
    shape: str
    dashes: str = "-"

    def draw(self, ax: Axes, x: Any, y: Any, last: int) -> None:
        """The curve up to the point at position `last`, which stands out."""
        so_far = slice(last + 1)
        line(ax, x[so_far], y[so_far], self.shade, ls=self.dashes, marker=self.shape, ms=3.5)
        points(ax, x[last], y[last], self.shade, self.shape, size=9)


def trail_legend(ax: Axes, trails: Sequence[Trail]) -> None:
    """A key in a row above the axes. Draw it in the background."""
    for name, shade, shape, dashes in trails:
        ax.plot([], [], color=shade, ls=dashes, marker=shape, ms=3.5, label=name)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)


def set_accuracy(ax: Axes, trails: Sequence[Trail], name: str = "Accuracy") -> None:
    """Axes for the accuracy of some learners that choose between two classes."""
    ax.set(ylim=(0.45, 1.02), ylabel=f"{name} (%)")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0, symbol=""))
    ax.grid(axis="y", color=FAINT, lw=0.5)
    trail_legend(ax, trails)
