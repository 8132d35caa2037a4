import re

import pandas as pd
import pytest

from lessonlib import ID3, datasets
from tests.trees import weka


@pytest.mark.parametrize("name", ["weather.nominal", "contact-lenses"])
def test_the_tree_is_wekas(name):
    X, y = weka.load(name)
    expected, model = weka.expected(name, "id3"), ID3().fit(X, y)
    as_weka_prints = re.sub(r" → (.*) \(.*\)", r": \1", model.text()).replace("│", "|")
    assert as_weka_prints == expected["tree"]
    assert model.get_n_leaves() == expected["leaves"]
    assert model.predict(X).tolist() == expected["predictions"]


def test_the_lectures_thresholds_grow_the_lectures_tree():
    table = datasets.flowers()
    root = ID3(datasets.FLOWER_THRESHOLDS).fit(table.drop(columns="E"), table.E).root_
    assert [node.counts.tolist() for node in root.walk()] == [
        [8, 8],
        [0, 6],
        [8, 2],
        [8, 0],
        [0, 2],
    ]
    assert root.children[1].split.branch_labels == ["B ≥ 3", "B < 3"]
    assert {str(c.split): c.score for c in root.candidates} == pytest.approx(
        {"A ≥ 5": 0.062279, "B ≥ 3": 0.311278, "C ≥ 4.2": 0.548795, "D ≥ 1.4": 0.418821}, abs=1e-6
    )


def test_an_id_column_fools_the_gain():
    X, y = weka.load("weather.nominal")
    root = ID3().fit(X.assign(day=range(14)), y).root_
    assert (root.split.column, len(root.children)) == ("day", 14)
    assert root.improvement == pytest.approx(0.940286, abs=1e-6)


def test_a_tree_of_countless_empty_branches_is_refused():
    names = pd.Categorical.from_codes([0, 1] * 50, [f"name {i}" for i in range(30_000)])
    X = pd.DataFrame({"pair": [f"pair {i // 2}" for i in range(100)], "name": names})
    y = [(i // 2 + i) % 2 if i < 80 else 2 for i in range(100)]
    with pytest.raises(ValueError, match="very many values, such as 'name'"):
        ID3().fit(X, y)


def test_a_number_without_a_branch_follows_the_nearest():
    model = ID3().fit([[1], [5], [9]], list("abc"))
    assert model.predict([[-4], [3], [3.1], [80]]).tolist() == list("aabc")


def test_an_empty_branch_answers_as_its_parent():
    X = pd.DataFrame({"sky": pd.Categorical(["sun", "rain", "rain"], ["sun", "fog", "rain"])})
    model = ID3().fit(X, ["go", "stay", "stay"])
    assert model.predict_proba([["fog"]])[0] == pytest.approx([1 / 3, 2 / 3])
    assert model.root_.children[1].stop_reason.startswith("No training row")
    assert (model.get_n_leaves(), len(model.rules())) == (3, 2)


def test_a_missing_value_goes_down_every_branch():
    model = ID3().fit([["a"], ["a"], ["a"], ["b"], [None]], [0, 0, 0, 1, 1])
    assert [child.counts.tolist() for child in model.root_.children] == [[3, 0.75], [0, 1.25]]
    assert model.root_.improvement == pytest.approx(4 / 5 * 0.811278, abs=1e-6)
    for unknown in (None, "never seen"):  # 3/4 of (0.8, 0.2) and 1/4 of (0, 1)
        assert model.predict_proba([[unknown]])[0] == pytest.approx([0.6, 0.4])


def test_it_stops_when_nothing_is_gained():
    root = ID3().fit([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], [0, 1, 1, 0]).root_
    assert root.stop_reason == "No test gains any information."
    assert [candidate.score for candidate in root.candidates] == [0, 0]


@pytest.mark.parametrize(
    ("thresholds", "message"),
    [
        ({"height": 2}, "names no column: 'height'"),
        ({"outlook": 2}, "'outlook' is not numeric"),
        ({"humidity": "80"}, "must be a number"),
        ({"humidity": float("nan")}, "must be a number"),
        ([80], "as a dict"),
    ],
)
def test_bad_thresholds_are_named(thresholds, message):
    with pytest.raises(ValueError, match=message):
        ID3(thresholds).fit(*weka.load("weather.numeric"))
