import numpy as np
import pytest

from lessonlib import CART, CARTRegressor, datasets
from tests.trees.test_cart import noisy, ours, theirs

KINDS = [("gini", 2), ("entropy", 4), ("squared_error", 0)]


@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_the_path_and_the_pruned_trees_are_scikit_learns(criterion, classes):
    compared = 0
    for seed in range(12):
        X, y = noisy(seed, classes)
        model = ours(criterion, min_samples_leaf=12).fit(X, y)
        peer = theirs(criterion, min_samples_leaf=12, random_state=0)
        grown = peer.fit(X, y).tree_
        cuts = [node.split.threshold for node in model.root_.walk() if node.split]
        if cuts != grown.threshold[grown.children_left > 0].tolist():
            continue  # a tie was broken differently
        compared += 1
        path, expected = model.pruning_path(), peer.cost_complexity_pruning_path(X, y)
        last_of_ties = np.append(np.diff(expected.ccp_alphas) > 1e-12, True)
        assert path.ccp_alphas == pytest.approx(expected.ccp_alphas[last_of_ties], abs=1e-12)
        assert path.impurities == pytest.approx(expected.impurities[last_of_ties])
        for step in range(1, len(path.ccp_alphas), 4):
            alpha = path.ccp_alphas[step] * 1.000001
            peer.set_params(ccp_alpha=alpha).fit(X, y)
            pruned = model.pruned(ccp_alpha=alpha)
            assert pruned.get_n_leaves() == path.n_leaves[step] == peer.get_n_leaves()
            assert pruned.predict(X) == pytest.approx(peer.predict(X))
    assert compared >= 6


def test_the_lectures_tree_by_hand():
    table = datasets.flowers()
    model = CART(thresholds=datasets.FLOWER_THRESHOLDS).fit(table.iloc[:, :4], table.E)
    inner, root = model.weakest_links()  # B ≥ 3 mends 10/16 × 0.32; the root, 0.5 with two leaves
    assert repr(inner) == "B ≥ 3: α = (0.2 − 0) / (2 − 1) = 0.2"
    assert (root.node, root.n_leaves, root.alpha) == (model.root_, 3, 0.25)
    alphas, impurities, leaves = model.pruning_path()
    assert alphas == pytest.approx([0, 0.2, 0.3])
    assert impurities == pytest.approx([0, 0.2, 0.5])
    assert leaves.tolist() == [3, 2, 1]
    pruned = model.pruned(ccp_alpha=0.2)
    assert "alpha = 0.2" in pruned.root_.children[1].stop_reason
    assert pruned.weakest_links()[0].alpha == pytest.approx(0.3)
    assert (model.get_n_leaves(), pruned.pruned(ccp_alpha=0).get_n_leaves()) == (3, 3)


@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_the_path_is_what_cutting_the_weakest_link_again_and_again_gives(criterion, classes):
    model = ours(criterion).fit(*noisy(0, classes, rows=60))
    path = model.pruning_path()
    for alpha, leaves in zip(path.ccp_alphas[1:], path.n_leaves[1:], strict=True):
        assert model.weakest_links()[0].alpha == pytest.approx(alpha)
        model = model.pruned(ccp_alpha=alpha)
        assert model.get_n_leaves() == leaves
    assert model.weakest_links() == []


def test_a_split_that_earns_nothing_goes_at_any_alpha_above_zero():
    X, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    sizes = [CART(max_depth=1, ccp_alpha=a).fit(X, xor).get_n_leaves() for a in (0, 1e-30)]
    assert sizes == [2, 1]


@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_cross_validation_is_what_refitting_without_each_row_gives(criterion, classes):
    X, y = noisy(0, classes, rows=16)
    model = ours(criterion, ccp_alpha="cv", cv=16).fit(X, y)
    alphas = model.pruning_path().ccp_alphas
    losses = np.zeros((len(alphas), 16))
    for step, alpha in enumerate([*np.sqrt(alphas[:-1] * alphas[1:]), 1e9]):
        for row in range(16):
            rest = ours(criterion, ccp_alpha=alpha).fit(np.delete(X, row, 0), np.delete(y, row))
            guess = rest.predict(X[[row]])[0]
            losses[step, row] = guess != y[row] if classes else (guess - y[row]) ** 2
    errors = losses.mean(axis=1)
    assert model.cv_errors_ == pytest.approx(errors)
    assert model.ccp_alpha_ == alphas[errors <= errors.min() + 1e-12][-1]
    within = errors <= errors.min() + losses[errors.argmin()].std() / 4 + 1e-12
    assert ours(criterion, ccp_alpha="cv-1se", cv=16).fit(X, y).ccp_alpha_ == alphas[within][-1]


def test_cross_validation_finds_the_two_steps_under_the_noise():
    random = np.random.default_rng(0)
    x = random.random((400, 1))
    y = 3.0 * (x[:, 0] > 0.3) + 3 * (x[:, 0] > 0.7) + random.normal(size=400)
    assert CARTRegressor(ccp_alpha="cv-1se").fit(x, y).get_n_leaves() == 3


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_cross_validation_takes_fewer_rows_than_folds(rows):
    X, y = [[0], [1], [2]][:rows], [0, 1, 1][:rows]
    assert set(CART(ccp_alpha="cv").fit(X, y).predict(X)) <= set(y)
