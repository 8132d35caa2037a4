"""Unpack what version 1 stored, and use it as an instructor or a student would."""

import csv
import json
import lzma
import tarfile
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner
from nbclient import NotebookClient

from lessonlib.cli import main

HERE = Path(__file__).parent
# For each assignment, ID and question: its tables' rows, the numbers in its prose, and its answer.
NUMBERS = json.loads(lzma.decompress((HERE / "numbers.json.xz").read_bytes()))


def unpack_course(folder):
    with tarfile.open(HERE / "course.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "course"


def lessonlib(course, *words):
    with chdir(course):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def read_csv(path, key):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def run(notebook, folder):
    """Run every cell in a real kernel. A cell that raises fails the test."""
    NotebookClient(notebook, kernel_name="python3", store_widget_state=False).execute(cwd=folder)


def shown(cell, kind):
    return "".join(output.get("data", {}).get(kind, "") for output in cell.outputs)
