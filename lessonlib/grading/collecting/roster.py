"""The LMS's list of students: read it, and give it back with the marks filled in."""

import re
from dataclasses import dataclass
from string import digits

from lessonlib.datasets.spreadsheet import read_spreadsheet
from lessonlib.exercises.cells import normalise_id
from lessonlib.grading.collecting.lms import canvas_student, moodle_student
from lessonlib.grading.course import CourseError
from lessonlib.grading.text import as_text, csv_text, mark_text

MAX_BYTES = 50 * 10**6
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")
_PARTICIPANT = re.compile(r"[^\W\d_]\D*?([0-9]+)")  # "Participant 7", "Teilnehmer/in7"
_CANVAS_COLUMN = re.compile(r"(.*?) *\([0-9]+\)", re.DOTALL)
_STATUS_HEADINGS = {"status", "statut", "estado", "estat", "stato", "статус"}


@dataclass(frozen=True)
class RosterRow:
    """One student's row."""

    row: int
    student: str  # their folder in submitted/, if their work comes from the same LMS
    name: str
    ids: frozenset[str]  # what else they go by: student number, login, e-mail address
    mark: str  # what the roster already holds
    lms_status: str = ""

    @property
    def excused(self) -> bool:
        return self.mark.casefold() in ("ex", "excused")


class Roster:
    """A Canvas gradebook export, a Moodle grading worksheet in any language, or a list of IDs."""

    def __init__(self, data: bytes, assignment: str, column: str | None = None) -> None:
        if len(data) > MAX_BYTES:
            raise CourseError(f"The roster is over {MAX_BYTES // 10**6} MB. Is it the right file?")
        try:
            table = read_spreadsheet(data)
        except ValueError as error:
            raise CourseError(f"The roster cannot be read. {error}") from error
        filled = [(n, row) for n, row in zip(table.lines, table.rows, strict=True) if _width(row)]
        # A title typed above the headings would make the LMS refuse the roster.
        while len(filled) > 1 and not _is_heading(filled[0][1], filled[1][1]):
            del filled[0]
        if len(filled) < 2:
            raise CourseError(
                "The roster has no students under headings that are known. Give Canvas's "
                "gradebook export, Moodle's grading worksheet, or a CSV with a column `id`."
            )
        self._lines = [line for line, _ in filled]
        self.rows = [row + [""] * (len(filled[0][1]) - len(row)) for _, row in filled]
        for line, row in filled:
            if _width(row[len(filled[0][1]) :]):
                raise CourseError(
                    f"Line {line} of the roster has more cells than there are headings."
                )
        self._headings = [_squash(cell) for cell in self.rows[0]]
        self._bom = table.encoding == "utf-8-sig"
        self.out_of: float | None = None  # the LMS's maximum, where the roster gives one
        self.entries: list[RosterRow] = []
        self.column_is_new = False
        if _is_canvas(self._headings):
            self.lms = "Canvas"
            self._read_canvas(assignment, column)
        elif _is_moodle(*self.rows[:2]):
            self.lms = "Moodle"
            self._read_moodle(assignment)
        elif any(_squash(cell) == "pointspossible" for row in self.rows[:4] for cell in row):
            raise CourseError("The roster's columns have been moved. Export it from Canvas again.")
        else:
            self.lms = ""
            self._read_list(column or assignment)
        self._refuse_repeats()

    @property
    def heading(self) -> str:
        """The heading of the column that takes the marks."""
        return self.rows[0][self._column]

    def _cells(self, row: int, *headings: str) -> list[str]:
        """A row's cells under these headings, leaving out what is absent or empty."""
        cells = (self.rows[row][self._headings.index(h)] for h in headings if h in self._headings)
        return [cell.strip() for cell in cells if cell.strip()]

    def _add(self, row: int, student: str, name: str, ids: list[str], status: str = "") -> None:
        ids = ids + [address.partition("@")[0] for address in ids]
        if any(re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", text) for text in ids):
            ids = []  # Excel has rounded their number away, so we cannot say what is not theirs
        known = frozenset(filter(None, map(normalise_id, ids)))
        mark = self.rows[row][self._column].strip()
        self.entries.append(RosterRow(row, student, name, known, mark, status))

    def _column_called(self, heading: str) -> int:
        """The column with this heading, added at the end if there is none."""
        if _squash(heading) not in self._headings:
            width, self.column_is_new = len(self._headings), True
            for number, row in enumerate(self.rows):
                row.insert(width, "" if number else heading)
            self._headings.append(_squash(heading))
        return self._headings.index(_squash(heading))

    def _read_canvas(self, assignment: str, column: str | None) -> None:
        titled = {
            index: found
            for index, heading in enumerate(self.rows[0])
            if (found := _CANVAS_COLUMN.fullmatch(heading.strip()))
        }
        wanted = _squash(column or assignment)
        matches = [i for i, it in titled.items() if wanted in (_squash(it[0]), _squash(it[1]))]
        if titled and len(matches) != 1:
            raise CourseError(
                f"{'More than one' if matches else 'No'} assignment in the roster is called "
                f"{column or assignment!r}. Say which takes the marks with --column: "
                + ", ".join(repr(titled[index][0]) for index in matches or titled)
            )
        self._column = matches[0] if matches else self._column_called(column or assignment)
        for row in range(1, len(self.rows)):
            name = ", ".join(self._cells(row, "student", "lastname", "firstname"))
            user = "".join(self._cells(row, "id"))
            if _squash(name) == "pointspossible":
                self.out_of = _number(self.rows[row][self._column]) or None
            elif found := re.fullmatch(r"([0-9]+)([.,]0+)?", user):
                ids = self._cells(row, "sisuserid", "sisloginid", "integrationid")
                self._add(row, canvas_student(str(int(found[1]))), name, ids)
            elif user:
                raise self._bad_id(row, user)

    def _read_moodle(self, assignment: str) -> None:
        """Headings follow the site's language, but the columns keep their order."""
        students = {}
        for row, cells in enumerate(self.rows[1:], start=1):
            if found := _PARTICIPANT.fullmatch(cells[0].strip()):
                students[row] = moodle_student(found[1], assignment)
            elif _width(cells) > 2:  # anything narrower is a note typed below the table
                raise self._bad_id(row, cells[0])
        columns = [{self.rows[r][i].strip() for r in students} for i in range(len(self._headings))]
        # Grade (numbers or nothing), Maximum grade (one number), Grade can be changed (words).
        grades = [
            index
            for index in range(1, len(columns) - 2)
            if all(cell in ("", "-") or _number(cell) is not None for cell in columns[index])
            and len(maxima := set(map(_number, columns[index + 1]))) == 1
            and all(maxima)
            and all(_number(cell) is None for cell in columns[index + 2])
        ]
        if not grades:
            raise CourseError(
                "The Moodle worksheet needs numbers or blanks under Grade, and one number all the "
                "way down Maximum grade. With the grade type set to Point, download it again."
            )
        self._column = grades[-1]
        self.out_of = _number(min(columns[self._column + 1]))
        status = [i for i, heading in enumerate(self._headings) if heading in _STATUS_HEADINGS]
        about = min([*status, self._column])  # the name, then whatever identity fields are shown
        for row, student in students.items():
            cells = [cell.strip() for cell in self.rows[row]]
            name, *details = cells[1:about] or cells[:1]
            ids = [cell for cell in details if cell and " " not in cell]
            self._add(row, student, name, ids, cells[status[0]] if status else "")

    def _read_list(self, heading: str) -> None:
        self._column = self._column_called(heading)
        for row in range(1, len(self.rows)):
            if ids := self._cells(row, "id", "studentid"):
                name = " ".join(self._cells(row, "name", "firstname", "lastname"))
                self._add(row, ids[0], name, ids + self._cells(row, "login", "username", "email"))

    def _bad_id(self, row: int, text: str) -> CourseError:
        return CourseError(
            f"Line {self._lines[row]} of the roster has {text!r} where {self.lms}'s number for "
            "the student belongs. Download the roster again and use it as it is."
        )

    def _refuse_repeats(self) -> None:
        first: dict[str, RosterRow] = {}
        for entry in self.entries:
            if (earlier := first.setdefault(entry.student, entry)) is not entry:
                lines = f"{self._lines[earlier.row]} and {self._lines[entry.row]}"
                raise CourseError(f"Lines {lines} of the roster are one student. Delete one.")

    def filled_in(self, marks: dict[int, float | None], out_of: float) -> bytes:
        """The roster with marks, by row, on the LMS's scale. None empties a cell.

        It is UTF-8 with commas and decimal points, which both systems read in every language.
        """
        rows = [[_defused(cell) for cell in row] for row in self.rows]
        scale = self.out_of / out_of if self.out_of and out_of else 1
        for row, mark in marks.items():
            rows[row][self._column] = "" if mark is None else mark_text(mark * scale)
        return csv_text(rows).encode("utf-8-sig" if self._bom else "utf-8")


def _defused(cell: str) -> str:
    """A cell that no spreadsheet runs. Numbers, Moodle's "-" and "- good work" stay as they are."""
    harmless = _NUMBER.fullmatch(cell.strip()) or re.fullmatch(r"-|- [^(|!=]*", cell)
    return cell if harmless else as_text(cell)


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def _squash(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _width(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_canvas(headings: list[str]) -> bool:
    return (
        headings[0] in ("student", "lastname") and "id" in headings[1:3] and "section" in headings
    )


def _is_moodle(heading: list[str], first: list[str]) -> bool:
    """In German the first heading is "ID", as in a plain list, where "s123" is no participant."""
    numbered = [bool(_PARTICIPANT.fullmatch(row[0].strip())) for row in (heading, first)]
    if _width(heading) < 5 or numbered != [False, True]:
        return False
    return _squash(heading[0]) not in ("id", "studentid") or len(first[0].rstrip(digits)) > 5


def _is_heading(row: list[str], following: list[str]) -> bool:
    return _is_moodle(row, following) or not {"id", "studentid"}.isdisjoint(map(_squash, row))
