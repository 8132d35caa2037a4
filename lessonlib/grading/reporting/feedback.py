"""One page for each student, which needs no network and no Jupyter."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from nbgrader.converters import GenerateFeedback

from lessonlib.exercises.markup import STYLE
from lessonlib.grading.course import Course, CourseError, Progress, write_file
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.mark import Pages
from lessonlib.grading.marking.marked_notebook import pages_in
from lessonlib.grading.marking.ordinary import convert
from lessonlib.grading.marking.outcomes import Outcome, Status, outcomes
from lessonlib.grading.marking.record import Record, load_records
from lessonlib.grading.releasing.generate import read_source
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.reporting.templates import template


def write_feedback(
    course: Course,
    name: str,
    students: Iterable[str] | None = None,
    progress: Progress | None = None,
    found: list[Outcome] | None = None,
) -> None:
    """Write feedback for these students, or everybody, from the marks as they now stand."""
    with course.lock():
        chosen = set(course.students(name) if students is None else students)
        if not read_source(course, name).is_hand_worked:
            for student in sorted(chosen):
                if any(course.folder("autograded", name, student).glob("*.ipynb")):
                    convert(GenerateFeedback, course, name, student)
            return
        master = Master.released(course, name)
        with course.gradebook() as gb:
            marked = load_records(gb, name)
        render = partial(template("feedback").render, master=master, style=STYLE)

        found = found or outcomes(course, name, chosen & marked.keys())
        stale = []
        for done, outcome in enumerate(found, start=1):
            student, record = outcome.student, marked[outcome.student]
            folder = course.folder("feedback", name, student)
            pages = _pages(course.folder("autograded", name, student), master, record)
            files = {}
            if pages is None or outcome.status is Status.NOT_GRADED:
                stale.append(student)
            else:
                page = render(outcome=outcome, record=record, pages=pages).encode()
                submitted = course.folder("submitted", name, student)
                files = submission.receipts(submitted)
                # The exchange hands a page back only under the name of a submitted notebook.
                renamed = [Path(record.file).stem] if files and record.file else []
                files |= {f"{stem}.html": page for stem in [master.stem, *renamed]}
            for file, content in files.items():
                write_file(folder / file, content)
            for old in folder.glob("*.html"):
                if old.name not in files:
                    old.unlink()
            if progress:
                progress(done, len(found))
        if stale:
            raise CourseError(
                f"The marks of {len(stale)} submissions, such as {stale[0]}'s, are out of date, "
                f"so they have no feedback. Autograde {name} again."
            )


def _pages(folder: Path, master: Master, record: Record) -> Pages | None:
    """The marked questions, if the autograded notebook is the one that the marks came from."""
    path = folder / f"{master.stem}.ipynb"
    notebook = json.loads(path.read_bytes()) if path.exists() else {"metadata": {}}
    if notebook["metadata"].get("lessonlib") != {"files": record.files, "master": record.master}:
        return None
    return pages_in(notebook)
