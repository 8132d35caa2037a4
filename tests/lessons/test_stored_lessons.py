"""What must hold of the lessons as they are committed. No kernel is started here."""

import re

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from lessonlib import views
from tests.lessons.filling import answers_to, role
from tests.views.driving import explorer_classes
from tools import refresh, slides

LESSONS = slides.lessons()
TOPIC_LESSONS = [path for path in LESSONS if not path.name.startswith("00")]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def text(path, kind):
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == kind)


def explorers_in(path):
    names = "|".join(kind.__name__ for kind in explorer_classes())
    return re.findall(rf"\b({names})\(", text(path, "code"))


def test_the_course_is_whole():
    assert [path.name[:2] for path in LESSONS] == [f"{number:02}" for number in range(12)]


@each(LESSONS)
def test_it_is_small_and_holds_no_widget_state_or_local_path(path):
    stored = path.read_text(encoding="utf-8")
    assert len(stored) < 350_000
    assert nbformat.read(path, 4).metadata == refresh.METADATA
    assert "vnd.jupyter.widget" not in stored
    assert slides.ROOT.as_posix() + "/" not in stored
    assert not re.search(r'[\s"\'(]/(home|tmp|Users|usr|root)/|site-packages| at 0x', stored)


@each(LESSONS)
def test_it_was_run_from_top_to_bottom_without_complaint(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


@each(LESSONS)
def test_every_answer_is_blank_and_has_a_test_cell(path):
    notebook = nbformat.read(path, 4)
    MetadataValidator().validate_nb(notebook)
    tests = "\n".join(cell.source for cell in notebook.cells if role(cell, "grade"))
    names = set()
    for cell in notebook.cells:
        if magic := re.match(r"%%answer (\S+)", cell.source):
            assert not re.search(r"^[^#\n=]*=[ \t]*[^#\s]", cell.source, re.MULTILINE)
            if not magic[1].startswith("practice"):
                assert role(cell, "solution")
                assert f'lesson.check("{magic[1]}")' in tests
                names.add(magic[1])
    assert names == set(answers_to(path).ANSWERS)


@each(LESSONS)
def test_its_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text(path, "markdown"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
    following = LESSONS[LESSONS.index(path) + 1 :]
    assert not following or following[0].name in targets


@each(TOPIC_LESSONS)
def test_it_has_two_explorers_three_questions_and_practice(path):
    code = text(path, "code")
    assert len(explorers_in(path)) >= 2
    assert code.count("lesson.check(") >= 3
    assert "lesson.practice(" in code


def test_students_write_a_function_in_four_lessons():
    assert sum("lesson.compare(" in text(path, "code") for path in LESSONS) >= 4


def test_every_explorer_is_in_a_lesson():
    used = {name for path in LESSONS for name in explorers_in(path)}
    assert used == {kind.__name__ for kind in explorer_classes()}


def test_every_explorer_is_named_in_the_package_and_so_gets_driven():
    folder = slides.ROOT / "lessonlib" / "views"
    code = "\n".join(file.read_text(encoding="utf-8") for file in folder.rglob("*.py"))
    assert set(re.findall(r"^class ([A-Z]\w+)\(Explorer\)", code, re.MULTILINE)) <= set(dir(views))
