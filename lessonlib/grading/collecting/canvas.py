"""Canvas's download, gradebook export and upload."""

import json
import re

from lessonlib.grading.collecting.roster import Roster, Sender, number_in, squash
from lessonlib.grading.course import CourseError
from lessonlib.grading.text import KERNELSPEC, as_text

# `ruizana_LATE_7_901_name`. Canvas strips `_digits_` from names, so the first such is the ID.
_FILE = re.compile(
    r"(?P<prefix>(?:(?P<late_anon>LATE_)?anon_(?P<anon>[0-9A-Za-z]{5})"
    r"|(?P<name>.*?)(?P<late>_LATE)?_(?P<number>[0-9]{1,20}))"
    r"(?:_(?P<attachment>[0-9]{1,20})|(?=_(?:text|link)\.html$)))_(?P<file>.+)"
)
_COLUMN = re.compile(r"(.*?) *\([0-9]+\)", re.DOTALL)


def read_name(path: str, assignment: str) -> tuple[Sender, str] | None:
    """A user's ID is one person's for good. An anonymous one holds for one assignment."""
    if not (found := _FILE.fullmatch(path.rpartition("/")[2])):
        return None
    if anon := found["anon"]:  # case tells these apart, and not every disk does the same
        student, name = f"anon-{assignment}-{anon.encode().hex()}", f"anon_{anon}"
    else:
        student, name = f"canvas-{found['number']}", found["name"]
    late, attachment = bool(found["late"] or found["late_anon"]), int(found["attachment"] or 0)
    return Sender("Canvas", student, name, found["prefix"], late, attachment), found["file"]


def hand_back(sender: Sender, title: str, page: str) -> tuple[str, str]:
    """Canvas gives a returned file the name of the student's upload, which ends in `.ipynb`.

    So the page goes back inside a notebook, which that name opens.
    """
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


class CanvasRoster(Roster):
    """Canvas imports every cell of a file, blanks too, and leaves alone what the file omits."""

    lms = "Canvas"
    upload_steps = (
        "Grades > Import: upload.csv. Read the preview, then save.",
        "The assignment > Re-Upload Submissions: feedback.zip. Each upload adds a comment.",
    )

    @classmethod
    def has_headings(cls, row: list[str], following: list[str]) -> bool:
        headings = [squash(cell) for cell in row]
        is_named = headings[0] in ("student", "lastname")
        return is_named and "id" in headings[1:3] and "section" in headings

    def read(self, assignment: str, column: str | None) -> None:
        titled = {
            index: found
            for index, heading in enumerate(self.cells[0])
            if (found := _COLUMN.fullmatch(heading.strip()))
        }
        wanted = squash(column or assignment)
        matches = [i for i, it in titled.items() if wanted in (squash(it[0]), squash(it[1]))]
        if titled and len(matches) != 1:
            raise CourseError(
                f"{'More than one' if matches else 'No'} assignment in the roster is called "
                f"{column or assignment!r}. Say which takes the marks with --column: "
                + ", ".join(repr(titled[index][0]) for index in matches or titled)
            )
        self._column = matches[0] if matches else self._column_called(column or assignment)
        for row in range(1, len(self.cells)):
            name = ", ".join(self._under(row, "student", "lastname", "firstname"))
            user = "".join(self._under(row, "id"))
            if squash(name) == "pointspossible":
                self.out_of = number_in(self.cells[row][self._column]) or None
            elif squash(name) == "studenttest" and not self._under(row, "sisuserid"):
                continue  # the account behind Student View
            elif found := re.fullmatch(r"([0-9]+)([.,]0+)?", user):
                ids = self._under(row, "sisuserid", "sisloginid", "integrationid")
                self._add(row, f"canvas-{int(found[1])}", name, ids)
            elif user:
                raise self._bad_id(row, user)

    def _upload_cells(self, cells: list[str]) -> list[str]:
        """Students can choose their own names, and Canvas goes by the IDs that follow."""
        ids, section = self._headings.index("id"), self._headings.index("section")
        return [*map(as_text, cells[:ids]), *cells[ids : section + 1], cells[self._column]]
