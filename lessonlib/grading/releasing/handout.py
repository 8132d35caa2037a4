"""Make the students' copy of a hand-worked assignment: prompts and a reader, and no key."""

import copy
import json
from pathlib import PurePosixPath
from urllib.parse import unquote

from nbgrader import utils

from lessonlib.exercises.drawing import has_one_key, varying_names
from lessonlib.exercises.handout import Pools
from lessonlib.exercises.variants import as_shown
from lessonlib.grading.course import CourseError
from lessonlib.grading.releasing.bundle import FOLDED, Attempts, setup_cell
from lessonlib.grading.releasing.generate import SEED, Folder, Seed
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.text import short_digest, some_of

POOL_SIZE = 250


def make_handout(master: Master, seed: Seed, warnings: list[str]) -> Folder:
    pools, attempts = _draw_pools(master, seed, warnings)
    release = short_digest(json.dumps([master.name, pools, attempts]))
    notebook = copy.deepcopy(master.blank.notebooks[master.stem])
    notebook.metadata.lessonlib = {"release": release, "source": master.digest}
    prose = ""
    for cell in notebook.cells:
        if cell.cell_type == "code" and SEED.search(cell.source):
            cell.source = setup_cell(master.variable, master.name, release, pools, attempts)
            cell.metadata.update(FOLDED)
            if "checksum" in cell.metadata.get("nbgrader", {}):
                cell.metadata.nbgrader.checksum = utils.compute_checksum(cell)
        else:
            prose += f"{cell.source}\n"
        # These tell a pasted cell from ours, and an earlier release's wording from a student's.
        cell.metadata.update(assignment=master.name, handed_out=short_digest(cell.source))
    return Folder({master.stem: notebook}, _files_to_give(master, unquote(prose), warnings))


def _draw_pools(master: Master, seed: Seed, warnings: list[str]) -> tuple[Pools, Attempts]:
    pools: Pools = {}
    attempts: Attempts = {}
    for name in master.points:
        where = f"Question {name} of source/{master.name}"
        try:
            drawn = [master.assignment.for_pool(name, seed, n) for n in range(POOL_SIZE)]
            attempts[name], pool = zip(*drawn, strict=True)
            pools[name] = [as_shown(question) for question in pool]
        except Exception as error:
            raise CourseError(f"{where} fails: {error}") from error
        if names := varying_names([master.assignment.sample(name), *pool]):
            raise CourseError(
                f"{where} has steps that only some students would get: {some_of(names)}. Everybody "
                "has the same answer cell, so the steps' names must be the same in every draw."
            )
        if has_one_key(pool):
            warnings.append(
                f"{where} has the same answers for every student, so they can be copied. "
                "If it samples a table, ask for fewer rows than the table has."
            )
    return pools, attempts


def _files_to_give(master: Master, prose: str, warnings: list[str]) -> dict[str, bytes]:
    """The files that the hand-out names, such as a figure, but none that a question is made of."""
    private = {PurePosixPath(file).as_posix() for file in master.assignment.files}
    others = {path: data for path, data in master.blank.files.items() if path not in private}
    if unnamed := [path for path in others if path not in prose]:
        warnings.append(
            f"Not handed out, because the notebook does not name them: {some_of(unnamed)}."
        )
    return {path: data for path, data in others.items() if path not in unnamed}
