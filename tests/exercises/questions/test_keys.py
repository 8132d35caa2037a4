"""Every question type's key, against scikit-learn, SciPy or hand arithmetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import distance
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonlib import C45
from lessonlib.datasets import FLOWER_THRESHOLDS, customers, david, flowers, penguins
from lessonlib.exercises import Assignment
from lessonlib.exercises import questions as q
from lessonlib.exercises.marking import mark
from lessonlib.exercises.solutions import answer_text
from tests.exercises.course import RECIPES, variant
from tests.exercises.masters import QUESTIONS, question_for

SCALERS = {"max": MaxAbsScaler, "minmax": MinMaxScaler, "zscore": StandardScaler}


def key_of(question):
    return {step.name: truth for step, _, truth in question.solved}


def drawn(*kinds):
    """Ten students' variants of every shipped question of these types."""
    return pytest.mark.parametrize(
        "variants",
        [
            pytest.param([question_for(*where, f"k{n}") for n in range(10)], id=name)
            for name, where in QUESTIONS.items()
            if where[0]._recipes[where[1]].kind in kinds
        ],
    )


def frame(table):
    return pd.DataFrame(dict(table.columns), index=table.names)


def points(question, scaling):
    """The rows and the new case as vectors. Half a one-hot code differs by 0 or 1 in all."""
    both = frame(question.shown()).iloc[:, :-1]
    numeric = both.select_dtypes("number").to_numpy(float)
    if scaling != "none":
        numeric = SCALERS[scaling]().fit(numeric[:-1]).transform(numeric)
    nominal = [pd.get_dummies(both[c]) / 2 for c in both if c in question.table.levels]
    return np.hstack([numeric, *nominal])


@drawn("Distance")
def test_distance(variants):
    for question in variants:
        a, b = frame(question.table).to_numpy()
        assert key_of(question)["euclidean"] == pytest.approx(distance.euclidean(a, b))
        assert key_of(question)["manhattan"] == pytest.approx(distance.cityblock(a, b))


@drawn("Normalise")
def test_normalise(variants):
    for question in variants:
        key, rows = key_of(question), points(question, question.scaling)
        row = rows[question.table.names.index(question.row)]
        assert [*key["row_scaled"], *key["new_scaled"]] == pytest.approx([*row, *rows[-1]])
        assert key["distance"] == pytest.approx(distance.euclidean(row, rows[-1]))


@drawn("MixedDistance")
def test_mixed_distance(variants):
    for question in variants:
        key, rows = key_of(question), points(question, "max")
        wanted = [distance.cityblock(row, rows[-1]) for row in rows[:3]]
        assert [key["d_ana"], key["d_ben"], key["d_cho"]] == pytest.approx(wanted)
        assert key["nearest"] == question.rows[np.argmin(wanted)]


@drawn("NearestNeighbours")
def test_nearest_neighbours(variants):
    for question in variants:
        table, rows = question.table, points(question, question.scaling)
        kind = KNeighborsClassifier if table.target in table.levels else KNeighborsRegressor
        model = kind(3, metric=question.metric, weights="distance" if question.weighted else None)
        model.fit(rows[:-1], table[table.target])
        distances, nearest = (found[0] for found in model.kneighbors(rows[-1:], len(table)))
        key, names = key_of(question), [table.names[at] for at in nearest]
        assert [key[f"d_{name.lower()}"] for name in names] == pytest.approx(distances)
        assert list(key["neighbours"]) == names[:3]
        assert key["prediction"] == pytest.approx(model.predict(rows[-1:]).item())


def scores(table, test):
    branch = table[test] if isinstance(test, str) else table[test.column] >= test.value
    counts = pd.crosstab(branch, table.iloc[:, -1]).to_numpy()
    sizes = counts.sum(axis=1)
    left = np.average(stats.entropy(counts, base=2, axis=1), weights=sizes)
    gain = stats.entropy(counts.sum(axis=0), base=2) - left
    gini = 1 - (counts**2 / sizes[:, None]).sum() / sizes.sum()
    return {"gini": gini, "gain": gain, "ratio": gain / stats.entropy(sizes, base=2)}


@drawn("GiniSplit", "InformationGain", "GainRatio")
def test_one_split(variants):
    for question in variants:
        wanted = scores(frame(question.table), question.test)[question.criterion]
        assert question.solved[-1][2] == pytest.approx(wanted)


@drawn("BestSplit")
def test_best_split(variants):
    for question in variants:
        table = frame(question.table)
        ratios = {name: scores(table, test)["ratio"] for name, test in question.by_column.items()}
        assert key_of(question)["root"] == max(ratios, key=ratios.get)


@drawn("TwoLevelTree")
def test_two_level_tree(variants):
    for question in variants:
        table, key = frame(question.table), key_of(question)
        X = table.iloc[:, :-1] == "yes"
        tree = DecisionTreeClassifier(max_depth=2).fit(X, table["result"]).tree_
        larger = max(tree.children_left[0], tree.children_right[0], key=tree.n_node_samples.item)
        assert [key["root"], key["next"]] == list(X.columns[tree.feature[[0, larger]]])
        leaves = [tree.children_left[larger], tree.children_right[larger]]
        left = np.average(tree.impurity[leaves], weights=tree.n_node_samples[leaves])
        assert min(key["first_weighted"], key["second_weighted"]) == pytest.approx(left)


@drawn("ChiSquare")
def test_chi_square(variants):
    for question in variants:
        key = key_of(question)
        test = stats.chi2_contingency(frame(question.counts), correction=False)
        assert key["expected"] == pytest.approx(test.expected_freq.ravel())
        assert key["chi_square"] == pytest.approx(test.statistic)
        assert (key["significant"] == "yes") == (test.pvalue < 0.05)


@drawn("MergeCategories")
def test_merge(variants):
    for question in variants:
        counts = frame(question.counts)
        p = {
            out: stats.chi2_contingency(counts.drop(out), correction=False).pvalue
            for out in counts.index
        }
        merged = [f"seat = {name}" for name in key_of(question)["merge"]]
        assert merged == list(counts.index.drop(max(p, key=p.get)))


@drawn("RegressionSplit")
def test_regression_split(variants):
    for question in variants:
        table, key = frame(question.table), key_of(question)
        tree = DecisionTreeRegressor().fit(table[["hours"]] >= question.test.value, table["mark"])
        whole, below, above = tree.tree_.impurity * tree.tree_.n_node_samples
        assert [key["mean_below"], key["mean_above"]] == pytest.approx(tree.tree_.value[1:].ravel())
        assert [key["sse_all"], key["reduction"]] == pytest.approx([whole, whole - below - above])


def test_weakest_link_by_hand():
    # A is (30, 28), B is (12, 9), C is (18, 19) and D is (15, 7).
    key = key_of(q.WeakestLink([[(10, 1), (2, 8)], [[(14, 2), (1, 5)], (3, 12)]]))
    assert [key[f"errors_{node}"] for node in "abcd"] == [(28, 9), (9, 3), (18, 6), (7, 3)]
    assert [key[f"alpha_{node}"] for node in "abcd"] == [4.75, 6, 6, 4]
    assert key["weakest"] == "D"


def test_the_lectures_answers():
    method_2 = customers().drop(columns="age")
    assert key_of(q.MixedDistance(method_2, david(), ["John"]))["d_john"] == pytest.approx(0.325)
    vote = q.NearestNeighbours(method_2, david(), metric="manhattan", scaling="max")
    assert key_of(vote)["prediction"] == "No"
    for criterion in ("gini", "gain", "ratio"):
        assert key_of(q.BestSplit(flowers(), FLOWER_THRESHOLDS, criterion))["root"] == "C"


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("Distance", "bill_length_mm bill_depth_mm species"),
        ("Normalise", "bill_length_mm body_mass_g species"),
        ("MixedDistance", "island bill_length_mm species"),
        ("NearestNeighbours", "bill_length_mm bill_depth_mm species"),
        ("NearestNeighbours", "bill_length_mm sex body_mass_g"),
        ("GiniSplit", "island species"),
        ("GainRatio", "body_mass_g sex"),
        ("BestSplit", "bill_length_mm body_mass_g sex"),
        ("TwoLevelTree", "bill_length_mm bill_depth_mm body_mass_g sex"),
        ("ChiSquare", "body_mass_g sex"),
        ("MergeCategories", "species sex"),
        ("RegressionSplit", "bill_length_mm bill_depth_mm"),
    ],
)
def test_every_type_takes_an_instructors_table(kind, columns, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    penguins().to_csv("mine.csv", index=False)
    sheet = Assignment("hw", "spring")
    sheet.add("q", kind, table="mine.csv", columns=columns.split())
    variants = [question_for(sheet, "q", student) for student in "abc"]
    assert len({answer_text(question) for question in variants}) == 3
    assert len({tuple(step.name for step in question.steps()) for question in variants}) == 1
    assert all(mark(question, answer_text(question)).fraction == 1 for question in variants)


@pytest.mark.parametrize("count", [20, pytest.param(1000, marks=pytest.mark.slow)])
def test_c45_agrees_on_the_root_and_gain_alone_usually_does_not(count):
    key = next(key for key, (kind, _) in RECIPES.items() if kind == "C45Root")
    misled = 0
    for question in (variant(key, n) for n in range(count)):
        rows, answers = frame(question.table), key_of(question)
        tree = C45().fit(rows.drop(columns="result"), rows["result"])
        assert repr(tree.text()).startswith(answers["root"] + " ")
        gains = {name: mutual_info_score(rows[name], rows["result"]) for name in question.tests}
        if (by_gain := max(gains, key=gains.get)) != answers["root"]:
            misled += 1
            assert mark(question, f"root = {by_gain}").steps[-1].mistake.id == "GAIN_FOR_RATIO"
    assert misled > 0.6 * count
