"""Find a student's answers, whatever has happened to the notebook around them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lessonlib.exercises.cells import HEADING, declared_id
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.layout import PICTURE, Layout, Placed, step_names, values_in
from lessonlib.grading.marking.notebooks import Notebook, read_notebook, within_limit
from lessonlib.grading.marking.reasons import Doubt, Reason
from lessonlib.grading.marking.submission import UnreadableFile
from lessonlib.grading.releasing.bundle import NAMED, stamp_in
from lessonlib.grading.releasing.master import SHOW

MAX_NOTEBOOKS = 20
PROSE = re.compile(r"(?:\b[^\W\d_]{1,30}[,.]? ){8}")
ID_LINE = re.compile(r"^ *(student.)?id\b[^#\n]*", re.I | re.M)
COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.M)
SCRIPT = re.compile(r"\.py[cdw]?(\.txt)*$", re.I)


@dataclass
class Answers:
    """What a submission holds. `reasons` call for a person to look, and `notes` do not."""

    texts: dict[str, str] = field(default_factory=dict)  # each answer, by name
    values: dict[tuple[str, str], str] = field(default_factory=dict)  # by question and step
    stamp: dict[str, Any] = field(default_factory=dict)  # the release that it says it is a copy of
    shown: dict[str, str] = field(default_factory=dict)  # each question as it was last displayed
    strays: list[str] = field(default_factory=list)  # the student's text that is in no answer
    comments: dict[str, list[str]] = field(default_factory=dict)  # their own, in each answer
    has_picture: bool = False
    other_files: dict[str, str] = field(default_factory=dict)  # why each was not used
    reasons: list[Reason] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    file: str = ""


def read_answers(folder: Path, layout: Layout) -> Answers:
    """The answers in the fullest notebook in a folder. Raises UnreadableFile if there is none."""
    found: list[Answers] = []
    unused: dict[str, str] = {}
    given = {Path(file).name for file in layout.master.full.files}
    for name, content in submission.contents(folder):
        if len(found) == MAX_NOTEBOOKS or len(unused) == submission.MAX_FILES:
            limits = f"{MAX_NOTEBOOKS} notebooks or {submission.MAX_FILES} other files"
            raise UnreadableFile(f"There are more than {limits}.")
        if isinstance(content, UnreadableFile):
            unused[name] = f"{name} {content}."
        elif name == submission.REFUSAL:
            unused[name] = content.decode("utf-8", "replace")[:500].strip()
        elif Path(name).name.removesuffix(".txt") not in given:
            try:
                found.append(answers_in(read_notebook(name, content), layout))
                found[-1].file = name
            except UnreadableFile as why:
                unused[name] = f"{name} {why}."
    if not found:
        raise UnreadableFile(" ".join([*unused.values()][:5]) or "No file was handed in.")

    expected = f"{layout.master.stem}.ipynb"
    best = max(found, key=lambda a: (len(a.values), a.file == expected, ".ipynb" in a.file))
    if best.file != expected or len(found) > 1:
        best.notes.append(f"The answers were taken from {best.file}.")
    for other in found:
        if not other.values.items() <= best.values.items():
            best.reasons.append(Reason(Doubt.FILES_DIFFER, other.file, best.file))
    best.strays = [*dict.fromkeys(text for answers in found for text in answers.strays)]
    best.has_picture = any(answers.has_picture for answers in found)
    best.other_files = unused
    return best


def answers_in(notebook: Notebook, layout: Layout) -> Answers:
    """The answers in one notebook. Raises UnreadableFile if it is not this assignment."""
    master, cells = layout.master, SortedCells(notebook, layout)
    answers = Answers(stamp=dict(notebook.stamp), strays=cells.strays)
    answers.reasons = _check_name(
        notebook, layout, sum(bool(cells.copies[q]) for q in master.points)
    )
    for placed in cells.placed:
        if (cell := placed.cell).is_code and not layout.is_foreign(cell):
            answers.stamp |= stamp_in(cell.text, master.name)  # this is what showed the numbers
            answers.shown |= dict.fromkeys(
                SHOW.findall(cell.text) if cell.output else [], cell.output
            )
        answers.has_picture |= placed.new_picture
    for name in master.samples:
        _take_answer(name, cells, answers)
    for name in master.written:
        _take_written(name, cells, answers)
    return answers


class SortedCells:
    """The text of a notebook's cells, by the answer that it belongs to."""

    def __init__(self, notebook: Notebook, layout: Layout) -> None:
        self.layout, self.placed = layout, list(layout.place(notebook.cells))
        self.copies: dict[str, list[str]] = defaultdict(list)  # a question's own cells
        self.pasted: dict[str, list[str]] = defaultdict(list)  # those from another assignment
        self.loose: dict[str, list[str]] = defaultdict(list)  # other text that names its steps
        self.written: dict[str, list[str]] = defaultdict(list)
        self.code_under: dict[str, list[str]] = defaultdict(list)  # code below a written question
        self.prose: list[str] = []  # what could be a written answer, but is elsewhere
        self.strays: list[str] = []
        before = ""
        for placed in self.placed:
            before = self._sort(placed, before)

    def _sort(self, placed: Placed, before: str) -> str:
        """File one cell. `before`, and the result, name the answer that a cell ends with."""
        cell, steps = placed.cell, self.layout.steps
        if cell.as_handed_out and not HEADING.search(cell.text[:200]):
            self._keep_other(placed, "")
            return ""
        lead, *parts = HEADING.split(cell.text)  # merged cells have several headings
        bodies = [(h.casefold(), body) for h, body in zip(parts[::2], parts[1::2], strict=True)]
        if self.layout.is_foreign(cell):
            for name, body in bodies:
                self.pasted[name] += [body] if step_names(body) & steps.get(name, set()) else []
            return ""
        if placed.is_written:  # any answer cell in it is a quotation
            self._keep_other(placed, cell.text)
            return ""
        if not bodies and (names := step_names(lead)):
            if before and names <= steps[before] - step_names(self.copies[before][-1]):
                self.copies[before][-1] += f"\n{lead}"  # the second half of a cell that was split
                return before
            if placed.answer_to:
                self.copies[placed.answer_to].append(lead)
                return placed.answer_to
        self._keep_other(placed, lead)
        name = ""
        for heading, body in bodies:
            name = heading if heading in steps else placed.answer_to
            if heading in self.layout.master.written:
                self.written[heading] += filter(None, [self.layout.own_words(body)])
            elif name and (name == placed.answer_to or step_names(body) & steps[name]):
                self.copies[name].append(body)
                continue
            elif not cell.grade_id:  # or else it is a question that has since been dropped
                self._keep_other(placed._replace(under="", new_picture=False), body)
            name = ""
        return name

    def _keep_other(self, placed: Placed, text: str) -> None:
        """File the student's own words in some text that is not an answer cell."""
        words = self.layout.own_words(text)
        if words and (name := self._owner(text)):
            self.loose[name].append(HEADING.sub("", text))
        if not (words := f"{words}\n{PICTURE}".strip() if placed.new_picture else words):
            return
        if placed.is_written:
            self.written[placed.under].append(words)
            return
        self.strays.append(words)
        if placed.under:
            self.code_under[placed.under].append(words)
        elif not placed.cell.is_code or PROSE.search(words):
            self.prose.append(words)

    def _owner(self, text: str) -> str:
        """The question with most of its steps named in some text, if it has most of them."""
        names = step_names(text)
        shares = {q: len(names & steps) / len(steps) for q, steps in self.layout.steps.items()}
        best = max(shares, key=shares.__getitem__)
        return best if shares[best] > 0.5 else ""


def _take_answer(name: str, cells: SortedCells, answers: Answers) -> None:
    copies = cells.copies[name]
    filled = _filled(name, copies) or _filled(name, cells.pasted[name])
    if not filled and (filled := _filled(name, cells.loose[name])):
        answers.reasons.append(Reason.on(Doubt.OUTSIDE_CELL, [name]))
    elif not filled and not copies and name != "student":
        answers.reasons.append(Reason.on(Doubt.NO_CELL, [name]))
    answers.texts[name], values = filled[-1] if filled else ((copies or [""])[-1], {})
    if any(other != values for _, other in filled):
        answers.reasons.append(Reason.on(Doubt.COPIES_DIFFER, [name]))
    answers.values |= {(name, step): text for step, text in values.items()}
    unused = (cells.layout.own_words(body) for body in copies if body != answers.texts[name])
    answers.strays += filter(None, unused)
    comments = map(cells.layout.own_words, COMMENT_LINE.findall(answers.texts[name]))
    answers.comments[name] = list(filter(None, comments))
    steps = cells.layout.steps
    if name == "student":
        answers.strays += filter(
            None, [ID_LINE.sub("", cells.layout.own_words(answers.texts[name]))]
        )
    elif misplaced := values.keys() - steps[name]:  # lines that another question asks for
        asked = misplaced & set().union(*steps.values())
        answers.strays += [f"{step} = {values[step]}" for step in sorted(asked)]


def _take_written(name: str, cells: SortedCells, answers: Answers) -> None:
    """A question with no text of its own gets all the other prose, for the marker to judge."""
    parts = cells.written[name]
    bodies = [] if parts else [answers.texts[key] for key in cells.layout.master.samples]
    lines = (line for body in bodies for line in cells.layout.own_words(body).split("\n"))
    inside = list(filter(PROSE.search, lines))  # sentences in an %%answer cell
    if parts and cells.prose:
        answers.notes.append(f"There is more text in the notebook than is shown under {name}.")
    elif not parts and (parts := [*cells.code_under[name], *cells.prose, *inside]):
        answers.notes.append(f"Text from outside its cell is shown as the answer to {name}.")
    elif not parts and not cells.layout.has_cell_for(name, cells.placed):
        answers.reasons.append(Reason.on(Doubt.NO_CELL, [name]))
    answers.texts[name] = within_limit("\n\n".join(dict.fromkeys(parts)))
    if parts:  # an export keeps the words of Markdown, but not its marks
        answers.values[name, ""] = "".join(filter(str.isalnum, answers.texts[name]))


def _check_name(notebook: Notebook, layout: Layout, questions_found: int) -> list[Reason]:
    """Refuse another assignment, or doubt one that has our questions under another name."""
    master = layout.master
    named = {cell.assignment[:80] for cell in notebook.cells if cell.assignment}
    if master.name not in named:
        named |= {name for cell in notebook.cells for name in NAMED.findall(cell.text)}
    other = min(named) if named and master.name not in named else ""
    if other and questions_found <= len(master.points) / 2:
        raise UnreadableFile(f"is the wrong assignment: {other}, not {master.name}")
    if not questions_found:
        raise UnreadableFile(f"has none of the answer cells of {master.name}")
    return [Reason(Doubt.OTHER_NAME, other, master.name)] if other else []


def _filled(name: str, bodies: list[str]) -> list[tuple[str, dict[str, str]]]:
    """The bodies that give any value, each with its values in a form that can be compared."""
    filled = []
    for body in bodies:
        if values := {step: text for step, text in values_in(body).items() if text}:
            filled.append((body, {"id": declared_id(body) or ""} if name == "student" else values))
    return filled
