"""`nbgrader export`, without false zeros or live formulas."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from lessonlib.grading.course import Course, CourseError, write_file
from lessonlib.grading.marking.outcomes import Status, outcomes
from lessonlib.grading.text import as_text, csv_text

# nbgrader's own columns, and two more.
COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "reason"),
)


class GradesCsv(ExportPlugin):
    """A row for each student and assignment. The scores are blank until they are final."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course(parent=self, coursedir=self.parent.coursedir)
        path = Path(self.to or "grades.csv")
        try:
            course.require_config()
            rows = [
                [as_text(cell) if isinstance(cell, str) else cell for cell in map(row.get, COLUMNS)]
                for assignment in gradebook.assignments
                if not self.assignment or assignment.name in map(str, self.assignment)
                for row in self.rows(course, gradebook, assignment)
            ]
            write_file(path, csv_text([COLUMNS, *rows]).encode())
        except CourseError as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", path)

    def rows(
        self, course: Course, gb: Gradebook, assignment: Assignment
    ) -> Iterator[dict[str, Any]]:
        found = {outcome.student: outcome for outcome in outcomes(course, assignment.name)}
        people = {student.id: student for student in gb.students}
        for student in sorted({*people, *found}):
            if self.student and student not in map(str, self.student):
                continue
            row = {"assignment": assignment.name, "duedate": assignment.duedate}
            row |= {"student_id": student, "max_score": assignment.max_score}
            for column in ("last_name", "first_name", "email"):
                row[column] = getattr(people.get(student), column, None)
            if outcome := found.get(student):
                row |= {"timestamp": outcome.timestamp, "status": outcome.status}
                row["reason"] = " ".join(outcome.reasons)
                if outcome.final is not None:
                    row |= {"raw_score": float(outcome.raw_score), "score": float(outcome.final)}
                    row["late_submission_penalty"] = float(outcome.late_penalty)
            yield {"status": Status.NOT_SUBMITTED} | row
