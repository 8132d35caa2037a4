"""A course folder: where things are, its gradebook, and safe ways to write to it."""

import glob
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets import Any, Instance
from traitlets.config import LoggingConfigurable, PyFileConfigLoader

from lessonlib.grading.adapter.gradebook import FACTS, disable_kernels

Progress = Callable[[int, int], None]
T = TypeVar("T")


class CourseError(NbGraderException):
    """Something that the instructor can put right. The message says what, and how."""


class Course(LoggingConfigurable):
    """The folder that holds nbgrader_config.py."""

    seed = Any(help="With a student's ID, this decides their numbers.").tag(config=True)
    time_zone = Any(None, help="Where due dates are meant; None for here.").tag(config=True)
    coursedir = Instance(CourseDirectory)

    @classmethod
    def open(cls, folder: str | Path) -> "Course":
        """Read the course in `folder`."""
        path = Path(folder).resolve() / "nbgrader_config.py"
        if not path.is_file():
            raise CourseError(f"{path.parent} is not a course: it has no nbgrader_config.py.")
        try:
            config = PyFileConfigLoader(str(path)).load_config()
        except Exception as error:
            raise CourseError(f"{path} has a mistake in it: {error}") from error
        if "seed" not in config.Course:
            raise CourseError(f"{path} must call lessonlib.grading.configure.")
        return cls(config=config, coursedir=CourseDirectory(config=config))

    def require_config(self) -> None:
        """nbgrader carries on with its defaults when it cannot load the config. We must not."""
        if "seed" not in self.config.Course:
            Course.open(self.root)  # names the mistake
            raise CourseError("nbgrader has not loaded nbgrader_config.py. Run it in the course.")

    @property
    def root(self) -> Path:
        return Path(self.coursedir.root)

    def folder(self, step: str, name: str, student: str = ".") -> Path:
        """Where an assignment is kept at one step: source, release, submitted and so on."""
        directory = getattr(self.coursedir, f"{step}_directory")
        return Path(self.coursedir.format_path(directory, student, name))

    def assignments(self) -> list[str]:
        """The names of the assignments in source/."""
        names = _folder_names(self.folder("source", "\0"))
        return [name for name in names if any(self.folder("source", name).glob("*.ipynb"))]

    def students(self, name: str) -> list[str]:
        """Everybody who has a folder for this assignment in submitted/."""
        return _folder_names(self.folder("submitted", name, "\0"))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other runs out. The system lifts the lock if this run is killed."""
        lock = FileLock(self.root / "gradebook.db.lock", is_singleton=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            raise CourseError(
                "Another run is releasing or grading in this course. Try again when it ends."
            ) from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """nbgrader's gradebook, made if there is none. Whatever is not committed is undone."""
        try:
            with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
                FACTS.create(gradebook.engine, checkfirst=True)
                disable_kernels(gradebook)
                yield gradebook
        except DatabaseError as error:
            raise CourseError(f"The gradebook could not be used: {error.orig}.") from error


def _folder_names(path: Path) -> list[str]:
    """The names which, put in place of the NUL in `path`, give a folder."""
    before, after = str(path).split("\0")
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
    return sorted(p.removeprefix(before).removesuffix(after) for p in found if os.path.isdir(p))


@contextmanager
def writing(files: dict[Path, bytes]) -> Iterator[None]:
    """Write drafts, run the block, and only then put the drafts in place of the files."""
    drafts = {path: path.with_name(f".{path.name[:50]}.{n}.draft") for n, path in enumerate(files)}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(files[path])
        yield
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise CourseError(f"{path} could not be written: {error.strerror}.") from error
    finally:
        for draft in drafts.values():
            if draft.is_file():
                draft.unlink()


def write_file(path: Path, content: bytes) -> None:
    """Replace a file at one stroke, so that no reader ever sees half of it."""
    with writing({path: content}):
        pass


def read_json(path: Path, default: T) -> T:
    """What an earlier run wrote down, or the default if none did."""
    try:
        return json.loads(path.read_bytes()) if path.exists() else default
    except ValueError as error:
        advice = "Delete it, and grade again with the latest download and roster."
        raise CourseError(f"{path} is damaged. {advice}") from error
