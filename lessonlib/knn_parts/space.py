"""The training rows as points: the formulas of `distance`, for many rows at once."""

from functools import cached_property

import numpy as np

from lessonlib.scaling import extremes, learn_scaling

POWERS = {"euclidean": 2, "manhattan": 1}
TIE = 1e-9
"""Numbers whose relative difference is above this are never taken as equal."""


class Space:
    """Encoded training rows, with the scaling learnt from them and a metric."""

    def __init__(self, rows: np.ndarray, nominal: np.ndarray, metric: str, scaling: str) -> None:
        if metric not in POWERS:
            raise ValueError(f"There is no metric {metric!r}. Choose from {', '.join(POWERS)}.")
        self.rows = np.array(rows, order="C")
        self.nominal = nominal
        self.power = POWERS[metric]
        self.low, self.high = extremes(rows)
        self.unit = learn_scaling(rows, scaling, self.low, self.high)[1]

    def differences(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Attribute by attribute, after scaling. A missing value is as far away as it could be."""
        gaps = np.abs(a - b)  # subtracting before scaling keeps timestamps exact
        if (missing := np.isnan(gaps)).any():
            gaps = np.where(missing, self.farthest(np.fmax(a, b)), gaps)
        gaps /= self.unit
        if self.nominal.any():
            gaps = np.where(self.nominal, a != b, gaps)
        return gaps

    def farthest(self, values: np.ndarray) -> np.ndarray:
        """The gap to the farther end of the training range; the whole range if unknown."""
        gaps = np.maximum(values - self.low, self.high - values)
        return np.where(np.isnan(values), self.high - self.low, gaps)

    def distances(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        gaps = self.differences(a, b)
        if self.power == 1:
            return np.einsum("...j->...", gaps)
        return np.sqrt(np.einsum("...j,...j->...", gaps, gaps))

    def nearest(
        self, queries: np.ndarray, k: int, candidates: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Measure, sort and keep k: their distances and row numbers, a line for each query.

        Equal distances go to the earlier row. `candidates`, padded with -1, narrows the search.
        """
        rows = self.rows if candidates is None else self.rows.take(candidates, axis=0)
        distances = self.distances(queries[:, None], rows)
        if candidates is not None:
            distances[candidates < 0] = np.inf
        order = distances.argsort(axis=1)
        line = np.arange(len(queries))[:, None]
        numbers = order if candidates is None else candidates[line, order]
        distances = distances[line, order]
        tied = (distances[:, 1 : k + 1] <= self._reach(distances[:, :-1][:, :k])).any(axis=1)
        if tied.any():
            distances[tied] = levels = self._levelled(distances[tied], k)
            ties = numbers[tied]
            numbers[tied] = np.take_along_axis(ties, np.lexsort((ties, levels)), axis=1)
        return distances[:, :k], numbers[:, :k]

    def centred(self, rows: np.ndarray) -> np.ndarray:
        """Scaled coordinates from a typical row. Small numbers lose least to rounding."""
        points = rows - self._centre
        points /= self.unit
        return points

    @cached_property
    def _centre(self) -> np.ndarray:
        sample = np.sort(self.rows[:: len(self.rows) // 32 + 1], axis=0)  # missing values go last
        middle = sample[(sample == sample).sum(axis=0) // 2, np.arange(sample.shape[1])]
        return np.fmax(middle, self.low)

    def _reach(self, distance: np.ndarray) -> np.ndarray:
        """The largest distance that only rounding error could tell from this one."""
        return distance + np.minimum(TIE * distance, 2e-15 * (distance + self._magnitude))

    @cached_property
    def _magnitude(self) -> float:
        """The size of the scaled values, to which their rounding error is proportional."""
        return (np.maximum(-self.low, self.high) / self.unit)[~self.nominal].sum()

    def _levelled(self, distances: np.ndarray, k: int) -> np.ndarray:
        """Sorted distances, each lowered to the first of the run that is equal but for rounding."""
        opens = np.ones(distances.shape, dtype=bool)
        opens[:, 1:] = distances[:, 1:] > self._reach(distances[:, :-1])
        while True:
            levels = np.maximum.accumulate(np.where(opens, distances, 0), axis=1)
            drifted = (distances > self._reach(levels)) & (levels <= distances[:, k - 1, None])
            if not drifted.any():
                return levels
            opens[:, 1:] |= drifted[:, 1:] & ~drifted[:, :-1]  # many tiny steps are no tie
