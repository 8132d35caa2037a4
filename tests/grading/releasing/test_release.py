"""The committed release, and the checks that generation makes on a master."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from lessonlib.exercises.cells import is_filled, split_cell
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.releasing.bundle import unpack
from lessonlib.grading.releasing.release import release
from tests.grading.courses import NAMES, ROOT, edit, snapshot


def committed(folder):
    """The hand-outs, unpacked, because zlib's bytes differ between platforms."""
    notebooks = [nbformat.read(folder / name / f"{name}.ipynb", 4) for name in NAMES]
    for notebook in notebooks:
        setup = notebook.cells[1]
        setup.source = [setup.source.rpartition("\n")[0], *unpack(setup.source)]
        del setup.metadata["handed_out"], setup.metadata.nbgrader["checksum"]
    return notebooks


def test_the_release_is_what_the_source_generates(tmp_path):
    """If this fails, run `lessonlib release` and commit release/."""
    shutil.copytree(ROOT / "source", tmp_path / "source")
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    for name in NAMES:
        release(Course.open(tmp_path), name, database=False)
    is_fresh = committed(ROOT / "release") == committed(tmp_path / "release")
    assert is_fresh


@pytest.mark.parametrize("name", NAMES)
def test_the_release_holds_no_answer(name):
    master, given = (
        nbformat.read(ROOT / step / name / f"{name}.ipynb", 4) for step in ("source", "release")
    )
    for original, cell in zip(master.cells, given.cells, strict=True):
        assert not cell.get("outputs")
        assert not any(word in cell.source for word in ("SOLUTION", "HIDDEN", "scoring", "score("))
        if cell.cell_type == "code" and (answer := split_cell(cell.source)):
            assert not is_filled(answer[1])
            assert answer[1].count("=") >= len(original.source.splitlines()) / 2
        elif cell.metadata.get("nbgrader", {}).get("solution"):
            assert cell.source == "YOUR ANSWER HERE"


def test_what_has_left_the_source_leaves_the_release(quiz):
    before = snapshot(quiz.root / "release")
    (quiz.root / "release/quiz/old.csv").touch()
    release(quiz, "quiz")
    assert snapshot(quiz.root / "release") == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points=4", "points=5", "add 4 points in the cell's metadata but 5 in score"),
        ("(4 points)", "(5 points)", "but 5 in the heading"),
        ('"twice = ', '"twice = 1 + ', "sample answers to add that lose marks: twice"),
        ("id = sample", "id = s123", "must have id = sample"),
        ("%%answer add", "%%answer sum", "one answer cell for each question"),
        ('sheet.show(\\"add\\")', "pass", "one show cell for each question"),
        ('score(sheet, \\"add\\"', 'score(sheet, \\"times\\"', "must end the test cell add"),
        ('Assignment(\\"quiz\\"', 'Assignment(\\"hw9\\"', "calls itself 'hw9'"),
        (", seed=None", "", "seed=None"),
        ("sums.py:Times", "sums.py:Time", "no question type 'Time'"),
        ("import Assignment", "import Asignment", "set-up cell of source/quiz fails"),
        ('"grade_id": "show-add"', '"grade_id": "add"', "Duplicate grade id: add"),
        ("END SOLUTION", "", "no end solution"),
        ('"cells": [', '"cells": [[', "not a readable notebook"),
    ],
)
def test_a_faulty_master_is_refused_with_the_cause(quiz, old, new, message):
    before = snapshot(quiz.root / "release")
    edit(quiz.root / "source/quiz/quiz.ipynb", old, new)
    with pytest.raises(CourseError, match=message):
        release(quiz, "quiz")
    assert snapshot(quiz.root / "release") == before


def test_the_config_imports_nothing_heavy(quiz):
    """Every nbgrader command reads it, Validate included."""
    script = (
        "import runpy, sys, traitlets.config as t\n"
        "runpy.run_path(sys.argv[1], {'get_config': t.Config})\n"
        "assert not {'numpy', 'pandas', 'sqlalchemy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, quiz.root / "nbgrader_config.py"], check=True)
