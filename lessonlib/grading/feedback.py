"""One page for each student, which needs no network and no Jupyter."""

import glob
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from nbgrader import utils
from nbgrader.converters import GenerateFeedback

from lessonlib.exercises.render import STYLE
from lessonlib.grading import submission
from lessonlib.grading.autograde import records
from lessonlib.grading.course import Course, CourseError, Progress, write_file
from lessonlib.grading.generate import read_source
from lessonlib.grading.marked_notebook import pages_in
from lessonlib.grading.marking import Pages, Record
from lessonlib.grading.master import Master
from lessonlib.grading.outcomes import Status, outcomes


def write_feedback(
    course: Course,
    name: str,
    students: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write feedback for these students, or everybody, from the marks as they now stand."""
    with course.lock():
        chosen = set(course.students(name) if students is None else students)
        if not read_source(course, name).is_sheet:
            _stock_feedback(course, name, sorted(chosen))
            return
        master = Master.released(course, name)
        with course.gradebook() as gb:
            marked = records(gb, name)
        loader = FileSystemLoader(Path(__file__).parent)
        jinja = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
        jinja.filters["markdown"] = cache(MarkdownIt().enable("table").render)
        jinja.filters["markdown_without_html"] = MarkdownIt("js-default", {"breaks": True}).render
        shared = {"master": master, "style": STYLE}
        template = jinja.get_template("feedback.html.j2", globals=shared)

        found = outcomes(course, name, chosen & marked.keys())
        stale = []
        for done, outcome in enumerate(found, start=1):
            student, record = outcome.student, marked[outcome.student]
            folder = course.folder("feedback", name, student)
            pages = _pages(course.folder("autograded", name, student), master, record)
            files = {}
            if pages is None or outcome.status is Status.NOT_GRADED:
                stale.append(student)
            else:
                page = template.render(outcome=outcome, record=record, pages=pages).encode()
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


def _stock_feedback(course: Course, name: str, students: list[str]) -> None:
    for student in students:
        if any(course.folder("autograded", name, student).glob("*.ipynb")):
            chosen = {"assignment_id": name, "student_id": glob.escape(student)}
            with utils.temp_attrs(course.coursedir, **chosen):
                GenerateFeedback(coursedir=course.coursedir, parent=course, force=True).start()
