"""Write the routine cells of a master, so that an instructor writes only its set-up cell."""

import re
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessonlib.exercises.cells import SAMPLE_ID
from lessonlib.exercises.solutions import answer_text
from lessonlib.grading.course import Course, CourseError, write_file
from lessonlib.grading.releasing.generate import Folder, grade_id
from lessonlib.grading.releasing.master import run_setup, setup_in
from lessonlib.grading.text import KERNELSPEC

POINTS = 4
INTRO = """# {name}

Type your student ID below, then choose **Run ▸ Run All Cells** to see your own numbers. In each
`%%answer` cell, give a value or a sum after every `=`. Press **Validate** before you hand in. Its
"Success!" means only that every line can be read, and **not** that it is correct."""
SETUP = """from lessonlib.exercises import Assignment

sheet = Assignment("{name}", seed=None)
# Add a line for each question, such as: sheet.add("root", "GiniSplit")"""
TEST = """sheet.check("{name}")
### BEGIN HIDDEN TESTS
from lessonlib.exercises.scoring import score

score(sheet, "{name}", points={points})
### END HIDDEN TESTS"""


def draft(course: Course, name: str) -> list[str]:
    """Start a master, or give each question in its set-up cell its cells and sample answers.

    Returns the questions that it added cells for. It removes nothing.
    """
    if not re.fullmatch(r"\w[\w-]*", name):
        raise CourseError(f"Name the assignment with letters, digits and hyphens, not {name!r}.")
    path = course.folder("source", name) / f"{name}.ipynb"
    notebooks = Folder.read(course, "source", name).notebooks or {name: _start(name)}
    if list(notebooks) != [name]:
        raise CourseError(f"source/{name} must hold one notebook only, called {path.name}.")
    notebook = notebooks[name]
    cells = {grade_id(cell): cell for cell in notebook.cells}
    path.parent.mkdir(parents=True, exist_ok=True)
    _, assignment = run_setup(setup_in(notebook.cells, name), path.parent)
    added = [key for key in assignment.names if key not in cells]
    for key in assignment.names:
        try:
            answer = f"%%answer {key}\n{answer_text(assignment.sample(key))}"
        except Exception as error:
            raise CourseError(f"Question {key} of source/{name} fails: {error}") from error
        if key in added:
            notebook.cells += [
                _cell(new_markdown_cell, f"about-{key}", f"## {key.capitalize()}"),
                _cell(new_code_cell, f"show-{key}", f'sheet.show("{key}")'),
                _cell(new_code_cell, f"answer-{key}", answer, solution=True),
                _cell(new_code_cell, key, TEST.format(name=key, points=POINTS), points=POINTS),
            ]
        elif f"answer-{key}" in cells:
            cells[f"answer-{key}"].source = answer
    write_file(path, f"{nbformat.writes(notebook)}\n".encode())
    return added


def _start(name: str) -> NotebookNode:
    cells = [
        _cell(new_markdown_cell, "intro", INTRO.format(name=name)),
        _cell(new_code_cell, "setup", SETUP.format(name=name)),
        _cell(new_code_cell, "student", f"%%answer student\nid = {SAMPLE_ID}", solution=True),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


def _cell(make: Any, key: str, source: str, solution: bool = False, **graded: int) -> NotebookNode:
    flags = {"grade": bool(graded), "locked": not solution, "solution": solution, "task": False}
    return make(
        source, metadata={"nbgrader": {"grade_id": key, "schema_version": 3} | flags | graded}
    )
