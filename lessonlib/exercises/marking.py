"""Mark an answer step by step, naming mistakes and carrying slips forward."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import chain, islice, product
from typing import Any

from lessonlib.exercises.mistakes import Mistake, slide_versions
from lessonlib.exercises.question import Question
from lessonlib.exercises.reading import Reading, read_answer
from lessonlib.exercises.steps import Numbers, Step, Unsuitable


class Verdict(Enum):
    """From best to worst. The first two earn the step's mark."""

    RIGHT = "Right."
    CARRIED = "This follows rightly from your earlier slip, so it keeps its mark."
    MISTAKE = "This is a known mistake."
    TOO_COARSE = "Close, but too coarse."
    UNFOUNDED = "This follows from your earlier values, but too many are wrong for it to count."
    WRONG = "Not right."
    UNREADABLE = "This cannot be read."
    BLANK = "Not answered."


@dataclass(frozen=True)
class StepMark:
    """`value` is what the student gave, and `unrounded` the exact number that it stands for."""

    step: Step
    reading: Reading
    verdict: Verdict
    truth: Any
    value: Any = None
    unrounded: Any = None
    mistake: Mistake | None = None

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def earned(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.CARRIED)

    @property
    def message(self) -> str:
        if self.verdict is Verdict.TOO_COARSE:
            return f"{self.verdict.value} Give {self.step.form().rpartition('; ')[2]}."
        if self.verdict is Verdict.WRONG and isinstance(self.step, Numbers):
            errors = zip(self.step.labels, self.step.errors(self.value, self.truth), strict=True)
            wrong = [label for label, error in errors if error >= 1]
            if len(wrong) < len(self.truth):
                return f"Partly right. Check: {', '.join(wrong)}."
        return self.mistake.message if self.mistake else self.reading.problem or self.verdict.value


@dataclass(frozen=True)
class Marks:
    """A marked answer. Every step is worth the same."""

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


def mark(question: Question, body: str) -> Marks:
    """Mark the text of an answer cell. Of two readings of a line, the better counts."""
    answer = read_answer(question.forms(), body)
    marked: dict[str, StepMark] = {}
    for reading, (step, _, truth) in zip(answer.readings, question.solved, strict=True):
        unread = StepMark(
            step, reading, Verdict.UNREADABLE if reading.typed else Verdict.BLANK, truth
        )
        judged = [_judge(step, reading, value, truth, marked) for value in reading.values]
        marked[step.name] = min([*judged, unread], key=lambda m: list(Verdict).index(m.verdict))
    return Marks(list(marked.values()), answer.notes, answer.strays)


def _judge(
    step: Step, reading: Reading, value: Any, truth: Any, earlier: dict[str, StepMark]
) -> StepMark:
    def marked(verdict: Verdict, unrounded: Any = None, mistake: Mistake | None = None) -> StepMark:
        return StepMark(step, reading, verdict, truth, value, unrounded, mistake)

    if step.error(value, truth) < 1:
        return marked(Verdict.RIGHT, truth)

    def matching(wrong: Iterable[tuple[Mistake, Any]]) -> tuple[Any, Any]:
        matches = [pair for pair in wrong if step.error(value, pair[1]) < 1]
        return min(matches, key=lambda pair: step.error(value, pair[1]), default=(None, None))

    used = [earlier[name] for name in step.uses]
    mistake, result = matching(step.wrong_results([m.truth for m in used]) + slide_versions(truth))
    if not mistake and step.roughly(value, truth, [m.truth for m in used]):
        return marked(Verdict.RIGHT, truth)

    own = _on_own_values(lambda inputs: (step.solve(*inputs), inputs), used)
    close = (
        r
        for r, inputs in own
        if step.error(value, r) < 1 or (not mistake and step.roughly(value, r, inputs))
    )
    if (follows := next(close, None)) is not None:
        if all(m.verdict is Verdict.RIGHT for m in used if m.value is not None):
            return marked(Verdict.RIGHT, follows)
        if _rests_on_slips(step, earlier):
            return marked(Verdict.CARRIED, follows)
        if not mistake:
            return marked(Verdict.UNFOUNDED)
    if not mistake:
        mistake, result = matching(chain.from_iterable(_on_own_values(step.wrong_results, used)))

    if step.too_coarse(value, truth) and not (mistake and _is_deliberate(step, reading, value)):
        return marked(Verdict.TOO_COARSE, truth)
    return marked(Verdict.MISTAKE, result, mistake) if mistake else marked(Verdict.WRONG)


def _is_deliberate(step: Step, reading: Reading, value: Any) -> bool:
    """Whether a short value is more than a rounding: it is ½, whole, a sum, or given in full."""
    in_full = rf"^\d+$|[-+*/(]|[.,]\d{{{getattr(step, 'decimals', 0)}}}"
    return value == 0.5 or re.search(in_full, reading.typed) is not None


def _on_own_values(work: Callable[[Sequence[Any]], Any], used: list[StepMark]) -> Iterator[Any]:
    """Redo some work on the student's values: as typed, as on the calculator, or a mix."""
    choices = [
        list(dict.fromkeys(v for v in (m.value, m.unrounded) if v is not None)) or [m.truth]
        for m in used
    ]
    mixes = [*islice(product(*choices), 16), [choice[-1] for choice in choices]]
    for inputs in dict.fromkeys(map(tuple, mixes)) if used else ():
        with suppress(ValueError, ArithmeticError):  # no rows, or a negative under a root
            try:
                yield work(inputs)
            except Unsuitable:  # the student's own values tie, so either way of breaking it follows
                for at, nudge in product(range(len(inputs)), (-1e-6, 1e-6)):
                    with suppress(Unsuitable, TypeError):
                        yield work([*inputs[:at], inputs[at] + nudge, *inputs[at + 1 :]])


def _rests_on_slips(step: Step, earlier: dict[str, StepMark]) -> bool:
    """Whether the values behind a step are an honest attempt at this student's question.

    They must be more than half right, counting named mistakes as right, and none may look
    invented. A lone slip passes if it was made from sound values, and is otherwise judged against
    all the work so far.
    """
    names = set(step.uses)
    for name in reversed(earlier):
        if name in names:
            names.update(earlier[name].step.uses)
    behind = [earlier[name] for name in names]
    if any(map(_looks_invented, behind)):
        return False
    slips = [m for m in behind if m.verdict in (Verdict.WRONG, Verdict.UNFOUNDED)]
    if not slips or (len(slips) == 1 and _has_sound_inputs(slips[0].step, earlier)):
        return True
    pool = earlier.values() if len(slips) == 1 else behind
    shares = [_share_right(m) for m in pool if m.verdict is not Verdict.CARRIED]
    return round(sum(shares), 9) > len(shares) / 2


def _has_sound_inputs(step: Step, earlier: dict[str, StepMark]) -> bool:
    return bool(step.uses) and all(earlier[name].earned for name in step.uses)


def _share_right(marked: StepMark) -> float:
    if marked.verdict in (Verdict.RIGHT, Verdict.MISTAKE, Verdict.TOO_COARSE):
        return 1
    return 0 if marked.value is None else marked.step.share_right(marked.value, marked.truth)


def _looks_invented(marked: StepMark) -> bool:
    """A wrong value that makes the later steps trivial: 0, ½ or 1, or a pure or even node."""
    value = marked.value
    if marked.earned or value is None:
        return False
    if isinstance(value, tuple):
        emptied = any(given == 0 != true for given, true in zip(value, marked.truth, strict=True))
        return _share_right(marked) <= 0.5 and (emptied or len(set(value)) == 1)
    return value == 0 or (value in (0.5, 1) and _share_right(marked) == 0)
