"""The instructor's own table is corrected after hand-in, and right work keeps its marks."""

import json
import shutil

import pandas as pd
import pytest

from lessonlib.grading.course import Course
from lessonlib.grading.demo.madeup import notebook
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.settle import settle
from lessonlib.grading.releasing.draft import draft
from lessonlib.grading.releasing.release import release
from tests.grading.courses import ROOT, edit, hand_in, new_course, releases_of, results
from tests.version1.stored import unpack_course


def correct(path):
    table = pd.read_csv(path)
    table.loc[::2, "body_mass_g"] += 2000
    table.to_csv(path, index=False)


def test_every_right_script_keeps_full_marks(tmp_path, monkeypatch):
    monkeypatch.setattr("lessonlib.grading.releasing.handout.POOL_SIZE", 20)
    course, table = new_course(tmp_path), tmp_path / "source/quiz/birds.csv"
    draft(course, "quiz")
    shutil.copy(ROOT / "lessonlib/datasets/penguins.csv", table)
    line = r"\nsheet.add('split', 'GiniSplit', table='birds.csv', columns=['body_mass_g', 'sex'])"
    edit(table.with_name("quiz.ipynb"), "seed=None)", f"seed=None){line}")
    draft(course, "quiz")
    release(course, "quiz")
    releases = releases_of(course)
    for student in (f"s{n}" for n in range(30)):
        hand_in(tmp_path, student, {"quiz.ipynb": notebook(releases, student).encode()})
    correct(table)
    draft(course, "quiz")
    assert "The numbers in split have changed" in release(course, "quiz")[0]
    autograde(course, "quiz")
    assert [outcome.final for outcome in results(course).values()] == [4] * 30


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Version 1's course, in which s1004 has handed in a right quiz that is not yet graded."""
    monkeypatch.setattr("lessonlib.grading.releasing.handout.POOL_SIZE", 5)
    return Course.open(unpack_course(tmp_path))


def s1004(course):
    autograde(course, "quiz", ["s1004"])
    return results(course)["s1004"]


def test_version_1_work_is_marked_on_the_table_that_it_was_given(stored):
    correct(stored.root / "source/quiz/birds.csv")
    draft(stored, "quiz")
    release(stored, "quiz")
    assert s1004(stored).final == 20

    # Had version 1 itself released the correction, only the stored output would tell.
    correct(stored.root / "archive/quiz/version-1/files/birds.csv")
    outcome = s1004(stored)
    assert outcome.status == "review" and "have changed since" in outcome.reasons[0]


def test_version_1_work_on_a_seed_that_the_course_never_used_is_held(stored):
    for file in ("gradebook.db", "results"):
        shutil.move(stored.root / file, stored.root.parent)
    path = stored.root / "release/quiz/quiz.ipynb"
    edit(path, json.loads(path.read_bytes())["metadata"]["lessonlib"]["seed"], "another")
    assert "on which it earns 20" in " ".join(s1004(stored).reasons)
    assert settle(stored, "quiz", "s1004", old_numbers=True)[0].final == 20
