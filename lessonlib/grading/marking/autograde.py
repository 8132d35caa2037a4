"""Grade a class without running any of its code.

Every run marks afresh and commits once, at the end. So a run that is killed has changed no
mark, and running it again gives the same result.
"""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from nbgrader import api, utils

from lessonlib.grading import gradebook
from lessonlib.grading.course import Course, Progress, write_file
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.answers import Answers, read_answers
from lessonlib.grading.marking.backup import refuse_a_lost_gradebook
from lessonlib.grading.marking.late import penalty_rule
from lessonlib.grading.marking.marked_notebook import marked_notebook
from lessonlib.grading.marking.ordinary import autograde_in_kernel
from lessonlib.grading.marking.record import (
    Pages,
    Record,
    doubts_about_ids,
    id_to_mark_on,
    mark_answers,
)
from lessonlib.grading.marking.zeros import lift_zeros
from lessonlib.grading.releasing.generate import Folder, Stamp, read_source
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.release import record_release

FAULT = "The grader failed on this work, through no fault of the student's: {!r}."


def autograde(
    course: Course,
    name: str,
    students: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> None:
    """Mark these students' submissions, or everybody's. `outcomes` has the results."""
    with course.lock():
        with course.gradebook() as gb:
            refuse_a_lost_gradebook(course, gb)
        chosen = course.students(name) if students is None else [*students]
        if not read_source(course, name).is_hand_worked:
            autograde_in_kernel(course, name, chosen, progress)
            return
        master = Master.released(course, name)
        with course.gradebook() as gb:
            stamps = [Folder.read(course, "release", name).stamp, master.handout.stamp]
            record_release(gb, name, master.full, master.digest, stamps)
            lift_zeros(course, gb, name)
            gb.db.commit()
            Batch(course, master, gb).run(chosen, progress)
            gb.db.commit()


def records(gb: api.Gradebook, name: str) -> dict[str, Record]:
    """Each student's record from the last time that they were marked."""
    return {key: Record(**value) for key, value in gradebook.recall(gb, f"marks {name}").items()}


class Batch:
    """One run over one assignment."""

    def __init__(self, course: Course, master: Master, gb: api.Gradebook) -> None:
        self.course, self.master, self.gb, self.name = course, master, gb, master.name
        graded = set(course.students(self.name)) & gradebook.entries(gb, self.name).keys()
        self.before = {s: record for s, record in records(gb, self.name).items() if s in graded}
        self.due = gb.find_assignment(self.name).duedate
        self.now: dict[str, Record] = {}
        self.answers: dict[str, Answers] = {}
        self.timestamps: dict[str, datetime | None] = {}

    def run(self, students: list[str], progress: Progress | None) -> None:
        releases = gradebook.recall(self.gb, "release")[self.name]
        self.master.given_lines |= set(releases["lines"])  # a student may hold any release
        for student in students:
            self.read(student)
        self.check_ids()
        for done, student in enumerate(self.now, start=1):
            self.mark(student, releases["stamps"])
            if progress:
                progress(done, len(self.now))
        self.save()

    def read(self, student: str) -> None:
        folder = self.course.folder("submitted", self.name, student)
        record = Record(submission.fingerprint(folder), self.master.digest)
        record.out_of, self.now[student] = self.master.out_of, record
        if (before := self.before.get(student)) and before.files == record.files:
            record.settled_id, record.settled_seed = before.settled_id, before.settled_seed
        try:
            answers = self.answers[student] = read_answers(folder, self.master)
            record.texts, record.file = answers.texts, answers.file
            record.reasons, record.notes = answers.reasons, answers.notes
            record.student_id = id_to_mark_on(record)
        except submission.UnreadableFile as why:
            record.unreadable = str(why)
        except Exception as error:
            self.fail(student, error)
        self.timestamps[student] = _timestamp(folder, record, self.due)

    def check_ids(self) -> None:
        """Compare IDs across the class, drawing in anybody else whose standing changes."""
        known = gradebook.recall(self.gb, "known ids")
        for student, doubts in doubts_about_ids(self.before | self.now, known).items():
            if student not in self.now and doubts != self.before[student].id_doubts:
                self.read(student)
        for student, doubts in doubts_about_ids(self.before | self.now, known).items():
            if student in self.now:
                self.now[student].id_doubts = doubts
                self.now[student].reasons += doubts

    def mark(self, student: str, stamps: list[Stamp]) -> None:
        record = self.now[student]
        pages: Pages = {}
        try:
            if answers := self.answers.pop(student, None):
                pages = mark_answers(record, answers, self.master, stamps)
        except Exception as error:
            self.fail(student, error)
        files = submission.receipts(self.course.folder("submitted", self.name, student))
        files[f"{self.master.stem}.ipynb"] = marked_notebook(self.master, record, pages)
        folder = self.course.folder("autograded", self.name, student)
        for name, content in files.items():
            write_file(folder / name, content)

    def fail(self, student: str, error: Exception) -> None:
        self.course.log.error("Marking failed for %s", student, exc_info=error)
        record = self.now[student]
        record.fault, record.points, record.steps = FAULT.format(error), {}, {}

    def save(self) -> None:
        gradebook.add_rows(self.gb, self.name, self.now)
        entries = gradebook.entries(self.gb, self.name)
        handed_in, grades, flags = [], [], []
        for student, record in self.now.items():
            entry, before = entries[student], self.before.get(student)
            handed_in.append({"id": entry.id, "timestamp": self.timestamps[student]})
            for name, grade in entry.grades.items():
                auto = record.points.get(name)
                if grade.manual_score is not None and before:
                    pending = name in before.recheck and grade.needs_manual_grade
                    if pending or _what_was_marked(before, name) != _what_was_marked(record, name):
                        record.recheck.append(name)
                needs = name in record.recheck or (auto is None and grade.manual_score is None)
                grades.append({"id": grade.id, "auto_score": auto, "needs_manual_grade": needs})
            flags.append((student, _flag(record, before, entry.flagged)))
        gradebook.change_rows(self.gb, api.SubmittedAssignment, handed_in)
        gradebook.change_rows(self.gb, api.Grade, grades)

        entries = gradebook.entries(self.gb, self.name)
        penalty, rows = penalty_rule(self.course), []
        for student, flagged in flags:
            entry = entries[student]
            row = {"id": entry.notebooks[self.master.stem].id, "flagged": flagged}
            rows.append(row | {"late_submission_penalty": penalty(student, entry) or None})
        gradebook.change_rows(self.gb, api.SubmittedNotebook, rows)
        gradebook.remember(self.gb, f"marks {self.name}", {s: vars(r) for s, r in self.now.items()})


def _what_was_marked(record: Record, name: str) -> tuple[str, float | None]:
    """A hand mark rests on the answer, or on the files if they could not be read."""
    return record.texts.get(name, record.files), record.out_of.get(name)


def _flag(record: Record, before: Record | None, flagged: bool) -> bool:
    """Flag new doubts and unflag those that are gone. Otherwise the instructor's choice stands."""
    settled = before.reasons if before and before.files == record.files else []
    if set(record.reasons) - set(settled):
        return True
    return flagged and bool(record.reasons or not (before and before.reasons))


def _timestamp(folder: Path, record: Record, due: datetime | None) -> datetime | None:
    text = submission.receipts(folder).get("timestamp.txt", b"").decode("utf-8", "replace").strip()
    try:
        if not (folder / submission.RECEIVED).is_file():
            return utils.parse_utc(text) if text else None
        received = utils.parse_utc((folder / submission.RECEIVED).read_text(encoding="utf-8"))
    except (ValueError, OverflowError):
        record.reasons.append("timestamp.txt is not a time, so lateness is unknown.")
        return None
    if due and received > due:
        record.reasons.append(
            f"It is dated {text:.16}, but reached the exchange at {received:%F %R}."
        )
    return received
