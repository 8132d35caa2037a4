"""Each student's own numbers: pinned, fair, varied and useless to a classmate."""

import hashlib
import json
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest

from lessonlib.exercises import Assignment
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import EXPOSED
from lessonlib.exercises.forms import read_value
from lessonlib.exercises.marking import mark
from lessonlib.exercises.solutions import answer_text, mistakes_in
from lessonlib.exercises.steps import Choice, Number
from lessonlib.exercises.table import Table
from tests.exercises.masters import QUESTIONS, SHEETS, question_for

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text(encoding="utf-8"))


def tables(question):
    return [part for part in question.prompt() if isinstance(part, Table)]


def digest(sheet, name):
    drawn = [question_for(sheet, name, f"s{n}") for n in range(25)]
    numbers = [([dict(t.columns) for t in tables(q)], answer_text(q)) for q in drawn]
    return hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:16]


@pytest.mark.parametrize("key", GOLDEN)
def test_an_ids_numbers_never_change(key):
    """Students have worked on these numbers. If this fails, mend the code, not golden.json."""
    assert digest(*QUESTIONS[key]) == GOLDEN[key]


def test_every_question_is_pinned_and_so_are_the_dice():
    assert set(GOLDEN) == set(QUESTIONS)
    dice = Dice("spring", "hw", "é")
    assert [dice.between(1, 1000), *dice.sample("abcdef", 2), *dice.shuffled("xyz")] == [
        165,
        "e",
        "c",
        "x",
        "z",
        "y",
    ]


def test_numbers_follow_from_the_id_the_assignment_and_the_seed():
    def numbers(assignment, seed, student):
        sheet = Assignment(assignment, seed)
        sheet.add("q", "GiniSplit")
        return question_for(sheet, "q", student).table

    mine = numbers("hw", "spring", "ab123")
    assert numbers("hw", "spring", " AB 123") == mine
    assert numbers("hw", "spring", "ab124") != mine
    assert numbers("hw", "autumn", "ab123") != mine
    assert numbers("quiz", "spring", "ab123") != mine
    assert numbers("hw", "spring", "sample") == numbers("hw", None, "Sample")


def test_each_assignment_has_four_questions_or_more():
    assert [len(sheet.names) for sheet in SHEETS.values()] == [5, 4, 4, 4, 4]


@pytest.mark.parametrize("students", [40, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("key", QUESTIONS)
def test_variants_are_fair(key, students):
    drawn = [question_for(*QUESTIONS[key], f"id{n}") for n in range(students)]
    for question in drawn:
        assert_friendly(question)
        assert_unambiguous(question)
        assert mark(question, answer_text(question)).fraction == 1
    assert len({tuple(step.name for step in question.steps()) for question in drawn}) == 1

    for answers in zip(*(question.solved for question in drawn), strict=True):
        commonest = Counter(step.write(truth) for step, _, truth in answers).most_common(1)
        assert commonest[0][1] < 0.8 * students, answers[0][0].name

    copied = [
        mark(mine, answer_text(theirs)) for mine, theirs in zip(drawn[1:], drawn, strict=False)
    ]
    assert fmean(marks.fraction for marks in copied) < 0.25


def assert_friendly(question):
    for table in tables(question):
        assert len(table) <= 20
        for column in table.columns.values():
            assert all(isinstance(v, str) or (v == int(v) and 0 <= v <= 250) for v in column)


def assert_unambiguous(question):
    steps = {step.name: step for step in question.steps()}
    for step, inputs, truth in question.solved:
        for mistake, value in step.wrong_results(inputs, lambda m: m.id in EXPOSED):
            typed = read_value(step.as_form(), step.write(value), {})
            assert all(step.error(reading, truth) >= 1 for reading in typed), mistake.title
        if isinstance(step, Choice):
            used = zip(step.uses, inputs, strict=True)
            scores = [value for name, value in used if type(steps[name]) is Number]
            assert all(abs(a - b) > 0.002 for a, b in combinations(scores, 2))


@pytest.mark.parametrize("key", QUESTIONS)
def test_a_mistake_followed_through_is_named_and_earns_part_marks(key):
    question = question_for(*QUESTIONS[key], "s1")
    assert len(mistakes_in(question)) >= 2
    for mistake in mistakes_in(question):
        marks = mark(question, answer_text(question, mistake))
        first_lost = next(step for step in marks.steps if not step.earned)
        assert first_lost.mistake is not None, mistake.title


@pytest.mark.parametrize("key", QUESTIONS)
@pytest.mark.parametrize("easy", ["0", "1", "0.5"])
def test_one_easy_number_all_the_way_down_carries_nothing(key, easy):
    question = question_for(*QUESTIONS[key], "s2")
    lines = [
        f"{step.name} = {', '.join([easy] * len(getattr(step, 'labels', [0])))}"
        for step in question.steps()
    ]
    earned = [step for step in mark(question, "\n".join(lines)).steps if step.earned]
    assert all(step.step.error(step.value, step.truth) < 1 for step in earned)


def test_neighbours_asked_for_in_order_never_tie():
    sheet = Assignment("hw", "spring")
    sheet.add("q", "NearestNeighbours", columns=["age", "spend"], weighted=True)
    for student in range(20):
        question = question_for(sheet, "q", str(student))
        assert_unambiguous(question)
        assert len({truth for _, _, truth in question.solved[:6]}) == 6
