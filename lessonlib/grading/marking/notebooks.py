"""A notebook's cells, from its own file or from an export as a script or a web page."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lessonlib.grading.marking.exports import page_cells, script_cells
from lessonlib.grading.marking.submission import UnreadableFile
from lessonlib.grading.text import printable, short_digest

MAX_DEPTH = 100
MAX_CELLS = 5000
MAX_CELL_LENGTH = 100_000
MAX_EXPORT_MEGABYTES = 10

PICTURE_LINK = re.compile(r"!\[|<img\b", re.I)


class Cell(NamedTuple):
    """What the grader takes from a cell. Any label may be missing or forged."""

    text: str
    is_code: bool
    grade_id: str = ""
    id: str = ""
    assignment: str = ""
    pictures: int = 0
    as_handed_out: bool = False
    output: str = ""


class Notebook(NamedTuple):
    """The cells, and what the metadata says of the release that this is a copy of."""

    cells: list[Cell]
    stamp: dict[str, Any]


def read_notebook(name: str, data: bytes) -> Notebook:
    """Read a file by its content, whatever it is called and however far it strays from a schema."""
    text = data.decode(
        "utf-16" if data[:2] in (codecs.BOM_LE, codecs.BOM_BE) else "utf-8-sig", "replace"
    )
    start = text.lstrip()[:4]
    if not start:
        raise UnreadableFile("is empty")
    if start == "%PDF":
        raise UnreadableFile("is a PDF, not a notebook")
    if start[0] in "{[":
        content = _read_json(text)
        if not isinstance(cells := _get(content, "cells"), list):
            raise UnreadableFile("is not a Jupyter notebook")
        stamp = _get(content, "metadata", "lessonlib")
        return Notebook(_at_most(map(cell_of, cells)), stamp if isinstance(stamp, dict) else {})
    if "answer" not in text or "\0" in text:
        raise UnreadableFile(
            "is damaged or not a notebook" if ".ipynb" in name else "is not a notebook"
        )
    if len(data) > MAX_EXPORT_MEGABYTES * 10**6:
        raise UnreadableFile(f"is an export of more than {MAX_EXPORT_MEGABYTES} MB")
    export = page_cells if start[0] == "<" else script_cells
    return Notebook(_at_most(map(cell_of, export(text.replace("\r\n", "\n")))), {})


def cell_of(cell: Any) -> Cell:
    """A cell of a notebook's JSON."""
    text, attachments = _text(_get(cell, "source")), _get(cell, "attachments")
    outputs = outputs if isinstance(outputs := _get(cell, "outputs"), list) else []
    return Cell(
        text=text,
        is_code=_get(cell, "cell_type") == "code",
        grade_id=_text(_get(cell, "metadata", "nbgrader", "grade_id")),
        id=_text(_get(cell, "id") or _get(cell, "metadata", "id")),
        assignment=_text(_get(cell, "metadata", "assignment")),
        pictures=max(_links(text), len(attachments) if isinstance(attachments, dict) else 0),
        as_handed_out=_get(cell, "metadata", "handed_out") == short_digest(text),
        output="\n".join(_text(_get(output, "data", "text/plain")) for output in outputs[:3]),
    )


def _read_json(text: str) -> Any:
    too_deep = UnreadableFile(f"is nested more than {MAX_DEPTH} levels deep")
    try:
        content = json.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise UnreadableFile("is cut short, damaged or not a notebook") from None
    level = [content]
    for _ in range(MAX_DEPTH + 1):
        boxes = [box for box in level if isinstance(box, (list, dict))]
        level = [x for box in boxes for x in (box.values() if isinstance(box, dict) else box)]
        if not boxes:
            return content
    raise too_deep


def _at_most(cells: Iterator[Cell]) -> list[Cell]:
    found = [cell for _, cell in zip(range(MAX_CELLS + 1), cells, strict=False)]
    if len(found) > MAX_CELLS:
        raise UnreadableFile(f"has more than {MAX_CELLS:,} cells")
    return found


def _links(text: str) -> int:
    return len(PICTURE_LINK.findall(text)) if "![" in text or "<" in text else 0


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    if isinstance(value, list):
        value = "".join([line for line in value if isinstance(line, str)])
    if not isinstance(value, str):
        return ""
    return within_limit(printable(value)).replace("\r\n", "\n")


def within_limit(text: str) -> str:
    if len(text) > MAX_CELL_LENGTH:
        return f"{text[:MAX_CELL_LENGTH]}\n[Cut here. The rest is in the submitted notebook.]"
    return text
