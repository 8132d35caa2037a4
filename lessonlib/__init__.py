"""k-nearest neighbours and decision trees, written to be read. Names load on first use."""

from lessonlib.lazy import lazy_names

_MODULES = {
    "impurity": "gini entropy weighted_gini weighted_entropy information_gain split_information"
    " gain_ratio chi_square",
    "splits": "Threshold count_table score_splits",
    "scaling": "normalise",
    "distance": "euclidean manhattan mixed_distance",
    "knn": "KNNClassifier KNNRegressor",
    "trees": "ID3 C45 C50 CART CARTRegressor CHAID",
    "datasets": "load_table",
}
__all__, __getattr__, __dir__ = lazy_names(__name__, _MODULES)
