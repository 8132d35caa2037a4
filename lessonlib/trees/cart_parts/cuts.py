"""CART's search for the best cut of a numeric column, in every node of a level at once."""

from dataclasses import replace

import numpy as np

from lessonlib.trees.cart_parts.running_totals import Line, scorer
from lessonlib.trees.cart_parts.tallies import Tallies
from lessonlib.trees.grower_parts.choices import Choice, Choices
from lessonlib.trees.grower_parts.criteria import RULED_OUT, TIE, Impurity
from lessonlib.trees.grower_parts.data import Data, Level
from lessonlib.trees.grower_parts.splits import UNKNOWN, AtLeast, midpoint

BLOCK = 2**14
"""About how many cuts to score in one go: few enough to stay in the processor's cache."""

ROWS_PER_VALUE = 10
"""Where the columns repeat their values this often, counting may be quicker than sorting."""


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
        gaps = np.isnan(values)
        self.has_missing = np.count_nonzero(gaps) > 0
        if self.has_missing:
            source = np.arange(len(columns)).repeat(1 + gaps.any(axis=1))
            stand_in = np.where(np.diff(source, prepend=-1), np.inf, -np.inf)[:, np.newaxis]
            values = np.where(np.isnan(values[source]), stand_in, values[source])
            self.column = self.column[source]

        # The lanes lie end to end. Each place has a row and a value; a row has a place in each.
        self.row = values.argsort(axis=1)
        cells = (self.row + np.arange(0, values.size, values.shape[1])[:, np.newaxis]).ravel()
        self.value = values.take(cells)
        self.place = np.empty(values.shape, dtype=_whole_numbers(values.size))
        self.place.ravel()[cells] = np.arange(values.size, dtype=self.place.dtype)

        is_new = np.empty(values.shape, dtype=bool)
        is_new.ravel()[1:], is_new[:, 0] = self.value[1:] != self.value[:-1], True
        n_values = np.count_nonzero(is_new)
        self.has_ties = n_values < values.size
        repetitive = n_values * ROWS_PER_VALUE <= values.size
        can_tally = repetitive and not (self.has_missing or self.fixed)
        self.tallies = Tallies(self.column, self.value, self.place, is_new) if can_tally else None

    def best_cuts(self, level: Level, impurity: Impurity, min_leaf: int) -> Choices:
        """Each node's best cut. Ties go to the first column, then to the lowest threshold."""
        if self.tallies and self.tallies.suit(level):
            return self.tallies.best_cuts(level, impurity, min_leaf)
        line = Line(level, min_leaf)
        places, scores = self._score_all(level, line, impurity)
        best = np.fmax.reduceat(np.fmax.reduce(scores), line.starts)  # fmax passes over NaN
        winners = (scores >= (best - TIE)[line.node]).ravel().nonzero()[0][::-1]
        first = np.zeros(len(best), dtype=np.intp)
        first[line.node[winners % len(line.node)]] = winners  # the last one written stays

        lane, flat = first // len(line.node), places.ravel()
        low, high = self.value[flat[first]], self.value[flat[1:][first]]
        choices = Choices.cuts(best, self.column[lane], midpoint(low, high))
        if self.has_missing:
            choices.missing[self.value[places[lane, line.starts]] == -np.inf] = 0
            choices.missing[self.value[places[lane, line.ends - 1]] == np.inf] = 1
            choices.threshold[high == np.inf] = np.inf  # this cut parts the known from the missing
        for column, test in self.fixed.items():
            for node in ((best > -1) & (choices.column == column) & (high == 1)).nonzero()[0]:
                side = None if choices.missing[node] == UNKNOWN else int(choices.missing[node])
                choices.put(int(node), Choice(replace(test, missing=side), best[node]))
        return choices

    def _score_all(
        self, level: Level, line: Line, impurity: Impurity
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each lane's places in the order of the line, and the score of a cut after each."""
        n_lanes, n = self.place.shape
        score = scorer(level, line, impurity, n_lanes)
        # Sorting on node × n + place orders a lane by node, and within each node by value.
        n_nodes = len(line.sizes)
        key = np.arange(0, n_nodes * n, n, dtype=_whole_numbers((n_nodes + n_lanes) * n))
        node_key, sorted_node_key = key[level.node], key[line.node]
        places = np.empty((n_lanes, len(level.rows)), dtype=np.intp)
        scores = np.empty(places.shape)
        step = BLOCK // len(level.rows) + 1
        for start in range(0, n_lanes, step):
            lanes = slice(start, start + step)
            keys = self.place[lanes].take(level.rows, axis=1) + node_key
            keys.sort()
            keys -= sorted_node_key
            place, block = places[lanes], scores[lanes]
            place[...] = keys
            score(self.row.take(place), block)
            if self.has_ties:  # no cut passes between equal values
                values = self.value.take(place.ravel())
                block.ravel()[:-1] -= (values[:-1] == values[1:]) * RULED_OUT
        return places, scores


def _whole_numbers(limit: int) -> type:
    """32-bit numbers sort twice as fast, where they are large enough."""
    return np.int32 if limit < 2**31 else np.int64
