"""CART's search for the best cut of a numeric column, in every node of a level at once."""

from dataclasses import replace

import numpy as np

from lessonlib.trees.choices import Choice, Choices
from lessonlib.trees.criteria import TIE, Impurity
from lessonlib.trees.data import Data
from lessonlib.trees.grower import Level
from lessonlib.trees.running import Line, scorer
from lessonlib.trees.splits import UNKNOWN, AtLeast, midpoint
from lessonlib.trees.tallies import Tallies

BLOCK = 2**15
"""About how many cuts to score in one go: few enough to stay in the processor's cache."""

ROWS_PER_VALUE = 10
"""Where every column repeats its values this often, counting may be quicker than sorting."""


class SortedColumns:
    """The numeric columns, each sorted once. A lane is a column in sorted order.

    A column with missing values has two lanes, with those rows last and with them first, so that
    every cut is tried with them on either side.
    """

    def __init__(self, data: Data, columns: list[int], fixed: dict[int, AtLeast]) -> None:
        self.fixed = {column: fixed[column] for column in columns if column in fixed}
        self.column = np.array(columns)
        values = data.X.T[self.column]
        for column, test in self.fixed.items():  # as 0 and 1, they leave just one cut
            lane = values[columns.index(column)]
            lane[:] = np.where(np.isnan(lane), np.nan, test.branch(lane))
        gaps = np.isnan(values).any(axis=1)
        self.has_missing = gaps.any()
        if self.has_missing:
            source = np.arange(len(columns)).repeat(1 + gaps)
            stand_in = np.where(np.diff(source, prepend=-1), np.inf, -np.inf)[:, np.newaxis]
            values = np.where(np.isnan(values[source]), stand_in, values[source])
            self.column = self.column[source]

        # The lanes lie end to end. Each place has a row and a value; a row has a place in each.
        self.row = values.argsort(axis=1)
        cells = self.row + np.arange(0, values.size, values.shape[1])[:, np.newaxis]
        self.value = values.take(cells)
        self.place = np.empty(values.shape, dtype=_whole_numbers(values.size))
        self.place.ravel()[cells.ravel()] = np.arange(values.size, dtype=self.place.dtype)

        is_new = np.ones(values.shape, dtype=bool)
        is_new[:, 1:] = self.value[:, 1:] != self.value[:, :-1]
        n_values = is_new.sum(axis=1)
        self.has_ties = n_values.min() < values.shape[1]
        repetitive = n_values.max() * ROWS_PER_VALUE <= values.shape[1]
        can_tally = repetitive and not (self.has_missing or self.fixed)
        self.tallies = Tallies(self.column, self.value, self.place, is_new) if can_tally else None

    def best_cuts(self, level: Level, impurity: Impurity, min_leaf: int) -> Choices:
        """Each node's best cut. Ties go to the first column, then to the lowest threshold."""
        if self.tallies and self.tallies.suit(level):
            return self.tallies.best_cuts(level, impurity, min_leaf)
        line = Line(level)
        places, scores = self._score_all(level, line, impurity, min_leaf)
        best = np.maximum.reduceat(scores.max(axis=0), line.starts)
        found = best > -1
        winners = (scores >= np.maximum(best - TIE, -1)[line.node]).ravel().nonzero()[0]
        first = found * (scores.size - 2)
        np.minimum.at(first, line.node[winners % len(line.node)], winners)

        lane = first // len(line.node)
        low, high = self.value.take(places.take(first)), self.value.take(places.take(first + 1))
        missing = np.array(UNKNOWN).repeat(len(best))
        if self.has_missing:
            missing[self.value.take(places[lane, line.starts]) == -np.inf] = 0
            missing[self.value.take(places[lane, line.ends - 1]) == np.inf] = 1
            low[high == np.inf] = np.inf  # this cut parts the known from the missing
        improvement = np.where(found, np.maximum(best, 0), -np.inf)
        choices = Choices(
            found * 2, improvement, self.column[lane], midpoint(low, high), missing, {}
        )
        for column, test in self.fixed.items():
            for node in (found & (choices.column == column) & (high == 1)).nonzero()[0].tolist():
                side = None if missing[node] == UNKNOWN else int(missing[node])
                choices.put(node, Choice(replace(test, missing=side), improvement[node]))
        return choices

    def _score_all(
        self, level: Level, line: Line, impurity: Impurity, min_leaf: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each lane's places in the order of the line, and the score of a cut after each."""
        score = scorer(level, line, impurity)
        # Sorting on node × n + place orders a lane by node, and within each node by value.
        n_lanes, n = self.place.shape
        keys_type = _whole_numbers((len(line.sizes) + n_lanes) * n)
        node_key, sorted_node_key = (level.node * n).astype(keys_type), line.node * n
        places = np.empty((n_lanes, len(level.rows)), dtype=np.intp)
        scores = np.empty(places.shape)
        step = BLOCK // len(level.rows) + 1
        for start in range(0, n_lanes, step):
            lanes = slice(start, start + step)
            keys = self.place[lanes].take(level.rows, axis=1) + node_key
            keys.sort(axis=1)
            place = np.subtract(keys, sorted_node_key, out=places[lanes])
            score(self.row.take(place), scores[lanes])
            if self.has_ties:  # no cut passes between equal values
                values = self.value.take(place.ravel())
                np.putmask(scores[lanes].ravel()[:-1], values[:-1] == values[1:], -np.inf)
        scores[:, (np.minimum(line.n_left, line.n_right) < min_leaf).nonzero()[0]] = -np.inf
        return places, scores


def _whole_numbers(limit: int) -> type:
    """32-bit numbers sort twice as fast, where they are large enough."""
    return np.int32 if limit < 2**31 else np.int64
