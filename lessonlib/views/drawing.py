"""Marks that many pictures share. All are quick enough to redraw as a slider moves."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from lessonlib.views.style import INK, colour, marker, tint


def line(ax: Axes, x: ArrayLike, y: ArrayLike, shade: str = INK, **style: Any) -> None:
    """Like `ax.plot`, but it leaves the limits alone. A NaN breaks the line."""
    ax.add_artist(Line2D(np.atleast_1d(x), np.atleast_1d(y), color=shade, **style))


def points(
    ax: Axes, x: ArrayLike, y: ArrayLike, shade: str = INK, shape: str = "o", size: float = 7
) -> None:
    """Points of one colour and shape."""
    line(ax, x, y, shade, ls="", marker=shape, ms=size, mec="white", mew=0.5, zorder=3)


def rings(ax: Axes, x: ArrayLike, y: ArrayLike, size: float = 14) -> None:
    """Circle some points, to single them out."""
    line(ax, x, y, ls="", marker="o", ms=size, mfc="none", mew=1.2, zorder=4)


def scatter_classes(
    ax: Axes, x: ArrayLike, y: ArrayLike, labels: ArrayLike, classes: Iterable, size: float = 7
) -> None:
    """Points with their class's colour and shape. The order of `classes` decides which."""
    xs, ys, labels = np.asarray(x), np.asarray(y), np.asarray(labels)
    for index, name in enumerate(classes):
        points(ax, xs[labels == name], ys[labels == name], colour(index), marker(index), size)


def class_legend(ax: Axes, classes: Sequence) -> None:
    """A key to the classes, in a row above the axes. Draw it in the background."""
    keys = [Line2D([], [], ls="", marker=marker(i), color=colour(i)) for i in range(len(classes))]
    look: Any = {"borderaxespad": 0, "handletextpad": 0, "columnspacing": 0.8}
    look |= {"frameon": False, "fontsize": 9}
    names = [str(name) for name in classes]
    ax.legend(keys, names, loc="lower right", bbox_to_anchor=(1, 1), ncols=len(keys), **look)


def grid(ax: Axes, columns: int = 90, rows: int = 60) -> np.ndarray:
    """Points that cover the axes, with shape (rows, columns, 2)."""
    xs, ys = np.linspace(*ax.get_xlim(), columns), np.linspace(*ax.get_ylim(), rows)
    return np.stack(np.meshgrid(xs, ys), axis=-1)


def regions(ax: Axes, mesh: np.ndarray, predicted: ArrayLike, classes: Iterable) -> None:
    """Shade each class's region, given the class predicted at each point of a `grid`."""
    predicted = np.reshape(predicted, mesh.shape[:2])
    for index, name in enumerate(classes):
        inside = (predicted == name).astype(float)
        outlines = contour_generator(
            mesh[..., 0], mesh[..., 1], inside, fill_type="ChunkCombinedCode"
        )
        (vertices,), (codes,) = outlines.filled(0.5, 2)  # type: ignore[misc]
        if vertices is not None:
            ax.add_artist(PathPatch(Path(vertices, codes), fc=tint(colour(index)), lw=0, zorder=0))


def cursor(ax: Axes, x: float, y: float | None = None, shade: str = INK) -> None:
    """Mark the control's place on a curve: a dashed upright at x, and a dot at y."""
    line(ax, [x, x], ax.get_ylim(), ls="--", lw=1)
    if y is not None:
        points(ax, x, y, shade, size=9)
