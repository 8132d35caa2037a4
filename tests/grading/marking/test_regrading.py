"""Changes after the work is in: to questions, the seed and deadlines, and runs that are cut off."""

import os
import shutil
import subprocess
import sys

import pytest

from lessonlib.exercises.dice import Dice
from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.settle import settle
from lessonlib.grading.releasing.release import release
from tests.grading.courses import (
    ESSAY,
    TYPES,
    Work,
    edit,
    formgrader,
    mark_by_hand,
    numbers_for,
    results,
    set_seed,
    snapshot,
    write_all_feedback,
    write_quiz,
)


@pytest.fixture
def marked(quiz):
    """Ada has 4 + 6 from the grader, and 1.5 and a comment from a marker."""
    Work(quiz.root, "ada", essay=ESSAY).submit("ada")
    autograde(quiz, "quiz")
    assert results(quiz)["ada"].status == "needs marking"
    mark_by_hand(quiz, "ada", "why", 1.5, "Name the law.")
    assert results(quiz)["ada"].final == 11.5
    return quiz


def regrade(course):
    assert formgrader(course).generate_assignment("quiz")["success"]
    assert formgrader(course).autograde("quiz", "ada", force=False)["success"]
    return results(course)["ada"]


@pytest.mark.parametrize(
    ("points", "score", "out_of"),
    [
        ({"add": 1, "times": 6}, 8.5, 9),
        ({"times": 6}, 7.5, 8),
        ({"add": 4, "times": 6, "extra": 3}, 11.5, 15),
    ],
    ids=["reweighted", "dropped", "added"],
)
def test_hand_marks_survive_a_changed_question(marked, points, score, out_of):
    write_quiz(marked.root, points=points)
    ada = regrade(marked)
    if "extra" in points:
        [ada] = settle(marked, "quiz", "ada")
    assert (ada.final, ada.max_score, ada.questions[-1].comment) == (score, out_of, "Name the law.")
    with marked.gradebook() as gb:
        in_nbgrader = gb.find_submission("quiz", "ada")
        assert (in_nbgrader.score, in_nbgrader.max_score) == (score, out_of)
        assert not in_nbgrader.needs_manual_grade


def test_a_fixed_question_is_refused_until_it_is_released(marked):
    edit(marked.root / "source/quiz/sums.py", "lambda: self.b**2", "lambda: 0")
    edit(marked.root / "source/quiz/quiz.ipynb", '"b_squared = ', '"b_squared = 0 * ')
    assert results(marked)["ada"].final is None
    refusal = formgrader(marked).autograde("quiz", "ada")
    assert not refusal["success"] and "lessonlib release quiz" in refusal["log"]
    release(marked, "quiz")
    with pytest.raises(CourseError, match="out of date"):
        write_all_feedback(marked, "quiz")
    assert regrade(marked).final == 4 + 4 + 1.5


def test_running_and_saving_the_master_is_no_change(marked):
    edit(marked.root / "source/quiz/quiz.ipynb", '"execution_count": null', '"execution_count": 3')
    autograde(marked, "quiz")
    assert results(marked)["ada"].final == 11.5


@pytest.mark.parametrize("labels", [True, False])
def test_a_reworded_question_is_not_taken_for_the_students_answer(marked, labels):
    if not labels:
        Work(marked.root, "ada", essay=ESSAY).strip().submit("ada")
    edit(marked.root / "source/quiz/quiz.ipynb", "Why is a + b equal", "Explain why a + b is equal")
    assert regrade(marked).final == 11.5


@pytest.mark.parametrize("labels", [True, False])
def test_a_dropped_questions_wording_is_not_taken_for_an_essay(quiz, labels):
    work = Work(quiz.root, "ada")
    (work if labels else work.strip()).submit("ada")
    write_quiz(quiz.root, points={"times": 6})
    ada = regrade(quiz)
    assert (ada.final, ada.notes) == (6, [])


@pytest.mark.parametrize("added", ["times", "why"])
def test_a_question_that_the_student_never_saw_is_no_silent_zero(quiz, added):
    write_quiz(quiz.root, **({"written": None} if added == "why" else {"points": {"add": 4}}))
    release(quiz, "quiz")
    Work(quiz.root, "ada").submit("ada")
    write_quiz(quiz.root)
    ada = regrade(quiz)
    assert (ada.status, ada.final) == ("review", None)
    assert f"no cell for {added}" in ada.reasons[0]


def test_accepting_a_doubt_does_not_accept_an_old_mark_for_a_new_essay(marked):
    Work(marked.root, "ada", essay="Second thoughts.").submit("ada")
    write_quiz(marked.root, points={"add": 4, "times": 6, "extra": 3})
    assert "lacks extra" in release(marked, "quiz")[0]
    assert settle(marked, "quiz", "ada")[0].status == "needs marking"
    assert settle(marked, "quiz", "ada")[0].final == 11.5


def test_a_hand_mark_over_the_new_maximum_cannot_be_accepted(marked):
    write_quiz(marked.root, written=1)
    release(marked, "quiz")
    assert settle(marked, "quiz", "ada")[0].status == "needs marking"


def test_a_dropped_question_comes_back_with_its_hand_marks(marked):
    write_quiz(marked.root, written=None)
    assert regrade(marked).final == 10
    write_quiz(marked.root)
    ada = regrade(marked)
    assert (ada.score, ada.questions[-1].comment) == (11.5, "Name the law.")


@pytest.mark.parametrize("change", ["answer", "weight"])
def test_a_hand_mark_is_kept_but_queried_when_its_ground_shifts(marked, change):
    if change == "answer":
        Work(marked.root, "ada", essay="Second thoughts.").submit("ada")
    else:
        write_quiz(marked.root, written=4)
    regrade(marked)
    ada = regrade(marked)
    assert (ada.status, ada.score) == ("needs marking", 11.5)
    assert ada.reasons == ["why has changed since it was marked by hand."]
    mark_by_hand(marked, "ada", "why", 2)
    assert regrade(marked).final == 12


def test_a_failed_release_leaves_the_old_one(marked):
    before = snapshot(marked.root / "release")
    master = marked.root / "source/quiz/quiz.ipynb"
    edit(master, "points=4", "points=5")
    assert not formgrader(marked).generate_assignment("quiz")["success"]
    assert snapshot(marked.root / "release") == before
    edit(master, "points=5", "points=4")
    assert results(marked)["ada"].final == 11.5


def test_a_release_that_cannot_be_written_leaves_the_gradebook(marked):
    before = snapshot(marked.root / "release")
    write_quiz(marked.root, points={"times": 6})
    (marked.root / "release/quiz/.quiz.ipynb.3.draft").mkdir()
    with pytest.raises(CourseError, match="could not be written"):
        release(marked, "quiz")
    assert snapshot(marked.root / "release") == before
    assert results(marked)["ada"].max_score == 12


def test_a_new_seed_leaves_submitted_work_on_its_old_numbers(marked):
    course = set_seed(marked.root, "autumn")
    autograde(course, "quiz")
    assert results(course)["ada"].final == 11.5
    assert "keeps the seed 'spring'" in release(course, "quiz")[0]
    shutil.rmtree(course.root / "release")
    assert regrade(course).final == 11.5


@pytest.mark.parametrize("traces", [True, False])
def test_work_on_an_earlier_hand_out_is_marked_on_it_or_held(quiz, traces):
    old = Work(quiz.root, "ada")
    if not traces:
        old.cells.remove(old["setup"])
    course = set_seed(quiz.root, "autumn")
    assert release(course, "quiz") == []
    old.strip().submit("ada")
    Work(course.root, "bob").strip().submit("bob")
    autograde(course, "quiz")
    ada, bob = results(course).values()
    assert (ada.final, bob.final) == (10 if traces else None, 10)
    if not traces:
        assert "on which it earns 10, not 0" in ada.reasons[0]
        assert settle(course, "quiz", "ada", old_numbers=True)[0].final == 10
    assert regrade(course).final == 10


def test_work_done_before_the_numbers_changed_is_marked_on_the_archive_or_held(marked):
    Work(marked.root, "bob").answer("add", "total = 1").strip().submit("bob")
    write_quiz(marked.root, types=TYPES.replace("top=999", "top=1999"))
    assert "numbers in add, times have changed" in release(marked, "quiz")[0]
    Work(marked.root, "cy").answer("add", "total = 1").submit("cy")
    autograde(marked, "quiz")
    assert [outcome.final for outcome in results(marked).values()] == [11.5, 6, 6]

    shutil.rmtree(marked.root / "archive")
    autograde(marked, "quiz")
    ada, bob, cy = results(marked).values()
    assert (ada.status, bob.status, cy.final) == ("review", "review", 6)
    assert "The numbers in add have changed" in ada.reasons[0]


def test_a_reworded_question_with_a_corrected_key_gets_the_correction(quiz):
    sample = next(numbers_for(quiz.root, "times", None))
    write_quiz(quiz.root, types=TYPES.replace("self.b**2", f"self.b**2 + 9 * (self.a != {sample})"))
    release(quiz, "quiz")
    Work(quiz.root, "ada").submit("ada")
    assert regrade(quiz).final == 8
    write_quiz(quiz.root, types=TYPES.replace("Take a", "Let us take a"))
    assert regrade(quiz).final == 10


def test_a_library_that_draws_differently_holds_the_work(marked, monkeypatch):
    monkeypatch.setattr(
        "lessonlib.exercises.assignment.Dice",
        lambda *words: Dice(*words, *words[3:] * (words[3] != "sample")),
    )
    autograde(marked, "quiz")
    ada = results(marked)["ada"]
    assert ada.status == "review" and "The numbers in add have changed" in ada.reasons[0]


def test_late_work_loses_a_tenth_a_day_after_any_extension(quiz):
    times = {"ada": "01 12:00:00", "bob": "01 12:00:01", "cy": "04 11:00:00", "di": "30 12:00:00"}
    for student, time in times.items():
        Work(quiz.root, student).submit(student, f"2027-03-{time} UTC")
    Work(quiz.root, "ed").submit("ed")
    with quiz.gradebook() as gb:
        gb.update_or_create_assignment("quiz", duedate="2027-03-01 12:00:00 UTC")
    autograde(quiz, "quiz")
    assert [outcome.final for outcome in results(quiz).values()] == [10, 9, 7, 0, 10]
    with quiz.gradebook() as gb:
        assert gb.find_submission("quiz", "cy").late_submission_penalty == 3
        gb.grant_extension("quiz", "cy", days=2)
    mark_by_hand(quiz, "bob", "why", 2)
    assert [outcome.final for outcome in results(quiz).values()] == [10, 10.8, 9, 0, 10]


def test_a_penalty_given_as_a_percentage_is_refused(quiz):
    edit(quiz.root / "nbgrader_config.py", "=0.1", "=10")
    Work(quiz.root, "ada").submit("ada", "2027-03-02 12:00:00 UTC")
    with quiz.gradebook() as gb:
        gb.update_or_create_assignment("quiz", duedate="2027-03-01")
    with pytest.raises(CourseError, match="from 0 to 1"):
        autograde(Course.open(quiz.root), "quiz")


def grade_until(course, last_step):
    """Grade in a child process that dies, with no clean-up, at its nth write. True if it did."""
    if (child := os.fork()) == 0:
        steps = iter(range(last_step))

        def die_at_last_step(event, arguments):
            if event in ("os.rename", "sqlite3.connect") and next(steps, None) is None:
                os._exit(9)

        try:
            sys.addaudithook(die_at_last_step)
            autograde(course, "quiz")
            write_all_feedback(course, "quiz")
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, 9)
    return code == 9


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_run_killed_at_any_step_and_run_again_ends_the_same(marked, tmp_path):
    Work(marked.root, "ada", essay=ESSAY).answer("add", "total = 1").submit("ada")
    Work(marked.root, "ada").submit("bob")

    def ending(last_step):
        course = Course.open(shutil.copytree(marked.root, tmp_path / f"killed at {last_step}"))
        killed = grade_until(course, last_step)
        autograde(course, "quiz")
        write_all_feedback(course, "quiz")
        folders = [snapshot(course.root / step) for step in ("autograded", "feedback")]
        return killed, (results(course), folders)

    killed, undisturbed = ending(1000)
    assert not killed and undisturbed[0]["ada"].score == 7.5
    for last_step in range(1000):
        killed, result = ending(last_step)
        assert result == undisturbed
        if not killed:
            break
    assert last_step >= 5


def test_a_second_run_at_the_same_time_is_refused(quiz):
    hold = "import sys, filelock\nwith filelock.FileLock(sys.argv[1]): print(flush=True); input()"
    command = [sys.executable, "-c", hold, quiz.root / "gradebook.db.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with pytest.raises(CourseError, match="Another run"):
            autograde(quiz, "quiz")
        other.communicate(b"\n")
    autograde(quiz, "quiz")
