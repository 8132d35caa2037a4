"""Where each student stands, read live from the gradebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.adapter.gradebook import GradebookEntry
from lessonlib.grading.collecting.roster import RosterRow, Sender
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.holds import load_holds
from lessonlib.grading.marking.late import days_late, penalty_rule
from lessonlib.grading.marking.ordinary import code_tests
from lessonlib.grading.marking.record import Record, load_records
from lessonlib.grading.releasing.generate import Folder
from lessonlib.grading.text import printable


class Status(StrEnum):
    """The last four come from the roster."""

    GRADED = "graded"
    NEEDS_MARKING = "needs marking"
    REVIEW = "review"
    UNREADABLE = "unreadable"
    FAILED = "failed"
    NOT_GRADED = "not graded"
    NOT_ON_ROSTER = "not on roster"
    NOT_IN_DOWNLOAD = "not in download"
    NOT_SUBMITTED = "not submitted"
    EXCUSED = "excused"


SOUND = Status.GRADED, Status.NEEDS_MARKING  # nothing about the work is in doubt


class StepOutcome(NamedTuple):
    name: str
    earned: bool
    verdict: str
    mistake: str | None
    lesson: str | None


class QuestionOutcome(NamedTuple):
    """`points` is None until there is a mark. `overridden` means a marker replaced ours."""

    name: str
    points: float | None
    out_of: float
    by_hand: bool
    overridden: bool
    comment: str
    steps: list[StepOutcome]


@dataclass
class Outcome:
    """One student's result. `reasons` say why the status is not GRADED."""

    student: str
    max_score: float
    questions: list[QuestionOutcome]
    status: Status = Status.NOT_GRADED
    reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    declared_id: str | None = None
    raw_score: float = 0
    late_penalty: float = 0
    timestamp: datetime | None = None
    days_late: int = 0
    final: float | None = None  # the mark to publish, once nothing about it is in doubt
    has_marks: bool = False  # whether the work was read and marked, settled or not
    submitted: bool = True
    row: RosterRow | None = None
    sender: Sender | None = None

    @property
    def score(self) -> float:
        """The marks so far, less the penalty."""
        return round(self.raw_score - self.late_penalty, 4)

    @property
    def name(self) -> str:
        return (self.row and self.row.name) or (self.sender and self.sender.name) or ""

    @property
    def needs_a_look(self) -> bool:
        return self.status not in (*SOUND, Status.NOT_SUBMITTED, Status.EXCUSED)

    @property
    def late(self) -> str:
        """Days late where the time is known; otherwise what the LMS says, which costs nothing."""
        if self.days_late:
            return f"{self.days_late} day{'s' * (self.days_late > 1)}"
        if self.sender and self.sender.late:
            return "says Canvas"
        return "says Moodle" if self.submitted and self.row and self.row.says_late else ""

    def hold(self, reason: str) -> None:
        """Withdraw the mark until somebody has looked at this."""
        self.status = self.status if self.needs_a_look else Status.REVIEW
        self.final, self.reasons = None, [*self.reasons, reason]


def outcomes(
    course: Course, name: str, students: Iterable[str] | None = None, with_holds: bool = True
) -> list[Outcome]:
    """The outcome for these students, or for everybody who has submitted the assignment."""
    with course.gradebook() as gb:
        entries, marked = gradebook.entries(gb, name), load_records(gb, name)
        holds = load_holds(gb, name) if with_holds else {}
        released = gradebook.recall(gb, "release").get(name, {})
        assignment = gradebook.find_assignment(gb, name)
        tests = code_tests(gb, name) if assignment else set()
        out_of = {
            gradebook.label(assignment, book.name, cell.name): cell.max_score
            for book in (assignment.notebooks if assignment else [])
            for cell in gradebook.graded_cells(book)
        }
    listed = dict(released.get("questions", []))
    order = [key for key in listed | out_of if key in out_of]
    digest, penalty, found = _source_digest(course, name), penalty_rule(course), []
    for student in sorted({*course.students(name), *entries} if students is None else students):
        entry, record = entries.get(student), marked.get(student)
        questions = [
            _question(key, out_of[key], key not in tests, listed.get(key, []), entry, record)
            for key in order
        ]
        outcome = Outcome(student, sum(out_of.values()), questions)
        if entry:
            outcome.raw_score, outcome.late_penalty = entry.score, penalty(student, entry)
            outcome.timestamp, outcome.days_late = entry.timestamp, days_late(entry.seconds_late)
        if entry and record:
            outcome.notes, outcome.declared_id = record.notes, record.student_id
        in_use = {released.get("digest", digest), record.master if record else digest}
        if entry and digest and in_use != {digest}:
            outcome.reasons = [f"source/{name} has changed since this was graded."]
        else:
            outcome.status, outcome.reasons = _standing(course, name, outcome, entry, record)
        is_read = outcome.status in (*SOUND, Status.REVIEW)
        outcome.has_marks = is_read and all(q.by_hand or q.points is not None for q in questions)
        outcome.final = outcome.score if outcome.status is Status.GRADED else None
        for reason in holds.get(student, []):
            outcome.hold(str(reason))
        found.append(outcome)
    return found


def _source_digest(course: Course, name: str) -> str | None:
    try:
        source = Folder.read(course, "source", name)
    except CourseError:
        return "damaged"
    return source.digest if source.notebooks else None


def _question(
    name: str,
    out_of: float,
    by_hand: bool,
    answer_cells: list[str],
    entry: GradebookEntry | None,
    record: Record | None,
) -> QuestionOutcome:
    if not entry or name not in entry.grades:
        return QuestionOutcome(name, None, out_of, by_hand, False, "", [])
    grade = entry.grades[name]
    points = None if grade.manual_score is None and grade.auto_score is None else grade.score
    overridden = not by_hand and grade.auto_score is not None and points != grade.auto_score
    comments = [entry.comments[c].manual_comment for c in answer_cells if c in entry.comments]
    steps = [StepOutcome(*step) for step in record.steps.get(name, [])] if record else []
    comment = "\n\n".join(filter(None, comments))
    return QuestionOutcome(name, points, out_of, by_hand, overridden, comment, steps)


def _standing(
    course: Course, name: str, outcome: Outcome, entry: GradebookEntry | None, record: Record | None
) -> tuple[Status, list[str]]:
    """The worst status that applies, with its reasons."""
    folder = course.folder("submitted", name, outcome.student)
    if entry is None:
        if any(folder.glob("*.ipynb")):
            return Status.NOT_GRADED, ["It has not been autograded."]
        names = ", ".join(printable(f.name) for f in submission.files_in(folder)[:5])
        return Status.UNREADABLE, [f"No notebook was handed in, only: {names or 'nothing'}."]
    if record and folder.exists() and submission.fingerprint(folder) != record.files:
        return Status.NOT_GRADED, ["The submission has changed since it was graded."]

    missing = [question for question in outcome.questions if question.points is None]
    recheck = record.recheck if record else []
    recheck = [key for key in recheck if entry.grades[key].needs_manual_grade]
    untested = any(not question.by_hand for question in missing)
    if record is None and (problem := _kernel_problem(course, name, outcome, entry)):
        return problem
    if record and record.fault and untested:
        return Status.FAILED, [record.fault]
    if record and record.unreadable and missing:
        return Status.UNREADABLE, [record.unreadable]
    if record and untested and not record.reasons:
        return Status.NOT_GRADED, ["A question has been added since it was graded."]
    if entry.flagged or untested:
        reasons = [str(reason) for reason in record.reasons] if record else []
        return Status.REVIEW, reasons or ["It is flagged in Formgrader."]
    reasons = [f"{question.name} has not been marked by hand." for question in missing]
    reasons += [f"{key} has changed since it was marked by hand." for key in recheck]
    return (Status.NEEDS_MARKING if reasons else Status.GRADED), reasons


def _kernel_problem(
    course: Course, name: str, outcome: Outcome, entry: GradebookEntry
) -> tuple[Status, list[str]] | None:
    """What went wrong on nbgrader's own route, where a missing notebook scores a silent 0."""
    if all(grade.manual_score is not None for grade in entry.grades.values()):
        return None
    submitted = course.folder("submitted", name, outcome.student)
    graded = course.folder("autograded", name, outcome.student)
    for stem in entry.notebooks:
        if submitted.exists() and not (submitted / f"{stem}.ipynb").exists():
            return Status.UNREADABLE, [f"There is no file called {stem}.ipynb."]
        if submitted.exists() and not (graded / f"{stem}.ipynb").exists():
            return Status.FAILED, [f"nbgrader could not grade {stem}.ipynb. Its log says why."]
    tests = [question for question in outcome.questions if not question.by_hand]
    unscored = [test.name for test in tests if entry.grades[test.name].auto_score is None]
    resubmitted = submitted.exists() and submission.receipts(submitted) != submission.receipts(
        graded
    )
    if resubmitted or (tests and len(unscored) == len(tests)):
        return Status.NOT_GRADED, ["It has not been autograded since it or the tests changed."]
    if missing := [test.name for test in tests if test.points is None]:
        return Status.NEEDS_MARKING, [f"The notebook lacks the test cells {', '.join(missing)}."]
    return None
