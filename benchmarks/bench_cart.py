"""CART beside scikit-learn's trees, with default settings (full depth) unless a row says more."""

from collections import defaultdict
from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.timing import Row, timed
from lessonlib import CART, CARTRegressor


def classes(rows, columns, n_classes=2, noise=0.1):
    return datasets.make_classification(
        rows, columns, n_informative=columns // 2, n_classes=n_classes, flip_y=noise, random_state=1
    )


def numbers(rows, columns):
    return datasets.make_friedman1(rows, columns, noise=1, random_state=1)


def few_values(X, y):
    return X.round(), y


def with_gaps(X, y):
    return np.where(np.random.default_rng(1).random(X.shape) < 0.1, np.nan, X), y


def as_frame(X, y):
    return pd.DataFrame(X).add_prefix("column "), pd.Series(y).map("class {}".format)


def nominal(X, y):
    """The columns cut into 2 to 8 categories each, whose order means nothing."""
    X, y = as_frame(X, y)
    random = np.random.default_rng(1)
    for j, name in enumerate(X):
        labels = random.permutation(list("abcdefgh")[: 2 + j % 7])
        X[name] = pd.qcut(X[name], len(labels), labels).cat.set_categories(sorted(labels))
    return X, y


def cases():
    """A name, a table, whether it is for regression, and the settings."""
    yield "iris", datasets.load_iris(return_X_y=True), False, {}
    yield "wine", datasets.load_wine(return_X_y=True), False, {}
    yield "breast cancer", datasets.load_breast_cancer(return_X_y=True), False, {}
    yield "digits", datasets.load_digits(return_X_y=True), False, {}
    yield "diabetes, regression", datasets.load_diabetes(return_X_y=True), True, {}
    for rows in (150, 1_000, 10_000, 100_000):
        yield "2 noisy classes", classes(rows, 12), False, {}
        yield "7 noisy classes", classes(rows, 12, 7), False, {}
        yield "regression", numbers(rows, 8), True, {}
    yield "two moons", datasets.make_moons(500, noise=0.3, random_state=1), False, {}
    yield "entropy", classes(20_000, 16, 3), False, {"criterion": "entropy"}
    yield "depth 5", classes(50_000, 20), False, {"max_depth": 5}
    yield "wide", classes(2_000, 200), False, {}
    yield "few distinct values", few_values(*classes(20_000, 12)), False, {}
    yield "10% missing", with_gaps(*classes(20_000, 12)), False, {}
    yield "a DataFrame", as_frame(*classes(1_000, 12)), False, {}
    for rows in (1_000, 20_000):
        yield "nominal", nominal(*classes(rows, 14)), False, {}
    # Shapes that took no part in tuning.
    for rows, columns, n_classes in [(300, 20, 2), (3_000, 6, 3), (5_000, 30, 4), (40_000, 10, 2)]:
        yield "fresh", classes(rows, columns, n_classes, noise=0.03), False, {}
    yield "fresh", datasets.make_hastie_10_2(8_000, random_state=1), False, {}
    yield "fresh", datasets.make_blobs(700, 5, centers=4, cluster_std=4, random_state=1), False, {}


def run():
    groups = defaultdict(list)
    for name, (X, y), regression, settings in cases():
        ours = (CARTRegressor if regression else CART)(**settings)
        peer = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(**settings)
        shape = f"{name}, {len(X):,} × {X.shape[1]}"
        peer_X, note = X, "scikit-learn"
        if name == "nominal":
            peer_X, note = (
                pd.get_dummies(X).to_numpy(np.float32),
                note + ", one-hot coding not timed",
            )
        fit = [timed(partial(m.fit, x, y), 0.3) for m, x in ((ours, X), (peer, peer_X))]
        yield Row(f"CART fit: {shape}", *fit, note)
        kind = "regression" if regression else name if name in ("nominal", "fresh") else "numeric"
        for group in {kind, "all"} if regression else {kind, "all", "all classification"}:
            groups[group].append(fit)
        if name == "2 noisy classes":
            times = [timed(partial(model.predict, X), 0.1) for model in (ours, peer)]
            yield Row(f"CART predict: {shape}", *times, "scikit-learn")
            explain, path = partial(ours.explain, X[0]), partial(peer.decision_path, X[:1])
            note = "scikit-learn's decision_path, which gives node numbers only"
            yield Row(f"CART explain a row: {shape}", timed(explain, 0.1), timed(path, 0.1), note)
    for group, fits in sorted(groups.items()):
        means = map(geometric_mean, zip(*fits, strict=True))
        yield Row(f"CART fit: geometric mean, {group} ({len(fits)} tables)", *means, "scikit-learn")
