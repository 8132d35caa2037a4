"""k-NN regression: the prediction is the neighbours' mean."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.knn import KNNRegressor
from lessonlib.views.controls import slider, switch
from lessonlib.views.drawing import cursor, line, points, rings
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import colour
from lessonlib.working import short

# Made-up days: the temperature at noon, and the bicycles hired.
DEGREES = np.array(
    [4.1, 5.7, 7.2, 8.3, 10.6, 11.4, 13.3, 14.8, 16.1, 17.7]
    + [18.6, 20.4, 21.8, 23.1, 24.2, 25.9, 27.3, 28.6, 30.2, 31.7]
)
HIRES = np.array([12, 21, 14, 27, 25, 41, 36, 55, 50, 71, 62, 84, 76, 93, 81, 88, 70, 74, 55, 48])
SWEEP = np.linspace(0, 40, 801)


class KNNRegressionExplorer(Explorer):
    """The prediction at every temperature, with the neighbours of one day ringed."""

    size = (700, 320)

    def __init__(self) -> None:
        self.model = KNNRegressor(scaling="none").fit(DEGREES[:, None], HIRES)
        super().__init__(
            degrees=slider("Temperature", 0, 40, 15),
            k=slider("k", 1, len(HIRES), 3),
            weighted=switch("Weight by 1/distance"),
        )

    def background(self, ax: Axes) -> None:
        ax.set(xlim=(-0.5, 40.5), ylim=(0, 100))
        ax.set(xlabel="temperature at noon (°C)", ylabel="bicycles hired")
        ax.plot([], [], "o", color=colour(0), label="stored day")
        ax.plot([], [], color=colour(1), lw=2, label="prediction")
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)

    def draw(self, ax: Axes, degrees: int, k: int, weighted: bool) -> str:
        self.model.k, self.model.weights = k, "distance" if weighted else "uniform"
        working = self.model.explain([degrees])
        line(ax, SWEEP, self.model.predict(SWEEP[:, None]), colour(1), lw=2)
        points(ax, DEGREES, HIRES, colour(0))
        rings(ax, DEGREES[working.neighbours], HIRES[working.neighbours], size=12)
        cursor(ax, degrees)
        points(ax, degrees, working.prediction, shape="*", size=15)
        if k == 1:
            hires = short(working.prediction)
            return f"At {degrees} °C the prediction is copied from the ringed day: {hires}."
        if k <= 5:
            return f"At {degrees} °C the ringed days are the nearest. {working.summary}"
        return (
            f"At {degrees} °C the prediction is the {'weighted ' * weighted}mean of the {k} ringed"
            f" days, {short(working.prediction, 1)}."
        )
