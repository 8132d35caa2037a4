import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from lessonlib import C45, gain_ratio
from lessonlib.trees import pessimistic_errors
from tests.trees import weka

OPTIONS = {
    "": {},
    "-U": {"prune": False},
    "-S": {"subtree_raising": False},
    "-C 0.1 -M 5": {"confidence": 0.1, "min_samples_leaf": 5},
    "-M 1": {"min_samples_leaf": 1},
}
MADE_UP = json.loads((weka.HERE / "made_up.j48.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", weka.NAMES)
@pytest.mark.parametrize("key, option", [(None, ""), ("unpruned", "-U"), ("no_raising", "-S")])
def test_same_tree_as_j48(name, key, option):
    X, y = weka.load(name)
    expected = weka.expected(name)[key] if key else weka.expected(name)
    tree = C45(**OPTIONS[option]).fit(X, y)
    assert tree.get_n_leaves() == expected["leaves"]
    assert tree.predict(X).tolist() == expected["predictions"]
    _, *nodes = tree.root_.walk()
    for line, node in zip(expected["tree"].splitlines(), nodes, strict=True):
        label = node.parent.split.branch_labels[node.parent.children.index(node)]
        test, _, leaf = line.lstrip("| ").partition(": ")
        assert label.replace(" ≤ ", " <= ") == test
        if leaf:
            prediction, weight = re.match(r"(.*) \(([\d.]+)", leaf).groups()
            assert node.weight == pytest.approx(float(weight), abs=0.0051)
            assert node.prediction == prediction


@pytest.mark.parametrize("name", weka.NAMES)
def test_cross_validated_accuracy_is_j48s(name):
    accuracy = weka.cv_accuracy(C45(), *weka.load(name))
    assert accuracy == pytest.approx(weka.CV_ACCURACY.j48[name], abs=6e-5)


@pytest.mark.parametrize("case", MADE_UP, ids=range(len(MADE_UP)))
def test_same_as_j48_on_awkward_made_up_data(case):
    *columns, y = (
        pd.Categorical.from_codes(values, range(n)) if n else np.array(values, dtype=float)
        for n, values in zip(case["n_values"], case["columns"], strict=True)
    )
    X = pd.DataFrame(dict(enumerate(columns)))
    for option, (leaves, predictions) in case["results"].items():
        tree = C45(**OPTIONS[option]).fit(X, pd.Series(y))
        assert (tree.get_n_leaves(), "".join(map(str, tree.predict(X)))) == (leaves, predictions)


def test_candidates_are_scored_by_gain_ratio():
    X, y = weka.load("weather.nominal")
    candidates = C45().fit(X, y).root_.candidates
    assert [str(candidate.split) for candidate in candidates] == list(X)
    for candidate in candidates:
        assert candidate.score == pytest.approx(gain_ratio(pd.crosstab(X[str(candidate.split)], y)))
    assert candidates[0].note == "gain 0.2467, split information 1.5774"
    assert ["below average" in candidate.note for candidate in candidates] == [0, 1, 0, 1]


def test_an_id_column_does_not_fool_it():
    X, y = weka.load("weather.nominal")
    X.insert(0, "day", [f"D{i}" for i in range(14)])
    assert C45().fit(X, y).root_.split.column == "outlook"


def test_a_missing_value_is_shared_out():
    X, y = [["a"]] * 6 + [["b"]] * 3 + [[None]], ["p"] * 6 + ["q"] * 4
    tree = C45().fit(X, y)
    left, right = tree.root_.children
    assert [*left.counts, *right.counts] == pytest.approx([6, 2 / 3, 0, 3 + 1 / 3])
    assert tree.predict_proba([[None], ["new"]]) == pytest.approx(np.array([[0.6, 0.4]] * 2))


@pytest.mark.parametrize("n", [1, 6, 40])
def test_with_no_errors_the_limit_is_the_exact_binomial_one(n):
    assert binom.pmf(0, n, pessimistic_errors(n, 0) / n) == pytest.approx(0.25)


def test_pessimistic_errors_by_hand():
    # f = 2.5/6 and z = 0.67449: 6 × (0.41667 + 0.03791 + 0.14095) / 1.07582
    assert pessimistic_errors(6, 2) == pytest.approx(3.3213, abs=1e-3)
    assert pessimistic_errors(0, 0) == 0
    assert pessimistic_errors(2.4, 2) == 2.4
    assert pessimistic_errors(6, 2, confidence=0.5) == pytest.approx(2.5)
    with pytest.raises(ValueError, match="confidence"):
        pessimistic_errors(6, 2, confidence=25)


def test_a_pruned_leaf_gives_both_estimates():
    tree = C45().fit(*weka.load("labor"))
    assert f"{pessimistic_errors(15.27, 2.27):.1f}" in tree.root_.children[0].stop_reason


def test_a_chain_2000_deep_is_grown_and_pruned():
    x = np.arange(2001).repeat(25)
    tree = C45().fit(x[:, None], x % 2)
    assert tree.get_depth() == 2000
    assert tree.predict([[0], [1001], [2000]]).tolist() == [0, 1, 0]
