"""Write out an answer: the right one, or that of somebody who makes a named mistake."""

from contextlib import suppress
from typing import Any

from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.question import Question


def mistakes_in(question: Question) -> list[Mistake]:
    """The named mistakes that would change the answer to this question."""
    found = [
        mistake
        for step, inputs, truth in question.solved
        for mistake, value in step.wrong_results(inputs)
        if step.error(value, truth) >= 1
    ]
    return list(dict.fromkeys(found))


def answer_text(question: Question, mistake: Mistake | None = None) -> str:
    """The body of an answer cell. A mistake is made wherever it can be, and followed through."""
    width = max(len(step.name) for step, _, _ in question.solved)
    values: dict[str, Any] = {}
    lines = []
    for step, _, truth in question.solved:
        inputs = [values[name] for name in step.uses]
        values[step.name] = truth
        with suppress(ValueError, ArithmeticError):  # a mistake can lead to a dead end
            wrong = dict(step.wrong_results(inputs)) if mistake in step.mistakes else {}
            values[step.name] = wrong[mistake] if mistake in wrong else step.solve(*inputs)
        lines.append(f"{step.name:{width}} = {step.write(values[step.name])}")
    return "\n".join(lines)
