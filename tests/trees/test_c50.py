import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from lessonlib import C45, C50, information_gain
from tests.trees import weka

LARGE = ["iris", "vote", "credit-g", "soybean"]


@pytest.mark.parametrize(
    "column, options, names",
    [
        ("c50_trials1", {}, LARGE),
        ("c50_rules", {"rule_set": True}, LARGE[:2]),
        pytest.param("c50_rules", {"rule_set": True}, LARGE, marks=pytest.mark.slow),
        ("c50_trials10", {"trials": 10}, LARGE[:2]),
        pytest.param("c50_trials10", {"trials": 10}, LARGE, marks=pytest.mark.slow),  # 400 trees
    ],
)
def test_accuracy_is_within_two_points_of_rs(column, options, names):
    ours = [weka.cv_accuracy(C50(**options), *weka.load(name)) for name in names]
    assert np.abs(ours - weka.CV_ACCURACY[column][names]).mean() < 0.02


def test_without_its_additions_it_is_c45():
    X, y = weka.load("credit-g")
    tree = C50(subsets=False, global_pruning=False).fit(X, y)
    assert tree.predict(X).tolist() == weka.expected("credit-g")["predictions"]


def test_subsets_pay_for_the_choice_of_grouping():
    def root(table):
        rows = [(f"v{v}", c) for v, counts in enumerate(table) for c in np.repeat([0, 1], counts)]
        return C50().fit([[value] for value, _ in rows], [label for _, label in rows]).root_

    [best] = root([[18, 2], [2, 18], [17, 3], [3, 17]]).candidates
    assert best.split.branch_labels == ["x0 in {v0, v2}", "x0 in {v1, v3}"]
    gain = information_gain([[35, 5], [5, 35]]) - np.log2(7) / 80
    assert (best.score, best.note) == (pytest.approx(gain), f"gain {gain:.4f}, split information 1")
    assert not root([[5, 5], [3, 3], [4, 4]]).candidates


def test_global_pruning_adds_at_most_one_standard_error():
    X, y = weka.load("credit-g")
    before, after = C50(global_pruning=False).fit(X, y), C50().fit(X, y)
    errors, more = ((tree.predict(X) != y).sum() for tree in (before, after))
    assert errors < more <= errors + np.sqrt(errors * (1 - errors / 1000))
    assert after.get_n_leaves() < before.get_n_leaves()


def test_boosting_learns_a_slope_that_one_tree_cannot():
    X = np.random.default_rng(0).normal(size=(2300, 4))
    y = X.sum(axis=1) > 0
    one, ten = (C50(t).fit(X[:300], y[:300]).score(X[300:], y[300:]) for t in (1, 10))
    assert ten > one + 0.04


def test_a_boosted_model_shows_all_its_trees():
    X, y = weka.load("iris")
    model = C50(trials=5).fit(X, y)
    assert len(model.trees_) == 5 and "Trial 5 of 5" in model.text()
    assert model.get_n_leaves() == len(model.rules()) == model.text().count("→")
    ballot = model.explain(X.iloc[0])
    assert ballot.votes[0] == ("trial 1", "Iris-setosa", pytest.approx((50 + 1 / 3) / 51))
    ballot = model.explain(X.iloc[70])
    shares = [ballot.totals().get(label, 0) for label in model.classes_]
    assert model.predict_proba(X.iloc[[70]])[0] == pytest.approx(shares / np.sum(shares))
    assert model.draw(trial=2).axes[0].get_title() == "Tree 2 of 5"
    with pytest.raises(ValueError, match="from 1 to 5"):
        model.draw(trial=0)


@pytest.mark.parametrize(
    "y, trials, reason",
    [
        ([0] * 4 + [1] * 4, 10, "trial 1 made no errors"),
        ([0, 1] * 4, 10, "half or more wrong"),
        ([0, 0, 0, 1, 0, 0, 0, 0], 10, "trial 2 found no split"),
    ],
)
def test_boosting_says_why_it_stopped(y, trials, reason):
    model = C50(trials).fit(np.arange(8)[:, None], y)
    assert len(model.trees_) == 1 and reason in model.boosting_note_


def test_two_trials_are_too_few_to_vote():
    assert len(C50(trials=2).fit(*weka.load("iris")).trees_) == 1


def test_winnowing_drops_noise():
    X = pd.DataFrame(np.random.default_rng(0).random((400, 5)), columns=list("abcde"))
    y = (X.b > 0.5) & (X.d > 0.3)
    assert C50(winnow=True).fit(X, y).winnowed_ == ["a", "c", "e"]
    assert C50().fit(X, y).winnowed_ == []


def test_winnowed_columns_are_never_tested():
    X, y = weka.load("credit-g")
    model = C50(winnow=True).fit(X, y)
    tested = {node.split.column for node in model.root_.walk() if node.split}
    assert model.winnowed_ and not tested & set(model.winnowed_)


def test_rules_undo_a_repeated_subtree():
    X = pd.DataFrame(np.arange(16).repeat(10)[:, None] >> np.arange(4) & 1 > 0, columns=[*"abcd"])
    y = np.where(X.a & X.b | X.c & X.d, "yes", "no")
    model = C50(rule_set=True).fit(X, y)
    found = {frozenset(r.conditions): r for r in model.rules() if r.prediction == "yes"}
    for conditions in ({"a = True", "b = True"}, {"c = True", "d = True"}):
        assert found[frozenset(conditions)][2:] == (40, pytest.approx(41 / 42))
    assert model.score(X, y) == 1
    assert (model.get_depth(), C45().fit(X, y).get_depth()) == (2, 4)
    assert model.get_n_leaves() == len(model.rules())
    assert model.explain([True] * 4).totals() == {"yes": pytest.approx(2 * 41 / 42)}
    assert "no other rule applies" in repr(model.explain([None] * 4))


@pytest.mark.parametrize("options", [{}, {"trials": 3}, {"rule_set": True}])
def test_costs_lower_the_cost_on_new_rows(options):
    X, y = weka.load("credit-g")

    def cost(model):
        guesses = model.fit(X[:600], y[:600]).predict(X[600:])
        return (confusion_matrix(y[600:], guesses) * [[0, 5], [1, 0]]).sum()

    assert cost(C50(costs={("bad", "good"): 5}, **options)) < 0.85 * cost(C50(**options))


@pytest.mark.parametrize("y, shares", [("aaaaaaaabb", [0.8, 0.2]), ("aaaaaabbcc", [0.6, 0.2, 0.2])])
def test_costs_change_the_prediction_but_not_the_shares(y, shares):
    model = C50(costs={("b", "a"): 5}).fit([[0]] * 10, list(y))
    assert model.predict([[0]])[0] == model.root_.prediction == model.rules()[0].prediction == "b"
    assert model.predict_proba([[0]])[0] == pytest.approx(shares)
    assert model.root_.weight == pytest.approx(10)


def test_a_ballot_escapes_its_labels():
    model = C50(rule_set=True).fit([["<b>"], ["c"]] * 5, ["<i>", "n"] * 5)
    html = model.explain(["<b>"])._repr_html_()
    assert "&lt;b&gt;" in html and "<i>" not in html
