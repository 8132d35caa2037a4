"""The hidden test in a master, which marks the sample's answers as the grader would."""

from lessonlib.exercises import markup, render
from lessonlib.exercises.assignment import Assignment
from lessonlib.exercises.marking import mark
from lessonlib.exercises.notebook import Shown, note


def score(assignment: Assignment, name: str, points: float) -> Shown:
    """The marked steps, and the points that they earn. A hand-out gets neither."""
    if not assignment.is_master:
        return note(
            "Only the master can be marked here. Hand in your work for its marks.", points=0
        )
    if assignment.student_id is None:
        return note("No student ID was entered.", markup.BAD, points=0)
    question = assignment.sample(name)
    marks = mark(question, assignment.answers.get(name, ""))
    more = markup.fold("Worked solution", render.solution_html(question))
    return Shown(repr(marks.points(points)), render.marks_html(marks, more))
