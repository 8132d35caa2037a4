"""Finding neighbours quickly. Nothing here changes an answer.

A KD-tree or a matrix product draws up a shortlist that is sure to hold each query's neighbours
and everything tied with them. Wherever the order is in doubt, `Space.nearest` settles it.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.spatial import cKDTree
from threadpoolctl import ThreadpoolController

from lessonlib.knn_parts.products import Products
from lessonlib.knn_parts.space import TIE, Space

Found = tuple[np.ndarray, np.ndarray]  # distances and row numbers, a line for each query

CELLS = 200_000  # differences measured at a time, which bounds memory
LARGEST = 1e100  # beyond this, a sum of squares could overflow


class Search:
    def __init__(self, space: Space) -> None:
        self.space = space
        self._tree: cKDTree | None = None

    def nearest(self, queries: np.ndarray, k: int) -> Found:
        """The same as `space.nearest(queries, k)`, by whichever way is quickest."""
        space = self.space
        rows, columns = space.rows.shape
        if (np.abs(np.vstack([queries, space.low, space.high])) / LARGEST > space.unit).any():
            raise ValueError(f"A scaled value is above {LARGEST:g}. Use a larger unit for it.")
        if len(queries) * rows * (columns + 8) < 20_000 or 4 * k > rows:
            parts = _batches(len(queries), CELLS // space.rows.size)
            return _joined(space.nearest(queries[part], k) for part in parts)
        narrow = columns <= 4 or (columns <= 12 and rows > (k + 1) * 3 ** (columns - 1))
        if narrow and not (space.nominal.any() or _gappy(space.rows) or _gappy(queries)):
            return self._by_tree(queries, k)
        return self._by_products(queries, k)

    def _by_tree(self, queries: np.ndarray, k: int) -> Found:
        """Ask for one more than k, and for more again until the last is clearly no tie."""
        space, kept = self.space, np.flatnonzero(self._copies_before < k)
        if self._tree is None or self._tree.n != len(kept):
            points = space.centred(space.rows.take(kept, axis=0))
            self._tree = cKDTree(points, 24, compact_nodes=False, balanced_tree=False)
        tree = self._tree

        def search(queries: np.ndarray, wanted: int) -> Found:
            points = space.centred(queries)
            rough, places = tree.query(points, range(1, min(wanted, tree.n) + 1), p=space.power)
            shortlist, size = kept[places], np.einsum("ij->i", np.abs(points))
            distances, numbers = rough[:, :k].copy(), shortlist[:, :k].copy()
            # The tree's own order stands unless a step in distance is small enough to doubt.
            steps = np.diff(rough[:, : k + 1].T.copy(), axis=0, prepend=0)
            doubtful = steps.min(axis=0) <= 1e-6 * (size + rough[:, k - 1])
            cut_short = rough[:, -1] <= rough[:, k - 1] * (1 + 4 * TIE) + 1e-14 * size
            cut_short &= wanted < tree.n
            if len(some := np.flatnonzero(doubtful & ~cut_short)):
                distances[some], numbers[some] = self._ranked(queries[some], k, shortlist[some])
            again = np.flatnonzero(cut_short)
            for part in _batches(len(again), CELLS // wanted):
                some = again[part]
                distances[some], numbers[some] = search(queries[some], 3 * wanted)
            return distances, numbers

        share = max(-(-len(queries) // _cores()), 2400 // queries.shape[1])
        batch = min(share, CELLS // k, 5000)
        return _in_parallel(lambda part: search(queries[part], k + 1), len(queries), batch)

    def _by_products(self, queries: np.ndarray, k: int) -> Found:
        kept = np.flatnonzero(self._copies_before < k)
        products = Products(self.space, kept, np.isnan(queries).any(axis=0), k)

        def search(part: slice) -> Found:
            block = queries[part]
            lists = products.shortlists(block)
            return _joined(self._ranked(block[some], k, shortlist) for some, shortlist in lists)

        share = min(-(-len(queries) // _cores()), 1_000_000 // len(kept))
        batch = min(max(share, 100, 200_000 // len(kept)), 10_000_000 // len(kept))
        with _libraries().limit(limits=1, user_api="blas"):  # our own threads use the cores
            return _in_parallel(search, len(queries), batch)

    def _ranked(self, queries: np.ndarray, k: int, shortlist: np.ndarray) -> Found:
        parts = _batches(len(queries), CELLS // (shortlist.shape[1] * queries.shape[1]))
        return _joined(self.space.nearest(queries[part], k, shortlist[part]) for part in parts)

    @cached_property
    def _copies_before(self) -> np.ndarray:
        """How many identical rows come before each. After k of them it is never a neighbour."""
        rows, copies = self.space.rows, np.zeros(len(self.space.rows), dtype=int)
        cells = rows.view(np.uint64)  # as bits, so that a missing value equals another
        if _repeats(cells[:, 0]):
            mixer = np.arange(1, 2 * rows.shape[1], 2, dtype=np.uint64) ** 11
            hashes = (cells ^ (cells >> 32)) @ mixer
            if _repeats(hashes):
                order, place = hashes.argsort(kind="stable"), np.arange(len(rows))
                cells = cells.take(order, axis=0)
                new = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
                copies[order] = place - np.maximum.accumulate(place * new)
        return copies


def _repeats(values: np.ndarray) -> bool:
    return not np.diff(np.sort(values)).all()


def _gappy(rows: np.ndarray) -> bool:
    return bool(np.isnan(rows).any())


def _batches(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def _joined(parts: Iterable[Found]) -> Found:
    distances, numbers = zip(*((d.copy(), n.copy()) for d, n in parts), strict=True)
    return np.concatenate(distances), np.concatenate(numbers)


def _in_parallel(search: Callable[[slice], Found], count: int, size: int) -> Found:
    if count <= size:
        return search(slice(None))
    with ThreadPoolExecutor(_cores()) as pool:
        return _joined(pool.map(search, _batches(count, size)))


def _cores() -> int:
    """At most four, since each thread holds a block of scores."""
    return min(os.cpu_count() or 1, 4)


@cache
def _libraries() -> Any:
    return ThreadpoolController()
