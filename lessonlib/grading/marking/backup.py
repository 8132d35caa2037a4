"""Hand marks, decisions and due dates are in the gradebook alone. Copy it, and notice its loss."""

from nbgrader import api

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.course import Course, CourseError, write_file

BACKUP = "gradebook.db.backup"


def back_up(course: Course, name: str) -> None:
    """Call this before writing an assignment's results."""
    with course.gradebook() as gb:
        gradebook.remember(gb, "has results", {name: True})
        gb.db.commit()
        if gb.engine.name == "sqlite":
            write_file(course.root / BACKUP, gb.db.connection().connection.serialize())


def refuse_a_lost_gradebook(course: Course, gb: api.Gradebook) -> None:
    """Grading afresh would overwrite the results and the backup and lose the hand marks."""
    for name in sorted({*course.assignments()} - {*gradebook.recall(gb, "has results")}):
        if (course.root / "results" / name / "grades.csv").exists():
            raise CourseError(
                f"{name} has been graded, but the gradebook has lost its marks. Copy {BACKUP} to "
                f"gradebook.db. Or, to mark it all afresh, move results/{name} away."
            )
