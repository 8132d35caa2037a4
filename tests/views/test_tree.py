from io import BytesIO
from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from lessonlib import CART, ID3, CARTRegressor, datasets
from lessonlib.views import draw_tree
from lessonlib.views.labels import measure
from lessonlib.views.layout import GAP, Box, arrange


def labels(figure):
    return list(figure.axes[0].artists)


def texts(figure):
    return [label.text for label in labels(figure)]


def fitted(model, table):
    return model.fit(table.iloc[:, :-1], table.iloc[:, -1])


def assert_legible(figure):
    """No label overlaps another or leaves the picture."""
    boxes = []
    for label in labels(figure):
        size = np.array(measure(label.text, label.look))
        corner = label.get_transform().transform(label.at) / 2 - size * label.shift
        assert (corner > -1).all() and (corner + size < figure.bbox.size / 2 + 1).all()
        for low, high in boxes:
            assert ((corner >= high - 1) | (corner + size <= low + 1)).any(), label.text
        boxes.append((corner, corner + size))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 99), st.integers(5, 120)), max_size=40))
def test_boxes_keep_their_order_and_distance_and_parents_are_centred(additions):
    boxes = [Box(30)]
    for pick, width in additions:
        parent = boxes[pick % len(boxes)]
        boxes.append(Box(width, parent.level + 1))
        parent.children.append(boxes[-1])
    width = arrange(boxes[0])
    assert min(box.x - box.width / 2 for box in boxes) == pytest.approx(0)
    assert max(box.x + box.width / 2 for box in boxes) == pytest.approx(width)
    for _, row in groupby(boxes[0].walk(), key=lambda box: box.level):
        for left, right in pairwise(row):
            assert right.x - left.x >= (left.width + right.width) / 2 + GAP - 1e-9
    for box in boxes:
        if box.children:
            assert box.x == pytest.approx((box.children[0].x + box.children[-1].x) / 2)


def test_the_lectures_tree_shows_its_tests_classes_and_counts():
    figure = draw_tree(fitted(ID3(thresholds=datasets.FLOWER_THRESHOLDS), datasets.flowers()))
    assert set(texts(figure)) == {
        *("C?\n8, 8", "C ≥ 4.2", "▲ Negative\n0, 6", "C < 4.2", "B?\n8, 2"),
        *("B ≥ 3", "● Positive\n8, 0", "B < 3", "▲ Negative\n0, 2", "Counts: Positive, Negative"),
    }
    assert_legible(figure)


def test_a_large_tree_is_folded_but_keeps_the_path():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(2000, 4)), random.integers(3, size=2000)
    tree = CART(max_depth=7).fit(X, y)
    path = tree.explain(X[5]).path
    figure = draw_tree(tree, path=path)
    assert f"of {2 * tree.get_n_leaves() - 1} nodes are folded away" in texts(figure)[-1]
    assert sum(label.look.edge_width > 1 for label in labels(figure)) == len(path)
    assert_legible(figure)


def test_a_chain_deeper_than_pythons_stack_is_drawn():
    tree = CART().fit(np.arange(1100).reshape(-1, 1), np.arange(1100) % 2)
    assert tree.get_depth() > 1000
    assert_legible(draw_tree(tree))


def test_branches_that_do_not_fit_are_counted():
    table = pd.DataFrame({"ticket": [f"t{i}" for i in range(300)], "won": ["y", "n"] * 150})
    figure = draw_tree(fitted(ID3(), table))
    leaves = sum(text[0] in "●▲" for text in texts(figure))
    assert f"{300 - leaves} more\nfolded" in texts(figure)
    assert_legible(figure)


def test_a_regression_tree_a_subtree_and_a_lone_leaf():
    tree = CARTRegressor().fit([[0], [1], [2]], [1.0, 1.0, 7.5])
    assert "7.5\nn = 1" in texts(draw_tree(tree))
    assert texts(draw_tree(tree.root_.children[0]))[0] == "1\nn = 2"


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_awkward_names_are_drawn_as_they_are_on_the_users_own_axes(kind):
    table = pd.DataFrame({r"$\oops{ $": ["a", "b"], "y": ["$1", "_$2^$"]})
    figure = draw_tree(fitted(ID3(), table), Figure().subplots())
    figure.savefig(BytesIO(), format=kind)
    assert "$\\oops{ $?\n1, 1" in texts(figure)


def test_an_unfitted_tree_is_refused():
    with pytest.raises(ValueError, match="fit"):
        draw_tree(ID3())
