from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_ndtr
from scipy.stats import chi2_contingency

from lessonlib.trees.chaid import bonferroni, merges, significance, unlikeness
from lessonlib.trees.splits import Pool

COLOURS = {"red": [20, 5], "green": [5, 20], "blue": [18, 7], "grey": [12, 13]}


def scipy_p(table):
    table = np.array(table)
    return chi2_contingency(table[:, table.any(axis=0)], correction=False).pvalue


def merged(table, ordered=False, floats=False, min_size=0):
    """The final groups, and each merge's pair with the p-values of all the pairs at that moment."""
    pool, steps = Pool(list(table), np.array(list(table.values())), unlikeness, ordered, floats), []
    for a, b in merges(pool, 0.05, min_size):
        steps.append(
            ((a, b), {pair: -pool.apart[pair] for pair in pool.pairs()}, pool.counts.copy())
        )
        pool.merge(a, b)
    return pool, steps


def groups(pool):
    return [set(group) for group in pool.groups.values()]


def test_a_merge_worked_by_hand():
    # red and blue: χ² = 50 × (20×7 − 5×18)² / (25 × 25 × 38 × 12) = 0.4386, so p = 0.5078.
    # Next, green and grey: 50 × (5×13 − 20×12)² / (25 × 25 × 17 × 33) = 4.367, p = 0.0366.
    pool, [(pair, p_values, _)] = merged(COLOURS)
    assert (pair, len(p_values)) == ((0, 2), 6)
    assert p_values[pair] == pytest.approx(0.5078, abs=1e-4)
    assert groups(pool) == [{"red", "blue"}, {"green"}, {"grey"}]
    assert pool.table().tolist() == [[38, 12], [5, 20], [12, 13]]
    assert -pool.apart.min() == pytest.approx(0.0366, abs=1e-4)
    assert bonferroni(4, 3) == 6  # which two of the four share a group
    assert np.exp(significance(pool.table(), 6)[0]) == pytest.approx(6 * scipy_p(pool.table()))


def test_ordered_categories_merge_only_with_neighbours():
    assert groups(merged(COLOURS, ordered=True)[0]) == [{"red"}, {"green"}, {"blue", "grey"}]


def test_missing_may_join_any_ordered_category():
    table = {"low": [20, 5], "mid": [5, 20], "high": [15, 10], "?": [19, 6]}
    assert groups(merged(table, ordered=True, floats=True)[0]) == [{"low", "?"}, {"mid"}, {"high"}]


def test_a_small_group_joins_the_most_alike():
    table = {"a": [50, 2], "b": [25, 25], "c": [0, 6]}
    assert len(groups(merged(table)[0])) == 3
    assert groups(merged(table, min_size=10)[0]) == [{"a"}, {"b", "c"}]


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
    pool, steps = merged(dict(enumerate(rows)), ordered, missing)
    for chosen, p_values, counts in steps:
        p = {pair: scipy_p(counts[list(pair)]) for pair in p_values}
        assert p_values == pytest.approx(p, abs=1e-5)
        assert p[chosen] > max(0.05, max(p.values()) - 1e-5)
    assert pool.table().tolist() == [
        np.array(rows)[g].sum(0).tolist() for g in pool.groups.values()
    ]
    left = [scipy_p(pool.counts[list(pair)]) for pair in pool.pairs()]
    assert len(pool.groups) == 2 or max(left) <= 0.05
    assert np.exp(significance(pool.table(), 1)[0]) == pytest.approx(
        scipy_p(pool.table()), rel=1e-5
    )


def test_p_values_too_small_for_a_float_keep_their_size():
    log_p, _ = significance(np.array([[5000, 0], [0, 5000]]), 1)
    assert log_p == pytest.approx(np.log(2) + log_ndtr(-100))


def test_too_many_values_to_merge_are_refused():
    with pytest.raises(ValueError, match="over 1,000 values"):
        merged({i: [1, i] for i in range(1001)})
