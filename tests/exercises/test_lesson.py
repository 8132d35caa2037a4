"""Lessons and assignments, through a real IPython shell."""

import json

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from lessonlib import Threshold, gini
from lessonlib.datasets import flowers
from lessonlib.exercises import Assignment, Lesson, questions
from lessonlib.exercises.cells import lines_of, split_cell
from lessonlib.exercises.scoring import score
from lessonlib.exercises.solutions import answer_text
from tests.exercises.course import ROOT, asked_in
from tests.exercises.masters import question_for

RIGHT = "counts_above = 0, 5\ncounts_below = 8, 3\ngini_above = 0\ngini_below = .397\nweighted = "


@pytest.fixture
def run():
    shell = InteractiveShell.instance()

    def run(cell):
        with capture_output() as captured:
            shell.run_cell(cell).raise_error()
        assert not captured.stderr
        return captured.outputs[0].data["text/html"]

    yield run
    InteractiveShell.clear_instance()


@pytest.fixture
def lesson(run):
    lesson = Lesson()
    lesson.ask("d", questions.GiniSplit(flowers(), Threshold("D", 1.4)))
    return lesson


@pytest.fixture
def sheet(run):
    sheet = Assignment("hw", seed="spring")
    sheet.add("q", "GiniSplit")
    return sheet


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_every_answer_cell_has_its_own_questions_lines(path):
    asked = asked_in(path, ("lesson.ask", "lesson.practice"))
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    answers = dict(filter(None, (split_cell("".join(cell["source"])) for cell in cells)))
    assert len(answers) == len(asked)
    for name, body in answers.items():
        forms = asked[f"{path.name[:2]}/{name}"].forms()
        assert [line.name for line in lines_of(body)] == [form["name"] for form in forms]


def test_a_blank_answer_scores_zero_and_shows_no_solution(run, lesson):
    shown = run("%%answer d\nweighted =")
    assert "Hint" in shown and "0.273" not in shown
    assert repr(lesson.check("d")) == "0.0"


def test_a_wrong_answer_is_named_then_hinted_then_solved(run, lesson):
    shown = run(f"%%answer d\n{RIGHT}0.198")
    assert shown.index("plain average") < shown.index("Hint") < shown.index("11/16 × 0.396694")
    assert repr(lesson.check("d")) == "0.8"
    run(f"%%answer D\n{RIGHT}0,273")
    assert repr(lesson.check("d")) == "1.0"


def test_a_comment_may_stand_above_the_heading(run, lesson):
    assert "Line 4 is blank" in run("# mine\n%%answer d\ncounts_above = 0, 5\nweighted =")
    assert repr(lesson.check("d")) == "0.2"


def test_nothing_in_an_answer_cell_is_executed(run, lesson, tmp_path):
    code = f"open({str(tmp_path / 'made')!r}, 'w')"
    run(f"%%answer d\nweighted = {code}\n{code}")
    assert "No question" in run(f"%%answer {{{code}}}\nweighted = 1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", [name for name in questions.__all__ if name != "Fork"])
def test_practice_is_fresh_each_time(lesson, kind):
    assert len({repr(lesson.practice(getattr(questions, kind))) for _ in range(3)}) == 3


@pytest.mark.parametrize(
    ("mine", "points", "words"),
    [
        (lambda c: 2 * c[0] * c[1] / sum(c) ** 2, "1.0", "agrees"),
        (lambda c: ..., "0.0", "returns nothing yet"),
        (lambda c: 0.5, "0.0", "but the library gives"),
        (lambda c: float("nan"), "0.0", "gives nan"),
        (lambda c: c[0] / c[1] * 0 + gini(c), "0.0", "raised ZeroDivisionError"),
    ],
)
def test_a_students_function_is_compared(lesson, mine, points, words):
    shown = lesson.compare(mine, gini, lambda dice: ([dice.between(1, 9), dice.between(0, 9)],))
    assert repr(shown) == points
    assert words in shown._repr_html_()


def test_no_numbers_show_until_an_id_is_entered(run, sheet):
    run("%%answer student\nid =")
    assert not any(map(str.isdigit, repr(sheet.show("q"))))
    assert repr(sheet.check("q")) == repr(score(sheet, "q", 4)) == "0.0"
    run("%%answer student\nid = S 123")
    first = repr(sheet.show("q"))
    run("%%answer student\nid = s123")
    assert repr(sheet.show("q")) == first


def test_an_assignment_treats_right_and_wrong_answers_alike(run, sheet):
    run("%%answer student\nid = s123")
    right = answer_text(question_for(sheet, "q", "s123"))
    weighted = right.rpartition("= ")[2]
    shown = run(f"%%answer q\n{right}"), sheet.check("q")._repr_html_()
    assert "Only the master" in score(sheet, "q", 4)._repr_html_()
    wrong = run(f"%%answer q\n{right.removesuffix(weighted)}0.777")
    assert (wrong.replace("0.777", weighted), sheet.check("q")._repr_html_()) == shown
    assert "not checked" in shown[1]
    assert "hand work" in run(f"%%answer q\n{right.removesuffix(weighted)}gini([1, 2])")
    assert repr(sheet.check("q")) == "0.0"


def test_tab_completion_offers_no_key(sheet):
    offered = {name for name in dir(sheet) if not name.startswith("_")}
    assert offered == {"add", "check", "name", "names", "seed", "show"}
