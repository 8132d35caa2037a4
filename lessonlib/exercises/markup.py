"""Prompts and readings as HTML that needs no script, font or network, and as plain text.

Styles are inline, because JupyterLab drops style sheets from a notebook it does not yet trust.
A prompt is a list of paragraphs and tables. A table is a list of rows of text, headings first.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from lessonlib.exercises.forms import Form
from lessonlib.exercises.reading import Answer, Reading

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


def prompt_html(prompt: Sequence[Any], forms: Sequence[Form]) -> str:
    parts = [paragraph(part) if isinstance(part, str) else _table_html(*part) for part in prompt]
    rows = [(name_html(f["name"]), escape(f["asks"]), escape(f["wanted"])) for f in forms]
    return panel("".join(parts) + grid(["Line", "Give", "Form"], rows))


def prompt_text(prompt: Sequence[Any], forms: Sequence[Form]) -> str:
    parts = [part if isinstance(part, str) else _table_text(*part) for part in prompt]
    return "\n".join(parts + [f"{f['name']}: {f['asks']} ({f['wanted']})" for f in forms])


def reading_html(answer: Answer) -> str:
    """How each line was read, with no word on whether it is right."""
    rows = [
        (name, typed, read or flag("!", BAD) + escape(reading.problem))
        for reading in answer.readings
        for name, typed, read in [reading_cells(reading)]
    ]
    table = grid(["Line", "You typed", "Read as"], rows)
    return panel(table + notes_html(answer.notes), WAITING if answer.complete else BAD)


def reading_text(answer: Answer) -> str:
    lines = [f"{r.name}: {r.problem or r.values}" for r in answer.readings]
    return "\n".join(lines + answer.notes)


def reading_cells(reading: Reading) -> tuple[str, str, str]:
    """A line's name, what was typed, and what that was read as."""
    typed = f"<code>{escape(reading.typed)}</code>".replace("\n", "<br>") if reading.typed else ""
    return name_html(reading.name), typed, escape(_read_as(reading))


def _read_as(reading: Reading) -> str:
    lists = [value if isinstance(value, tuple) else [value] for value in reading.values]
    return " or ".join(
        ", ".join(item if isinstance(item, str) else f"{item:.8g}" for item in items)
        for items in lists
    )


def flag(symbol: str, colour: str) -> str:
    return f'<b style="color:{colour}">{symbol}</b> '


def name_html(name: str) -> str:
    return f'<code style="white-space:nowrap">{escape(name)}</code>'


def notes_html(notes: Sequence[str]) -> str:
    more = [f"And {len(notes) - MAX_NOTES} more such lines."] * (len(notes) > MAX_NOTES)
    return "".join(map(paragraph, [*notes[:MAX_NOTES], *more]))


def _table_html(headings: Sequence[str], *rows: Sequence[str]) -> str:
    """A long table is set in two blocks side by side, to stay on the screen."""
    bold = '<b style="white-space:pre;font-family:monospace">{}</b>'
    cells = [[bold.format(escape(name)), *map(escape, values)] for name, *values in rows]
    half = (len(rows) + 1) // 2
    blocks = [cells[:half], cells[half:]] if len(rows) > ROWS_IN_A_BLOCK else [cells]
    return "".join(
        f'<div style="display:inline-block;vertical-align:top;margin-right:2em">'
        f"{grid(headings, block)}</div>"
        for block in blocks
    )


def _table_text(*rows: Sequence[str]) -> str:
    columns = zip(*rows, strict=True)
    return "\n".join(f"  {name or 'row'}: {', '.join(values)}" for name, *values in columns)


def grid(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table from plain headings, and cells that are HTML already."""

    def line(tag: str, cells: Iterable[str]) -> str:
        return "".join(f'<{tag} style="{CELL}">{cell}</{tag}>' for cell in cells)

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return (
        '<table style="margin:.5em 0;font-size:13px;table-layout:auto;overflow-wrap:break-word">'
        f"<thead><tr>{line('th', map(escape, headings))}</tr></thead><tbody>{body}</tbody></table>"
    )
