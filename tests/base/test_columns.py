import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lessonlib import KNNClassifier, KNNRegressor
from lessonlib.base.columns import Columns

TABLE = pd.DataFrame(
    {
        "count": pd.array([2, None]),
        "text": ["b", "a"],
        "flag": [True, False],
        "size": pd.Categorical(["large", None], ["small", "medium", "large"]),
        "day": pd.to_datetime(["1970-01-02", None]),
        "price": [Decimal("1.5"), None],
    }
)
ENCODED = [[2, 1, 1, 2, 86400, 1.5], [np.nan, 0, 0, np.nan, np.nan, np.nan]]


def categories(columns):
    return [None if a.is_numeric else a.categories for a in columns.attributes]


def test_every_kind_of_column():
    columns = Columns(TABLE)
    sizes = ("small", "medium", "large")
    assert categories(columns) == [None, ("a", "b"), (False, True), sizes, None, None]
    np.testing.assert_array_equal(columns.encode(TABLE), ENCODED)


def test_columns_and_categories_are_matched_by_name_not_position():
    other = TABLE.iloc[:, ::-1].assign(size=pd.Categorical(["large", None], ["large", "huge"]))
    np.testing.assert_array_equal(Columns(TABLE).encode(other), ENCODED)


@pytest.mark.parametrize("i", [0, 1])
def test_a_row_in_any_form(i):
    row = TABLE.iloc[i]
    for form in (row, row[::-1], dict(row), list(row), TABLE.iloc[[i]]):
        np.testing.assert_array_equal(Columns(TABLE).encode_row(form), [ENCODED[i]])


def test_numbers_that_numpy_turned_into_text_are_numeric():
    assert categories(Columns(np.array([[35, "Yes"], [22, "No"]]))) == [None, ("No", "Yes")]


@pytest.mark.parametrize(
    "X, message",
    [
        ([], "no rows"),
        (TABLE[:0], "no rows"),
        ([[1, 2], [3]], "same length"),
        ([[1], ["?"]], r"mixes numbers such as 1 with '\?'"),
        (TABLE[["text", "text"]], "Two columns are called 'text'"),
    ],
)
def test_a_bad_training_table(X, message):
    with pytest.raises(ValueError, match=message):
        Columns(X)


@pytest.mark.parametrize(
    "X, message",
    [
        (TABLE.rename(columns={"text": "txt"}), "missing 'text'. Drop the extra 'txt'"),
        ([[1, 2]], "expecting 6 features"),
        (TABLE.assign(count=["2", "many"]), "'count' must hold numbers.*'many'"),
        (TABLE.assign(price=np.inf), "'price' holds infinity"),
        (TABLE, "Give one row, not 2"),
    ],
)
def test_a_bad_query(X, message):
    with pytest.raises(ValueError, match=message):
        Columns(TABLE).encode_row(X)


@pytest.mark.parametrize(
    "model, y, message",
    [
        (KNNClassifier, ["a"], "2 rows but y has 1"),
        (KNNClassifier, ["a", None], "missing value, first at row 1"),
        (KNNClassifier, ["a", np.nan], "missing value, first at row 1"),
        (KNNClassifier, [0.5, 1], "Use a regressor"),
        (KNNRegressor, ["a", "b"], "use a classifier"),
    ],
)
def test_a_bad_target(model, y, message):
    with pytest.raises(ValueError, match=message):
        model(k=1).fit([[0], [1]], y)


def test_the_light_modules_load_no_heavy_library():
    code = (
        "import sys, lessonlib.distance, lessonlib.trees.node, lessonlib.datasets.spreadsheet;"
        "print([name for name in ('pandas', 'scipy', 'sklearn') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
