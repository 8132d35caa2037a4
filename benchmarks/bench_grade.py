"""The whole of `lessonlib grade`, zip to results, against stock nbgrader's three commands."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.bench_autograde import NAME, stock_seconds
from benchmarks.timing import Row
from lessonlib.grading.course import Course
from lessonlib.grading.demo import madeup
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.release import release
from lessonlib.scaffold import create_course


def seconds_for(folder, *arguments):
    """How long `python ARGUMENTS` takes, from start to exit."""
    start = perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
    return perf_counter() - start


def downloaded_class(root, size):
    """A new course, with a made-up class's zip and roster from Canvas.

    The written answer is left blank, so that the marks are final and feedback is written too.
    """
    create_course(root, seed="benchmark")
    course = Course.open(root)
    release(course, NAME)
    master = Master.released(course, NAME)
    releases = Releases(course, master)
    students = madeup.made_up_class(releases, size, written="")
    madeup.have_accidents(releases, students)
    madeup.write_download(students, root / "submissions.zip")
    madeup.write_roster(master, students, root / "roster.csv")
    return course


def run():
    command = ["-m", "lessonlib", "grade", NAME, "--from", "submissions.zip"]
    for size in (200, 2000):
        stock = sum(stock_seconds(size).values())
        with TemporaryDirectory() as folder:
            downloaded_class(Path(folder), size)
            seconds = seconds_for(folder, *command, "--roster", "roster.csv")
        note = f"{1000 * seconds / size:.0f} ms each; stock autograde, feedback and export, "
        yield Row(f"lessonlib grade, {size} students", seconds, stock, note + "scaled from 15")
