import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import distance

from lessonlib import euclidean, manhattan, mixed_distance
from lessonlib.datasets import customers, david

NUMERIC, METHOD_2 = ["age", "income", "cards"], ["married", "income", "cards"]


def test_the_lectures_example_in_thousands_and_in_dollars():
    assert round(euclidean([35, 95, 3], [41, 215, 2]), 3) == 120.154
    assert round(euclidean([35, 95_000, 3], [41, 215_000, 2]), 4) == 120_000.0002


def test_davids_distances():
    table = customers()
    raw = [euclidean(david()[NUMERIC], row) for _, row in table[NUMERIC].iterrows()]
    assert raw == pytest.approx([15.165751, 15, 152.239942, 122.004098, 15.748016], abs=5e-7)
    mixed = [mixed_distance(david()[METHOD_2], row, table) for _, row in table[METHOD_2].iterrows()]
    assert mixed == pytest.approx([0.325, 1, 2, 0.85, 1.55])


@settings(derandomize=True, max_examples=30)
@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), min_size=1))
def test_agrees_with_scipy(pairs):
    a, b = np.array(pairs).T
    assert euclidean(a, b) == pytest.approx(distance.euclidean(a, b))
    assert manhattan(a, b) == pytest.approx(distance.cityblock(a, b))


def test_named_attributes_are_matched_and_nominal_ones_differ_by_one():
    a, b = {"x": 0, "colour": "red", "ok": True}, {"ok": np.False_, "colour": "red", "x": 3}
    assert manhattan(a, b) == manhattan(a, [3, "red", False]) == 4
    assert euclidean(a, b).working == "√((0 − 3)² + 0² + 1²)"


def test_unsigned_integers_do_not_wrap():
    assert manhattan(np.uint8([1]), np.uint8([3])) == 2


@pytest.mark.parametrize(
    "a, b, message",
    [
        ([1, 2], [1], "2 values and the other 1"),
        ({"x": 1}, {"x": 1, "y": 2}, "Only one case has y"),
        ([1], ["one"], "two numbers"),
        ([1], [None], "missing"),
        ([], [], "no attributes"),
        (customers(), david(), "one row"),
    ],
)
def test_bad_input(a, b, message):
    with pytest.raises(ValueError, match=message):
        euclidean(a, b)


def test_arrays_of_cases_agree_with_scipy():
    a, b = np.random.default_rng(0).integers(200, size=(2, 7, 3), dtype=np.uint8)
    assert euclidean(a[:, None], b) == pytest.approx(distance.cdist(a, b))
    assert manhattan(a[0], b) == pytest.approx(distance.cdist(a[:1], b, "cityblock")[0])
