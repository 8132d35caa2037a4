"""Wrong methods are named, and named truly."""

import random
from collections import Counter

import pytest

from lessonlib.exercises import marking
from lessonlib.exercises.marking import mark
from lessonlib.exercises.questions import ChiSquare, GiniSplit
from lessonlib.exercises.table import Table
from lessonlib.splits import Threshold
from tests.exercises.course import ASKED, RECIPES, attempt, variant, variants
from tests.exercises.test_slips import wrong_cells
from tests.exercises.wrong_methods import FORESEEN, HELD_OUT, LESS_COMMON, RARE

# These say only how the value stands to the right one, which the marker has checked.
DESCRIPTIVE = {"WRONG_SIGN", "OUT_OF_RANGE", "LINES_SWAPPED", "ROOT", "COMPLEMENT", "UPSIDE_DOWN"}

# The methods that each rare mistake truly describes. With two terms, one alone is one left out.
TRUE_OF = {
    "BRANCHES_MULTIPLIED": ["branches multiplied"],
    "BRANCHES_SUBTRACTED": ["branches subtracted"],
    "CLASS_WEIGHTS": ["weighted by the class totals"],
    "COUNT_REPEATED": ["only one class counted"],
    "CUBED": ["differences cubed"],
    "EXPECTED_NOT_DIVIDED": ["expected counts not divided"],
    "EXPECTED_SHARES": ["expected shares"],
    "EXTRA_OPERATION": ["relative gain"],
    "GAPS_SIGNED": ["χ² with the signs kept"],
    "HALVED_FOR_ROOT": ["halved, not rooted"],
    "LOG_BASE_CLASSES": ["entropy in the classes' own base"],
    "LOG_MISCONVERTED": ["log × 2 for log₂", "log × 0.301 for log₂"],
    "ONE_BRANCH": ["the purer branch alone", "the larger branch alone"],
    "ONE_CLASS_WEIGHTS": ["weighted by one class"],
    "ONE_TERM": ["the largest difference", "the first column alone", "χ² from the first cell"],
    "OTHER_LINE_USED": [
        "weighted entropy over split information",
        "split information over the gain's inputs",
    ],
    "QUOTIENT_SQUARED": ["χ² with the whole quotient squared"],
    "SOME_NOT_SQUARED": ["only the last difference squared"],
    "SQUARED_FOR_ROOT": ["squared for rooted"],
    "SQUARED_TWICE": ["differences squared early"],
    "TERMS_MULTIPLIED": ["squares multiplied"],
    "TERM_SUBTRACTED": [
        "a negative's square taken as negative",
        "a missing bracket in the reduction",
    ],
    "VALUES_ADDED": ["values added, not subtracted"],
    "WEIGHTED_EARLY": ["Gini times the branch's share"],
    "WEIGHTS_SQUARED": ["weights squared"],
}


def names(methods, count):
    """For each wrong answer: its method's title, and the name given to its first lost line."""
    for question in (q for key in [*ASKED, *RECIPES] for q in variants(key, count)):
        clean = attempt(question)
        for title, (part, wrong) in methods.items():
            paper = attempt(question, **{part: wrong})
            marks = mark(question, str(paper)).steps if paper and paper.lines != clean.lines else []
            for line in [line for line in marks if not line.earned][:1]:
                yield title, line.mistake.id if line.mistake else None


@pytest.mark.parametrize("count", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_known_methods_are_named_truly(count):
    found = list(names(FORESEEN, count))
    named = [(title, name) for title, name in found if name]
    false = [
        pair for pair in named if pair[1] not in {*pair[0].replace(":", "").split(), *DESCRIPTIVE}
    ]
    assert {title for title, _ in named} == set(FORESEEN)
    assert len(named) > 0.96 * len(found)
    assert len(false) < 0.02 * len(named), Counter(false)


@pytest.mark.parametrize("count", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_nine_in_ten_wrong_answers_are_named_and_the_rare_names_are_true(count):
    sets = [list(names(methods, count)) for methods in (FORESEEN, LESS_COMMON, RARE)]
    everything = sum(sets, [])
    assert min(map(share_named, sets)) >= 0.85
    assert share_named(everything) >= 0.9
    rare = [(title, name) for title, name in everything if name in TRUE_OF]
    false = [(title, name) for title, name in rare if title not in TRUE_OF[name]]
    assert {name for title, name in rare if title in TRUE_OF[name]} == set(TRUE_OF)
    assert len(false) < 0.03 * len(rare), Counter(false)


def share_named(found):
    return sum(name is not None for _, name in found) / len(found)


def test_the_general_detectors_name_some_methods_that_are_held_out():
    assert share_named(list(names(HELD_OUT, 1))) > 0.45


def test_a_misread_cell_is_seldom_named_by_chance():
    found = []
    for key in [*ASKED, *RECIPES]:
        (question,) = variants(key, 1)
        prompts = list(wrong_cells(question.prompt_data()))
        for prompt in random.Random(key).sample(prompts, min(15, len(prompts))):
            paper = attempt(question, None, prompt)
            lost = [m for m in mark(question, str(paper)).steps if not m.earned] if paper else []
            found += [(line.name, line.mistake) for line in lost[:1]]
    assert share_named(found) < 0.08


def test_rare_names_change_no_mark(monkeypatch):
    def earned():
        return [[line.earned for line in mark(*answer).steps] for answer in answers]

    answers = [
        (question, str(paper))
        for question in map(variant, RECIPES)
        for part, wrong in RARE.values()
        if (paper := attempt(question, **{part: wrong})) and paper.lines != attempt(question).lines
    ]
    with_names = earned()
    monkeypatch.setattr(marking, "name_rare", lambda lines: None)
    assert earned() == with_names


def test_a_line_worked_from_the_other_branch_says_so():
    table = {"hours": [1, 2, 3, 6, 7, 8, 9], "result": list("ffppppf")}
    question = GiniSplit(
        Table(table, list("1234567"), {"result": ["p", "f"]}), Threshold("hours", 5)
    )
    # 1 − (1/3)² − (2/3)² is the Gini index of the branch below.
    answer = "counts_above = 3, 1\ncounts_below = 1, 2\ngini_above = 0.444"
    line = mark(question, answer).steps[2]
    assert line.message.endswith("It uses counts_below in place of counts_above.")


@pytest.mark.parametrize(("value", "name"), [(13.33, "TERM_LEFT_OUT"), (21.67, "TERM_TWICE")])
def test_a_term_left_out_or_counted_twice_is_named(value, name):
    # Every cell is 10 out, so the terms are 100/20, 100/30, 100/20 and 100/30, which add to 16.67.
    question = ChiSquare(Table({"pass": [30, 10], "fail": [20, 40]}, ["job = yes", "job = no"]))
    line = mark(question, f"expected = 20, 30, 20, 30\nchi_square = {value}").steps[1]
    assert line.mistake.id == name
