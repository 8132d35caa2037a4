"""The vectorised criteria give what the plain formulas give."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from lessonlib import impurity
from lessonlib.trees.grower_parts import criteria

counts = st.sampled_from([0, 0, 0.25, 1, 2, 3, 7.5, 40, 1e6])
stacks = arrays(float, array_shapes(min_dims=3, max_dims=3, max_side=4), elements=counts)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(stacks)
def test_a_stack_of_tables_is_scored_as_each_would_be(tables):
    tables[:, 0, 0] += 1
    totals = tables.sum(axis=1)
    assert criteria.gini(totals) == pytest.approx(list(map(impurity.gini, totals)), abs=1e-12)
    assert criteria.entropy(totals) == pytest.approx(list(map(impurity.entropy, totals)), abs=1e-12)
    gains = list(map(impurity.information_gain, tables))
    assert criteria.decrease(criteria.entropy, tables) == pytest.approx(gains, abs=1e-12)
    drops = [impurity.gini(table.sum(axis=0)) - impurity.weighted_gini(table) for table in tables]
    assert criteria.decrease(criteria.gini, tables) == pytest.approx(drops, abs=1e-12)


def test_a_node_with_no_rows_has_no_impurity():
    assert criteria.gini(np.zeros(3)) == criteria.entropy(np.zeros(3)) == 0


def test_rounding_does_not_break_a_tie():
    assert criteria.first_best(np.array([[0.3, 0.1 + 0.2], [0.3, 0.3001]])).tolist() == [0, 1]
