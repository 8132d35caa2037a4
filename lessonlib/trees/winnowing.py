"""C5.0's winnowing: a trial on half the rows, to find the columns that are better left out."""

from collections.abc import Callable

import numpy as np

from lessonlib.trees.criteria import first_best
from lessonlib.trees.data import Data, members
from lessonlib.trees.splits import Attribute
from lessonlib.trees.tree import Tree


def winnow(data: Data, build: Callable[[np.ndarray, list[Attribute]], Tree]) -> list[Attribute]:
    """The columns worth keeping: all of them, if the trial can find a use for none.

    `build` grows and prunes a tree, from the rows' weights and the columns it may test.
    """
    weights = np.zeros(len(data.y))
    for rows in members(data.y, data.n_classes):
        weights[rows[::2]] = 1
    held_out = data.take((weights == 0).nonzero()[0])

    def errors(tree: Tree, hidden: Attribute | None = None) -> int:
        X = held_out.X.copy()
        if hidden:
            X[:, hidden.index] = np.nan
        return int((first_best(tree.predict(X)) != held_out.y).sum())

    tree = build(weights, data.attributes)
    tested = {c.split.attribute.index for c in tree.choices.records.values() if c.split}
    used = [attribute for attribute in data.attributes if attribute.index in tested]
    if not used or not len(held_out.y):
        return data.attributes
    before = errors(tree)
    harmless = [attribute for attribute in used if errors(tree, attribute) >= before]
    if harmless == used or not harmless or errors(build(weights, harmless)) > before:
        return used
    return harmless
