from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_ndtr
from scipy.stats import chi2_contingency

from lessonlib.trees.chaid_parts.merging import bonferroni, merge_categories

COLOURS = {"red": [20, 5], "green": [5, 20], "blue": [18, 7], "grey": [12, 13]}


def scipy_p(table):
    table = np.array(table)
    return chi2_contingency(table[:, table.any(axis=0)], correction=False).pvalue


def test_a_merge_worked_by_hand():
    # red and blue: χ² = 50 × (20×7 − 5×18)² / (25 × 25 × 38 × 12) = 0.4386, so p = 0.5078.
    # Next, green and grey: 50 × (5×13 − 20×12)² / (25 × 25 × 17 × 33) = 4.367, p = 0.0366.
    merging = merge_categories(COLOURS)
    first, last = merging.steps
    assert len(first.p_values) == 6
    assert first.merged == (("red",), ("blue",))
    assert first.p_values[first.merged] == pytest.approx(0.5078, abs=1e-4)
    assert last.counts == {("red", "blue"): [38, 12], ("green",): [5, 20], ("grey",): [12, 13]}
    assert max(last.p_values.values()) == pytest.approx(0.0366, abs=1e-4)
    assert last.merged is None
    assert merging.multiplier == 6  # which two of the four share a group
    assert merging.adjusted_p == pytest.approx(6 * scipy_p([[38, 12], [5, 20], [12, 13]]))


def test_ordered_categories_merge_only_with_neighbours():
    merging = merge_categories(COLOURS, ordered=True)
    assert merging.groups == [("red",), ("green",), ("blue", "grey")]
    assert merging.multiplier == 3


def test_missing_may_join_any_ordered_category():
    table = {"?": [19, 6], "low": [20, 5], "mid": [5, 20], "high": [15, 10]}
    merging = merge_categories(table, ordered=True, missing="?")
    assert merging.groups == [("low", "?"), ("mid",), ("high",)]
    assert merging.multiplier == 5


def test_a_small_group_joins_the_most_alike():
    table = {"a": [50, 2], "b": [25, 25], "c": [0, 6]}
    assert len(merge_categories(table).groups) == 3
    merging = merge_categories(pd.DataFrame(table).T, min_size=10)
    assert merging.groups == [("a",), ("b", "c")]
    assert "too few rows" in merging.steps[0].reason


@pytest.mark.parametrize("c, r", [(c, r) for c in range(2, 7) for r in range(1, c + 1)])
def test_the_multiplier_counts_the_groupings(c, r):
    groupings = [g for g in product(range(r), repeat=c) if list(dict.fromkeys(g)) == [*range(r)]]
    assert bonferroni(c, r) == len(groupings)
    assert bonferroni(c, r, ordered=True) == sum(list(g) == sorted(g) for g in groupings)
    assert bonferroni(c, r, True, True) == sum(list(g[:-1]) == sorted(g[:-1]) for g in groupings)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(*[st.integers(0, 30)] * 3).filter(any), min_size=2, max_size=6),
    st.booleans(),
    st.booleans(),
)
def test_every_step_agrees_with_scipy(rows, ordered, missing):
    merging = merge_categories(dict(enumerate(rows)), ordered, 0 if missing else None)
    for step in merging.steps:
        p = {pair: scipy_p([step.counts[group] for group in pair]) for pair in step.p_values}
        assert step.p_values == pytest.approx(p, abs=1e-5)
        if step.merged:
            assert p[step.merged] > max(0.05, max(p.values()) - 1e-5)
    assert len(merging.groups) == 2 or max(p.values()) <= 0.05
    assert merging.p_value == pytest.approx(scipy_p(list(step.counts.values())), rel=1e-5)


def test_p_values_too_small_for_a_float_keep_their_size():
    merging = merge_categories({"a": [5000, 0], "b": [0, 5000]})
    assert merging.log_adjusted_p == pytest.approx(np.log(2) + log_ndtr(-100))


@pytest.mark.parametrize(
    "table, options, message",
    [
        ([[1, 2], [3, 4]], {}, "each category's class counts"),
        ({"a": [1, -2], "b": [3, 4]}, {}, "zero or more"),
        ({"a": [1], "b": [3, 4]}, {}, "every class"),
        (COLOURS, {"missing": "?"}, "no category"),
        (COLOURS, {"alpha": 5}, "alpha must be"),
        ({i: [1, i] for i in range(1001)}, {}, "over 1,000 values"),
    ],
)
def test_bad_input_is_refused(table, options, message):
    with pytest.raises(ValueError, match=message):
        merge_categories(table, **options)
