"""Hand working: a `Lesson` checks it at once, and an `Assignment` leaves it to the grader."""

from lessonlib.exercises import questions
from lessonlib.exercises.assignment import Assignment
from lessonlib.exercises.lesson import Lesson

__all__ = ["Assignment", "Lesson", "questions"]
