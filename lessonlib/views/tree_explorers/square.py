"""Made-up points in a square, where we know the rule that gave each its class."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from lessonlib.views.drawing import scatter_classes

CLASSES = ["no", "yes"]
TEST_ROWS = 1000
EDGE = 1.05  # of the axes: the points lie between -1 and 1
Rule = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Points(NamedTuple):
    X: np.ndarray
    y: np.ndarray  # 0 for no, 1 for yes

    def accuracy(self, predicted: np.ndarray) -> np.ndarray:
        return (predicted == self.y).mean(axis=-1)

    def scatter(self, ax: Axes, size: float = 5) -> None:
        scatter_classes(ax, self.X[:, 0], self.X[:, 1], self.y, range(len(CLASSES)), size)


def made_up(rule: Rule, rows: int, noise: float = 0, useless: int = 0) -> tuple[Points, Points]:
    """Training and test points. A share `noise` of each has its class flipped.

    The rule reads the first two columns. Any `useless` columns after those are random.
    """

    def points(count: int, seed: int) -> Points:
        random = np.random.RandomState(seed)  # the one generator whose numbers NumPy never changes
        flipped = random.permutation(count) < round(noise * count)
        X = random.uniform(-1, 1, (2 + useless, count)).T
        return Points(X, (rule(X[:, 0], X[:, 1]) ^ flipped).astype(int))

    return points(rows, seed=0), points(TEST_ROWS, seed=1)


def corner(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (x > -0.4) & (y > -0.4)


def diagonal(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y > x


def disc(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.hypot(x, y) < 0.75


def set_square(ax: Axes, title: str = "") -> None:
    ticks = [-1, 0, 1]
    ax.set(xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE), xticks=ticks, yticks=ticks)
    ax.set(xlabel="x", ylabel="y")
    ax.set_title(title, loc="left")
