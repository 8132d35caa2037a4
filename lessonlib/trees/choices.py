"""What a family decides at a node, and the same for many nodes side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lessonlib.trees.data import members
from lessonlib.trees.splits import UNKNOWN, Attribute, Cut, Split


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
        return cls(whole[0], real[0], whole[1], real[1], np.full(n, UNKNOWN), {})

    def put(self, node: int, choice: Choice) -> None:
        split = choice.split
        self.records[node] = choice
        self.n_branches[node] = split.n_branches if split else 0
        self.improvement[node] = choice.improvement
        self.column[node] = split.attribute.index if split else 0
        if isinstance(split, Cut):
            self.threshold[node] = split.threshold
            self.missing[node] = UNKNOWN if split.missing is None else split.missing
        else:
            self.threshold[node] = np.nan if split else 0

    def split(self, node: int, attributes: list[Attribute]) -> Split | None:
        if not self.n_branches[node]:
            return None
        if node in self.records:
            return self.records[node].split
        missing = None if self.missing[node] == UNKNOWN else int(self.missing[node])
        return Cut(attributes[self.column[node]], float(self.threshold[node]), missing)

    def branch(self, X: np.ndarray, rows: np.ndarray, node: np.ndarray) -> np.ndarray:
        """The branch that each row takes at its node, or UNKNOWN."""
        values, threshold = X[rows, self.column[node]], self.threshold[node]
        above = values > threshold
        branch = above.astype(np.intp)
        odd = (above == (values <= threshold)).nonzero()[0]  # neither holds: one side is NaN
        if len(odd):
            branch[odd] = self.missing[node[odd]]
            odd = odd[np.isnan(threshold[odd])]
            nodes, group = np.unique(node[odd], return_inverse=True)
            for index, part in zip(nodes.tolist(), members(group, len(nodes)), strict=True):
                if split := self.records[index].split:
                    branch[odd[part]] = split.branch(values[odd[part]])
        return branch

    @classmethod
    def gather(cls, n: int, parts: list[tuple[np.ndarray, Choices]]) -> Choices:
        """The choices of n nodes, put together from those of some. The rest are leaves."""
        whole = cls.leaves(n)
        if parts:
            where = np.concatenate([nodes for nodes, _ in parts])
            for name in ("n_branches", "improvement", "column", "threshold", "missing"):
                getattr(whole, name)[where] = np.concatenate([getattr(c, name) for _, c in parts])
        for nodes, part in parts:
            whole.records.update((int(nodes[i]), choice) for i, choice in part.records.items())
        return whole
