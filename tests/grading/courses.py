"""A scratch course with one small assignment, and made-up students' work on it.

In `quiz`, a student gets two numbers a and b for each question. `add` asks for a + b and twice
that (4 points), `times` for a * b, a * a and b * b (6 points), and `why` is written (2 points).
The tests read a and b off the question and do that arithmetic themselves.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.apps import ExportApp, NbGraderAPI

from lessonlib.exercises import Assignment
from lessonlib.exercises.cells import normalise_id
from lessonlib.grading.course import Course
from lessonlib.grading.marking.outcomes import outcomes
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.reporting.feedback import write_feedback

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.name for path in (ROOT / "source").glob("[!.]*"))
SEED = "spring"
ESSAY = "Because the order of the terms does not matter."

TYPES = """
from dataclasses import dataclass

from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.question import Question
from lessonlib.exercises.steps import Number

SUBTRACTED = Mistake("Subtracted", "This is the difference; add the numbers.", "00-start-here")


@dataclass
class Add(Question):
    a: int
    b: int

    @classmethod
    def draw(cls, dice, top=999):
        return cls(dice.between(500, top), dice.between(100, 499))

    def prompt(self):
        return [f"Take a = {self.a} and b = {self.b}."]

    def steps(self):
        wrong = {SUBTRACTED: lambda: self.a - self.b}
        return [
            Number("total", "a + b", lambda: self.a + self.b, decimals=0, mistakes=wrong),
            Number("twice", "twice that", lambda total: 2 * total, uses=["total"], decimals=0),
        ]


class Times(Add):
    def steps(self):
        return [
            Number("product", "a b", lambda: self.a * self.b, decimals=0),
            Number("a_squared", "a a", lambda: self.a**2, decimals=0),
            Number("b_squared", "b b", lambda: self.b**2, decimals=0),
        ]
"""


def graded(cell, grade_id, solution=False, points=None):
    about = {"grade": points is not None, "solution": solution, "locked": not solution}
    about |= {"grade_id": grade_id, "schema_version": 3, "task": False}
    cell.metadata.nbgrader = about | ({} if points is None else {"points": points})
    return cell


def write_notebook(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def numbers_for(root, question, student_id, name="quiz"):
    """The a and b that the present hand-out shows to an ID, or the master to the sample."""
    if student_id is None:
        with chdir(root / "source" / name):
            shown = Assignment(name)
        shown.add(question, "sums.py:Add")
    else:
        cells = json.loads((root / "release" / name / f"{name}.ipynb").read_bytes())["cells"]
        shown = _handout("".join(cells[1]["source"]))
    shown.student_id = normalise_id(student_id or "sample")
    return map(int, re.search(r"a = (\d+) and b = (\d+)", repr(shown.show(question))).groups())


@cache
def _handout(setup):
    exec(setup, names := {"__name__": "__main__"})
    return names["sheet"]


def right_answer(root, question, student_id, name="quiz"):
    a, b = numbers_for(root, question, student_id, name)
    if question == "times":
        return f"product = {a * b}\na_squared = {a * a}\nb_squared = {b * b}"
    return f"total = {a + b}\ntwice = {2 * (a + b)}"


def write_quiz(root, name="quiz", points=None, written=2, types=TYPES):
    """The master. Any question but `times` is a sum, and `written=None` drops the essay."""
    points = points or {"add": 4, "times": 6}
    folder = root / "source" / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sums.py").write_text(types, encoding="utf-8")
    setup = f'from lessonlib.exercises import Assignment\nsheet = Assignment("{name}", seed=None)'
    for question in points:
        setup += f'\nsheet.add("{question}", "sums.py:{"Times" if question == "times" else "Add"}")'
    cells = [
        new_markdown_cell("# A quiz"),
        graded(new_code_cell(setup), "setup"),
        graded(new_code_cell("%%answer student\nid = sample"), "student", solution=True),
    ]
    for question, out_of in points.items():
        answer = f"%%answer {question}\n{right_answer(root, question, None, name)}"
        test = (
            f'sheet.check("{question}")\n### BEGIN HIDDEN TESTS\n'
            "from lessonlib.exercises.scoring import score\n"
            f'score(sheet, "{question}", points={out_of})\n### END HIDDEN TESTS'
        )
        cells += [
            new_markdown_cell(f"## The question called {question} ({out_of} points)"),
            graded(new_code_cell(f'sheet.show("{question}")'), f"show-{question}"),
            graded(new_code_cell(answer), f"answer-{question}", solution=True),
            graded(new_code_cell(test), question, points=out_of),
        ]
    if written:
        model = "BEGIN SOLUTION\nAddition commutes.\nEND SOLUTION"
        cells += [
            new_markdown_cell("## Why\n\nWhy is a + b equal to b + a?"),
            graded(new_markdown_cell(model), "why", solution=True, points=written),
        ]
    write_notebook(folder / f"{name}.ipynb", cells)


def write_code_assignment(course, hidden):
    solution = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cells = [graded(new_code_cell(solution), "double", solution=True)]
    for name, test in hidden.items():
        source = f"### BEGIN HIDDEN TESTS\nassert {test}\n### END HIDDEN TESTS"
        cells.append(graded(new_code_cell(source), name, points=3))
    write_notebook(course.root / "source/code/code.ipynb", cells)


def new_course(root, seed=SEED):
    """The project's own config in a new folder, with no gradebook."""
    root.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return set_seed(root, seed)


def set_seed(root, seed):
    config = root / "nbgrader_config.py"
    text = re.sub(r"seed=.*,", f"seed={seed!r},", config.read_text(encoding="utf-8"))
    config.write_text(text, encoding="utf-8")
    return Course.open(root)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


class Work:
    """A student's copy of the release as plain JSON, filled in rightly."""

    def __init__(self, root, student_id, name="quiz", essay=""):
        self.root, self.name = root, name
        self.json = json.loads((root / "release" / name / f"{name}.ipynb").read_bytes())
        self.cells = self.json["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
            question = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
            if student_id and question.startswith("answer-"):
                question = question.removeprefix("answer-")
                self.answer(question, right_answer(root, question, student_id, name))
        if student_id:
            self["student"]["source"] = f"%%answer student\nid = {student_id}"
        if essay:
            self["why"]["source"] = essay

    def __getitem__(self, grade_id):
        return next(
            c for c in self.cells if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
        )

    def answer(self, question, body):
        self[f"answer-{question}"]["source"] = f"%%answer {question}\n{body}"
        return self

    def strip(self):
        """Lose every label, as a round trip through a text format does."""
        self.json |= {"metadata": {}, "nbformat_minor": 4}
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
        return self

    def __bytes__(self):
        return json.dumps(self.json, indent=1).encode()

    def submit(self, student, timestamp=None):
        hand_in(self.root, student, {f"{self.name}.ipynb": bytes(self)}, self.name, timestamp)


def hand_in(root, student, files, name="quiz", timestamp=None):
    folder = root / "submitted" / student / name
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    if timestamp:
        (folder / "timestamp.txt").write_text(timestamp, encoding="utf-8")


def nbgrader(folder, *arguments, succeeds=True):
    """Run the real command, and return what it printed."""
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *map(str, arguments)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stdout + done.stderr


def formgrader(course):
    """What Formgrader's buttons call."""
    return NbGraderAPI(config=course.config)


def write_all_feedback(course, name="quiz"):
    write_feedback(course, name, outcomes(course, name))


def releases_of(course, name="quiz"):
    return Releases(course, Master.released(course, name))


def results(course, name="quiz"):
    return {outcome.student: outcome for outcome in outcomes(course, name)}


def exported(root, name="quiz"):
    """Run `nbgrader export` in this process, which saves starting another."""
    app = ExportApp()
    app.initialize([f"--CourseDirectory.root={root}", f"--to={root / 'grades.csv'}"])
    app.start()
    with (root / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == name}


def mark_by_hand(course, student, cell, points, comment=None, name="quiz"):
    """Enter a mark as Formgrader's page does. A comment goes on the question's answer cell."""
    with course.gradebook() as gb:
        grade = gb.find_grade(cell, name, name, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        if comment:
            answer = cell if cell == "why" else f"answer-{cell}"
            gb.find_comment(answer, name, name, student).manual_comment = comment
        gb.db.commit()


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
