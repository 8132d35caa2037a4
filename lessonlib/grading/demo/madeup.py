"""A made-up class, with a real class's slips and accidents, as Canvas would deliver it."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from lessonlib.exercises.cells import normalise_id, split_cell
from lessonlib.exercises.question import Question
from lessonlib.exercises.solutions import answer_text, mistakes_in
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.generate import grade_id
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.text import csv_text, mark_text

GIVEN = ("Amara", "Björn", "Chloé", "Dev", "Elif", "Farid", "Grace", "Hana", "Iván", "Jun", "Олена")
FAMILY = ("Adeyemi", "Brown", "Çelik", "Das", "García", "Haddad", "Ito", "Novák", "O'Neill", "王")
WRITTEN = "A made-up answer, waiting for somebody to mark it."


@dataclass
class Student:
    """`file` is the name and content of what they hand in, if they do."""

    name: str
    user_id: int
    number: str
    file: tuple[str, str] | None
    late: bool = False
    excused: bool = False


def question_of(releases: Releases, name: str, student_id: str) -> Question:
    """The question that the present hand-out shows to an ID."""
    return releases.present.variant(name, normalise_id(student_id), releases.master).questions[0]


def notebook(releases: Releases, student_id: str, answers: dict[str, str] | None = None) -> str:
    """The release, filled in with these answers, and with the right ones everywhere else."""
    bodies = {"student": f"id = {student_id}"} | (answers or {})
    master, handout, cells = releases.master, releases.present.handout, []
    for cell in handout.cells:
        source = cell.source
        if grade_id(cell) in master.written:
            source = bodies.get(grade_id(cell), WRITTEN)
        elif cell.cell_type == "code" and (found := split_cell(source)):
            name = found[0]
            if name not in bodies:
                bodies[name] = answer_text(question_of(releases, name, student_id))
            source = f"%%answer {name}\n{bodies[name]}"
        cells.append({**cell, "source": source})
    return json.dumps({**handout, "cells": cells}, indent=1, ensure_ascii=False)


def _attempt(question: Question, student_id: str, weakness: float) -> str:
    """A student keeps their misconceptions from question to question; some are widespread."""
    rng = random.Random(f"{student_id} {answer_text(question)}")
    held = [
        mistake
        for mistake in mistakes_in(question)
        if random.Random(f"{student_id} {mistake.title}").random()
        < weakness * (0.1 + 0.6 * random.Random(mistake.title).random() ** 2)
    ]
    lines = answer_text(question, rng.choice(held) if held else None).splitlines()
    if rng.random() < weakness:  # a slip of the finger
        at = rng.randrange(len(lines))
        name, _, value = lines[at].partition("=")
        lines[at] = f"{name}={value.translate(str.maketrans('1478', '2587'))}"
    if rng.random() < weakness / 2:  # out of time
        lines = lines[: rng.randrange(len(lines))]
    return "\n".join(lines)


def made_up_class(releases: Releases, size: int, written: str = WRITTEN) -> list[Student]:
    """Students of every ability, always the same ones."""
    master, rng, students = releases.master, random.Random(0), []
    for n in range(size):
        number, weakness = f"s{2700001 + n}", rng.random() ** 1.5
        answers = {
            name: _attempt(question_of(releases, name, number), number, weakness)
            for name in master.points
        }
        answers |= dict.fromkeys(master.written, written)
        file = f"{master.stem}.ipynb", notebook(releases, number, answers)
        name = f"{rng.choice(FAMILY)}, {rng.choice(GIVEN)}"
        students.append(Student(name, 1001 + n, number, file, late=n % 17 == 16))
    return students


def have_accidents(releases: Releases, students: list[Student]) -> None:
    """Give seven of the students one of the things that go wrong every term."""
    master = releases.master
    renamed, cut_short, pdf, copier, nameless, absent, excused = students[2:23:3]
    file, whole = f"{master.stem}.ipynb", notebook(releases, cut_short.number)
    renamed.file = f"{master.stem} (1).ipynb", notebook(releases, renamed.number)
    cut_short.file = file, whole[: len(whole) // 2]
    pdf.file = f"{master.stem}.pdf", "%PDF-1.7\n"
    copier.file = students[0].file
    nameless.file = file, notebook(releases, nameless.number, {"student": "id = "})
    absent.file = excused.file = None
    excused.excused = True


def write_download(students: list[Student], path: Path) -> None:
    """What Canvas's "Download Submissions" gives."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for student in students:
            if student.file:
                name, text = student.file
                who = "".join(filter(str.isalnum, student.name.lower())) + "_LATE" * student.late
                archive.writestr(f"{who}_{student.user_id}_{student.user_id + 80000}_{name}", text)


def write_roster(master: Master, students: list[Student], path: Path) -> None:
    """What Canvas's "Export Entire Gradebook" gives."""
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{master.name} (501)"],
        ["    Points Possible", "", "", "", "", mark_text(sum(master.out_of.values()))],
    ]
    for student in students:
        ids = [str(student.user_id), student.number, f"user{student.user_id}"]
        rows.append([student.name, *ids, "Made-up class", "EX" * student.excused])
    path.write_bytes(csv_text(rows).encode())
