"""Unpack a Canvas or Moodle download into submitted/, losing nothing that was there."""

import hashlib
import json
import re
import shutil
import unicodedata
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from lessonlib.grading.collecting.lms import read_names
from lessonlib.grading.collecting.roster import Sender
from lessonlib.grading.collecting.submitted import MAX_FILE_BYTES, refuse_file, replacing
from lessonlib.grading.course import Course, CourseError, Progress, read_json, write_file
from lessonlib.grading.marking.submission import BOOKKEEPING, LITTER
from lessonlib.grading.releasing.generate import Folder, read_source
from lessonlib.grading.text import some_of

MAX_ENTRIES = 50_000
MAX_BYTES = 2 * 10**9  # unpacked
UNFINISHED = "unfinished.json"  # names the zip for as long as it is only partly imported
_UTF8_FLAG = 0x800


@dataclass
class StudentFiles:
    """One student's part of a download."""

    sender: Sender
    files: dict[str, ZipInfo] = field(default_factory=dict)
    digest: str = ""
    about: str | None = None  # the assignment that the files name, if any

    @property
    def version(self) -> list[int]:
        """Greater for a later download of later work. The zip's dates are not hand-in times."""
        return [self.sender.attachment, *max(info.date_time for info in self.files.values())]


class Download:
    """A zip from the LMS, read and checked in full before anything in the course changes."""

    def __init__(self, path: Path, course: Course, name: str) -> None:
        self.path, self.course, self.name = path, course, name
        self.source = read_source(course, name)
        self.warnings: list[str] = []
        try:
            with ZipFile(path) as archive:
                self.by_student = self._sort(self._entries(archive))
                assignments = course.assignments()
                for work in self.by_student.values():
                    _examine(archive, work, assignments)
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
            raise CourseError(
                f"{path.name} is damaged or is not a plain zip ({error}). Download it again."
            ) from error
        self._refuse_other_work()

    def _refuse_other_work(self) -> None:
        """One student may hand in the wrong thing. If most have, it is the wrong zip."""
        everybody, name = self.by_student.values(), self.name
        votes = Counter(work.about for work in everybody if work.about)
        for other, count in votes.most_common(1):
            if count > votes[name]:
                raise CourseError(f"{self.path.name} holds work on {other}, not {name}.")
        notebooks = any(file.endswith(".ipynb") for work in everybody for file in work.files)
        # Nothing in a code assignment's notebook need name it.
        could_be = votes[name] or (notebooks and not self.source.is_hand_worked)
        if len(everybody) >= 3 and not could_be:
            raise CourseError(
                f"Nobody in {self.path.name} has handed in {name}. Is it the right zip?"
            )

    def _entries(self, archive: ZipFile) -> dict[str, ZipInfo]:
        """The files by path, without what macOS, Windows and Jupyter leave lying about."""
        infos = archive.infolist()
        if len(infos) > MAX_ENTRIES or sum(info.file_size for info in infos) > MAX_BYTES:
            raise CourseError(
                f"{self.path.name} unpacks to over {MAX_BYTES // 10**9} GB or {MAX_ENTRIES:,} "
                "files. Download part of the class at a time."
            )
        entries = {}
        for info in infos:
            path = _path_of(info)
            parts = path.split("/")
            if ".." in parts or re.match(r"/|[A-Za-z]:/", path):
                raise CourseError(
                    f"{self.path.name} is refused: its entry {path!r} points outside the folder."
                )
            if parts[-1] and not parts[-1].startswith("._") and LITTER.isdisjoint(parts):
                entries[path] = info
        return entries

    def _sort(self, entries: dict[str, ZipInfo]) -> dict[str, StudentFiles]:
        named = read_names(sorted(entries), self.name)
        if not named:
            raise CourseError(
                f"No file in {self.path.name} is named as Canvas or Moodle names a submission. "
                "Give the zip as it was downloaded."
            )
        if strays := sorted(entries.keys() - named.keys()):
            self.warnings.append(f"Not imported, as no student is named: {some_of(strays)}.")
        grouped = defaultdict(list)
        for path, (sender, file) in named.items():
            grouped[sender.student].append((sender, file, entries[path]))
        by_student = {}
        for student, sent in grouped.items():
            # Feedback goes back under the name of the newest notebook.
            sender = max(sent, key=lambda one: (one[1].endswith(".ipynb"), one[0].attachment))[0]
            by_student[student] = work = StudentFiles(sender)
            taken = set(BOOKKEEPING)  # a student's timestamp.txt must not pass for ours
            for _, file, info in sent:
                work.files[_free_name(file, taken)] = info
        return by_student

    def unpack(self, progress: Progress) -> None:
        """Bring in what is new. Unchanged work is left alone, and so are your repairs to it."""
        imports = _read_imports(self.course, self.name)
        unfinished = _imports_path(self.course, self.name).with_name(UNFINISHED)
        write_file(unfinished, json.dumps(str(self.path.resolve())).encode())
        older: list[str] = []
        with ZipFile(self.path) as archive:
            for done, (student, work) in enumerate(self.by_student.items(), start=1):
                progress(done, len(self.by_student))
                there = self.course.folder("submitted", self.name, student).is_dir()
                known = imports.get(student) if there else None
                differs = not known or known["digest"] != work.digest
                if known and work.version < known["version"]:
                    older += [student] * differs
                    continue
                if differs:
                    is_code = not self.source.is_hand_worked
                    with replacing(self.course, self.name, student, is_code) as folder:
                        _extract(archive, work, folder)
                        _undo_renaming(folder, self.source)
                about = {"digest": work.digest, "version": work.version}
                imports[student] = about | {"sender": asdict(work.sender)}
        write_file(_imports_path(self.course, self.name), json.dumps(imports, indent=1).encode())
        unfinished.unlink()
        if older:
            self.warnings.append(
                f"{self.path.name} is older than an earlier import, so the later work was kept "
                f"for {some_of(older)}. To go back to the older, move their folders out of "
                "submitted/ and import it again."
            )


def senders(course: Course, name: str) -> dict[str, Sender]:
    """Everybody whose work on an assignment came from an LMS, over all downloads."""
    return {who: Sender(**known["sender"]) for who, known in _read_imports(course, name).items()}


def unfinished_import(course: Course, name: str) -> Path | None:
    """The zip that a killed run was importing."""
    path = read_json(_imports_path(course, name).with_name(UNFINISHED), "")
    if path and not Path(path).is_file():
        raise CourseError(f"The import of {path} was cut short. Give it again with --from.")
    return Path(path) if path else None


def _imports_path(course: Course, name: str) -> Path:
    return course.root / "downloaded" / name / "imported.json"


def _read_imports(course: Course, name: str) -> dict[str, dict]:
    return read_json(_imports_path(course, name), {})


def _path_of(info: ZipInfo) -> str:
    """Canvas and macOS write UTF-8 without saying so, which zipfile then reads as code page 437."""
    path = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        path = info.orig_filename.encode("cp437").decode("utf-8", "replace")
    return unicodedata.normalize("NFC", path).replace("\\", "/")


def _free_name(file: str, taken: set[str]) -> str:
    """A name that any disk accepts and that no other file of this student has."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", file.rpartition("/")[2])[-60:].strip(". ") or "file"
    free, copy = name, 1
    while free.casefold() in taken:
        copy += 1
        free = f"{copy}-{name}"
    taken.add(free.casefold())
    return free


def _examine(archive: ZipFile, work: StudentFiles, assignments: list[str]) -> None:
    """Read every byte, which checks it, and note what the work is about."""
    digest = hashlib.sha256()
    for file, info in sorted(work.files.items()):
        content = archive.read(info) if info.file_size <= MAX_FILE_BYTES else b""
        digest.update(file.encode() + b"\0" + hashlib.sha256(content).digest())
        declared = [name for name in assignments if rf"ssignment(\"{name}\"".encode() in content]
        titled = [name for name in assignments if name in file]
        work.about = max(declared or titled, key=len, default=work.about)
    work.digest = digest.hexdigest()


def _extract(archive: ZipFile, work: StudentFiles, folder: Path) -> None:
    for file, info in work.files.items():
        if info.file_size > MAX_FILE_BYTES:
            refuse_file(folder, file)
            continue
        with archive.open(info) as packed, open(folder / file, "wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)


def _undo_renaming(folder: Path, source: Folder) -> None:
    """Canvas calls a second `hw.ipynb` `hw-1.ipynb`, which nbgrader's kernel route passes over."""
    notebooks = list(folder.glob("*.ipynb"))
    if not source.is_hand_worked and len(notebooks) == len(source.notebooks) == 1:
        notebooks[0].rename(folder / f"{next(iter(source.notebooks))}.ipynb")
