"""An upload adds marks, and never removes or undoes what the LMS holds."""

import random
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.grading.courses import ESSAY, Work, exported
from tests.grading.lms_files import CANVAS, feedback, grades, lessonlib, result_file, uploaded
from tests.grading.test_pipeline import grade, half_right

MOODLE = Path(__file__).parents[1] / "collecting" / "moodle"


def worksheet(name):
    return (MOODLE / f"worksheet-{name}.csv").read_text(encoding="utf-8")


def canvas_with(mark):
    return CANVAS.replace("17.50,,", f"17.50,{mark},")


def test_a_mark_changed_in_the_lms_is_kept_and_listed_until_it_is_settled(quiz):
    grade(quiz, {"a_11_901_quiz.ipynb": half_right(quiz, "s11")}, CANVAS)
    grade(quiz, {"a_11_902_quiz.ipynb": Work(quiz.root, "s11")}, canvas_with("4.00"))
    assert uploaded(quiz) == {"11": "10"}  # the 4 was ours, so the regrade replaces it
    grade(quiz, roster=canvas_with("10.00"))
    said = grade(quiz, roster=canvas_with("4.00"))  # this time, somebody has typed it
    assert "The LMS has the mark 4.00, which is kept in place of 10." in said
    assert (uploaded(quiz), feedback(quiz), exported(quiz.root)["canvas-11"]["score"]) == (
        {},
        {},
        "",
    )
    lessonlib(quiz.root, "settle", "quiz", "canvas-11")
    grade(quiz)
    assert uploaded(quiz) == {"11": "10"}
    grade(quiz, roster=canvas_with("7.00"))
    assert uploaded(quiz) == {}


@pytest.mark.parametrize("language", ["English", "another"])
def test_drafts_reopened_attempts_and_missing_work_are_held(quiz, language):
    names = {36: "Zoë Müller-García", 30: "Ana Ruiz", 37: "Ana Ruiz", 32: "Dev Draft", 34: "Liam"}
    ids = {36: "s2700001", 30: "s2700002", 37: "s2700003", 32: "s2700006", 34: "s2700004"}
    files = {
        f"{name}_{n}_assignsubmission_file/quiz.ipynb": Work(quiz.root, ids[n])
        for n, name in names.items()
    }
    roster = worksheet("graded-reopened").replace("100.00,100.00", ",100.00").replace("90.00", "")
    if language == "another":
        roster = roster.replace("Identifier", "Kennung").replace("Submitted for grading", "Abgabe")
    said = grade(quiz, files, roster)
    rows = {student[-2:]: row for student, row in grades(quiz).items()}
    assert "Reopened" in rows["37"]["reason"] and "Draft" in rows["32"]["reason"]
    assert "the mark 85.00" in rows["30"]["reason"]
    assert (rows["35"]["status"], rows["33"]["status"]) == ("not in download", "not submitted")
    assert result_file(quiz, "upload.csv").decode("utf-8-sig").splitlines()[1:] == [
        'Participant 36,83.33,"Monday, 4 January 2027, 1:45 PM"',
        'Participant 34,83.33,"Monday, 4 January 2027, 1:46 PM"',
    ]
    steps = said.partition("To upload:")[2]
    assert 0 < steps.index("upload.csv") < steps.index("feedback.zip")
    lessonlib(quiz.root, "settle", "quiz", "moodle-quiz-32")
    grade(quiz)
    assert grades(quiz)["moodle-quiz-32"]["mark"] == "10"


@pytest.mark.parametrize("heading", ["Group", "グループ"])
def test_a_group_download_is_refused_by_name(quiz, heading):
    teams = {"A": 11, "B": 12, "C": 13}
    files = {
        f"Team {t}_{n}_assignsubmission_file/quiz.ipynb": Work(quiz.root, t)
        for t, n in teams.items()
    }
    roster = worksheet("group-colliding").replace("Group", heading)
    assert "Group submissions are not supported" in grade(quiz, files, roster, code=1)
    assert not (quiz.root / "submitted").exists()


@pytest.mark.parametrize("seed", range(3))
def test_the_report_grades_upload_and_feedback_agree(quiz, seed):
    rng, roster, files = random.Random(seed), CANVAS.partition('"Ruiz')[0], {}
    for n in range(20, 45):
        if rng.random() < 0.9:
            roster += f"Made Up,{n},s{n},u{n},A,1,{rng.choice(['', '', '', '10', '3', 'EX'])},\n"
        work = Work(
            quiz.root, f"s{rng.choice([n] * 9 + [n + 1])}", essay=rng.choice(["", "", ESSAY])
        )
        work = rng.choice([bytes(work), bytes(work.answer("add", "")), bytes(work)[:99], None])
        files |= {f"x_{n}_9{n}_quiz.ipynb": work} if work else {}
    grade(quiz, files, roster)
    rows = {student[-2:]: row for student, row in grades(quiz).items()}
    final = {n: row["mark"] for n, row in rows.items() if row["mark"]}
    assert final and uploaded(quiz) == {
        n: m for n, m in final.items() if rows[n]["status"] == "graded"
    }
    pages = {entry.split("_")[1]: page for entry, page in feedback(quiz).items()}
    assert pages.keys() == final.keys()
    assert all(f"Total</th><td>{final[n]} / 12" in page for n, page in pages.items())
    report = BeautifulSoup(result_file(quiz, "report.html"), "html.parser").get_text()
    statuses = [row["status"] for row in rows.values()]
    assert all(f"{statuses.count(status)} {status}" in report for status in statuses)
