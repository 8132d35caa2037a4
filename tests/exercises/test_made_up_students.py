"""Properties of the marker, over made-up students on every shipped question."""

import math
import random
from contextlib import suppress

import pytest

from lessonlib.exercises.marking import mark
from lessonlib.exercises.render import marks_html
from lessonlib.exercises.steps import Number, Unsuitable
from tests.exercises.masters import QUESTIONS, question_for

STUDENTS = 12


def variants(key):
    return [question_for(*QUESTIONS[key], f"m{n}") for n in range(STUDENTS)]


def work(question, write_down):
    """An answer in which each line is worked from what was written down on the earlier ones."""
    paper = {}
    for step in question.steps():
        paper[step.name] = write_down(step, step.solve(*(paper[name] for name in step.uses)))
    listed = {name: v if isinstance(v, tuple) else [v] for name, v in paper.items()}
    return "\n".join(f"{name} = {'; '.join(map(str, values))}" for name, values in listed.items())


def each(change, value):
    return tuple(map(change, value)) if isinstance(value, tuple) else change(value)


@pytest.mark.parametrize("shorten", [round, math.trunc])
@pytest.mark.parametrize("key", QUESTIONS)
def test_rounding_or_cutting_off_every_line_costs_nothing(key, shorten):
    def write_down(step, value):
        if not isinstance(step, Number):
            return value
        return each(lambda x: shorten(round(x * 10**step.decimals, 6)) / 10**step.decimals, value)

    for question in variants(key):
        assert mark(question, work(question, write_down)).fraction == 1


@pytest.mark.parametrize("key", QUESTIONS)
def test_a_slip_costs_one_line_only(key):
    dice, lost = random.Random(key), []
    for question in variants(key):
        victim = dice.choice([s.name for s in question.steps() if isinstance(s, Number)])

        def write_down(step, value, victim=victim):
            if step.name != victim:
                return value
            first, *rest = value if isinstance(value, tuple) else [value]
            slipped = first + (abs(first) * 0.07 + 23 * 10**-step.decimals if step.decimals else 1)
            return (slipped, *rest) if rest else slipped

        with suppress(Unsuitable):  # the slip led to a tie or an empty branch
            marks = mark(question, work(question, write_down))
            lost.append([step.name == victim for step in marks.steps if not step.earned])
    assert lost.count([True]) == len(lost) > STUDENTS / 2


@pytest.mark.parametrize("key", QUESTIONS)
def test_absurd_values_are_marked_without_a_fault(key):
    dice = random.Random(key)
    absurd = ["0", "-1", "1e308", "-1e308", "1e-320", "1e160", "0.5", "7"]
    for question in variants(key):
        lines = []
        for step, _, truth in question.solved:
            wild = ", ".join(dice.choices(absurd, k=len(getattr(step, "labels", [0]))))
            lines.append(f"{step.name} = {dice.choice([wild, step.write(truth)])}")
        marks = mark(question, "\n".join(lines))
        assert 0 <= marks.points(3) <= 3
        assert marks_html(marks).count("<tr>") == len(lines) + 1
