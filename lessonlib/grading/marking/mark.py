"""Mark one student's answers on the numbers that they were shown."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from lessonlib.exercises.cells import normalise_id
from lessonlib.exercises.marking import mark
from lessonlib.exercises.render import marks_html
from lessonlib.exercises.verdicts import Marks
from lessonlib.grading.marking.answers import Answers
from lessonlib.grading.marking.reasons import Doubt, Reason
from lessonlib.grading.marking.record import Record
from lessonlib.grading.marking.unmarked import unmarked_work
from lessonlib.grading.releasing.archive import VERSION_1, Release, Releases, Variant, numbers_in
from lessonlib.grading.text import mark_text

Pages = dict[str, dict[str, str]]  # for each question, the HTML of its question, marks and solution
SHOWN_FOR = re.compile(r"Numbers for ID (\S{1,100})\.\s")
MAX_OTHER_IDS = 10


@dataclass
class Marked:
    """An answer marked on one variant. `way` is the place of the question that marked it."""

    variant: Variant
    marks: Marks
    way: int

    @cached_property
    def page(self) -> dict[str, str]:
        solution = self.variant.solutions[self.way]
        return {
            "question": self.variant.html,
            "marks": marks_html(self.marks),
            "solution": solution,
        }

    @property
    def earned(self) -> int:
        return sum(step.earned for step in self.marks.steps)

    @property
    def fits(self) -> bool:
        """Whether most of the lines that were read earn their mark."""
        return 2 * self.earned > sum(bool(step.reading.values) for step in self.marks.steps)


def mark_answers(record: Record, answers: Answers, releases: Releases, own_ids: list[str]) -> Pages:
    """Fill in the record's marks, and its reasons for doubt. `own_ids` are the submitter's."""
    master = releases.master
    release, is_sure = releases.named_by(answers.stamp)
    record.release = release.id
    record.points = {name: 0 for name in master.written if not record.texts[name]}
    answered = {name for name, _ in answers.values}
    filled = [name for name in master.points if name in answered]
    marked = {}
    if record.student_id:
        marked = _mark_on(release, record.student_id, [*master.points], record, releases)
    elif filled:
        record.reasons.append(Reason(Doubt.NO_ID))
    else:
        record.points |= dict.fromkeys(master.points, 0)
        record.reasons += [Reason(Doubt.NO_WORK)] * (not answers.values)

    for name in filled if marked else []:
        has_lost_marks = marked[name].marks.fraction < 1
        if has_lost_marks and _has_changed(name, marked[name], answers, record, release, is_sure):
            record.reasons.append(Reason.on(Doubt.CHANGED_NUMBERS, [name]))
    if poor := [name for name in filled if name not in marked or not marked[name].fits]:
        others = _other_numbers(record, answers, releases, release, own_ids)
        _try_other_numbers(others, poor, marked, record, releases)
    marks = {name: each.marks for name, each in marked.items()}
    record.reasons += unmarked_work(record, answers, marks, master)

    for name, result in marks.items():
        points = record.points[name] = result.points(master.points[name])
        if not 0 <= points <= master.points[name]:
            raise ValueError(f"{name} was given {points} out of {master.points[name]}")
        record.steps[name] = _steps(result)
    return {name: each.page for name, each in marked.items()}


def _mark_on(
    release: Release, student_id: str, names: list[str], record: Record, releases: Releases
) -> dict[str, Marked]:
    marked = {}
    for name in names:
        source = release if release.has(name) else releases.present
        variant = source.variant(name, student_id, releases.master)
        marked[name] = _mark(variant, record.texts[name])
    return marked


@lru_cache(maxsize=4096)
def _mark(variant: Variant, body: str) -> Marked:
    """Students who share a variant often type the very same answer."""
    ways = [Marked(variant, mark(q, body), way) for way, q in enumerate(variant.questions)]
    return max(ways, key=lambda each: each.marks.fraction)


def _has_changed(
    name: str, marked: Marked, answers: Answers, record: Record, release: Release, is_sure: bool
) -> bool:
    """Whether the student may have been shown other numbers than those that they are marked on."""
    if marked.variant.is_lost:
        return True
    if is_sure and "release" in answers.stamp:
        return False
    output = answers.shown.get(name, "")
    if SHOWN_FOR.findall(output)[:1] == [record.student_id]:
        words = re.compile(r"\w+(?:\.\d+)?")
        wanted = Counter(words.findall(" ".join(numbers_in(marked.variant.shown[0]))))
        return not wanted <= Counter(words.findall(output))
    # A hand-out of format version 1 has a digest of each question's numbers.
    theirs, ours = answers.stamp.get("numbers"), release.stamp.get("numbers", {}).get(name)
    return not is_sure or (isinstance(theirs, dict) and theirs.get(name, ours) != ours)


def _other_numbers(
    record: Record, answers: Answers, releases: Releases, release: Release, own_ids: list[str]
) -> Iterator[tuple[str, Release, str]]:
    """Each other release and ID that the work may have been done on, after a name for it."""
    shown = [key for output in answers.shown.values() for key in SHOWN_FOR.findall(output)[:1]]
    for other in [*dict.fromkeys(map(normalise_id, [*shown, *own_ids]))][:MAX_OTHER_IDS]:
        if other != record.student_id:
            yield f"the ID {other}", release, other
    for copy in releases.others(answers.stamp):
        if copy is not release and record.student_id:
            which = f"seed {copy.seed!r:.40}" if copy.id == VERSION_1 else f"release {copy.id}"
            yield f"another hand-out ({which})", copy, record.student_id


def _try_other_numbers(
    others: Iterator[tuple[str, Release, str]],
    poor: list[str],
    marked: dict[str, Marked],
    record: Record,
    releases: Releases,
) -> None:
    """Hold work that fits other numbers better, or mark it on them if that has been decided."""
    best: tuple[int, str, dict[str, Marked]] = 1, "", {}  # one line more could be luck
    for source, release, student_id in others:
        tried = _mark_on(release, student_id, poor, record, releases)
        fitting = {name: each for name, each in tried.items() if each.fits}
        gain = sum(each.earned - (marked[n].earned if marked else 0) for n, each in fitting.items())
        if gain > best[0]:
            best = gain, source, fitting
    _, source, fitting = best

    def total(results: dict[str, Marked]) -> str:
        return mark_text(sum(r.marks.points(releases.master.points[n]) for n, r in results.items()))

    if fitting and marked and record.old_numbers:
        marked |= fitting
        record.notes.append(f"Marked on the numbers of {source}: {', '.join(fitting)}.")
    elif fitting:
        detail = f"on which it earns {total(marked | fitting)}, not {total(marked)}"
        record.reasons.append(Reason(Doubt.OTHER_NUMBERS, source, detail, tuple(fitting)))


def _steps(marks: Marks) -> list[Any]:
    return [
        [step.name, step.earned, step.verdict.name.lower()]
        + ([step.mistake.title, step.mistake.lesson] if step.mistake else [None, None])
        for step in marks.steps
    ]
