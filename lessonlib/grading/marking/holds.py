"""Doubts that come from the roster. They are stored so that every command sees them."""

from nbgrader import api

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.course import Course
from lessonlib.grading.marking.reasons import Reason
from lessonlib.grading.marking.submission import fingerprint


def load_holds(gb: api.Gradebook, name: str) -> dict[str, list[Reason]]:
    """The doubts about each student that have not been settled."""
    stored = gradebook.recall(gb, f"holds {name}")
    return {
        s: [Reason.load(r) for r, settled in holds if not settled] for s, holds in stored.items()
    }


def save_holds(
    course: Course, gb: api.Gradebook, name: str, doubts: dict[str, list[Reason]]
) -> None:
    """Replace the doubts. One that was settled stays so while the student's files are the same."""
    before = gradebook.recall(gb, f"holds {name}")

    def settled(student: str, reason: Reason) -> str:
        files = fingerprint(course.folder("submitted", name, student))
        accepted = [Reason.load(r) for r, digest in before.get(student, []) if digest == files]
        return files if any(map(reason.repeats, accepted)) else ""

    now = {s: [(r.stored(), settled(s, r)) for r in doubts.get(s, [])] for s in {*before, *doubts}}
    gradebook.remember(gb, f"holds {name}", now)


def settle_holds(course: Course, gb: api.Gradebook, name: str, student: str) -> None:
    holds = gradebook.recall(gb, f"holds {name}").get(student, [])
    files = fingerprint(course.folder("submitted", name, student))
    gradebook.remember(gb, f"holds {name}", {student: [(reason, files) for reason, _ in holds]})
