"""C4.5 (Quinlan, 1993), as Weka's J48 runs it.

Splitting: the best gain ratio, with a branch for each nominal value and a cut for a number.
Stopping: when no test gains anything and has two branches of `min_samples_leaf` rows.
Pruning: by pessimistic estimates of the errors, with subtree raising.
"""

from dataclasses import dataclass

import numpy as np

from lessonlib.trees.c45_parts import pessimistic
from lessonlib.trees.c45_parts.gain_ratio import GainRatio
from lessonlib.trees.grower import grow
from lessonlib.trees.grower_parts.data import Data, Sample
from lessonlib.trees.grower_parts.estimator import TreeClassifier
from lessonlib.trees.grower_parts.settings import Limits, require_probability, require_switches
from lessonlib.trees.grower_parts.tree import Tree


@dataclass(repr=False, eq=False, kw_only=True)
class C45(TreeClassifier):
    """A tree grown by gain ratio. A row with a missing value goes down every branch, in fractions.

    A lower `confidence` prunes more. In J48 it is -C, `min_samples_leaf` is -M, `prune=False` is
    -U and `subtree_raising=False` is -S. `min_improvement` is the least information gain. The
    first column, cut or class wins a tie.

    >>> C45().fit([[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3).text()
    x0 ≤ 3 → low (3 rows)
    x0 > 3 → high (3 rows)
    """

    prune: bool = True
    confidence: float = 0.25
    subtree_raising: bool = True
    min_samples_leaf: int = 2

    def _grow(self, data: Data, limits: Limits) -> Tree:
        require_switches(prune=self.prune, subtree_raising=self.subtree_raising)
        require_probability("confidence", self.confidence, most=0.5)
        tree = pessimistic.collapse(grow(data, GainRatio(data, limits), limits))
        if self.prune:
            everyone = Sample(data, np.arange(len(data.y)), np.ones(len(data.y)))
            pessimistic.prune(tree.root, everyone, self.confidence, self.subtree_raising)
        return tree
