"""Turn the notebooks in source/ into the students' version, in memory."""

import ast
import copy
import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from lessonlib.exercises.cells import split_cell
from lessonlib.grading.adapter.converters import run_release_steps
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.text import short_digest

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


def generate(course: Course, name: str, source: Folder) -> tuple[Folder, Folder]:
    """Run nbgrader's steps. Return the version with hidden tests, and the students' version."""
    full, handout = Folder({}, source.files), Folder({}, source.files)

    for stem, notebook in source.notebooks.items():
        prepared = _prepared(notebook, name, source.is_hand_worked)
        full.notebooks[stem], handout.notebooks[stem] = run_release_steps(
            course, name, stem, prepared
        )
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
