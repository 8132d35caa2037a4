"""The instructor's side of an assignment. A released notebook never imports this."""

import hashlib
import re

from lessonlib.exercises import markup, render
from lessonlib.exercises.assignment import Assignment
from lessonlib.exercises.marking import mark
from lessonlib.exercises.notebook import Shown, note
from lessonlib.exercises.question import Question
from lessonlib.exercises.variants import variant


def question_for(sheet: Assignment, name: str, student_id: str) -> Question:
    return variant(sheet.name, name, sheet._recipe(name), sheet.seed, student_id)


def score(sheet: Assignment, name: str, points: float) -> Shown:
    """A hidden test's result in a real kernel: the marked steps, and the points they earn."""
    if sheet._student is None:
        return note("No student ID was entered.", markup.BAD, points=0)
    question = question_for(sheet, name, sheet._student)
    marks = mark(question, sheet._answers.get(name, ""))
    more = markup.fold("Worked solution", render.solution_html(question))
    return Shown(repr(marks.points(points)), render.marks_html(marks, more))


def fingerprint(sheet: Assignment, name: str) -> str:
    """A digest of the tables that some IDs get. It changes if an edit changes the numbers."""
    drawn = [variant(sheet.name, name, sheet._recipe(name), "probe", str(n)) for n in range(3)]
    numbers = [
        re.findall(r"\d[\d.]*", part) if isinstance(part, str) else list(part.columns.values())
        for question in drawn
        for part in question.prompt()
    ]
    return hashlib.sha256(repr([n for n in numbers if n]).encode()).hexdigest()[:12]
