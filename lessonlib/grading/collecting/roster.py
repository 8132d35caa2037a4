"""A list of students, and the upload that gives their marks back. Each LMS has a subclass."""

import re
from dataclasses import dataclass
from typing import ClassVar

from lessonlib.exercises.cells import normalise_id
from lessonlib.grading.course import CourseError
from lessonlib.grading.text import as_text, csv_text, mark_text


@dataclass(frozen=True)
class Sender:
    """Who handed a file in, as far as its name in the zip tells."""

    lms: str  # "Canvas" or "Moodle"
    student: str  # the folder in submitted/, and the ID in nbgrader's gradebook
    name: str
    prefix: str  # how the LMS began the file's name
    late: bool = False
    attachment: int = 0  # Canvas numbers its uploads in order


@dataclass(frozen=True)
class RosterRow:
    """One student's row."""

    index: int
    student: str  # their folder in submitted/, if their work comes from the same LMS
    name: str
    ids: frozenset[str]  # what else they go by: student number, login, e-mail address
    mark: str  # what the roster already holds
    lms_status: str = ""

    @property
    def state(self) -> str:
        """The start of a status such as "Draft (not submitted) - 5 secs late"."""
        return self.lms_status.partition(" - ")[0].strip(" -")

    @property
    def says_late(self) -> bool:
        return bool(
            re.search(r" - .*\b(late|zu spät|de retraso|después|retard)\b", self.lms_status)
        )

    @property
    def excused(self) -> bool:
        return self.mark.casefold() in ("ex", "excused")


class Roster:
    """A plain list with a column `id`. `cells` has the headings first, and `lines` their places."""

    lms: ClassVar[str] = ""
    upload_steps: ClassVar[tuple[str, ...]] = ()

    def __init__(self, cells: list[list[str]], lines: list[int], encoding: str = "utf-8") -> None:
        self.cells, self._lines, self._encoding = cells, lines, encoding
        self._headings = [squash(cell) for cell in cells[0]]
        self.rows: list[RosterRow] = []
        self.out_of: float | None = None  # the LMS's maximum, where the roster gives one
        self.column_is_new = False

    @classmethod
    def has_headings(cls, row: list[str], following: list[str]) -> bool:
        return not {"id", "studentid"}.isdisjoint(map(squash, row))

    def read(self, assignment: str, column: str | None) -> None:
        """Find the column for the marks, and each student's row."""
        if any(squash(cell) == "pointspossible" for row in self.cells[:4] for cell in row):
            raise CourseError("The roster's columns have been moved. Export it from Canvas again.")
        self._column = self._column_called(column or assignment)
        for row in range(1, len(self.cells)):
            if ids := self._under(row, "id", "studentid"):
                name = " ".join(self._under(row, "name", "firstname", "lastname"))
                self._add(row, ids[0], name, ids + self._under(row, "login", "username", "email"))

    def check_senders(self, senders: list[Sender]) -> None:
        """Refuse a download whose numbers are not this roster's."""

    def says_submitted(self, row: RosterRow) -> bool | None:
        """Whether the LMS counts this student's work as handed in, if it says."""
        return None

    @property
    def heading(self) -> str:
        """The heading of the column that takes the marks."""
        return self.cells[0][self._column]

    def scaled(self, mark: float, out_of: float) -> str:
        """A mark on the LMS's scale."""
        return mark_text(mark * self.out_of / out_of if self.out_of and out_of else mark)

    def upload(self, marks: dict[int, float], out_of: float) -> bytes:
        """The headings and the rows that have a mark, which is given by the row's index.

        It is UTF-8 with commas and decimal points, which both systems read in every language.
        """
        table = [self._upload_cells(self.cells[0])]
        for index, mark in sorted(marks.items()):
            cells = list(self.cells[index])
            cells[self._column] = self.scaled(mark, out_of)
            table.append(self._upload_cells(cells))
        return csv_text(table).encode(self._encoding)

    def _upload_cells(self, cells: list[str]) -> list[str]:
        return [cell if number_in(cell) is not None else as_text(cell) for cell in cells]

    def _under(self, row: int, *headings: str) -> list[str]:
        """A row's cells under these headings, leaving out what is absent or empty."""
        cells = (self.cells[row][self._headings.index(h)] for h in headings if h in self._headings)
        return [cell.strip() for cell in cells if cell.strip()]

    def _add(self, row: int, student: str, name: str, ids: list[str], status: str = "") -> None:
        ids = ids + [address.partition("@")[0] for address in ids]
        if any(re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", text) for text in ids):
            ids = []  # Excel has rounded their number away, so we cannot say what is not theirs
        known = frozenset(filter(None, map(normalise_id, ids)))
        mark = self.cells[row][self._column].strip()
        self.rows.append(RosterRow(row, student, name, known, mark, status))

    def _column_called(self, heading: str) -> int:
        """The column with this heading, added at the end if there is none."""
        if squash(heading) not in self._headings:
            width, self.column_is_new = len(self._headings), True
            for number, row in enumerate(self.cells):
                row.insert(width, "" if number else heading)
            self._headings.append(squash(heading))
        return self._headings.index(squash(heading))

    def _bad_id(self, row: int, text: str) -> CourseError:
        return CourseError(
            f"Line {self._lines[row]} of the roster has {text!r} where {self.lms}'s number for "
            "the student belongs. Download the roster again and use it as it is."
        )

    def refuse_repeats(self) -> None:
        first: dict[str, RosterRow] = {}
        for row in self.rows:
            if (earlier := first.setdefault(row.student, row)) is not row:
                lines = f"{self._lines[earlier.index]} and {self._lines[row.index]}"
                raise CourseError(f"Lines {lines} of the roster are one student. Delete one.")


def number_in(cell: str) -> float | None:
    """A mark as an LMS writes it in any language.

    >>> [number_in(cell) for cell in ("7.5", "7,5", "1,000.00", "1.000,00", "1 000,00", "-")]
    [7.5, 7.5, 1000.0, 1000.0, 1000.0, None]
    """
    text = re.sub(r"(?<=\d)[.,'\s](?=\d{3}([.,'\s]\d{3})*[.,]\d\d?$)", "", cell.strip())
    return (
        float(text.replace(",", ".")) if re.fullmatch(r"[+-]?[0-9]+([.,][0-9]+)?", text) else None
    )


def squash(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def width(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
