import subprocess
import sys

import pytest
from jupyterlab.labapp import LabApp

from lessonlib import scaffold
from lessonlib.grading.course import Course
from lessonlib.grading.demo import rehearsal
from tests.grading.courses import ROOT, new_course, snapshot, write_quiz
from tests.grading.lms_files import grades, lessonlib, uploaded


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """A small course in place of the real one."""
    folder = tmp_path / "shipped"
    write_quiz(folder)
    (folder / "notebooks").mkdir()
    for lesson in (scaffold.FIRST_LESSON, "01.ipynb"):
        (folder / "notebooks" / lesson).write_text("{}", encoding="utf-8")
    (folder / scaffold.CONFIG).write_bytes((ROOT / scaffold.CONFIG).read_bytes())
    monkeypatch.setattr(scaffold, "SHIPPED", folder)


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "lessonlib", "grade", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--roster" in done.stdout
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded and loaded.isdisjoint({"nbgrader", "numpy", "traitlets", "tqdm"})


def test_start_never_overwrites_work(tmp_path, shipped, monkeypatch):
    monkeypatch.setattr(LabApp, "launch_instance", lambda options: None)
    lessonlib(tmp_path, "start")
    lessons = tmp_path / "lessons"
    (lessons / scaffold.FIRST_LESSON).write_text("my work", encoding="utf-8")
    (lessons / "01.ipynb").unlink()
    assert "1 files copied, 1 kept" in lessonlib(lessons, "start")
    assert {str(name): text for name, text in snapshot(lessons).items()} == {
        scaffold.FIRST_LESSON: b"my work",
        "01.ipynb": b"{}",
    }


def test_each_course_has_its_own_seed_and_keeps_students_out_of_git(tmp_path, shipped):
    subprocess.run(["git", "init", "-q", tmp_path / "a"], check=True)
    for folder in "ab":
        lessonlib(tmp_path, "init", folder)
    a, b = (Course.open(tmp_path / folder) for folder in "ab")
    assert a.seed != b.seed and len(a.seed) == 16
    assert snapshot(a.root / "release") != snapshot(b.root / "release")

    private = ["submitted/x/y", "autograded/x", "feedback/x", "results/x", "downloaded/x"]
    private += ["exchange/x", "gradebook.db", "roster.csv", "submissions.zip"]
    check = ["git", "check-ignore", *private, "source/quiz/mine.csv", "release/quiz/quiz.ipynb"]
    assert subprocess.check_output(check, cwd=a.root, text=True).split() == private

    before = snapshot(a.root)
    assert "not empty" in lessonlib(tmp_path, "init", "a", code=1)
    assert snapshot(a.root) == before


def test_errors_are_one_line(tmp_path, shipped):
    assert "lessonlib init" in lessonlib(tmp_path, "grade", "quiz", code=1)
    lessonlib(tmp_path, "init", "a")
    inside = tmp_path / "a" / "source"
    assert "--from" in lessonlib(inside, "grade", "quiz", code=1)
    assert "are: quiz" in lessonlib(inside, "release", "quizz", code=1)
    assert "no submission" in lessonlib(inside, "settle", "quiz", "nobody", code=1)
    assert "does not exist" in lessonlib(inside, "grade", "quiz", "--from", "no.zip", code=2)


@pytest.mark.slow
def test_demo(tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "CLASS_SIZE", 22)
    said = lessonlib(tmp_path, "demo", "scratch")
    course = Course.open(tmp_path / "scratch")
    assert said.endswith(f"{course.root / 'results' / rehearsal.NAME / 'report.html'}\n")
    statuses = [row["status"] for row in grades(course, rehearsal.NAME).values()]
    assert sorted(statuses) == (
        ["excused"] + ["graded"] * 16 + ["not submitted"] + ["review"] * 2 + ["unreadable"] * 2
    )
    marks = uploaded(course, "ID", f"{rehearsal.NAME} (501)", rehearsal.NAME).values()
    assert len(marks) == 16 and all(marks) and len(set(marks)) > 8


def test_a_draft_with_no_questions_is_not_released(tmp_path):
    new_course(tmp_path)
    lessonlib(tmp_path, "draft", "quiz")
    assert "has no questions yet" in lessonlib(tmp_path, "release", "quiz", code=1)
