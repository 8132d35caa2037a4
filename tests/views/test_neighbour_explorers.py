"""What the k-NN explorers state, and what the lessons tell students that they will find.

Expected values are the lecture's figures recomputed, hand arithmetic, or scikit-learn's.
"""

import re

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from lessonlib import views
from lessonlib.views.knn_explorers import knn_regression, neighbours, noise
from lessonlib.views.knn_explorers.customers import CODES, VALUES
from tests.views.driving import press


def at(kind, **values):
    explorer = kind()
    explorer.set(**values)
    return explorer


def rows(explorer):
    """The panel's table, as the cells of each row by its name."""
    found = {}
    for row in re.findall(r"<tr.*?</tr>", explorer.panel.value)[1:]:
        name, *cells = (re.sub("<.*?>", "", cell) for cell in re.findall("<td>(.*?)</td>", row))
        found[name.split("&nbsp;")[1]] = cells
    return found


def column(explorer, index):
    return {name: float(cells[index].replace(",", "")) for name, cells in rows(explorer).items()}


def prediction(explorer):
    return re.search(r"The prediction is (\w+)", explorer.sentence)[1]


@pytest.mark.parametrize(("x", "y", "straight", "grid"), [(3, 3, 4.24, 6), (-5, 0, 5, 5)])
def test_the_two_distances(x, y, straight, grid):
    sentence = at(views.DistanceExplorer, x=x, y=y).sentence
    assert sentence.startswith(f"Q is {straight} from P in a straight line, and {grid} along")
    assert ("agree" in sentence) == (straight == grid)


def test_david_starts_with_the_lectures_distances_and_vote():
    explorer = views.NeighbourExplorer()
    expected = {"Rachel": 15, "John": 15.17, "Nellie": 15.75, "Tom": 122, "Hannah": 152.24}
    assert list(column(explorer, 0).items()) == list(expected.items())
    assert explorer.sentence.startswith("Nearest: Rachel, John and Nellie.")
    assert prediction(explorer) == "Yes"


@pytest.mark.parametrize(
    ("values", "expected"), [({"income": 120}, "Yes"), ({"income": 125}, "No"), ({"k": 5}, "No")]
)
def test_what_changes_davids_vote(values, expected):
    assert prediction(at(views.NeighbourExplorer, **values)) == expected


@pytest.mark.parametrize("k", [1, 3])
def test_the_shading_is_the_prediction_at_each_place(k):
    cases = [[age, income, 6] for income, age in neighbours.MESH.reshape(-1, 2)]
    expected = KNeighborsClassifier(k).fit(VALUES, CODES).predict(cases)
    assert (neighbours._votes_on_the_map(k, 6) == expected).all()


def test_the_unit_decides_which_column_takes_over():
    explorer = at(views.UnitExplorer, unit=1)
    assert rows(explorer)["John"] == ["15,000.000", "100.0%"]
    assert "for 4 of the 5" in explorer.sentence
    assert "Nearest: Rachel" in explorer.sentence
    explorer.set(unit=1_000_000)
    assert rows(explorer)["John"] == ["2.236", "0.0%"]  # √(2² + 0.015² + 1²)
    assert "Nearest: John" in explorer.sentence


@pytest.mark.parametrize("scaling", ["max", "minmax", "zscore"])
def test_scaling_removes_the_unit(scaling):
    explorer = at(views.UnitExplorer, unit=1, scaling=scaling)
    in_dollars = rows(explorer)
    explorer.set(unit=1_000_000)
    assert rows(explorer) == in_dollars


def test_min_max_makes_john_the_nearest():
    explorer = at(views.ScalingExplorer, scaling="max", k=1)
    assert rows(explorer)["John"] == ["0.556", "0.175", "0.750", "0.263"]
    assert prediction(explorer) == "Yes"
    explorer.set(scaling="minmax")
    assert rows(explorer)["John"] == ["0.317", "0.000", "0.667", "0.349"]
    assert prediction(explorer) == "No"


def test_an_older_david_flips_the_vote():
    explorer = views.FlipExplorer()
    assert explorer.sentence == "At k = 3, all four columns say Yes."
    assert rows(explorer)["Nellie"][:3] == ["15.75", "0.54", "0.73"]
    explorer.set(age=55)
    assert explorer.sentence == (
        "At k = 3, the vote flips: Yes with raw values; No with ÷ max, min-max and z-score."
    )
    explorer.set(age=37, k=2)  # John and Rachel, under every scaling
    assert "all four columns say No. A tied vote goes to No" in explorer.sentence


@pytest.mark.parametrize(
    ("order", "nearest", "expected"),
    [
        (("green", "purple", "yellow"), {"A": 0.5, "D": 1.118, "C": 1.414}, "No"),
        (("green", "yellow", "purple"), {"A": 0.5, "G": 1, "H": 1.803}, "Yes"),
        ((), {"A": 0.5, "G": 1, "D": 1.118}, "Yes"),
    ],
)
def test_renumbering_the_colours_changes_the_neighbours(order, nearest, expected):
    explorer = at(views.CodingExplorer, order=order)
    assert list(column(explorer, -1).items())[:3] == list(nearest.items())
    assert prediction(explorer) == expected


def test_the_married_term_flips_the_vote():
    explorer = at(views.MethodTwoExplorer, cards=True)
    assert prediction(explorer) == "Yes"
    explorer.set(married=True)
    expected = {"John": 0.325, "Tom": 0.85, "Rachel": 1, "Nellie": 1.55, "Hannah": 2}
    assert column(explorer, -1) == expected
    assert prediction(explorer) == "No"


def test_with_no_terms_nothing_is_predicted():
    assert "nobody is nearest" in at(views.MethodTwoExplorer, income=False).sentence


def test_the_accuracies_are_scikit_learns():
    explorer = at(views.NoiseExplorer, k=7, noise=20)
    X, y = noise.made_up_rows(20)
    assert (y != noise.made_up_rows(0)[1]).sum() == 60
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_validate(KNeighborsClassifier(7), X, y, cv=folds, return_train_score=True)
    assert f"{scores['train_score'].mean():.1%} of its training rows" in explorer.sentence
    assert f"{scores['test_score'].mean():.1%} of hidden rows" in explorer.sentence


def test_more_noise_needs_more_voters():
    explorer, peaks = views.NoiseExplorer(), []
    for percent in (0, 10, 20, 30):
        explorer.set(noise=percent)
        peaks.append(int(re.search(r"peaks at k = (\d+)", explorer.sentence)[1]))
    assert peaks[0] == 1
    assert (np.diff(peaks) > 0).all()


@pytest.mark.parametrize("k", [1, 3, 6, 20])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_predicted_hires_are_scikit_learns(k, weights):
    explorer = at(views.KNNRegressionExplorer, degrees=22, k=k, weighted=weights == "distance")
    model = KNeighborsRegressor(k, weights=weights)
    expected = model.fit(knn_regression.DEGREES[:, None], knn_regression.HIRES).predict([[22]])[0]
    stated = re.findall(r"\d+(?:\.\d+)?", explorer.sentence)[-1]
    assert float(stated) == pytest.approx(expected, abs=0.051)


def test_storage_is_eight_bytes_a_number_and_a_timing_belongs_to_its_table():
    explorer = at(views.QueryCostExplorer, rows=10_000, width=16)
    assert "take 1,280 kB, and every query works out 160,000 differences" in explorer.sentence
    assert "took" not in explorer.sentence
    press(explorer.buttons["Time a query"])
    assert "One query took" in explorer.sentence
    explorer.set(width=4)
    assert "took" not in explorer.sentence
