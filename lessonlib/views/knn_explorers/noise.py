"""How k and wrong labels shape the decision boundary and the validation curve."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from lessonlib.evaluation import k_curve
from lessonlib.knn import KNNClassifier
from lessonlib.views.controls import steps, switch
from lessonlib.views.drawing import (
    class_legend,
    cursor,
    line,
    points,
    regions,
    rings,
    scatter_classes,
)
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import GREY, INK, colour

ROWS = 300
KS = [1, 3, 5, 7, 9, 11, 15, 21, 31, 45, 65, 95, 135, 199]
NOISES = {f"{percent}%": percent for percent in (0, 10, 20, 30)}
MESH = np.stack(np.meshgrid(np.linspace(0, 10, 80), np.linspace(0, 8, 64)), axis=-1)


def wave(x: np.ndarray) -> np.ndarray:
    """The true boundary between the made-up classes."""
    return 4 + 2.2 * np.sin(x * 0.4 * np.pi)


def made_up_rows(noise: int) -> tuple[np.ndarray, np.ndarray]:
    """Points labelled 1 above the wave and 0 below, but for the first `noise` per cent."""
    X = np.random.RandomState(5).uniform(0, (10, 8), (ROWS, 2))
    wrong = np.arange(ROWS) < ROWS * noise // 100
    return X, ((X[:, 1] > wave(X[:, 0])) ^ wrong).astype(int)


class NoiseExplorer(Explorer):
    """The regions for one k, beside the accuracy of every k."""

    size = (820, 340)
    panes = (1, 1)

    def __init__(self) -> None:
        self.data = {noise: made_up_rows(noise) for noise in NOISES.values()}
        model = KNNClassifier(max(KS), scaling="none").fit(*self.data[0])
        self.neighbours = model.kneighbors(MESH.reshape(-1, 2))[1]  # the same whatever the labels
        self.curves = {
            noise: k_curve(model, X, y, KS).to_dict("list") for noise, (X, y) in self.data.items()
        }
        super().__init__(
            k=steps("k", KS, 1),
            noise=steps("Wrong labels", NOISES, 10),
            reveal=switch("Ring the wrong labels"),
        )

    def background(self, plane: Axes, curve: Axes) -> None:
        plane.set(xlim=(0, 10), ylim=(0, 8), xlabel="first attribute", ylabel="second attribute")
        class_legend(plane, ["labelled below", "labelled above"])
        curve.set(xscale="log", xlim=(0.85, 235), ylim=(0.5, 1.02), ylabel="accuracy")
        curve.set(xticks=[1, 3, 9, 21, 45, 95, 199], xlabel="k (logarithmic scale)")
        curve.xaxis.set_minor_locator(NullLocator())
        curve.plot([], [], color=GREY, ls=":", label="training")
        curve.plot([], [], color=colour(2), lw=2, label="validation")
        curve.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)

    def draw(self, plane: Axes, curve: Axes, k: int, noise: int, reveal: bool) -> str:
        (X, y), scores, across = self.data[noise], self.curves[noise], MESH[0, :, 0]
        regions(plane, MESH, y[self.neighbours[:, :k]].mean(axis=1) > 0.5, [0, 1])
        line(plane, across, wave(across), INK, lw=1, ls="--")
        scatter_classes(plane, X[:, 0], X[:, 1], y, [0, 1], size=5)
        if reveal:
            wrong = X[y != self.data[0][1]]
            rings(plane, wrong[:, 0], wrong[:, 1], size=8)
        training, validation, at = scores["training"], scores["validation"], KS.index(k)
        line(curve, KS, training, GREY, ls=":", lw=1.6)
        line(curve, KS, validation, colour(2), lw=2)
        points(curve, k, training[at], GREY, "s", 6)
        cursor(curve, k, validation[at], colour(2))
        best = int(np.argmax(np.round(validation, 9)))
        return (
            f"With {noise}% of the labels wrong, k = {k} gets {training[at]:.1%} of its training"
            f" rows right and {validation[at]:.1%} of hidden rows. The validation curve peaks at"
            f" k = {KS[best]}, with {validation[best]:.1%}."
        )
