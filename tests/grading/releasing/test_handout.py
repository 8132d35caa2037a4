"""A hand-out is one small file of data, which needs nothing installed and holds no key."""

import json
import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.validator import Validator

from lessonlib.exercises.dice import Dice
from lessonlib.exercises.handout import variant_index
from lessonlib.grading.course import CourseError
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.releasing.bundle import unpack
from lessonlib.grading.releasing.draft import draft
from lessonlib.grading.releasing.release import release
from tests.grading.courses import (
    NAMES,
    ROOT,
    TYPES,
    Work,
    edit,
    new_course,
    numbers_for,
    releases_of,
    results,
    set_seed,
    snapshot,
    write_quiz,
)


@pytest.mark.parametrize("name", NAMES)
def test_it_is_one_small_file_with_its_data_folded(name):
    [path] = (ROOT / "release" / name).glob("[!.]*")
    setup = nbformat.read(path, 4).cells[1]
    assert path.stat().st_size < 150_000 and setup.metadata.jupyter.source_hidden
    for pool in unpack(setup.source)[1].values():
        assert len({json.dumps(variant) for variant in pool}) >= 250


def test_it_holds_no_seed_solver_custom_type_or_table(quiz):
    source = quiz.root / "source/quiz"
    for file in ("figure.png", "notes.txt"):
        (source / file).write_bytes(b"x")
    edit(source / "quiz.ipynb", "# A quiz", "# A quiz made by sums.py ![](figure.png)")
    [warning] = release(set_seed(quiz.root, "a-private-seed"), "quiz")
    assert "notes.txt" in warning
    assert {path.name for path in snapshot(quiz.root / "release")} == {"quiz.ipynb", "figure.png"}
    text = (quiz.root / "release/quiz/quiz.ipynb").read_text(encoding="utf-8")
    reader, pools, _ = unpack(nbformat.reads(text, 4).cells[1].source)
    for secret in ("a-private-seed", "class Add", "Subtracted", "def mark", "def draw", "solve("):
        assert secret not in text + reader + json.dumps(pools)
    imported = re.findall(r"(?m)^\s*(?:import (\w+)|from (\w+)\S* import )", reader)
    assert {"".join(found) for found in imported} - sys.stdlib_module_names == {"IPython"}
    [prose], forms = pools["add"][0]
    assert re.fullmatch(r"Take a = \d+ and b = \d+\.", prose)
    assert not re.search(r"\d{3}", json.dumps(forms))


def test_an_id_picks_each_questions_variant_by_itself_and_for_good():
    picks = [[variant_index("hw", q, f"s{n}", 250) for q in "ab"] for n in range(2000)]
    assert len({a for a, _ in picks}) == 250 and len({tuple(pick) for pick in picks}) > 1900
    assert variant_index("hw", "a", "é", 250) == 245  # by sha256sum


def test_a_pools_dice_never_change(quiz):
    """Archived hand-outs are marked by drawing again. If this fails, mend the code."""
    question = releases_of(quiz).master.assignment.from_pool("add", "spring", 7, 2)
    dice = Dice("spring", "quiz", "add", "variant 7, attempt 2")
    assert (question.a, question.b) == (dice.between(500, 999), dice.between(100, 499))


def test_it_runs_where_lessonlib_cannot_be_imported_and_is_marked_on_what_it_showed(quiz):
    notebook = nbformat.reads(bytes(Work(quiz.root, "Ada L")).decode(), 4)
    refuse = "import sys; sys.modules['lessonlib'] = None"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(refuse))
    NotebookClient(notebook).execute()
    shown = [o.data["text/html"] for cell in notebook.cells for o in cell.get("outputs", [])]
    assert "Take a = {} and b = {}.".format(*numbers_for(quiz.root, "add", "adal")) in shown[1]
    assert "Every line is readable" in shown[-1]
    (folder := quiz.folder("submitted", "quiz", "ada")).mkdir(parents=True)
    del notebook.cells[0]
    nbformat.write(notebook, folder / "quiz.ipynb")
    autograde(quiz, "quiz")
    assert results(quiz)["ada"].final == 10


def test_validate_says_what_is_blank_or_unreadable_and_refuses_the_sample(quiz, tmp_path):
    def errors(work):
        (tmp_path / "quiz.ipynb").write_bytes(bytes(work))
        failed = Validator().validate(str(tmp_path / "quiz.ipynb"))["failed"]
        return [" ".join(cell["raw_error"].split()) for cell in failed]

    work = Work(quiz.root, "ada", essay="Why.").answer("add", "total =\ntwice =")
    blank, partly = errors(work.answer("times", "product = 1\na_squared = log(2)"))
    assert blank.startswith("Not answered yet")
    assert partly.startswith("Blank: b_squared. a_squared: Line 3 cannot be read")
    assert partly.endswith("has not checked whether your answers are correct.")
    sample = errors(Work(quiz.root, "sample", essay="Why."))
    assert sample == ["This is the sample ID. Work handed in must use your own."] * 2


def test_steps_whose_names_vary_are_refused(quiz):
    rare = '"b_squared" if self.a % 40 != 1 else "square_of_b"'
    write_quiz(quiz.root, types=TYPES.replace('"b_squared"', rare))
    before = snapshot(quiz.root / "release")
    with pytest.raises(CourseError, match="only some students would get: b_squared, square_of_b"):
        release(quiz, "quiz")
    assert snapshot(quiz.root / "release") == before


def test_one_key_for_everybody_is_said_and_the_table_stays_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("lessonlib.grading.releasing.handout.POOL_SIZE", 2)
    course = new_course(tmp_path)
    draft(course, "quiz")
    table = (ROOT / "lessonlib/datasets/weather.csv").read_text(encoding="utf-8")
    (tmp_path / "source/quiz/weather.csv").write_text(table, encoding="utf-8")
    line = r"\nsheet.add('root', 'BestSplit', table='weather.csv', rows=14)"
    edit(tmp_path / "source/quiz/quiz.ipynb", "seed=None)", f"seed=None){line}")
    draft(course, "quiz")
    [warning] = release(course, "quiz")
    assert "same answers for every student" in warning
    assert [path.name for path in snapshot(tmp_path / "release")] == ["quiz.ipynb"]
