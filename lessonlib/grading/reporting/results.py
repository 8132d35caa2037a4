"""Join the outcomes to the roster, and write them as upload.csv and grades.csv."""

from collections import Counter, defaultdict

from lessonlib.exercises.cells import normalise_id
from lessonlib.grading.adapter import gradebook
from lessonlib.grading.collecting.roster import Roster, RosterRow, Sender, number_in
from lessonlib.grading.course import Course
from lessonlib.grading.marking.holds import load_holds, save_holds
from lessonlib.grading.marking.identify import RosterIds
from lessonlib.grading.marking.outcomes import Outcome, Status
from lessonlib.grading.marking.reasons import Doubt, Reason
from lessonlib.grading.text import as_text, csv_text, mark_text


def rows_of(students: list[str], roster: Roster) -> dict[str, RosterRow]:
    """Each submitter's row, by the LMS's number or else by a login or ID. Never by name."""
    by_folder = {row.student: row for row in roster.rows}
    by_id = defaultdict(list)
    for row in roster.rows:
        for known in row.ids:
            by_id[known].append(row)
    found = {}
    for student in students:
        rows = [by_folder[student]] if student in by_folder else by_id[normalise_id(student)]
        if len(rows) == 1:
            found[student] = rows[0]
    return found


def roster_ids(students: list[str], roster: Roster) -> RosterIds:
    submitters = {student: row.ids for student, row in rows_of(students, roster).items()}
    return RosterIds(submitters, [row.ids for row in roster.rows])


def join(outcomes: list[Outcome], roster: Roster, senders: dict[str, Sender]) -> list[Outcome]:
    """Everybody on the roster, in its order, then those who submitted but are not on it."""
    rows = rows_of([outcome.student for outcome in outcomes], roster)
    folders = Counter(row.index for row in rows.values())
    for outcome in outcomes:
        outcome.row, outcome.sender = rows.get(outcome.student), senders.get(outcome.student)
        if outcome.row is None:
            outcome.reasons.insert(
                0, "No single row of the roster is theirs, so none is filled in."
            )
            outcome.status = outcome.status if outcome.needs_a_look else Status.NOT_ON_ROSTER
        elif outcome.row.excused:
            outcome.status, outcome.final = Status.EXCUSED, None
            outcome.reasons = ["Excused in the roster, which stays so."]
        elif folders[outcome.row.index] > 1:
            outcome.hold("Has two folders in submitted/. Move one of them away.")
    absent = [_absent(row, roster) for row in roster.rows if row.index not in folders]
    return sorted(outcomes + absent, key=lambda o: o.row.index if o.row else len(roster.cells))


def _absent(row: RosterRow, roster: Roster) -> Outcome:
    status, reason = Status.NOT_SUBMITTED, "Nothing was handed in. The LMS's mark is left as it is."
    if row.excused:
        status = Status.EXCUSED
    elif roster.says_submitted(row):
        status = Status.NOT_IN_DOWNLOAD
        reason = f"{roster.lms} says that they submitted. Download the submissions again."
    return Outcome(row.student, 0, [], status, [reason], submitted=False, row=row)


def hold_what_the_lms_disputes(
    course: Course, name: str, outcomes: list[Outcome], roster: Roster, last: dict[str, float]
) -> None:
    """Hold drafts, and marks in the LMS that no upload of ours put there.

    `last` has the marks of the last grading, which is all that format version 1 remembered.
    """
    with course.gradebook() as gb:
        sent, doubts = gradebook.recall(gb, f"uploaded {name}"), defaultdict(list)
        listed = [(o, o.row) for o in outcomes if o.submitted and o.row and not o.row.excused]
        for outcome, row in listed:
            student, out_of = outcome.student, outcome.max_score
            if student not in sent:
                sent[student] = (
                    [float(roster.scaled(last[student], out_of))] if student in last else []
                )
            in_lms = number_in(row.mark)
            if in_lms in sent[student]:  # so an earlier mark could only come back by hand
                del sent[student][: sent[student].index(in_lms)]
            if roster.says_submitted(row) is False:
                doubts[student].append(Reason(Doubt.NOT_HANDED_IN, row.state, roster.lms))
            elif roster.lms and outcome.final is not None and row.mark not in ("", "-"):
                ours = roster.scaled(outcome.final, out_of)
                if in_lms not in (*sent[student], float(ours)):
                    doubts[student].append(Reason(Doubt.LMS_MARK, row.mark, ours))
        save_holds(course, gb, name, doubts)
        holds = load_holds(gb, name)
        for outcome, _ in listed:
            for reason in holds.get(outcome.student, []):
                outcome.hold(str(reason))
            if outcome.final is not None:
                mark = float(roster.scaled(outcome.final, outcome.max_score))
                sent[outcome.student] += [mark] * (mark not in sent[outcome.student])
        gradebook.remember(gb, f"uploaded {name}", sent)
        gb.db.commit()


def upload_csv(outcomes: list[Outcome], roster: Roster, out_of: float) -> bytes:
    marks = {o.row.index: o.final for o in outcomes if o.row and o.final is not None}
    return roster.upload(marks, out_of)


def grades_csv(outcomes: list[Outcome], questions: list[str]) -> bytes:
    """Everything known about everybody, for a spreadsheet. `mark` is blank until it is settled."""

    def cell(number: float | None) -> str:
        return "" if number is None else mark_text(number)

    rows = [
        ["student", "name", "declared_id", *questions]
        + ["late", "late_penalty", "mark", "out_of", "status", "reason", "notes"]
    ]
    for outcome in outcomes:
        points = {q.name: q.points for q in outcome.questions if outcome.has_marks}
        notes = list(outcome.notes)
        if outcome.row and outcome.row.lms_status:
            notes.append(f"Moodle says: {outcome.row.lms_status}")
        row = [outcome.student, outcome.name, outcome.declared_id or ""]
        row += [cell(points.get(question)) for question in questions]
        row += [outcome.late, cell((outcome.has_marks and outcome.late_penalty) or None)]
        row += [cell(outcome.final), cell(outcome.max_score if outcome.submitted else None)]
        row += [outcome.status, " ".join(outcome.reasons), " ".join(notes)]
        rows.append([*map(as_text, row)])
    return csv_text(rows).encode("utf-8-sig")  # Excel needs the mark to read any script
