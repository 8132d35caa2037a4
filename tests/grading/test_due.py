"""A due date means the time on the instructor's own clock."""

import os
import subprocess
import sys

import pytest

from tests.grading.courses import Work, edit
from tests.grading.lms_files import grades, lessonlib
from tests.grading.test_pipeline import grade, inbox, posix


def in_zone(course, zone):
    edit(course.root / "nbgrader_config.py", "time_zone=None", f"time_zone={zone!r}")


def stored(course):
    with course.gradebook() as gb:
        return f"{gb.find_assignment('quiz').duedate:%Y-%m-%d %H:%M:%S}"


@pytest.mark.parametrize(
    ("zone", "when", "utc"),
    [
        ("America/Toronto", "2027-01-11", "2027-01-12 04:59:59"),
        ("America/Toronto", "2027-07-12 9:00", "2027-07-12 13:00:59"),
        ("America/Toronto", "2027-11-07 01:30", "2027-11-07 06:30:59"),  # it comes twice
        ("America/Toronto", "2027-03-14 02:30", "2027-03-14 07:30:59"),  # it is skipped
        ("Asia/Kolkata", "2027-01-11 00:00", "2027-01-10 18:30:59"),
    ],
)
def test_the_gradebook_gets_the_same_moment_in_utc(quiz, zone, when, utc):
    in_zone(quiz, zone)
    lessonlib(quiz.root, "due", "quiz", *when.split())
    lessonlib(quiz.root, "release", "quiz")
    assert stored(quiz) == utc


@posix
def test_a_config_with_no_zone_means_this_computers(quiz):
    edit(quiz.root / "nbgrader_config.py", "time_zone=None,", "")
    command = [sys.executable, "-m", "lessonlib", "due", "quiz", "2027-01-11"]
    said = subprocess.check_output(command, cwd=quiz.root, env=os.environ | {"TZ": "JST-9"})
    assert b"Monday 2027-01-11 at 23:59 JST (UTC+0900)" in said
    assert stored(quiz) == "2027-01-11 14:59:59"


@posix
def test_only_work_after_the_last_minute_is_late(quiz):
    in_zone(quiz, "America/Toronto")
    lessonlib(quiz.root, "due", "quiz", "2077-01-11")
    for student, utc in {"ana": "02:00:00.0", "bo": "04:59:59.9", "cy": "05:00:00.0"}.items():
        inbox(quiz, student, Work(quiz.root, student), f"2077-01-12 {utc}00000 UTC")
    grade(quiz)
    assert [row["mark"] for row in grades(quiz).values()] == ["10", "10", "9"]
    lessonlib(quiz.root, "due", "quiz", "2077-01-12")
    assert "9/12 -> 10/12" in grade(quiz)


@pytest.mark.parametrize("zone", ["UTC-5", "Toronto", "", -5])
def test_a_zone_or_an_assignment_that_does_not_exist(quiz, zone):
    assert "qiuz" in lessonlib(quiz.root, "due", "qiuz", "2027-01-11", code=1)
    in_zone(quiz, zone)
    assert "Give a region and a city" in lessonlib(quiz.root, "due", "quiz", "2027-01-11", code=1)
    with quiz.gradebook() as gb:
        assert [(a.name, a.duedate) for a in gb.assignments] == [("quiz", None)]
