"""A student's folder in submitted/, read as data. Nothing in it is run or changed."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from lessonlib.grading.text import printable, short_digest

MAX_MEGABYTES = 64
MAX_DEPTH = 100
MAX_CELLS = 5000
MAX_NOTEBOOKS = 20
MAX_FOLDER_DEPTH = 20
MAX_CELL_LENGTH = 100_000

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # written by nbgrader's exchange
REFUSAL = "refused.txt"  # written by an importer, in place of a file that it would not take
RECEIVED = "received.txt"  # when the exchange really got work whose timestamp says earlier
BOOKKEEPING = (*RECEIPTS, REFUSAL, RECEIVED)
LITTER = {"__MACOSX", "__pycache__", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "desktop.ini"}
_NOT_WORK = {"feedback", RECEIVED, *RECEIPTS, *LITTER}


class UnreadableFile(Exception):
    """A file that cannot be marked. The message completes a sentence that starts with its name."""


class Cell(NamedTuple):
    """What the grader takes from a cell. Any label may be missing or forged."""

    text: str
    is_code: bool
    grade_id: str
    id: str
    assignment: str
    has_picture: bool
    as_handed_out: bool


class Notebook(NamedTuple):
    """The cells, and what this copy says of its seed and of each question's numbers."""

    cells: list[Cell]
    seed: Any
    numbers: dict[str, str]


def files_in(folder: Path) -> list[Path]:
    """The files that the student handed in, without links, checkpoints and other litter."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_WORK]
        if len(Path(parent).relative_to(folder).parts) >= MAX_FOLDER_DEPTH:
            folders.clear()
        found += [Path(parent, name) for name in names if name[0] != "." and name not in _NOT_WORK]
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def fingerprint(folder: Path) -> str:
    """A digest that changes when the student hands in something different."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        digest.update(os.fsencode(path.relative_to(folder).as_posix()))
        if os.access(path, os.R_OK):
            with path.open("rb") as file:
                digest.update(file.read(MAX_MEGABYTES * 10**6))
    return digest.hexdigest()


def receipts(folder: Path) -> dict[str, bytes]:
    """The exchange's files, which must travel with the work for feedback to be handed back."""
    paths = [folder / name for name in RECEIPTS]
    return {p.name: p.read_bytes()[:1000] for p in paths if p.is_file() and not p.is_symlink()}


def may_be_notebook(path: Path) -> bool:
    """Browsers and editors add endings of their own.

    >>> [may_be_notebook(Path(name)) for name in ("a.IPYNB", "a.ipynb.txt", "a.json", "a.py")]
    [True, True, True, False]
    """
    return ".ipynb" in path.name.lower() or path.suffix.lower() == ".json"


def read_notebook(path: Path) -> Notebook:
    """The cells of a notebook, however far it strays from the format's schema."""
    content = _read_json(path)
    cells = _get(content, "cells")
    if not isinstance(cells, list):
        raise UnreadableFile("is not a Jupyter notebook")
    if len(cells) > MAX_CELLS:
        raise UnreadableFile(f"has more than {MAX_CELLS:,} cells")
    stamp = _get(content, "metadata", "lessonlib")
    numbers = _get(stamp, "numbers") if isinstance(_get(stamp, "numbers"), dict) else {}
    return Notebook([*map(_cell, cells)], _get(stamp, "seed"), numbers)


def _read_json(path: Path) -> Any:
    too_deep = UnreadableFile(f"is nested more than {MAX_DEPTH} levels deep")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise UnreadableFile(f"is larger than {MAX_MEGABYTES} MB")
    try:
        data = path.read_bytes()
        content = json.loads(data)
    except PermissionError:
        raise UnreadableFile("may not be read by this account") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        if not data.strip():
            raise UnreadableFile("is empty") from None
        if data.startswith(b"%PDF"):
            raise UnreadableFile("is a PDF, not a notebook") from None
        raise UnreadableFile("is cut short, damaged or not a notebook") from None
    level = [content]
    for _ in range(MAX_DEPTH + 1):
        boxes = [box for box in level if isinstance(box, list | dict)]
        level = [x for box in boxes for x in (box.values() if isinstance(box, dict) else box)]
        if not boxes:
            return content
    raise too_deep


def _cell(cell: Any) -> Cell:
    text = _text(_get(cell, "source")).replace("\r\n", "\n")
    return Cell(
        text=text,
        as_handed_out=_get(cell, "metadata", "handed_out") == short_digest(text),
        is_code=_get(cell, "cell_type") == "code",
        grade_id=_text(_get(cell, "metadata", "nbgrader", "grade_id")),
        id=_text(_get(cell, "id") or _get(cell, "metadata", "id")),
        assignment=_text(_get(cell, "metadata", "assignment")),
        has_picture=bool(_get(cell, "attachments")),
    )


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return within_limit(printable("".join(line for line in lines if isinstance(line, str))))


def within_limit(text: str) -> str:
    if len(text) > MAX_CELL_LENGTH:
        return f"{text[:MAX_CELL_LENGTH]}\n[Cut here. The rest is in the submitted notebook.]"
    return text
