import pytest

from lessonlib import datasets


@pytest.mark.parametrize(
    "name, shape, missing, classes",
    [
        ("customers", (5, 5), 0, {"No": 3, "Yes": 2}),
        ("flowers", (16, 5), 0, {"Positive": 8, "Negative": 8}),
        ("iris", (150, 5), 0, {"setosa": 50, "versicolor": 50, "virginica": 50}),
        ("penguins", (344, 7), 19, {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}),
        ("weather", (14, 5), 0, {"yes": 9, "no": 5}),
        ("weather_numeric", (14, 5), 0, {"yes": 9, "no": 5}),
        ("vote", (435, 17), 392, {"democrat": 267, "republican": 168}),
    ],
)
def test_the_target_is_last_with_its_classes_in_declared_order(name, shape, missing, classes):
    table = getattr(datasets, name)()
    assert (table.shape, table.isna().sum().sum()) == (shape, missing)
    assert list(table.iloc[:, -1].value_counts(sort=False).items()) == list(classes.items())


def test_cpu_is_all_numbers():
    assert datasets.cpu().select_dtypes("number").shape == (209, 7)


def test_the_flower_thresholds_give_the_lectures_counts():
    table, thresholds = datasets.flowers(), datasets.FLOWER_THRESHOLDS
    counts = [table["E"][table[c] >= t].value_counts(sort=False) for c, t in thresholds.items()]
    assert [list(pair) for pair in counts] == [[5, 7], [8, 4], [0, 6], [0, 5]]
