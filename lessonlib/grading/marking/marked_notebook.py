"""The notebook that Formgrader shows: the master, with a student's answers and marks put in."""

import json
from html import escape
from typing import Any

from nbformat import NotebookNode

from lessonlib.exercises.cells import split_cell
from lessonlib.exercises.markup import STYLE
from lessonlib.grading.marking.mark import Pages
from lessonlib.grading.marking.record import Record
from lessonlib.grading.releasing.generate import grade_id
from lessonlib.grading.releasing.master import SHOW, Master

# Formgrader sets up its keys, the flag's among them, only if MathJax has come from the network.
OFFLINE = "<script>window.MathJax ??= {Hub: {Startup: {signal: {Interest() {}}}}}</script>"


def marked_notebook(master: Master, record: Record, pages: Pages) -> bytes:
    """The file's content. Its metadata names the outputs that feedback is made from."""
    cells = [_text_cell("summary", _summary(record))]
    for cell in master.cells:
        key = grade_id(cell)
        if key in master.written:
            cells.append(_written(cell, record.texts.get(key, "")))
            if model := master.model_answers[key].strip():
                cells.append(_text_cell(f"model-{cell.id}", f"**Model answer.** {model}"))
        elif cell.cell_type != "code":
            cells.append(cell)
        elif answer := split_cell(cell.source):
            body = record.texts.get(answer[0], "")
            cells.append({**cell, "source": f"%%answer {answer[0]}\n{body}"})
        elif key in pages:
            result = _output(key, "marks", pages, repr(record.points[key]))
            result |= {"output_type": "execute_result", "execution_count": None}
            cells.append({**cell, "outputs": [result, _output(key, "solution", pages)]})
        else:
            shown = [name for name in SHOW.findall(cell.source) if name in pages]
            cells.append({**cell, "outputs": [_output(name, "question", pages) for name in shown]})
    metadata = {
        **master.full.notebooks[master.stem].metadata,
        "lessonlib": {"files": record.files, "master": record.master},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def pages_in(notebook: dict[str, Any]) -> Pages:
    """The HTML that `marked_notebook` put in."""
    pages: Pages = {}
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            about = output["metadata"]
            pages.setdefault(about["question"], {})[about["part"]] = output["data"]["text/html"]
    return pages


def _output(name: str, part: str, pages: Pages, plain: str = "") -> dict[str, Any]:
    data = {"text/html": pages[name][part], "text/plain": plain or part}
    return {
        "output_type": "display_data",
        "data": data,
        "metadata": {"question": name, "part": part},
    }


def _written(cell: NotebookNode, text: str) -> dict[str, Any]:
    """Formgrader passes on any HTML in Markdown, so the words go in as escaped text."""
    if cell.cell_type == "markdown":
        text = (
            f'<pre style="white-space: pre-wrap; margin: 0">{_inert(text or "No response.")}</pre>'
        )
    return {**cell, "source": text}


def _summary(record: Record) -> str:
    """What the marker should know first."""
    parts = [f"<style>{' '.join(STYLE.split())}</style>\n\n{OFFLINE}\n\n"]
    problems = filter(None, [record.unreadable, record.fault, *map(str, record.reasons)])
    for kind, lines in {"warning": [*problems], "info": record.notes}.items():
        if lines:
            text = "<br>".join(map(_inert, lines))
            parts.append(f'<div class="alert alert-{kind} tex2jax_ignore">{text}</div>\n\n')
    if record.reasons:
        parts.append("A new warning flags the work. Unflag it (Ctrl+Shift+F) to accept its marks.")
    return "".join(parts)


def _inert(text: str) -> str:
    """Escaped, and on one line so that Markdown sees a single block of HTML."""
    return "&#10;".join(escape(text).splitlines())


def _text_cell(cell_id: str, source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}
