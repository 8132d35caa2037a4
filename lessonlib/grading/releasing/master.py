"""The instructor's master of a hand-worked assignment: the only code that the grader runs."""

import re
from contextlib import chdir
from functools import cached_property
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from lessonlib.exercises import Assignment
from lessonlib.exercises.cells import SAMPLE_ID, declared_id, normalise_id, split_cell
from lessonlib.exercises.marking import mark
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.releasing.generate import SEED, Folder, generate, grade_id, read_source

SHOW = re.compile(r"""\.show\(\s*["']([^"']+)["']""")
SCORE = re.compile(
    r"""^score\(\s*\w+\s*,\s*["']([^"']+)["']\s*,\s*(?:points\s*=)?\s*([\d.]+)""", re.M
)
HEADING_POINTS = re.compile(r"^#.*\((\d+(?:\.\d+)?) (?:point|mark)s?\)", re.M)
MODEL_ANSWER = re.compile(r"BEGIN SOLUTION[^\n]*\n(.*?)[^\n]*END SOLUTION", re.S)


def setup_in(cells: list[NotebookNode], name: str) -> str:
    """The text of a master's set-up cell."""
    setups = [c.source for c in cells if c.cell_type == "code" and SEED.search(c.source)]
    if len(setups) != 1:
        raise CourseError(f'source/{name} needs one cell with Assignment("name", seed=None).')
    return setups[0]


def run_setup(setup: str, folder: Path) -> tuple[str, Assignment]:
    """The Assignment that a set-up cell makes, after the name of its variable."""
    where = f"{folder.parent.name}/{folder.name}"
    names: dict[str, Any] = {}
    try:
        with chdir(folder if folder.is_dir() else folder.parent):
            exec(setup, names)
    except Exception as error:
        raise CourseError(f"The set-up cell of {where} fails: {error}") from error
    found = [(key, value) for key, value in names.items() if isinstance(value, Assignment)]
    if len(found) != 1:
        raise CourseError(f"{where} must keep one Assignment, as in sheet = Assignment(…).")
    return found[0]


class Master:
    """A master, checked for everything that could lead to a wrong mark.

    `full` is the version with hidden tests, and `blank` the one without. Neither has answers.
    """

    def __init__(self, course: Course, name: str, source: Folder) -> None:
        self.name, self.digest = name, source.digest
        self.folder = course.folder("source", name)
        self.require(len(source.notebooks) == 1, "must hold one notebook only")
        [(self.stem, notebook)] = source.notebooks.items()
        self.source_cells = notebook.cells
        self.full, self.blank = generate(course, name, source)
        self.cells = self.full.notebooks[self.stem].cells
        graded = [cell for cell in self.cells if utils.is_grade(cell)]
        self.out_of = {grade_id(cell): float(cell.metadata.nbgrader.points) for cell in graded}
        self.written = [grade_id(cell) for cell in graded if utils.is_solution(cell)]
        self.points = {key: n for key, n in self.out_of.items() if key not in self.written}
        self.setup = setup_in(self.cells, name)
        self.variable, self.assignment = run_setup(self.setup, self.folder)
        self._check_cells()
        self._check_samples()

    @classmethod
    def released(cls, course: Course, name: str) -> "Master":
        """The master, if it is what students were given."""
        source, release = read_source(course, name), Folder.read(course, "release", name)
        if not release.stamp:
            raise CourseError(f"{name} has not been released. Run `lessonlib release {name}`.")
        master = cls(course, name, source)
        in_version_1 = "seed" in release.stamp and _seedless(release) == _seedless(master.blank)
        if release.stamp.get("source") != master.digest and not in_version_1:
            raise CourseError(out_of_date(name))
        return master

    @cached_property
    def samples(self) -> dict[str, str]:
        """The body of each %%answer cell in the master, by name."""
        cells = (split_cell(cell.source) for cell in self.source_cells if cell.cell_type == "code")
        return dict(filter(None, cells))

    @cached_property
    def prompts(self) -> dict[str, str]:
        """The last piece of the instructor's text before each question's graded cell."""
        prompts, text = {}, ""
        for cell in self.blank.notebooks[self.stem].cells:
            if grade_id(cell) in self.out_of:
                prompts[grade_id(cell)], text = text, ""
            elif cell.cell_type == "markdown":
                text = cell.source
        return prompts

    @cached_property
    def model_answers(self) -> dict[str, str]:
        """The instructor's own answer to each written question."""
        cells = {grade_id(cell): cell.source for cell in self.source_cells}
        return {key: "\n".join(MODEL_ANSWER.findall(cells.get(key, ""))) for key in self.written}

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            raise CourseError(f"source/{self.name} {otherwise}.")

    def _check_cells(self) -> None:
        """Every question is shown, answered and scored once, for the points that its cell gives."""
        self.require(
            self.assignment.name == self.name, f"calls itself {self.assignment.name!r} in set-up"
        )
        self.require(self.assignment.names, "has no questions yet. Add some to its set-up cell")
        answered, shown = [], []
        for cell in self.cells:
            key, answer = grade_id(cell), cell.cell_type == "code" and split_cell(cell.source)
            shown += SHOW.findall(cell.source) if cell.cell_type == "code" else []
            if answer:
                answered.append(answer[0])
                self.require(
                    utils.is_solution(cell) and not utils.is_grade(cell),
                    f"must make the cell %%answer {answer[0]} an 'Autograded answer' cell",
                )
            elif utils.is_solution(cell) or utils.is_task(cell):
                self.require(key in self.written, f"must make {key} a 'Manually graded answer'")
            elif utils.is_grade(cell):
                scored = SCORE.findall(cell.source)
                self.require(
                    [name for name, _ in scored] == [key],
                    f'must end the test cell {key} with score(sheet, "{key}", points=…). A test '
                    "cell takes its question's name, and code questions need their own assignment",
                )
                self.require(
                    float(scored[0][1]) == self.points[key],
                    f"gives {key} {self.points[key]:g} points in the cell's metadata but "
                    f"{scored[0][1]} in score(…). Make them agree",
                )
        for key, points in self.out_of.items():
            for stated in HEADING_POINTS.findall(self.prompts[key])[-1:]:
                self.require(
                    float(stated) == points,
                    f"gives {key} {points:g} points in the cell's metadata but {stated} in the "
                    "heading above it. Make them agree",
                )
        self.require(answered.count("student") == 1, "needs one cell %%answer student")
        answered.remove("student")
        for what, names in {"show": shown, "answer": answered, "test": [*self.points]}.items():
            self.require(
                sorted(names) == sorted(self.assignment.names),
                f"needs one {what} cell for each question in its set-up "
                f"({', '.join(self.assignment.names)}), but has them for: {', '.join(names)}",
            )

    def _check_samples(self) -> None:
        """The master's own answers earn full marks, and are nobody else's."""
        self.require(
            declared_id(self.samples["student"]) == normalise_id(SAMPLE_ID),
            f"must have id = {SAMPLE_ID} in its %%answer student cell",
        )
        for name in self.points:
            try:
                marks = mark(self.assignment.sample(name), self.samples[name])
            except Exception as error:
                raise CourseError(
                    f"Question {name} of source/{self.name} fails: {error}"
                ) from error
            lost = ", ".join(step.name for step in marks.steps if not step.earned)
            self.require(
                not lost,
                f"has sample answers to {name} that lose marks: {lost}. If the question has "
                f"changed, `lessonlib draft {self.name}` rewrites them",
            )


def _seedless(folder: Folder) -> tuple[list[Any], dict[str, bytes]]:
    """A hand-out of format version 1 is the blank master, with a seed put in."""
    cells = [cell for notebook in folder.notebooks.values() for cell in notebook.cells]
    points = [cell.metadata.get("nbgrader", {}).get("points") for cell in cells]
    return [[SEED.sub("", cell.source) for cell in cells], points], folder.files


def out_of_date(name: str) -> str:
    return f"source/{name} has changed since it was released. Run `lessonlib release {name}`."
