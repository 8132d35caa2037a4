"""Reading and writing nbgrader's gradebook for a whole class at once. Callers commit."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import JSON, Column, MetaData, String, Table, delete, insert, select, update

# What nbgrader has no column for. It shares the database so that it commits with the marks.
FACTS = Table(
    "lessonlib_facts",
    MetaData(),
    Column("topic", String(160), primary_key=True),
    Column("name", String(300), primary_key=True),
    Column("value", JSON),
)

# Stock nbgrader runs a submission in the kernel that the gradebook names. This one does not exist.
NO_KERNEL = json.dumps({"name": "none-see-nbgrader_config.py", "display_name": "Never run"})


def disable_kernels(gb: api.Gradebook) -> None:
    """Stop stock nbgrader from running any notebook that is worked in %%answer cells. Commits."""
    answers = api.SourceCell.source.contains("%%answer student", autoescape=True)
    hand_worked = api.Notebook.id.in_(select(api.SourceCell.notebook_id).where(answers))
    enabled = api.Notebook.kernelspec.is_distinct_from(NO_KERNEL)
    if ids := gb.db.scalars(select(api.Notebook.id).where(hand_worked, enabled)).all():
        change_rows(gb, api.Notebook, [{"id": key, "kernelspec": NO_KERNEL} for key in ids])
        gb.db.commit()


def recall(gb: api.Gradebook, topic: str) -> dict[str, Any]:
    """Everything remembered under a topic, by name."""
    rows = gb.db.execute(select(FACTS.c.name, FACTS.c.value).where(FACTS.c.topic == topic))
    return {row.name: row.value for row in rows}


def remember(gb: api.Gradebook, topic: str, values: dict[str, Any]) -> None:
    """Keep values under a topic, in place of any with the same names."""
    if values:
        gb.db.execute(delete(FACTS).where(FACTS.c.topic == topic, FACTS.c.name.in_(values)))
        rows = [{"topic": topic, "name": name, "value": value} for name, value in values.items()]
        gb.db.execute(insert(FACTS), rows)


@dataclass
class GradebookEntry:
    """The gradebook's rows for one student's submission. Cells go by their `label`."""

    id: str
    timestamp: datetime | None
    seconds_late: float
    notebooks: dict[str, Any] = field(default_factory=dict)
    grades: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, Any] = field(default_factory=dict)

    @property
    def flagged(self) -> bool:
        return any(notebook.flagged for notebook in self.notebooks.values())

    @property
    def score(self) -> float:
        return round(sum(grade.score for grade in self.grades.values()), 6)


def label(assignment: api.Assignment, notebook: str, cell: str) -> str:
    """A cell's name, with its notebook's where the assignment has several."""
    return cell if len(assignment.notebooks) == 1 else f"{notebook}/{cell}"


def find_assignment(gb: api.Gradebook, name: str) -> api.Assignment | None:
    return gb.db.scalar(select(api.Assignment).filter_by(name=name))


def submitters(gb: api.Gradebook, name: str) -> set[str]:
    handed_in = api.SubmittedAssignment
    query = select(handed_in.student_id).join(api.Assignment).where(api.Assignment.name == name)
    return set(gb.db.scalars(query))


def entries(gb: api.Gradebook, name: str) -> dict[str, GradebookEntry]:
    """Each student's rows for an assignment."""
    assignment = find_assignment(gb, name)
    if assignment is None:
        return {}
    handed_in, notebook = api.SubmittedAssignment, api.SubmittedNotebook

    def rows(table: Any, *columns: Any) -> Any:
        query = select(handed_in.student_id, *table.__table__.c, *columns).select_from(handed_in)
        if table is not handed_in:
            query = query.join(notebook, notebook.assignment_id == handed_in.id)
        if table not in (handed_in, notebook):
            query = query.join(table, table.notebook_id == notebook.id)
        return gb.db.execute(query.where(handed_in.assignment_id == assignment.id))

    found = {}
    for row in rows(handed_in):
        late = 0.0
        if row.timestamp and assignment.duedate:
            late = (row.timestamp - assignment.duedate).total_seconds()
            late -= row.extension.total_seconds() if row.extension else 0
        found[row.student_id] = GradebookEntry(row.id, row.timestamp, max(0, late))
    names = {book.id: book.name for book in assignment.notebooks}
    for book in assignment.notebooks:
        for cell in (*book.grade_cells, *book.solution_cells, *book.task_cells):
            names[cell.id] = label(assignment, book.name, cell.name)
    for row in rows(notebook):
        found[row.student_id].notebooks[names[row.notebook_id]] = row
    for row in rows(api.Grade, api.Grade.score.label("score")):
        found[row.student_id].grades[names[row.cell_id]] = row
    for row in rows(api.Comment):
        found[row.student_id].comments[names[row.cell_id]] = row
    return found


def add_rows(gb: api.Gradebook, name: str, students: Iterable[str] = ()) -> None:
    """Give these students a submission, and give every submission a row for every cell."""
    assignment, found = gb.find_assignment(name), entries(gb, name)
    enrolled = set(gb.db.scalars(select(api.Student.id)))
    tables = api.Student, api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment
    new: dict[Any, list[dict[str, str]]] = {table: [] for table in tables}

    def add(table: Any, **columns: str) -> str:
        new[table].append({"id": api.new_uuid(), **columns})
        return new[table][-1]["id"]

    for student in set(students) - set(found):
        if student not in enrolled:
            add(api.Student, id=student)
        key = add(api.SubmittedAssignment, assignment_id=assignment.id, student_id=student)
        found[student] = GradebookEntry(key, None, 0)
    for book in assignment.notebooks:
        graded = {label(assignment, book.name, c.name): c.id for c in graded_cells(book)}
        written = book.solution_cells + book.task_cells
        commented = {label(assignment, book.name, c.name): c.id for c in written}
        for entry in found.values():
            if book.name in entry.notebooks:
                key = entry.notebooks[book.name].id
            else:
                key = add(api.SubmittedNotebook, assignment_id=entry.id, notebook_id=book.id)
            for cell in graded.keys() - entry.grades.keys():
                add(api.Grade, notebook_id=key, cell_id=graded[cell])
            for cell in commented.keys() - entry.comments.keys():
                add(api.Comment, notebook_id=key, cell_id=commented[cell])
    for table, rows in new.items():
        if rows:
            gb.db.execute(insert(table.__table__), rows)


def graded_cells(notebook: api.Notebook) -> list[Any]:
    return notebook.grade_cells + notebook.task_cells


def change_rows(gb: api.Gradebook, table: Any, rows: list[dict[str, Any]]) -> None:
    """Set the given columns of the rows with the given ids."""
    if rows:
        gb.db.execute(update(table), rows)
