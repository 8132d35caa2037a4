"""Turn the notebooks in source/ into the students' version, in memory."""

import ast
import copy
import hashlib
import json
import logging
import os
import re
from contextlib import chdir, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, SaveCells

from lessonlib.exercises.cells import blank, split_cell
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.text import short_digest

# The steps log a line for each cell and a traceback for each fault. We report faults ourselves.
QUIET = logging.Logger(__name__, logging.CRITICAL)

Seed = str | int
SEED = re.compile(
    r"""(\bAssignment\([^()]{0,200}?\bseed\s*=\s*)(None|-?\d+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
)


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def seed_in(text: str) -> Seed | None:
    """The seed that a set-up cell names. Hand-outs of format version 1 have one.

    >>> seed_in('sheet = Assignment("hw1", seed="spring")')
    'spring'
    """
    with suppress(SyntaxError, ValueError):
        if found := SEED.search(text):
            return ast.literal_eval(found[2])
    return None


def essence(notebook: NotebookNode) -> list[Any]:
    """What a notebook says and how it is graded, without what running or saving it changes."""
    return [(cell.cell_type, cell.source, cell.metadata.get("nbgrader")) for cell in notebook.cells]


@dataclass
class Folder:
    """An assignment's notebooks, by stem, and the files beside them."""

    notebooks: dict[str, NotebookNode]
    files: dict[str, bytes]

    @classmethod
    def read(cls, course: Course, step: str, name: str) -> "Folder":
        folder = course.folder(step, name)
        ignored = [*course.coursedir.ignore, "*.ipynb", ".*"]
        paths = []
        for parent, folders, files in os.walk(folder):
            for names in (folders, files):
                names[:] = sorted(n for n in names if not any(fnmatch(n, x) for x in ignored))
            paths += [Path(parent, file) for file in files]
        return cls(
            {path.stem: _read_notebook(path) for path in sorted(folder.glob("[!.]*.ipynb"))},
            {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths},
        )

    @property
    def is_hand_worked(self) -> bool:
        """Is it worked by hand in %%answer cells, rather than an ordinary code assignment?"""
        cells = (cell for notebook in self.notebooks.values() for cell in notebook.cells)
        return any(cell.cell_type == "code" and split_cell(cell.source) for cell in cells)

    @property
    def stamp(self) -> dict[str, Any]:
        """Empty, unless this is the release of a hand-worked assignment."""
        return next((nb.metadata.get("lessonlib", {}) for nb in self.notebooks.values()), {})

    @property
    def digest(self) -> str:
        notebooks = {stem: essence(notebook) for stem, notebook in self.notebooks.items()}
        files = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        return hashlib.sha256(json.dumps([notebooks, files], sort_keys=True).encode()).hexdigest()


def _read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.v4.to_notebook(json.loads(path.read_bytes()))
    except (ValueError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}.") from error


def read_source(course: Course, name: str) -> Folder:
    source = Folder.read(course, "source", name)
    if not source.notebooks:
        names = ", ".join(course.assignments()) or "none"
        raise CourseError(f"There is no notebook in source/{name}. The assignments are: {names}.")
    return source


class BlankAnswers(ClearSolutions):
    """Keep the names and prompts in an %%answer cell, and remove the values."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        if cell.cell_type == "code" and split_cell(cell.source):
            cell.source = blank(cell.source)
            return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)


def generate(course: Course, name: str, source: Folder) -> tuple[Folder, Folder]:
    """Run nbgrader's steps. Return the version with hidden tests, and the students' version."""
    full, handout = Folder({}, source.files), Folder({}, source.files)

    def keep_full(notebook: NotebookNode, resources: Any) -> Any:
        full.notebooks[resources["unique_key"]] = copy.deepcopy(notebook)
        return notebook, resources

    converter = GenerateAssignment(coursedir=course.coursedir, parent=course)
    exporter = NotebookExporter(parent=converter, default_preprocessors=[], log=QUIET)
    exporter.optimistic_validation = True
    for step in converter.preprocessors:
        exporter.register_preprocessor(
            {ClearSolutions: BlankAnswers, SaveCells: keep_full}.get(step, step)
        )
    for stem, notebook in source.notebooks.items():
        resources = {
            "unique_key": stem,
            "metadata": {"path": str(course.folder("source", name))},
            "nbgrader": {"assignment": name, "notebook": stem, "student": "."},
        }
        try:
            with chdir(course.root):
                text, _ = exporter.from_notebook_node(
                    _prepared(notebook, name, source.is_hand_worked), resources
                )
        except Exception as error:
            cause = error.__context__ or error
            raise CourseError(f"source/{name}/{stem}.ipynb cannot be released: {cause}") from error
        handout.notebooks[stem] = nbformat.v4.reads(text)
        for cell in handout.notebooks[stem].cells:
            _drop_unused_attachments(cell)
    return full, handout


def _drop_unused_attachments(cell: NotebookNode) -> None:
    """A picture that only the solution showed must go with the solution."""
    for name in list(cell.get("attachments", {})):
        link = rf"attachment:{re.escape(name)}(?![\w.-])"
        if not (re.search(link, cell.source) or re.search(link, unquote(cell.source))):
            del cell.attachments[name]


def _prepared(notebook: NotebookNode, name: str, hand_worked: bool) -> NotebookNode:
    """A copy with steady cell ids. A hand-worked notebook also loses incidental metadata."""
    notebook = copy.deepcopy(notebook)
    notebook.nbformat_minor = 5
    for index, cell in enumerate(notebook.cells):
        key = cell.metadata.get("nbgrader", {}).get("grade_id", index)
        cell.id = short_digest(f"{name} {key!r}")
        cell.metadata.pop("execution", None)
    if hand_worked:
        kept = {key: value for key, value in notebook.metadata.items() if key == "kernelspec"}
        notebook.metadata = nbformat.from_dict(kept)
    return notebook
