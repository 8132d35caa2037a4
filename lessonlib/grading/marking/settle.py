"""What an instructor or an importer can tell the grader."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from nbgrader import api

from lessonlib.exercises.cells import declared_id
from lessonlib.grading import gradebook
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking.autograde import autograde, records
from lessonlib.grading.marking.outcomes import Outcome, Status, outcomes
from lessonlib.grading.marking.record import Record, doubts_about_ids
from lessonlib.grading.marking.zeros import give_zeros
from lessonlib.grading.text import some_of

Decision = dict[str, str | int]  # fields of a Record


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


def settle(
    course: Course,
    name: str,
    *students: str,
    student_id: str | None = None,
    old_numbers: bool = False,
    zero: bool = False,
) -> list[Outcome]:
    """Accept these students' marks, until they hand in something different.

    First mark them on `student_id`, or on the `old_numbers` of their copies, if asked.
    With `zero`, whatever still has no mark gets 0.
    """
    with course.lock():
        if unknown := sorted(set(students) - set(course.students(name))):
            raise CourseError(
                f"There is no submission of {name} from {some_of(unknown)} in submitted/."
            )
        autograde(course, name, students)
        if student_id is not None:
            if not (usable := declared_id(f"id = {student_id}")):
                raise CourseError(f"{student_id!r} is not an ID: it needs a letter or a digit.")
            _remark(course, name, students, lambda _, record: {"settled_id": usable})
        if old_numbers:
            _remark(course, name, students, _on_the_old_seed)
        standing = outcomes(course, name, students)
        with course.gradebook() as gb:
            gradebook.add_rows(gb, name, students)
            for outcome in standing:
                # Whoever accepts a doubt has not yet been told of any changed answer behind it.
                told = outcome.status is Status.NEEDS_MARKING and not (student_id or old_numbers)
                _accept(gb.find_submission(name, outcome.student), hand_marks=told)
                if zero:
                    give_zeros(course, gb, name, outcome.student)
            gb.db.commit()
        return outcomes(course, name, students)


def _on_the_old_seed(student: str, record: Record) -> Decision:
    seed = record.settled_seed if record.other_seed is None else record.other_seed
    if seed is None:
        raise CourseError(
            f"The work of {student} fits no earlier seed any better. If it is a question that has "
            "changed, undo that edit and release again, or mark the question in Formgrader."
        )
    return {"settled_seed": seed}


def _remark(
    course: Course, name: str, students: Sequence[str], decide: Callable[[str, Record], Decision]
) -> None:
    with course.gradebook() as gb:
        if not (marked := records(gb, name)):
            raise CourseError(f"{name} is a code assignment, which has no IDs or seeds.")
        decided = {s: vars(marked[s]) | decide(s, marked[s]) for s in students}
        gradebook.remember(gb, f"marks {name}", decided)
        gb.db.commit()
    autograde(course, name, students)


def _accept(submission: api.SubmittedAssignment, hand_marks: bool) -> None:
    """Lift the flag and, if asked, let stand each hand mark that its question can still give."""
    for notebook in submission.notebooks:
        notebook.flagged = False
        for grade in notebook.grades if hand_marks else []:
            if grade.manual_score is not None and grade.manual_score <= grade.max_score:
                grade.needs_manual_grade = False
