"""What a family decides at a node, and the same for many nodes side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from lessonlib.trees.grower_parts.data import members
from lessonlib.trees.grower_parts.splits import UNKNOWN, Attribute, Cut, Groups, Split

_TWO, _UNKNOWN = np.array([2]), np.array([UNKNOWN])


class Candidate(NamedTuple):
    """A test that a node considered, with its score under the family's criterion."""

    split: Split
    score: float
    note: str = ""

    @property
    def test(self) -> str:
        return str(self.split)

    def __repr__(self) -> str:
        return f"{self.test}: {self.score:.6g}" + (f" ({self.note})" if self.note else "")


class Choice(NamedTuple):
    """A node's split and how much it improves things, or None and the reason to stop."""

    split: Split | None
    improvement: float = 0.0
    candidates: Sequence[Candidate] = ()
    stop_reason: str = ""


@dataclass
class Choices:
    """Many nodes' choices, an array for each field, so that NumPy can follow them all at once.

    A cut needs no object: it is its column, threshold and branch for missing values. Any other
    split has NaN for a threshold, and is found in `records`.
    """

    n_branches: np.ndarray  # 0 at a leaf
    improvement: np.ndarray  # −∞ where there was no test to try
    column: np.ndarray
    threshold: np.ndarray
    missing: np.ndarray
    records: dict[int, Choice]

    @classmethod
    def leaves(cls, n: int) -> Choices:
        whole, real = np.zeros((2, n), dtype=np.intp), np.zeros((2, n))
        return cls(whole[0], real[0], whole[1], real[1], _UNKNOWN.repeat(n), {})

    @classmethod
    def cuts(cls, score: np.ndarray, column: np.ndarray, threshold: np.ndarray) -> Choices:
        """A cut for each node whose score is above −1. The other nodes have none."""
        n_branches, found = _TWO.repeat(len(score)), score > -1.0
        if np.count_nonzero(found) < len(found):
            n_branches[~found], score[~found] = 0, -np.inf
        return cls(n_branches, score, column, threshold, _UNKNOWN.repeat(len(score)), {})

    def put(self, node: int, choice: Choice) -> None:
        split = choice.split
        self.records[node] = choice
        self.__dict__.pop("_groups", None)
        self.n_branches[node] = split.n_branches if split else 0
        self.improvement[node] = choice.improvement
        self.column[node] = split.attribute.index if split else 0
        if isinstance(split, Cut):
            self.threshold[node] = split.threshold
            self.missing[node] = UNKNOWN if split.missing is None else split.missing
        else:
            self.threshold[node] = np.nan if split else 0

    def split(self, node: int, attributes: list[Attribute]) -> Split | None:
        if not self.n_branches.item(node):
            return None
        if node in self.records:
            return self.records[node].split
        attribute, missing = attributes[self.column.item(node)], self.missing.item(node)
        return Cut(attribute, self.threshold.item(node), None if missing == UNKNOWN else missing)

    def branch_of(self, node: int, value: float) -> int:
        """The branch that one value takes at a node, or UNKNOWN."""
        threshold = self.threshold.item(node)
        if isnan(threshold) and (split := self.records[node].split):
            return int(split.branch(np.array([value]))[0])
        return int(self.missing[node] if isnan(value) else value > threshold)

    def branch(self, X: np.ndarray, rows: np.ndarray, node: np.ndarray) -> np.ndarray:
        """The branch that each row takes at its node, or UNKNOWN."""
        values, threshold = X[rows, self.column[node]], self.threshold[node]
        above = values > threshold
        branch = above.astype(np.intp)
        odd = (above == (values <= threshold)).nonzero()[0]  # neither holds: one side is NaN
        if len(odd):
            branch[odd] = self.odd_branch(values[odd], node[odd])
        return branch

    def odd_branch(self, values: np.ndarray, node: np.ndarray) -> np.ndarray:
        """For a value that is missing, or that meets a split other than a cut."""
        branch = self.missing[node]
        if not self.records:
            return branch
        base, keys, branches, others = self._groups
        grouped = (base[node] > 0).nonzero()[0]
        key = base[node[grouped]] + np.fmax(values[grouped], -2).astype(np.intp)
        found = keys.searchsorted(key)
        branch[grouped] = np.where(keys[found] == key, branches[found], UNKNOWN)
        if len(rest := others[node].nonzero()[0]):
            nodes, group = np.unique(node[rest], return_inverse=True)
            for index, part in zip(nodes.tolist(), members(group, len(nodes)), strict=True):
                if split := self.records[index].split:
                    branch[rest[part]] = split.branch(values[rest[part]])
        return branch

    @cached_property
    def _groups(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Every `Groups` split in one sorted table, whose key is a node's base plus a code.

        A missing value's code is −2. The last array marks the nodes with other kinds of split.
        """
        base, others = np.zeros(len(self.column), dtype=np.intp), np.isnan(self.threshold)
        table, start = {}, 2
        for node, (split, *_) in self.records.items():
            if isinstance(split, Groups):
                base[node], others[node] = start, False
                table[start - 2] = UNKNOWN if split.missing is None else split.missing
                for branch, group in enumerate(split.groups):
                    for code in group:
                        table[start + code] = branch
                start += len(split.attribute.categories or ()) + 2
        keys = sorted(table)
        return base, np.array([*keys, start]), np.array([*map(table.get, keys), UNKNOWN]), others

    @classmethod
    def gather(cls, n: int, parts: list[tuple[int, np.ndarray, Choices]]) -> Choices:
        """The choices of n nodes, from each level's first number, open nodes and choices."""
        whole = cls.leaves(n)
        if parts:
            where = np.concatenate([start + nodes for start, nodes, _ in parts])
            for name in ("n_branches", "improvement", "column", "threshold", "missing"):
                getattr(whole, name)[where] = np.concatenate([getattr(p[2], name) for p in parts])
        for start, nodes, part in parts:
            for i, choice in part.records.items():
                whole.records[start + int(nodes[i])] = choice
        return whole
