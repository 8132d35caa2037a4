"""The few lines that end `lessonlib grade`."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lessonlib.grading.marking.outcomes import Outcome, Status
from lessonlib.grading.reporting.changes import Change

MOST = 10  # students listed under a heading; the report has them all


@dataclass
class Graded:
    """What one run found, and where it put it."""

    name: str
    folder: Path
    results: list[Outcome]
    changes: list[Change]
    notices: list[str]
    upload_steps: tuple[str, ...] = ()


def summary(graded: Graded) -> str:
    """Who has a mark, who needs a look, whose mark has moved, and where the files are."""
    # A name or a reason may hold anything, and must not steer the terminal.
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in _lines(graded))
    return "\n".join(lines)


def _lines(graded: Graded) -> Iterator[str]:
    results = graded.results
    statuses = Counter(result.status for result in results)
    ready = sum(bool(result.row) and result.final is not None for result in results)
    submitted = sum(result.submitted for result in results)
    yield f"{graded.name}: {ready} of {submitted} submissions have a mark in upload.csv."
    for status, count in statuses.most_common():
        yield f"{count:6}  {status}"

    if doubtful := [result for result in results if result.needs_a_look]:
        yield from ("", "These need a look (see `lessonlib settle --help`):")
        for result in doubtful[:MOST]:
            yield f"  {_who(result.student, result.name)}: {result.status}"
            yield from _wrapped(" ".join(result.reasons), "      ")
        yield from _and_more(len(doubtful))
    if graded.changes:
        yield from ("", "Marks that changed since the last grading:")
        for change in graded.changes[:MOST]:
            yield f"  {_who(change.student, change.name)}: {change.before} -> {change.after}"
        yield from _and_more(len(graded.changes))

    notices = list(graded.notices)
    if flagged := sum(result.late.startswith("says") for result in results):
        notices.append(f"The LMS calls {flagged} late. No marks were taken for that.")
    if waiting := statuses[Status.NEEDS_MARKING]:
        notices.append(
            f"Next: mark the written answers of {waiting} by hand (`jupyter lab`, then Nbgrader > "
            f"Formgrader > Manual Grading), and run `lessonlib grade {graded.name}` again."
        )
    for notice in notices:
        yield from ("", *_wrapped(notice))
    yield from ("", f"In {graded.folder}{os.sep}")
    yield "  report.html  grades.csv  upload.csv  feedback.zip"
    if ready and graded.upload_steps:
        yield from ("", "To upload:")
        for number, step in enumerate(graded.upload_steps, start=1):
            first, *rest = _wrapped(step, "     ")
            yield from (f"  {number}. {first.lstrip()}", *rest)


def _who(student: str, name: str) -> str:
    return f"{student} ({name})" if name else student


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, 80, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _and_more(count: int) -> list[str]:
    return [f"  ... and {count - MOST} more, in report.html."] if count > MOST else []
