"""A real assignment through the real commands, the exchange and a real kernel."""

import getpass
import json
import shutil
import stat

import nbformat
import pytest
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory

from lessonlib.exercises.cells import declared_id, split_cell
from lessonlib.exercises.marking import mark
from lessonlib.exercises.scoring import question_for
from lessonlib.exercises.solutions import answer_text, mistakes_in
from lessonlib.grading.marking.answers import read_answers
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.release import release
from lessonlib.grading.reporting.feedback import write_feedback
from lessonlib.grading.text import KERNELSPEC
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
    results,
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


def questions(master, student_id):
    return {name: question_for(master.sheet, name, student_id) for name in master.points}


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

    master, fetched = Master.released(course, NAME), desk / NAME / f"{NAME}.ipynb"
    blank, partly = (
        course.folder("submitted", NAME, s) / fetched.name for s in ("blank", "partly")
    )
    fill_in(fetched, blank, "", {})
    answers = {name: answer_text(q) for name, q in questions(master, "s2").items()}
    answers["threshold"] = answers["threshold"].rpartition("=")[0] + "= 0.999"
    fill_in(fetched, partly, "s2", answers | {"tree": ""})
    right = {name: answer_text(q) for name, q in questions(master, "s1").items()}
    fill_in(fetched, fetched, "s1", right | {"written": "Greed is not enough."})

    first, second = nbgrader(desk, "validate", fetched, blank, from_elsewhere).split("\n", 1)
    assert first.startswith("Success!") and "VALIDATION FAILED ON 5 CELL" in second
    nbgrader(desk, "submit", NAME, from_elsewhere)
    assert formgrader(course).collect(NAME)["success"]
    nbgrader(desk, "autograde", NAME, from_elsewhere)
    mark_by_hand(course, me, "written", 2, name=NAME)
    nbgrader(course.root, "generate_feedback", NAME)
    scores = {student: row["score"] for student, row in exported(course.root, NAME).items()}
    assert scores == {me: "19.0", "partly": "8.4", "blank": "0.0"}

    monkeypatch.chdir(desk)
    assert formgrader(course).release_feedback(NAME, me)["success"]
    assert formgrader(course).fetch_feedback(NAME, me)["success"]
    [page] = desk.glob(f"{NAME}/feedback/*/{NAME}.html")
    assert "19 / 20" in page.read_text(encoding="utf-8")


def test_the_marks_are_those_of_a_real_kernel(tmp_path):
    course = course_with_the_assignment(tmp_path)
    release(course, NAME)
    master = Master.released(course, NAME)
    released = course.folder("release", NAME) / f"{NAME}.ipynb"
    asked = questions(master, "S 1")
    mistaken = {name: answer_text(q, mistakes_in(q)[0]) for name, q in asked.items()}
    untidy = {name: answer_text(q).replace(".", ",") for name, q in questions(master, "s2").items()}
    untidy |= {"threshold": "", "tree": untidy["tree"].replace("=", "= gini(", 2)}
    for student, answers in {"S 1": mistaken, "s2": untidy}.items():
        fill_in(
            released, course.folder("submitted", NAME, student) / released.name, student, answers
        )

    def marks():
        with course.gradebook() as gb:
            return {
                (grade.student.id, grade.name): grade.auto_score
                for notebook in gb.notebook_submissions(NAME, NAME)
                for grade in notebook.grades
            }

    with course.gradebook() as gb:  # the gradebook names no kernel unless it is made to
        gb.update_or_create_notebook(NAME, NAME, kernelspec=json.dumps(KERNELSPEC))
    Autograde(coursedir=CourseDirectory(root=str(course.root), assignment_id=NAME)).start()
    in_kernel = marks()
    with course.gradebook() as gb:
        for student in ("S 1", "s2"):
            gb.remove_submission(NAME, student)
    autograde(course, NAME)
    assert marks() == in_kernel
    assert len(set(in_kernel.values())) >= 4

    write_feedback(course, NAME)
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
    master, work = Master.released(new_course(tmp_path), name), Work(tmp_path, None, name)
    for question, asked in questions(master, "s1").items():
        work.answer(question, answer_text(asked))
    work["student"]["source"] += "S1"
    work["written"]["source"] = ESSAY
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / f"{name}.ipynb").write_bytes(bytes(work.strip()))
    answers = read_answers(tmp_path / "work", master)
    assert (answers.texts["written"], answers.reasons, answers.notes) == (ESSAY, [], [])
    for question, asked in questions(master, declared_id(answers.texts["student"])).items():
        assert mark(asked, answers.texts[question]).fraction == 1
