"""What laziness costs: the memory for the stored rows, and the time for one query."""

from timeit import repeat

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from lessonlib.distance import euclidean
from lessonlib.views.controls import choice, steps
from lessonlib.views.drawing import class_legend, cursor, line
from lessonlib.views.explorer import Explorer
from lessonlib.views.labels import label
from lessonlib.views.style import GREY, colour, marker

ROWS = [100, 300, 1_000, 3_000, 10_000, 30_000]
WIDTHS = [4, 8, 16]


class QueryCostExplorer(Explorer):
    """Random tables of several sizes. A query is timed only when the button is pressed."""

    size = (820, 310)
    panes = (1, 1)

    def __init__(self) -> None:
        self.numbers = np.random.default_rng(0).random(max(ROWS) * max(WIDTHS))
        self.milliseconds: dict[int, dict[int, float]] = {width: {} for width in WIDTHS}
        super().__init__(
            rows=steps("Stored rows", {f"{rows:,}": rows for rows in ROWS}, 1_000),
            width=choice("Attributes", WIDTHS, 8),
            buttons={"Time a query": self.time_a_query},
        )

    def _table(self, rows: int, width: int) -> np.ndarray:
        return self.numbers[: rows * width].reshape(rows, width)

    def time_a_query(self) -> None:
        """The plain algorithm, with no index: measure every distance, sort, and keep three."""
        rows, width = self.values["rows"], self.values["width"]
        table, query = self._table(rows, width), np.full(width, 0.5)
        seconds = min(repeat(lambda: euclidean(query, table).argsort()[:3], number=1, repeat=3))
        self.milliseconds[width][rows] = 1000 * seconds

    def background(self, memory: Axes, time: Axes) -> None:
        memory.figure.subplots_adjust(left=0.085)
        for ax in memory, time:
            ax.set(xscale="log", yscale="log", xlim=(70, 43_000), xlabel="stored rows")
            ax.set_xticks(ROWS, [f"{rows:,}" for rows in ROWS])
            ax.xaxis.set_minor_locator(NullLocator())
            ax.yaxis.set_minor_locator(NullLocator())
        memory.set(ylim=(1, 10_000), ylabel="memory (kB)")
        time.set(ylim=(0.005, 200), ylabel="time for one query (ms)")
        for at, width in enumerate(WIDTHS):
            sizes = [self._table(rows, width).nbytes / 1000 for rows in ROWS]
            memory.plot(ROWS, sizes, color=colour(at), marker=marker(at), ms=5)
        class_legend(memory, [f"{width} attributes" for width in WIDTHS])

    def draw(self, memory: Axes, time: Axes, rows: int, width: int) -> str:
        table = self._table(rows, width)
        cursor(memory, rows, table.nbytes / 1000)
        for at, timed in enumerate(self.milliseconds.values()):
            sizes = sorted(timed)
            line(time, sizes, [timed[size] for size in sizes], colour(at), marker=marker(at), ms=6)
        if any(self.milliseconds.values()):
            cursor(time, rows)
        else:
            label(time, 1_700, 1, "Your timings will appear here.", colour=GREY)
        sentence = (
            f"{rows:,} rows of {width} attributes take {table.nbytes / 1000:,g} kB, and every query"
            f" works out {table.size:,} differences."
        )
        if rows in self.milliseconds[width]:
            return f"{sentence} One query took {self.milliseconds[width][rows]:.3g} ms here."
        return f"{sentence} Press the button to time one."
