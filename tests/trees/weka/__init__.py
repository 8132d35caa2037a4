"""Weka's example data, and what Weka and R made of it. See CREDITS.md."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
CV_ACCURACY = pd.read_csv(HERE / "cv_accuracy.csv", index_col="dataset")
NAMES = list(CV_ACCURACY.index)


def expected(name, algorithm="j48"):
    """Weka's stored result: `tree`, `leaves`, `predictions` and so on."""
    return json.loads((HERE / f"{name}.{algorithm}.json").read_text(encoding="utf-8"))


def load(name):
    """A data set as (X, y), with nominal values in Weka's declared order."""
    declared = {} if name == "cpu" else expected(name)["categories"]
    table = pd.read_csv(
        HERE / f"{name}.csv",
        dtype={column: pd.CategoricalDtype(values) for column, values in declared.items()},
        keep_default_na=False,
        na_values=[""],
    )
    return table.iloc[:, :-1], table.iloc[:, -1]


def cv_accuracy(model, X, y):
    """Accuracy over the ten folds that CV_ACCURACY used."""
    fold = np.arange(len(y)) % 10
    correct = 0
    for i in range(10):
        model.fit(X[fold != i], y[fold != i])
        correct += np.sum(model.predict(X[fold == i]) == y[fold == i].to_numpy())
    return correct / len(y)
