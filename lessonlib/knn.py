"""k-nearest neighbours: store the training rows; to predict, let the k nearest vote.

Equal distances go to the earlier training row, and a tied vote to the first declared class.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lessonlib.estimator import Classifier, Estimator, Regressor, require
from lessonlib.knn_parts.search import Search
from lessonlib.knn_parts.space import TIE, Space

if TYPE_CHECKING:
    from lessonlib.knn_parts.neighbour_table import NeighbourTable


def vote_weights(distances: np.ndarray, weights: str) -> np.ndarray:
    """Each neighbour's say: 1, or 1/distance. An exact match then silences the rest.

    >>> vote_weights(np.array([[0.5, 2.0], [0.0, 2.0]]), "distance").tolist()
    [[2.0, 0.5], [1.0, 0.0]]
    """
    if weights == "uniform":
        return np.ones(distances.shape)
    exact = distances == 0
    return np.where(exact[:, :1], exact, 1 / np.where(exact, 1, distances))


def tally(classes: np.ndarray, say: np.ndarray, n_classes: int) -> np.ndarray:
    """Add up each query's votes, with a column for each class."""
    queries = len(classes)
    boxes = classes * queries + np.arange(queries)[:, None]  # one for each class and query
    return np.bincount(boxes.ravel(), say.ravel(), n_classes * queries).reshape(-1, queries).T


def winner(votes: np.ndarray) -> np.ndarray:
    """The first class with the most votes, overlooking rounding error."""
    return (votes >= votes.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)


class KNN(Estimator):
    """What classification and regression share: finding the neighbours."""

    def __init__(
        self,
        k: int = 3,
        metric: str = "euclidean",
        scaling: str = "minmax",
        weights: str = "uniform",
    ) -> None:
        """Choose how many neighbours have a say, and how they are found.

        metric: "euclidean" or "manhattan". A nominal attribute differs by 0 or 1 under both.
        scaling: "none", "max", "minmax" or "zscore", learnt from the training rows only.
        weights: "uniform" for one vote each, or "distance" for 1/distance.
        """
        self.k = k
        self.metric = metric
        self.scaling = scaling
        self.weights = weights

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the rows and their scale. A lazy learner does nothing more."""
        if self.weights not in ("uniform", "distance"):
            raise ValueError(f"weights must be 'uniform' or 'distance', not {self.weights!r}.")
        self.__dict__.pop("_search", None)  # a failed fit must not leave the old rows in use
        rows, self._targets = self._learn(X, y)
        check_k(self.k, len(rows))
        nominal = np.array([values is not None for values in self.columns_.categories])
        self._search = Search(Space(rows, nominal, self.metric, self.scaling))
        self._row_names = X.index if hasattr(X, "iloc") else range(len(rows))
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_search")

    def kneighbors(self, X: Any, k: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """For each row of X, its neighbours' distances and row numbers, nearest first."""
        queries = self._encode(X)
        k = self.k if k is None else k
        check_k(k, len(self._targets))
        return self._search.nearest(queries, int(k))

    def predict(self, X: Any) -> np.ndarray:
        return self._decide(self._totals(*self._voters(*self.kneighbors(X))))

    def predict_each_k(self, X: Any) -> Iterator[np.ndarray]:
        """The predictions for 1, 2, ... k neighbours, from one search and a running total."""
        targets, say = self._voters(*self.kneighbors(X))
        each = (self._totals(targets[:, i, None], say[:, i, None]) for i in range(self.k))
        return map(self._decide, accumulate(each))

    def _voters(self, distances: np.ndarray, neighbours: np.ndarray) -> tuple[Any, Any]:
        return self._targets[neighbours], vote_weights(distances, self.weights)

    def _totals(self, targets: np.ndarray, say: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _decide(self, totals: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def explain(self, row: Any) -> NeighbourTable:
        """The working for one new case: every distance, and the vote."""
        from lessonlib.knn_parts.neighbour_table import NeighbourTable

        query = self._encode_row(row)
        check_k(self.k, len(self._targets))
        distances, order = self._search.nearest(query[None], len(self._targets))
        voters, say = self._voters(distances[:, : self.k], order[:, : self.k])
        space, targets = self._search.space, self._targets[order[0]]
        return NeighbourTable(
            names=[self._row_names[number] for number in order[0]],
            attributes=self.columns_.names,
            differences=space.differences(query, space.rows[order[0]]),
            distances=distances[0],
            targets=targets,
            say=say[0],
            classes=getattr(self, "class_order_", None),
            prediction=self._decide(self._totals(voters, say)).tolist()[0],
        )


class KNNClassifier(Classifier, KNN):
    """Predict the commonest class among the k nearest rows.

    >>> model = KNNClassifier(k=3).fit([[1], [2], [3], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[2.4], [8]]).tolist()
    ['low', 'high']
    """

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the vote, in the order of `classes_`."""
        return self._probabilities(self._totals(*self._voters(*self.kneighbors(X))))

    def _totals(self, targets: np.ndarray, say: np.ndarray) -> np.ndarray:
        return tally(targets, say, len(self.class_order_))

    def _decide(self, totals: np.ndarray) -> np.ndarray:
        return self.class_order_[winner(totals)]


class KNNRegressor(Regressor, KNN):
    """Predict the mean value of the k nearest rows.

    >>> KNNRegressor(k=2).fit([[1], [2], [9]], [10, 20, 90]).predict([[0]]).tolist()
    [15.0]
    """

    def _totals(self, targets: np.ndarray, say: np.ndarray) -> np.ndarray:
        return np.array([(say * targets).sum(axis=1), say.sum(axis=1)])

    def _decide(self, totals: np.ndarray) -> np.ndarray:
        weighted_sum, total_say = totals
        return weighted_sum / total_say


def check_k(k: Any, rows: int) -> None:
    require("k", k, Integral, 1)
    if k > rows:
        raise ValueError(
            f"k = {k} is more than the number of training rows (n_samples = {rows})."
            f" Choose k from 1 to {rows}."
        )
