"""How Canvas and Moodle name the files in a download, and the names they want back."""

import json
import re
from dataclasses import dataclass

from lessonlib.grading.text import KERNELSPEC

# `Ana Ruiz_7_assignsubmission_file`, then `/name`, `_/name` or `_name`.
_MOODLE = re.compile(
    r"(?:^|/)(?P<prefix>(?P<name>[^/]*?)_(?P<number>[0-9]{1,20})_assignsubmission_[a-z]+)"
    r"(?:_?/|_)(?P<file>.+)"
)
# `ruizana_LATE_7_901_name`. Canvas strips `_digits_` from names, so the first such is the ID.
_CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<late_anon>LATE_)?anon_(?P<anon>[0-9A-Za-z]{5})"
    r"|(?P<name>.*?)(?P<late>_LATE)?_(?P<number>[0-9]{1,20}))"
    r"(?:_(?P<attachment>[0-9]{1,20})|(?=_(?:text|link)\.html$)))_(?P<file>.+)"
)


@dataclass(frozen=True)
class Sender:
    """Who handed a file in, as far as its name in the zip tells."""

    lms: str  # "Canvas" or "Moodle"
    student: str  # the folder in submitted/, and the ID in nbgrader's gradebook
    name: str
    prefix: str  # how the LMS began the file's name
    late: bool = False
    attachment: int = 0  # Canvas numbers its uploads in order


def canvas_student(user_id: str) -> str:
    """Canvas's user ID is one person's for good."""
    return f"canvas-{user_id}"


def moodle_student(participant: str, assignment: str) -> str:
    """Moodle's participant number holds for one assignment; in the next it is someone else."""
    return f"moodle-{assignment}-{participant}"


def read_names(paths: list[str], assignment: str) -> dict[str, tuple[Sender, str]]:
    """For each of a zip's entries that has one: its sender, and their own name for the file.

    >>> [(sender, file)] = read_names(["ruizana_LATE_7_901_my_hw_2_1.ipynb"], "hw1").values()
    >>> sender.student, sender.late, file
    ('canvas-7', True, 'my_hw_2_1.ipynb')
    """
    # The whole zip decides, for a student may call a file anything.
    from_moodle = 2 * sum(bool(_MOODLE.search(path)) for path in paths) >= len(paths)
    read = _read_moodle if from_moodle else _read_canvas
    return {path: found for path in paths if (found := read(path, assignment))}


def _read_moodle(path: str, assignment: str) -> tuple[Sender, str] | None:
    if not (found := _MOODLE.search(path)):
        return None
    student = moodle_student(found["number"], assignment)
    return Sender("Moodle", student, found["name"], found["prefix"]), found["file"]


def _read_canvas(path: str, assignment: str) -> tuple[Sender, str] | None:
    if not (found := _CANVAS.fullmatch(path.rpartition("/")[2])):
        return None
    if anon := found["anon"]:  # case tells these apart, and not every disk does the same
        student, name = f"anon-{assignment}-{anon.encode().hex()}", f"anon_{anon}"
    else:
        student, name = canvas_student(found["number"]), found["name"]
    late, attachment = bool(found["late"] or found["late_anon"]), int(found["attachment"] or 0)
    return Sender("Canvas", student, name, found["prefix"], late, attachment), found["file"]


def hand_back(sender: Sender, title: str, page: str) -> tuple[str, str]:
    """The name and text of the entry in feedback.zip that takes a feedback page to its student.

    Canvas gives a returned file the name of the student's upload, which ends in `.ipynb`. So the
    page goes to Canvas inside a notebook, which that name opens.
    """
    if sender.lms == "Moodle":
        return f"{sender.prefix}_{title}.html", page
    start = re.search("<body[^>]*>", page)
    body = page[start.end() if start else 0 :].partition("</body>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {
        "cell_type": "code",
        "source": "# Your feedback is below. Do not run this cell, which would clear it.",
        "metadata": {"editable": False},
        "execution_count": None,
        "outputs": [output],
    }
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": KERNELSPEC}}
    return f"{sender.prefix}_{title}.ipynb", json.dumps(notebook | {"cells": [cell]})
