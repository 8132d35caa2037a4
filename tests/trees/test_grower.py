"""The parts of the grower that a family builds on: weights, kinds of split and rewriting."""

import numpy as np
import pytest

from lessonlib.trees.grower import grow, node_by_node
from lessonlib.trees.grower_parts.choices import Choice
from lessonlib.trees.grower_parts.data import Data, Sample
from lessonlib.trees.grower_parts.settings import Limits
from lessonlib.trees.grower_parts.splits import UNKNOWN, AtLeast, Attribute, Cut, Groups, Intervals

SIZE, COLOUR = Attribute(0, "size", None), Attribute(1, "colour", ("red", "green", "blue"))
X = np.array([[1, 0], [2, 1], [3, 0], [4, 1], [np.nan, 2]])
DATA = Data(X, np.array([0, 1, 0, 1, 1]), [SIZE, COLOUR], np.array(["no", "yes"]))


def scripted(*splits, weights=None):
    """The tree whose nodes take these splits, level by level."""
    waiting = iter(splits)
    return grow(DATA, node_by_node(lambda _: Choice(next(waiting, None))), Limits(), weights)


@pytest.mark.parametrize(
    ("split", "branches"),
    [
        (Cut(SIZE, 1), [0, 0, 0, 1, UNKNOWN]),
        (AtLeast(SIZE, 1, missing=0), [1, 1, 0, 0, 0]),
        (Intervals(SIZE, (0, 1), missing=3), [0, 0, 1, 2, 3]),
        (Groups(COLOUR, ((2,), (0,)), missing=1), [UNKNOWN, 1, UNKNOWN, 0, 1]),
    ],
)
def test_the_branch_of_each_value(split, branches):
    assert split.branch(np.array([-1, 0, 1, 2, np.nan])).tolist() == branches


def test_starting_weights_count_and_decide_the_shares_of_a_missing_value():
    tree = scripted(Cut(SIZE, 2), weights=np.array([2.0, 1, 1, 0, 2]))
    assert [node.counts.tolist() for node in tree.root.walk()] == [[3, 3], [2, 2.5], [1, 0.5]]


def test_a_sample_in_which_no_value_is_known_is_shared_equally():
    parts = Sample(DATA, np.array([4]), np.array([1.0])).divide(Cut(SIZE, 2))
    assert [part.counts.tolist() for part in parts] == [[0, 0.5], [0, 0.5]]


def test_raising_a_subtree():
    tree = scripted(Cut(SIZE, 1, missing=1), Groups.one_each(COLOUR))
    tree.root.raise_child(tree.root.children[1])
    sample = Sample(DATA, np.arange(5), np.ones(5))
    for child, part in zip(tree.root.children, sample.divide(tree.root.split), strict=True):
        child.recount(part.counts)
    assert [(n.depth, n.weight, n.parent) for n in tree.root.children] == [
        (1, weight, tree.root) for weight in (2, 2, 1)
    ]
    assert tree.predict(np.array([[1, 1], [1, np.nan]])) == pytest.approx(
        np.array([[0, 1], [0.4, 0.6]])
    )
