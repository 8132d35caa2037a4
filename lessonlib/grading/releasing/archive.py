"""Every release is kept in archive/, so that work can be marked on what it was shown."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from lessonlib.exercises import Assignment
from lessonlib.exercises.handout import Pools, Prompt, variant_index
from lessonlib.exercises.markup import prompt_html
from lessonlib.exercises.question import Question
from lessonlib.exercises.render import solution_html
from lessonlib.exercises.variants import as_shown
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.releasing.bundle import Attempts, stamp_in, unpack
from lessonlib.grading.releasing.generate import Folder, Seed
from lessonlib.grading.releasing.master import Master, run_setup

VERSION_1 = "version-1"  # its hand-outs have no pools: they hold the seed, and draw for each ID


@dataclass(eq=False)
class Variant:
    """One question as some students were shown it, and the ways to mark it.

    There are two where the instructor has edited the question but not its numbers, and the
    better mark then counts. If `is_lost`, nothing draws those numbers any more.
    """

    shown: Prompt
    questions: list[Question]
    is_lost: bool = False

    @cached_property
    def html(self) -> str:
        return prompt_html(*self.shown)

    @cached_property
    def solutions(self) -> list[str]:
        return [solution_html(question) for question in self.questions]


@dataclass
class Release:
    """A hand-out that students may hold, and the set-up cell and files that drew it."""

    handout: NotebookNode
    seed: Seed
    setup: str
    folder: Path
    _variants: dict[tuple[str, Any], Variant] = field(default_factory=dict, init=False, repr=False)

    @property
    def id(self) -> str:
        return self.stamp.get("release", VERSION_1)

    @property
    def stamp(self) -> dict[str, Any]:
        return self.handout.metadata.lessonlib

    @cached_property
    def packed(self) -> tuple[str, Pools, Attempts]:
        cells = (cell.source for cell in self.handout.cells if "release=" in cell.source)
        return ("", {}, {}) if self.id == VERSION_1 else unpack(max(cells, key=len))

    @property
    def pools(self) -> Pools:
        return self.packed[1]

    @cached_property
    def assignment(self) -> Assignment:
        return run_setup(self.setup, self.folder)[1]

    def has(self, name: str) -> bool:
        return name in (self.pools or self.stamp["numbers"])

    def variant(self, name: str, student_id: str, master: Master) -> Variant:
        """What an ID was shown. Students with the same variant share one object."""
        key: Any = student_id
        if self.pools:
            key = variant_index(master.name, name, student_id, len(self.pools[name]))
        if (name, key) not in self._variants:
            self._variants[name, key] = self._draw_again(name, key, master)
        return self._variants[name, key]

    def _draw_again(self, name: str, key: Any, master: Master) -> Variant:
        """Prefer the present master, which has the instructor's corrections."""

        def draw(assignment: Assignment) -> Question:
            if self.pools:
                return assignment.from_pool(name, self.seed, key, self.packed[2][name][key])
            return assignment.for_id(name, self.seed, key)

        shown = self.pools[name][key] if self.pools else as_shown(draw(self.assignment))
        drawn, same = [], []
        for source in (master, self):
            with suppress(Exception):  # it may have become another kind of question, or a tie
                now = as_shown(question := draw(source.assignment))
                if now == shown and source is master:
                    return Variant(shown, [question])
                drawn.append(question)
                same += [question] * _has_numbers_of(shown[0], now[0])
        return Variant(shown, same or drawn[-1:] or [master.assignment.sample(name)], not same)

    def archived(self, course: Course, name: str, files: dict[str, bytes]) -> dict[Path, bytes]:
        """The files that keep this release. The one that lists it comes last."""
        folder = course.root / "archive" / name / self.id
        about = json.dumps({"seed": self.seed, "setup": self.setup}, indent=1)
        return {folder / "files" / path: content for path, content in files.items()} | {
            folder / "handout.ipynb": f"{nbformat.v4.writes(self.handout)}\n".encode(),
            folder / "release.json": about.encode(),
        }


def numbers_in(prompt: list[Any]) -> list[str]:
    """The values in a prompt's tables or, if it has none, the numbers in its text."""
    tables = [part for part in prompt if not isinstance(part, str)]
    values = [value for _, *rows in tables for _, *row in rows for value in row]
    return values or _numbers_in_text(prompt)


def _numbers_in_text(prompt: list[Any]) -> list[str]:
    return re.findall(r"\d+(?:\.\d+)?", " ".join(part for part in prompt if isinstance(part, str)))


def _has_numbers_of(shown: list[Any], prompt: list[Any]) -> bool:
    """Whether a prompt has the tables that were shown, and every number in the text around them."""
    in_text = Counter(_numbers_in_text(shown)) <= Counter(_numbers_in_text(prompt))
    return in_text and numbers_in(shown) == numbers_in(prompt)


def archived_releases(course: Course, name: str) -> dict[str, Release]:
    releases = {}
    for path in sorted((course.root / "archive" / name).glob("*/release.json")):
        try:
            about = json.loads(path.read_bytes())
            handout = nbformat.v4.reads(path.with_name("handout.ipynb").read_text("utf-8"))
            release = Release(handout, about["seed"], about["setup"], path.with_name("files"))
            releases[release.id] = release
        except (ValueError, KeyError, AttributeError, OSError) as error:
            raise CourseError(f"{path.parent} is damaged. Restore it, or move it away.") from error
    return releases


def present_release(course: Course, master: Master, kept: dict[str, Release]) -> Release | None:
    """The release in release/. A clone may lack its archive, and then the master stands in."""
    given = Folder.read(course, "release", master.name)
    if not given.stamp:
        return None
    handout = next(iter(given.notebooks.values()))
    if "seed" in given.stamp:
        setups = [cell.source for cell in handout.cells if stamp_in(cell.source, master.name)]
        folder = course.folder("release", master.name)
        return Release(handout, given.stamp["seed"], "".join(setups[:1]), folder)
    if release := kept.get(given.stamp["release"]):
        return replace(release, handout=handout)
    return Release(handout, course.seed, master.setup, master.folder)


class Releases:
    """All that students may hold of one assignment. `old_seeds` are those of format version 1."""

    def __init__(self, course: Course, master: Master, old_seeds: Iterable[Seed] = ()) -> None:
        self.master, self.kept = master, archived_releases(course, master.name)
        present = present_release(course, master, self.kept)
        assert present, "Master.released has checked that there is one"
        self.present = self.kept[present.id] = present
        self.old_seeds = [*old_seeds, *(release.seed for release in self.kept.values())]
        self._on_seed: dict[Seed, Release] = {}

    def named_by(self, stamp: dict[str, Any]) -> tuple[Release, bool]:
        """The release to mark a copy on, and whether it is surely the one that the copy names."""
        if "release" in stamp:
            release = self.kept.get(str(stamp["release"]))
            return release or self.present, release is not None
        if "seed" in stamp and stamp["seed"] in self.old_seeds:
            return self.on_seed(stamp["seed"]), VERSION_1 in self.kept
        return self.kept.get(VERSION_1, self.present) if "seed" in stamp else self.present, True

    def others(self, stamp: dict[str, Any]) -> list[Release]:
        """Every release that a copy could have come from, whatever it says."""
        seeds = [stamp["seed"]] if type(stamp.get("seed")) in (str, int) else []
        seeds += [seed for seed in self.old_seeds if VERSION_1 in self.kept and not stamp]
        return [*self.kept.values(), *map(self.on_seed, dict.fromkeys(seeds))]

    def on_seed(self, seed: Seed) -> Release:
        """A hand-out of format version 1 with this seed."""
        if seed not in self._on_seed:
            stamp = {"lessonlib": {"numbers": dict.fromkeys(self.master.points)}}
            stand_in = nbformat.from_dict({"metadata": stamp})
            release = Release(stand_in, seed, self.master.setup, self.master.folder)
            release = self.kept.get(VERSION_1, release)
            self._on_seed[seed] = release if release.seed == seed else replace(release, seed=seed)
        return self._on_seed[seed]
