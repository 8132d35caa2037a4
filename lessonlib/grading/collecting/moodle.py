"""Moodle's download, grading worksheet and upload, in any language."""

import re
from collections import Counter
from string import digits

from lessonlib.grading.collecting.roster import Roster, RosterRow, Sender, number_in, squash, width
from lessonlib.grading.course import CourseError

FILE = re.compile(
    r"(?:^|/)(?P<prefix>(?P<name>[^/]*?)_(?P<number>[0-9]{1,20})_assignsubmission_[a-z]+)"
    r"(?:_?/|_)(?P<file>.+)"
)
_PARTICIPANT = re.compile(r"[^\W\d_]\D*?([0-9]+)")  # "Participant 7", "Teilnehmer/in7"
_TIME = re.compile(r"-|.*\d\d.*\d ?[:.h時] ?\d\d.*")
_STATUS_HEADINGS = {"status", "statut", "estado", "estat", "stato", "статус"}
_GROUP_HEADINGS = {"group", "gruppe", "groupe", "grupo", "grup", "gruppo", "groep", "группа"}
_GROUPS = "Group submissions are not supported: a group's number is some other student's."


def read_name(path: str, assignment: str) -> tuple[Sender, str] | None:
    """A participant's number holds for one assignment. In the next it is somebody else's."""
    if not (found := FILE.search(path)):
        return None
    student = f"moodle-{assignment}-{found['number']}"
    return Sender("Moodle", student, found["name"], found["prefix"]), found["file"]


def hand_back(sender: Sender, title: str, page: str) -> tuple[str, str]:
    return f"{sender.prefix}_{title}.html", page


class MoodleRoster(Roster):
    """Headings follow the site's language, but the columns keep their order."""

    lms = "Moodle"
    upload_steps = (
        'Upload grading worksheet: upload.csv. Tick "Allow updating records that have been '
        'modified more recently", or Moodle may skip rows.',
        "Only then, Upload multiple feedback files in a zip: feedback.zip.",
    )

    @classmethod
    def has_headings(cls, row: list[str], following: list[str]) -> bool:
        """In German the first heading is "ID", as in a plain list, where "s123" is a student."""
        numbered = [bool(_PARTICIPANT.fullmatch(cells[0].strip())) for cells in (row, following)]
        if width(row) < 5 or numbered != [False, True]:
            return False
        return squash(row[0]) not in ("id", "studentid") or len(following[0].rstrip(digits)) > 5

    def read(self, assignment: str, column: str | None) -> None:
        students = {}
        for row, cells in enumerate(self.cells[1:], start=1):
            if found := _PARTICIPANT.fullmatch(cells[0].strip()):
                students[row] = f"moodle-{assignment}-{found[1]}"
            elif width(cells) > 2:  # anything narrower is a note typed below the table
                raise self._bad_id(row, cells[0])
        if _GROUP_HEADINGS.intersection(self._headings):
            raise CourseError(f"The worksheet is a group assignment's. {_GROUPS}")
        self._find_columns(
            [{self.cells[r][i].strip() for r in students} for i in range(len(self._headings))]
        )
        status = [i for i, heading in enumerate(self._headings) if heading in _STATUS_HEADINGS]
        about = min([*status, self._column])  # the name, then whatever identity fields are shown
        for row, student in students.items():
            cells = [cell.strip() for cell in self.cells[row]]
            name, *details = cells[1:about] or cells[:1]
            ids = [cell for cell in details if cell and " " not in cell]
            self._add(row, student, name, ids, cells[status[0]] if status else "")
        self._submitted = "Submitted for grading" if self._headings[0] == "identifier" else ""

    def _find_columns(self, columns: list[set[str]]) -> None:
        # Grade (numbers or nothing), Maximum grade (one number), Grade can be changed (words).
        grades = [
            index
            for index in range(1, len(columns) - 2)
            if all(cell in ("", "-") or number_in(cell) is not None for cell in columns[index])
            and len(maxima := set(map(number_in, columns[index + 1]))) == 1
            and all(maxima)
            and all(number_in(cell) is None for cell in columns[index + 2])
        ]
        if not grades:
            raise CourseError(
                "The Moodle worksheet needs numbers or blanks under Grade, and one number all the "
                "way down Maximum grade. With the grade type set to Point, download it again."
            )
        self._column = grades[-1]
        self.out_of = number_in(min(columns[self._column + 1]))
        # Last modified (grade) is the last column of times. The import needs it, under its name.
        later = range(self._column + 2, len(columns))
        times = [i for i in later if all(_TIME.fullmatch(cell[:100]) for cell in columns[i])]
        self._kept = [0, self._column, *(times[-1:] or later)]

    def check_senders(self, senders: list[Sender]) -> None:
        rows = {row.student: row for row in self.rows}
        pairs = [(sender, rows[sender.student]) for sender in senders if sender.student in rows]
        others = [(s, row) for s, row in pairs if squash(s.name) not in squash(row.name)]
        if 2 * len(others) > len(pairs):
            sender, row = others[0]
            raise CourseError(
                f"The download's {sender.name!r} has the worksheet's number for {row.name!r}. Is "
                f"the worksheet another assignment's, or is this a group download? {_GROUPS}"
            )
        if not self._submitted:  # in another language, take the words that most senders have
            states = Counter(row.state for _, row in pairs)
            self._submitted = max(states, key=states.__getitem__, default="")

    def says_submitted(self, row: RosterRow) -> bool | None:
        return row.state == self._submitted if self._submitted and row.lms_status else None

    def _upload_cells(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self._kept]
