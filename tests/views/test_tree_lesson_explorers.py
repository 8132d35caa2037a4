"""What the explorers of lessons 5 and 8 to 11 state, and what those lessons say they will show."""

import re

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score, root_mean_squared_error
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonlib import C50, datasets, views
from lessonlib.views.tree_explorers import boosting, contest, pruning, square
from lessonlib.views.tree_explorers.boxes import boxes
from tests.views.driving import press


@pytest.fixture
def make():
    made = []

    def explorer(name):
        made.append(getattr(views, name)())
        return made[-1]

    yield explorer
    for each in made:
        each.close()


def says(explorer, **values):
    explorer.set(**values)
    return explorer.sentence


def percents(sentence):
    return [float(number) for number in re.findall(r"([\d.]+)%", sentence)]


def panel_rows(explorer):
    rows = re.findall(r"<tr.*?</tr>", explorer.panel.value)
    return [" ".join(re.sub("<.*?>", " ", row).split()) for row in rows]


def scikit_knn(train):
    return make_pipeline(MinMaxScaler(), KNeighborsClassifier(contest.K)).fit(*train)


def test_a_penguin_reaches_the_leaf_that_scikit_learn_gives_and_lies_in_its_box(make):
    explorer = make("FollowRow")
    peer = DecisionTreeClassifier(max_depth=2, random_state=0).fit(explorer.X.values, explorer.y)
    box_of = dict(boxes(explorer.tree.root_, explorer.picture.axes[0]))
    for flipper, bill in [(206, 43), (206, 44), (207, 44), (230, 33)]:
        species = peer.predict([[flipper, bill]])[0]
        assert f"the leaf {species} " in says(explorer, flipper=flipper, bill=bill)
        box = box_of[explorer.tree.explain([flipper, bill]).path[-1]]
        assert box.left < flipper < box.right
        assert box.bottom < bill < box.top
    assert "(1 row)" in explorer.sentence


def test_the_general_algorithm_takes_the_test_with_fewest_errors(make):
    explorer = make("GrowthSteps")
    assert "outlook and humidity tie, with 4 rows wrong" in says(explorer, step=2)
    assert panel_rows(explorer)[-4:] == ["outlook 4", "temperature 5", "humidity 4", "windy 5"]
    assert "of 5, 4, 5 rows" in says(explorer, step=3)
    says(explorer, step=5)
    assert panel_rows(explorer)[-3:] == ["temperature 1", "humidity 0", "windy 2"]
    assert "is windy, which leaves 0" in says(explorer, step=11)
    assert "finished" not in explorer.sentence
    for _ in range(5):
        press(explorer.buttons["Next"])
    assert "finished" in explorer.sentence


def test_tags_fool_gain_before_they_are_unique_and_never_fool_the_ratio(make):
    explorer, table = make("IdColumn"), datasets.penguins()
    island = mutual_info_score(table["island"], table["species"]) / np.log(2)
    unique = stats.entropy(table["species"].value_counts(), base=2)
    sentence = says(explorer, tags=344)
    assert f"gain chooses the tag ({unique:.3f} against {island:.3f})" in sentence
    assert f"against {unique / np.log2(344):.3f})." in sentence
    assert "gain chooses island" in says(explorer, tags=120)
    assert "gain chooses the tag" in says(explorer, tags=172)
    assert all("ratio chooses island" in says(explorer, tags=tags) for tags in explorer.tags)


@pytest.mark.parametrize(
    ("day", "leaves", "yes", "prediction"),
    [
        (["missing", "high", "FALSE"], "3 leaves", 9 / 14, "yes"),
        (["missing", "high", "TRUE"], "3 leaves", 4 / 14, "no"),
        (["sunny", "normal", "missing"], "1 leaf", 1, "yes"),
        (["sunny", "missing", "TRUE"], "2 leaves", 2 / 5, "no"),
        (["missing"] * 3, "5 leaves", 9 / 14, "yes"),
    ],
)
def test_a_day_with_gaps_is_cut_into_pieces(make, day, leaves, yes, prediction):
    explorer = make("MissingValues")
    sentence = says(explorer, **dict(zip(explorer.controls, day, strict=True)))
    assert f"reaches {leaves}: {yes:.0%} of it says yes" in sentence
    assert sentence.endswith(f"predicts {prediction}.")
    assert ("sunny, high 5/14 × 3/5 no" in panel_rows(explorer)) == (leaves == "5 leaves")


def test_boosting_shows_the_weights_that_each_tree_was_grown_with(make):
    explorer = make("Boosting")
    for tree, weights in zip(explorer.trees, explorer.weights, strict=True):
        assert tree.counts == pytest.approx(np.bincount(explorer.train.y, weights))
    from_diagonal = np.abs(np.diff(explorer.train.X)).ravel()
    assert np.average(from_diagonal, weights=explorer.weights[-1]) < 0.8 * from_diagonal.mean()


def test_a_late_tree_is_worse_alone_but_the_vote_is_better(make):
    explorer = make("Boosting")
    first, vote_of_one = percents(says(explorer, trial=1))
    last, vote = percents(says(explorer, trial=boosting.TRIALS))
    assert last < first == vote_of_one < vote - 5
    committee = C50(trials=3, max_depth=2).fit(*explorer.train)
    assert percents(says(explorer, trial=3))[1] == round(100 * committee.score(*explorer.test))


def test_the_regression_errors_are_scikit_learns_and_a_shallow_tree_is_best(make):
    explorer = make("RegressionTree")
    for depth in (1, 2, 4):
        peer = DecisionTreeRegressor(max_depth=depth).fit(explorer.flipper[:, None], explorer.mass)
        training, new = (
            root_mean_squared_error(mass, peer.predict(flipper[:, None]))
            for flipper, mass in [(explorer.flipper, explorer.mass), explorer.new]
        )
        sentence = says(explorer, depth=depth)
        assert f"{peer.get_n_leaves()} leaves" in sentence
        assert f"{training:.0f} g on the training penguins, and {new:.0f} g on new" in sentence
    assert explorer.errors[1].argmin() <= 3


@pytest.mark.parametrize(("rows", "significant"), [(10, False), (40, False), (50, True)])
def test_the_same_gap_becomes_significant_with_more_rows(make, rows, significant):
    sentence = says(make("ChiSquareExplorer"), first=60, second=40, rows=rows)
    peer = stats.chi2_contingency(np.array([[0.6, 0.4], [0.4, 0.6]]) * rows, correction=False)
    assert f"χ² is {peer.statistic:g} and p is {peer.pvalue:.4f}." in sentence
    assert ("is significant" in sentence) == significant


def test_chi_square_is_zero_when_everybody_passes(make):
    assert "χ² is 0 and p is 1.0000" in says(make("ChiSquareExplorer"), first=100, second=100)


def test_merging_ends_in_two_groups_or_if_ordered_three(make):
    explorer = make("MergeSteps")
    p = stats.chi2_contingency([[27, 13], [26, 14]], correction=False).pvalue
    assert f"20s and 60s are most alike: their p of {p:.4f}" in explorer.sentence
    for ordered, table, ways in [
        (False, [[74, 46], [21, 59]], 15),
        (True, [[27, 13], [21, 59], [47, 33]], 6),
    ]:
        explorer.set(ordered=ordered)
        for _ in range(5):
            press(explorer.buttons["Merge"])
        peer = stats.chi2_contingency(table, correction=False)
        assert f"These {len(table)} branches have χ² = {peer.statistic:.2f}" in explorer.sentence
        assert explorer.sentence.endswith(f"adjusted p is {ways * peer.pvalue:.8f}.")


def test_a_deep_tree_overfits_only_if_there_is_noise(make):
    explorer = make("Overfitting")
    train, test = square.made_up(square.corner, pruning.ROWS, 0.15)
    assert (train.y != square.corner(*train.X.T)).mean() == 0.15
    peer = DecisionTreeClassifier(max_depth=2).fit(*train)
    shallow = percents(says(explorer, depth=2))
    assert shallow == [round(100 * peer.score(*rows)) for rows in (train, test)]
    training, new = percents(says(explorer, depth=14))
    assert (training, new < shallow[1] - 5) == (100, True)
    assert explorer.sentence.endswith("Depth 2 did better on new rows.")
    assert "has 3 leaves" in says(explorer, noise=0)


def test_xor_defeats_early_stopping_but_not_pruning(make):
    explorer = make("StopOrPrune")
    xor, both = pruning.WIRINGS
    perfect = "4 leaves with 0 of 40"
    assert says(explorer, wiring=xor, price=0.001).count(perfect) == 2
    for price in (0.002, 0.15):  # the whole tree earns 0.5 / 3 for each split
        assert "early gives 1 leaf with 20 of 40" in says(explorer, price=price)
        assert f"Pruning gives {perfect}" in explorer.sentence
    assert "Pruning gives 1 leaf" in says(explorer, price=0.2)
    assert says(explorer, wiring=both, price=0.1).count("3 leaves with 0 of 40") == 2


def test_each_weakest_link_leads_to_the_next_tree_and_cross_validation_finds_the_corner(make):
    explorer = make("PruningPath")
    for stage, alpha in enumerate(explorer.alphas[1:]):
        assert says(explorer, stage=stage).endswith(f"goes next, at α = {alpha:.5f}.")
    peer = DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(*explorer.train)
    assert explorer.alphas[-2:] == pytest.approx(peer.ccp_alphas[-2:])
    assert explorer.alphas[-1] > 3 * explorer.alphas[-2]
    press(explorer.buttons["Let cross-validation choose"])
    assert "keeps 3 leaves" in explorer.sentence
    assert "keeps 1 leaf" in says(explorer, stage=len(explorer.alphas) - 1)


def test_turning_the_boundary_hurts_the_tree_and_not_the_neighbours(make):
    explorer, scores = make("Boundaries"), {}
    for shape, angle in [("line", 0), ("line", 45), ("disc", 0)]:
        train, test = square.made_up(contest.turned(contest.SHAPES[shape], angle), contest.ROWS)
        scores[shape, angle] = percents(says(explorer, shape=shape, angle=angle))
        assert scores[shape, angle][1] == pytest.approx(100 * scikit_knn(train).score(*test))
    tree_loses, knn_loses = np.subtract(scores["line", 0], scores["line", 45])
    assert tree_loses > 5 > 2 > abs(knn_loses)
    assert scores["disc", 0][0] < scores["disc", 0][1]


def test_useless_columns_hurt_the_neighbours_and_not_the_tree(make):
    explorer = make("UselessColumns")
    for rows in contest.SIZES:
        tree, knn = percents(says(explorer, rows=rows, useless=0))
        tree_after, knn_after = percents(says(explorer, useless=20))
        assert knn > tree
        assert tree_after > tree - 4
        assert knn_after < 60
    train, test = square.made_up(square.disc, 800, useless=20)
    assert knn_after == pytest.approx(100 * scikit_knn(train).score(*test))


def test_the_costs_are_counted_as_in_the_lesson():
    train, test = square.made_up(square.disc, 50)
    peer = DecisionTreeClassifier(random_state=0).fit(*train)
    tests = peer.tree_.node_count - peer.get_n_leaves()
    result = contest.contest(50, 0)
    assert result["stored"] == (2 * tests + peer.get_n_leaves(), 150)
    assert result["compared"] == pytest.approx((peer.decision_path(test.X).sum() / 1000 - 1, 100))
