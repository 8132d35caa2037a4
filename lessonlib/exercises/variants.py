"""How to draw a question's variants, and what a student is shown of one."""

import json
import runpy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lessonlib.exercises import questions
from lessonlib.exercises.handout import Prompt
from lessonlib.exercises.question import Question
from lessonlib.exercises.table import Table


@dataclass
class Recipe:
    """How to draw one question. Files are looked for in `folder`, and read once."""

    kind: str
    options: dict[str, Any]
    folder: Path

    @property
    def files(self) -> list[str]:
        return [str(f) for f in (self.kind.rpartition(":")[0], self.options.get("table")) if f]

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


def as_shown(question: Question) -> Prompt:
    """A question's prompt and answer forms, as they are after a trip through JSON."""
    return json.loads(json.dumps([question.prompt_data(), question.forms()]))
