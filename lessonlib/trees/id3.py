"""ID3 (Quinlan, 1986).

Splitting: the highest information gain, with a branch for each value.
Stopping: when no test gains anything.
Pruning: none.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lessonlib.trees.grower import grow, node_by_node
from lessonlib.trees.grower_parts.choices import Candidate, Choice
from lessonlib.trees.grower_parts.criteria import decrease, entropy, first_best
from lessonlib.trees.grower_parts.data import Data, Sample
from lessonlib.trees.grower_parts.estimator import TreeClassifier
from lessonlib.trees.grower_parts.settings import Limits, fixed_tests
from lessonlib.trees.grower_parts.splits import Attribute, Groups, Split, Values
from lessonlib.trees.grower_parts.tree import Tree

NO_GAIN = 1e-6


@dataclass(repr=False, eq=False)
class ID3(TreeClassifier):
    """A tree grown by information gain. The first column wins a tie.

    `thresholds`, such as {"A": 5}, turns a numeric column into the test A ≥ 5. ID3 finds no
    thresholds of its own: any other numeric column gets a branch for each of its values.

    >>> ID3().fit([["sun"], ["sun"], ["rain"]], ["play", "play", "stay"]).text()
    x0 = rain → stay (1 row)
    x0 = sun → play (2 rows)
    """

    thresholds: Mapping[Any, float] | None = None

    def _grow(self, data: Data, limits: Limits) -> Tree:
        tests: dict[int, Split] = {
            attribute.index: Groups.one_each(attribute)
            for attribute in data.attributes
            if attribute.categories is not None
        }
        tests.update(fixed_tests(self.thresholds, data))
        return grow(data, node_by_node(partial(choose, tests=tests, limits=limits)), limits)

    def nests(self, setting: str) -> bool:
        return setting == "max_depth"


def choose(sample: Sample, tests: dict[int, Split], limits: Limits) -> Choice:
    """The test that gains most. A gain counts only for the share of rows with a known value."""
    candidates = []
    for attribute in sample.data.attributes:
        split = tests.get(attribute.index) or each_value(sample, attribute)
        table = sample.table(split)
        if limits.allow(table.sum(axis=1)):
            gain = decrease(entropy, table) * table.sum() / sample.weight
            candidates.append(Candidate(split, float(gain)))
    if not candidates:
        return Choice(None, stop_reason=limits.no_test_reason())
    best = candidates[first_best(np.array([candidate.score for candidate in candidates]))]
    if best.score < NO_GAIN:
        return Choice(None, 0.0, candidates, "No test gains any information.")
    return Choice(best.split, best.score, candidates)


def each_value(sample: Sample, attribute: Attribute) -> Values:
    values = sample.values(attribute)
    return Values(attribute, tuple(np.unique(values[~np.isnan(values)]).tolist() or [0.0]))
