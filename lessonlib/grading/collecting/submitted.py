"""Put submissions into submitted/ whole or not at all, and keep the ones they replace."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lessonlib.grading.course import Course
from lessonlib.grading.marking.submission import REFUSAL

MAX_FILE_BYTES = 100 * 10**6
# What Jupyter's commands load, and what Python imports, from the folder that they are run in.
SETTINGS = re.compile(r".*_config\.(py|json)", re.I | re.S)
MODULE = re.compile(r".*\.(py[cdw]?|so)", re.I | re.S)


@contextmanager
def replacing(course: Course, name: str, student: str, is_code: bool) -> Iterator[Path]:
    """An empty folder to fill, which then becomes the student's submission.

    Their previous one moves to downloaded/NAME/replaced/STUDENT/1, 2, ... Files that a command
    could run gain the ending .txt, but for the modules that a code assignment may need.
    """
    store = course.root / "downloaded" / name
    incoming = store / ".incoming"
    shutil.rmtree(incoming, ignore_errors=True)
    incoming.mkdir(parents=True)
    yield incoming
    for path in sorted(incoming.rglob("*"), reverse=True):
        if SETTINGS.fullmatch(path.name) or (MODULE.fullmatch(path.name) and not is_code):
            safe = path.with_name(f"{path.name[-60:]}.txt")
            while safe.exists():
                safe = safe.with_name(f"{safe.name}.txt")
            path.rename(safe)
    target = course.folder("submitted", name, student)
    if target.exists():
        history = store / "replaced" / student
        history.mkdir(parents=True, exist_ok=True)
        numbers = [int(old.name) for old in history.iterdir() if old.name.isdecimal()]
        target.rename(history / str(max(numbers, default=0) + 1))
    target.parent.mkdir(parents=True, exist_ok=True)
    incoming.rename(target)


def refuse_file(folder: Path, file: str) -> None:
    """Leave the grader the reason why a file is missing."""
    advice = " Ask for it with outputs cleared." * file.endswith(".ipynb")
    reason = f"{file} is over {MAX_FILE_BYTES // 10**6} MB.{advice}"
    (folder / REFUSAL).write_text(reason, encoding="utf-8", errors="replace")
