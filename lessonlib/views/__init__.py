"""Figures, tables and explorers. Each name is imported on first use."""

from importlib import import_module
from typing import Any

_MODULES = {
    "explorer": "Explorer",
    "source": "show_source",
    "style": "Picture",
    "tree": "draw_tree",
    # The explorers, in the order of the lessons.
    "distances": "DistanceExplorer",
    "neighbours": "NeighbourExplorer",
    "scalings": "UnitExplorer ScalingExplorer FlipExplorer",
    "nominal": "CodingExplorer MethodTwoExplorer",
    "noise": "NoiseExplorer",
    "knn_regression": "KNNRegressionExplorer",
    "query_cost": "QueryCostExplorer",
    "following": "FollowRow GrowthSteps",
    "impurity": "ImpurityExplorer",
    "threshold": "ThresholdExplorer",
    "growing": "GrowTree",
    "audit": "GainAudit",
    "quinlan": "IdColumn MissingValues",
    "boosting": "Boosting",
    "regression_tree": "RegressionTree",
    "chaid": "ChiSquareExplorer MergeSteps",
    "pruning": "Overfitting StopOrPrune PruningPath",
    "contest": "Boundaries UselessColumns",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'lessonlib.views' has no attribute {name!r}")
    return getattr(import_module(f"lessonlib.views.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
