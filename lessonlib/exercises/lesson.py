"""Questions in a lesson, where every answer is checked at once."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import count
from typing import Any

from lessonlib.exercises import markup, render
from lessonlib.exercises.cells import is_filled
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import fair_variant
from lessonlib.exercises.marking import mark
from lessonlib.exercises.notebook import UNANSWERED, Shown, listen, note
from lessonlib.exercises.question import Question
from lessonlib.exercises.solutions import answer_text

TRIALS = 200


class Lesson:
    """A lesson's questions, and the student's latest answer to each."""

    def __init__(self) -> None:
        self._questions: dict[str, Question] = {}
        self._answers: dict[str, str] = {}
        self._draws = count()
        listen(self._receive)

    def ask(self, name: str, question: Question) -> Shown:
        """Show a question, to be answered in an `%%answer NAME` cell."""
        self._questions[name.casefold()] = question
        return Shown(render.question_text(question), render.question_html(question))

    def practice(self, kind: type[Question], name: str = "practice", **options: Any) -> Shown:
        """Ask a question of this type, with new numbers each time the cell is run."""
        self._answers.pop(name, None)
        dice = Dice("practice", kind.__name__, str(next(self._draws)))
        return self.ask(name, fair_variant(kind, dice, **options))

    def check(self, name: str) -> Shown:
        """The score for a question, out of 1. Validate passes only if every step is right."""
        marks = mark(self._question(name), self._answers.get(name.casefold(), ""))
        right, total = sum(step.earned for step in marks.steps), len(marks.steps)
        if not is_filled(self._answers.get(name.casefold(), "")):
            return note(UNANSWERED, points=0)
        colour = markup.GOOD if right == total else markup.BAD
        unread = [step.name for step in marks.steps if not step.reading.values]
        more = f" Blank or unreadable: {', '.join(unread)}." * bool(unread)
        return note(f"{right} of {total} steps right.{more}", colour, points=marks.points(1))

    def hint(self, name: str) -> Shown:
        steps = [step for step, _, _ in self._question(name).solved]
        text = "\n".join(f"{step.name}: {step.hint}" for step in steps)
        return Shown(text, markup.panel(render.hints_html(steps), markup.WAITING))

    def solution(self, name: str) -> Shown:
        question = self._question(name)
        return Shown(answer_text(question), render.solution_html(question))

    def compare(
        self,
        mine: Callable[..., Any],
        reference: Callable[..., Any],
        inputs: Callable[[Dice], Sequence[Any]],
    ) -> Shown:
        """Try a student's function against the library's, on arguments made by `inputs`."""
        dice = Dice("compare")
        for trial in range(TRIALS):
            arguments = inputs(dice)
            call = f"{mine.__name__}({', '.join(map(repr, arguments))})"
            try:
                given = mine(*deepcopy(arguments))
            except NotImplementedError:
                given = None
            except Exception as error:  # the student's bug should not stop Run All
                return note(f"{call} raised {type(error).__name__}: {error}", markup.BAD, 0)
            if trial == 0 and (given is None or given is ...):
                return note(f"{mine.__name__} returns nothing yet. Use return.", points=0)
            wanted = reference(*arguments)
            if not _same(given, wanted):
                return note(f"{call} gives {given}, but the library gives {wanted}.", markup.BAD, 0)
        return note(f"It agrees with the library on {TRIALS} random inputs.", markup.GOOD, 1)

    def _question(self, name: str) -> Question:
        if name.casefold() not in self._questions:
            raise KeyError(f"No question {name!r} has been asked. Run the cell that asks it.")
        return self._questions[name.casefold()]

    def _receive(self, name: str, body: str) -> Shown:
        if name not in self._questions:
            return note(
                f"No question '{name}' has been asked. Run the cell that asks it.", markup.BAD
            )
        self._answers[name] = body
        question = self._questions[name]
        marks = mark(question, body)
        missed = [step.step for step in marks.steps if not step.earned]
        if not is_filled(body):  # stored in the lesson, so it must not hold the solution
            text = "Type your working after each =, and run this cell. Arithmetic will do."
            stuck = markup.paragraph(f'Still stuck? Run lesson.solution("{name}") in a new cell.')
            hints = markup.fold("Hint", render.hints_html(missed) + stuck)
            return Shown(text, markup.panel(markup.paragraph(text) + hints, markup.WAITING))
        more = markup.fold("Worked solution", render.solution_html(question))
        if missed:
            more = markup.fold("Hint", render.hints_html(missed) + more)
        text = "\n".join([f"{step.name}: {step.message}" for step in marks.steps] + marks.notes)
        return Shown(text, render.marks_html(marks, more))


def _same(given: Any, wanted: Any) -> bool:
    import numpy as np

    try:
        if np.asarray(wanted).dtype.kind not in "iuf":
            return np.array_equal(given, wanted)
        return np.shape(given) == np.shape(wanted) and np.allclose(given, wanted, 1e-7, 1e-9)
    except (TypeError, ValueError):
        return False
