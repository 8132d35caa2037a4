"""Mark one student's answers, and say what a person should look at."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lessonlib.exercises.cells import SAMPLE_ID, declared_id, is_filled, normalise_id
from lessonlib.exercises.marking import Marks, mark
from lessonlib.exercises.render import marks_html, question_html, solution_html
from lessonlib.exercises.scoring import question_for
from lessonlib.grading.marking.answers import Answers
from lessonlib.grading.releasing.generate import Seed, Stamp
from lessonlib.grading.releasing.master import Master


@dataclass
class Record:
    """What the grader keeps about a submission, beside nbgrader's scores.

    `files` and `master` are digests of what was marked. `points` has no entry where a person
    must mark, and `recheck` lists hand marks that were given to something since changed.
    """

    files: str
    master: str
    file: str = ""
    unreadable: str = ""
    fault: str = ""
    reasons: list[str] = field(default_factory=list)
    id_doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    student_id: str | None = None
    other_seed: Seed | None = None
    settled_id: str | None = None
    settled_seed: Seed | None = None
    texts: dict[str, str] = field(default_factory=dict)
    out_of: dict[str, float] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)
    steps: dict[str, list[Any]] = field(default_factory=dict)
    recheck: list[str] = field(default_factory=list)


Pages = dict[str, dict[str, str]]  # for each question, the HTML of its question, marks and solution


def id_to_mark_on(record: Record) -> str | None:
    return record.settled_id or declared_id(record.texts.get("student", ""))


def mark_answers(record: Record, answers: Answers, master: Master, stamps: list[Stamp]) -> Pages:
    """Fill in the record's marks. `stamps` are those of every release so far."""
    record.points = {name: 0 for name in master.written if not record.texts[name]}
    if record.student_id is None:
        if any(name in master.points for name, _ in answers.values):
            record.reasons.append("No ID is given, so there are no numbers to mark against.")
        else:
            record.points |= dict.fromkeys(master.points, 0)
        return {}

    seed = master.seed if record.settled_seed is None else record.settled_seed
    pages, sheet = {}, master.sheet_on(seed)
    for name, out_of in master.points.items():
        question = question_for(sheet, name, record.student_id)
        marks = mark(question, record.texts[name])
        record.points[name] = marks.points(out_of)
        if not 0 <= record.points[name] <= out_of:
            raise ValueError(f"{name} was given {record.points[name]} out of {out_of}")
        if is_filled(record.texts[name]) and _on_old_numbers(name, marks, answers, stamps):
            record.reasons.append(f"The numbers in {name} have changed since the student's copy.")
        record.steps[name] = _steps(marks)
        pages[name] = {
            "question": question_html(question),
            "marks": marks_html(marks),
            "solution": solution_html(question),
        }
    if record.settled_seed is None:
        others = [stamp["seed"] for stamp in stamps] if answers.seed is None else [answers.seed]
        _try_other_seeds(record, master, [other for other in others if other != seed])
    else:
        record.notes.append("Marked on the numbers of an earlier release.")
    return pages


def _steps(marks: Marks) -> list[Any]:
    return [
        [step.name, step.earned, step.verdict.name.lower()]
        + ([step.mistake.title, step.mistake.lesson] if step.mistake else [None, None])
        for step in marks.steps
    ]


def _on_old_numbers(name: str, marks: Marks, answers: Answers, stamps: list[Stamp]) -> bool:
    """Go by the copy's own stamp or, where an editor has removed that, by a poor mark."""
    now = stamps[-1]["numbers"][name]
    if name in answers.numbers:
        return answers.numbers[name] != now and marks.fraction < 1
    return marks.fraction < 0.5 and any(stamp["numbers"].get(name, now) != now for stamp in stamps)


def _try_other_seeds(record: Record, master: Master, seeds: list[Seed]) -> None:
    """A notebook cannot choose its own seed, but work that fits another one is held back."""

    def total(seed: Seed) -> float:
        sheet, student_id = master.sheet_on(seed), record.student_id or ""
        return sum(
            mark(question_for(sheet, name, student_id), record.texts[name]).points(out_of)
            for name, out_of in master.points.items()
        )

    if seeds and total(best := max(seeds, key=total)) > total(master.seed):
        record.other_seed = best
        record.reasons.append(
            f"The work was done on a copy with other numbers (seed {best!r}), "
            f"on which it earns {total(best):g}, not {total(master.seed):g}."
        )


def doubts_about_ids(
    records: dict[str, Record], known: dict[str, list[str]]
) -> dict[str, list[str]]:
    """Why each student's ID may not be theirs. `known` has the IDs that some are known to have."""
    givers = defaultdict(list)
    for student in sorted(records):
        givers[records[student].student_id].append(student)
    owners = {normalise_id(student): student for student in sorted(records)}
    owners |= {normalise_id(key): s for s in sorted(records) for key in known.get(s, [])}

    def doubts(student: str, key: str) -> Iterator[str]:
        own = known.get(student, [])
        if key == normalise_id(SAMPLE_ID):
            yield "The ID is the sample's."
        elif key not in map(normalise_id, [student, *own]) and not records[student].settled_id:
            if key in owners:
                yield f"The ID {key} belongs to {owners[key]}."
            elif own:
                yield f"The ID {key} is not the submitter's ({', '.join(own)})."
        if others := [other for other in givers[key][:6] if other != student]:
            more = " and others" if len(givers[key]) > 6 else ""
            yield f"The ID {key} is also given by {', '.join(others)}{more}."

    return {s: [*doubts(s, r.student_id)] if r.student_id else [] for s, r in records.items()}
