"""Finding neighbours quickly. Nothing here changes an answer.

A KD-tree or a matrix product draws up a shortlist that is sure to hold each query's neighbours
and everything tied with them. `Space.nearest`, the plain formula, then ranks the shortlist.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.spatial import cKDTree
from threadpoolctl import ThreadpoolController

from lessonlib.products import Products
from lessonlib.space import TIE, Space

Found = tuple[np.ndarray, np.ndarray]  # distances and row numbers, a line for each query

CELLS = 200_000  # differences measured at a time, which bounds memory
LARGEST = 1e100  # beyond this, a sum of squares could overflow


class Search:
    def __init__(self, space: Space) -> None:
        self.space = space
        self._tree: tuple[np.ndarray, cKDTree] | None = None

    def nearest(self, queries: np.ndarray, k: int) -> Found:
        """The same as `space.nearest(queries, k)`, by whichever way is quickest."""
        space = self.space
        rows, columns = space.rows.shape
        if (np.abs(np.vstack([queries, space.low, space.high])) > LARGEST * space.unit).any():
            raise ValueError(f"A scaled value is above {LARGEST:g}. Use a larger unit for it.")
        if len(queries) * rows * (columns + 8) < 20_000 or 4 * k > rows:
            parts = _batches(len(queries), CELLS // space.rows.size)
            return _joined(space.nearest(queries[part], k) for part in parts)
        plain = not (space.nominal.any() or np.isnan(space.rows).any() or np.isnan(queries).any())
        if plain and (columns <= 4 or rows > 3**columns * 2):
            return self._by_tree(queries, k)
        return self._by_products(queries, k)

    def _by_tree(self, queries: np.ndarray, k: int) -> Found:
        """Ask for one more than k, and for more again until the last is clearly no tie."""
        space, kept = self.space, np.flatnonzero(self._copies_before < k)
        if self._tree is None or len(self._tree[0]) != len(kept):
            points = space.centred(space.rows.take(kept, axis=0))
            self._tree = kept, cKDTree(points, 24, compact_nodes=False, balanced_tree=False)
        tree = self._tree[1]

        def search(queries: np.ndarray, wanted: int) -> Found:
            wanted = min(wanted, len(kept))
            points = space.centred(queries)
            rough, places = tree.query(points, range(1, wanted + 1), p=space.power)
            distances, numbers = self._ranked(queries, k, kept[places])
            error = 4 * TIE * rough[:, k - 1] + 1e-14 * np.einsum("ij->i", np.abs(points))
            unsure = np.flatnonzero(rough[:, -1] <= rough[:, k - 1] + error)
            if wanted < len(kept):
                for part in _batches(len(unsure), CELLS // wanted):
                    again = unsure[part]
                    distances[again], numbers[again] = search(queries[again], 3 * wanted)
            return distances, numbers

        size = min(CELLS // k, max(300, -(-len(queries) // _cores())), 4000)
        return _in_parallel(lambda part: search(queries[part], k + 1), len(queries), size)

    def _by_products(self, queries: np.ndarray, k: int) -> Found:
        kept = np.flatnonzero(self._copies_before < k)
        products = Products(self.space, kept, np.isnan(queries).any(axis=0), k)

        def search(part: slice) -> Found:
            block = queries[part]
            lists = products.shortlists(block)
            return _joined(self._ranked(block[some], k, shortlist) for some, shortlist in lists)

        size = min(max(1_000_000 // len(kept), 100), 10_000_000 // len(kept))
        with _libraries().limit(limits=1 if len(queries) > size else None, user_api="blas"):
            return _in_parallel(search, len(queries), size)

    def _ranked(self, queries: np.ndarray, k: int, shortlist: np.ndarray) -> Found:
        parts = _batches(len(queries), CELLS // (shortlist.shape[1] * queries.shape[1]))
        return _joined(self.space.nearest(queries[part], k, shortlist[part]) for part in parts)

    @cached_property
    def _copies_before(self) -> np.ndarray:
        """How many identical rows come before each. After k of them it is never a neighbour."""
        rows, copies = self.space.rows, np.zeros(len(self.space.rows), dtype=int)
        cells = rows.view(np.uint64)  # as bits, so that a missing value equals another
        odd = np.arange(1, 2 * rows.shape[1], 2, dtype=np.uint64) ** 11
        hashes = rows.view(np.uint32)[:, 1::2] @ odd + cells @ odd
        ordered = np.sort(hashes)
        if (ordered[1:] == ordered[:-1]).any():
            order, place = hashes.argsort(kind="stable"), np.arange(len(rows))
            cells = cells.take(order, axis=0)
            new = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
            copies[order] = place - np.maximum.accumulate(place * new)
        return copies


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
