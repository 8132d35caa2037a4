"""k-NN beside scikit-learn and the gower package. Every peer has its default settings."""

import tracemalloc

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.timing import Row, timed
from lessonlib import KNNClassifier
from lessonlib.evaluation import k_curve

NARROW = [(150, 50, 4), (1000, 1000, 2), (3000, 1000, 8), (20_000, 5000, 6), (100_000, 10_000, 3)]
NARROW += [(100_000, 10_000, 8), (600, 200, 5), (5000, 2000, 2), (40_000, 3000, 4)]
WIDE = [(150, 50, 32), (2000, 500, 64), (10_000, 2000, 32), (5000, 1000, 300), (100_000, 5000, 40)]
WIDE += [(3000, 800, 40), (20_000, 1000, 100)]


def numeric(rows, queries, columns):
    X, y = make_classification(
        rows + queries, columns, n_informative=max(2, columns // 2), n_redundant=0, random_state=1
    )
    return X[:rows], y[:rows], X[rows:]


def fit_and_predict(rows, queries, columns, metric="euclidean"):
    X, y, Q = numeric(rows, queries, columns)

    def ours():
        return KNNClassifier(5, metric, scaling="none").fit(X, y).predict(Q)

    def peer():
        return KNeighborsClassifier(5, metric=metric).fit(X, y).predict(Q)

    note = f"scikit-learn; {(ours() == peer()).mean():.1%} agree"
    work = f"fit {rows:,} × {columns}, predict {queries:,}, {metric}"
    return Row(work, timed(ours), timed(peer), note)


def curve(rows, columns):
    X, y, _ = numeric(rows, 0, columns)
    ks, folds = range(1, 31), StratifiedKFold(10)
    grid = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": ks}, cv=folds, refit=False)
    model = KNNClassifier(scaling="none")
    ours = timed(lambda: k_curve(model, X, y, ks, folds, training=False))
    work = f"accuracy for k = 1..30, 10 folds, {rows:,} × {columns}"
    return Row(work, ours, timed(lambda: grid.fit(X, y)), "GridSearchCV; validation scores")


def mixed(rows=5000, queries=1000):
    import gower

    random = np.random.default_rng(2)
    table = pd.DataFrame(random.gamma(2, size=(rows + queries, 6))).add_prefix("number")
    for j, values in enumerate([2, 2, 3, 5, 8, 12]):
        labels = [f"v{code}" for code in random.integers(values, size=len(table))]
        table[f"label{j}"] = pd.Series(labels, dtype=object)
    X, Q = table[:rows], table[rows:]
    ours = timed(lambda: KNNClassifier(5, "manhattan").fit(X, np.zeros(rows)).kneighbors(Q))
    nominal = [name.startswith("label") for name in table]
    peer = timed(lambda: gower.gower_matrix(Q, X, cat_features=nominal).argpartition(5, axis=1))
    return Row(f"mixed neighbours, {queries:,} × {rows:,}, 6 + 6 columns", ours, peer, "gower")


def memory(columns):
    X, y, Q = numeric(100_000, 100_000, columns)
    tracemalloc.start()
    seconds = timed(lambda: KNNClassifier(5).fit(X, y).predict(Q))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    work = f"fit 100,000 × {columns}, predict 100,000"
    return Row(work, seconds, None, f"peak allocation {peak / 1e6:.0f} MB")


def run():
    for shape in NARROW + WIDE:
        yield fit_and_predict(*shape)
    yield fit_and_predict(5000, 1000, 32, "manhattan")
    yield curve(150, 4)
    yield curve(2000, 6)
    yield mixed()
    yield memory(32)
