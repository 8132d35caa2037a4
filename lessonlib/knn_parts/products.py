"""Shortlists of neighbours from one matrix product, for wide, nominal or incomplete data.

A row's score is its distance (squared, if Euclidean) less a constant of the query. Most of that
is a dot product: (q - x)² is q² - 2qx + x², and a nominal match is a product of one-hot codes.
"""

from collections.abc import Iterator
from math import isqrt

import numpy as np
from scipy.spatial.distance import cdist

from lessonlib.knn_parts.space import TIE, Space

MOST_VALUES = 16  # a nominal column with more is compared directly, not through one-hot codes


class Products:
    def __init__(self, space: Space, kept: np.ndarray, missing: np.ndarray, k: int) -> None:
        """Search the rows numbered in `kept`. `missing` marks columns where queries have gaps."""
        self.space, self.kept, self.k = space, kept, k
        self.rows = space.rows if len(kept) == len(space.rows) else space.rows[kept]
        self.gappy = (missing | np.isnan(self.rows).any(axis=0)) & ~space.nominal
        self.many = np.flatnonzero(space.nominal & (space.high >= MOST_VALUES))
        few = np.flatnonzero(space.nominal & (space.high < MOST_VALUES))
        pairs = [(j, code) for j in few for code in range(int(space.high[j]) + 1)]
        self.hot_column, self.hot_code = np.array(pairs, dtype=int).reshape(-1, 2).T
        self.points = self._points(self.rows)
        self.depth = max(isqrt(len(kept) // (3 * k)), 1)  # rows to a group
        self.groups = -(-len(kept) // self.depth)
        self.sizes = self._sizes(self.points)
        self.single = space.power == 2 and self.sizes.max() < 1e30
        self._factors: dict[type, np.ndarray] = {}
        self._row_factors(np.float32 if self.single else np.float64)

    def shortlists(self, queries: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Some of the queries at a time, with their candidates' row numbers padded with -1."""
        points = self._points(queries)
        single = self.single and self._sizes(points).max() < 1e30
        scores, limit, near = self._screen(queries, points, np.float32 if single else np.float64)
        if single and np.count_nonzero(near) > len(queries) * (self.k + self.groups / 8):
            scores, limit, near = self._screen(queries, points, np.float64)  # it was too coarse
        step = max(500_000 // (near.sum(axis=1).max() * self.depth), 1)
        for start in range(0, len(queries), step):
            some = slice(start, start + step)
            query, group = np.divmod(np.flatnonzero(near[some]), self.groups)
            close = scores[some][query, :, group] <= limit[some][query, None]
            pair, layer = np.divmod(np.flatnonzero(close), self.depth)
            counts = np.bincount(query[pair])
            shortlist = np.full((len(counts), counts.max()), -1)
            filled = np.arange(counts.max()) < counts[:, None]
            shortlist[filled] = self.kept[layer * self.groups + group[pair]]
            yield some, shortlist

    def _screen(
        self, queries: np.ndarray, points: np.ndarray, dtype: type
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Scores in groups, a limit that no neighbour's score exceeds, and the groups within it.

        The k-th smallest of the groups' minima is at least the k-th smallest score,
        and is far cheaper to find.
        """
        scores = self._scores(queries, points, dtype).reshape(len(queries), self.depth, self.groups)
        minima = scores.min(axis=1)
        kth = np.partition(minima, self.k - 1, axis=1)[:, self.k - 1]
        sizes, nominals = self._sizes(points), self.space.nominal.sum()
        distance = np.abs(kth + nominals + (sizes if self.space.power == 2 else 0))
        # A neighbour is no farther from the centre than the query is, plus their distance.
        # That bounds the terms of its score, and so its rounding error.
        terms = self._row_factors(dtype).shape[1] + queries.shape[1] + 8
        precision = np.finfo(dtype)
        error = terms * (precision.eps * (4 * sizes + 2 * distance + nominals) + precision.tiny)
        limit = kth + 2 * error + 4 * TIE * distance
        return scores, limit, minima <= limit[:, None]

    def _scores(self, queries: np.ndarray, points: np.ndarray, dtype: type) -> np.ndarray:
        missing, extra = self._gaps(queries)
        parts = [missing, extra, -1.0 * self._one_hot(queries)]
        if self.space.power == 2:
            parts += [-2 * points, np.ones((len(queries), 1))]
        padded: np.ndarray = np.empty((len(queries), self.depth * self.groups), dtype)
        padded[:, len(self.rows) :] = np.inf
        scores = padded[:, : len(self.rows)]
        np.matmul(np.hstack(parts, dtype=dtype), self._row_factors(dtype).T, out=scores)
        if self.space.power == 1 and points.size:
            scores += cdist(points, self.points, "cityblock")
        for j in self.many:
            scores -= queries[:, j, None] == self.rows[:, j].copy()
        return padded

    def _row_factors(self, dtype: type) -> np.ndarray:
        if dtype not in self._factors:
            missing, extra = self._gaps(self.rows)
            parts = [extra, missing, self._one_hot(self.rows)]
            if self.space.power == 2:
                parts += [self.points, self.sizes[:, None]]
            self._factors[dtype] = np.hstack(parts, dtype=dtype)
        return self._factors[dtype]

    def _points(self, rows: np.ndarray) -> np.ndarray:
        """The numeric attributes, scaled, with a missing value at the centre."""
        points = self.space.centred(rows)
        if self.space.nominal.any():
            points = points.compress(~self.space.nominal, axis=1)
        return np.nan_to_num(points, copy=False) if self.gappy.any() else points

    def _sizes(self, points: np.ndarray) -> np.ndarray:
        if self.space.power == 1:
            return np.abs(points).sum(axis=1)
        return np.einsum("ij,ij->i", points, points)

    def _one_hot(self, rows: np.ndarray) -> np.ndarray:
        return rows[:, self.hot_column] == self.hot_code

    def _gaps(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which numbers are missing, and what each adds when the other row's is missing."""
        space, missing = self.space, np.isnan(rows[:, self.gappy])
        if not missing.size:
            return missing, missing
        far = (space.farthest(rows) / space.unit)[:, self.gappy] ** space.power
        counted = np.abs(space.centred(rows)[:, self.gappy]) ** space.power
        return missing, np.where(missing, far / 2, far - counted)
