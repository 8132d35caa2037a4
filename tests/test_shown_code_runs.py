"""The code that the lessons show is the code that the estimators run, and there is little of it."""

import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone, is_classifier

import lessonlib
from lessonlib import (
    C45,
    C50,
    CART,
    CHAID,
    ID3,
    CARTRegressor,
    KNNClassifier,
    KNNRegressor,
    datasets,
    distance,
    impurity,
)

PACKAGE = Path(lessonlib.__file__).parent


def backwards(formula):
    return lambda *args, **options: 1 / (1 + formula(*args, **options))


def never_significant(formula):
    return lambda split: (test := formula(split))._replace(p_value=test.p_value * 0 + 1)


@pytest.mark.parametrize(
    "module, name, broken, model",
    [
        (impurity, "gini", backwards, CART()),
        (impurity, "weighted_mean", backwards, CARTRegressor(max_depth=3)),
        *[(impurity, "entropy", backwards, m) for m in (CART("entropy"), ID3(), C45(), C50())],
        (impurity, "chi_square", never_significant, CHAID()),
        (impurity, "pearson_sum", backwards, CHAID()),
        (distance, "euclidean", backwards, KNNClassifier()),
        (distance, "manhattan", backwards, KNNRegressor(metric="manhattan")),
        (distance, "difference", backwards, KNNClassifier()),
    ],
)
@pytest.mark.parametrize("rows", [60, 600])  # k-NN measures every row of one, and shortlists in one
def test_breaking_a_formula_changes_the_estimators(module, name, broken, model, rows, monkeypatch):
    X = np.random.default_rng(0).integers(4, size=(rows, 6))
    y = (X[:, 2] > 1) * (1 + (X[:, 4] > 1))
    new = X[: rows // 6] + 0.3
    before = clone(model).fit(X, y).predict(new), getattr(clone(model).fit(X, y), "text", str)()
    monkeypatch.setattr(module, name, broken(getattr(module, name)))
    model = clone(model).fit(X, y)
    assert (model.predict(new) != before[0]).any() or getattr(model, "text", str)() != before[1]


@pytest.mark.parametrize(
    "model",
    [
        KNNClassifier(),
        KNNRegressor(scaling="zscore", weights="distance"),
        ID3({"body_mass_g": 4000}),
        C45(),
        C50(),
        C50(3, rule_set=True, winnow=True, costs={("Adelie", "Gentoo"): 3}),
        CART(ccp_alpha="cv", cv=2),
        CARTRegressor(ccp_alpha=0.01),
        CHAID(),
    ],
    ids=repr,
)
def test_fitting_and_predicting_enter_at_most_nine_files(model):
    table, entered = datasets.penguins(), set()
    X, y = table.iloc[:, :-1], table["species"]
    y = y if is_classifier(model) else y.cat.codes
    sys.setprofile(lambda frame, *_: entered.add(frame.f_code.co_filename))
    try:
        model.fit(X, y).predict(X)
    finally:
        sys.setprofile(None)
    ours = sorted(Path(name).name for name in entered if Path(name).is_relative_to(PACKAGE))
    assert "impurity.py" in ours and len(ours) <= 9, ours
