"""An assignment as its master sees it: how to draw each question."""

from functools import partial
from pathlib import Path
from typing import Any

from lessonlib.exercises.cells import SAMPLE_ID, normalise_id
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import pool_variant, version_1_variant
from lessonlib.exercises.handout import Handout, Prompt
from lessonlib.exercises.question import Question
from lessonlib.exercises.variants import Recipe, as_shown


class Assignment(Handout):
    """The questions of one assignment. Only a hand-out of format version 1 gives it a seed."""

    def __init__(self, name: str, seed: str | int | None = None):
        self.seed, self.is_master = seed, seed is None
        self._folder = Path.cwd()
        self._recipes: dict[str, Recipe] = {}
        super().__init__(name, {})

    def __dir__(self) -> list[str]:
        """What the Tab key offers. A student with a hand-out of format version 1 has this class."""
        return ["add", "check", "name", "names", "seed", "show"]

    @property
    def names(self) -> list[str]:
        return list(self._recipes)

    @property
    def files(self) -> set[str]:
        """The tables and the custom types' files that the questions are made from."""
        return {file for recipe in self._recipes.values() for file in recipe.files}

    def add(self, name: str, kind: str, **options: Any) -> None:
        """Add a question. `kind` is a built-in type's name, or "file.py:Class" for your own."""
        if name in (*self._recipes, "student") or not name or name != "".join(name.lower().split()):
            raise ValueError(f"Rename question {name!r}: use one new word, in lower case.")
        self._recipes[name] = Recipe(kind, options, self._folder)

    def for_pool(self, name: str, seed: str | int, index: int) -> tuple[int, Question]:
        """One of the variants that a hand-out carries, after the attempt that drew it."""
        recipe = self._recipes[self._known(name)]
        dice_for = partial(self._dice, name, seed, index)
        return pool_variant(recipe.question_type, dice_for, **recipe.draw_options)

    def from_pool(self, name: str, seed: str | int, index: int, attempt: int) -> Question:
        """That variant again, with no search for a fair one."""
        recipe = self._recipes[self._known(name)]
        dice = self._dice(name, seed, index, attempt)
        return recipe.question_type.draw(dice, **recipe.draw_options)

    def for_id(self, name: str, seed: str | int | None, student_id: str) -> Question:
        """What a hand-out of format version 1 draws for an ID."""
        recipe, student_id = self._recipes[self._known(name)], normalise_id(student_id)
        if seed is None and student_id != SAMPLE_ID:
            raise ValueError(f"A master has no course seed, so it knows only the ID {SAMPLE_ID!r}.")
        dice = Dice("" if student_id == SAMPLE_ID else str(seed), self.name, name, student_id)
        return version_1_variant(recipe.question_type, dice, **recipe.draw_options)

    def sample(self, name: str) -> Question:
        """The master's own variant. It needs no seed, so a master never goes stale."""
        return self.for_id(name, None, SAMPLE_ID)

    def _dice(self, name: str, seed: str | int, index: int, attempt: int) -> Dice:
        return Dice(str(seed), self.name, name, f"variant {index}, attempt {attempt}")

    def _prompt(self, name: str, student_id: str) -> Prompt:
        return as_shown(self.for_id(name, self.seed, student_id))
