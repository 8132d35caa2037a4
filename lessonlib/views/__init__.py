"""Figures, tables and explorers. Each name is imported on first use."""

from lessonlib.lazy import lazy_names

_MODULES = {
    "explorer": "Explorer",
    "source": "show_source",
    "style": "Picture",
    "tree": "draw_tree",
    # The explorers, in the order of the lessons.
    "knn_explorers.distances": "DistanceExplorer",
    "knn_explorers.neighbours": "NeighbourExplorer",
    "knn_explorers.scalings": "UnitExplorer ScalingExplorer FlipExplorer",
    "knn_explorers.nominal": "CodingExplorer MethodTwoExplorer",
    "knn_explorers.noise": "NoiseExplorer",
    "knn_explorers.knn_regression": "KNNRegressionExplorer",
    "knn_explorers.query_cost": "QueryCostExplorer",
    "tree_explorers.following": "FollowRow GrowthSteps",
    "tree_explorers.impurity": "ImpurityExplorer",
    "tree_explorers.threshold": "ThresholdExplorer",
    "tree_explorers.growing": "GrowTree",
    "tree_explorers.audit": "GainAudit",
    "tree_explorers.quinlan": "IdColumn MissingValues",
    "tree_explorers.boosting": "Boosting",
    "tree_explorers.regression_tree": "RegressionTree",
    "tree_explorers.chaid": "ChiSquareExplorer MergeSteps",
    "tree_explorers.pruning": "Overfitting StopOrPrune PruningPath",
    "tree_explorers.contest": "Boundaries UselessColumns",
}
__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULES)
