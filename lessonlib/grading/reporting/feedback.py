"""One page for each student, which needs no network and no Jupyter."""

import json
from functools import partial
from pathlib import Path

from nbgrader.converters import GenerateFeedback

from lessonlib.exercises.markup import STYLE
from lessonlib.grading.adapter.converters import convert
from lessonlib.grading.course import Course, CourseError, Progress, write_file
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.mark import Pages
from lessonlib.grading.marking.marked_notebook import pages_in
from lessonlib.grading.marking.outcomes import Outcome, Status
from lessonlib.grading.marking.record import Record, load_records
from lessonlib.grading.releasing.generate import read_source
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.reporting.templates import template


def write_feedback(
    course: Course, name: str, outcomes: list[Outcome], progress: Progress | None = None
) -> int:
    """Write a page for each final mark, and remove the other pages. Returns how many are left."""
    with course.lock():
        is_code = not read_source(course, name).is_hand_worked
        master = None if is_code else Master.released(course, name)
        with course.gradebook() as gb:
            records = load_records(gb, name)
        render = partial(template("feedback").render, master=master, style=STYLE)
        stale = [o.student for o in outcomes if master and o.status is Status.NOT_GRADED]
        for done, outcome in enumerate(outcomes, start=1):
            student, files = outcome.student, {}
            folder = course.folder("feedback", name, student)
            if outcome.final is not None and master:
                record = records[student]
                pages = _pages(course.folder("autograded", name, student), master, record)
                if pages is None:
                    stale.append(student)
                else:
                    page = render(outcome=outcome, record=record, pages=pages).encode()
                    files = submission.receipts(course.folder("submitted", name, student))
                    # The exchange hands a page back only under the name of a submitted notebook.
                    renamed = [Path(record.file).stem] if files and record.file else []
                    files |= {f"{stem}.html": page for stem in [master.stem, *renamed]}
            for file, content in files.items():
                write_file(folder / file, content)
            for old in folder.glob("*.html"):
                if old.name not in files:
                    old.unlink()
            has_notebook = is_code and any(
                course.folder("autograded", name, student).glob("*.ipynb")
            )
            if has_notebook and outcome.final is not None:
                convert(GenerateFeedback, course, name, student)
            if progress:
                progress(done, len(outcomes))
        if stale:
            raise CourseError(
                f"The marks of {len(stale)} submissions, such as {stale[0]}'s, are out of date, "
                f"so they have no feedback. Autograde {name} again."
            )
        return sum(outcome.final is not None for outcome in outcomes)


def _pages(folder: Path, master: Master, record: Record) -> Pages | None:
    """The marked questions, if the autograded notebook is the one that the marks came from."""
    path = folder / f"{master.stem}.ipynb"
    notebook = json.loads(path.read_bytes()) if path.exists() else {"metadata": {}}
    if notebook["metadata"].get("lessonlib") != {"files": record.files, "master": record.master}:
        return None
    return pages_in(notebook)
