"""`nbgrader export`, without false zeros or live formulas."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin

from lessonlib.grading.course import Course, CourseError, write_file
from lessonlib.grading.outcomes import outcomes

# nbgrader's own columns, and two more.
COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "reason"),
)


def as_text(text: str) -> str:
    """Stop a spreadsheet from running a cell as a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


class GradesCsv(ExportPlugin):
    """A row for each student and assignment. The scores are blank until they are final."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course(parent=self, coursedir=self.parent.coursedir)
        path, text = Path(self.to or "grades.csv"), io.StringIO()
        writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
        writer.writeheader()
        try:
            for assignment in gradebook.assignments:
                if not self.assignment or assignment.name in map(str, self.assignment):
                    for row in self.rows(course, gradebook, assignment):
                        writer.writerow(
                            {k: as_text(v) if isinstance(v, str) else v for k, v in row.items()}
                        )
            write_file(path, text.getvalue().encode())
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
            yield {"status": "not submitted"} | row
