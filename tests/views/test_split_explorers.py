"""The explorers of the Gini and gain lessons, against the lecture's figures."""

import pytest

from lessonlib import CART, ID3, datasets
from lessonlib.views import GainAudit, GrowTree, ImpurityExplorer, ThresholdExplorer
from lessonlib.views.tree_explorers.criteria import TESTS
from tests.views.driving import drive, press


@pytest.mark.parametrize("kind", [ImpurityExplorer, ThresholdExplorer, GrowTree])
def test_entropy_works_across_the_range_too(kind):
    explorer = kind("entropy")
    assert len({explorer.sentence for _ in drive(explorer)}) > 5


def test_an_unknown_criterion_is_refused():
    with pytest.raises(ValueError, match="Choose from"):
        GrowTree("gain")


def test_impurity_of_a_node():
    explorer = ImpurityExplorer()
    explorer.set(positive=8, negative=3)
    assert explorer.sentence == "Gini(8, 3) = 1 − (8/11)² − (3/11)² = 0.3967."
    explorer.set(positive=0, negative=0)
    assert "empty" in explorer.sentence


@pytest.mark.parametrize(
    ("criterion", "scores"),
    [
        ("gini", [0.458333, 0.333333, 0.2, 0.272727]),
        ("entropy", [0.062279, 0.311278, 0.548795, 0.418821]),
    ],
)
def test_the_lectures_thresholds_are_scored_but_only_a_is_given_away(criterion, scores):
    explorer = ThresholdExplorer(criterion)
    for column, threshold, score in zip("ABCD", [5, 3, 4.2, 1.4], scores, strict=True):
        explorer.set(column=column)
        assert explorer.panel.value.endswith(f"<b>{score}</b></p>") == (column == "A")
        explorer.set(**{column: threshold})
        assert explorer.panel.value.endswith(f"<b>{score}</b></p>")


@pytest.mark.parametrize("column", "ABCD")
def test_each_slider_runs_from_every_row_passing_to_none(column):
    explorer = ThresholdExplorer()
    slider = explorer.controls[column]
    for end, passing in [(slider.min, 16), (slider.max, 0)]:
        explorer.set(column=column, **{column: end})
        assert f"holds for {passing} of" in explorer.sentence
        assert explorer.sentence.endswith("Gini is 0.5.")


def test_a_row_on_the_threshold_passes_despite_the_sliders_rounding():
    explorer = ThresholdExplorer()
    explorer.set(column="D", D=14 * 0.1)  # 1.4000000000000001
    assert explorer.sentence.startswith("D ≥ 1.4 holds for 5 of")
    explorer.set(D=1.0)
    assert explorer.sentence.endswith("Gini is 0. No threshold on D does better.")


@pytest.mark.parametrize(("criterion", "family"), [("gini", CART), ("entropy", ID3)])
def test_the_greedy_tree_is_the_one_the_library_grows(criterion, family):
    table = datasets.flowers()
    model = family(thresholds=datasets.FLOWER_THRESHOLDS).fit(table[list("ABCD")], table["E"])
    expected = [[8, 8], [0, 6], [8, 2], [8, 0], [0, 2]]
    for root in (model.root_, GrowTree(criterion).greedy):
        assert [list(node.counts) for node in root.walk()] == expected


def grow(explorer, columns):
    for column in columns:
        explorer.set(test=TESTS[column])
        press(explorer.buttons["Split"])


def test_growing_undoing_and_starting_again():
    explorer = GrowTree()
    grow(explorer, "AA")
    assert "sends them all the same way" in explorer.sentence
    grow(explorer, "CBB")
    assert explorer.sentence.endswith("Your tree has 5 leaves; the greedy tree needs 3.")
    press(explorer.buttons["Undo"])
    assert "3 Positive and 1 Negative" in explorer.sentence
    press(explorer.buttons["Start again"])
    grow(explorer, "BC")
    assert "3 leaves, as few as the greedy tree" in explorer.sentence


def test_the_slides_entropy_makes_b_the_root_and_the_true_one_c():
    audit = GainAudit()
    assert "gain is 0.707 and the root is B ≥ 3" in audit.sentence
    press(audit.buttons["The true value"])
    assert "gain is 0.311 and the root is C ≥ 4.2" in audit.sentence
