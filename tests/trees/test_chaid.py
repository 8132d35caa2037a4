import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from lessonlib import CHAID
from tests.trees import weka


def rows_of(counts):
    """A one-column table with these counts of "yes" and "no" for each value."""
    pairs = [
        (value, label)
        for value, (yes, no) in counts.items()
        for label in ["yes"] * yes + ["no"] * no
    ]
    table = pd.DataFrame(pairs, columns=["x", "y"])
    return table[["x"]], table["y"]


@pytest.mark.parametrize("name", ["credit-g", "labor", "iris", "soybean"])
def test_each_candidate_has_scipys_statistic_and_the_least_p_wins(name):
    X, y = weka.load(name)
    tree = CHAID(max_depth=1).fit(X, y)
    matrix = tree.columns_.encode(X)
    for candidate in tree.root_.candidates:
        branch = candidate.split.branch(matrix[:, candidate.split.attribute.index])
        test = chi2_contingency(pd.crosstab(branch, y), correction=False)
        working, ways = candidate.note.split(" × ")
        assert working == f"χ² {test.statistic:.4g}, p {test.pvalue:.4g}"
        assert candidate.score == pytest.approx(min(1, test.pvalue * int(ways)))
    scores = {candidate.split: candidate.score for candidate in tree.root_.candidates}
    assert scores[tree.root_.split] == min(scores.values())


def test_the_correction_can_stop_a_split():
    X, y = rows_of({"a": (14, 6), "b": (14, 6), "c": (9, 11), "d": (9, 11)})
    root = CHAID().fit(X, y).root_
    assert root.candidates[0].note == "χ² 5.115, p 0.02372 × 7"
    assert root.is_leaf and "0.166" in root.stop_reason  # seven times as much
    assert CHAID(alpha_split=0.2).fit(X, y).get_n_leaves() == 2


def test_an_ordered_categorical_keeps_its_order():
    X, y = rows_of({"low": (20, 0), "mid": (0, 20), "top": (20, 0)})
    assert CHAID().fit(X, y).root_.split.branch_labels == ["x in {low, top}", "x = mid"]
    X = X.astype(pd.CategoricalDtype(["low", "mid", "high", "top"], ordered=True))
    labels = CHAID().fit(X, y).root_.split.branch_labels
    assert labels == ["x = low", "x = mid", "x in {high, top}"]


def test_numbers_are_cut_at_deciles():
    x = np.arange(1, 201)
    tree = CHAID().fit(x[:, None], (x > 60) & (x <= 160))
    assert tree.root_.split.parts == (60, 160)
    assert tree.root_.candidates[0].note.endswith("× 36")  # two of the nine gaps
    assert CHAID(bins=2).fit(x[:, None], x > 60).root_.split.parts == (100,)


@pytest.mark.parametrize(
    "counts, labels",
    [
        ({1: (20, 0), 2: (0, 20), None: (20, 0)}, ["x ≤ 1 or missing", "x > 1"]),
        ({1: (30, 0), 2: (0, 30), None: (15, 15)}, ["x ≤ 1", "x > 1", "x is missing"]),
        ({1: (20, 0), 2: (20, 0), None: (0, 20)}, ["x is known", "x is missing"]),
        ({"a": (20, 0), "b": (0, 20), None: (0, 20)}, ["x = a", "x = b or missing"]),
    ],
)
def test_missing_is_a_category(counts, labels):
    assert CHAID().fit(*rows_of(counts)).root_.split.branch_labels == labels


def test_an_id_column_pays_for_its_many_groupings():
    X, y = weka.load("credit-g")
    X.insert(0, "id", [f"customer {i}" for i in range(len(X))])
    root = CHAID(max_depth=1).fit(X, y).root_
    assert (root.split.column, root.candidates[0].score) == ("checking_status", 1)


def test_a_shallower_tree_is_the_deeper_one_cut_back():
    X, y = weka.load("vote")
    assert CHAID().fit(X, y).pruned(max_depth=2).text() == CHAID(max_depth=2).fit(X, y).text()
