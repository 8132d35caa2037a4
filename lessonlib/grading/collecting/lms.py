"""Tell which LMS a download or a roster comes from."""

from lessonlib.datasets.spreadsheet import read_spreadsheet
from lessonlib.grading.collecting import canvas, moodle
from lessonlib.grading.collecting.roster import Roster, Sender, width
from lessonlib.grading.course import CourseError
from lessonlib.grading.text import csv_text

MAX_ROSTER_BYTES = 50 * 10**6
ROSTERS = canvas.CanvasRoster, moodle.MoodleRoster, Roster


def read_names(paths: list[str], assignment: str) -> dict[str, tuple[Sender, str]]:
    """For each of a zip's entries that has one: its sender, and their own name for the file.

    >>> [(sender, file)] = read_names(["ruizana_LATE_7_901_my_hw_2_1.ipynb"], "hw1").values()
    >>> sender.student, sender.late, file
    ('canvas-7', True, 'my_hw_2_1.ipynb')
    """
    # The whole zip decides, for a student may call a file anything.
    from_moodle = 2 * sum(bool(moodle.FILE.search(path)) for path in paths) >= len(paths)
    read = moodle.read_name if from_moodle else canvas.read_name
    return {path: found for path in paths if (found := read(path, assignment))}


def hand_back(sender: Sender, title: str, page: str) -> tuple[str, str]:
    """The name and text of the entry in feedback.zip that takes a feedback page to its student."""
    return {"Canvas": canvas, "Moodle": moodle}[sender.lms].hand_back(sender, title, page)


def read_roster(data: bytes, assignment: str, column: str | None = None) -> Roster:
    """A Canvas gradebook export, a Moodle grading worksheet, or a list of IDs."""
    if len(data) > MAX_ROSTER_BYTES:
        raise CourseError(
            f"The roster is over {MAX_ROSTER_BYTES // 10**6} MB. Is it the right file?"
        )
    try:
        table = read_spreadsheet(data)
    except ValueError as error:
        raise CourseError(f"The roster cannot be read. {error}") from error
    filled = [(n, row) for n, row in zip(table.lines, table.rows, strict=True) if width(row)]
    for top in range(len(filled) - 1):  # skip any title typed above the headings
        headings, first = filled[top][1], filled[top + 1][1]
        if kind := next((kind for kind in ROSTERS if kind.has_headings(headings, first)), None):
            break
    else:
        raise CourseError(
            "The roster has no students under headings that are known. Give Canvas's "
            "gradebook export, Moodle's grading worksheet, or a CSV with a column `id`."
        )
    for line, row in filled[top:]:
        if width(row[len(headings) :]):
            raise CourseError(f"Line {line} of the roster has more cells than there are headings.")
    cells = [row + [""] * (len(headings) - len(row)) for _, row in filled[top:]]
    encoding = "utf-8-sig" if table.encoding == "utf-8-sig" else "utf-8"
    roster = kind(cells, [line for line, _ in filled[top:]], encoding)
    roster.read(assignment, column)
    roster.refuse_repeats()
    return roster


def stand_in_roster(students: list[str], senders: dict[str, Sender]) -> bytes:
    """With no roster to fill in, the smallest one that the students' LMS accepts."""
    names = {student: senders[student].name if student in senders else "" for student in students}
    if all(student in senders and student.startswith("canvas-") for student in students):
        rows = [[names[student], student.removeprefix("canvas-"), ""] for student in students]
        return csv_text([["Student", "ID", "Section"], *rows]).encode()
    return csv_text([["id", "name"], *names.items()]).encode()
