"""The wrong calculations that the marker knows by name. Each is a row of `mistakes.csv`.

A row's ID is also its name here, as in `mistakes.NO_ROOT`. Records keep it, so it never changes.
"""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lessonlib.exercises.cells import step_name


@dataclass(frozen=True)
class Mistake:
    """`title` is for the class report and `message` for the student. `id` defaults to the title."""

    title: str
    message: str
    lesson: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or step_name(self.title))

    def __hash__(self) -> int:
        return hash(self.id)


_ROWS = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
CATALOGUE = {row["id"]: Mistake(**row) for row in csv.DictReader(_ROWS)}
globals().update(CATALOGUE)


def __getattr__(name: str) -> Mistake:
    raise AttributeError(f"mistakes.csv has no ID {name!r}.")


# The true value, the value on the slide, and the mistake that a student who copies it is told of.
SLIDE_FIGURES: list[tuple[Any, Any, str]] = [
    (0.918296, 0.39054, "SLIDE_ENTROPY"),
    (0.688722, 0.292905, "SLIDE_ENTROPY"),
    (0.311278, 0.707095, "SLIDE_ENTROPY"),
    (0.418821, 0.41189, "SLIDE_GAIN"),
    (15, 15.16, "SLIDE_DISTANCE"),
    (0.555556, 55 / 63, "SLIDE_SCALED"),
    ((6, 120, 1), (10, 120, 1), "SLIDE_AGE"),
    ((6, 120_000, 1), (10, 120_000, 1), "SLIDE_AGE"),
]


def slide_versions(truth: Any) -> list[tuple[Mistake, Any]]:
    """What the slides wrongly show in place of this number or list of numbers."""
    exact = tuple(map(_rounded, truth)) if isinstance(truth, tuple) else _rounded(truth)
    versions = []
    for true, wrong, key in SLIDE_FIGURES:
        if exact == true:
            versions.append((CATALOGUE[key], wrong))
        elif isinstance(exact, tuple) and true in exact:
            versions.append((CATALOGUE[key], tuple(wrong if x == true else x for x in exact)))
    return versions


def _rounded(value: Any) -> Any:
    return round(value, 6) if isinstance(value, float) else value
