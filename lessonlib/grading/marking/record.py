"""What the grader keeps about a submission, beside nbgrader's scores."""

from dataclasses import dataclass, field, fields
from typing import Any

from nbgrader import api

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.marking.reasons import Reason


@dataclass
class Record:
    """`files` and `master` are digests of what was marked.

    `points` has no entry where a person must mark, and `recheck` lists hand marks that were given
    to something since changed. `settled_id` and `old_numbers` are the instructor's decisions.
    """

    files: str
    master: str
    file: str = ""
    unreadable: str = ""
    fault: str = ""
    reasons: list[Reason] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    student_id: str | None = None
    release: str = ""
    settled_id: str | None = None
    old_numbers: bool = False
    texts: dict[str, str] = field(default_factory=dict)
    out_of: dict[str, float] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)
    steps: dict[str, list[Any]] = field(default_factory=dict)
    recheck: list[str] = field(default_factory=list)


def load_records(gb: api.Gradebook, name: str) -> dict[str, Record]:
    """Each student's record from the last time that they were marked."""
    known, records = [f.name for f in fields(Record)], {}
    for student, stored in gradebook.recall(gb, f"marks {name}").items():
        record = records[student] = Record(**{key: stored[key] for key in known if key in stored})
        record.reasons = [Reason.load(reason) for reason in stored["reasons"]]
        record.old_numbers |= stored.get("settled_seed") is not None  # format version 1
    return records


def save_records(gb: api.Gradebook, name: str, records: dict[str, Record]) -> None:
    stored = {
        student: vars(record) | {"reasons": [reason.stored() for reason in record.reasons]}
        for student, record in records.items()
    }
    gradebook.remember(gb, f"marks {name}", stored)
