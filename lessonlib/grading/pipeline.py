"""`lessonlib grade`: from a download or the exchange to the four files in results/NAME/."""

import io
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lessonlib.grading.adapter.exchange import collect
from lessonlib.grading.collecting.downloads import Download, senders, unfinished_import
from lessonlib.grading.collecting.lms import hand_back, read_roster, stand_in_roster
from lessonlib.grading.collecting.roster import Roster
from lessonlib.grading.course import Course, CourseError, Progress, read_json, write_file, writing
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.backup import back_up
from lessonlib.grading.marking.outcomes import Outcome, outcomes
from lessonlib.grading.releasing.generate import read_source
from lessonlib.grading.reporting.changes import changes_since, marks_in, snapshot
from lessonlib.grading.reporting.feedback import write_feedback
from lessonlib.grading.reporting.report import report_html
from lessonlib.grading.reporting.results import (
    grades_csv,
    hold_what_the_lms_disputes,
    join,
    roster_ids,
    rows_of,
    upload_csv,
)
from lessonlib.grading.reporting.summary import Graded
from lessonlib.grading.text import mark_text, some_of

# Given the name of a stage, something to tell how far it has got.
Stage = Callable[[str], AbstractContextManager[Progress]]


def quietly(_stage: str) -> AbstractContextManager[Progress]:
    return nullcontext(lambda done, total: None)


def grade(
    course: Course,
    name: str,
    download: Path | None = None,
    roster_file: Path | None = None,
    column: str | None = None,
    stage: Stage = quietly,
) -> Graded:
    """Import, mark, and write the results. Safe to run again, whatever became of the last run."""
    with course.lock():
        read_source(course, name)  # a mistyped name must not import anything
        notices: list[str] = []
        roster = _collect(course, name, download, roster_file, column, stage, notices)
        students, sent = course.students(name), senders(course, name)
        with stage("Marking") as progress:
            ids = roster_ids(students, roster) if roster else None
            notices += autograde(course, name, students, progress, ids)
        found = outcomes(course, name, students, with_holds=False)
        if not roster:
            roster = read_roster(stand_in_roster(students, sent), name, column)
            notices.append(
                "No --roster was given, so upload.csv could replace marks given in Canvas."
                if roster.lms
                else "No --roster was given, so no LMS can take upload.csv."
            )
        folder = course.root / "results" / name
        last = folder / ".last-marks.json"
        earlier = read_json(last, dict[str, Any]())
        results = join(found, roster, sent)
        hold_what_the_lms_disputes(course, name, results, roster, marks_in(earlier))
        _record_names(course, results)
        back_up(course, name)
        with stage("Feedback") as progress:
            write_feedback(course, name, found, progress)

        out_of = found[0].max_score
        notices += _about_upload(roster, results, out_of)
        changes = changes_since(earlier, results)
        files = {
            folder / "upload.csv": upload_csv(results, roster, out_of),
            folder / "grades.csv": grades_csv(results, [q.name for q in found[0].questions]),
            folder / "feedback.zip": _feedback_zip(course, name, results),
            folder / "report.html": report_html(name, results, changes, notices).encode(),
            last: snapshot(results),  # written last, so a rerun lists the same changes
        }
        with writing(files):
            return Graded(name, folder, results, changes, notices, roster.upload_steps)


def _collect(
    course: Course,
    name: str,
    download: Path | None,
    roster_file: Path | None,
    column: str | None,
    stage: Stage,
    notices: list[str],
) -> Roster | None:
    """Check the zip and the roster against each other, and only then keep them."""
    kept = course.root / "downloaded" / name / "roster.csv"
    choice = kept.with_name("roster-column.json")
    column = column or read_json(choice, None)
    download = download or unfinished_import(course, name)
    path = roster_file or (kept if kept.exists() else None)
    data = path.read_bytes() if path else b""
    roster = read_roster(data, name, column) if path else None
    archive = Download(download, course, name) if download else None
    notices += collect(course, name)
    students = [*archive.by_student] if archive else course.students(name)
    if not students:
        raise CourseError(
            f"Nobody has submitted {name}: there is nothing in submitted/ or the exchange. "
            "Give your LMS's download with --from."
        )
    if roster and not rows_of(students, roster):
        raise CourseError(
            f"None of those who submitted, such as {students[0]}, is on the roster. Give --roster "
            "from the same course and LMS; Moodle's must be this assignment's own worksheet."
        )
    if roster:
        arriving = (
            {student: work.sender for student, work in archive.by_student.items()}
            if archive
            else {}
        )
        roster.check_senders([*(senders(course, name) | arriving).values()])
    if roster:
        write_file(choice, json.dumps(column).encode())
    if roster_file:
        write_file(kept, data)
    elif (
        roster and roster.lms and (given := date.fromtimestamp(kept.stat().st_mtime)) < date.today()
    ):
        notices.append(
            f"upload.csv is built on the roster given on {given}. If you have changed this "
            f"assignment's marks in {roster.lms} since, give a fresh --roster to keep them."
        )
    if archive:
        with stage("Importing") as progress:
            archive.unpack(progress)
        notices += archive.warnings
    return roster


def _about_upload(roster: Roster, results: list[Outcome], out_of: float) -> Iterator[str]:
    """What the LMS will do that the instructor may not expect."""
    if roster.lms == "Moodle" and (over := [r.student for r in results if (r.final or 0) > out_of]):
        yield f"Moodle will skip the marks over its maximum, those of {some_of(over)}."
    if roster.lms and roster.column_is_new:
        yield (
            f"The marks in upload.csv are out of {mark_text(out_of)}, in a new column "
            f"{roster.heading!r}. Canvas will ask which assignment that is."
        )
    if roster.out_of and roster.out_of != out_of:
        yield (
            f"{roster.lms} marks this out of {mark_text(roster.out_of)}, not {mark_text(out_of)}, "
            "so the marks in upload.csv are scaled to fit."
        )


def _record_names(course: Course, results: list[Outcome]) -> None:
    """Let Formgrader show names, where it has none."""
    names = {result.student: result.name for result in results if result.name}
    with course.gradebook() as gb:
        for student in gb.students:
            if (name := names.get(student.id)) and not (student.first_name and student.last_name):
                last, comma, first = name.partition(", ")
                if not comma:
                    first, _, last = name.rpartition(" ")
                student.first_name, student.last_name = first, last
        gb.db.commit()


def _feedback_zip(course: Course, name: str, results: list[Outcome]) -> bytes:
    """The pages of those whose marks are final."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for result in (result for result in results if result.final is not None):
            # A renamed notebook has the same page under two names.
            files = sorted(course.folder("feedback", name, result.student).glob("*.html"))
            pages = {file.read_text(encoding="utf-8"): file.stem for file in files}
            for page, stem in pages.items():
                title = "feedback" if len(pages) == 1 else f"feedback-{stem}"
                entry = f"{result.student}/{title}.html", page
                path, text = hand_back(result.sender, title, page) if result.sender else entry
                archive.writestr(ZipInfo(path), text, ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()
