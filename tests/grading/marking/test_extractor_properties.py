"""Whatever bytes are handed in, the extractor finds answers or names a cause, and quickly.

For a long run: LESSONLIB_EXAMPLES=20000 pytest tests/grading/marking/test_extractor_properties.py
"""

import json
import os
import random
from contextlib import suppress

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lessonlib.grading.course import Course
from lessonlib.grading.marking.answers import read_answers
from lessonlib.grading.marking.layout import Layout
from lessonlib.grading.marking.mark import mark_answers
from lessonlib.grading.marking.record import Record
from lessonlib.grading.marking.submission import UnreadableFile
from tests.grading.courses import ESSAY, Work, releases_of
from tests.grading.marking.test_work_that_is_there import EXPORTS, zipped

EXAMPLES = int(os.environ.get("LESSONLIB_EXAMPLES", "60"))
PIECES = [
    *("%%answer add\n", "%%answer why\n", "%%answer ", "total = ", "id = ", '"""', "# ", "\n\n"),
    *("<div class='cell'>", "</div>", "<![", "<!--", "get_ipython().run_cell_magic(", "\\", "\0"),
    *("Numbers for ID x.\n", 'Assignment("quiz", seed=', 'release="', "{", "[", "\ud83d", "é"),
]
JUNK = [None, 1, -0.5, True, "", [], {}, [[]], {"seed": []}, {"release": {}}, {"numbers": 3}]
JUNK += [{"seed": "\ud83d"}, {"seed": 7, "numbers": {"add": []}}, [{"data": 1}], *PIECES]


@pytest.fixture(scope="module")
def grade(released_quiz, tmp_path_factory):
    releases, folder = releases_of(Course.open(released_quiz)), tmp_path_factory.mktemp("work")
    layout = Layout(releases.master, [releases.present.handout])

    def grade(data):
        (folder / "work").write_bytes(data)
        answers = read_answers(folder, layout)
        record = Record("", "", texts=answers.texts, reasons=answers.reasons, student_id="ada")
        mark_answers(record, answers, releases, ["other"])
        json.dumps(
            [record.texts, record.notes, *map(str, record.reasons)], ensure_ascii=False
        ).encode()
        return record

    return grade


def without_its_data(work):
    """The set-up cell's data is most of the file, and would take most of the damage."""
    work["setup"]["source"] = work["setup"]["source"].rpartition("\n")[0]
    return work


@pytest.mark.parametrize("kind", ["notebook", "zip", *EXPORTS])
def test_a_damaged_file_is_read_or_refused_with_a_cause(released_quiz, grade, kind):
    work = without_its_data(Work(released_quiz, "ada", essay=ESSAY))
    whole = {"notebook": bytes, "zip": lambda w: zipped({"a": bytes(w)}), **EXPORTS}[kind](work)
    whole = whole[max(0, whole.find(b"<body")) :]
    assert sum(grade(whole).points.values()) == 10
    rng = random.Random(kind)
    for _ in range(EXAMPLES // 3):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            at = rng.choice([rng.randrange(len(data)), -rng.randint(1, 80)])
            piece = rng.choice(PIECES).encode("utf-8", "surrogatepass") * rng.choice([1, 1, 300])
            data[at : at + rng.choice([0, 1, 50])] = rng.choice([piece, rng.randbytes(1), b""])
        with suppress(UnreadableFile):
            grade(bytes(data))


def test_junk_in_the_labels_costs_no_answer(released_quiz, grade):
    rng = random.Random(0)
    for _ in range(EXAMPLES):
        work = Work(released_quiz, "ada")
        for cell in rng.sample(work.cells, 3):
            cell[rng.choice(["metadata", "id", "outputs", "attachments"])] = rng.choice(JUNK)
        work.json["metadata"]["lessonlib"] = rng.choice(JUNK)
        work.cells.append(rng.choice(JUNK))
        assert sum(grade(bytes(work)).points.values()) == 10


def test_a_right_value_anywhere_in_the_notebook_is_marked_or_seen_by_a_person(released_quiz, grade):
    rng = random.Random(1)
    for _ in range(EXAMPLES):
        work = Work(released_quiz, "ada")
        *kept, line = work["answer-times"]["source"].split("\n")
        work["answer-times"]["source"] = "\n".join([*kept, *rng.choice([[], ["b_squared ="]])])
        value = line.split()[-1]
        text = rng.choice(
            [line, value, f"# {value}", f"b2 = {value}", f"It is {value}.", f"${value}$"]
        )
        if rng.random() < 0.5:
            cell = rng.choice(work.cells)
            text = line if cell is work["answer-add"] else text  # or it is a note on that question
            cell["source"] = "\n".join([cell["source"], text][:: rng.choice([1, -1])])
        else:
            cell = rng.choice([new_code_cell, new_markdown_cell])(text)
            work.cells.insert(rng.randint(0, len(work.cells)), cell)
        record = grade(bytes(work.strip() if rng.random() < 0.5 else work))
        seen = record.reasons or value in record.texts["why"]
        assert record.points["times"] == 6 or seen, cell["source"][-300:]
