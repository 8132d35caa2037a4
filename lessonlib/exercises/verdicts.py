"""The result of marking: a verdict on each line, and the points that they add up to."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.question import Slip
from lessonlib.exercises.reading import Reading
from lessonlib.exercises.steps import Number, Numbers, Step, items


class Verdict(Enum):
    """From best to worst. The first two earn the step's mark."""

    RIGHT = "Right."
    CARRIED = "This follows rightly from your earlier slip, so it keeps its mark."
    MISTAKE = "This is a known mistake."
    TOO_COARSE = "Close, but too coarse."
    UNFOUNDED = "This follows from your earlier lines, but earns nothing:"
    WRONG = "Not right."
    UNREADABLE = "This cannot be read."
    BLANK = "Not answered."


@dataclass
class StepMark:
    """`value` is what the student gave, and `unrounded` the exact number that it stands for.

    `due` is what follows from their earlier lines. `detail` ends the message.
    """

    step: Step
    reading: Reading
    truth: Any
    value: Any = None
    verdict: Verdict = Verdict.WRONG
    unrounded: Any = None
    due: Any = None
    mistake: Mistake | None = None
    detail: str = ""

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def earned(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.CARRIED)

    @property
    def slips(self) -> list[Slip]:
        """Each of the line's values that is not the one due."""
        if not isinstance(step := self.step, Number):
            return [Slip(self.name, "", self.value, self.due)]
        pairs = zip(getattr(step, "labels", [""]), items(self.value), items(self.due), strict=True)
        return [Slip(self.name, label, a, b) for label, a, b in pairs if step.differ(a, b)]

    @property
    def message(self) -> str:
        if self.verdict is Verdict.WRONG and isinstance(self.step, Numbers):
            wrong = [slip.label for slip in self.slips]
            if len(wrong) < len(self.truth):
                return f"Partly right. Check: {', '.join(wrong)}."
        start = self.mistake.message if self.mistake else self.reading.problem or self.verdict.value
        return f"{start} {self.detail}".strip()

    def name_as(self, mistake: Mistake, detail: str = "") -> None:
        self.verdict, self.mistake, self.detail = Verdict.MISTAKE, mistake, detail


@dataclass(frozen=True)
class Marks:
    """A marked answer. Every step is worth the same. `strays` is as the reader found it."""

    steps: list[StepMark]
    notes: list[str]
    strays: list[str]

    @property
    def fraction(self) -> float:
        return sum(step.earned for step in self.steps) / len(self.steps)

    def points(self, out_of: float) -> float:
        """The points earned, to two decimals."""
        return float(
            out_of if self.fraction == 1 else min(round(self.fraction * out_of, 2), out_of)
        )
