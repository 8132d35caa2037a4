"""Whose marks have changed since the last grading."""

import json
from typing import NamedTuple

from lessonlib.grading.reporting.results import Result
from lessonlib.grading.text import mark_text


class Change(NamedTuple):
    student: str
    name: str
    before: str
    after: str


class _Standing(NamedTuple):
    mark: float | None  # as uploaded
    automatic: float | None  # the autograded questions alone
    text: str


def _standing(result: Result) -> _Standing:
    if not (result.outcome and result.has_marks):
        return _Standing(None, None, result.status)
    automatic = sum(q.points or 0 for q in result.outcome.questions if not q.by_hand)
    text = f"{mark_text(result.outcome.score)}/{mark_text(result.outcome.max_score)}"
    text += f" ({result.status})" if result.mark is None else ""
    return _Standing(result.mark, round(automatic, 4), text)


def snapshot(results: list[Result]) -> bytes:
    """What the next grading compares itself with."""
    return json.dumps({r.student: _standing(r) for r in results if r.outcome}).encode()


def changes_since(earlier: bytes, results: list[Result]) -> list[Change]:
    """Marks that have moved or been withdrawn. A first mark, by hand or not, is no change."""
    before = {student: _Standing(*standing) for student, standing in json.loads(earlier).items()}
    changes = []
    for result in results:
        if old := before.get(result.student):
            new = _standing(result)
            if old.automatic != new.automatic or (old.mark is not None and old.text != new.text):
                changes.append(Change(result.student, result.name, old.text, new.text))
    return changes
