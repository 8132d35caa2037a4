"""Copy the course that comes with the package: lessons for a student, all of it for a teacher."""

import re
import secrets
import shutil
from pathlib import Path

FIRST_LESSON = "00-start-here.ipynb"
CONFIG = "nbgrader_config.py"
STUDENTS_FOLDERS = ("submitted", "downloaded", "autograded", "feedback", "results", "exchange")

_PACKAGE = Path(__file__).parent
# A wheel carries the course inside the package. In a checkout it lies beside it.
SHIPPED = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent

GITIGNORE = """\
# Student data and marks never go into git.
/exchange/
/downloaded/
/submitted/
/autograded/
/feedback/
/results/
/gradebook.db*
/*.csv
/*.xlsx
/*.zip

.ipynb_checkpoints/
__pycache__/
"""


def holds_students_files(folder: Path) -> bool:
    """Whether a folder lies in a part of a course that students' files are copied to."""
    return any(
        inner.name in STUDENTS_FOLDERS
        and any((inner.parent / sign).exists() for sign in (CONFIG, "gradebook.db", "release"))
        for inner in (folder, *folder.parents)
    )


def copy_new(source: Path, target: Path) -> tuple[int, int]:
    """Copy the files that `target` lacks. Returns how many were copied and how many kept."""
    copied = kept = 0
    for file in sorted(source.rglob("*")):
        name = file.relative_to(source)
        if file.is_dir() or any(part.startswith((".", "__pycache__")) for part in name.parts):
            continue
        copy = target / name
        if copy.exists() or copy.is_symlink():
            kept += 1
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        partial = copy.with_name(f".{copy.name}.part")  # half a lesson must not pass for work
        shutil.copyfile(file, partial)
        partial.replace(copy)
        copied += 1
    return copied, kept


def copy_lessons(folder: Path) -> tuple[int, int]:
    """Give a student the lessons, leaving every file that is already there."""
    return copy_new(SHIPPED / "notebooks", folder)


def create_course(folder: Path, seed: str | None = None) -> None:
    """Fill a new or empty folder with the lessons, the masters and a config with its own seed."""
    if folder.exists() and any(not file.name.startswith(".") for file in folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty. Name a new or empty folder for the course.")
    copy_new(SHIPPED / "source", folder / "source")
    copy_lessons(folder / "notebooks")
    with open(folder / ".gitignore", "a", encoding="utf-8") as ignored:
        ignored.write("\n" * bool(ignored.tell()) + GITIGNORE)
    config = (SHIPPED / CONFIG).read_text(encoding="utf-8")
    config = re.sub(r'(?m)^( *seed=)".*"', rf'\1"{seed or secrets.token_hex(8)}"', config)
    (folder / CONFIG).write_text(config, encoding="utf-8")
