"""A zero given to settle work holds only until the student hands in something else."""

from nbgrader import api

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.course import Course
from lessonlib.grading.marking.submission import fingerprint


def give_zeros(course: Course, gb: api.Gradebook, name: str, student: str) -> None:
    """Give 0 for whatever has no mark, and note which files that was for."""
    topic = f"zeros {name}"
    _, given = gradebook.recall(gb, topic).get(student, ("", []))
    for notebook in gb.find_submission(name, student).notebooks:
        for grade in notebook.grades:
            if grade.manual_score is None and grade.auto_score is None:
                grade.manual_score, grade.needs_manual_grade = 0, False
                given.append(grade.id)
    files = fingerprint(course.folder("submitted", name, student))
    gradebook.remember(gb, topic, {student: (files, given)})


def lift_zeros(course: Course, gb: api.Gradebook, name: str) -> None:
    """Take back the zeros given for files that have since been replaced."""
    topic = f"zeros {name}"
    for student, (files, given) in gradebook.recall(gb, topic).items():
        folder = course.folder("submitted", name, student)
        if given and folder.exists() and fingerprint(folder) != files:
            for grade in gb.db.query(api.Grade).filter(api.Grade.id.in_(given)):
                if grade.manual_score == 0:
                    grade.manual_score, grade.needs_manual_grade = None, grade.auto_score is None
            gradebook.remember(gb, topic, {student: ("", [])})
