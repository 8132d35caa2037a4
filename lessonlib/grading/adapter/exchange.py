"""nbgrader's exchange, made safe to release to and to collect from."""

import logging
import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from secrets import token_hex
from stat import S_ISDIR
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment
from nbgrader.utils import parse_utc

from lessonlib.grading.collecting.submitted import MAX_FILE_BYTES, refuse_file, replacing
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking.submission import BOOKKEEPING, RECEIVED
from lessonlib.grading.releasing.generate import Folder

MAX_DEPTH = 10
TIME_TO_COPY = timedelta(minutes=2)


class PrivateRelease(ExchangeReleaseAssignment):
    """Keep an exchange inside the course folder to its owner.

    An exchange elsewhere is there to be shared, as on a hub, and gets nbgrader's usual modes.
    """

    @property
    def private(self) -> bool:
        return Path(self.root).is_relative_to(self.coursedir.root)

    def ensure_root(self) -> None:
        if self.private:
            self.ensure_directory(self.root, 0o700)
        else:
            super().ensure_root()

    def ensure_directory(self, path: str, mode: int) -> None:
        super().ensure_directory(path, 0o700 if self.private else mode)


class Collect(ExchangeCollect):
    """nbgrader's collector, made safe for an inbox that every student can write to.

    The stock one follows links, so a student can hand in the master or a classmate's work. It
    takes a folder made in somebody else's name, and stops at the first odd one.
    """

    skipped: list[str]

    def init_src(self) -> None:
        self.skipped = []
        super().init_src()
        self.src_records: list[dict[str, Any]] = [
            record for record in self.src_records if record["username"]
        ]

    def _skip(self, filename: str, why: str) -> None:
        self.skipped.append(f"Not collected: {filename!r} {why}.")
        self.log.warning(self.skipped[-1])

    def _path_to_record(self, path: str) -> dict[str, Any]:
        """Who handed a folder in, and when. The name is empty if the folder cannot be trusted."""
        import pwd  # the exchange is for POSIX only

        folder = Path(path)
        student, _, stamp = folder.name.rsplit("+", 3)[:3]
        try:
            when = parse_utc(stamp)
            about = folder.lstat()
            owner = about.st_uid
            # You may hand work in for a student yourself, with `nbgrader submit --student`.
            theirs = owner in (0, os.geteuid()) or pwd.getpwuid(owner).pw_name == student
            if S_ISDIR(about.st_mode) and (theirs or not self.check_owner):
                return {"username": student, "filename": folder.name, "timestamp": when}
        except (ValueError, OverflowError, KeyError):
            pass
        self._skip(folder.name, f"is not a submission made by {student}")
        return {"username": "", "filename": folder.name, "timestamp": parse_utc("1970-01-01")}

    def copy_files(self) -> None:
        course = Course(coursedir=self.coursedir)
        name = self.coursedir.assignment_id
        is_code = not Folder.read(course, "source", name).is_hand_worked
        with course.lock():
            for record in filter(self._is_new, self.src_records):
                self.log.info("Collecting submission: %s %s", record["username"], name)
                try:
                    with replacing(course, name, record["username"], is_code) as folder:
                        # The student can edit or delete these two, and nbgrader needs both.
                        (folder / "submission_secret.txt").write_bytes(token_hex().encode())
                        changed = _copy(Path(self.inbound_path, record["filename"]), folder)
                        _write_times(folder, record["timestamp"], changed)
                except PermissionError:
                    self._skip(record["filename"], "cannot be read")

    def _is_new(self, record: dict[str, Any]) -> bool:
        where = self.coursedir
        target = where.format_path(
            where.submitted_directory, record["username"], where.assignment_id
        )
        if not os.path.isdir(target):
            return True
        had, when = where.get_existing_timestamp(target), record["timestamp"]
        newer = had is None or when > had
        return (self.update and newer) or (self.before_duedate and when != had)


def _copy(source: Path, target: Path, depth: int = 1) -> float:
    """Copy plain files and folders only: no links, pipes or devices.

    Returns when the last of them changed, by the one clock that their owner cannot set back.
    """
    changed = []
    for file in source.iterdir():
        if file.is_symlink() or file.name.startswith((".", "__pycache__")) or file.name == RECEIVED:
            continue
        if file.is_dir() and file.name not in BOOKKEEPING and depth < MAX_DEPTH:
            (target / file.name).mkdir()
            changed.append(_copy(file, target / file.name, depth + 1))
        elif file.stat().st_size > MAX_FILE_BYTES:
            refuse_file(target, file.name)
        elif file.is_file():
            shutil.copyfile(file, target / file.name)
            changed.append(file.stat().st_ctime)
    return max([source.stat().st_ctime, *changed])


def _write_times(folder: Path, claimed: datetime, changed: float) -> None:
    """Keep the time in the folder's name, which a student can choose, and any later real one."""
    times = {"timestamp.txt": claimed}
    received = datetime.fromtimestamp(changed, UTC).replace(tzinfo=None)
    if received - claimed > TIME_TO_COPY:
        times[RECEIVED] = received
    for file, time in times.items():
        (folder / file).write_text(f"{time:%Y-%m-%d %H:%M:%S.%f} UTC", encoding="utf-8")


def collect(course: Course, name: str) -> list[str]:
    """Collect new work from the exchange, if anything was released there. Returns warnings."""
    coursedir = CourseDirectory(config=course.config, assignment_id=name)
    quiet = logging.Logger("collect", logging.CRITICAL + 1)
    collector = Collect(coursedir=coursedir, config=course.config, update=True, log=quiet)
    if not Path(collector.root, coursedir.course_id, "inbound").is_dir():
        return []
    try:
        collector.start()
    except ExchangeError as error:
        raise CourseError(f"The exchange cannot be collected from. {error}") from error
    return collector.skipped
