"""From a course seed, an assignment and a student's ID to that student's numbers."""

import runpy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lessonlib.exercises import questions
from lessonlib.exercises.cells import SAMPLE_ID, normalise_id
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import version_1_variant
from lessonlib.exercises.question import Question
from lessonlib.exercises.table import Table


@dataclass
class Recipe:
    """How to draw one question. Files are looked for in `folder`, and read once."""

    kind: str
    options: dict[str, Any]
    folder: Path

    @cached_property
    def question_type(self) -> type[Question]:
        file, _, name = self.kind.rpartition(":")
        found = runpy.run_path(str(self.folder / file)) if file else vars(questions)
        if not isinstance(found.get(name), type):
            where = f"in {file}" if file else f"among {', '.join(questions.__all__)}"
            raise ValueError(f"There is no question type {name!r} {where}.")
        return found[name]

    @cached_property
    def draw_options(self) -> dict[str, Any]:
        """The options, with a table's file name replaced by its complete rows."""
        if "table" not in self.options:
            return self.options
        from lessonlib.datasets import load_table

        options = dict(self.options)
        table = load_table(self.folder / options["table"])
        columns = options.pop("columns", list(table.columns))
        if absent := [name for name in columns if name not in table.columns]:
            raise ValueError(f"{options['table']} has no column {absent[0]!r}.")
        return options | {"table": Table.of(table[list(columns)].dropna())}


def variant(assignment: str, name: str, recipe: Recipe, seed: str | None, student: str) -> Question:
    """One student's question. The sample's ignores the seed, so a master never goes stale."""
    student = normalise_id(student)
    if seed is None and student != SAMPLE_ID:
        raise ValueError(f"A master has no course seed, so it knows only the ID {SAMPLE_ID!r}.")
    dice = Dice("" if student == SAMPLE_ID else str(seed), assignment, name, student)
    return version_1_variant(recipe.question_type, dice, **recipe.draw_options)
