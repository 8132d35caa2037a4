"""Release an assignment so that a failure leaves the old release and the marks as they were."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import nbformat
from nbgrader import api, utils

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.adapter.save_cells import questions_of, save_cells
from lessonlib.grading.config import PLUGINS
from lessonlib.grading.course import Course, CourseError, writing
from lessonlib.grading.releasing.archive import (
    VERSION_1,
    Release,
    archived_releases,
    numbers_in,
    present_release,
)
from lessonlib.grading.releasing.generate import Folder, Seed, generate, read_source
from lessonlib.grading.releasing.handout import make_handout
from lessonlib.grading.releasing.master import Master


def release(course: Course, name: str, database: bool = True) -> list[str]:
    """Regenerate release/`name` and the gradebook's copy of it. Return any warnings."""
    with course.lock():
        source, warnings = read_source(course, name), list[str]()
        if source.is_hand_worked:
            master = Master(course, name, source)
            full, (handout, files) = master.full, _draw_and_archive(course, master, warnings)
        else:
            (full, handout), files = generate(course, name, source), {}

        folder = course.folder("release", name)
        files |= {folder / path: content for path, content in handout.files.items()}
        for stem, notebook in handout.notebooks.items():
            files[folder / f"{stem}.ipynb"] = f"{nbformat.v4.writes(notebook)}\n".encode()
        if not (plugins := course.root / "nbgrader_config.json").exists():
            files[plugins] = f"{json.dumps(PLUGINS, indent=1)}\n".encode()
        with writing(files):
            if database:
                with course.gradebook() as gb:
                    record_release(gb, name, full, source.digest)
                    gb.db.commit()
        for path in set(utils.find_all_files(str(folder), [])) - set(map(str, files)):
            utils.remove(path)
    return warnings


def _draw_and_archive(
    course: Course, master: Master, warnings: list[str]
) -> tuple[Folder, dict[Path, bytes]]:
    """The new hand-out, and the files that keep it and the old one in the archive."""
    name, seed = master.name, _course_seed(course)
    files: dict[Path, bytes] = {}
    kept, old = archived_releases(course, name), None
    with suppress(CourseError):  # releasing is the way to mend a damaged release
        old = present_release(course, master, kept)
    if old and old.id not in kept:
        step = "release" if old.id == VERSION_1 else "source"
        files |= old.archived(course, name, Folder.read(course, step, name).files)
    if old and old.seed != seed and course.students(name):
        seed = old.seed
        warnings.append(
            f"{name} keeps the seed {seed!r}, because work done on those numbers is in "
            "submitted/. For a new term, start a new course with `lessonlib init`."
        )
    handout = make_handout(master, seed, warnings)
    new = Release(handout.notebooks[master.stem], seed, master.setup, master.folder)
    if old and course.students(name):
        warnings += _what_changed(old, new, name)
    return handout, files | new.archived(course, name, master.full.files)


def record_release(gb: api.Gradebook, name: str, full: Folder, digest: str) -> None:
    """Save the cells, and forget the scores that tests now out of date have given."""
    save_cells(gb, name, full)
    before = gradebook.recall(gb, "release").get(name, {"digest": digest})
    if before["digest"] != digest and not full.is_hand_worked:
        entries = gradebook.entries(gb, name).values()
        stale = [{"id": g.id, "auto_score": None} for e in entries for g in e.grades.values()]
        gradebook.change_rows(gb, api.Grade, stale)
    texts = [cell.source for notebook in full.notebooks.values() for cell in notebook.cells]
    lines = {line.strip() for text in texts for line in text.split("\n")} - {""}
    now = {
        "lines": sorted(lines.union(before.get("lines", []))),
        "digest": digest,
        "questions": [*questions_of(gb.find_assignment(name), full.notebooks).items()],
    }
    gradebook.remember(gb, "release", {name: before | now})


def _what_changed(old: Release, new: Release, name: str) -> Iterator[str]:
    """What this release does to work that is already in."""

    def numbers(release: Release, key: str) -> list[list[str]]:
        return [numbers_in(prompt) for prompt, _ in release.pools.get(key, [])]

    if changed := [k for k in new.pools if old.has(k) and numbers(old, k) != numbers(new, k)]:
        yield (
            f"The numbers in {', '.join(changed)} have changed. Work on an earlier hand-out of "
            f"{name} is marked on its own numbers, from archive/."
        )
    if added := [key for key in new.pools if not old.has(key)]:
        yield f"Work on {name} that lacks {', '.join(added)} will be listed for review."


def _course_seed(course: Course) -> Seed:
    if type(course.seed) not in (str, int):
        raise CourseError(
            f"The seed in nbgrader_config.py is {course.seed!r}. Give text or a whole number."
        )
    return course.seed
