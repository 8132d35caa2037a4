"""A student's folder in submitted/, read as data. Nothing in it is run or changed."""

import hashlib
import io
import os
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from lessonlib.grading.text import printable

MAX_MEGABYTES = 64
MAX_FILES = 200
MAX_FOLDER_DEPTH = 20
MAX_ZIP_DEPTH = 2

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # written by nbgrader's exchange
REFUSAL = "refused.txt"  # written by an importer, in place of a file that it would not take
RECEIVED = "received.txt"  # when the exchange really got work whose timestamp says earlier
BOOKKEEPING = (*RECEIPTS, REFUSAL, RECEIVED)
LITTER = {"__MACOSX", "__pycache__", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "desktop.ini"}
_NOT_WORK = {"feedback", RECEIVED, *RECEIPTS, *LITTER}


class UnreadableFile(Exception):
    """A file that cannot be marked. The message completes a sentence that starts with its name."""


def files_in(folder: Path) -> list[Path]:
    """The files that the student handed in, without links, checkpoints and other litter."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_WORK]
        if len(Path(parent).relative_to(folder).parts) >= MAX_FOLDER_DEPTH:
            folders.clear()
        found += [Path(parent, name) for name in names if name[0] != "." and name not in _NOT_WORK]
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def contents(folder: Path) -> Iterator[tuple[str, bytes | UnreadableFile]]:
    """The name of each file, inside zips too, with its content or the reason why it has none."""
    for path in files_in(folder):
        name = printable(path.relative_to(folder).as_posix())
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            yield name, UnreadableFile(f"is larger than {MAX_MEGABYTES} MB")
        elif not os.access(path, os.R_OK):
            yield name, UnreadableFile("may not be read by this account")
        else:
            yield from _unzipped(name, path.read_bytes(), MAX_ZIP_DEPTH)


def _unzipped(name: str, data: bytes, depth: int) -> Iterator[tuple[str, bytes | UnreadableFile]]:
    if not (depth and data.startswith(b"PK\3\4")):
        yield name, data
        return
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if _is_work(entry.filename)]
            if "[Content_Types].xml" in archive.namelist():  # a Word or Excel file is a zip too
                raise UnreadableFile("is not a notebook")
            if (
                len(entries) > MAX_FILES
                or sum(e.file_size for e in entries) > MAX_MEGABYTES * 10**6
            ):
                raise UnreadableFile(f"unpacks to over {MAX_MEGABYTES} MB or {MAX_FILES} files")
            files = {e.filename: archive.open(e).read(e.file_size + 1) for e in entries}
    except UnreadableFile as why:
        yield name, why
    except Exception:  # each decompressor has errors of its own
        yield name, UnreadableFile("is a damaged or encrypted zip")
    else:
        for inner, content in files.items():
            yield from _unzipped(f"{name}/{printable(inner)}", content, depth - 1)


def _is_work(path: str) -> bool:
    parts = path.replace("\\", "/").removeprefix("./").split("/")
    return all(part and part[0] != "." and part not in LITTER for part in parts)


def fingerprint(folder: Path) -> str:
    """A digest that changes when the student hands in something different."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        digest.update(os.fsencode(path.relative_to(folder).as_posix()))
        if os.access(path, os.R_OK):
            with path.open("rb") as file:
                digest.update(file.read(MAX_MEGABYTES * 10**6))
    return digest.hexdigest()


def receipts(folder: Path) -> dict[str, bytes]:
    """The exchange's files, which must travel with the work for feedback to be handed back."""
    paths = [folder / name for name in RECEIPTS]
    return {p.name: p.read_bytes()[:1000] for p in paths if p.is_file() and not p.is_symlink()}
