"""Find a student's answers, whatever has happened to the notebook around them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lessonlib.exercises.cells import HEADING, declared_id, lines_of, split_cell
from lessonlib.grading.marking import submission
from lessonlib.grading.marking.submission import Cell, Notebook, UnreadableFile
from lessonlib.grading.marking.written import written_answers
from lessonlib.grading.releasing.generate import Seed, grade_id, seed_in
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.text import printable

NO_CELL = "The notebook has no cell for {}, which was deleted or added after it was fetched."
NAMED = re.compile(r"""\bAssignment\(\s*["']([\w .-]{1,80})["']""")


@dataclass
class Answers:
    """`texts` has each answer by name. `reasons` call for a person to look, and `notes` do not."""

    texts: dict[str, str] = field(default_factory=dict)
    values: dict[tuple[str, str], str] = field(default_factory=dict)
    seed: Seed | None = None
    numbers: dict[str, str] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    file: str = ""


def read_answers(folder: Path, master: Master) -> Answers:
    """The answers in the fullest notebook in a folder. Raises UnreadableFile if there is none."""
    files = submission.files_in(folder)
    notebooks = [path for path in files if submission.may_be_notebook(path)]
    if len(notebooks) > submission.MAX_NOTEBOOKS:
        raise UnreadableFile(f"There are more than {submission.MAX_NOTEBOOKS} notebooks.")
    found, unused = [], []
    for path in files:
        name = printable(path.relative_to(folder).as_posix())
        if name == submission.REFUSAL:
            unused.append(path.read_text("utf-8", "replace")[:500].strip())
        elif path in notebooks:
            try:
                found.append(answers_in(submission.read_notebook(path), master))
                found[-1].file = name
            except UnreadableFile as why:
                unused.append(f"{name} {why}.")
        elif name not in master.handout.files and not (notebooks and path.suffix == ".py"):
            kind = "a PDF, " if path.suffix.lower() == ".pdf" else ""
            unused.append(f"{name} is {kind}not a notebook.")
    if not found:
        raise UnreadableFile(" ".join(unused[:5]) or "No file was handed in.")

    expected = f"{master.stem}.ipynb"
    best = max(found, key=lambda answers: (len(answers.values), answers.file == expected))
    if best.file != expected or len(found) > 1:
        best.notes.append(f"The answers were taken from {best.file}.")
    for other in found:
        if not other.values.items() <= best.values.items():
            best.reasons.append(f"{other.file} has answers that differ from {best.file}.")
    if unused:
        unanswered = master.out_of.keys() - {name for name, _ in best.values}
        if unanswered:
            best.reasons.append(f"Missing answers may be in another file: {' '.join(unused[:5])}")
        else:
            best.notes.append(f"Not used: {' '.join(unused[:5])}")
    return best


def answers_in(notebook: Notebook, master: Master) -> Answers:
    """The answers in one notebook. Raises UnreadableFile if it is not this assignment."""
    copies, borrowed, loose, used = _sort_cells(notebook.cells, master)
    reasons = _check_assignment(notebook, master, sum(bool(copies[key]) for key in master.points))
    numbers = {key: str(n)[:20] for key, n in notebook.numbers.items() if key in master.points}
    answers = Answers(seed=_seed(notebook, master), numbers=numbers, reasons=reasons)
    for name in master.samples:
        filled = _filled(copies[name]) or _filled(borrowed[name])
        if not filled and (filled := _filled(loose[name])):
            answers.reasons.append(f"The answer to {name} was taken from outside its answer cell.")
        elif not filled and not copies[name] and name in master.points:
            answers.reasons.append(NO_CELL.format(name))
        answers.texts[name] = (filled or copies[name] or [""])[-1]
        values = [{"id": declared_id(b) or ""} if name == "student" else _values(b) for b in filled]
        if any(other != values[-1] for other in values):
            answers.reasons.append(f"Copies of the answer to {name} differ. The last one counts.")
        if values:
            answers.values |= {(name, step): text for step, text in values[-1].items()}
    rest = [cell._replace(text="") if n in used else cell for n, cell in enumerate(notebook.cells)]
    written, notes, absent = written_answers(rest, master)
    answers.reasons += map(NO_CELL.format, absent)
    answers.texts |= written
    answers.values |= {(name, ""): text for name, text in written.items() if text}
    answers.notes += notes
    return answers


Bodies = dict[str, list[str]]


def _sort_cells(cells: list[Cell], master: Master) -> tuple[Bodies, Bodies, Bodies, set[int]]:
    """Each question's own cells, those pasted from elsewhere, and stray lines that name its steps.

    Last comes the position of every cell that was recognised as an answer.
    """
    labels = {}
    for cell in master.cells:
        if cell.cell_type == "code" and (answer := split_cell(cell.source)):
            labels[grade_id(cell)] = labels[cell.id] = answer[0]
    copies: Bodies = defaultdict(list)
    borrowed: Bodies = defaultdict(list)
    loose: Bodies = defaultdict(list)
    used, last = set(), ""
    for position, cell in enumerate(cells):
        foreign = cell.assignment not in ("", master.name)
        label = "" if foreign else labels.get(cell.grade_id) or labels.get(cell.id, "")
        _, *parts = HEADING.split(cell.text)  # merged cells have several headings
        for heading, body in zip(parts[::2], parts[1::2], strict=True):
            used.add(position)
            name = heading.casefold() if heading.casefold() in master.steps else label
            if name and (name == label or _names(body) & master.steps[name]):
                (borrowed if foreign else copies)[name].append(body)
                last = name
            elif not (name or foreign or cell.grade_id) and (name := _owner(body, master)):
                loose[name].append(body)
        if parts or foreign or cell.text in master.given_texts:
            continue
        names = _names(cell.text)
        if (
            last
            and copies[last]
            and names
            and names <= master.steps[last] - _names(copies[last][-1])
        ):
            copies[last][-1] += f"\n{cell.text}"  # the second half of a cell that was split
            used.add(position)
        elif label and names:
            copies[label].append(cell.text)
            used.add(position)
        elif name := _owner(cell.text, master):
            loose[name].append(cell.text)
    return copies, borrowed, loose, used


def _check_assignment(notebook: Notebook, master: Master, questions_found: int) -> list[str]:
    """Refuse another assignment, or doubt one that has our questions under another name."""
    named = {name for cell in notebook.cells for name in NAMED.findall(cell.text)}
    named |= {cell.assignment[:80] for cell in notebook.cells if cell.assignment}
    other = min(named) if named and master.name not in named else ""
    if other and questions_found <= len(master.points) / 2:
        raise UnreadableFile(f"is the wrong assignment: {other}, not {master.name}")
    if not questions_found:
        raise UnreadableFile(f"has none of the answer cells of {master.name}")
    return [f"The notebook calls itself {other}, not {master.name}."] if other else []


def _seed(notebook: Notebook, master: Master) -> Seed | None:
    """The seed that this copy says it has. The set-up cell is what showed the numbers."""
    setups = [cell.text for cell in notebook.cells if master.name in NAMED.findall(cell.text)]
    seeds = [notebook.seed, *map(seed_in, setups)]
    usable = [seed for seed in seeds if type(seed) in (str, int) and repr(seed).isprintable()]
    return usable[-1] if usable else None


def _owner(body: str, master: Master) -> str:
    """The question with most of its steps named in some text, if it has most of them."""
    names = _names(body)
    shares = {name: len(names & steps) / len(steps) for name, steps in master.steps.items()}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.5 else ""


def _names(body: str) -> set[str]:
    return {line.name for line in lines_of(body) if line.name}


def _values(body: str) -> dict[str, str]:
    lines = [line for line in lines_of(body) if line.name and line.text]
    return {line.name: "".join(line.text.casefold().split()) for line in lines}


def _filled(bodies: list[str]) -> list[str]:
    return [body for body in bodies if _values(body)]
