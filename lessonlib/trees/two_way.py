"""CART's search for the best two-way split of a node: count every candidate, then score them all.

A branch's tally is its class counts or, for regression, its size and the sum of its z-scores.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from lessonlib.base.columns import Attribute
from lessonlib.trees.grow import Candidate, Data, Sample, Selection
from lessonlib.trees.node import TIE, Node
from lessonlib.trees.splits import Cut, Groups, Split, midpoint

BLOCK = 2**17  # about how many numbers to work on at once, so that they stay in the cache
TRY_ALL_UP_TO = 10

# The left branch's tally for each candidate, and a function that makes a candidate's test.
# Candidates come column by column. One more, at the end, sends every row left.
Batch = tuple[np.ndarray, Callable[[int], Split]]


class TwoWaySearch:
    def __init__(self, criterion: Any, fixed: dict[int, Split], min_leaf: int, data: Data) -> None:
        again = partial(TwoWaySearch, criterion, fixed, min_leaf)
        self.criterion, self.candidates = criterion, partial(candidates, again, data)
        numeric = [a for a in data.attributes if a.is_numeric]
        few = [a for a in data.attributes if 0 < len(a.categories) < TRY_ALL_UP_TO]
        many = [[a] for a in data.attributes if len(a.categories) >= TRY_ALL_UP_TO]
        self.sources: list[Any] = [Cuts(data, numeric, fixed, min_leaf)] if numeric else []
        self.sources += [Groupings(data, some, min_leaf) for some in [few, *many] if some]

    def best_split(self, sample: Sample) -> Selection:
        """The split that leaves least impurity. The first column wins a tie, then the first cut."""
        best: Any = None
        least, before = np.inf, 0.0
        for source in self.sources:
            for left, test in source.batches(sample):
                sides = np.empty((len(left), 2, left.shape[1]))
                sides[:, 0], sides[:, 1] = left, left[:, -1:] - left
                scores = self.criterion(sides.T)
                before, after = scores.item(-1), scores[:-1]
                if (score := after.item(after.argmin())) <= least + TIE:
                    split = test((after <= score + TIE).argmax())
                    if score < least - TIE or split.attribute.index < best.attribute.index:
                        best, least = split, score
        improvement = before - least if before - least > 1e-13 else 0.0  # or it is only rounding
        unit = 1 if sample.data.classes else sample.node.impurity
        return Selection(best, improvement * unit, self.candidates)


def candidates(search: Callable[[Data], TwoWaySearch], data: Data, node: Node) -> list[Candidate]:
    """Each column's best split at a node. Searching again, only if asked, keeps growing quick."""
    sample = data.sample()
    for parent, child in pairwise(node.path()):
        sample = sample.divide(parent.split)[parent.children.index(child)]
    found = (search(data._replace(attributes=[a])).best_split(sample) for a in data.attributes)
    return [Candidate(best.split, best.improvement) for best in found if best.split]


class Cuts:
    """The cuts of the numeric columns.

    Each cell becomes a whole number, with its value's rank in the high bits and its row's class
    (for regression, its row number) in the low ones. One quick sort then gives both in order. A
    column with gaps is listed twice, with them last and first, to try them on either side.
    """

    def __init__(self, data: Data, columns: list[Attribute], fixed: Any, min_leaf: int) -> None:
        values = data.X.T[[a.index for a in columns]]
        for column, attribute in zip(values, columns, strict=True):
            if test := fixed.get(attribute.index):  # as 0 and 1, its values leave just one cut
                column[:] = np.where(np.isnan(column), np.nan, test.branch(column))
        listed = np.arange(len(values)).repeat(1 + np.isnan(values).any(axis=1))
        if len(listed) > len(values):
            ends = np.where(np.diff(listed, prepend=-1), np.inf, -np.inf)[:, np.newaxis]
            values = np.where(np.isnan(values[listed]), ends, values[listed])
        self.attributes, self.fixed, self.min_leaf = [columns[j] for j in listed], fixed, min_leaf

        n = len(data.y)
        order = (values.argsort(axis=1) + np.arange(0, values.size, n)[:, np.newaxis]).ravel()
        is_new = np.append(True, (in_order := values.take(order))[1:] != in_order[:-1])
        labels, self.values = data.y if data.classes else np.arange(n), in_order[is_new]
        bits, self.z = int(labels.max()).bit_length(), np.empty(n)
        self.keys = np.empty(values.shape, kind := np.int32 if order.size << bits < 2**31 else int)
        self.keys.put(order, is_new.cumsum() - 1 << bits)
        self.keys |= labels
        self.bits, self.low_bits = np.array(bits, kind), np.array(2**bits - 1, kind)

    def batches(self, sample: Sample) -> Iterator[Batch]:
        n, least, counts = len(sample.rows), self.min_leaf, sample.node.counts
        if counts is None:
            self.z[sample.rows] = sample.deviations / sample.node.impurity**0.5
        classes = () if counts is None else counts.nonzero()[0].astype(np.int32)[:, None, None]
        step = BLOCK // (n * (len(classes) or 2)) + 1
        for start in range(0, len(self.keys), step):
            keys = self.keys[start : start + step].take(sample.rows, axis=1)
            keys.sort()
            ranks, labels = keys.ravel() >> self.bits, keys & self.low_bits

            # A cut goes between two different values, and leaves enough rows on each side.
            is_cut = np.empty(keys.shape, dtype=bool)
            flat, label = is_cut.ravel(), labels.ravel()
            np.not_equal(ranks[1:], ranks[:-1], out=flat[:-1])
            if least == 1 and len(flat) > 200:  # the best never parts two lone rows of one class
                flat[1:-2] &= (label[1:-2] != label[2:-1]) | ~(flat[:-3] & flat[2:-1])
            is_cut[:, : least - 1] = is_cut[:, -least:] = False
            flat[-1] = True
            if len(places := flat.nonzero()[0]) == 1:
                continue
            if counts is None:
                left = np.array([places % n + 1, self.z.take(labels).cumsum(axis=1).take(places)])
            else:
                running = np.add.accumulate(labels == classes, axis=2, dtype=np.int32)
                left = running.reshape(len(classes), -1).take(places, axis=1)
            yield left, partial(self.test, start, n, ranks, places)

    def test(self, start: int, n: int, ranks: np.ndarray, places: np.ndarray, i: int) -> Split:
        column, place = divmod(places.item(i), n)
        cells = (at := column * n), at + place, at + place + 1, at + n - 1
        first, low, high, last = map(self.values.item, map(ranks.item, cells))
        attribute = self.attributes[start + column]
        missing = 0 if first == -np.inf else 1 if last == np.inf else None
        if high < np.inf and attribute.index in self.fixed:
            return replace(self.fixed[attribute.index], missing=missing)
        return Cut(attribute, (midpoint(low, high),) if high < np.inf else (), missing)


class Groupings:
    """The ways to part nominal columns' values into two groups. Missing counts as a value.

    For regression or two classes, the best grouping is a cut in the values sorted by their mean
    (Breiman and others, 1984). For more classes every grouping of up to ten values is tried.
    Beyond ten, the values are sorted along the first principal component of their class shares
    (Coppersmith, Hong and Hosking, 1999), which finds a good grouping but not always the best.
    """

    def __init__(self, data: Data, attributes: list[Attribute], min_leaf: int) -> None:
        gap = np.array([[len(a.categories)] for a in attributes])
        self.codes = np.fmin(data.X.T[[a.index for a in attributes]], gap).astype(int)
        self.attributes, self.min_leaf, self.width = attributes, min_leaf, int(gap.max()) + 1

    def batches(self, sample: Sample) -> Iterator[Batch]:
        codes, tallies, sizes = self.tabulate(sample)
        n = (sizes > 0).sum(axis=1).max()
        try_all = n <= TRY_ALL_UP_TO and not (len(tallies) == 2 and self.min_leaf == 1)
        key = np.where(sizes, 0 if try_all else sort_key(tallies, sizes), np.inf)
        order = key.argsort(kind="stable")[:, :n]  # of the values that are here
        tallies = tallies[:, np.arange(len(order))[:, np.newaxis], order]
        left = tallies @ all_groupings(n).T if try_all else tallies.cumsum(axis=2)
        n_left = left.sum(axis=0) if sample.data.classes else left[0]
        allowed = np.minimum(n_left, len(sample.rows) - n_left) >= self.min_leaf
        allowed[-1, -1] = True

        def test(i: int) -> Split:
            column, place = divmod(places.item(i), allowed.shape[1])
            sides = all_groupings(n)[place] if try_all else np.arange(n) <= place
            groups: tuple[list[int], list[int]] = ([], [])
            for slot, side in sorted(zip(order[column].tolist(), sides.tolist(), strict=True)):
                groups[int(side)].extend([codes[slot]] if sizes.item(column, slot) else [])
            return Groups.of(self.attributes[column], sorted(groups))

        if len(places := allowed.ravel().nonzero()[0]) > 1:
            yield left.reshape(len(left), -1).take(places, axis=1), test

    def tabulate(self, sample: Sample) -> tuple[Any, np.ndarray, np.ndarray]:
        """Each slot's code, the tally in each slot of each column, and the rows in each."""
        codes, slots = range(self.width), self.codes.take(sample.rows, axis=1)
        if self.width > max(len(sample.rows), TRY_ALL_UP_TO):  # most slots would be empty
            used, slots = np.unique(slots, return_inverse=True)
            codes, slots = used.tolist(), slots.reshape(1, -1)
        shape, size = (len(slots), len(codes)), len(slots) * len(codes)
        cells = slots + np.arange(0, size, len(codes))[:, np.newaxis]
        if k := len(sample.data.classes):
            counts = np.bincount((cells + sample.y * size).ravel(), minlength=k * size)
            tallies = counts.reshape(k, *shape)[sample.node.counts > 0].astype(float)
            return codes, tallies, tallies.sum(axis=0)
        z = np.tile(sample.deviations / sample.node.impurity**0.5, len(slots))
        tallies = np.array([np.bincount(cells.ravel(), w, size).reshape(shape) for w in (None, z)])
        return codes, tallies, tallies[0]


@cache
def all_groupings(n: int) -> np.ndarray:
    """Every way to send some of n values left and keep the last on the right, and then all left."""
    numbers = np.append(np.arange(1, 2 ** (n - 1)), 2**n - 1)
    return (numbers[:, np.newaxis] >> np.arange(n) & 1).astype(float)


def sort_key(tallies: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each value's mean, or for one column its place along the first principal component."""
    means = tallies / np.maximum(sizes, 1)
    if len(tallies) == 2:
        return means[1]
    spread = means[:, 0].T - tallies.sum(axis=(1, 2)) / sizes.sum()
    return spread @ np.linalg.svd(spread * np.sqrt(sizes.T), full_matrices=False).Vh[0]
