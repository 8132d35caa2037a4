"""k-nearest neighbours: store the training rows. To predict, measure, sort and vote.

Equal distances go to the earlier training row, and a tied vote to the first declared class.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lessonlib import distance
from lessonlib.base.columns import column_statistics
from lessonlib.base.estimator import Classifier, Estimator, Regressor, check_settings, winner
from lessonlib.base.index import Neighbours, Space, nearest_first, search
from lessonlib.base.neighbour_table import NeighbourTable
from lessonlib.scaling import origin_and_unit


def vote_weights(distances: np.ndarray, weights: str) -> np.ndarray:
    """Each neighbour's weight: 1, or 1/distance. An exact match then silences the rest."""
    if weights == "uniform":
        return np.ones(distances.shape)
    exact = distances == 0
    return np.where(exact[:, :1], exact, 1 / np.where(exact, 1, distances))


@dataclass(repr=False, eq=False)
class KNN(Estimator):
    """What classification and regression share. Each says how the neighbours `_decide`."""

    k: int = 3
    metric: str = "euclidean"  # or "manhattan"; a nominal attribute differs by 0 or 1 under both
    scaling: str = "minmax"  # or "none", "max" or "zscore"; it is learnt from the training rows
    weights: str = "uniform"  # one vote each, or "distance" for 1/distance
    _nested = ("k",)

    def _fit(self, X: np.ndarray, y: np.ndarray, row_names: Any) -> None:
        """Remember the rows and their scale. A lazy learner does nothing more."""
        check_k(self.k, len(X))
        low, high, *moments = column_statistics(X, moments=self.scaling == "zscore")
        _, unit = origin_and_unit(self.scaling, low, high, *moments)
        nominal = np.array([not a.is_numeric for a in self.columns_.attributes])
        self._space = Space(np.array(X, order="C"), nominal, low, high, unit, self.metric)
        self._targets, self._row_names = y, row_names

    def _nearest(self, queries: np.ndarray, k: int, candidates: np.ndarray) -> Neighbours:
        """Measure and sort. The candidates are all the rows or, in a large table, a shortlist."""
        measure, rows = getattr(distance, self._space.metric), self._space.rows.take(candidates, 0)
        distances = measure(queries[:, np.newaxis], rows, self._differences)
        return nearest_first(distances, candidates, k, self._space)

    def _differences(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Attribute by attribute, after scaling. A missing number is as far away as it could be."""
        _, nominal, low, high, unit, _ = self._space
        gaps = distance.difference(a, b)
        if (missing := np.isnan(gaps)).any():
            known = np.fmax(a, b)  # NaN only if both are missing
            farthest = np.where(np.isnan(known), high - low, np.maximum(known - low, high - known))
            gaps = np.where(missing, farthest, gaps)
        gaps /= unit  # subtracting before scaling keeps timestamps exact
        if nominal.any():
            gaps[..., nominal] = distance.difference(a[..., nominal], b[..., nominal], nominal=True)
        return gaps

    def _neighbours(self, X: np.ndarray, k: Any) -> Neighbours:
        check_k(k, len(self._targets))
        return search(self._space, X, int(k), self._nearest)

    def _voters(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each query, the targets and the weights of its k nearest rows."""
        distances, rows = self._neighbours(X, self.k)
        return self._targets[rows], vote_weights(distances, self.weights)

    def _predict(self, X: np.ndarray) -> np.ndarray:
        return self._decide(*self._voters(X))

    def kneighbors(self, X: Any, k: int | None = None) -> Neighbours:
        """For each row of X, its neighbours' distances and row numbers, nearest first."""
        return self._neighbours(self._encode(X), self.k if k is None else k)

    def predict_along(self, X: Any, setting: str, ks: list[int]) -> list[np.ndarray]:
        """The predictions for each k, from one search: the 3 nearest are the first 3 of the 15."""
        targets, weights = self._voters(self._encode(X))
        return [self._decide(targets[:, :k], weights[:, :k]) for k in ks]

    def explain(self, row: Any) -> NeighbourTable:
        """The working for one new case: every distance, and the vote."""
        query = self._encode(row, one_row=True)
        [distances], [order] = self._neighbours(query, len(self._targets))
        targets, weights = self._voters(query)
        names = [self._row_names[number] for number in order]
        gaps = self._differences(query, self._space.rows[order])
        measured = names, self.columns_.names, gaps, distances, self._targets[order]
        vote = weights[0], getattr(self, "class_order_", None)
        return NeighbourTable(*measured, *vote, self._decide(targets, weights).tolist()[0])


class KNNClassifier(Classifier, KNN):
    """Predict the commonest class among the k nearest rows."""

    def _decide(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.class_order_[winner(self._tally(targets, weights))]

    def _votes(self, X: np.ndarray) -> np.ndarray:
        return self._tally(*self._voters(X))

    def _tally(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Add up each query's votes, with a column for each class."""
        n, n_classes = len(targets), len(self.class_order_)
        boxes = targets * n + np.arange(n)[:, np.newaxis]  # one for each class and query
        return np.bincount(boxes.ravel(), weights.ravel(), n_classes * n).reshape(-1, n).T


class KNNRegressor(Regressor, KNN):
    """Predict the mean value of the k nearest rows."""

    def _decide(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return (weights * targets).sum(axis=1) / weights.sum(axis=1)


def check_k(k: Any, rows: int) -> None:
    check_settings(k=k)
    if k > rows:
        raise ValueError(f"k = {k} is more than n_samples = {rows}. Choose k from 1 to {rows}.")
