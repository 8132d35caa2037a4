"""Whose marks have changed since the last grading."""

import json
from typing import Any, NamedTuple

from lessonlib.grading.marking.outcomes import Outcome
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


def _standing(outcome: Outcome) -> _Standing:
    if not outcome.has_marks:
        return _Standing(None, None, outcome.status)
    automatic = sum(q.points or 0 for q in outcome.questions if not q.by_hand)
    text = f"{mark_text(outcome.score)}/{mark_text(outcome.max_score)}"
    text += f" ({outcome.status})" if outcome.final is None else ""
    return _Standing(outcome.final, round(automatic, 4), text)


def snapshot(outcomes: list[Outcome]) -> bytes:
    """What the next grading compares itself with."""
    return json.dumps({o.student: _standing(o) for o in outcomes if o.submitted}).encode()


def marks_in(earlier: dict[str, Any]) -> dict[str, float]:
    return {student: mark for student, (mark, *_) in earlier.items() if mark is not None}


def changes_since(earlier: dict[str, Any], outcomes: list[Outcome]) -> list[Change]:
    """Marks that have moved or been withdrawn. A first mark, by hand or not, is no change."""
    before = {student: _Standing(*standing) for student, standing in earlier.items()}
    changes = []
    for outcome in outcomes:
        if old := before.get(outcome.student):
            new = _standing(outcome)
            if old.automatic != new.automatic or (old.mark is not None and old.text != new.text):
                changes.append(Change(outcome.student, outcome.name, old.text, new.text))
    return changes
