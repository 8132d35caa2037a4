import pytest

from lessonlib import Threshold, count_table, score_splits
from lessonlib.datasets import FLOWER_THRESHOLDS, flowers, penguins, weather

LECTURE = {
    "A ≥ 5": ["5, 7 | 3, 1", 0.458333, 0.937721, 0.062279, 0.076766, 1.333333, 0.248213],
    "B ≥ 3": ["8, 4 | 0, 4", 0.333333, 0.688722, 0.311278, 0.383689, 5.333333, 0.020921],
    "C ≥ 4.2": ["0, 6 | 8, 2", 0.2, 0.451205, 0.548795, 0.574995, 9.6, 0.001946],
    "D ≥ 1.4": ["0, 5 | 8, 3", 0.272727, 0.581179, 0.418821, 0.467414, 7.272727, 0.007001],
}


@pytest.mark.parametrize("test", LECTURE)
def test_the_lectures_table_of_splits(test):
    scores = score_splits(flowers(), "E", FLOWER_THRESHOLDS)
    assert scores.loc[test].tolist() == pytest.approx(LECTURE[test], abs=5e-7)


def test_nominal_columns_give_quinlans_gains():
    gains = score_splits(weather(), "play")["gain"]
    assert gains.tolist() == pytest.approx([0.247, 0.029, 0.152, 0.048], abs=5e-4)


def test_a_threshold_below_every_value_leaves_an_empty_branch():
    assert count_table(flowers(), "E", Threshold("A", 0)).values.tolist() == [[8, 8], [0, 0]]
    assert score_splits(flowers(), "E", {"A": 0})["gain"].item() == 0


@pytest.mark.parametrize(
    ("table", "target", "test", "message"),
    [
        (flowers().iloc[:0], "E", "A", "no rows"),
        (flowers(), "E", Threshold("Z", 1), "no column 'Z'"),
        (flowers(), "class", "A", "no column 'class'"),
        (weather(), "play", Threshold("outlook", 1), "not numeric"),
        (penguins(), "species", "sex", "missing values"),
    ],
)
def test_bad_tables_say_what_to_change(table, target, test, message):
    with pytest.raises(ValueError, match=message):
        count_table(table, target, test)
