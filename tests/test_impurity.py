from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats

from lessonlib import (
    chi_square,
    entropy,
    gain_ratio,
    gini,
    information_gain,
    weighted_entropy,
    weighted_gini,
)

splits = st.lists(st.lists(st.integers(1, 50), min_size=3, max_size=3), min_size=2, max_size=4)


@pytest.mark.parametrize(
    ("measure", "counts", "expected"),
    [
        (gini, [8, 8], 0.5),
        (gini, [8, 3], 0.396694),
        (gini, [0, 6], 0),
        (entropy, [8, 8], 1),
        (entropy, [8, 4], 0.918296),
        (entropy, [8, 3], 0.845351),
        (entropy, [0, 6], 0),
    ],
)
def test_the_lectures_nodes(measure, counts, expected):
    assert measure(counts) == pytest.approx(expected, abs=5e-7)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(splits)
def test_agrees_with_scipy(split):
    table = np.array(split)
    sizes = table.sum(axis=1)
    left = np.average(stats.entropy(table, base=2, axis=1), weights=sizes)
    gain = stats.entropy(table.sum(axis=0), base=2) - left
    test = stats.chi2_contingency(table, correction=False)
    assert weighted_entropy(split) == pytest.approx(left)
    assert information_gain(split) == pytest.approx(gain, abs=1e-12)
    assert gain_ratio(split) == pytest.approx(gain / stats.entropy(sizes, base=2), abs=1e-12)
    assert chi_square(split)[:3] == pytest.approx((test.statistic, test.pvalue, test.dof))
    assert weighted_gini(split) <= gini(table.sum(axis=0)) + 1e-12


def test_counts_may_come_in_any_container():
    for counts in (np.array([6, 2]), pd.Series([6, 2]), Counter("aaaaaabb"), (6, 2)):
        assert gini(counts) == 0.375
    for split in (pd.DataFrame([[0, 6], [8, 2]]), [Counter("n" * 6), Counter("p" * 8 + "nn")]):
        assert weighted_gini(split) == pytest.approx(0.2)


def test_empty_branches_and_absent_classes_are_ordinary():
    assert weighted_gini([[0, 0], [6, 2]]) == 0.375
    assert gain_ratio([[0, 0], [6, 2]]) == 0
    assert chi_square([[3, 0], [5, 0]])[:3] == (0, 1, 0)
    assert chi_square([[0, 6, 0], [8, 2, 0]]).degrees_of_freedom == 1
    assert repr(entropy([5, 0])) == "0.0"


def test_a_result_shows_its_working():
    assert gini([8, 3])._repr_html_() == "1 − (8/11)² − (3/11)² = <b>0.396694</b>"
    assert weighted_gini([[0, 6], [8, 2]]).working == "6/16 × 0 + 10/16 × 0.32"


@pytest.mark.parametrize(
    ("measure", "bad", "message"),
    [
        (gini, [3, -1], "Change -1"),
        (gini, [3, float("nan")], "finite"),
        (gini, [], "no rows"),
        (entropy, [0, 0], "no rows"),
        (entropy, ["yes", "no"], "one count for each class"),
        (entropy, "84", "one count for each class"),
        (gini, [[1, 2], [3, 4]], "one count for each class"),
        (information_gain, [8, 4], "for each branch"),
        (information_gain, [], "no rows"),
        (chi_square, [[1, 2], [3]], "every class"),
    ],
)
def test_bad_counts_say_what_to_change(measure, bad, message):
    with pytest.raises(ValueError, match=message):
        measure(bad)


weights = st.sampled_from([0, 0, 0.25, 1, 2, 3, 7.5, 40, 1e6])


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(arrays(float, array_shapes(min_dims=3, max_dims=3, max_side=4), elements=weights))
@pytest.mark.filterwarnings("error")
def test_an_array_of_candidates_is_scored_as_each_would_be(tables):
    tables[:, 0, 0] += 1
    nodes = tables.sum(axis=1)
    assert entropy(nodes) == pytest.approx(stats.entropy(nodes, base=2, axis=1), abs=1e-12)
    assert gini(nodes) == pytest.approx([gini(node) for node in nodes.tolist()], abs=1e-12)
    for score in weighted_gini, weighted_entropy, information_gain, gain_ratio:
        assert score(tables) == pytest.approx(list(map(score, tables.tolist())), abs=1e-9)
    each = [chi_square(table)[:3] for table in tables.tolist()]
    np.testing.assert_allclose(np.transpose(chi_square(tables)[:3]), each, rtol=1e-9, atol=1e-6)
