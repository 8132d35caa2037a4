"""The question types of lessons 5, 8, 10 and 11, against hand arithmetic and other code."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from lessonlib import C45, datasets
from lessonlib.exercises import questions as q
from lessonlib.exercises import render
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import EXPOSED, fair_variant, hides_a_mistake, near_tie
from lessonlib.exercises.marking import mark
from lessonlib.exercises.solutions import answer_text, mistakes_in
from lessonlib.trees import reweight

KINDS = [
    q.FollowRows,
    q.FewestErrors,
    q.MissingValue,
    q.Reweight,
    q.StopOrSplit,
    q.CheapestTree,
    q.CompareCosts,
]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)


def variants(kind, count=30):
    return [fair_variant(kind, Dice(str(number))) for number in range(count)]


def key_of(question):
    return {step.name: truth for step, _, truth in question.solved}


@every_kind
def test_practice_is_fair_and_varied_and_keeps_its_lines(kind):
    drawn = variants(kind)
    for question in drawn:
        assert not near_tie(question) and not hides_a_mistake(question, lambda m: m.id in EXPOSED)
        assert mark(question, answer_text(question)).fraction == 1
        assert list(key_of(question)) == list(key_of(drawn[0]))
    for name in key_of(drawn[0]):
        assert max(Counter(key_of(question)[name] for question in drawn).values()) < 25, name


@every_kind
def test_the_question_and_its_solution_can_be_shown(kind):
    (question,) = variants(kind, 1)
    for page in (render.question_html(question), render.solution_html(question)):
        assert all(name in page for name in key_of(question))


@every_kind
def test_each_mistake_is_named(kind):
    for question in variants(kind, 5):
        assert mistakes_in(question)
        for mistake in mistakes_in(question):
            marks = mark(question, answer_text(question, mistake))
            assert next(step for step in marks.steps if not step.earned).mistake is not None


@pytest.mark.parametrize(
    ("sign", "leaves"), [("<", "122"), ("≤", "112"), (">", "221"), ("≥", "211")]
)
def test_a_row_on_the_threshold_goes_the_way_the_sign_says(sign, leaves):
    table = pd.DataFrame({"x": [4, 5, 6], "class": ["a", "a", "a"]}, index=["P", "Q", "R"])
    question = q.FollowRows(q.Fork("x", sign, 5, yes="a", no="b"), table)
    assert list(key_of(question).values()) == [*map(int, leaves), leaves.count("2")]
    other_side = mark(question, f"leaf_q = {3 - int(leaves[1])}").steps[1]
    assert other_side.mistake.title == "Wrong side of a threshold"


def test_a_leaf_is_read_with_or_without_its_word_and_its_working_is_the_path():
    tree = q.Fork("age", "<", 40, yes=q.Fork("cards", ">", 2, "No", "Yes"), no="No")
    question = q.FollowRows(tree, datasets.customers())
    for typed in ["2", "2.", "Leaf 2", "leaf2", "'2'"]:
        assert mark(question, f"leaf_rachel = {typed}").steps[1].earned
    for typed in ["Yes", "4", "1.5"]:
        assert not mark(question, f"leaf_rachel = {typed}").steps[1].earned
    assert "It is 22, so yes. cards &gt; 2? It is 2, so no." in render.solution_html(question)


SEATS = q.MissingValue("seat", {"a": (10, (4, 0)), "b": (10, (3, 1)), "c": (30, (1, 4))})
NEARLY_EVEN = pd.DataFrame({"x": list("ababababab"), "y": list("ppppppqqqq")})
SIZES = q.CheapestTree({"A": (9, 1), "B": (6, 4)}, 1.5)
COSTS = q.CompareCosts(rows=5000, attributes=8, depth=6)


@pytest.mark.parametrize(
    ("question", "line", "title"),
    [
        (SEATS, "leaf_shares = 4/10, 3/10, 1/30", "Leaf counts over the branch's rows"),
        (SEATS, "p_pass = 8/13", "Leaves pooled"),
        (q.Reweight(10, 2), "wrong_row = 1.5/2", "Change given for the new weight"),
        (q.Reweight(10, 2), "right_row = 1.5/8", "Change given for the new weight"),
        (q.StopOrSplit(NEARLY_EVEN, "x", 0.1), "gini_parent = .5", "Parent Gini assumed to be 0.5"),
        (SIZES, "cost_a = 9 + 1.5 * 1", "Errors charged, not leaves"),
        (COSTS, "knn_work = 5 * 5000 * 8", "Rows measured k times"),
        (COSTS, "leaves = 12", "Two leaves a level"),
        (COSTS, "tree_stored = 64 * 2 + 64", "A test for every leaf"),
    ],
)
def test_a_likely_slip_is_named(question, line, title):
    assert [step.mistake.title for step in mark(question, line).steps if step.mistake] == [title]


def test_a_tree_may_be_called_a_tree():
    assert mark(SIZES, "cheapest = tree B").steps[-1].earned


def test_an_unknown_sign_is_refused():
    with pytest.raises(ValueError, match="x >= 5 needs one of the signs"):
        q.FollowRows(q.Fork("x", ">=", 5, "a", "b"), datasets.customers())


def test_fewest_errors_on_the_weather():
    key = key_of(q.FewestErrors(datasets.weather(), ["windy", "outlook"]))
    assert (key["windy_wrong"], key["outlook_wrong"], key["best"]) == (3 + 2, 2 + 0 + 2, "outlook")


def test_a_missing_value_is_blended_as_c45_blends_it():
    weather = datasets.weather()
    tree = C45().fit(weather[["outlook", "humidity", "windy"]], weather["play"])
    day = pd.DataFrame({"outlook": [None], "humidity": ["high"], "windy": ["TRUE"]})
    ways = {"sunny": (5, (0, 3)), "overcast": (4, (4, 0)), "rainy": (5, (0, 2))}
    key = key_of(q.MissingValue("outlook", ways, ("yes", "no")))
    assert [1 - key["p_yes"], key["p_yes"]] == pytest.approx([10 / 14, 4 / 14])
    assert tree.predict_proba(day).min() == pytest.approx(key["p_yes"])
    assert key["prediction"] == "no"


def test_reweighting_agrees_with_the_booster():
    assert list(key_of(q.Reweight(10, 2)).values()) == [1.5, 1.75, 0.8125]
    for question in variants(q.Reweight):
        weights = reweight(np.ones(question.rows), np.arange(question.rows) < question.wrong)
        key = key_of(question)
        assert [key["wrong_row"], key["right_row"]] == pytest.approx(weights[[0, -1]])


@pytest.mark.parametrize("wrong", [0, 5])
def test_boosting_needs_a_tree_that_is_neither_perfect_nor_useless(wrong):
    with pytest.raises(ValueError, match="at least one row wrong, and fewer than half"):
        q.Reweight(10, wrong)


def test_the_learner_stops_where_scikit_learn_does():
    for question in variants(q.StopOrSplit):
        X = [[value == "yes"] for value in question.table["tutor"]]
        peer = DecisionTreeClassifier(min_impurity_decrease=question.min_improvement)
        peer.fit(X, question.table["result"])
        key = key_of(question)
        assert key["gini_parent"] == pytest.approx(peer.tree_.impurity[0])
        assert key["decision"] == ["stop", "split"][peer.get_depth()]


@pytest.mark.parametrize(("alpha", "key"), [(1, [8, 10, "A"]), (3, [20, 14, "B"])])
def test_a_higher_price_chooses_a_smaller_tree(alpha, key):
    assert list(key_of(q.CheapestTree({"A": (6, 2), "B": (2, 8)}, alpha)).values()) == key


def test_costs_by_hand():
    key = key_of(q.CompareCosts(rows=100, attributes=2, depth=2))
    assert list(key.values()) == [300, 200, 4, 10, 2]
