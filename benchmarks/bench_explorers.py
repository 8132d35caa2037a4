"""From a control's change to the new picture, and drawing a large tree.

The peer is the usual way to make an explorer: `interact` calls a function that fits a
scikit-learn model, makes a new figure and renders it as a PNG, as the inline backend does.
"""

from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, StringIO
from itertools import cycle
from statistics import median
from time import perf_counter

import numpy as np
from ipywidgets import interactive
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.datasets import make_classification, make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, plot_tree

from benchmarks.timing import Row, timed
from lessonlib import CART
from lessonlib.views import draw_tree
from tests.views.driving import drive, explorer_classes


def usual_update():
    X, y = make_moons(200, noise=0.3, random_state=0)
    xs, ys = np.meshgrid(np.linspace(-2, 3, 90), np.linspace(-1.5, 2, 60))

    def show(k):
        predicted = KNeighborsClassifier(k).fit(X, y).predict(np.c_[xs.ravel(), ys.ravel()])
        figure = Figure()
        ax = figure.subplots()
        ax.contourf(xs, ys, predicted.reshape(xs.shape), alpha=0.3)
        ax.scatter(*X.T, c=y)
        figure.savefig(BytesIO(), format="png", bbox_inches="tight")

    show(1)  # `interactive` would hide an error
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):  # it clears the terminal's line
        slider, values = interactive(show, k=(1, 15)).children[0], cycle(range(1, 16))
        return timed(lambda: setattr(slider, "value", next(values)), seconds=2)


def update_times(explorer):
    """The time of each step across every control's range, the first time it is taken."""
    times, before = [], explorer.image.value
    start = perf_counter()
    for step in drive(explorer, mixtures=0):
        if explorer.image.value is not before:
            times.append((perf_counter() - start, step))
        before, start = explorer.image.value, perf_counter()
    return times


def explorers():
    peer, medians = usual_update(), []
    for kind in explorer_classes():
        explorer = kind()
        times = update_times(explorer)
        explorer.close()
        medians.append(median(seconds for seconds, _ in times))
        slowest, control = max(times)
        yield Row(kind.__name__, medians[-1], peer, f"slowest {slowest * 1000:.0f} ms ({control})")
    yield Row("Median of the explorers", median(medians), peer)
    yield Row("Slowest explorer", max(medians), peer)


def drawing(rows, depth):
    X, y = make_classification(rows, flip_y=0.2, random_state=rows)
    ours, theirs = (
        CART(max_depth=depth).fit(X, y),
        DecisionTreeClassifier(max_depth=depth).fit(X, y),
    )
    start = perf_counter()  # once only: a second drawing would find its text already rendered
    figure = draw_tree(ours)
    figure._repr_mimebundle_()
    seconds = perf_counter() - start
    folded = figure.axes[0].artists[-1].text.endswith("folded away")

    def plot():
        figure = FigureCanvasAgg(Figure((8.4, 5.6))).figure
        plot_tree(theirs, filled=True, ax=figure.subplots())
        figure.savefig(BytesIO(), format="png")

    note = (
        "ours folds what does not fit; plot_tree shrinks it" if folded else "both draw every node"
    )
    return Row(f"Draw a tree of {ours.get_n_leaves()} leaves", seconds, timed(plot), note)


def run():
    yield from explorers()
    for rows, depth in [(200, 3), (500, None), (5000, None)]:
        yield drawing(rows, depth)
