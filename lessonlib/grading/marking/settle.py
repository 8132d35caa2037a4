"""What an instructor or an importer can tell the grader."""

from contextlib import suppress

from nbgrader import api

from lessonlib.exercises.cells import declared_id
from lessonlib.grading import gradebook
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking.autograde import autograde, records
from lessonlib.grading.marking.outcomes import Outcome, outcomes
from lessonlib.grading.marking.record import doubts_about_ids


def set_known_ids(course: Course, ids: dict[str, list[str]]) -> None:
    """Say which IDs each submitter may give, besides the name of their folder.

    Work already marked is looked at again. An empty list means that the IDs are not known.
    """
    with course.lock():
        with course.gradebook() as gb:
            gradebook.remember(gb, "known ids", {student: sorted(ids[student]) for student in ids})
            gb.db.commit()
            known = gradebook.recall(gb, "known ids")
            marked = {name: records(gb, name) for name in course.assignments()}
        for name, found in marked.items():
            doubts = doubts_about_ids(found, known)
            if any(doubts[student] != record.id_doubts for student, record in found.items()):
                with suppress(CourseError):  # an unreleased edit: its next grading will do this
                    autograde(course, name, [])


def settle(
    course: Course,
    name: str,
    student: str,
    student_id: str | None = None,
    old_numbers: bool = False,
    zero: bool = False,
) -> Outcome:
    """Accept a submission's marks, until the student hands in something different.

    First mark it on `student_id`, or on the `old_numbers` of the student's copy, if asked.
    With `zero`, whatever still has no mark gets 0.
    """
    with course.lock():
        if student not in course.students(name):
            raise CourseError(f"There is no submission of {name} from {student} in submitted/.")
        autograde(course, name, [student])
        if student_id is not None:
            if not (usable := declared_id(f"id = {student_id}")):
                raise CourseError(f"{student_id!r} is not an ID: it needs a letter or a digit.")
            _remark(course, name, student, "settled_id", usable)
        if old_numbers:
            with course.gradebook() as gb:
                record = records(gb, name).get(student)
            if record and record.other_seed is not None:
                _remark(course, name, student, "settled_seed", record.other_seed)
            elif not record or record.settled_seed is None:
                raise CourseError(f"The work of {student} fits no other numbers any better.")
        with course.gradebook() as gb:
            _accept(gb, name, student, zero)
            gb.db.commit()
        return outcomes(course, name, [student])[0]


def _remark(course: Course, name: str, student: str, setting: str, value: str | int) -> None:
    with course.gradebook() as gb:
        if not (record := records(gb, name).get(student)):
            raise CourseError(f"{name} is a code assignment, which has no IDs or seeds.")
        gradebook.remember(gb, f"marks {name}", {student: vars(record) | {setting: value}})
        gb.db.commit()
    autograde(course, name, [student])


def _accept(gb: api.Gradebook, name: str, student: str, zero: bool) -> None:
    gradebook.add_rows(gb, name, [student])
    for notebook in gb.find_submission(name, student).notebooks:
        notebook.flagged = False
        for grade in notebook.grades:
            if zero and grade.manual_score is None and grade.auto_score is None:
                grade.manual_score = 0
            if grade.manual_score is not None:
                grade.needs_manual_grade = False
