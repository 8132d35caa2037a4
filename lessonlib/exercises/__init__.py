"""Hand working, read and marked: `Lesson` checks it at once, `Assignment` leaves it to the grader."""

from lessonlib.exercises import questions
from lessonlib.exercises.assignment import Assignment
from lessonlib.exercises.lesson import Lesson

__all__ = ["Assignment", "Lesson", "questions"]
