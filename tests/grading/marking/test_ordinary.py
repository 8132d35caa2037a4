"""An instructor's own code assignment, in the same course, goes through the usual kernel."""

import shutil

import pytest

from lessonlib.grading.course import CourseError
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.settle import settle
from lessonlib.grading.releasing.release import release
from tests.grading.courses import (
    edit,
    formgrader,
    hand_in,
    results,
    write_all_feedback,
    write_code_assignment,
)


def test_a_code_assignment_through_a_term(quiz):
    write_code_assignment(quiz, {"two": "double(2) == 4"})
    release(quiz, "code")
    released = (quiz.root / "release/code/code.ipynb").read_bytes()
    assert b"2 * x" not in released and b"assert" not in released
    squares = released.replace(b"raise NotImplementedError()", b"return x * x")
    hand_in(quiz.root, "ada", {"code.ipynb": squares}, "code")
    hand_in(quiz.root, "bob", {"code.ipynb": squares[:200]}, "code")
    hand_in(quiz.root, "cy", {"code (1).ipynb": squares}, "code")
    (quiz.root / "gradebook.db").unlink()

    autograde(quiz, "code")
    write_all_feedback(quiz, "code")
    ada, bob, cy = results(quiz, "code").values()
    assert (ada.final, bob.final, cy.final) == (3, None, None)
    assert (bob.status, cy.status) == ("failed", "unreadable")
    assert "return" in (quiz.root / "feedback/ada/code/code.html").read_text(encoding="utf-8")

    write_code_assignment(quiz, {"two": "double(3) == 6", "zero": "double(0) == 0"})
    with pytest.raises(CourseError, match="has changed since it was released"):
        autograde(quiz, "code")
    release(quiz, "code")
    assert results(quiz, "code")["ada"].status == "not graded"
    edit(quiz.root / "submitted/ada/code/code.ipynb", "x * x", "x * x  # again")
    assert formgrader(quiz).autograde("code", "ada", force=False)["success"]
    ada = results(quiz, "code")["ada"]
    assert [question.points for question in ada.questions] == [0, None]
    assert ada.final is None and "zero" in ada.reasons[0]


def test_a_folder_left_by_a_killed_run_is_not_skipped(quiz):
    write_code_assignment(quiz, {"two": "double(2) == 4"})
    release(quiz, "code")
    shutil.copytree(quiz.root / "source/code", quiz.root / "submitted/ada/code")
    shutil.copytree(quiz.root / "source/code", quiz.root / "autograded/ada/code")
    assert formgrader(quiz).autograde("code", "ada", force=False)["success"]
    assert results(quiz, "code")["ada"].final == 3


def test_a_deliberate_zero_lapses_when_the_work_arrives(quiz):
    write_code_assignment(quiz, {"two": "double(2) == 4"})
    release(quiz, "code")
    hand_in(quiz.root, "ada", {"code.pdf": b"%PDF"}, "code")
    assert settle(quiz, "code", "ada", zero=True)[0].final == 0
    released = (quiz.root / "release/code/code.ipynb").read_bytes()
    solved = released.replace(b"raise NotImplementedError()", b"return 2 * x")
    hand_in(quiz.root, "ada", {"code.ipynb": solved}, "code")
    autograde(quiz, "code")
    assert results(quiz, "code")["ada"].final == 3
