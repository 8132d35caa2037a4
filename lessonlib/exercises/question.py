"""What every question type provides."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

from lessonlib.exercises.dice import Dice
from lessonlib.exercises.forms import Form
from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.steps import Choice, Step, Unsuitable
from lessonlib.exercises.table import Table


class Slip(NamedTuple):
    """A wrong value on a line. In a list, `label` says which item it is."""

    line: str
    label: str
    given: Any
    due: Any


class Question:
    """A prompt and the steps of its answer. `draw` makes one with fresh numbers."""

    exposes: ClassVar[Collection[Mistake]] = ()  # a draw in which one of these hides is rejected

    def prompt(self) -> list[str | Table]:
        """The paragraphs and tables that the student reads."""
        raise NotImplementedError

    def steps(self) -> list[Step]:
        """The lines of the answer, each after those that it uses."""
        raise NotImplementedError

    @classmethod
    def draw(cls, dice: Dice, *args: Any, **options: Any) -> Self:
        raise NotImplementedError(f"{cls.__name__} needs a draw() method to make fresh numbers.")

    def misread(self, slips: Sequence[Slip]) -> int:
        """The fewest misread cells that explain these slips, where one cell may spoil several."""
        return len(slips)

    def prompt_data(self) -> list[Any]:
        """The prompt as plain data, for `markup`."""
        return [part if isinstance(part, str) else part.as_rows() for part in self.prompt()]

    def forms(self) -> list[Form]:
        """What the reader needs to know of each step, as plain data."""
        return list(self._forms)

    @cached_property
    def _forms(self) -> list[Form]:
        return [step.as_form() for step, _, _ in self.solved]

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


def best_of(
    name: str, asks: str, scores: Mapping[str, str], best: Any, backwards: Mistake, **details: Any
) -> Choice:
    """A choice of the `lowest` or `highest` option. `scores` names the step that scores each."""

    def choose(order: Any, *found: float) -> str:
        return order(dict(zip(scores, found, strict=True)))[0]

    worst = highest if best is lowest else lowest
    details["mistakes"] = details.get("mistakes", {}) | {backwards: partial(choose, worst)}
    return Choice(
        name, asks, partial(choose, best), uses=[*scores.values()], options=[*scores], **details
    )
