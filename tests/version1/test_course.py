"""A course that version 1 left half graded carries on, and nobody loses a mark."""

import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest
from nbgrader.api import Gradebook

from tests.version1.stored import NUMBERS, lessonlib, read_csv, unpack_course

SLOW = pytest.mark.slow
before_and_after_a_release = pytest.mark.parametrize(
    "course", ["as stored", "released again"], indirect=True
)


@pytest.fixture(scope="module")
def released_course(tmp_path_factory):
    root = unpack_course(tmp_path_factory.mktemp("released"))
    lessonlib(root, "release")
    return root


@pytest.fixture
def course(request, tmp_path):
    if getattr(request, "param", None) == "released again":
        return shutil.copytree(request.getfixturevalue("released_course"), tmp_path / "course")
    return unpack_course(tmp_path)


def grade(course, name, *options):
    """Grade an assignment, check that no stored mark fell, and return the rows of grades.csv."""
    path = course / "results" / name / "grades.csv"
    before = read_csv(path, "student") if path.exists() else {}
    lessonlib(course, "grade", name, *options)
    after = read_csv(path, "student")
    # A student's key may be migrated, so they are found by name where they have one.
    people = {row["name"] or student: row for student, row in after.items()}
    for student, old in before.items():
        new = people[old["name"] or student]
        assert new["status"] == old["status"], new
        for column in [*NUMBERS[name]["s1001"], "written", "mark"]:
            if old.get(column):
                assert float(new[column]) >= float(old[column]), (column, new)
    return after


def uploaded(course, name, key, column):
    rows = read_csv(course / "results" / name / "upload.csv", key)
    return {who: float(row[column]) for who, row in rows.items() if who and row[column]}


@before_and_after_a_release
def test_hand_marks_comments_and_settlements_survive(course):
    rows = grade(course, "hw3-gini")

    assert rows["canvas-11"]["written"] == "2.5"
    assert rows["canvas-12"]["threshold"] == "2.75"
    marks = uploaded(course, "hw3-gini", "ID", "Homework 3 (8)")
    assert marks.pop("12") >= 13.46
    assert marks == {"11": 19.5, "13": 20, "15": 0}  # 13 was settled with --id, 15 with --zero
    with ZipFile(course / "results/hw3-gini/feedback.zip") as archive:
        feedback = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "Clear, but quote the four scores." in feedback
    assert "The method is sound." in feedback


@before_and_after_a_release
def test_the_instructors_own_assignment_keeps_its_penalty_and_its_extension(course):
    marks = {student: float(row["mark"]) for student, row in grade(course, "quiz").items()}
    # s1002 and s1003 were two days late, but s1003 had an extension. s1004 was not yet graded.
    assert marks == {"s1001": 20, "s1002": 16, "s1003": 18.67, "s1004": 20}


@SLOW
@before_and_after_a_release
def test_a_moodle_class_keeps_its_marks_when_its_zip_is_given_again(course):
    for options in ([], ["--from", "moodle.zip", "--roster", "worksheet.csv"]):
        assert len(grade(course, "hw1-distances", *options)) == 2
        marks = uploaded(course, "hw1-distances", "Identifier", "Grade")
        assert marks["Participant 5"] == 95 and marks["Participant 6"] >= 82.5


@SLOW
@before_and_after_a_release
def test_marking_by_hand_carries_on(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        written = gradebook.find_grade("written", "hw3-gini", "hw3-gini", "canvas-14")
        written.manual_score, written.needs_manual_grade = 1.5, False
        gradebook.db.commit()
    lessonlib(course, "grade", "hw3-gini", "--from", "submissions.zip")
    marks = uploaded(course, "hw3-gini", "ID", "Homework 3 (8)")
    assert (marks["11"], marks["13"], marks["14"]) == (19.5, 20, 18.5)


@SLOW
@before_and_after_a_release
@pytest.mark.parametrize("name", ["hw2-mixed", "hw4-gain", "hw5-pruning"])
def test_work_that_was_collected_but_not_graded_gets_its_marks(course, name):
    row = grade(course, name)["s1001"]
    assert (row["status"], row["mark"]) == ("graded", "17")  # all but the blank written answer


@SLOW
@pytest.mark.parametrize("released_again", [False, True])
@pytest.mark.parametrize("name", NUMBERS)
def test_right_answers_in_an_old_hand_out_get_full_marks(course, name, released_again):
    notebook = nbformat.read(course / "release" / name / f"{name}.ipynb", 4)
    newcomers = {f"new-{n}": id_ for n, id_ in enumerate(NUMBERS[name]) if id_[0] != "s"}
    for student, id_ in newcomers.items():
        answers = {question: drawn["answer"] for question, drawn in NUMBERS[name][id_].items()}
        answers["student"] = f"id = {id_}"
        for cell in notebook.cells:
            if cell.source.startswith("%%answer"):
                question = cell.source.split()[1]
                cell.source = f"%%answer {question}\n{answers[question]}"
        (folder := course / "submitted" / student / name).mkdir(parents=True)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    if released_again:
        lessonlib(course, "release", name)

    rows = grade(course, name)

    for student in newcomers:
        marks = [float(rows[student][question]) for question in NUMBERS[name]["s1001"]]
        assert sum(marks) == (20 if name == "quiz" else 17), rows[student]


@SLOW
@before_and_after_a_release
def test_nbgraders_own_commands_give_the_same_marks(course):
    for words in (["autograde", "quiz", "--force"], ["export", "--assignment=quiz"]):
        subprocess.run([sys.executable, "-m", "nbgrader", *words], cwd=course, check=True)
    rows = read_csv(course / "grades.csv", "student_id")
    scores = {student: float(row["score"]) for student, row in rows.items() if row["score"]}
    assert scores == pytest.approx({"s1001": 20, "s1002": 16, "s1003": 18.67, "s1004": 20})


@SLOW
def test_an_old_master_can_be_drafted_again(course):
    lessonlib(course, "draft", "quiz")
    lessonlib(course, "release", "quiz")
    assert grade(course, "quiz")["s1004"]["mark"] == "20"
