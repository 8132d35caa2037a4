"""`lessonlib grade` from end to end. The quiz: add (4 points), times (6), why (2, by hand)."""

import errno
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest

from lessonlib.grading import pipeline
from lessonlib.grading.adapter import exchange
from lessonlib.grading.collecting import downloads
from tests.grading.courses import (
    ESSAY,
    Work,
    edit,
    hand_in,
    mark_by_hand,
    set_seed,
    snapshot,
    write_code_assignment,
    write_quiz,
)
from tests.grading.lms_files import (
    CANVAS,
    MOODLE,
    feedback,
    grades,
    lessonlib,
    result_file,
    uploaded,
    write,
    write_zip,
)


def grade(course, files=None, roster=None, day=4, code=0, name="quiz"):
    options = ["--from", write_zip(course.root / "in.zip", files, day)] if files else []
    options += ["--roster", write(course.root / "roster.csv", roster)] if roster else []
    return lessonlib(course.root, "grade", name, *options, code=code)


def half_right(course, student_id, **options):
    return Work(course.root, student_id, **options).answer("times", "")


def test_a_canvas_class(quiz):
    roster = CANVAS + "".join(
        f"{name},{n},s{n},u{n},A,,{mark},\n"
        for name, n, mark in [
            ("Cut short", 14, "0.00"),
            ("Copier", 15, ""),
            ("Absent", 16, "0.00"),
            ("Excused", 17, "EX"),
            ("Unmarked", 18, ""),
        ]
    )
    files = {
        "ruizana_11_901_quiz.ipynb": Work(quiz.root, "s11", essay=ESSAY),
        "ruizana_LATE_12_902_quiz (1).ipynb": half_right(quiz, "ARuiz2"),
        "王芳_13_903_作业.ipynb": Work(quiz.root, "s13").answer("add", "").answer("times", ""),
        "cutshort_14_904_quiz.ipynb": bytes(Work(quiz.root, "s14"))[:900],
        "copier_15_905_quiz.ipynb": Work(quiz.root, "s16"),
        "excused_17_907_quiz.ipynb": Work(quiz.root, "s17"),
        "unmarked_18_908_quiz.ipynb": Work(quiz.root, "s18", essay=ESSAY),
        "stranger_19_909_quiz.ipynb": Work(quiz.root, "s19"),
        "__MACOSX/._ruizana_11_901_quiz.ipynb": b"\0\5",
        ".DS_Store": b"\0",
    }
    grade(quiz, files, roster)
    assert "11" not in uploaded(quiz)
    mark_by_hand(quiz, "canvas-11", "why", 1.5)
    said = grade(quiz)

    marks = {
        "11": "11.5",
        "12": "4",
        "13": "0",
    }
    assert uploaded(quiz) == marks
    rows = grades(quiz)
    assert [row["status"] for row in rows.values()] == [
        *["graded"] * 3,
        *["unreadable", "review", "not submitted", "excused", "needs marking", "not on roster"],
    ]
    assert [rows["canvas-11"][column] for column in ("add", "times", "why")] == ["4", "6", "1.5"]
    assert [rows["canvas-14"][column] for column in ("add", "mark")] == ["", ""]
    assert (rows["canvas-12"]["late"], rows["canvas-12"]["late_penalty"]) == ("says Canvas", "")
    assert rows["canvas-19"]["mark"] == "10"
    assert "3 of 8" in said and "canvas-14 (Cut short): unreadable" in said
    assert "changed" not in said and "Not imported" not in said
    assert "1. Grades > Import" in said.partition("To upload:")[2]
    pages = feedback(quiz)
    assert "11.5 / 12" in pages["ruizana_11_901_feedback.ipynb"]
    assert {"王芳_13_903_feedback.ipynb", "ruizana_LATE_12_902_feedback.ipynb"} < pages.keys()
    assert not any(who in entry for entry in pages for who in ("copier", "unmarked", "cutshort"))
    with quiz.gradebook() as gb:
        assert gb.find_student("canvas-13").last_name == "王"

    lessonlib(quiz.root, "settle", "quiz", "canvas-14", "--zero")
    lessonlib(quiz.root, "settle", "quiz", "canvas-15")
    grade(quiz)
    assert uploaded(quiz) == marks | {"14": "0", "15": "10"}


def test_a_moodle_class_on_a_fresh_clone_and_another_scale(quiz):
    (quiz.root / "gradebook.db").unlink()
    files = {
        "Ana Ruiz_5_assignsubmission_file/quiz.ipynb": Work(quiz.root, "s11", essay=ESSAY),
        "Zoë Lee_6_assignsubmission_file/quiz.ipynb": half_right(quiz, "zoe"),
        "Ana Ruiz_5_assignsubmission_file/timestamp.txt": b"2020-01-01 00:00:00 UTC",
    }
    assert "scaled" in grade(quiz, files, MOODLE.replace("12.00", "60.00"))
    mark_by_hand(quiz, "moodle-quiz-5", "why", 0)
    grade(quiz)
    assert uploaded(quiz, "Identifier", "Grade") == {"Participant 5": "50", "Participant 6": "20"}
    assert [row["late"] for row in grades(quiz).values()] == ["", "says Moodle"]
    assert not (quiz.root / "submitted/moodle-quiz-5/quiz/timestamp.txt").exists()
    assert "10 / 12" in feedback(quiz)["Ana Ruiz_5_assignsubmission_file_feedback.html"]


def test_moodle_numbers_never_join_two_people(quiz):
    write_quiz(quiz.root, "test")
    lessonlib(quiz.root, "release", "test")
    grade(quiz, {"Ana Ruiz_5_assignsubmission_file/a.ipynb": Work(quiz.root, "s11")}, MOODLE)
    other = MOODLE.replace("Ana Ruiz", "Dev Das").replace("s11", "s99")
    work = half_right(quiz, "s99", name="test")
    grade(quiz, {"Dev Das_5_assignsubmission_file/a.ipynb": work}, other, name="test")
    grade(quiz)
    with quiz.gradebook() as gb:
        people = {s.last_name: [x.score for x in s.submissions] for s in gb.students}
    assert people == {"Ruiz": [10], "Das": [4]}
    assert uploaded(quiz, "Identifier", "Grade")["Participant 5"] == "10"


def test_without_a_roster(quiz):
    assert "No --roster" in grade(quiz, {"ruizana_11_901_quiz.ipynb": Work(quiz.root, "s11")})
    assert result_file(quiz, "upload.csv") == b"Student,ID,Section,quiz\r\nruizana,11,,10\r\n"
    Work(quiz.root, "bo").submit("bo")
    grade(quiz)
    assert uploaded(quiz, "id", "quiz") == {"bo": "10", "canvas-11": "10"}


def test_one_student_in_two_folders_gets_no_mark_until_one_goes(quiz):
    half_right(quiz, "aruiz").submit("aruiz")
    grade(quiz, {"ruizana_11_901_quiz.ipynb": Work(quiz.root, "s11")}, CANVAS)
    assert "11" not in uploaded(quiz)
    shutil.rmtree(quiz.root / "submitted" / "canvas-11")
    grade(quiz)
    assert uploaded(quiz)["11"] == "4"


def test_ids_of_another_kind_do_not_put_the_class_under_review(quiz):
    typed = {11: "card1", 12: "card2", 13: "card3", 14: "s11", 15: "0015", 16: "card6"}
    roster = CANVAS + "D,14,s14,d,A,,,\nE,15,15,e,A,,,\nF,16,s16,f,A,,,\n"
    files = {f"x_{n}_9{n}_quiz.ipynb": Work(quiz.root, text) for n, text in typed.items()}
    assert "not in the roster" in grade(quiz, files, roster)
    assert list(uploaded(quiz).values()) == ["10"] * 5 and "14" not in uploaded(quiz)


def test_a_student_number_is_not_doubted_by_a_roster_of_addresses(quiz):
    roster = MOODLE.replace('"ID number",', "").replace("s11,", "").replace("s12,", "")
    grade(quiz, {"Ana_5_assignsubmission_file/quiz.ipynb": Work(quiz.root, "2700123")}, roster)
    assert uploaded(quiz, "Identifier", "Grade") == {"Participant 5": "10"}


def test_a_code_assignment_that_canvas_has_renamed(quiz):
    write_code_assignment(quiz, {"two": "double(2) == 4"})
    lessonlib(quiz.root, "release", "code")
    released = (quiz.root / "release/code/code.ipynb").read_bytes()
    solved = released.replace(b"raise NotImplementedError()", b"return x + x")
    grade(quiz, {"ana_11_901_code-1.ipynb": solved, "bo_12_902_code.pdf": b"%PDF"}, name="code")
    assert uploaded(quiz, "ID", "code", "code") == {"11": "3"}
    assert list(feedback(quiz, "code")) == ["ana_11_901_feedback.ipynb"]


@pytest.mark.parametrize("name", ["ana_11_90{}_quiz.ipynb", "A_5_assignsubmission_file/q{}.ipynb"])
def test_resubmissions_and_downloads_in_the_wrong_order(quiz, name):
    first, second = half_right(quiz, "s11"), Work(quiz.root, "s11")
    grade(quiz, {name.format(1): first}, day=4)
    assert "4/12 -> 10/12" in grade(quiz, {name.format(2): second}, day=5)
    assert "later work was kept" in grade(quiz, {name.format(1): first}, day=4)
    assert [row["mark"] for row in grades(quiz).values()] == ["10"]
    assert [*snapshot(quiz.root / "downloaded/quiz/replaced").values()] == [bytes(first)]


def test_a_repair_survives_the_same_download(quiz):
    files = {"ana_11_901_quiz.ipynb": b"{"}
    grade(quiz, files, CANVAS)
    hand_in(quiz.root, "canvas-11", {"quiz.ipynb": bytes(Work(quiz.root, "s11"))})
    grade(quiz, files, day=5)
    assert uploaded(quiz)["11"] == "10"


def test_mistaken_files_are_refused_and_change_nothing(quiz, monkeypatch):
    write_quiz(quiz.root, "test")
    lessonlib(quiz.root, "release")
    good = {"ana_11_902_quiz.ipynb": half_right(quiz, "s11")}
    grade(quiz, {"ana_11_901_quiz.ipynb": Work(quiz.root, "s11")}, CANVAS)
    before = [snapshot(quiz.root / folder) for folder in ("submitted", "downloaded", "results")]

    assert "work on test" in grade(
        quiz, {"ana_11_902_quiz.ipynb": Work(quiz.root, "s11", "test")}, code=1
    )
    assert "on the roster" in grade(quiz, good, MOODLE, code=1)
    assert "as it was downloaded" in grade(quiz, {"photo.jpg": b""}, code=1)
    essays = {f"x_{n}_99{n}_essay.pdf": b"%PDF" for n in (11, 12, 13)}
    assert "right zip" in grade(quiz, essays, code=1)
    for outside in ("../x", "/x", "C:\\x", "A_5_assignsubmission_file/..\\..\\x"):
        assert "outside the folder" in grade(quiz, good | {outside: b""}, code=1)
    archive = write_zip(quiz.root / "in.zip", good)
    for damaged in (archive.read_bytes()[:-50], archive.read_bytes().replace(b"s11", b"s12")):
        archive.write_bytes(damaged)
        assert "again" in lessonlib(quiz.root, "grade", "quiz", "--from", archive, code=1)
    assert "quiz, test" in grade(quiz, good, name="quizz", code=1)
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    assert "unpacks to over" in grade(quiz, good, code=1)
    assert before == [snapshot(quiz.root / f) for f in ("submitted", "downloaded", "results")]


def test_one_huge_file_costs_nobody_else(quiz, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 10**5)
    files = {"a_11_901_quiz.ipynb": b" " * 10**6, "b_12_902_quiz.ipynb": Work(quiz.root, "s12")}
    assert "outputs cleared" in grade(quiz, files, CANVAS)
    assert uploaded(quiz) == {"12": "10"}


def test_utf8_names_that_the_zip_does_not_declare(quiz):
    archive = write_zip(quiz.root / "in.zip", {"??????_13_903_q.ipynb": Work(quiz.root, "s13")})
    archive.write_bytes(archive.read_bytes().replace(b"??????", "王芳".encode()))
    with ZipFile(archive) as packed:
        assert "王" not in packed.namelist()[0]
    lessonlib(quiz.root, "grade", "quiz", "--from", archive)
    assert grades(quiz)["canvas-13"]["name"] == "王芳"


def test_names_and_ids_stay_text(quiz):
    roster = CANVAS.replace('"Ruiz, Ana",11', "=1+1<script>\x1b[2J,11")
    said = grade(quiz, {"a_11_901_quiz.ipynb": Work(quiz.root, "@a<script>")}, roster)
    row = grades(quiz)["canvas-11"]
    assert (row["name"][:5], row["declared_id"]) == ("'=1+1", "'@a<script>")
    report = result_file(quiz, "report.html").decode()
    assert "<script" not in report and "=1+1&lt;script&gt;" in report
    assert "<script" not in feedback(quiz).get("a_11_901_feedback.ipynb", "")
    assert "\x1b" not in said


def test_regrading_shows_whose_marks_changed_and_keeps_hand_marks(quiz):
    Work(quiz.root, "ana", essay=ESSAY).submit("ana")
    half_right(quiz, "bo", essay=ESSAY).submit("bo")
    grade(quiz)
    mark_by_hand(quiz, "ana", "why", 1, "Say more.")
    mark_by_hand(quiz, "bo", "why", 0)
    grade(quiz)

    write_quiz(quiz.root, points={"add": 4, "times": 9})
    assert "lessonlib release quiz" in grade(quiz, code=1)
    set_seed(quiz.root, "autumn")
    assert "keeps the seed" in lessonlib(quiz.root, "release", "source/quiz/")
    said = grade(quiz)
    assert "ana: 11/12 -> 14/15" in said and "bo: 4/12 -> 4/15" in said
    assert "Say more." in feedback(quiz)["ana/feedback.html"]
    assert "changed" not in grade(quiz)

    write_quiz(quiz.root, points={"times": 9})
    lessonlib(quiz.root, "release")
    grade(quiz)
    assert uploaded(quiz, "id", "quiz") == {"ana": "10", "bo": "0"}

    before = snapshot(quiz.root / "release")
    edit(quiz.root / "source/quiz/quiz.ipynb", "points=9", "points=8")
    assert "agree" in lessonlib(quiz.root, "release", code=1)
    assert snapshot(quiz.root / "release") == before


def inbox(course, student, work, when="2077-01-04 11:00:00.000000 UTC"):
    """Hand in as `nbgrader submit` does. A time in the past would be taken for a forged one."""
    folder = course.root / "exchange/knn-and-trees/inbound" / f"{student}+quiz+{when}+x"
    folder.mkdir(parents=True)
    (folder / "quiz.ipynb").write_bytes(bytes(work))
    return folder


posix = pytest.mark.skipif(os.name != "posix", reason="nbgrader's exchange needs POSIX")


@posix
def test_late_work_from_the_exchange_and_an_extension(quiz):
    with quiz.gradebook() as gb:
        gb.update_or_create_assignment("quiz", duedate=datetime(2077, 1, 4, 12))
    inbox(quiz, "aruiz", half_right(quiz, "s11"))
    late = inbox(quiz, "aruiz2", Work(quiz.root, "s12"), "2077-01-05 12:30:00.000000 UTC")
    write(late / "timestamp.txt", "2027-01-01 00:00:00.000000 UTC")
    grade(quiz, roster=CANVAS)
    assert uploaded(quiz) == {"11": "4", "12": "8"}
    assert grades(quiz)["aruiz2"]["late"] == "2 days"

    with quiz.gradebook() as gb:
        gb.grant_extension("quiz", "aruiz2", days=1)
    inbox(quiz, "aruiz", Work(quiz.root, "s11"), "2077-01-04 11:30:00.000000 UTC")
    assert "8/12 -> 9/12" in grade(quiz)
    assert uploaded(quiz) == {"11": "10", "12": "9"}


@posix
@pytest.mark.parametrize(
    ("hours_ago", "status", "late"), [(30, "review", "2 days"), (-1, "graded", "")]
)
def test_a_backdated_folder_is_timed_by_the_file_system(quiz, hours_ago, status, late):
    with quiz.gradebook() as gb:
        due = datetime.now(UTC).replace(tzinfo=None) - timedelta(hours=hours_ago)
        gb.update_or_create_assignment("quiz", duedate=due)
    folder = inbox(quiz, "ana", Work(quiz.root, "ana"), "2020-01-01 00:00:00.000000 UTC")
    write(folder / "received.txt", "2020-01-01 00:00:00.000000 UTC")
    for path in (*folder.iterdir(), folder):
        os.utime(path, (0, 0))
    grade(quiz)
    assert (grades(quiz)["ana"]["status"], grades(quiz)["ana"]["late"]) == (status, late)
    lessonlib(quiz.root, "settle", "quiz", "ana")
    grade(quiz)
    assert grades(quiz)["ana"]["mark"] == ("8" if late else "10")


@posix
def test_the_collector_takes_only_a_students_own_plain_files(quiz):
    inbox(quiz, "ana", Work(quiz.root, "ana"))
    linked = inbox(quiz, "bo", b"") / "quiz.ipynb"
    linked.unlink()
    linked.symlink_to(quiz.root / "source/quiz/quiz.ipynb")
    inbox(quiz, "cy", b"", when="whenever")
    inbox(quiz, "..", b"")
    (inbox(quiz, "di", Work(quiz.root, "di")) / "timestamp.txt").mkdir()
    assert len(exchange.collect(quiz, "quiz")) == 1
    notebooks = [path for path in snapshot(quiz.root / "submitted") if path.suffix == ".ipynb"]
    assert sorted(notebooks) == [Path("ana/quiz/quiz.ipynb"), Path("di/quiz/quiz.ipynb")]


# Grades again and again, and is killed outright at the 1st, 2nd, ... renaming of a file or folder.
KILLER = """
import os, signal, sys
from lessonlib.cli import main
import lessonlib.grading.reporting.summary

def die_at(moves):
    def hook(event, arguments):
        nonlocal moves
        if event == "os.rename" and (moves := moves - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)

for moves, folder in enumerate(sys.argv[1:], start=1):
    if os.fork() == 0:
        os.chdir(folder)
        die_at(moves)
        main(["grade", "quiz", "--from", "in.zip"])
    print("ended", os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@posix
def test_killed_at_any_point_and_run_again(quiz, tmp_path):
    grade(quiz, {"a_11_901_quiz.ipynb": half_right(quiz, "s11")}, CANVAS)
    write_zip(quiz.root / "in.zip", {"a_11_902_quiz.ipynb": Work(quiz.root, "s11")})
    copies = [shutil.copytree(quiz.root, tmp_path / str(n)) for n in range(14)]
    run = subprocess.run([sys.executable, "-c", KILLER, *copies], capture_output=True, text=True)
    endings = [line for line in run.stdout.splitlines() if line.startswith("ended")]
    killed = endings.count("ended -9")
    assert killed >= 10 and endings[-1] == "ended 0", run.stdout + run.stderr

    lessonlib(quiz.root, "grade", "quiz", "--from", "in.zip")
    assert uploaded(quiz)["11"] == "10"
    for copy in copies[:killed]:
        assert "4/12 -> 10/12" in lessonlib(copy, "grade", "quiz", "--from", "in.zip")
        for folder in ("results", "submitted"):
            assert snapshot(copy / folder) == snapshot(quiz.root / folder)


def cut_short_after_two_students(quiz, monkeypatch):
    files = {f"a_{n}_9{n}_quiz.ipynb": Work(quiz.root, f"s{n}") for n in (11, 12, 13)}
    extract, calls = downloads._extract, iter(range(9))

    def until_the_third(*arguments):
        if next(calls) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        extract(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(downloads, "_extract", until_the_third)
        grade(quiz, files, CANVAS, code=1)
    assert len(quiz.students("quiz")) == 2


def test_an_import_that_was_cut_short_is_finished_with_no_options(quiz, monkeypatch):
    cut_short_after_two_students(quiz, monkeypatch)
    assert "No --roster" not in grade(quiz)
    assert uploaded(quiz) == {"11": "10", "12": "10", "13": "10"}
    (quiz.root / "in.zip").unlink()
    assert "3 of 3" in grade(quiz)


def test_half_a_class_is_never_graded_as_the_whole(quiz, monkeypatch):
    cut_short_after_two_students(quiz, monkeypatch)
    (quiz.root / "in.zip").unlink()
    assert "in.zip was cut short" in grade(quiz, code=1)
    assert not (quiz.root / "results").exists()


@pytest.mark.parametrize("damage", [b"", b'{"canvas-', b"\xff\0\0"])
@pytest.mark.parametrize("file", [".last-marks.json", "imported.json", "roster-column.json"])
def test_a_damaged_record_is_named_and_the_advice_works(quiz, file, damage):
    files = {"a_11_901_quiz.ipynb": Work(quiz.root, "s11")}
    grade(quiz, files, CANVAS)
    (path := next(quiz.root.rglob(file))).write_bytes(damage)
    assert f"{file} is damaged. Delete it" in grade(quiz, code=1)
    path.unlink()
    grade(quiz, files, CANVAS)
    assert uploaded(quiz) == {"11": "10"}


def test_a_second_run_is_refused(quiz):
    Work(quiz.root, "ana").submit("ana")
    second = []

    def meanwhile(stage):
        if stage == "Feedback":
            command = [sys.executable, "-m", "lessonlib", "grade", "quiz"]
            second.append(subprocess.run(command, cwd=quiz.root, capture_output=True, text=True))
        return pipeline.quietly(stage)

    pipeline.grade(quiz, "quiz", stage=meanwhile)
    assert second[0].returncode == 1 and second[0].stderr.startswith("Error: Another run")
    assert grades(quiz)["ana"]["mark"] == "10"


@pytest.mark.parametrize("file", ["imported.json", "quiz.html", "feedback.zip"])
def test_a_full_disk(quiz, monkeypatch, file):
    grade(quiz, {"a_11_901_quiz.ipynb": half_right(quiz, "s11")}, CANVAS)
    before, write_bytes = snapshot(quiz.root / "results"), Path.write_bytes
    files = {"a_11_902_quiz.ipynb": Work(quiz.root, "s11")}

    def full(path, content):
        write_bytes(path, content[:9] if file in path.name else content)
        if file in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "The disk is full" in grade(quiz, files, code=1)
    assert snapshot(quiz.root / "results") == before
    grade(quiz, files)
    assert uploaded(quiz)["11"] == "10"


def test_a_fault_in_the_marker_is_a_failure_and_no_mark(quiz, monkeypatch):
    monkeypatch.setattr("lessonlib.grading.marking.autograde.mark_answers", lambda *_: 1 / 0)
    monkeypatch.setattr("logging.Logger.error", lambda *_, **__: None)
    grade(quiz, {"a_11_901_quiz.ipynb": Work(quiz.root, "s11")}, CANVAS, code=1)
    assert (uploaded(quiz), grades(quiz)["canvas-11"]["status"]) == ({}, "failed")


def test_a_whole_class_is_settled_for_one_reason_and_no_other(quiz):
    for student, typed in {"ana": "ana", "bo": "bo", "cy": "sample"}.items():
        Work(quiz.root, typed).submit(student)
    write_quiz(quiz.root, points={"add": 4, "times": 6, "extra": 3})
    lessonlib(quiz.root, "release")
    grade(quiz)
    assert uploaded(quiz, "id", "quiz") == {}
    assert "Nobody" in lessonlib(quiz.root, "settle", "quiz", "--because", "a typo", code=1)
    lessonlib(quiz.root, "settle", "quiz", "--because", "no cell for extra")
    grade(quiz)
    assert uploaded(quiz, "id", "quiz") == {"ana": "10", "bo": "10"}


def test_a_deleted_gradebook_is_missed_and_comes_back_from_its_backup(quiz):
    Work(quiz.root, "ana").submit("ana")
    grade(quiz)
    mark_by_hand(quiz, "ana", "add", 1)
    grade(quiz)
    before = snapshot(quiz.root / "results")
    (quiz.root / "gradebook.db").unlink()
    lessonlib(quiz.root, "release")
    assert "Copy gradebook.db.backup to gradebook.db" in grade(quiz, code=1)
    assert snapshot(quiz.root / "results") == before
    shutil.copy(quiz.root / "gradebook.db.backup", quiz.root / "gradebook.db")
    grade(quiz)
    assert grades(quiz)["ana"]["mark"] == "7"

    (quiz.root / "gradebook.db").unlink()
    shutil.rmtree(quiz.root / "results")
    grade(quiz)
    assert grades(quiz)["ana"]["mark"] == "10"


def test_results_with_no_marks_in_them_are_not_a_lost_gradebook(quiz):
    write_code_assignment(quiz, {"two": "double(2) == 4"})
    hand_in(quiz.root, "ana", {"code.pdf": b"%PDF"}, "code")
    for _ in range(2):
        assert "ana: unreadable" in grade(quiz, name="code")
