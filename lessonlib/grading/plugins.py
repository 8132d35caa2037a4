"""How plain nbgrader commands and Formgrader's buttons reach our code."""

import os
from html import escape
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbformat import NotebookNode

from lessonlib.grading.adapter.converters import TakesOver
from lessonlib.grading.course import CourseError
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.ordinary import prepare_for_kernel
from lessonlib.grading.marking.outcomes import Status, outcomes
from lessonlib.grading.releasing.generate import read_source
from lessonlib.grading.releasing.release import release
from lessonlib.grading.reporting.feedback import write_feedback


class Generator(TakesOver, NotebookExporter):
    """`nbgrader generate_assignment`"""

    def take(self, name: str) -> bool:
        for warning in release(self.course, name, database=not self.converter.no_database):
            self.log.warning("%s", warning)
        self.share(name, [os.curdir])
        self.log.info("Generated %s", self.course.folder("release", name))
        return True


class Grader(TakesOver, NotebookExporter):
    """`nbgrader autograde`"""

    def take(self, name: str) -> bool:
        students = self.students(name)
        if not read_source(self.course, name).is_hand_worked:
            with self.course.lock():
                prepare_for_kernel(self.course, name, students, self.converter.permissions)
            return False
        # nbgrader will not start for one student who has no *.ipynb, so they join any other run.
        asked = set(students)
        students += [
            student
            for student in self.students(name, "*")
            if student not in asked
            and not self.course.folder("autograded", name, student).exists()
            and not any(self.course.folder("submitted", name, student).glob("*.ipynb"))
        ]
        autograde(self.course, name, students)
        self.share(name, students)
        found = outcomes(self.course, name, students)
        for outcome in found:
            fine = outcome.status in (Status.GRADED, Status.NEEDS_MARKING)
            marks = f"{outcome.score:g}/{outcome.max_score:g}, " if fine else ""
            detail = " ".join(outcome.reasons + outcome.notes)
            log = self.log.info if fine else self.log.warning
            log("%s: %s%s. %s", outcome.student, marks, outcome.status, detail)
        if failed := sum(outcome.status is Status.FAILED for outcome in found):
            raise CourseError(f"Marking failed on {failed} of the submissions. They have no mark.")
        return True


class FeedbackWriter(TakesOver, HTMLExporter):
    """`nbgrader generate_feedback`"""

    def take(self, name: str) -> bool:
        if not read_source(self.course, name).is_hand_worked:
            return False
        students = [
            s for s in self.students(name) if self.course.folder("autograded", name, s).exists()
        ]
        written = write_feedback(self.course, name, outcomes(self.course, name, students))
        self.share(name, students)
        self.log.info("Wrote feedback on %s for the %d whose marks are final", name, written)
        return True


def escape_names(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
    """Formgrader's marking page would otherwise treat a student's name as HTML."""
    for key in ("student", "first_name", "last_name", "notebook_path"):
        if resources.get(key):
            resources[key] = escape(resources[key])
    return notebook, resources
