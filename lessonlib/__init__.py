"""k-nearest neighbours and decision trees, written to be read.

Each name is imported on first use, so `gini` does not wait for scikit-learn to load.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "impurity": (
        "gini entropy weighted_gini weighted_entropy information_gain split_information"
        " gain_ratio chi_square"
    ),
    "splits": "Threshold count_table score_splits",
    "scaling": "normalise",
    "distance": "euclidean manhattan mixed_distance",
    "knn": "KNNClassifier KNNRegressor",
    "trees": "ID3 C45 C50 CART CARTRegressor CHAID",
    "datasets": "load_table",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'lessonlib' has no attribute {name!r}")
    return getattr(import_module(f"lessonlib.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
