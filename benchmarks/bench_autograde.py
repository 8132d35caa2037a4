"""`nbgrader autograde` with this course's config, against nbgrader with its defaults."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from benchmarks.timing import Row
from lessonlib.exercises.cells import split_cell
from lessonlib.exercises.solutions import answer_text, mistakes_in
from lessonlib.grading.course import Course
from lessonlib.grading.demo.madeup import question_of
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.master import Master

ROOT = Path(__file__).parents[1]
NAME = "hw3-gini"
COMMANDS = {
    "autograde": ("autograde", NAME),
    "feedback": ("generate_feedback", NAME),
    "export": ("export",),
}
# Runs nbgrader, and on Linux prints its peak memory in kB.
MEASURED = """
import atexit, pathlib, re
status = pathlib.Path("/proc/self/status")
if status.exists():
    atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text("utf-8"))[1]))
from nbgrader.apps.nbgraderapp import main
main()
"""


def nbgrader(root, *arguments):
    """The seconds that a command takes from start to finish, and a note of its peak memory."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    command, start = [sys.executable, "-c", MEASURED, *arguments], perf_counter()
    done = subprocess.run(
        command, cwd=root, env=os.environ | {"PATH": path}, capture_output=True, check=True
    )
    return perf_counter() - start, f"{int(done.stdout) / 1000:.0f} MB" if done.stdout else ""


def hand_in(root, student, notebook):
    path = root / "submitted" / student / NAME / f"{NAME}.ipynb"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def plain_assert_master():
    """The same cells as our assignment, with ordinary Python in the code cells."""
    notebook = nbformat.read(ROOT / "source" / NAME / f"{NAME}.ipynb", 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            about, cell.outputs = cell.metadata.nbgrader, []
            if about.grade_id == "setup":
                cell.source = "import numpy as np\nimport pandas as pd"
            elif about.solution:
                cell.source = "### BEGIN SOLUTION\nx = 48 / 121\n### END SOLUTION"
            else:
                cell.source = "assert abs(x - 0.397) < 0.001" if about.grade else "pass"
    return notebook


@cache
def stock_run(students):
    """The seconds that each command takes under nbgrader's defaults."""
    with TemporaryDirectory() as folder:
        root, master = Path(folder), plain_assert_master()
        (root / "source" / NAME).mkdir(parents=True)
        nbformat.write(master, root / "source" / NAME / f"{NAME}.ipynb")
        nbgrader(root, "generate_assignment", NAME)
        text = (root / "release" / NAME / f"{NAME}.ipynb").read_text(encoding="utf-8")
        work = json.loads(text.replace("raise NotImplementedError()", "x = 48 / 121"))
        for number in range(students):
            hand_in(root, f"s{number}", work)
        return {step: nbgrader(root, *command)[0] for step, command in COMMANDS.items()}


def stock_seconds(students=200, sample=15):
    """Stock nbgrader's times for a class, scaled up from a sample with start-up counted once."""
    one, several = stock_run(1), stock_run(sample)
    each = {step: max(0, several[step] - one[step]) / (sample - 1) for step in COMMANDS}
    return {step: one[step] + each[step] * (students - 1) for step in COMMANDS}


def made_up_course(root, students):
    """A fresh clone in which half the answers go wrong.

    The written answer is left blank, so that every mark is final and gets its feedback.
    """
    for step in ("source", "release"):
        shutil.copytree(ROOT / step / NAME, root / step / NAME)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    course = Course.open(root)
    releases = Releases(course, Master.released(course, NAME))
    notebook = nbformat.read(root / "release" / NAME / f"{NAME}.ipynb", 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    cells = {answer[0]: cell for cell in code if (answer := split_cell(cell.source))}
    for number in range(students):
        cells["student"].source = f"%%answer student\nid = s{number}"
        for turn, name in enumerate(releases.master.points, start=number):
            question = question_of(releases, name, f"s{number}")
            slips = mistakes_in(question)
            mistake = slips[number % len(slips)] if slips and turn % 2 else None
            cells[name].source = f"%%answer {name}\n{answer_text(question, mistake)}"
        hand_in(root, f"s{number}", notebook)


def run():
    for students in (200, 2000):
        stock = stock_seconds(students)
        with TemporaryDirectory() as folder:
            made_up_course(Path(folder), students)
            for step in ("autograde", "feedback"):
                seconds, memory = nbgrader(folder, *COMMANDS[step])
                each = f"{1000 * seconds / students:.0f} ms each"
                note = ", ".join(filter(None, [each, memory])) + "; stock scaled from 15 students"
                yield Row(
                    f"nbgrader {COMMANDS[step][0]}, {students} students", seconds, stock[step], note
                )
