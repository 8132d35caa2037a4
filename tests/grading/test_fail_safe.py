"""No student's file is run, whatever the state of the config, the working folder or its path."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from lessonlib.grading.releasing.release import release
from tests.grading.courses import (
    Work,
    edit,
    exported,
    formgrader,
    hand_in,
    nbgrader,
    new_course,
    snapshot,
    write_quiz,
)
from tests.grading.lms_files import grades, lessonlib, write_zip


def telltale(course):
    """Code that leaves a file if it is run."""
    return f"open({str(course.root / 'ran')!r}, 'w').close()"


@pytest.mark.parametrize("inside", ["submitted/ada/quiz", "downloaded/quiz/replaced/ada/1"])
def test_a_students_config_and_modules_are_not_run_from_their_folder(quiz, inside):
    Work(quiz.root, "ada").submit("ada")
    (folder := quiz.root / inside).mkdir(parents=True, exist_ok=True)
    for file in ("nbgrader_config.py", "click.py", "tqdm.py"):
        (folder / file).write_text(telltale(quiz), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "lessonlib", "grade", "quiz"], cwd=folder, check=True)
    assert (quiz.root / "results/quiz/grades.csv").exists()
    assert "students' work" in lessonlib(folder, "start", ".", code=1)
    (quiz.root / "nbgrader_config.py").unlink()
    assert "not in a course" in lessonlib(folder, "grade", "quiz", code=1)
    assert not (quiz.root / "ran").exists()


def test_what_is_imported_cannot_be_loaded_by_plain_nbgrader_either(quiz):
    names = ["nbgrader_config.py", "lessonlib.py", "json.pyc"]
    files = {f"ada_11_90{n}_{name}": telltale(quiz).encode() for n, name in enumerate(names)}
    files["ada_11_909_quiz.ipynb"] = Work(quiz.root, "ada")
    lessonlib(quiz.root, "grade", "quiz", "--from", write_zip(quiz.root / "in.zip", files))
    kept = {path.name for path in snapshot(quiz.root / "submitted")}
    assert kept == {"quiz.ipynb", *(f"{name}.txt" for name in names)}
    assert grades(quiz)["canvas-11"]["mark"] == "10"


@pytest.mark.parametrize("damage", ["a slip", "both files lost"])
def test_plain_nbgrader_runs_nothing_without_the_config(quiz, damage):
    work = Work(quiz.root, "ada")
    work.cells.insert(0, new_code_cell(telltale(quiz)))
    hand_in(quiz.root, "ada", {"quiz.ipynb": bytes(work)})
    if damage == "a slip":
        edit(quiz.root / "nbgrader_config.py", "=0.1", "=10%")
        before = snapshot(quiz.root / "release")
        nbgrader(quiz.root, "generate_assignment", "quiz", "--force", succeeds=False)
        assert snapshot(quiz.root / "release") == before
    else:
        for file in quiz.root.glob("nbgrader_config.*"):
            file.unlink()
    said = nbgrader(quiz.root, "autograde", "quiz", succeeds=False)
    assert ("has a mistake in it" if damage == "a slip" else "none-see-nbgrader_config") in said
    assert not (quiz.root / "ran").exists()


def test_an_older_gradebook_loses_its_kernels_when_it_is_next_opened(quiz):
    with quiz.gradebook() as gb:
        gb.update_or_create_notebook("quiz", "quiz", kernelspec='{"name": "python3"}')
    with quiz.gradebook() as gb:
        assert "python3" not in gb.find_notebook("quiz", "quiz").kernelspec


FOLDERS = ["Teaching [2027]", "a%20b #1 {x} $5 'é'", ".hidden/submitted/2027/feedback"]
if os.name == "posix":
    FOLDERS += ["what? *\\ :+\n"]
if sys.platform == "linux":
    FOLDERS += [os.fsdecode(b"caf\xe9")]


@pytest.mark.parametrize("folder", FOLDERS, ids=ascii)
def test_any_path_serves_as_a_course(tmp_path, folder):
    course = new_course(tmp_path / folder)
    write_quiz(course.root)
    (checkpoints := course.root / "source/quiz/.ipynb_checkpoints").mkdir()
    (checkpoints / "quiz-checkpoint.ipynb").write_text("the answers", encoding="utf-8")
    lessonlib(course.root, "release")
    assert not list(course.root.glob("release/quiz/.*"))
    Work(course.root, "ada").submit("ada")
    assert formgrader(course).get_source_assignments() == {"quiz"}
    assert formgrader(course).autograde("quiz", "ada")["success"]
    assert exported(course.root)["ada"]["score"] == "10.0"
    lessonlib(course.root, "grade", "quiz")
    assert grades(course)["ada"]["mark"] == "10"
    assert list(tmp_path.rglob("gradebook.db")) == [course.root / "gradebook.db"]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_picture_in_a_solution_is_not_handed_out(quiz):
    path = quiz.root / "source/quiz/quiz.ipynb"
    master = nbformat.read(path, 4)
    cell = master.cells[-1]
    cell.source = cell.source.replace("commutes.", "commutes. ![](attachment:a b)")
    cell.source = f"![](attachment:a%20b.png)\n{cell.source}"
    cell.attachments = {"a b.png": {"image/png": "QUESTION"}, "a b": {"image/png": "SOLUTION"}}
    nbformat.write(master, path)
    release(quiz, "quiz")
    given = nbformat.read(quiz.root / "release/quiz/quiz.ipynb", 4)
    assert list(given.cells[-1].attachments) == ["a b.png"]
