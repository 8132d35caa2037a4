"""ID3 (Quinlan, 1986).

Splitting: the highest information gain, with a branch for each value.
Stopping: when no test gains anything.
Pruning: none.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lessonlib import impurity
from lessonlib.base.estimator import Classifier
from lessonlib.trees.grow import Candidate, Data, Sample, Selection, Tree, grow, stacked
from lessonlib.trees.node import TIE, Node, first_best
from lessonlib.trees.splits import Split, Values, fixed_tests, multiway


@dataclass(repr=False, eq=False)
class ID3(Classifier, Tree):
    """A tree grown by information gain. The first column wins a tie.

    `thresholds`, such as {"A": 5}, turns a numeric column into the test A ≥ 5. ID3 finds no
    thresholds of its own: any other numeric column gets a branch for each of its values.
    """

    thresholds: Any = None

    def _build(self, data: Data) -> Node:
        tests = multiway(data.attributes) | fixed_tests(self.thresholds, data.attributes)
        columns = list(data.X.T)
        for j, test in tests.items():
            columns[j] = np.where(np.isnan(columns[j]), np.nan, test.branch(columns[j]))
        return grow(data.sample(), partial(self._best_split, tests, columns), self)

    def _best_split(self, tests: dict[int, Split], columns: Any, sample: Sample) -> Selection:
        splits, tables = [], []
        for attribute, column in zip(sample.data.attributes, columns, strict=True):
            values, table = sample.count_by(column)
            if len(values) > 1 and table.sum(axis=1).min() >= self.min_samples_leaf - TIE:
                splits.append(tests.get(attribute.index) or Values(attribute, (*values.tolist(),)))
                tables.append(table)
        if not splits:
            return Selection(None)
        counts = stacked(tables)  # a gain counts only for the share of rows whose value is known
        gains = impurity.information_gain(counts) * counts.sum(axis=(1, 2)) / sample.node.weight
        candidates = list(map(Candidate, splits, gains.tolist()))
        best = candidates[first_best(gains)]
        if best.score < 1e-6:
            return Selection(None, 0.0, candidates, "No test gains any information.")
        return Selection(best.split, best.score, candidates)
