"""An instructor's decision on work that is in doubt."""

from collections.abc import Sequence
from typing import Any

from nbgrader import api

from lessonlib.exercises.cells import declared_id
from lessonlib.grading.adapter import gradebook
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking.autograde import Batch, autograde, open_batch
from lessonlib.grading.marking.holds import settle_holds
from lessonlib.grading.marking.outcomes import Outcome, Status, outcomes
from lessonlib.grading.marking.zeros import give_zeros
from lessonlib.grading.releasing.generate import read_source
from lessonlib.grading.text import some_of


def in_review_for(course: Course, name: str, words: str) -> list[str]:
    """Those whose work is under review only for reasons that have these words."""
    found = [
        outcome.student
        for outcome in outcomes(course, name)
        if outcome.status is Status.REVIEW
        and all(words.casefold() in reason.casefold() for reason in outcome.reasons)
    ]
    if not found:
        raise CourseError(f"Nobody's {name} is under review only because of {words!r}.")
    return found


def preview(
    course: Course,
    name: str,
    *students: str,
    student_id: str | None = None,
    old_numbers: bool = False,
) -> dict[str, tuple[float, float]]:
    """Each student's marks before any penalty, without this decision and with it."""
    decision = _decision(course, name, students, student_id, old_numbers)
    if not read_source(course, name).is_hand_worked:
        return {o.student: (o.raw_score, o.raw_score) for o in outcomes(course, name, students)}
    with open_batch(course, name) as batch:
        before, after = _totals(batch, students, {}), _totals(batch, students, decision)
    return {student: (before[student], after[student]) for student in students}


def _totals(batch: Batch, students: Sequence[str], decision: dict[str, Any]) -> dict[str, float]:
    batch.extract(students, **decision)
    batch.identify()
    entries, totals = gradebook.entries(batch.gb, batch.name), {}
    for student in students:
        batch.mark(student)
        grades = entries[student].grades if student in entries else {}
        by_hand = {key: g.manual_score for key, g in grades.items() if g.manual_score is not None}
        extra = sum(grade.extra_credit or 0 for grade in grades.values())
        totals[student] = round(sum((batch.now[student].points | by_hand).values()) + extra, 6)
    return totals


def _decision(
    course: Course, name: str, students: Sequence[str], student_id: str | None, old_numbers: bool
) -> dict[str, Any]:
    """The fields of a Record that these options set."""
    if unknown := sorted(set(students) - set(course.students(name))):
        raise CourseError(
            f"There is no submission of {name} from {some_of(unknown)} in submitted/."
        )
    decision: dict[str, Any] = {"old_numbers": True} if old_numbers else {}
    if student_id is not None:
        decision["settled_id"] = declared_id(f"id = {student_id}")
        if not decision["settled_id"]:
            raise CourseError(f"{student_id!r} is not an ID: it needs a letter or a digit.")
    if decision and not read_source(course, name).is_hand_worked:
        raise CourseError(f"{name} is a code assignment, which has no IDs or numbers.")
    return decision


def settle(
    course: Course,
    name: str,
    *students: str,
    student_id: str | None = None,
    old_numbers: bool = False,
    zero: bool = False,
) -> list[Outcome]:
    """Accept these students' marks, until they hand in something different.

    First mark them on `student_id`, or on the `old_numbers` that their work fits, if asked.
    With `zero`, whatever still has no mark gets 0.
    """
    with course.lock():
        if decision := _decision(course, name, students, student_id, old_numbers):
            with open_batch(course, name) as batch:
                batch.extract(students, **decision)
                batch.identify()
                batch.mark_and_store()
        else:
            autograde(course, name, students)
        standing = outcomes(course, name, students)
        with course.gradebook() as gb:
            gradebook.add_rows(gb, name, students)
            for outcome in standing:
                # Whoever accepts a doubt has not yet been told of any changed answer behind it.
                told = outcome.status is Status.NEEDS_MARKING and not decision
                _accept(gb.find_submission(name, outcome.student), hand_marks=told)
                settle_holds(course, gb, name, outcome.student)
                if zero:
                    give_zeros(course, gb, name, outcome.student)
            gb.db.commit()
        return outcomes(course, name, students)


def _accept(submission: api.SubmittedAssignment, hand_marks: bool) -> None:
    """Lift the flag and, if asked, let stand each hand mark that its question can still give."""
    for notebook in submission.notebooks:
        notebook.flagged = False
        for grade in notebook.grades if hand_marks else []:
            if grade.manual_score is not None and grade.manual_score <= grade.max_score:
                grade.needs_manual_grade = False
