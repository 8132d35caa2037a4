"""An assignment as a student's notebook sees it: prompts and answer forms, and no verdicts.

This file and the reader that it imports are copied into every hand-out. So they need only the
standard library, and must import nothing that can draw, solve or mark a question.
"""

import hashlib
import sys
from typing import Any

from lessonlib.exercises.cells import SAMPLE_ID, declared_id, is_filled
from lessonlib.exercises.forms import Form
from lessonlib.exercises.markup import BAD, prompt_html, prompt_text, reading_html, reading_text
from lessonlib.exercises.notebook import UNANSWERED, Shown, is_validating, listen, note
from lessonlib.exercises.reading import read_answer

Prompt = list[Any]  # a question as it is shown: its paragraphs and tables, and then its forms
Pools = dict[str, list[Prompt]]  # every variant of each question

NO_ID = "Enter your student ID in the %%answer student cell and run it. Then run this cell again."
NOT_YOUR_ID = "This is the sample ID. Work handed in must use your own."
UNCHECKED = "This has not checked whether your answers are correct."
VALIDATED = (
    "Validate checks only that every line is filled in and can be read. "
    "Your answers have NOT been checked for correctness."
)


def variant_index(assignment: str, question: str, student_id: str, size: int) -> int:
    """Which variant an ID gets. Hand-outs carry a copy of this, so it must never change."""
    digest = hashlib.sha256(f"{assignment}\n{question}\n{student_id}".encode("utf-8", "replace"))
    return int(digest.hexdigest(), 16) % size


class Handout:
    """Shows each ID its own variants, and says how its answers are read."""

    is_master = False

    def __init__(self, name: str, pools: Pools):
        self.name, self._pools = name, pools
        self.answers: dict[str, str] = {}
        self.student_id: str | None = None
        listen(self._receive)
        if is_validating() and not self.is_master:
            # A pass gets nbgrader's own fixed words. Only the terminal can be told more.
            print(VALIDATED, file=sys.__stdout__, flush=True)

    @property
    def names(self) -> list[str]:
        return list(self._pools)

    def show(self, name: str) -> Shown:
        """A question, with the numbers for the ID that was entered."""
        if self.student_id is None:
            return note(NO_ID)
        prompt, forms = self._prompt(self._known(name), self.student_id)
        prompt = [f"Numbers for ID {self.student_id}.", *prompt]
        return Shown(prompt_text(prompt, forms), prompt_html(prompt, forms))

    def check(self, name: str) -> Shown:
        """Whether every line of an answer is there and can be read. It does not mark them."""
        if self.student_id is None:
            return note(NO_ID, points=0)
        if self.student_id == SAMPLE_ID and not self.is_master:
            return note(NOT_YOUR_ID, BAD, points=0)
        readings = read_answer(self._forms(name), self.answers.get(name, "")).readings
        if not is_filled(self.answers.get(name, "")):
            return note(UNANSWERED, points=0)
        blank = [r.name for r in readings if not r.typed]
        faults = [f"Blank: {', '.join(blank)}."] * bool(blank)
        faults += [f"{r.name}: {r.problem}" for r in readings if r.typed and not r.values]
        if faults:
            return note(" ".join([*faults, UNCHECKED]), BAD, points=0)
        return note(f"Every line is readable and complete. {UNCHECKED}")

    def _prompt(self, name: str, student_id: str) -> Prompt:
        pool = self._pools[name]
        return pool[variant_index(self.name, name, student_id, len(pool))]

    def _forms(self, name: str) -> list[Form]:
        return self._prompt(self._known(name), self.student_id or "")[1]

    def _known(self, name: str) -> str:
        if name not in self.names:
            raise KeyError(f"There is no question {name!r}. Choose from {', '.join(self.names)}.")
        return name

    def _receive(self, name: str, body: str) -> Shown:
        if name == "student":
            return self._identify(declared_id(body))
        if name not in self.names:
            return note(f"This assignment has no question '{name}', so this cell is ignored.")
        self.answers[name] = body
        if self.student_id is None:
            return note(NO_ID)
        if not is_filled(body):
            return note("Type your working after each =, and run this cell.")
        answer = read_answer(self._forms(name), body)
        return Shown(reading_text(answer), reading_html(answer))

    def _identify(self, student_id: str | None) -> Shown:
        self.student_id = None
        if student_id is None:
            return note("Type your student ID after id =, and run this cell.")
        if self.is_master and student_id != SAMPLE_ID:
            return note(f"This is the master copy, which knows only id = {SAMPLE_ID}.", BAD)
        self.student_id = student_id
        if student_id == SAMPLE_ID and not self.is_master:
            return note(NOT_YOUR_ID, BAD)
        return note(
            f"Your ID was read as {student_id}. Check it: your numbers follow from it, "
            "and your work is marked on them. Now choose Run ▸ Run All Cells."
        )
