"""The `lessonlib` command. Each subcommand imports what it needs, so `--help` is instant."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lessonlib.grading.course import Course

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Commands(click.Group):
    """Turns whatever the user can put right into one line and exit code 1."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except OSError as error:
            raise click.ClickException(_explain(error)) from error
        except Exception as error:
            from lessonlib.grading.course import CourseError

            if not isinstance(error, CourseError):
                raise
            cause = error.__cause__
            message = _explain(cause) if isinstance(cause, OSError) else str(error)
            raise click.ClickException(" ".join(message.split())) from error


def _explain(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Nothing is lost: free some space, and run this again."
    if not error.strerror:
        return str(error)
    file = error.filename2 or error.filename  # of a move, the destination
    return f"{file}: {error.strerror}." if file else f"{error.strerror}."


@contextmanager
def progress_bar(stage: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and nothing in a log."""
    from tqdm import tqdm

    form = "{desc:9} {bar:30} {n}/{total_fmt} students, {remaining} left"
    with tqdm(desc=stage, bar_format=form, disable=None, leave=False) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance


def _course() -> "Course":
    """The course that the working folder is, or is inside."""
    from lessonlib.grading.course import Course
    from lessonlib.scaffold import CONFIG, holds_students_files

    here = Path.cwd()
    folders = [folder for folder in (here, *here.parents) if not holds_students_files(folder)]
    if (root := next((folder for folder in folders if (folder / CONFIG).exists()), None)) is None:
        raise click.ClickException(
            "This folder is not in a course. `cd` to yours, or make one with `lessonlib init DIR`."
        )
    return Course.open(root)


def _assignment(_ctx: click.Context, _param: click.Parameter, name: str | None) -> str | None:
    """Take `source/hw1/`, as the Tab key completes it, for `hw1`."""
    return name and Path(name).name


def _release(course: "Course", names: list[str]) -> None:
    from lessonlib.grading.releasing.release import release

    with course.lock():
        for name in names:
            for warning in release(course, name):
                click.echo(f"Warning: {warning}", err=True)
            click.echo(f"Released {os.path.relpath(course.folder('release', name))}")


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lessonlib")
def main() -> None:
    """A Jupyter course on k-nearest neighbours and decision trees.

    Students need only `start`. Instructors: try `demo`, then `init` a course and run the rest
    inside it.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the console lacks must not stop us
        sys.stdout.reconfigure(errors="replace")
    # Importing nbgrader and marking make millions of lasting objects, and little garbage. So
    # collect seldom, and not at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@click.option("--no-browser", is_flag=True, help="Print the address instead of opening it.")
@click.option("--port", type=click.IntRange(0, 65535), help="Listen on this port, not 8888.")
def start(folder: Path | None, no_browser: bool, port: int | None) -> None:
    """Copy the lessons to DIR and open JupyterLab.

    DIR is ./lessons unless you name one, or are in it already. Your work there is never
    overwritten; to get a fresh copy of a lesson, rename yours and run this again.
    """
    from lessonlib.scaffold import FIRST_LESSON, copy_lessons, holds_students_files

    folder = (folder or Path("." if Path(FIRST_LESSON).exists() else "lessons")).resolve()
    if holds_students_files(folder):  # Jupyter reads settings from the folder that it starts in
        raise click.ClickException(f"{folder} is among students' work. Name another folder.")
    copied, kept = copy_lessons(folder)
    click.echo(f"Your lessons are in {folder} ({copied} files copied, {kept} kept as they were).")
    click.echo("Starting JupyterLab. To stop it, press Ctrl+C twice here.")

    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    options = ["--ip=127.0.0.1", "--allow-root", f"--ServerApp.root_dir={folder}"]
    options += [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    options += ["--no-browser"] * no_browser + [f"--port={port}"] * (port is not None)
    LabApp.launch_instance(options)


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
def init(folder: Path) -> None:
    """Create a whole course in DIR, with its own seed.

    DIR must be new or empty. It gets the lessons, the assignments' masters and releases,
    nbgrader_config.py, and a .gitignore that keeps student data out of git.
    """
    from lessonlib.grading.course import Course
    from lessonlib.scaffold import create_course

    create_course(folder)
    course = Course.open(folder)
    _release(course, course.assignments())
    click.echo(f"The course is ready in {folder}. Hand out only the files in release/.")


@main.command()
@click.argument("name", callback=_assignment)
def draft(name: str) -> None:
    """Start an assignment of your own, or fill in its routine cells.

    Each question in the master's set-up cell gets its cells, and fresh sample answers. Save the
    master before you run this, and reload it afterwards.
    """
    from lessonlib.grading.releasing.draft import draft

    added = draft(_course(), name)
    click.echo(f"Wrote source/{name}/{name}.ipynb. New questions: {', '.join(added) or 'none'}.")
    click.echo(f"Add questions to its set-up cell and draft again, or `lessonlib release {name}`.")


@main.command()
@click.argument("name", required=False, callback=_assignment)
def release(name: str | None) -> None:
    """Regenerate the students' copy of NAME, or of all.

    Run it after any edit in source/. Each release is kept in archive/, so that work is marked on
    the numbers that it was shown. Marks and comments given by hand survive, and if it fails
    the old release stays.
    """
    course = _course()
    _release(course, [name] if name else course.assignments())


@main.command()
@click.argument("name", callback=_assignment)
@click.argument("day", metavar="YYYY-MM-DD", type=click.DateTime(["%Y-%m-%d"]))
@click.argument("time", metavar="[HH:MM]", type=click.DateTime(["%H:%M"]), default="23:59")
def due(name: str, day: datetime, time: datetime) -> None:
    """Set when NAME is due, in the course's time zone.

    The time is 23:59 unless you give one, and work is on time until that minute ends. Only work
    from nbgrader's exchange has a hand-in time, and so a late penalty.
    """
    from lessonlib.grading.due import set_due_date

    moment = set_due_date(_course(), name, datetime.combine(day, time.time()))
    click.echo(f"{name} is due on {moment:%A %Y-%m-%d at %H:%M %Z (UTC%z)}.")
    click.echo(f"If any work has been graded, run `lessonlib grade {name}` again.")


@main.command()
@click.argument("name", callback=_assignment)
@click.option("--from", "download", metavar="ZIP", type=FILE, help="Canvas's or Moodle's download.")
@click.option(
    "--roster", metavar="CSV", type=FILE, help="Canvas's gradebook export or Moodle's worksheet."
)
@click.option("--column", metavar="TITLE", help="The assignment's title in Canvas, if not NAME.")
def grade(name: str, download: Path | None, roster: Path | None, column: str | None) -> None:
    """Mark NAME, and write the results to results/NAME/.

    It marks what is in the ZIP, the exchange and submitted/. The options are remembered, and it
    is always safe to run again.

    \b
      upload.csv    the final marks, and nothing else, for the LMS
      feedback.zip  a page for each of those, named for the LMS to hand back
      grades.csv    each question's mark, the status and the reason
      report.html   what to teach again, and who needs a look
    """
    from lessonlib.grading import pipeline
    from lessonlib.grading.marking.outcomes import Status
    from lessonlib.grading.reporting.summary import summary

    graded = pipeline.grade(_course(), name, download, roster, column, progress_bar)
    click.echo(summary(graded))
    if failed := sum(outcome.status is Status.FAILED for outcome in graded.results):
        raise click.ClickException(f"The marker itself failed on {failed}. They have no mark.")


@main.command()
@click.argument("name", callback=_assignment)
@click.argument("students", metavar="[STUDENT]...", nargs=-1)
@click.option("--because", metavar="WORDS", help="Everybody in review only for such a reason.")
@click.option("--id", "student_id", metavar="ID", help="Mark on this ID, not the one they typed.")
@click.option("--old-numbers", is_flag=True, help="Mark on the other numbers that the work fits.")
@click.option("--zero", is_flag=True, help="Give 0 for whatever has no mark.")
@click.option("--dry-run", is_flag=True, help="Show what it would do to the marks, and stop.")
@click.option("--yes", is_flag=True, help="Do not ask before lowering a mark.")
def settle(
    name: str,
    students: tuple[str, ...],
    because: str | None,
    student_id: str | None,
    old_numbers: bool,
    zero: bool,
    dry_run: bool,
    yes: bool,
) -> None:
    """Decide on work that `grade` has left without a mark.

    STUDENT is as `grade` prints it, such as canvas-1042. Your decision holds until they hand in
    something else. It shows what happens to the mark, and asks before lowering one. Afterwards,
    run `grade` again.

    \b
    review         With no option, accept the marks as they stand. That suits a
                   mistyped ID, since the work was done on the mistyped one's
                   numbers. For a blank or borrowed ID, give their own with --id.
                   If the work fits other numbers, give --old-numbers.
                   It also accepts a draft, or replaces a mark changed in the LMS.
                   For a whole class, quote the reason: --because "no cell for q5"
    unreadable     Put a good file in submitted/STUDENT/NAME/, or mark every
                   question in Formgrader, or give --zero.
    needs marking  Mark the written answers in Formgrader.
    not on roster  Give `grade` a fresh --roster.
    """
    from lessonlib.grading.marking.settle import in_review_for, preview, settle

    if bool(students) == bool(because):
        raise click.UsageError("Name each STUDENT, or give --because.")
    if student_id and len(students) != 1:
        raise click.UsageError("An ID is one student's. Give --id with one STUDENT at a time.")
    course = _course()
    chosen = in_review_for(course, name, because) if because else students
    marks = preview(course, name, *chosen, student_id=student_id, old_numbers=old_numbers)
    for student, (before, after) in marks.items():
        effect = f"stay at {after:g}" if before == after else f"go from {before:g} to {after:g}"
        click.echo(f"{student}: the marks, before any late penalty, would {effect}.")
    if dry_run:
        return
    if old_numbers and (same := [s for s, (before, after) in marks.items() if before == after]):
        raise click.ClickException(
            f"The work of {same[0]} fits no other numbers any better. Mark it in Formgrader."
        )
    if not yes and any(after < before for before, after in marks.values()):
        click.confirm("This lowers the mark. Go on?", abort=True)
    for outcome in settle(
        course, name, *chosen, student_id=student_id, old_numbers=old_numbers, zero=zero
    ):
        standing = f"graded, {outcome.score:g}/{outcome.max_score:g}"
        if outcome.final is None:
            standing = f"still no mark ({outcome.status})"
        click.echo(" ".join([f"{outcome.student}: {standing}.", *outcome.reasons]))
    click.echo(f"Run `lessonlib grade {name}` to bring the results up to date.")


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
def demo(folder: Path | None) -> None:
    """Rehearse grading on a made-up class.

    The scratch course goes in DIR, or else in a new temporary folder.
    """
    from tempfile import mkdtemp

    from lessonlib.grading.demo.rehearsal import rehearse

    graded = rehearse(folder or Path(mkdtemp(prefix="lessonlib-demo-")), click.echo, progress_bar)
    click.echo(f"\nOpen the class report: {graded.folder / 'report.html'}")
