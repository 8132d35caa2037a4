"""Put submissions into submitted/ whole or not at all, and keep the ones they replace."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lessonlib.grading.course import Course
from lessonlib.grading.marking.submission import REFUSAL

MAX_FILE_BYTES = 100 * 10**6


@contextmanager
def replacing(course: Course, name: str, student: str) -> Iterator[Path]:
    """An empty folder to fill, which then becomes the student's submission.

    Their previous one moves to downloaded/NAME/replaced/STUDENT/1, 2, ...
    """
    store = course.root / "downloaded" / name
    arriving = store / ".arriving"
    shutil.rmtree(arriving, ignore_errors=True)
    arriving.mkdir(parents=True)
    yield arriving
    target = course.folder("submitted", name, student)
    if target.exists():
        history = store / "replaced" / student
        history.mkdir(parents=True, exist_ok=True)
        numbers = [int(old.name) for old in history.iterdir() if old.name.isdecimal()]
        target.rename(history / str(max(numbers, default=0) + 1))
    target.parent.mkdir(parents=True, exist_ok=True)
    arriving.rename(target)


def refuse_file(folder: Path, file: str) -> None:
    """Leave the grader the reason why a notebook is missing. Other files are not marked anyway."""
    if file.endswith(".ipynb"):
        reason = f"{file} is over {MAX_FILE_BYTES // 10**6} MB. Ask for it with outputs cleared."
        (folder / REFUSAL).write_text(reason, encoding="utf-8")
