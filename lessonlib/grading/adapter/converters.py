"""Run nbgrader's converters, and take over from them.

Each of nbgrader's converters lists its work in `assignments`, builds the exporter that the
config names, and then converts whatever is on the list. Our exporters do the hand-worked
assignments as they are built, and cross them off. That is the only point early enough to see a
renamed or damaged file, or to keep a release from being deleted.
"""

import copy
import glob
import logging
import os
from contextlib import chdir
from fnmatch import fnmatchcase
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import BaseConverter, GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, SaveCells

from lessonlib.exercises.cells import blank, split_cell
from lessonlib.grading.course import Course, CourseError

# The steps log a line for each cell and a traceback for each fault. We report faults ourselves.
QUIET = logging.Logger(__name__, logging.CRITICAL)


class TakesOver:
    """Offers each assignment on the converter's list to `take`."""

    def __init__(self, parent: BaseConverter, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)  # type: ignore[call-arg]
        self.converter = parent
        self.course = Course(parent=parent, coursedir=parent.coursedir)
        folders: dict[str, list[str]] = {}
        for folder in parent.assignments:
            about = parent.init_single_notebook_resources(os.path.join(folder, "any.ipynb"))
            folders.setdefault(about["nbgrader"]["assignment"], []).append(folder)
        try:
            self.course.require_config()
            for name in sorted(folders):
                if self.take(name):
                    for folder in folders[name]:
                        del parent.assignments[folder]
        except CourseError as error:
            parent.log.error("%s", error)
            raise

    def take(self, name: str) -> bool:
        """Do the converter's work for one assignment, or return False to leave it."""
        raise NotImplementedError

    def students(self, name: str, pattern: str = "") -> list[str]:
        """Those who match the pattern, which by default is the command's."""
        pattern = pattern or self.course.coursedir.student_id
        excluded = self.course.coursedir.student_id_exclude.split(",")
        everybody = [student for student in self.course.students(name) if student not in excluded]
        return [s for s in everybody if s == pattern or fnmatchcase(s, pattern)]

    def share(self, name: str, students: list[str]) -> None:
        """Open the new files to the other instructors, where the course has a group of them."""
        if self.course.coursedir.groupshared:
            for student in students:
                self.converter.set_permissions(name, student)


class BlankAnswers(ClearSolutions):
    """Keep the names and prompts in an %%answer cell, and remove the values."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        if cell.cell_type == "code" and split_cell(cell.source):
            cell.source = blank(cell.source)
            return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)


def run_release_steps(
    course: Course, name: str, stem: str, notebook: NotebookNode
) -> tuple[NotebookNode, NotebookNode]:
    """A master's version with hidden tests, and the students' version. Nothing is written."""
    full = []

    def keep_full(notebook: NotebookNode, resources: Any) -> Any:
        full.append(copy.deepcopy(notebook))
        return notebook, resources

    converter = GenerateAssignment(coursedir=course.coursedir, parent=course)
    exporter = NotebookExporter(parent=converter, default_preprocessors=[], log=QUIET)
    exporter.optimistic_validation = True
    for step in converter.preprocessors:
        exporter.register_preprocessor(
            {ClearSolutions: BlankAnswers, SaveCells: keep_full}.get(step, step)
        )
    resources = {
        "unique_key": stem,
        "metadata": {"path": str(course.folder("source", name))},
        "nbgrader": {"assignment": name, "notebook": stem, "student": "."},
    }
    try:
        with chdir(course.root):
            text, _ = exporter.from_notebook_node(notebook, resources)
    except Exception as error:
        cause = error.__context__ or error
        raise CourseError(f"source/{name}/{stem}.ipynb cannot be released: {cause}") from error
    return full[0], nbformat.v4.reads(text)


def convert(converter: type[BaseConverter], course: Course, name: str, student: str) -> None:
    """Run one of nbgrader's own converters on one student's work."""
    with utils.temp_attrs(course.coursedir, assignment_id=name, student_id=glob.escape(student)):
        converter(coursedir=course.coursedir, parent=course, force=True).start()
