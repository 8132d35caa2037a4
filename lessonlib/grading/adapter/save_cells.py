"""Bring the gradebook's copy of an assignment up to date, keeping what markers have entered.

nbgrader's own step refuses to add or drop a cell once there are submissions.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from sqlalchemy import delete, select, update

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.course import CourseError
from lessonlib.grading.releasing.generate import Folder, grade_id

BY_HAND = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


def save_cells(gb: api.Gradebook, name: str, full: Folder) -> None:
    """Record the cells of these notebooks, hidden tests included, as the assignment's."""
    notebooks = full.notebooks
    assignment = gradebook.find_assignment(gb, name) or gb.add_assignment(name)
    books = {book.name: book for book in assignment.notebooks}
    for gone in books.keys() - notebooks.keys():
        if assignment.num_submissions:
            raise CourseError(
                f"{gone}.ipynb has been graded, so it cannot be removed or renamed. Put it back."
            )
        gb.remove_notebook(gone, name)
    added = []
    for stem, notebook in notebooks.items():
        book = books.get(stem) or api.Notebook(name=stem, assignment=assignment)
        kernel = json.dumps(notebook.metadata.get("kernelspec", {}))
        book.kernelspec = gradebook.NO_KERNEL if full.is_hand_worked else kernel
        gb.db.add(book)
        added += _match_cells(gb, book, notebook)
    gb.db.flush()
    gb.db.expire_all()
    gradebook.add_rows(gb, name)
    for cell in added:
        _restore_hand_marks(gb, cell)


def questions_of(
    assignment: api.Assignment, notebooks: dict[str, NotebookNode]
) -> dict[str, list[str]]:
    """The graded cells in order, each with the answer cells whose comments belong to it."""
    questions, answers = {}, []
    for stem, notebook in notebooks.items():
        for cell in notebook.cells:
            label = gradebook.label(assignment, stem, grade_id(cell))
            if utils.is_solution(cell) or utils.is_task(cell):
                answers.append(label)
            if utils.is_grade(cell) or utils.is_task(cell):
                questions[label], answers = answers, []
    return questions


def _wanted(notebook: NotebookNode) -> dict[tuple[type, str], dict[str, Any]]:
    """The columns of every row that the notebook calls for, by table and cell name."""
    rows: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in notebook.cells:
        about = cell.metadata.get("nbgrader", {})
        graded = {"max_score": float(about.get("points", 0)), "cell_type": cell.cell_type}
        if utils.is_grade(cell):
            rows[api.GradeCell, about["grade_id"]] = graded
        if utils.is_task(cell):
            rows[api.TaskCell, about["grade_id"]] = graded
        if utils.is_solution(cell):
            rows[api.SolutionCell, about["grade_id"]] = {}
        if any(about.get(role) for role in ("grade", "solution", "locked", "task")):
            rows[api.SourceCell, about["grade_id"]] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": about.get("checksum"),
            }
    return rows


def _match_cells(gb: api.Gradebook, book: api.Notebook, notebook: NotebookNode) -> list[Any]:
    """Change, drop and add rows until they match the notebook. Return those added."""
    wanted = _wanted(notebook)
    for cell in [*gradebook.graded_cells(book), *book.solution_cells, *book.source_cells]:
        if (type(cell), cell.name) in wanted:
            for column, value in wanted.pop((type(cell), cell.name)).items():
                setattr(cell, column, value)
        else:
            _set_hand_marks_aside(gb, cell)
            gb.db.delete(cell)
    added = [table(name=name, notebook=book, **row) for (table, name), row in wanted.items()]
    gb.db.add_all(added)
    return added


def _dropped_topic(table: Any, cell: Any) -> str:
    return f"dropped {table.__name__} {cell.notebook_id} {cell.name}"


def _set_hand_marks_aside(gb: api.Gradebook, cell: Any) -> None:
    """Remove a dropped cell's rows, but keep what was entered in case the cell comes back."""
    for table, columns in BY_HAND.items():
        rows = gb.db.execute(select(table.__table__).where(table.cell_id == cell.id))
        kept = {row.notebook_id: {c: getattr(row, c) for c in columns} for row in rows}
        gradebook.remember(gb, _dropped_topic(table, cell), kept)
        gb.db.execute(delete(table.__table__).where(table.cell_id == cell.id))


def _restore_hand_marks(gb: api.Gradebook, cell: Any) -> None:
    for table in BY_HAND:
        for submitted, values in gradebook.recall(gb, _dropped_topic(table, cell)).items():
            row = (table.cell_id == cell.id) & (table.notebook_id == submitted)
            gb.db.execute(update(table.__table__).where(row).values(values))
