"""Tables and targets as people really give them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from lessonlib import (
    C45,
    CART,
    CHAID,
    ID3,
    CARTRegressor,
    KNNClassifier,
    KNNRegressor,
    datasets,
    manhattan,
)
from lessonlib.evaluation import depth_curve, k_curve

DAYS = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05", "2024-01-06"])
X, Y = [[1], [2], [8], [9]], ["a", "a", "b", "b"]


@pytest.mark.parametrize("days", [DAYS, DAYS.date, DAYS.to_pydatetime(), DAYS.tz_localize("UTC")])
def test_dates_are_cut_and_shown_as_dates(days):
    table = pd.DataFrame({"day": days})
    for rows, name in (table, "day"), (table.astype(object).to_numpy().tolist(), "x0"):
        tree = CART().fit(rows, Y)
        assert tree.rules()[0].conditions == (f"{name} ≤ 2024-01-03 12:00",)
        assert tree.explain([days[3]]).steps[0][0] == f"{name} is 2024-01-06"
    assert str(C45().fit(table, Y).root_.split) == "day ≤ 2024-01-02"
    assert ID3().fit(table, Y).rules()[0].conditions == ("day = 2024-01-01",)
    assert CHAID(alpha_split=1).fit(table, Y).rules()[0].conditions == ("day ≤ 2024-01-02",)


@pytest.mark.parametrize(
    ("fitted", "given"), [(["1", "2"], [1, 2]), ([True, False], ["True", "False"])]
)
def test_a_column_that_changed_type_is_not_taken_for_unseen_categories(fitted, given):
    tree = CART().fit({"code": fitted}, ["a", "b"])
    with pytest.raises(ValueError, match="'code' held values such as .* same type"):
        tree.predict({"code": given})


@pytest.mark.parametrize("model", [KNNClassifier(1), C45(), CART(), CHAID(alpha_split=1), ID3()])
def test_text_may_turn_up_in_a_column_that_was_empty_in_training(model):
    model.fit([[*row, None] for row in X], Y)
    assert model.predict([[1, "new"], [9, "new"]]).tolist() == ["a", "b"]


def test_a_list_of_series_is_matched_by_name():
    tree = CART().fit({"p": [0, 1], "q": [1, 0]}, ["a", "b"])
    assert tree.predict([pd.Series({"q": 0, "p": 1})]).tolist() == ["b"]


def test_a_one_column_frame_of_labels_keeps_its_declared_order():
    y = pd.DataFrame({"y": pd.Categorical(["a", "b"], ["b", "a"])})
    assert CART().fit([[0], [0]], y).predict([[0]]).tolist() == ["b"]


@pytest.mark.parametrize("y", [pd.cut([1, 2, 8, 9], 2), pd.Series([0, 0, 1, 1], dtype=object)])
def test_any_labels_that_fit_can_be_scored(y):
    tree = CART().fit(X, y)
    assert tree.score([[1], [9], [9], [9]], y) == 0.75
    assert depth_curve(tree, X, y, [1], folds=2)["validation"].tolist() == [1]


@pytest.mark.parametrize("unit", [1e-300, 1e300])
@pytest.mark.parametrize("scaling", ["minmax", "zscore"])
@pytest.mark.filterwarnings("error")
def test_scaling_makes_any_unit_alike(unit, scaling):
    model = KNNClassifier(1, scaling=scaling).fit(np.array([[1], [3]]) * unit, ["a", "b"])
    distances, rows = model.kneighbors([[4 * unit]])
    assert (distances.item(), rows.item()) == (pytest.approx(1 if scaling == "zscore" else 0.5), 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CART().fit(X, "play"), r"table\['play'\]"),
        (lambda: CART().fit(X, pd.Series([0.5, 1, 2, 3], dtype=object)), "Use a regressor"),
        (lambda: CARTRegressor().fit(X, DAYS), "dates or durations"),
        (lambda: KNNRegressor().fit(X, DAYS - DAYS[0]), "dates or durations"),
        (lambda: CART().fit(X, Y).score(X, [0, 0, 1, 1]), "same type as in fit"),
        (lambda: CART().fit(X, Y).pruned(depth=1), "cut back by max_depth.*not.*'depth'"),
        (lambda: k_curve(KNNClassifier, X, Y), "with the brackets"),
        (lambda: depth_curve(CART(), X, Y, [1, "2"]), "max_depth must be a whole number"),
    ],
)
def test_slips_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("model", [KNNClassifier(), C45(), CART(), CHAID()], ids=repr)
def test_a_polars_table_is_matched_by_name_and_gives_what_pandas_gives(model):
    table = datasets.penguins().astype({"island": object, "sex": object, "species": object})
    frame = pl.DataFrame(table.astype(object).where(table.notna(), None).to_dict("list"))
    X, shuffled = table.iloc[:, :-1], frame.select(frame.columns[-2::-1])
    expected = model.fit(X, table["species"]).predict(X).tolist()
    assert model.predict(shuffled).tolist() == expected
    model.fit(frame.drop("species"), frame["species"])
    assert model.predict(shuffled).tolist() == model.predict(X).tolist() == expected
    assert model.explain(shuffled[200]).prediction == expected[200]
    assert model.feature_names_in_.tolist() == list(X)
    with pytest.raises(ValueError, match="Add the missing 'sex'"):
        model.predict(shuffled.drop("sex"))


@pytest.mark.parametrize("kind, first", [(pl.Enum(["b", "a"]), "b"), (pl.Categorical, "a")])
def test_a_polars_enum_declares_an_order(kind, first):
    labels = pl.DataFrame({"y": pl.Series(["b", "a"], dtype=kind)})
    for y in labels, labels["y"]:
        assert CART().fit([[0], [0]], y).predict([[0]]).tolist() == [first]
    assert ID3().fit(labels, [0, 1]).rules()[0].conditions == (f"y = {first}",)


def test_polars_dates_and_cases():
    table = pl.DataFrame({"day": list(DAYS.date)})
    assert CART().fit(table, Y).rules()[0].conditions == ("day ≤ 2024-01-03 12:00",)
    assert manhattan(pl.DataFrame({"p": 1, "q": 5}), pl.DataFrame({"q": 7, "p": 2})) == 3
