"""The link to a running notebook: the `%%answer` magic, and results that display themselves."""

import os
import sys
import textwrap
from collections.abc import Callable
from typing import Any

from lessonlib.exercises.cells import HEADING
from lessonlib.exercises.markup import WAITING, panel, paragraph

UNANSWERED = "Not answered yet. Fill in the cell above and run it, then run this one."
VALIDATE_WIDTH = 78  # Validate cuts longer lines short


class Shown:
    """Something to display. nbval compares its text, and nbgrader reads a test's as its points.

    nbgrader gives full marks for any text that is not a number, so a failure must read "0".
    """

    def __init__(self, text: str, html: str):
        self._text, self._html = text, html

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


def note(text: str, colour: str = WAITING, points: float | None = None) -> Shown:
    """One sentence. As a test cell's result, it carries the points that nbgrader should read.

    Validate shows a failed test's error stream, or says "Partial credit" if that is empty.
    """
    if points is not None and points < 1 and is_validating():
        print(textwrap.fill(text, VALIDATE_WIDTH), file=sys.stderr, flush=True)
    plain = text if points is None else repr(float(points))
    return Shown(plain, panel(paragraph(text), colour))


def is_validating() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "validate"


def listen(receive: Callable[[str, str], Shown]) -> None:
    """Send every `%%answer NAME` cell's name and body to `receive`, and show what it returns."""
    shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if not shell:
        return
    from IPython.core.magic import no_var_expand
    from IPython.display import display

    @no_var_expand  # or IPython would evaluate any {braces} in the heading
    def answer(heading: str, body: str) -> None:
        """Your working for one question, as `name = value` lines. It is read, never executed."""
        display(receive(heading.partition("#")[0].strip().casefold(), body))

    shell.register_magic_function(answer, "cell")
    if _heading_first not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_heading_first)


def _heading_first(lines: list[str]) -> list[str]:
    """Move `%%answer` above any comments, since IPython looks for it on the first line only."""
    for at, line in enumerate(lines):
        if heading := HEADING.match(line):
            return [f"%%answer {heading[1]}\n", *lines[:at], *lines[at + 1 :], "\n"]
        if line.partition("#")[0].strip():
            break
    return lines
