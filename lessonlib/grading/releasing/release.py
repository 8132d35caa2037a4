"""Release an assignment so that a failure leaves the old release and the marks as they were."""

import json
from collections.abc import Iterator

import nbformat
from nbgrader import api, utils

from lessonlib.grading import gradebook
from lessonlib.grading.config import PLUGINS
from lessonlib.grading.course import Course, CourseError, writing
from lessonlib.grading.releasing.generate import Folder, Seed, Stamp, generate, read_source
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.save_cells import questions_of, save_cells


def release(course: Course, name: str, database: bool = True) -> list[str]:
    """Regenerate release/`name` and the gradebook's copy of it. Return any warnings."""
    with course.lock():
        source, old = read_source(course, name), _last_stamp(course, name)
        warnings = []
        if source.is_hand_worked:
            seed = _course_seed(course)
            if old and old["seed"] != seed and course.students(name):
                seed = old["seed"]
                warnings.append(
                    f"{name} keeps the seed {seed!r}, because work done on those numbers is in "
                    "submitted/. For a new term, start a new course with `lessonlib init`."
                )
            master = Master(course, name, source, seed)
            full, handout = master.full, master.handout
            if course.students(name):
                warnings += _what_changed(old, master)
        else:
            full, handout = generate(course, name, source, None)

        folder = course.folder("release", name)
        files = {folder / path: content for path, content in handout.files.items()}
        for stem, notebook in handout.notebooks.items():
            files[folder / f"{stem}.ipynb"] = f"{nbformat.v4.writes(notebook)}\n".encode()
        if not (plugins := course.root / "nbgrader_config.json").exists():
            files[plugins] = f"{json.dumps(PLUGINS, indent=1)}\n".encode()
        with writing(files):
            if database:
                with course.gradebook() as gb:
                    record_release(gb, name, full, source.digest, [old, handout.stamp])
                    gb.db.commit()
        for path in set(utils.find_all_files(str(folder), [])) - set(map(str, files)):
            utils.remove(path)
    return warnings


def record_release(
    gb: api.Gradebook, name: str, full: Folder, digest: str, stamps: list[Stamp]
) -> None:
    """Save the cells, and forget the scores that tests now out of date have given.

    `stamps` join those of all the releases that students may hold, with the present one last.
    """
    save_cells(gb, name, full)
    before = gradebook.recall(gb, "release").get(name, {"digest": digest, "stamps": []})
    if before["digest"] != digest and not full.is_hand_worked:
        entries = gradebook.entries(gb, name).values()
        stale = [{"id": g.id, "auto_score": None} for e in entries for g in e.grades.values()]
        gradebook.change_rows(gb, api.Grade, stale)
    stamps = before["stamps"] + stamps
    texts = [cell.source for notebook in full.notebooks.values() for cell in notebook.cells]
    lines = {line.strip() for text in texts for line in text.split("\n")} - {""}
    now = {
        "lines": sorted(lines.union(before.get("lines", []))),
        "digest": digest,
        "stamps": [s for n, s in enumerate(stamps) if s and s not in stamps[n + 1 :]],
        "questions": [*questions_of(gb.find_assignment(name), full.notebooks).items()],
    }
    gradebook.remember(gb, "release", {name: now})


def _what_changed(old: Stamp, master: Master) -> Iterator[str]:
    """What this release does to work that is already in."""
    before = old.get("numbers", master.numbers)
    if changed := [key for key, n in master.numbers.items() if before.get(key, n) != n]:
        yield (
            f"The numbers in {', '.join(changed)} have changed. Work on {master.name} that was "
            "done on the old ones will be listed for review, until you undo that edit and release."
        )
    if added := [key for key in master.numbers if key not in before]:
        yield f"Work on {master.name} that lacks {', '.join(added)} will be listed for review."


def _course_seed(course: Course) -> Seed:
    if type(course.seed) not in (str, int):
        raise CourseError(
            f"The seed in nbgrader_config.py is {course.seed!r}. Give text or a whole number."
        )
    return course.seed


def _last_stamp(course: Course, name: str) -> Stamp:
    """What students were given: from the release or, if that is gone, from the gradebook."""
    try:
        stamp = Folder.read(course, "release", name).stamp
    except CourseError:
        stamp = {}
    if not stamp and course.students(name):
        with course.gradebook() as gb:
            stamps = gradebook.recall(gb, "release").get(name, {}).get("stamps")
        return stamps[-1] if stamps else {}
    return stamp
