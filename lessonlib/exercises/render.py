"""Questions, readings, marks and solutions as HTML that needs no script, font or network.

Styles are inline, because JupyterLab drops style sheets from a notebook it does not yet trust.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from lessonlib.exercises.marking import Marks, StepMark, Verdict
from lessonlib.exercises.question import Question
from lessonlib.exercises.reading import Answer, Reading
from lessonlib.exercises.steps import Choice, Number, Step
from lessonlib.exercises.table import Table
from lessonlib.working import short

STYLE = """
.lessonlib table { border-collapse: collapse; margin: .5em 0; }
.lessonlib th { border-bottom: 1px solid #999; }
.lessonlib tbody tr:nth-child(odd) { background: rgba(128, 128, 128, .1); }
"""
GOOD, BAD, WAITING = "#009e73", "#d55e00", "#888888"
CELL = "text-align:left;padding:.25em .7em"
MAX_NOTES = 10
ROWS_IN_A_BLOCK = 10


def panel(inside: str, colour: str = "#0072b2") -> str:
    return (
        f'<div class="lessonlib tex2jax_ignore mathjax_ignore" style="'
        f"border-left:4px solid {colour};padding:.1em 1em;margin:.3em 0;"
        f'max-width:62em;font-size:14px">{inside}</div>'
    )


def paragraph(text: str) -> str:
    return f'<p style="margin:.6em 0">{escape(text)}</p>'


def fold(summary: str, inside: str) -> str:
    return (
        f'<details style="margin:.5em 0"><summary style="cursor:pointer;display:list-item">'
        f"<b>{summary}</b></summary>{inside}</details>"
    )


def question_html(question: Question, *lead: str) -> str:
    parts = [paragraph(p) if isinstance(p, str) else _data(p) for p in [*lead, *question.prompt()]]
    rows = [(_name(s), escape(s.asks), escape(s.form())) for s, _, _ in question.solved]
    return panel("".join(parts) + _grid(["Line", "Give", "Form"], rows))


def question_text(question: Question) -> str:
    parts = [p if isinstance(p, str) else _data_text(p) for p in question.prompt()]
    return "\n".join(parts + [f"{s.name}: {s.asks} ({s.form()})" for s, _, _ in question.solved])


def reading_html(answer: Answer) -> str:
    """How each line was read, with no word on whether it is right."""
    rows = [
        (_name(r.step), _code(r.typed), _read_as(r) or _flag("!", BAD) + escape(r.problem))
        for r in answer.readings
    ]
    table = _grid(["Line", "You typed", "Read as"], rows)
    return panel(table + _notes(answer.notes), WAITING if answer.complete else BAD)


def marks_html(marks: Marks, more: str = "") -> str:
    rows = [
        (_name(m.step), _code(m.reading.typed), _read_as(m.reading), _sign(m) + escape(m.message))
        for m in marks.steps
    ]
    table = _grid(["Line", "You typed", "Read as", "Mark"], rows)
    return panel(table + _notes(marks.notes) + more, GOOD if marks.fraction == 1 else BAD)


def hints_html(steps: Iterable[Step]) -> str:
    return _grid(["Line", "Hint"], [(_name(step), escape(step.hint)) for step in steps])


def solution_html(question: Question) -> str:
    rows = [
        (_name(step), _working(step, inputs, truth), f"<b>{escape(step.write(truth))}</b>")
        for step, inputs, truth in question.solved
    ]
    return panel(_grid(["Line", "Working", "Answer"], rows), WAITING)


def _working(step: Step, inputs: Sequence[Any], truth: Any) -> str:
    if isinstance(step, Choice):
        shown = [f"{name} = {_text(value)}" for name, value in zip(step.uses, inputs, strict=True)]
        return f"{escape(step.hint)}<br>{escape('; '.join(shown))}"
    parts = truth if isinstance(truth, tuple) else [truth]
    if not all(getattr(part, "working", "") for part in parts):
        return escape(step.hint)
    return "<br>".join(escape(f"{part.working} = {short(part)}") for part in parts)


def _sign(marked: StepMark) -> str:
    if marked.earned:
        return _flag("✓", GOOD)
    return _flag("○", WAITING) if marked.verdict is Verdict.BLANK else _flag("✗", BAD)


def _flag(symbol: str, colour: str) -> str:
    return f'<b style="color:{colour}">{symbol}</b> '


def _read_as(reading: Reading) -> str:
    def written(value: Any) -> str:
        if not isinstance(reading.step, Number):
            return reading.step.write(value)
        return ", ".join(f"{n:.8g}" for n in (value if isinstance(value, tuple) else [value]))

    return escape(" or ".join(map(written, reading.values)))


def _notes(notes: Sequence[str]) -> str:
    more = [f"And {len(notes) - MAX_NOTES} more such lines."] * (len(notes) > MAX_NOTES)
    return "".join(map(paragraph, [*notes[:MAX_NOTES], *more]))


def _name(step: Step) -> str:
    return f'<code style="white-space:nowrap">{escape(step.name)}</code>'


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>" if text else ""


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_text, value))
    return value if isinstance(value, str) else short(value)


def _data(table: Table) -> str:
    """A table of data. A long one is set in two blocks side by side, to stay on the screen."""
    rows = [
        [
            f'<b style="white-space:pre;font-family:monospace">{escape(name)}</b>',
            *(escape(_text(values[at])) for values in table.columns.values()),
        ]
        for at, name in enumerate(table.names)
    ]
    half = (len(rows) + 1) // 2
    blocks = [rows[:half], rows[half:]] if len(rows) > ROWS_IN_A_BLOCK else [rows]
    return "".join(
        f'<div style="display:inline-block;vertical-align:top;margin-right:2em">'
        f"{_grid(['', *table.columns], block)}</div>"
        for block in blocks
    )


def _data_text(table: Table) -> str:
    columns = {"row": table.names, **table.columns}
    return "\n".join(f"  {name}: {', '.join(map(_text, v))}" for name, v in columns.items())


def _grid(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table from plain headings, and cells that are HTML already."""

    def line(tag: str, cells: Iterable[str]) -> str:
        return "".join(f'<{tag} style="{CELL}">{cell}</{tag}>' for cell in cells)

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return (
        '<table style="margin:.5em 0;font-size:13px;table-layout:auto;overflow-wrap:break-word">'
        f"<thead><tr>{line('th', map(escape, headings))}</tr></thead><tbody>{body}</tbody></table>"
    )
