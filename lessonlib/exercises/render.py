"""Questions, marks and solutions as HTML."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from lessonlib.exercises import markup
from lessonlib.exercises.markup import BAD, GOOD, WAITING, flag, grid, name_html, panel
from lessonlib.exercises.question import Question
from lessonlib.exercises.steps import Choice, Step
from lessonlib.exercises.table import as_text
from lessonlib.exercises.verdicts import Marks, StepMark, Verdict
from lessonlib.working import short


def question_html(question: Question, *lead: str) -> str:
    return markup.prompt_html([*lead, *question.prompt_data()], question.forms())


def question_text(question: Question) -> str:
    return markup.prompt_text(question.prompt_data(), question.forms())


def marks_html(marks: Marks, more: str = "") -> str:
    rows = [(*markup.reading_cells(m.reading), _sign(m) + escape(m.message)) for m in marks.steps]
    table = grid(["Line", "You typed", "Read as", "Mark"], rows)
    colour = GOOD if marks.fraction == 1 else BAD
    return panel(table + markup.notes_html(marks.notes) + more, colour)


def hints_html(steps: Iterable[Step]) -> str:
    return grid(["Line", "Hint"], [(name_html(step.name), escape(step.hint)) for step in steps])


def solution_html(question: Question) -> str:
    rows = [
        (name_html(step.name), _working(step, inputs, truth), f"<b>{escape(step.write(truth))}</b>")
        for step, inputs, truth in question.solved
    ]
    return panel(grid(["Line", "Working", "Answer"], rows), WAITING)


def _working(step: Step, inputs: Sequence[Any], truth: Any) -> str:
    if isinstance(step, Choice):
        shown = [
            f"{name} = {as_text(value)}" for name, value in zip(step.uses, inputs, strict=True)
        ]
        return f"{escape(step.hint)}<br>{escape('; '.join(shown))}"
    parts = truth if isinstance(truth, tuple) else [truth]
    if not all(getattr(part, "working", "") for part in parts):
        return escape(step.hint)
    return "<br>".join(escape(f"{part.working} = {short(part)}") for part in parts)


def _sign(marked: StepMark) -> str:
    if marked.earned:
        return flag("✓", GOOD)
    return flag("○", WAITING) if marked.verdict is Verdict.BLANK else flag("✗", BAD)
