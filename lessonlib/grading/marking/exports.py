"""Turn a notebook's export, as a script or a web page, back into cells of a notebook's JSON."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from html.parser import HTMLParser
from typing import Any

from lessonlib.exercises.cells import HEADING

MAX_MAGIC_LENGTH = 100_000
# What Jupyter, Colab, VS Code and Jupytext write at the top of a script, and between its cells.
SCRIPT_HEADER = re.compile(
    r'\A(#.*(python|coding).*\n)*(# ---\n(#.*\n){1,40}?# ---\n|""".*\n\nAutomatically [^"]*""")?'
)
CELL_MARKER = re.compile(r"^# (In\[[ \d*]*\]:|%%( .*)?|Commented out IPython magic .*)$", re.M)
CELL_MAGIC = re.compile(r"get_ipython\(\)\.run_cell_magic(\(.*\))")
# What each <div> holds in nbconvert's lab and classic pages, by its class.
PARTS = {
    "cell": {"jp-Cell", "cell"},
    "code": {"jp-InputArea-editor", "input_area"},
    "markdown": {"jp-MarkdownOutput", "text_cell_render"},
    "output": {"jp-OutputArea-output", "output_subarea"},
}
LINE_TAGS = {"p", "li", "tr", "br", "h1", "h2", "h3", "h4"}


def script_cells(script: str) -> Iterator[dict[str, Any]]:
    """Each paragraph counts as a cell, because no exporter marks where all the cells end."""
    script, in_string = SCRIPT_HEADER.sub("", script[:2000]) + script[2000:], False
    for block in re.split(r"\n\n+", CELL_MARKER.sub("\n", script)):
        text = block.strip("\n")
        is_code = not (in_string or text.startswith('"""'))
        in_string ^= text.count('"""') % 2 == 1
        if not is_code:
            text = text.removeprefix('"""').removesuffix('"""')
        elif magic := CELL_MAGIC.fullmatch(text[:MAX_MAGIC_LENGTH]):
            with warnings.catch_warnings(action="ignore"), suppress(Exception):  # stays as it is
                text = "%%{} {}\n{}".format(*ast.literal_eval(magic[1]))
        elif all(line.startswith("#") for line in text.split("\n")):
            text = re.sub(r"(?m)^#[ !]?", "", text)
            is_code = bool(HEADING.match(text))
        if text.strip():
            yield {"cell_type": "code" if is_code else "markdown", "source": text}


def page_cells(html: str) -> Iterator[dict[str, Any]]:
    page = _Page()
    with suppress(AssertionError):  # how the parser gives up on a damaged declaration
        page.feed(html)
    for cell in page.cells:
        yield cell | {"source": "".join(cell["source"]).strip()}


class _Page(HTMLParser):
    """Collects the text of each cell in one pass, however the tags are nested."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: list[dict[str, Any]] = []
        self._open: list[list[str]] = [[]]  # for each open <div>, the list that takes its text

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        about = dict(attrs)
        if tag == "div":
            self._open.append(
                self._target((about.get("class") or "").split(), about.get("id") or "")
            )
        elif tag == "img" and self.cells:
            pictures = self.cells[-1]["attachments"]
            pictures[len(pictures)] = ""

    def _target(self, classes: list[str], label: str) -> list[str]:
        part = next((part for part, names in PARTS.items() if names.intersection(classes)), "")
        if part == "cell":
            label = label.removeprefix("cell-id=")
            self.cells.append({"id": label, "source": [], "outputs": [], "attachments": {}})
            return []
        if not (part and self.cells):
            return self._open[-1]
        if part == "output":
            text: list[str] = []
            self.cells[-1]["outputs"].append({"data": {"text/plain": text}})
            return text
        self.cells[-1]["cell_type"] = part
        return self.cells[-1]["source"]

    def handle_endtag(self, tag: str) -> None:
        if tag == "div" and len(self._open) > 1:
            self._open.pop()
        elif tag in LINE_TAGS or tag in ("td", "th"):
            self._open[-1].append("\n" if tag in LINE_TAGS else " ")

    def handle_data(self, data: str) -> None:
        self._open[-1].append(data)
