"""An assignment as its notebook sees it: each student's own numbers, and no verdicts."""

from pathlib import Path
from typing import Any

from lessonlib.exercises import markup, render
from lessonlib.exercises.cells import SAMPLE_ID, declared_id, is_filled
from lessonlib.exercises.notebook import UNANSWERED, Shown, listen, note
from lessonlib.exercises.reading import Answer, read_answer
from lessonlib.exercises.variants import Recipe, variant

NO_ID = "Enter your student ID in the %%answer student cell and run it. Then run this cell again."
UNCHECKED = "This has not checked whether your answers are correct."


class Assignment:
    """The questions of one assignment. A master has no seed; its release has the course's."""

    def __init__(self, name: str, seed: str | None = None):
        self.name, self.seed = name, seed
        self._folder = Path.cwd()
        self._recipes: dict[str, Recipe] = {}
        self._answers: dict[str, str] = {}
        self._student: str | None = None
        listen(self._receive)

    @property
    def names(self) -> list[str]:
        return list(self._recipes)

    def add(self, name: str, kind: str, **options: Any) -> None:
        """Add a question. `kind` is a built-in type's name, or "file.py:Class" for your own."""
        if name in (*self._recipes, "student") or not name or name != "".join(name.lower().split()):
            raise ValueError(f"Rename question {name!r}: use one new word, in lower case.")
        self._recipes[name] = Recipe(kind, options, self._folder)

    def show(self, name: str) -> Shown:
        """A question, with the numbers for the ID that was entered."""
        if self._student is None:
            return note(NO_ID)
        question = variant(self.name, name, self._recipe(name), self.seed, self._student)
        whose = f"Numbers for ID {self._student}."
        text = f"{whose}\n{render.question_text(question)}"
        return Shown(text, render.question_html(question, whose))

    def check(self, name: str) -> Shown:
        """Whether every line of an answer is there and can be read. It does not mark them."""
        if self._student is None:
            return note(NO_ID, points=0)
        unread = [r.name for r in self._read(name).readings if not r.values]
        if not is_filled(self._answers.get(name, "")):
            return note(UNANSWERED, points=0)
        if unread:
            return note(f"Blank or unreadable: {', '.join(unread)}. {UNCHECKED}", markup.BAD, 0)
        return note(f"Every line is readable and complete. {UNCHECKED}")

    def _recipe(self, name: str) -> Recipe:
        if name not in self._recipes:
            raise KeyError(f"There is no question {name!r}. Choose from {', '.join(self.names)}.")
        return self._recipes[name]

    def _read(self, name: str) -> Answer:
        question = variant(self.name, name, self._recipe(name), self.seed, self._student or "")
        return read_answer(question.forms(), self._answers.get(name, ""))

    def _receive(self, name: str, body: str) -> Shown:
        if name == "student":
            return self._identify(declared_id(body))
        if name not in self._recipes:
            return note(f"This assignment has no question '{name}', so this cell is ignored.")
        self._answers[name] = body
        if self._student is None:
            return note(NO_ID)
        if not is_filled(body):
            return note("Type your working after each =, and run this cell.")
        answer = self._read(name)
        return Shown(markup.reading_text(answer), markup.reading_html(answer))

    def _identify(self, student: str | None) -> Shown:
        self._student = None
        if student is None:
            return note("Type your student ID after id =, and run this cell.")
        if self.seed is None and student != SAMPLE_ID:
            return note(f"This is the master copy, which knows only id = {SAMPLE_ID}.", markup.BAD)
        self._student = student
        if student == SAMPLE_ID and self.seed is not None:
            return note("This is the sample ID. Work handed in must use your own.", markup.BAD)
        return note(
            f"Your ID was read as {student}. Check it: your numbers follow from it, "
            "and your work is marked on them. Now choose Run ▸ Run All Cells."
        )
