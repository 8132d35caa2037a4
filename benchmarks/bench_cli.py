"""What a user waits for besides marking: imports, help, a release, the report and the demo."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.bench_autograde import NAME, plain_assert_master
from benchmarks.bench_grade import downloaded_class, seconds_for
from benchmarks.timing import Row, timed
from lessonlib.grading.pipeline import grade
from lessonlib.grading.reporting.report import report_html


def command(folder, *arguments):
    return timed(lambda: seconds_for(folder, *arguments), seconds=3, most=9)


def run():
    with TemporaryDirectory() as scratch:
        ours, stock = Path(scratch, "ours"), Path(scratch, "stock")
        course = downloaded_class(ours, 200)
        (stock / "source" / NAME).mkdir(parents=True)
        nbformat.write(plain_assert_master(), stock / "source" / NAME / f"{NAME}.ipynb")

        for name, peer in [("gini", "tree"), ("KNNClassifier", "neighbors"), ("C45", "tree")]:
            yield Row(
                f"from lessonlib import {name}",
                command(stock, "-c", f"from lessonlib import {name}"),
                command(stock, "-c", f"import sklearn.{peer}"),
                f"import sklearn.{peer}; both with Python's start-up",
            )
        yield Row(
            "lessonlib --help",
            command(stock, "-m", "lessonlib", "--help"),
            command(stock, "-m", "nbgrader", "--help"),
            "nbgrader --help",
        )

        generate = ["-m", "nbgrader", "generate_assignment", NAME, "--force"]
        seconds_for(stock, *generate)  # so that both gradebooks exist before the clock starts
        yield Row(
            "lessonlib release, one assignment",
            command(ours, "-m", "lessonlib", "release", NAME),
            command(stock, *generate),
            "stock generate_assignment on as many plain cells",
        )

        graded = grade(course, NAME, ours / "submissions.zip", ours / "roster.csv")
        yield Row(
            "class report, 200 students", timed(lambda: report_html(NAME, graded.results, [], []))
        )
        yield Row("lessonlib demo", seconds_for(scratch, "-m", "lessonlib", "demo", "demo"))
