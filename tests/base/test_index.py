"""Every fast path against a naive loop in exact fractions, on data chosen to upset it."""

import tracemalloc
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessonlib import KNNRegressor
from lessonlib.base import index


def exact_neighbours(rows, query, nominal, power, k):
    """Min-max distances between the numbers as written in decimal, with no rounding at all."""
    totals = [Fraction(0)] * len(rows)
    for j, q in enumerate(decimals(query)):
        column = decimals(rows[:, j])
        known = [x for x in column if x is not None] or [0]
        low, high = min(known), max(known)
        for i, x in enumerate(column):
            if nominal[j]:
                totals[i] += x is None or x != q
                continue
            present = [value for value in (x, q) if value is not None]
            if len(present) == 2:
                gap = abs(x - q)
            else:
                gap = max(present[0] - low, high - present[0]) if present else high - low
            totals[i] += (Fraction(gap) / (high - low or 1)) ** power
    order = sorted(range(len(rows)), key=totals.__getitem__)[:k]
    return [float(totals[i]) ** (1 / power) for i in order], order


def decimals(values):
    return [None if np.isnan(value) else Fraction(str(value)) for value in values]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    seed=st.integers(0, 10**6),
    nominal=st.lists(st.booleans(), min_size=1, max_size=4) | st.just([False] * 3),
    values=st.sampled_from([2, 5, 40]),
    offset=st.sampled_from([0, 1000, 1.7e12]),
    missing=st.sampled_from([0, 0, 0.3]),
    metric=st.sampled_from(["euclidean", "manhattan"]),
    k=st.integers(1, 9),
)
def test_every_path_agrees_with_exact_arithmetic(seed, nominal, values, offset, missing, metric, k):
    random, nominal = np.random.default_rng(seed), np.array(nominal)
    cells = random.integers(values, size=(54, len(nominal))).astype(float)
    grid = offset + cells if offset > 1e9 else np.round(offset + cells / 10, 1)
    cells = np.where(nominal, cells, grid)
    cells[random.random(cells.shape) < missing] = np.nan
    rows, queries = cells[:50], cells[50:]
    table = pd.DataFrame(cells).astype(dict.fromkeys(nominal.nonzero()[0], "category"))
    power = 2 if metric == "euclidean" else 1
    expected = [exact_neighbours(rows, query, nominal, power, k) for query in queries]
    for finder in None, index.tree_finder, index.matrix_finder:
        model = KNNRegressor(k, metric).fit(table[:50], np.zeros(50))
        choices = {
            "LEAST_WORK": 0 if finder else np.inf,
            "tree_finder": finder,
            "matrix_finder": finder,
        }
        with patch.multiple(index, **choices):
            distances, numbers = model.kneighbors(table[50:])
        assert numbers.tolist() == [order for _, order in expected]
        np.testing.assert_allclose(distances, [near for near, _ in expected], rtol=1e-9)


AWKWARD = {
    "normal": lambda r, shape: r.normal(size=shape),
    "grid": lambda r, shape: r.integers(3, size=shape) * 1.0,
    "all alike": lambda r, shape: np.ones(shape),
    "timestamps": lambda r, shape: 1.7e15 + r.integers(50, size=shape),
    "far clusters": lambda r, shape: r.normal(size=shape) + 1e7 * r.integers(2, size=(shape[0], 1)),
    "heavy tails": lambda r, shape: r.standard_cauchy(size=shape) ** 3,
    "one huge column": lambda r, shape: r.normal(size=shape) * [1e5, *[1] * (shape[1] - 1)],
    "tiny": lambda r, shape: r.normal(size=shape) * 1e-30,
    "huge": lambda r, shape: r.normal(size=shape) * 1e30,
}


@pytest.mark.parametrize("columns", [2, 33])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_gets_the_neighbours_of_a_plain_sort(kind, metric, columns):
    cells = AWKWARD[kind](np.random.default_rng(3), (1060, columns))
    X, Q = cells[:1000], cells[990:]
    model = KNNRegressor(7, metric, scaling="none").fit(X, np.zeros(len(X)))
    totals = (np.abs(Q[:, None] - X) ** (2 if metric == "euclidean" else 1)).sum(axis=2)
    expected = totals.argsort(axis=1, kind="stable")[:, :7]
    found = model.kneighbors(Q)[1]
    if kind == "heavy tails":  # from an outlier, distances can differ by less than rounding
        expected, found = (np.take_along_axis(totals, x, 1) for x in (expected, found))
        np.testing.assert_allclose(found, expected, rtol=2e-9)
    else:
        np.testing.assert_array_equal(found, expected)


def test_a_model_can_be_asked_for_more_neighbours_than_before():
    X = np.arange(2000.0)[:, None] % 4
    model = KNNRegressor(1).fit(X, X[:, 0])
    assert model.kneighbors(X[:40])[1][1].tolist() == [1]
    assert model.kneighbors(X[:40], k=3)[1][1].tolist() == [1, 5, 9]


def test_a_run_of_tiny_steps_is_not_one_long_tie():
    X = 1 + 3e-15 * np.arange(100.0, 0, -1)[:, None]
    nearest = KNNRegressor(1, scaling="none").fit(X, X[:, 0]).kneighbors([[0]])[1][0, 0]
    assert nearest >= 98


@pytest.mark.parametrize("columns", [3, 16])
def test_many_queries_are_searched_in_blocks_and_stay_in_order(columns):
    X = np.random.default_rng(0).normal(size=(12_000, columns))
    model = KNNRegressor(2).fit(X, np.zeros(len(X)))
    tracemalloc.start()
    numbers = model.kneighbors(X)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert numbers[:, 0].tolist() == list(range(len(X)))
    assert peak < 60e6  # every distance at once would take 1,150 MB
