"""The parts of the grower that a family builds on: weights, kinds of split and rewriting."""

import pickle

import numpy as np
import pytest

from lessonlib.base.columns import Attribute
from lessonlib.trees.grow import Data, Sample, Selection, Tree, blend, grow
from lessonlib.trees.node import first_best
from lessonlib.trees.splits import UNKNOWN, AtLeast, Cut, Groups, Values

SIZE, COLOUR = Attribute(0, "size"), Attribute(1, "colour", False, ("red", "green", "blue"))
X = np.array([[1, 0], [2, 1], [3, 0], [4, 1], [np.nan, 2]])
DATA = Data(X, np.array([0, 1, 0, 1, 1]), [SIZE, COLOUR], ["no", "yes"])


def scripted(*splits, weights=None):
    """The tree whose mixed nodes take these splits, one for each depth."""
    by_depth = dict(enumerate(splits))
    return grow(DATA.sample(weights), lambda s: Selection(by_depth.get(s.node.depth)), Tree())


@pytest.mark.parametrize(
    ("split", "branches"),
    [
        (Cut(SIZE, (1,)), [0, 0, 0, 1, UNKNOWN]),
        (AtLeast(SIZE, (1,), missing=0), [1, 1, 0, 0, 0]),
        (Cut(SIZE, (0, 1), missing=3), [0, 0, 1, 2, 3]),
        (Groups(COLOUR, ((2,), (0,)), missing=1), [UNKNOWN, 1, UNKNOWN, 0, 1]),
    ],
)
def test_the_branch_of_each_value(split, branches):
    assert split.branch(np.array([-1, 0, 1, 2, np.nan])).tolist() == branches


def test_starting_weights_count_and_decide_the_shares_of_a_missing_value():
    root = scripted(Cut(SIZE, (2,)), weights=np.array([2.0, 1, 1, 0, 2]))
    assert [node.counts.tolist() for node in root.walk()] == [[3, 3], [2, 2.5], [1, 0.5]]


def test_a_sample_in_which_no_value_is_known_is_shared_equally():
    parts = Sample(DATA, np.array([4]), np.array([1.0])).divide(Cut(SIZE, (2,)))
    assert [part.node.counts.tolist() for part in parts] == [[0, 0.5], [0, 0.5]]


def test_raising_a_subtree():
    root = scripted(Cut(SIZE, (1,), missing=1), Values(COLOUR, (0, 1, 2)))
    root.branch_out(root.children[1].split, root.children[1].children)
    for node, part in DATA.sample().sent_down(root):
        node.counts, node.weight = part.node.counts, part.node.weight
    assert [(n.depth, n.weight, n.parent) for n in root.children] == [
        (1, weight, root) for weight in (2, 2, 1)
    ]
    shares = blend(Tree()._visits(root, np.array([[1, 1], [1, np.nan]])), lambda leaf: leaf.shares)
    assert shares == pytest.approx(np.array([[0, 1], [0.4, 0.6]]))


def test_a_pickled_node_brings_its_tree():
    root = scripted(Cut(SIZE, (1,), missing=1), Values(COLOUR, (0, 1, 2)))
    leaf = pickle.loads(pickle.dumps(root.children[1].children[2]))
    assert leaf.path()[0].children[1].children[2] is leaf
    assert [node.weight for node in leaf.path()[0].walk()] == [5, 1, 4, 1, 2, 1]


def test_rounding_does_not_break_a_tie():
    assert [first_best([0.3, 0.1 + 0.2]), first_best([0.3, 0.3001])] == [0, 1]
