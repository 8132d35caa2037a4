"""Shortlists of neighbours, so that k-NN need not measure every row of a large table.

Rows become points whose plain distance is never more than the true one. A KD-tree or a matrix
product finds the nearest points, and k-NN measures those rows by the taught formula. Where a point
left out could still be as near as the k-th, the shortlist is made longer. No answer changes.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from threadpoolctl import ThreadpoolController

Neighbours = tuple[np.ndarray, np.ndarray]  # distances and row numbers, a line for each query
Finder = Callable[[np.ndarray, int], Neighbours]  # each query's n nearest points, farthest last

TIE = 1e-9  # distances whose relative difference is above this are never taken as equal
LEAST_WORK = 20_000  # below this, measuring every row is quicker than making shortlists
CELLS = 200_000  # differences measured at a time, which bounds memory
libraries = cache(ThreadpoolController)


class Space(NamedTuple):
    """The encoded training rows, with each column's kind, range and scale."""

    rows: np.ndarray
    nominal: np.ndarray
    low: np.ndarray
    high: np.ndarray
    unit: Any
    metric: str


def search(space: Space, queries: np.ndarray, k: int, nearest: Callable[..., Any]) -> Neighbours:
    """What `nearest(queries, k, candidates)` would give if every row were a candidate."""
    (n, columns), power = space.rows.shape, 2 if space.metric == "euclidean" else 1
    if (np.abs(np.vstack([queries, space.low, space.high])) / 1e100 > space.unit).any():
        raise ValueError("A scaled value is above 1e100. Use a larger unit for it.")
    if (len(queries) - 3) * n * (columns + 8) < LEAST_WORK or 4 * k > n:
        parts = batches(queries, CELLS // space.rows.size)
        return joined(nearest(part, k, np.arange(n)[np.newaxis]) for part in parts)
    kept = (copies_before(space.rows) < k).nonzero()[0]
    both = as_points(space, np.vstack([space.rows, queries]), power)
    stored, asked, axes = both[kept] if len(kept) < n else both[:n], both[n:], both.shape[1]
    narrow = axes <= 4 or (axes <= 12 and len(kept) > (k + 1) * 3 ** (axes - 1))
    find = (tree_finder if narrow else matrix_finder)(stored, power)

    def shortlisted(some: np.ndarray, length: int = k) -> Neighbours:
        if length >= len(kept):
            return nearest(queries[some], k, kept[np.newaxis])
        rough, places = find(points := asked.take(some, axis=0), length + 1)
        distances, rows = nearest(queries.take(some, axis=0), k, kept[places[:, :-1]])
        rounding = 4 * TIE * distances[:, -1] + 1e-14 * np.einsum("ij->i", np.abs(points))
        unsure = (rough[:, -1] <= distances[:, -1] + rounding).nonzero()[0]
        for part in batches(unsure, CELLS // (4 * length * columns)):
            distances[part], rows[part] = shortlisted(some[part], 4 * length)
        return distances, rows

    cores = min(os.cpu_count() or 1, 4)  # each thread holds a block of scores
    least, most = (2400 // axes, 5000) if narrow else (max(100, CELLS // n), max(100, 10**6 // n))
    size = min(max(-(-len(queries) // cores), least), most, 5 * CELLS // (k * columns))
    parts = batches(np.arange(len(queries)), size if narrow else min(size, 10**7 // n))
    if cores == 1 or len(parts) <= (1 if narrow or power == 1 else 2):  # BLAS has threads too
        return joined(map(shortlisted, parts))
    with libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(cores) as pool:
        return joined(pool.map(shortlisted, parts))


def as_points(space: Space, rows: np.ndarray, power: int) -> np.ndarray:
    """Numbers are scaled, and measured from a typical row so as to lose least to rounding.

    A missing number is at the middle of its range, and half the range away on an axis of its own.
    A nominal value is one-hot on up to 16 axes, so that two different ones are at most 1 apart.
    """
    _, nominal, low, high, unit, _ = space
    sample = np.sort(rows[:: len(rows) // 32 + 1], axis=0)  # missing values go last
    centre = np.fmax(sample[(sample == sample).sum(axis=0) // 2, range(len(low))], low)
    codes, missing = rows[:, nominal].T, np.isnan(rows)
    points = np.divide(np.subtract(rows, centre, out=rows), unit, out=rows)
    if not (missing.any() or nominal.any()):
        return points
    half = (high - low) / 2 / unit
    parts = [np.where(missing, (low - centre) / unit + half, points)[:, ~nominal]]
    parts.append((missing * half)[:, missing.any(axis=0) & ~nominal])
    for axis in np.where(codes >= 0, codes % 15, 15):
        parts.append(0.5 ** (1 / power) * (axis[:, np.newaxis] == np.unique(axis)))
    return np.hstack(parts)


def tree_finder(points: np.ndarray, power: int) -> Finder:
    return partial(cKDTree(points, 24, compact_nodes=False, balanced_tree=False).query, p=power)


def matrix_finder(points: np.ndarray, power: int) -> Finder:
    """Squared distance is q² − 2qx + x², which is one product. Single precision is quicker."""
    if power == 1:
        return lambda queries, length: smallest(cdist(queries, points, "cityblock"), length)
    (n, axes), size = points.shape, max(points.max(), -points.min()) or 1.0
    shrink = 1 - 2 * (axes + 8) * float(np.finfo(np.float32).eps)  # it allows for the rounding
    stored = np.empty((n, axes + 1), np.float32)
    x = np.divide(points, size, out=stored[:, :-1])
    stored[:, -1] = shrink * np.vecdot(x, x)

    def find(queries: np.ndarray, length: int) -> Neighbours:
        q = queries.clip(-1e6 * size, 1e6 * size) / size
        factors = np.hstack([-2 * q, np.ones((len(q), 1))], dtype=np.float32)
        scores, places = smallest(factors @ stored.T, length)
        return np.sqrt((scores + shrink * np.vecdot(q, q)[:, None] - 1e-30).clip(0)) * size, places

    return find


def smallest(scores: np.ndarray, length: int) -> Neighbours:
    """Each line's `length` smallest scores, with the largest of them last, and their places.

    They lie in the groups of scores whose minima are smallest, and minima are cheap to find.
    """
    (lines, n), line = scores.shape, np.arange(len(scores))[:, np.newaxis]
    depth = max(isqrt(n // (2 * length)), 1)
    groups = n // depth
    minima = scores[:, : depth * groups].reshape(lines, depth, groups).min(axis=1)
    best = minima.argpartition(length - 1, axis=1)[:, np.newaxis, :length]
    places = (best + groups * np.arange(depth)[:, np.newaxis]).reshape(lines, -1)
    places = np.hstack([places, np.arange(depth * groups, n) + 0 * line])  # and those left over
    scores = scores.take(places + n * line)
    best = scores.argpartition(length - 1, axis=1)[:, :length] + scores.shape[1] * line
    return scores.take(best), places.take(best)


def nearest_first(distances: np.ndarray, rows: np.ndarray, k: int, space: Space) -> Neighbours:
    """Each line's k least distances in order, with their rows. Ties go to the earlier row."""
    magnitude = (np.maximum(-space.low, space.high) / space.unit)[~space.nominal].sum()

    def reach(distance: np.ndarray) -> np.ndarray:
        """The largest distance that only rounding error could tell from this one."""
        return distance + np.minimum(TIE * distance, 2e-15 * (distance + magnitude))

    order = distances.argsort(axis=1)
    cells = order + np.arange(0, order.size, order.shape[1])[:, np.newaxis]
    distances, rows = distances.take(cells), rows.take(cells if len(rows) > 1 else order)
    if (near := distances[:, 1 : k + 1] <= reach(distances[:, :-1][:, :k])).any():
        tied = near.any(axis=1)
        rough = distances[tied]
        is_first = np.diff(rough, prepend=-np.inf) > reach(rough) - rough
        while True:  # a run of equal distances drops to its first, but many tiny steps are no tie
            levels = np.maximum.accumulate(np.where(is_first, rough, 0), axis=1)
            drifted = (rough > reach(levels)) & (levels <= rough[:, k - 1, np.newaxis])
            if not drifted.any():
                break
            is_first[:, 1:] |= drifted[:, 1:] & ~drifted[:, :-1]
        distances[tied] = levels
        rows[tied] = np.take_along_axis(rows[tied], np.lexsort((rows[tied], levels)), axis=1)
    return distances[:, :k].copy(), rows[:, :k].copy()


def copies_before(rows: np.ndarray) -> np.ndarray:
    """How many identical rows come before each. After k of them it is never a neighbour."""
    copies, place = np.zeros(len(rows), dtype=int), np.arange(len(rows))
    cells = rows.view(np.uint64)  # as bits, so that a missing value equals another
    if not np.diff(np.sort(cells[:, 0])).all():
        hashes = (cells ^ (cells >> 32)) @ np.arange(1, 2 * rows.shape[1], 2, dtype=np.uint64) ** 11
        order = hashes.argsort(kind="stable")
        is_new = np.append(True, np.diff(cells.take(order, axis=0), axis=0).any(axis=1))
        copies[order] = place - np.maximum.accumulate(place * is_new)
    return copies


def batches(items: np.ndarray, size: int) -> list[np.ndarray]:
    return [items[start : start + max(size, 1)] for start in range(0, len(items), max(size, 1))]


def joined(parts: Iterable[Neighbours]) -> Neighbours:
    distances, rows = zip(*parts, strict=True)
    return np.concatenate(distances), np.concatenate(rows)
