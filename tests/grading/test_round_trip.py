"""A real assignment through the real commands, the exchange and a real kernel."""

import getpass
import shutil
import stat

import nbformat
import pytest

from lessonlib.exercises.cells import declared_id, split_cell
from lessonlib.exercises.marking import mark
from lessonlib.exercises.solutions import answer_text, mistakes_in
from lessonlib.grading.demo.madeup import question_of
from lessonlib.grading.marking.answers import read_answers
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.layout import Layout
from lessonlib.grading.releasing.release import release
from tests.grading.courses import (
    ESSAY,
    NAMES,
    ROOT,
    Work,
    exported,
    formgrader,
    mark_by_hand,
    nbgrader,
    new_course,
    releases_of,
    results,
    write_all_feedback,
)

NAME = "hw3-gini"


def course_with_the_assignment(root):
    shutil.copytree(ROOT / "source" / NAME, root / "source" / NAME)
    return new_course(root)


def fill_in(source, target, student_id, answers):
    notebook = nbformat.read(source, 4)
    for cell in notebook.cells:
        name, _ = (cell.cell_type == "code" and split_cell(cell.source)) or ("", "")
        if body := (answers | {"student": f"id = {student_id}"}).get(name):
            cell.source = f"%%answer {name}\n{body}"
    notebook.cells[-1].source = answers.get("written", notebook.cells[-1].source)
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target)


def questions(releases, student_id):
    return {name: question_of(releases, name, student_id) for name in releases.master.points}


def test_from_generation_to_export(tmp_path, monkeypatch):
    """The questions are worth 3, 3, 3 and 8, and the essay 3. The first has five steps."""
    course, me = course_with_the_assignment(tmp_path / "course"), getpass.getuser()
    (desk := tmp_path / "desk").mkdir()
    from_elsewhere = f"--CourseDirectory.root={course.root}"
    nbgrader(course.root, "generate_assignment", NAME)
    assert formgrader(course).release_assignment(NAME)["success"]
    nbgrader(desk, "fetch_assignment", NAME, from_elsewhere)
    exchange = [course.root / "exchange", *(course.root / "exchange").rglob("*")]
    assert not [path for path in exchange if path.stat().st_mode & stat.S_IWOTH]

    releases, fetched = releases_of(course, NAME), desk / NAME / f"{NAME}.ipynb"
    blank, partly = (
        course.folder("submitted", NAME, s) / fetched.name for s in ("blank", "partly")
    )
    fill_in(fetched, blank, "", {})
    answers = {name: answer_text(q) for name, q in questions(releases, "s2").items()}
    answers["threshold"] = answers["threshold"].rpartition("=")[0] + "= 0.999"
    fill_in(fetched, partly, "s2", answers | {"tree": ""})
    right = {name: answer_text(q) for name, q in questions(releases, "s1").items()}
    fill_in(fetched, fetched, "s1", right | {"written": "Greed is not enough."})

    first, second = nbgrader(desk, "validate", fetched, blank, from_elsewhere).split("Success!")
    assert "NOT been checked for correctness" in first and "VALIDATION FAILED ON 5 CELL" in second
    nbgrader(desk, "submit", NAME, from_elsewhere)
    assert formgrader(course).collect(NAME)["success"]
    nbgrader(desk, "autograde", NAME, from_elsewhere)
    mark_by_hand(course, me, "written", 2, name=NAME)
    nbgrader(course.root, "generate_feedback", NAME)
    scores = {student: row["score"] for student, row in exported(course.root, NAME).items()}
    assert scores == {me: "19.0", "partly": "8.4", "blank": ""}

    monkeypatch.chdir(desk)
    assert formgrader(course).release_feedback(NAME, me)["success"]
    assert formgrader(course).fetch_feedback(NAME, me)["success"]
    [page] = desk.glob(f"{NAME}/feedback/*/{NAME}.html")
    assert "19 / 20" in page.read_text(encoding="utf-8")


def test_a_named_mistake_reaches_the_feedback(tmp_path):
    course = course_with_the_assignment(tmp_path)
    release(course, NAME)
    releases = releases_of(course, NAME)
    released = course.folder("release", NAME) / f"{NAME}.ipynb"
    asked = questions(releases, "S 1")
    mistaken = {name: answer_text(q, mistakes_in(q)[0]) for name, q in asked.items()}
    target = course.folder("submitted", NAME, "S 1") / released.name
    fill_in(released, target, "S 1", mistaken)
    autograde(course, NAME)
    write_all_feedback(course, NAME)
    mistake = mistakes_in(asked["threshold"])[0]
    assert mistake.title in [
        step.mistake for step in results(course, NAME)["S 1"].questions[0].steps
    ]
    page = course.folder("feedback", NAME, "S 1") / f"{NAME}.html"
    assert mistake.message[:20] in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_each_assignments_answers_are_found_with_no_labels_left(tmp_path, name):
    for step in ("source", "release"):
        shutil.copytree(ROOT / step / name, tmp_path / step / name)
    releases, work = (
        releases_of(new_course(tmp_path, "change-me-each-term"), name),
        Work(tmp_path, None, name),
    )
    for question, asked in questions(releases, "s1").items():
        work.answer(question, answer_text(asked))
    work["student"]["source"] += "S1"
    work["written"]["source"] = ESSAY
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / f"{name}.ipynb").write_bytes(bytes(work.strip()))
    answers = read_answers(tmp_path / "work", Layout(releases.master, [releases.present.handout]))
    assert (answers.texts["written"], answers.reasons, answers.notes) == (ESSAY, [], [])
    for question, asked in questions(releases, declared_id(answers.texts["student"])).items():
        assert mark(asked, answers.texts[question]).fraction == 1
