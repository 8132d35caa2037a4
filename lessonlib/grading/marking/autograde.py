"""Grade a class without running any of its code: extract, identify, mark, store.

Every run marks afresh and commits once, at the end. So a run that is killed has changed no
mark, and running it again gives the same result.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader import api, utils

from lessonlib.exercises.cells import declared_id
from lessonlib.grading.adapter import gradebook
from lessonlib.grading.course import Course, Progress, write_file
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.answers import Answers, read_answers
from lessonlib.grading.marking.backup import refuse_a_lost_gradebook
from lessonlib.grading.marking.identify import RosterIds, allowed_ids, doubts_about_ids
from lessonlib.grading.marking.late import penalty_rule
from lessonlib.grading.marking.layout import Layout
from lessonlib.grading.marking.mark import Pages, mark_answers
from lessonlib.grading.marking.marked_notebook import marked_notebook
from lessonlib.grading.marking.ordinary import autograde_in_kernel
from lessonlib.grading.marking.reasons import ID_DOUBTS, Doubt, Reason
from lessonlib.grading.marking.record import Record, load_records, save_records
from lessonlib.grading.marking.zeros import lift_zeros
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.generate import read_source
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.release import record_release

FAULT = "The grader failed on this work, through no fault of the student's: {!r}."
OTHER_IDS = "Most IDs that students typed are not in the roster, so not all could be checked."


def autograde(
    course: Course,
    name: str,
    students: Iterable[str] | None = None,
    progress: Progress | None = None,
    roster: RosterIds | None = None,
) -> list[str]:
    """Mark these students' submissions, or everybody's. Returns notices; see `outcomes`."""
    with course.lock():
        chosen = course.students(name) if students is None else [*students]
        if not read_source(course, name).is_hand_worked:
            with course.gradebook() as gb:
                refuse_a_lost_gradebook(course, gb)
            autograde_in_kernel(course, name, chosen, progress)
            return []
        with open_batch(course, name) as batch:
            batch.extract(chosen)
            notices = batch.identify(roster)
            batch.mark_and_store(progress)
            return notices


@contextmanager
def open_batch(course: Course, name: str) -> Iterator["Batch"]:
    with course.lock(), course.gradebook() as gb:
        refuse_a_lost_gradebook(course, gb)
        yield Batch(course, Master.released(course, name), gb)


class Batch:
    """One run over one assignment. No mark changes until `mark_and_store`."""

    def __init__(self, course: Course, master: Master, gb: api.Gradebook) -> None:
        self.course, self.master, self.gb, self.name = course, master, gb, master.name
        earlier = gradebook.recall(gb, "release").get(self.name, {})
        self.releases = Releases(course, master, [s["seed"] for s in earlier.get("stamps", [])])
        record_release(gb, self.name, master.full, master.digest)
        lift_zeros(course, gb, self.name)
        gb.db.commit()
        handouts = [release.handout for release in self.releases.kept.values()]
        self.layout = Layout(master, handouts, earlier.get("lines", []))
        self.due = gb.find_assignment(self.name).duedate
        graded = set(course.students(self.name)) & gradebook.submitters(gb, self.name)
        self.before = {s: r for s, r in load_records(gb, self.name).items() if s in graded}
        self.now: dict[str, Record] = {}
        self.answers: dict[str, Answers] = {}
        self.timestamps: dict[str, datetime | None] = {}
        self.own_ids: dict[str, list[str]] = {}

    def extract(self, students: Iterable[str], **decision: Any) -> None:
        """Read these students' answers. A decision is some fields of their records."""
        for student in students:
            folder = self.course.folder("submitted", self.name, student)
            record = Record(submission.fingerprint(folder), self.master.digest)
            record.out_of, self.now[student] = self.master.out_of, record
            if (before := self.before.get(student)) and before.files == record.files:
                record.settled_id, record.old_numbers = before.settled_id, before.old_numbers
            vars(record).update(decision)
            try:
                answers = self.answers[student] = read_answers(folder, self.layout)
                record.texts, record.file = answers.texts, answers.file
                record.reasons, record.notes = answers.reasons, answers.notes
                record.student_id = record.settled_id or declared_id(answers.texts["student"])
            except submission.UnreadableFile as why:
                record.unreadable = str(why)
            except Exception as error:
                self._fail(student, error)
            self.timestamps[student] = _timestamp(folder, record, self.due)

    def identify(self, roster: RosterIds | None = None) -> list[str]:
        """Compare IDs across the class, drawing in anybody else whose standing changes."""
        in_use = True
        if roster:
            typed = {s: record.student_id for s, record in (self.before | self.now).items()}
            allowed, in_use = allowed_ids(typed, roster)
            gradebook.remember(self.gb, "known ids", allowed)
            gradebook.remember(
                self.gb, "roster ids", {s: sorted(roster.submitters[s]) for s in allowed}
            )
        known = gradebook.recall(self.gb, "known ids")
        self.own_ids = known | gradebook.recall(self.gb, "roster ids")
        for student, doubts in doubts_about_ids(self.before | self.now, known).items():
            if student not in self.now:
                reasons = self.before[student].reasons
                if doubts != [r for r in reasons if r.doubt in (*ID_DOUBTS, Doubt.VERSION_1)]:
                    self.extract([student])
        for student, doubts in doubts_about_ids(self.before | self.now, known).items():
            if student in self.now:
                self.now[student].reasons += doubts
        return [] if in_use else [OTHER_IDS]

    def mark(self, student: str) -> Pages:
        try:
            if answers := self.answers.pop(student, None):
                own_ids = self.own_ids.get(student) or [student]
                return mark_answers(self.now[student], answers, self.releases, own_ids)
        except Exception as error:
            self._fail(student, error)
        return {}

    def mark_and_store(self, progress: Progress | None = None) -> None:
        for done, (student, record) in enumerate(self.now.items(), start=1):
            pages = self.mark(student)
            files = submission.receipts(self.course.folder("submitted", self.name, student))
            files[f"{self.master.stem}.ipynb"] = marked_notebook(self.master, record, pages)
            folder = self.course.folder("autograded", self.name, student)
            for name, content in files.items():
                write_file(folder / name, content)
            if progress:
                progress(done, len(self.now))
        self._store()
        self.gb.db.commit()

    def _fail(self, student: str, error: Exception) -> None:
        self.course.log.error("Marking failed for %s", student, exc_info=error)
        record = self.now[student]
        record.fault, record.points, record.steps = FAULT.format(error), {}, {}

    def _store(self) -> None:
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
            by_hand = {name for name, g in entry.grades.items() if g.manual_score is not None}
            if before and before.files == record.files:  # the marker has seen this very work
                record.reasons = [r for r in record.reasons if not r.is_resolved_by(by_hand)]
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
        save_records(self.gb, self.name, self.now)


def _what_was_marked(record: Record, name: str) -> tuple[str, float | None]:
    """A hand mark rests on the answer, or on the files if they could not be read."""
    return record.texts.get(name, record.files).strip(), record.out_of.get(name)


def _flag(record: Record, before: Record | None, flagged: bool) -> bool:
    """Flag new doubts and unflag those that are gone. Otherwise the instructor's choice stands."""
    seen = before.reasons if before and before.files == record.files else []
    if not all(any(map(reason.repeats, seen)) for reason in record.reasons):
        return True
    return flagged and bool(record.reasons or not (before and before.reasons))


def _timestamp(folder: Path, record: Record, due: datetime | None) -> datetime | None:
    text = submission.receipts(folder).get("timestamp.txt", b"").decode("utf-8", "replace").strip()
    try:
        if not (folder / submission.RECEIVED).is_file():
            return utils.parse_utc(text) if text else None
        received = utils.parse_utc((folder / submission.RECEIVED).read_text(encoding="utf-8"))
    except (ValueError, OverflowError):
        record.reasons.append(Reason(Doubt.BAD_TIME))
        return None
    if due and received > due:
        record.reasons.append(Reason(Doubt.BACKDATED, text[:16], f"{received:%Y-%m-%d %H:%M}"))
    return received
