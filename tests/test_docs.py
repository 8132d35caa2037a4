"""The manual's examples run as written, and its links lead somewhere."""

import csv
import re
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from click.testing import CliRunner

from lessonlib.cli import main
from lessonlib.grading.course import Course
from lessonlib.grading.demo.madeup import question_of
from tests.grading.courses import releases_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(r"^( *)```(\w+)\n(.*?)^\1```", text, re.M | re.S)
    return [(language, re.sub(f"(?m)^{indent}", "", code)) for indent, language, code in found]


def lessonlib(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_librarys_example():
    names = {}
    exec(examples("library.md")[0][1], names)
    assert names["model"].predict(names["david"]()).tolist() == ["No"]  # John, Tom, Rachel
    assert names["tree"].get_n_leaves() == 5


def test_the_authoring_guide_from_nothing_to_a_mark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    master = Path("source/quiz/quiz.ipynb")
    for language, code in examples("authoring.md"):
        if language == "sh":
            for line in code.splitlines():
                lessonlib(*line.split()[1:])
        elif code.startswith("sheet.add"):
            notebook = nbformat.read(master, 4)
            notebook.cells[1].source += f"\n{code}"
            nbformat.write(notebook, master)
        elif "class ErrorRate" in code:
            master.with_name("error_rate.py").write_text(code, encoding="utf-8")
        else:
            exec(code, {})
    lessonlib("draft", "quiz")
    drafted = master.read_bytes()
    lessonlib("draft", "quiz")
    assert master.read_bytes() == drafted
    lessonlib("release", "quiz")

    # A made-up student counts the first question's rows, and gives accuracy for the last's error.
    releases = releases_of(Course.open("."))
    split, leaves = question_of(releases, "split", "ana"), question_of(releases, "error", "ana")
    heavy = pd.DataFrame(split.table.columns).query(f"body_mass_g >= {split.test.value}")
    rows, errors = sum(leaves.yes + leaves.no), sum(map(min, leaves.yes, leaves.no))
    answers = {
        "student": "id = ana",
        "split": f"counts_above = {sum(heavy.sex == 'female')}, {sum(heavy.sex == 'male')}",
        "error": f"rows = {rows}\nerrors = {errors}\nrate = 1 - errors/rows",
    }
    notebook = nbformat.read("release/quiz/quiz.ipynb", 4)
    for cell in notebook.cells:
        if cell.source.startswith("%%answer") and (name := cell.source.split()[1]) in answers:
            cell.source = f"%%answer {name}\n{answers[name]}"
    Path("submitted/ana/quiz").mkdir(parents=True)
    nbformat.write(notebook, "submitted/ana/quiz/quiz.ipynb")
    lessonlib("grade", "quiz")

    with open("results/quiz/grades.csv", encoding="utf-8-sig") as file:
        [marks] = csv.DictReader(file)
    assert [float(marks[name]) for name in ("split", "vote", "error")] == [0.8, 0, 2.67]
    assert "Accuracy for error" in Path("results/quiz/report.html").read_text(encoding="utf-8")
