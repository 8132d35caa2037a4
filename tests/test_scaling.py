import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler

from lessonlib.datasets import customers, david
from lessonlib.scaling import normalise, scale


def test_the_lectures_table_divided_by_its_maxima():
    table = normalise(customers(), "max")
    assert table["age"].tolist() == pytest.approx([35 / 63, 22 / 63, 1, 59 / 63, 25 / 63])
    assert table["income"].tolist() == [0.175, 0.25, 1, 0.85, 0.2]
    assert table["cards"].tolist() == [0.75, 0.5, 0.25, 0.25, 1]
    assert table["married"].equals(customers()["married"])


def test_a_new_case_does_not_widen_the_range():
    assert normalise(david().assign(age=104), like=customers()).loc["David", "age"] == 2


@pytest.mark.parametrize(
    "method, scaler", [("max", MaxAbsScaler), ("minmax", MinMaxScaler), ("zscore", StandardScaler)]
)
@pytest.mark.parametrize(
    "column", [[3, -9, 4], [0.1, 0.1, 0.1], [0, 0, 0], [1, np.nan, 5], [1e9, 1e9 + 1, 1e9 + 5]]
)
def test_agrees_with_scikit_learn(method, scaler, column):
    table, new = pd.DataFrame({"x": column}), pd.DataFrame({"x": [column[0] + 2]})
    expected = pytest.approx(scaler().fit(table).transform(new)[0, 0])
    assert normalise(new, method, like=table).iloc[0, 0] == expected
    assert scale(column[0] + 2, column, method) == expected


def test_the_working():
    assert scale(3, [-1, 7]).working == "(3 − (-1))/(7 − (-1))"
    assert scale(3, [1, 5], "zscore").working == "(3 − 3)/2"
    assert scale(3, [1, 5], "none").working == "3"


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: scale(1, []), "column of finite numbers"),
        (lambda: scale(1, ["red"]), "column of finite numbers"),
        (lambda: scale("red", [1, 2]), "Only a number"),
        (lambda: scale(1, [1, 2], "range"), "Choose from none, max"),
        (lambda: normalise(customers(), like=david()), "no column 'response'"),
        (lambda: normalise([1, 2]), "DataFrame"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
