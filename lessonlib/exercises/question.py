"""What every question type provides, and how a fair variant of one is drawn."""

from collections.abc import Mapping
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

    @cached_property
    def solved(self) -> list[tuple[Step, list[Any], Any]]:
        """Each step, with its true inputs and its true value."""
        known: dict[str, Any] = {}
        solved = []
        for step in self.steps():
            if step.name in known:
                raise KeyError(f"Two steps are called {step.name!r}. Rename a row or column.")
            inputs = [known[name] for name in step.uses]
            known[step.name] = step.solve(*inputs)
            solved.append((step, inputs, known[step.name]))
        return solved


def lowest(scores: Mapping[str, float], count: int = 1) -> tuple[str, ...]:
    """The names with the lowest scores, lowest first. A tie at the cut is Unsuitable."""
    ranked = sorted(scores, key=lambda name: round(scores[name], 9))
    if len(ranked) > count and abs(scores[ranked[count - 1]] - scores[ranked[count]]) < 1e-9:
        raise Unsuitable(f"{ranked[count - 1]} and {ranked[count]} tie.")
    return tuple(ranked[:count])


def highest(scores: Mapping[str, float], count: int = 1) -> tuple[str, ...]:
    return lowest({name: -score for name, score in scores.items()}, count)


def near_tie(question: Question) -> bool:
    """Whether a choice rests on two numbers that rounding could confuse."""
    steps = {step.name: (step, truth) for step, _, truth in question.solved}
    for choice, _ in steps.values():
        scores = [steps[name] for name in choice.uses if type(steps[name][0]) is Number]
        pairs = combinations(scores, 2) if isinstance(choice, Choice) else []
        if any(step.error(a, b) < 3 for (step, a), (_, b) in pairs):
            return True
    return False


def hides_a_mistake(question: Question) -> bool:
    """Whether a named mistake gives a right answer, or nearly."""
    return any(
        step.error(value, truth) < 2
        for step, inputs, truth in question.solved
        for _, value in step.wrong_results(inputs)
    )


def fair_variant(kind: type[Question], dice: Dice, **options: Any) -> Question:
    """Draw until nothing nearly ties and no mistake can hide.

    An instructor's own table may offer no such numbers. The best draw that has a definite answer
    then serves, since the marker tries the right answer before any mistake.
    """
    spare: dict[bool, Question] = {}  # by whether it has a near tie
    reason = None
    for attempt in range(MAX_DRAWS):
        if spare and attempt >= FUSSY_DRAWS:
            break
        try:
            question = kind.draw(dice, **options)
            close = near_tie(question)
        except Unsuitable as error:
            reason = error
            continue
        if not close and not hides_a_mistake(question):
            return question
        spare.setdefault(close, question)
    if not spare:
        raise ValueError(f"{kind.__name__} found no usable numbers in {MAX_DRAWS} draws. {reason}")
    return spare[min(spare)]
