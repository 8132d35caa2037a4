import shutil

import pytest

from lessonlib.grading.course import Course
from lessonlib.grading.releasing.release import release
from tests.grading.courses import new_course, write_quiz


@pytest.fixture(scope="session")
def released_quiz(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("released"))
    write_quiz(course.root)
    release(course, "quiz")
    return course.root


@pytest.fixture
def quiz(released_quiz, tmp_path):
    """A course of the test's own, in which `quiz` has been released."""
    return Course.open(shutil.copytree(released_quiz, tmp_path / "my course"))
