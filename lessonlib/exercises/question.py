"""What every question type provides, and how a fair variant of one is drawn."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any, Self

from lessonlib.exercises.dice import Dice
from lessonlib.exercises.steps import Choice, Number, Step, Unsuitable
from lessonlib.exercises.table import Table

FUSSY_DRAWS = 400
MAX_DRAWS = 4000


class Question:
    """A prompt and the steps of its answer. `draw` makes one with fresh numbers."""

    def prompt(self) -> list[str | Table]:
        """The paragraphs and tables that the student reads."""
        raise NotImplementedError

    def steps(self) -> list[Step]:
        """The lines of the answer, each after those that it uses."""
        raise NotImplementedError

    @classmethod
    def draw(cls, dice: Dice, *args: Any, **options: Any) -> Self:
        raise NotImplementedError(f"{cls.__name__} needs a draw() method to make fresh numbers.")

    def solving(self) -> Iterator[tuple[Step, list[Any], Any]]:
        """Each step in turn, with its true inputs and its true value."""
        known: dict[str, Any] = {}
        for step in self.steps():
            if step.name in known:
                raise KeyError(f"Two steps are called {step.name!r}. Rename a row or column.")
            inputs = [known[name] for name in step.uses]
            known[step.name] = step.solve(*inputs)
            yield step, inputs, known[step.name]

    @cached_property
    def solved(self) -> list[tuple[Step, list[Any], Any]]:
        return list(self.solving())


def lowest(scores: Mapping[str, float], count: int = 1) -> tuple[str, ...]:
    """The names with the lowest scores, lowest first. A tie at the cut is Unsuitable."""
    ranked = sorted(scores, key=lambda name: round(scores[name], 9))
    if len(ranked) > count and abs(scores[ranked[count - 1]] - scores[ranked[count]]) < 1e-9:
        raise Unsuitable(f"{ranked[count - 1]} and {ranked[count]} tie.")
    return tuple(ranked[:count])


def highest(scores: Mapping[str, float], count: int = 1) -> tuple[str, ...]:
    return lowest({name: -score for name, score in scores.items()}, count)


def flaw(question: Question) -> str | None:
    """Why a right answer to this question could be confused with a wrong one, if it could."""
    solved: dict[str, tuple[Step, Any]] = {}
    for step, inputs, truth in question.solving():
        solved[step.name] = step, truth
        for mistake, value in step.wrong_results(inputs):
            if step.error(value, truth) < 2:
                return f"the mistake '{mistake.title}' gives the right {step.name}"
        if isinstance(step, Choice):
            scores = [solved[name] for name in step.uses if type(solved[name][0]) is Number]
            for (one, a), (other, b) in combinations(scores, 2):
                if one.error(a, b) < 3:
                    return f"{one.name} and {other.name} nearly tie"
    return None


def fair_variant(kind: type[Question], dice: Dice, **options: Any) -> Question:
    """Draw until the numbers have no flaw.

    An instructor's own table may offer no such numbers. The first draw that has a definite
    answer then serves, since the marker tries the right answer before any mistake.
    """
    second_best, reason = None, None
    for attempt in range(MAX_DRAWS):
        if second_best and attempt >= FUSSY_DRAWS:
            return second_best
        try:
            question = kind.draw(dice, **options)
            if flaw(question) is None:
                return question
            if second_best is None and question.solved:
                second_best = question
        except Unsuitable as error:
            reason = error
    raise ValueError(
        f"{kind.__name__} found no usable numbers in {MAX_DRAWS} draws. Last: {reason}"
    )
