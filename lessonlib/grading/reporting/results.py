"""Join the marks to the roster: a line for everybody, with a status and the mark to upload."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from lessonlib.exercises.cells import normalise_id
from lessonlib.grading.collecting.lms import Sender
from lessonlib.grading.collecting.roster import Roster, RosterRow
from lessonlib.grading.marking.identify import RosterIds
from lessonlib.grading.marking.outcomes import Outcome, Status
from lessonlib.grading.text import as_text, csv_text, mark_text

NOT_SUBMITTED = "not submitted"
EXCUSED = "excused"
NOT_ON_ROSTER = "not on roster"
_SAYS_LATE = re.compile(r" - .*\b(late|zu spät|de retraso|después)\b")  # in Moodle's Status


@dataclass
class Result:
    """One line of grades.csv."""

    student: str
    outcome: Outcome | None
    entry: RosterRow | None
    sender: Sender | None
    status: str
    reasons: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return (self.entry and self.entry.name) or (self.sender and self.sender.name) or ""

    @property
    def mark(self) -> float | None:
        """The mark, once nothing about it is in doubt."""
        settled = self.status in (Status.GRADED, NOT_ON_ROSTER)
        return self.outcome.final if self.outcome and settled else None

    @property
    def has_marks(self) -> bool:
        """Whether the work was read and marked, settled or not."""
        read = (Status.GRADED, Status.NEEDS_MARKING, Status.REVIEW)
        if self.outcome is None or self.outcome.status not in read:
            return False
        return all(q.by_hand or q.points is not None for q in self.outcome.questions)

    @property
    def late(self) -> str:
        """Days late where the time is known; otherwise what the LMS says, which costs nothing."""
        if not self.outcome:
            return ""
        if days := self.outcome.days_late:
            return f"{days} day{'s' * (days > 1)}"
        if self.sender and self.sender.late:
            return "says Canvas"
        return "says Moodle" if self.entry and _SAYS_LATE.search(self.entry.lms_status) else ""

    @property
    def needs_a_look(self) -> bool:
        return self.status not in (Status.GRADED, Status.NEEDS_MARKING, NOT_SUBMITTED, EXCUSED)


def entries_of(students: list[str], roster: Roster) -> dict[str, RosterRow]:
    """Each submitter's row, by the LMS's number or else by a login or ID. Never by name."""
    by_folder = {entry.student: entry for entry in roster.entries}
    by_id = defaultdict(list)
    for entry in roster.entries:
        for known in entry.ids:
            by_id[known].append(entry)
    found = {}
    for student in students:
        rows = [by_folder[student]] if student in by_folder else by_id[normalise_id(student)]
        if len(rows) == 1:
            found[student] = rows[0]
    return found


def roster_ids(students: list[str], roster: Roster) -> RosterIds:
    submitters = {student: row.ids for student, row in entries_of(students, roster).items()}
    return RosterIds(submitters, [row.ids for row in roster.entries])


def join(outcomes: list[Outcome], roster: Roster, senders: dict[str, Sender]) -> list[Result]:
    """Everybody on the roster, in its order, then those who submitted but are not on it."""
    entries = entries_of([outcome.student for outcome in outcomes], roster)
    per_row = Counter(entry.row for entry in entries.values())
    results = []
    for outcome in outcomes:
        student, entry = outcome.student, entries.get(outcome.student)
        result = Result(student, outcome, entry, senders.get(student), outcome.status)
        result.reasons += outcome.reasons
        if entry is None:
            result.reasons.insert(0, "No single row of the roster is theirs, so none is filled in.")
            result.status = result.status if result.needs_a_look else NOT_ON_ROSTER
        elif entry.excused:
            result.status, result.reasons = EXCUSED, ["Excused in the roster, which stays so."]
        elif per_row[entry.row] > 1:
            result.reasons.insert(0, "Has two folders in submitted/. Move one of them away.")
            result.status = result.status if result.needs_a_look else Status.REVIEW
        results.append(result)
    for entry in roster.entries:
        if entry.row not in per_row:
            status = EXCUSED if entry.excused else NOT_SUBMITTED
            reason = "Nothing was handed in. The roster's cell is left as it was."
            results.append(Result(entry.student, None, entry, None, status, [reason]))
    return sorted(results, key=lambda result: result.entry.row if result.entry else float("inf"))


def stand_in_roster(name: str, students: list[str], senders: dict[str, Sender]) -> bytes:
    """With no roster to fill in, the smallest one that the students' LMS accepts."""
    came_from = [senders[student] for student in students if student in senders]
    numbered = [(sender, sender.student.rpartition("-")[2]) for sender in came_from]
    if len(came_from) == len(students) and all(s.startswith("canvas-") for s in students):
        rows = [["Student", "ID", "Section"], *([sender.name, n, ""] for sender, n in numbered)]
    else:
        names = {sender.student: sender.name for sender in came_from}
        rows = [["id", "name"], *([student, names.get(student, "")] for student in students)]
    return csv_text(rows).encode()


def upload_csv(results: list[Result], roster: Roster, out_of: float) -> bytes:
    """The roster with every settled mark in, and a blank for all work that is still in doubt."""
    marks = {r.entry.row: r.mark for r in results if r.entry and r.outcome and r.status != EXCUSED}
    return roster.filled_in(marks, out_of)


def grades_csv(results: list[Result], questions: list[str]) -> bytes:
    """Everything known about everybody, for a spreadsheet. `mark` is blank until it is settled."""

    def cell(number: float | None) -> str:
        return "" if number is None else mark_text(number)

    rows = [
        ["student", "name", "declared_id", *questions]
        + ["late", "late_penalty", "mark", "out_of", "status", "reason", "notes"]
    ]
    for result in results:
        outcome, entry = result.outcome, result.entry
        marked = outcome if result.has_marks else None
        points = {question.name: question.points for question in marked.questions} if marked else {}
        notes = list(outcome.notes) if outcome else []
        if entry and entry.lms_status:
            notes.append(f"Moodle says: {entry.lms_status}")
        row = [result.student, result.name, (outcome and outcome.declared_id) or ""]
        row += [cell(points.get(question)) for question in questions]
        row += [result.late, cell((marked and marked.late_penalty) or None), cell(result.mark)]
        row += [cell(outcome.max_score if outcome else None), result.status]
        rows.append(
            [*map(as_text, row), as_text(" ".join(result.reasons)), as_text(" ".join(notes))]
        )
    return csv_text(rows).encode("utf-8-sig")  # Excel needs the mark to read any script
