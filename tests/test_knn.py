import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from lessonlib import KNNClassifier, KNNRegressor
from lessonlib.datasets import customers, david, penguins

NUMERIC, METHOD_2 = ["age", "income", "cards"], ["married", "income", "cards"]
SLIDES = [
    (NUMERIC, "euclidean", "none", [15.165751, 15, 152.239942, 122.004098, 15.748016], "Yes"),
    (NUMERIC, "euclidean", "max", [0.262931, 0.238095, 0.891807, 0.737865, 0.537384], "Yes"),
    (NUMERIC, "euclidean", "minmax", [0.348934, 0.365854, 1.157454, 0.963307, 0.730603], "Yes"),
    (METHOD_2, "manhattan", "max", [0.325, 1.0, 2.0, 0.85, 1.55], "No"),
]


def lecture(columns=NUMERIC, **settings):
    return KNNClassifier(**settings).fit(customers()[columns], customers()["response"])


@pytest.mark.parametrize("columns, metric, scaling, distances, vote", SLIDES)
def test_the_lectures_distances_and_votes(columns, metric, scaling, distances, vote):
    model, new = lecture(columns, metric=metric, scaling=scaling), david()[columns]
    working = model.explain(new)
    in_slide_order = working.table.loc[customers().index, "distance"]
    assert in_slide_order.tolist() == pytest.approx(distances, abs=5e-7)
    assert working.prediction == model.predict(new)[0] == vote
    assert model.set_params(k=5).predict(new)[0] == "No"


def test_min_max_makes_john_the_nearest():
    assert lecture(k=1, scaling="max").explain([37, 50, 2]).neighbours == ["Rachel"]
    assert lecture(k=1).explain([37, 50, 2]).neighbours == ["John"]
    assert lecture(k=1).predict([[37, 50, 2]]).tolist() == ["No"]


def test_the_working_shows_differences_and_votes():
    model = lecture(METHOD_2, metric="manhattan", scaling="max")
    working = model.explain({"cards": 2, "income": 50, "married": "Yes"})
    assert working.table.loc["John"].tolist() == pytest.approx([0, 0.075, 0.25, 0.325, "No", 1])
    assert working.table["vote"].tolist() == [1, 1, 1, 0, 0]
    assert working.votes == {"No": 2, "Yes": 1}
    assert "the votes are No: 2, Yes: 1. The prediction is No." in repr(working)


def test_the_working_of_a_weighted_mean():
    model = KNNRegressor(2, scaling="none", weights="distance").fit([[1], [4], [9]], [10, 20, 90])
    assert "(1 × 10 + 0.25 × 20)/1.25 = 12." in model.explain([0]).summary


def test_labels_stay_text_and_long_tables_are_cut():
    X = pd.DataFrame({"<i>": range(100)}, index=["<u>"] * 100)
    html = KNNClassifier().fit(X, ["<script>"] * 100).explain([0])._repr_html_()
    assert not any(tag in html for tag in ("<script>", "<i>", "<u>"))
    assert "&lt;script&gt;" in html and "not shown: 90" in html


@pytest.mark.parametrize("rows", [[[0.1], [0.3]], [[0.3], [0.1]]])
def test_equal_distances_go_to_the_earlier_row_despite_rounding(rows):
    working = KNNClassifier(1).fit(rows, ["z", "a"]).explain([0.2])
    assert working.prediction == "z"
    assert "earlier training row" in working.summary


def test_a_small_difference_beside_a_large_one_is_no_tie():
    model = KNNClassifier(1, scaling="none").fit([[37, 215_000], [36, 215_000]], ["far", "near"])
    assert model.predict([[35, 95_000]]).tolist() == ["near"]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_a_tied_vote_goes_to_the_first_declared_class(weights):
    X, labels, model = [[0.1], [0.3]], ["yes", "no"], KNNClassifier(2, weights=weights)
    assert model.fit(X, labels).predict([[0.2]]).tolist() == ["no"]
    model.fit(X, pd.Categorical(labels, ["maybe", "yes", "no"]))
    assert model.predict([[0.2]]).tolist() == ["yes"]
    assert "first declared" in model.explain([0.2]).summary


def test_probabilities_follow_sorted_classes_whatever_the_declared_order():
    y = pd.Categorical(["yes", "yes", "no"], ["maybe", "yes", "no"])
    model = KNNClassifier().fit([[1], [2], [3]], y)
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.predict_proba([[0]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_missing_unseen_and_constant_values():
    X = pd.DataFrame({"size": [0, 10, None], "colour": ["red", None, "blue"], "legs": 4})
    model = KNNClassifier(metric="manhattan").fit(X, list("abc"))

    def distances(row):
        return model.explain(row).table.sort_index()["distance"].tolist()

    assert distances([3, "red", 4]) == pytest.approx([0.3, 0.7 + 1, 0.7 + 1])
    assert distances([None, None, None]) == [2, 2, 2]
    assert distances([0, "green", 4]) == [1, 2, 2]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(
    "scaling, scaler",
    [("none", None), ("max", MaxAbsScaler), ("minmax", MinMaxScaler), ("zscore", StandardScaler)],
)
def test_agrees_with_scikit_learn(scaling, scaler, metric, weights):
    random = np.random.default_rng(0)
    X, Q = random.normal(size=(2, 200, 4)) * [1, 10, 100, 0.1]
    y, Q = random.integers(3, size=200), np.vstack([Q, X[:5]])
    for ours, theirs, method in [
        (KNNClassifier, KNeighborsClassifier, "predict"),
        (KNNClassifier, KNeighborsClassifier, "predict_proba"),
        (KNNRegressor, KNeighborsRegressor, "predict"),
    ]:
        peer = make_pipeline(scaler and scaler(), theirs(4, metric=metric, weights=weights))
        expected = getattr(peer.fit(X, y), method)(Q)
        model = ours(4, metric, scaling, weights).fit(X, y)
        np.testing.assert_allclose(getattr(model, method)(Q), expected)


@parametrize_with_checks([KNNClassifier(), KNNRegressor()])
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def test_model_selection_on_a_mixed_table():
    X, y = penguins().iloc[:, :-1], penguins()["species"]
    search = GridSearchCV(make_pipeline(KNNClassifier()), {"knnclassifier__k": [1, 200]}, cv=3)
    assert search.fit(X, y).best_params_ == {"knnclassifier__k": 1}
    assert cross_val_score(KNNClassifier(), X, y).mean() > 0.95
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


def test_changing_the_array_after_fit_changes_nothing():
    X = np.array([[0.0], [1.0]])
    model = KNNClassifier(1).fit(X, ["a", "b"])
    X[:] = X[::-1]
    assert model.predict([[0]]).tolist() == ["a"]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"k": 6}, "Choose k from 1 to 5"),
        ({"k": 0}, "1 or more"),
        ({"k": 2.5}, "whole number"),
        ({"metric": "cosine"}, "'euclidean' or 'manhattan'"),
        ({"scaling": "min-max"}, "none, max, minmax, zscore"),
        ({"weights": "near"}, "'uniform' or 'distance'"),
    ],
)
def test_a_bad_setting_says_what_to_change(settings, message):
    with pytest.raises(ValueError, match=message):
        lecture(**settings)


def test_a_bad_query_says_what_to_change():
    with pytest.raises(ValueError, match="Drop the extra 'married'"):
        lecture().predict(david())
    with pytest.raises(ValueError, match="larger unit"):
        lecture().predict([[1e200, 1, 1]])
    with pytest.raises(NotFittedError, match="Call fit"):
        KNNClassifier().explain([1])


def test_a_failed_fit_leaves_no_half_model():
    model = lecture()
    with pytest.raises(ValueError, match="Choose k"):
        model.fit([[1, 2, 3]], ["other"])
    with pytest.raises(NotFittedError):
        model.predict([[37, 50, 2]])
