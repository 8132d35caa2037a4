"""CART against scikit-learn, and against a search that tries every split by the plain formulas."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonlib import CART, CARTRegressor, datasets, entropy, gini
from lessonlib.trees import two_way
from tests.trees import weka

KINDS = [
    ("gini", 2),
    ("gini", 3),
    ("gini", 6),
    ("entropy", 2),
    ("entropy", 5),
    ("squared_error", 0),
]


def ours(criterion, **settings):
    return (CARTRegressor if criterion == "squared_error" else CART)(criterion, **settings)


def theirs(criterion, **settings):
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(criterion=criterion, **settings)


def noisy(seed, classes, rows=300, missing=0.0):
    """Values that float32 holds exactly, since scikit-learn rounds to it."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 4)).astype(np.float32).astype(float)
    X[:, 3] = X[:, 3].round()
    y = X @ random.normal(size=4) + random.normal(size=rows)
    if classes:
        y = np.quantile(y, np.arange(1, classes) / classes).searchsorted(y)
    X[random.random(X.shape) < missing] = np.nan
    return X, y


def plain_impurity(criterion, y):
    if criterion == "squared_error":
        return np.var(y)
    return (gini if criterion == "gini" else entropy)(np.bincount(y))


def plain_decrease(criterion, y, left):
    after = sum(side.mean() * plain_impurity(criterion, y[side]) for side in (left, ~left))
    return plain_impurity(criterion, y) - after


def every_split(column):
    """Which rows go left, for each cut or grouping, with the missing on either side."""
    missing = column.isna().to_numpy()
    values = sorted(set(column.dropna()))
    if column.dtype.kind == "f":
        sides = [(column <= value).to_numpy() for value in values]
    else:
        groups = (g for n in range(len(values)) for g in combinations(values, n + 1))
        sides = [column.isin(group).to_numpy() for group in groups]
    return sides + [side | missing for side in sides if missing.any()]


def rows_at_each_node(model, X):
    matrix, waiting = model.columns_.encode(X), [(model.root_, np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        yield node, rows
        if node.split:
            branch = node.split.branch(matrix[rows, node.split.attribute.index])
            waiting += [(child, rows[branch == b]) for b, child in enumerate(node.children)]


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_trees_are_scikit_learns_down_to_any_tie(criterion, classes, missing):
    same = ties = 0
    for seed in range(6):
        X, y = noisy(seed, classes, missing=missing)
        settings = {"min_samples_leaf": 1 + seed % 3 * 3, "min_samples_split": 2 + seed * 3}
        peer = theirs(criterion, random_state=0, **settings).fit(X, y).tree_
        waiting = [(ours(criterion, **settings).fit(X, y).root_, 0)]
        while waiting:
            node, i = waiting.pop()
            assert node.weight == peer.n_node_samples[i]
            assert node.impurity == pytest.approx(peer.impurity[i], abs=1e-9)
            assert node.is_leaf == (peer.children_left[i] < 0)
            if node.is_leaf:
                continue
            sides = [peer.children_left[i], peer.children_right[i]]
            after = peer.n_node_samples[sides] @ peer.impurity[sides] / node.weight
            assert node.improvement == pytest.approx(node.impurity - after, abs=1e-9)
            test = (node.split.attribute.index, node.split.threshold, node.children[0].weight)
            if test == (peer.feature[i], peer.threshold[i], peer.n_node_samples[sides[0]]):
                same += 1
                waiting += zip(node.children, sides, strict=True)
            else:
                ties += 1
    assert same > 2 * ties


@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_new_rows_with_missing_values_get_scikit_learns_answers(criterion, classes):
    X, y = noisy(1, classes, rows=2000)
    X[::7, 0] = np.nan  # the other columns meet missing values only at prediction
    new, _ = noisy(2, classes, missing=0.2)
    method = "predict_proba" if classes else "predict"
    a, b = (getattr(make(criterion, max_depth=3).fit(X, y), method)(new) for make in (ours, theirs))
    assert a == pytest.approx(b)


@pytest.mark.parametrize("min_leaf", [1, 4])
@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_each_node_takes_the_best_of_all_splits_of_mixed_columns(criterion, classes, min_leaf):
    matrix, y = noisy(3, classes, rows=50, missing=0.1)
    X = pd.DataFrame(matrix.round(), columns=list("abcd"))
    for name in "ac":
        X[name] = X[name].map("v{}".format, na_action="ignore")
    model = ours(criterion, min_samples_leaf=min_leaf, max_depth=3).fit(X, y)
    for node, rows in rows_at_each_node(model, X):
        assert node.weight == len(rows) >= min_leaf
        if node.is_leaf:
            continue
        best = {}
        for name, column in X.iloc[rows].items():
            sides = [s for s in every_split(column) if min_leaf <= s.sum() <= len(s) - min_leaf]
            if sides:
                best[name] = max(plain_decrease(criterion, y[rows], side) for side in sides)
        assert {c.split.column: c.score for c in node.candidates} == pytest.approx(best)
        top = max(best.values())
        assert node.split.column == next(name for name in best if best[name] > top - 1e-9)
        after = sum(child.weight * child.impurity for child in node.children) / node.weight
        assert node.impurity - after == pytest.approx(top)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_lectures_thresholds_grow_the_lectures_tree(criterion):
    table = datasets.flowers()
    model = CART(criterion, thresholds=datasets.FLOWER_THRESHOLDS).fit(table.iloc[:, :4], table.E)
    assert model.text().splitlines() == [
        "C ≥ 4.2 → Negative (6 rows)",
        "C < 4.2",
        "│  B ≥ 3 → Positive (8 rows)",
        "│  B < 3 → Negative (2 rows)",
    ]
    gains = {
        "gini": [0.5 - 0.458333, 0.5 - 0.333333, 0.5 - 0.2, 0.5 - 0.272727],
        "entropy": [0.062279, 0.311278, 0.548795, 0.418821],
    }
    assert [str(c.split) for c in model.root_.candidates] == [
        "A ≥ 5",
        "B ≥ 3",
        "C ≥ 4.2",
        "D ≥ 1.4",
    ]
    assert [c.score for c in model.root_.candidates] == pytest.approx(gains[criterion], abs=1e-6)


def test_a_fixed_threshold_finds_a_side_for_missing_values():
    model = CART(thresholds={0: 5}).fit([[5], [9], [1], [None]], list("aabb"))
    assert model.root_.split.branch_labels == ["x0 ≥ 5", "x0 < 5 or missing"]


@pytest.mark.parametrize("known", [[1.0, 2.0], ["p", "q"]])
def test_being_missing_can_be_the_test(known):
    model = CART().fit([[known[0]], [known[1]], [None], [None]], list("aabb"))
    assert model.root_.split.branch_labels[1] == "x0 is missing"
    assert model.predict([[None], [known[1]]]).tolist() == ["b", "a"]


def test_ties_go_to_the_first_column_then_the_lowest_threshold():
    X = [[1, 1], [2, 2], [3, 3], [4, 4]]
    assert str(CART().fit(X, list("abba")).root_.split) == "x0 ≤ 1.5"
    assert str(CARTRegressor().fit(X, [0.1, 0.7, 0.7, 0.1]).root_.split) == "x0 ≤ 1.5"


def test_a_split_that_gains_nothing_is_made_unless_a_limit_forbids_it():
    X, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert CART().fit(X, xor).score(X, xor) == 1
    assert CART(min_improvement=0.01).fit(X, xor).get_n_leaves() == 1


@pytest.mark.parametrize("classes", [2, 4, 0])
def test_hundreds_of_categories_are_grouped_by_their_response(classes):
    code = np.arange(1200) % 300
    X, y = pd.DataFrame({"id": [f"v{c}" for c in code]}), code % (classes or 4)
    model = (CART if classes else CARTRegressor)().fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (classes or 4, 1)


def test_an_unseen_category_takes_the_larger_branch():
    model = CART().fit([["a"], ["a"], ["a"], ["b"]], [0, 0, 0, 1])
    assert model.predict_proba([["z"], [None]]).tolist() == [[1, 0], [1, 0]]


@pytest.mark.parametrize("name", ["credit-g", "soybean"])
def test_a_full_tree_errs_only_where_equal_rows_disagree(name):
    X, y = weka.load(name)
    twins = y.groupby(X.apply(lambda row: str(row.tolist()), axis=1))
    assert (CART().fit(X, y).predict(X) == y).sum() == sum(g.value_counts().max() for _, g in twins)


def test_offsets_and_units_change_nothing():
    X, y = noisy(0, 0)
    X, y = (X * 64).round(), (y * 64).round()
    shape = [node.weight for node in CARTRegressor().fit(X, y).root_.walk()]
    for moved_X, moved_y in [(X + 1.7e12, y + 1e13), (X * 2.0**-900, y * 1e-30)]:
        assert [n.weight for n in CARTRegressor().fit(moved_X, moved_y).root_.walk()] == shape


def test_neighbouring_floats_and_huge_ones_are_told_apart():
    X = [[1 + 2**-52], [1 + 2**-51], [1.6e308], [1.7e308]]
    assert CART().fit(X, [0, 1, 2, 3]).predict(X).tolist() == [0, 1, 2, 3]


def test_equal_values_make_a_leaf_although_their_mean_is_rounded():
    assert CARTRegressor().fit([[1], [2], [3]], [0.1] * 3).get_n_leaves() == 1


@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_the_ways_of_handling_large_tables_give_the_same_tree(criterion, classes, monkeypatch):
    X, y = noisy(0, classes, missing=0.1)
    expected = ours(criterion).fit(X, y).text()
    monkeypatch.setattr(two_way, "BLOCK", 100)
    assert ours(criterion).fit(X, y).text() == expected


@pytest.mark.parametrize("decimals", [0, 1, 2])
@pytest.mark.parametrize(("criterion", "classes"), KINDS)
def test_no_better_cut_is_skipped_among_tied_values(criterion, classes, decimals):
    X, y = noisy(4, classes)
    X = X.round(decimals)
    for node, rows in rows_at_each_node(ours(criterion, max_depth=4).fit(X, y), X):
        if node.split:
            stump = theirs(criterion, max_depth=1).fit(X[rows], y[rows]).tree_
            after = stump.n_node_samples[1:] @ stump.impurity[1:] / len(rows)
            assert node.improvement == pytest.approx(stump.impurity[0] - after, abs=1e-9)


@pytest.mark.parametrize("classes", [2, 5, 0])
def test_categories_that_no_row_has_change_nothing(classes):
    matrix, y = noisy(0, classes)
    X = pd.DataFrame((2 * matrix).round().clip(-3, 3).astype(str), columns=list("abcd"))
    spare = pd.CategoricalDtype([*sorted(set(X.to_numpy().ravel())), *map(str, range(500))])
    model = CART() if classes else CARTRegressor()
    assert model.fit(X.astype(spare), y).text() == model.fit(X, y).text()


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("alpha", [0, 0.005])
def test_every_way_down_the_tree_ends_where_the_splits_lead(alpha, order):
    X, y = noisy(0, 3)
    X[::5, :2] = np.nan
    new = np.array(noisy(1, 3, rows=100, missing=0.2)[0], order=order)
    model, expected = CART(ccp_alpha=alpha).fit(X, y), []
    for row in new:
        node = model.root_
        while node.split:
            [branch] = node.split.branch(row[[node.split.attribute.index]])
            larger = max(node.children[::-1], key=lambda child: child.weight)
            node = larger if branch < 0 else node.children[branch]
        expected.append(node)
    assert [model.explain(row).path[-1] for row in new] == expected
    answers = [node.prediction for node in expected]
    assert model.predict(new).tolist() == answers


def test_rounding_is_not_reported_as_an_improvement():
    X, y = [[0], [0], [0], [1], [1], [1]], [0.1, 0.2, 0.7, 0.7, 0.1, 0.2]
    assert "by only 0:" in CARTRegressor(min_improvement=0.01).fit(X, y).root_.stop_reason


def test_ties_go_to_the_first_column_in_a_large_skewed_table_too():
    random = np.random.default_rng(0)
    X = random.normal(size=(30_000, 3))
    y = np.exp(3 * (X.sum(axis=1) + random.normal(size=len(X)))).round()
    pairs = [node for node in CARTRegressor().fit(X, y).root_.walk() if node.weight == 2]
    assert {node.split.column for node in pairs if node.split} == {"x0"}  # any would part two rows
