"""CHAID sees every column as categories: a number as its bin, and missing as one more."""

from itertools import pairwise

import numpy as np

from lessonlib.trees.grower_parts.data import Sample
from lessonlib.trees.grower_parts.splits import Attribute, Groups, Intervals, Split


def bin_edges(values: np.ndarray, bins: int) -> np.ndarray:
    """The top value in every bin but the last. Few values get a bin each; equal values share one.

    >>> bin_edges(np.arange(1, 21), 4).tolist(), bin_edges(np.array([1, 1, 1, 1, 2, 5]), 4).tolist()
    ([5, 10, 15], [1, 2])
    """
    known = np.sort(values[~np.isnan(values)])
    distinct = np.unique(known)
    if len(distinct) <= bins:
        return distinct[:-1]
    edges = known[(np.arange(1, bins) * len(known) - 1) // bins]
    return np.unique(np.minimum(edges, distinct[-2]))


class Predictor:
    """A column as category codes, of which the last is `missing`."""

    def __init__(self, attribute: Attribute, values: np.ndarray, ordered: bool, bins: int) -> None:
        self.attribute = attribute
        self.ordered = ordered or attribute.categories is None
        if attribute.categories is None:
            self.edges = bin_edges(values, bins).tolist()
            labels = Intervals(attribute, tuple(self.edges)).branch_labels
            codes = np.searchsorted(self.edges, values)
        else:
            labels, codes = list(attribute.categories), values
        self.labels, self.missing = [*labels, "(missing)"], len(labels)
        self.codes = np.where(np.isnan(values), self.missing, codes).astype(np.intp)

    def table(self, sample: Sample) -> tuple[list[int], list[list[float]]]:
        """The categories that occur at a node, and their class counts."""
        k, codes = sample.data.n_classes, self.codes[sample.rows]
        if len(self.labels) > 4 * len(codes):  # most would be empty
            used, codes = np.unique(codes, return_inverse=True)
        else:
            used = np.arange(len(self.labels))
        counts = np.bincount(codes * k + sample.y, minlength=len(used) * k).reshape(-1, k)
        occurs = counts.any(axis=1)
        return used[occurs].tolist(), counts[occurs].tolist()

    def split(self, groups: list[list[int]]) -> Split:
        """A branch for each group. An ordered value that none has joins the group above it."""
        missing = next((b for b, group in enumerate(groups) if group[-1] == self.missing), None)
        known = [tuple(code for code in group if code != self.missing) for group in groups]
        known = [group for group in known if group]
        if not self.ordered:
            return Groups(self.attribute, tuple(known), missing)
        tops = [group[-1] for group in known[:-1]]
        if self.attribute.categories is None:
            return Intervals(self.attribute, tuple(self.edges[top] for top in tops), missing)
        starts = [0, *(top + 1 for top in tops), self.missing]
        return Groups(self.attribute, tuple(tuple(range(*r)) for r in pairwise(starts)), missing)
