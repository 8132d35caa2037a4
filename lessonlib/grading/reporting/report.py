"""The class report: one offline page that says what to teach again."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import quantiles
from typing import NamedTuple

from lessonlib.exercises import mistakes
from lessonlib.grading.marking.outcomes import SOUND, Outcome, StepOutcome
from lessonlib.grading.reporting.changes import Change
from lessonlib.grading.reporting.templates import template

KINDS = {
    "right": "right",
    "carried": "right, after an earlier slip",
    "mistake": "a named mistake",
    "wrong": "wrong otherwise",
    "blank": "blank or unreadable",
}
_MESSAGES = {m.title: m.message for m in mistakes.CATALOGUE.values()}


@dataclass
class StepTally:
    """How the class did on one step."""

    question: str
    name: str
    kinds: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)

    @property
    def success(self) -> float:
        return (self.kinds["right"] + self.kinds["carried"]) / self.kinds.total()


@dataclass
class MistakeTally:
    """Who made one named mistake, and where."""

    title: str
    lesson: str | None
    students: set[str] = field(default_factory=set)
    questions: dict[str, None] = field(default_factory=dict)

    @property
    def message(self) -> str:
        return _MESSAGES.get(self.title, "")


class Spread(NamedTuple):
    """Scores in tenths of the maximum. `partial` if the written answers had to be left out."""

    counts: list[int]
    out_of: float
    quartiles: list[float]
    partial: bool


def _kind(step: StepOutcome) -> str:
    if step.verdict in KINDS:
        return step.verdict
    return "blank" if step.verdict == "unreadable" else "wrong"


def tally(outcomes: list[Outcome]) -> tuple[list[StepTally], list[MistakeTally]]:
    """Each step in order, and the named mistakes, commonest first. A student counts once."""
    steps: dict[tuple[str, str], StepTally] = {}
    named: dict[str, MistakeTally] = {}
    for outcome in outcomes:
        for question in outcome.questions:
            for step in question.steps:
                if (key := (question.name, step.name)) not in steps:
                    steps[key] = StepTally(*key)
                steps[key].kinds[_kind(step)] += 1
                if step.mistake:
                    steps[key].mistakes[step.mistake] += 1
                    made = named.setdefault(step.mistake, MistakeTally(step.mistake, step.lesson))
                    made.students.add(outcome.student)
                    made.questions[question.name] = None
    return [*steps.values()], sorted(named.values(), key=lambda made: -len(made.students))


def spread(outcomes: list[Outcome]) -> Spread:
    """Before late penalties, which say nothing about what was understood."""
    unmarked = {q.name for outcome in outcomes for q in outcome.questions if q.points is None}
    out_of = sum(q.out_of for q in outcomes[0].questions if q.name not in unmarked)
    scores = [sum(q.points or 0 for q in o.questions if q.name not in unmarked) for o in outcomes]
    tenths = Counter(min(9, max(0, math.floor(10 * s / (out_of or 1) + 1e-9))) for s in scores)
    quartiles = quantiles(scores, method="inclusive") if len(scores) > 1 else scores * 3
    return Spread([tenths[tenth] for tenth in range(10)], out_of, quartiles, bool(unmarked))


def report_html(
    name: str, results: list[Outcome], changes: list[Change], notices: list[str]
) -> str:
    """Work in doubt is listed, and left out of every figure."""
    counted = [outcome for outcome in results if outcome.status in SOUND]
    steps, named = tally(counted)
    points: dict[str, list[float]] = defaultdict(list)
    for outcome in counted:
        for question in outcome.questions:
            points[question.name] += [] if question.points is None else [question.points]
    return template("report").render(
        name=name,
        results=results,
        statuses=Counter(result.status for result in results).most_common(),
        counted=len(counted),
        spread=spread(counted) if counted else None,
        questions=counted[0].questions if counted else [],
        points=points,
        steps=steps,
        mistakes=named,
        kinds=KINDS,
        changes=changes,
        notices=notices,
    )
