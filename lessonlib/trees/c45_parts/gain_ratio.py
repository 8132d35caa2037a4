"""C4.5's choice of test: the best gain ratio among the tests with at least average gain."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessonlib.trees.c45_parts.gains import (
    TOLERANCE,
    NumericColumn,
    Scores,
    first_clear_best,
    score_nominal,
)
from lessonlib.trees.grower_parts.choices import Candidate, Choice, Choices
from lessonlib.trees.grower_parts.data import Data, Level
from lessonlib.trees.grower_parts.settings import Limits
from lessonlib.trees.grower_parts.splits import Attribute
from lessonlib.working import short

TOO_LIGHT = "It is too light to split: boosting keeps later trees near the size of the first."


class GainRatio:
    """A chooser for `grow`.

    A lopsided split has almost no split information, so a tiny gain can give it a large ratio.
    That is why the gain must reach the average, unless `needs_average` is turned off. Boosting
    sets `least_weight`, below which a node stays a leaf.
    """

    def __init__(
        self,
        data: Data,
        limits: Limits,
        nominal: Callable[[Level, Attribute, float], Scores] = score_nominal,
        needs_average: bool = True,
        least_weight: float = 0,
    ) -> None:
        self.attributes = data.attributes
        self.numeric = {
            a.index: NumericColumn(a, data.X) for a in data.attributes if a.categories is None
        }
        self.min_leaf, self.nominal = limits.min_samples_leaf, nominal
        self.needs_average, self.n_rows = needs_average, len(data.y)
        self.least_weight = least_weight

    def __call__(self, level: Level) -> Choices:
        choices = Choices.leaves(len(level.totals))
        heavy = level.totals.sum(axis=1) >= self.least_weight
        for node in (~heavy).nonzero()[0].tolist():
            choices.put(node, Choice(None, stop_reason=TOO_LIGHT))
        if heavy.any():
            chosen = self._choose(level if heavy.all() else level.only(heavy))
            for node, choice in zip(heavy.nonzero()[0].tolist(), chosen, strict=True):
                choices.put(node, choice)
        return choices

    def _choose(self, level: Level) -> Iterator[Choice]:
        scores = [self._score(level, attribute) for attribute in self.attributes]
        gains = np.array([column.gain for column in scores]).T
        information = np.array([column.split_information for column in scores]).T
        floor = self._average(scores, gains) - 0.001
        ratios = np.where(gains >= floor[:, None], gains / np.maximum(information, TOLERANCE), 0)
        for node, ratio in enumerate(ratios.tolist()):
            considered = Considered(scores, node, float(floor[node]))
            if best := first_clear_best([0.0, *ratio]):
                column = scores[best - 1]
                yield Choice(column.split(node), float(column.gain[node]), considered)
            else:
                yield Choice(None, 0.0, considered, self._reason(level, node, floor))

    def _score(self, level: Level, attribute: Attribute) -> Scores:
        if attribute.categories is None:
            return self.numeric[attribute.index].score(level, self.min_leaf)
        return self.nominal(level, attribute, self.min_leaf)

    def _average(self, scores: list[Scores], gains: np.ndarray) -> np.ndarray:
        """Each node's mean gain, or NaN. A column with a branch for most rows would inflate it."""
        if not self.needs_average:
            return np.zeros(len(gains))
        modest = [
            column.tests is not None
            or len(column.attribute.categories or ()) < 0.3 * self.n_rows - TOLERANCE
            for column in scores
        ]
        gains = gains[:, modest] if any(modest) else gains
        valid = np.isfinite(gains).sum(axis=1)
        return np.nansum(gains, axis=1) / np.where(valid, valid, np.nan)

    def _reason(self, level: Level, node: int, floor: np.ndarray) -> str:
        if level.totals[node].sum() < 2 * self.min_leaf - TOLERANCE:
            return f"It has too few rows for two branches: min_samples_leaf is {self.min_leaf}."
        if np.isnan(floor[node]):
            return (
                "No test qualifies: each leaves too few rows in a branch, has too many values,"
                " or gains less than the search for its threshold costs."
            )
        return "No test gains any information."


@dataclass(repr=False, eq=False)
class Considered(Sequence[Candidate]):
    """A node's valid tests, scored by gain ratio. They are written out only when someone looks."""

    scores: list[Scores]
    node: int
    floor: float

    def _valid(self) -> list[Scores]:
        return [column for column in self.scores if not np.isnan(column.gain[self.node])]

    def _candidate(self, column: Scores) -> Candidate:
        gain = max(float(column.gain[self.node]), 0.0)
        information = float(column.split_information[self.node])
        note = f"gain {short(gain, 4)}, split information {short(information, 4)}"
        note += "; gain below average" if gain < self.floor else ""
        return Candidate(column.split(self.node), gain / information, note)

    def __len__(self) -> int:
        return len(self._valid())

    def __iter__(self) -> Any:
        return map(self._candidate, self._valid())

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __repr__(self) -> str:
        return repr(list(self))
