"""nbgrader puts the course's path into a URL and into glob patterns without escaping it."""

import glob
import os
from pathlib import Path
from typing import Any


def database_url(root: Path) -> str:
    path = str(root / "gradebook.db").replace("%", "%25").replace("?", "%3F")
    return f"sqlite:///{path}"


def glob_literally(root: Path) -> None:
    """Make `glob.glob` take this start of a pattern as a plain path. nbgrader has no hook here."""
    plain, start = glob.glob, f"{root}{os.sep}"

    def literal(pathname: Any, **options: Any) -> list[Any]:
        if isinstance(pathname, str) and pathname.startswith(start):
            pathname = glob.escape(start) + pathname.removeprefix(start)
        return plain(pathname, **options)

    if glob.escape(start) != start:
        glob.glob = literal
