"""The penalty for late work."""

from collections.abc import Callable
from math import ceil

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import Any

from lessonlib.grading.adapter.gradebook import GradebookEntry
from lessonlib.grading.course import Course, CourseError


def days_late(seconds: float) -> int:
    """Part of a day counts as a day.

    >>> days_late(0), days_late(1), days_late(24 * 3600), days_late(24 * 3600 + 1)
    (0, 1, 1, 2)
    """
    return ceil(seconds / (24 * 3600))


class PenaltyPerDay(LateSubmissionPlugin):
    """Take a share of the marks earned for each day after the student's own deadline."""

    late_penalty_per_day = Any(0, help="The share lost each day, from 0 to 1.").tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        share = self.late_penalty_per_day
        if not isinstance(share, int | float) or not 0 <= share <= 1:
            raise CourseError(
                f"late_penalty_per_day is {share!r} in nbgrader_config.py. "
                "Give a share from 0 to 1, such as 0.1 for 10% a day."
            )
        return round(score * min(1, share * days_late(total_seconds_late)), 4)


def penalty_rule(course: Course) -> Callable[[str, GradebookEntry], float]:
    """The course's late plug-in, as a function of a student and their present marks."""
    plugin = AssignLatePenalties(parent=course).plugin_class(parent=course)

    def penalty(student: str, entry: GradebookEntry) -> float:
        if not entry.seconds_late:
            return 0
        points = plugin.late_submission_penalty(student, entry.score, entry.seconds_late)
        return max(0, min(points or 0, entry.score))

    return penalty
