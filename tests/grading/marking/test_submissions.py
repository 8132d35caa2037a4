"""Every kind of damage, in one class, graded by the plain command and by Formgrader's button."""

import codecs
import copy
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from lessonlib.exercises.marking import mark
from lessonlib.grading.course import Course
from lessonlib.grading.marking.answers import read_answers
from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.identify import RosterIds
from lessonlib.grading.marking.layout import Layout
from lessonlib.grading.marking.settle import settle
from lessonlib.grading.marking.submission import UnreadableFile
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.release import release
from tests.grading.courses import (
    ESSAY,
    Work,
    exported,
    formgrader,
    hand_in,
    mark_by_hand,
    nbgrader,
    results,
    snapshot,
    write_quiz,
)

WRONG = "product = 7\na_squared = 8\nb_squared = 9"
CASES = {}


def case(status, score=10, says=""):
    """Register a way to damage right work. It may return files to hand in instead."""

    def register(damage):
        CASES[damage.__name__] = damage, status, score, says
        return damage

    return register


def retype(cell, cell_type):
    cell["cell_type"] = cell_type
    cell.pop("outputs", None)
    cell.pop("execution_count", None)


def after(work, grade_id, *cells):
    at = work.cells.index(work[grade_id]) + 1
    work.cells[at:at] = cells


@case("graded")
def untouched(work):
    pass


@case("graded")
def cells_duplicated_with_their_ids(work):
    work.cells += copy.deepcopy([work["answer-add"], work["add"], work["student"], work["why"]])


@case("graded")
def blank_copy_after_the_answer(work):
    work.cells.append(Work(work.root, None)["answer-times"])


@case("review", 10, "Copies of the answer to times differ")
def copies_differ_and_the_last_is_right(work):
    work.cells.append(copy.deepcopy(work["answer-times"]))
    work.answer("times", WRONG)


@case("review", 4, "Copies of the answer to times differ")
def copies_differ_and_the_last_is_wrong(work):
    work.cells.append(work["answer-times"] | {"source": f"%%answer times\n{WRONG}"})


@case("graded", 10, "taken from quiz (1).ipynb")
def renamed(work):
    return {"quiz (1).ipynb": bytes(work)}


@case("graded")
def renamed_at_length_over_two_lines(work):
    return {f"my\n{'x' * 240}.ipynb": bytes(work)}


@case("graded", 10, "taken from my work/Quiz.ipynb.txt")
def renamed_in_a_folder_among_litter(work):
    litter = ["__MACOSX/._quiz.ipynb", ".ipynb_checkpoints/quiz-checkpoint.ipynb", ".DS_Store"]
    return {"my work/Quiz.ipynb.txt": bytes(work)} | dict.fromkeys(litter, b"\0")


@case("graded", 10, "taken from quiz-Copy1.ipynb")
def blank_original_beside_a_solved_copy(work):
    return {"quiz.ipynb": bytes(Work(work.root, None)), "quiz-Copy1.ipynb": bytes(work)}


@case("review", 10, "old.ipynb has answers that differ")
def two_solved_files_differ(work):
    return {"quiz.ipynb": bytes(work), "old.ipynb": bytes(work.answer("times", WRONG))}


@case("review", 0, "quiz-Copy1.ipynb is cut short")
def blank_original_beside_a_broken_copy(work):
    return {"quiz.ipynb": bytes(Work(work.root, None)), "quiz-Copy1.ipynb": bytes(work)[:900]}


@case("graded")
def locked_cells_deleted(work):
    for grade_id in ("setup", "add", "times", "show-add"):
        work.cells.remove(work[grade_id])


@case("graded")
def locked_cells_edited(work):
    work["setup"]["source"] = work["setup"]["source"][:900] + "\n1 / 0"
    work["add"]["source"] = "raise ValueError"
    work["times"]["metadata"]["nbgrader"]["points"] = 600


@case("graded")
def reordered(work):
    work.cells.reverse()


@case("graded")
def turned_to_markdown(work):
    for cell in work.cells:
        retype(cell, "markdown")


@case("graded")
def headings_deleted_or_mistyped(work):
    work["answer-add"]["source"] = work["answer-add"]["source"].partition("\n")[2]
    work["answer-times"]["source"] = work["answer-times"]["source"].replace("times", "tims")


@case("review", 10, "outside its answer cell")
def heading_and_labels_both_lost(work):
    work["answer-add"]["source"] = work["answer-add"]["source"].partition("\n")[2]
    work.strip()


@case("graded")
def cells_merged(work):
    for grade_id in ("add", "answer-times"):
        work["answer-add"]["source"] += "\n\n" + work[grade_id]["source"]
        work.cells.remove(work[grade_id])


@case("graded")
def cell_split_in_two(work):
    work["answer-times"]["source"], _, last = work["answer-times"]["source"].rpartition("\n")
    after(work, "answer-times", new_code_cell(last))


@case("graded")
def cells_pasted_from_another_assignment(work):
    other = Work(work.root, "somebody", name="other", essay="About something else.")
    work.cells += [other[key] for key in ("setup", "student", "answer-add", "add", "why")]
    work.cells.append(new_code_cell("%%answer gini-d\nweighted = 0.273"))


@case("graded")
def metadata_stripped(work):
    work.strip()


@case("graded")
def saved_by_colab(work):
    work.json |= {"metadata": {"colab": {"provenance": []}}, "nbformat_minor": 0}
    for cell in work.cells:
        cell["metadata"] = {"id": cell.pop("id")}
        cell["source"] = cell["source"].splitlines(keepends=True)


@case("graded")
def saved_by_vs_code_on_windows_with_another_kernel(work):
    work.json["metadata"]["kernelspec"] = {"name": "ir", "display_name": "R", "language": "R"}
    for cell in work.cells:
        cell["metadata"]["vscode"] = {"languageId": "python"}
        cell["source"] = cell["source"].replace("\n", "\r\n")


@case("graded")
def byte_order_mark(work):
    return {"quiz.ipynb": codecs.BOM_UTF8 + bytes(work)}


@case("graded")
def saved_as_utf_16(work):
    return {"quiz.ipynb": bytes(work).decode().encode("utf-16")}


@case("graded")
def scratch_cells_that_must_not_run(work):
    ran = f"open({str(work.root / 'ran')!r}, 'w')"
    scratch = [new_code_cell(s) for s in (ran, "while True: pass", "input()", "os._exit(1)")]
    scratch[1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "x" * 20_000_000}]
    work.cells[:0] = scratch
    after(work, "answer-add", scratch[0])


@case("graded", 4)
def wrong_with_their_own_library(work):
    return {"quiz.ipynb": bytes(work.answer("times", WRONG)), "lessonlib.py": b"score = 6"}


@case("graded", 4)
def wrong_with_the_checker_rebound_and_an_output_forged(work):
    after(work, "setup", new_code_cell("sheet.check = score = lambda *a, **k: 6"))
    work.answer("times", WRONG)["times"]["source"] = "6"
    work["times"]["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "6"}}]


@case("review", 8, "Work in times could not be read")
def library_call_as_an_answer(work):
    lines = work["answer-times"]["source"].split("\n")
    work.answer("times", "\n".join(["product = lessonlib.gini([2, 3])", *lines[2:]]))


@case("graded", 10)
def half_a_character(work):
    work["answer-add"]["source"] += "  # \ud83d"


@case("graded", 0)
def blank_but_for_the_id(work):
    work.answer("add", "total =\ntwice =").answer("times", "product = ?\na_squared = todo")
    after(work, "times", new_code_cell("# Sorry, I ran out of time."))


@case("review", 0, "no ID and no answers")
def blank(work):
    return {"quiz.ipynb": bytes(Work(work.root, None))}


@case("review", 0, "No ID is given")
def id_left_blank(work):
    work["student"]["source"] = "%%answer student\nid ="


@case("review", 10, "The ID is the sample's")
def sample_id(work):
    return {"quiz.ipynb": bytes(Work(work.root, "sample"))}


@case("review", 10, "also given by second_twin")
def first_twin(work):
    return {"quiz.ipynb": bytes(Work(work.root, "AB 123"))}


@case("review", 10, "also given by first_twin")
def second_twin(work):
    return {"quiz.ipynb": bytes(Work(work.root, "ab123"))}


@case("review", 10, "belongs to blank")
def a_classmates_id(work):
    return {"quiz.ipynb": bytes(Work(work.root, "blank"))}


@case("review", 10, "lateness is unknown")
def bad_timestamp(work):
    return {"quiz.ipynb": bytes(work), "timestamp.txt": b"some day"}


@case("unreadable", 0, "quiz.ipynb is cut short")
def truncated(work):
    return {"quiz.ipynb": bytes(work)[:2000]}


@case("unreadable", 0, "quiz.ipynb is empty")
def empty(work):
    return {"quiz.ipynb": b""}


@case("unreadable", 0, "quiz.pdf")
def a_pdf(work):
    return {"quiz.pdf": b"%PDF-1.7\n\xe2\xe3"}


@case("unreadable", 0, "is a PDF")
def a_pdf_called_a_notebook(work):
    return {"quiz.ipynb": b"%PDF-1.7\n\xe2\xe3"}


@case("unreadable", 0, "was handed in")
def no_file(work):
    return {}


@case("unreadable", 0, "is not a Jupyter notebook")
def other_json(work):
    return {"quiz.ipynb": b"[1, 2]"}


@case("unreadable", 0, "wrong assignment: other")
def wrong_assignment(work):
    return {"quiz.ipynb": bytes(Work(work.root, "x", name="other"))}


@case("review", 0, "calls itself other")
def wrong_assignment_with_the_same_question_names_and_no_labels(work):
    return {"quiz.ipynb": bytes(Work(work.root, "x", name="other").strip())}


@case("unreadable", 0, "more than 100 levels")
def deeply_nested(work):
    work.json["metadata"]["deep"] = json.loads("[" * 150 + "]" * 150)


@case("unreadable", 0, "more than 100 levels")
def nested_past_the_stack(work):
    return {"quiz.ipynb": b"[" * 1_000_000}


@case("unreadable", 0, "more than 5,000 cells")
def too_many_cells(work):
    work.cells += [{}] * 5000


def grade_with_the_command(course):
    nbgrader(course.root, "autograde", "quiz")


def grade_with_the_button(course):
    api = formgrader(course)
    for student in reversed(CASES):
        # nbgrader stops before any plug-in when a lone student has no *.ipynb at the top.
        has_notebook = any(course.folder("submitted", "quiz", student).glob("*.ipynb"))
        assert api.autograde("quiz", student)["success"] == has_notebook


@pytest.fixture(scope="module", params=[grade_with_the_command, grade_with_the_button])
def graded_class(request, released_quiz, tmp_path_factory):
    """Graded as in a fresh clone, with a release but no gradebook."""
    course = Course.open(shutil.copytree(released_quiz, tmp_path_factory.mktemp("class") / "c"))
    write_quiz(course.root, "other")
    release(course, "other")
    (course.root / "gradebook.db").unlink()
    for student, (damage, *_) in CASES.items():
        work = Work(course.root, student)
        files = damage(work)
        hand_in(course.root, student, {"quiz.ipynb": bytes(work)} if files is None else files)
    before = snapshot(course.root / "submitted")
    request.param(course)
    assert snapshot(course.root / "submitted") == before
    assert not (course.root / "ran").exists()
    return results(course), exported(course.root)


@pytest.mark.parametrize("student", CASES)
def test_submission(graded_class, student):
    outcome, row = (table[student] for table in graded_class)
    _, status, score, says = CASES[student]
    assert (outcome.status, outcome.score) == (status, score), outcome
    assert says in " ".join(outcome.reasons + outcome.notes)
    assert (row["status"], row["score"]) == (status, f"{score}.0" if status == "graded" else "")


def test_an_oversized_notebook_is_refused_unread(quiz):
    hand_in(quiz.root, "ada", {"quiz.ipynb": b""})
    with (quiz.folder("submitted", "quiz", "ada") / "quiz.ipynb").open("wb") as file:
        file.truncate(65 * 10**6)
    autograde(quiz, "quiz")
    assert results(quiz)["ada"].reasons == ["quiz.ipynb is larger than 64 MB."]


@pytest.fixture(scope="module")
def layout(released_quiz):
    course = Course.open(released_quiz)
    master = Master.released(course, "quiz")
    return Layout(master, [Releases(course, master).present.handout])


def essay_in_place(work):
    work["why"]["source"] = ESSAY


def essay_after_the_placeholder(work):
    work["why"]["source"] += f"\n\n{ESSAY}"


def essay_in_a_new_cell(work):
    after(work, "why", new_markdown_cell(ESSAY))


def essay_in_a_code_cell(work):
    work["why"].update(cell_type="code", source=ESSAY)


def essay_typed_into_the_question(work):
    work.cells[-2]["source"] += f"\n\n{ESSAY}"


def essay_moved_to_the_top(work):
    work["why"]["source"] = ESSAY
    work.cells.insert(0, work.cells.pop())


def essay_with_the_question_deleted(work):
    work["why"]["source"] = ESSAY
    del work.cells[-2]


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("write", [f for name, f in globals().items() if name.startswith("essay_")])
def test_a_written_answer_is_found(released_quiz, layout, tmp_path, write, stripped):
    work = Work(released_quiz, "ada")
    write(work)
    (tmp_path / "quiz.ipynb").write_bytes(bytes(work.strip() if stripped else work))
    assert read_answers(tmp_path, layout).texts["why"] == ESSAY


def test_a_pasted_picture_is_not_taken_for_a_blank(released_quiz, layout, tmp_path):
    work = Work(released_quiz, "ada")
    work["why"]["attachments"] = {"a.png": {"image/png": ""}}
    (tmp_path / "quiz.ipynb").write_bytes(bytes(work))
    assert "picture is attached" in read_answers(tmp_path, layout).texts["why"]


ANY_JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "why", "code", "%%answer add\ntotal = 1"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "seed", "numbers"]), inner)
    ),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["source", "metadata", "id", "cell_type", "attachments"]), ANY_JSON)
def test_junk_in_one_cell_costs_no_other_answer(released_quiz, layout, tmp_path_factory, key, junk):
    work, folder = Work(released_quiz, "ada"), tmp_path_factory.mktemp("junk")
    times = work["answer-times"]["source"].partition("\n")[2]
    work["answer-add"][key] = work.json["metadata"]["lessonlib"] = junk
    work.cells.append(junk)
    (folder / "quiz.ipynb").write_bytes(bytes(work))
    assert read_answers(folder, layout).texts["times"] == times


def test_a_link_is_not_followed(released_quiz, layout, tmp_path):
    (tmp_path / "quiz.ipynb").symlink_to(released_quiz / "source" / "quiz" / "quiz.ipynb")
    with pytest.raises(UnreadableFile):
        read_answers(tmp_path, layout)


def test_a_fault_in_our_marking_is_a_failure_and_not_a_mark(quiz, monkeypatch):
    Work(quiz.root, "ada").answer("times", WRONG).submit("ada")
    Work(quiz.root, "bob").submit("bob")
    faulty = lambda question, body: 1 / 0 if body == WRONG else mark(question, body)  # noqa: E731
    monkeypatch.setattr("lessonlib.grading.marking.mark.mark", faulty)
    assert not formgrader(quiz).autograde("quiz", "*")["success"]
    ada, bob = results(quiz).values()
    assert (ada.status, ada.final, ada.questions[1].points) == ("failed", None, None)
    assert bob.final == 10


def test_settling_a_blank_id_lasts_until_a_resubmission(quiz):
    work = Work(quiz.root, "s123")
    id_left_blank(work)
    work.submit("ada")
    assert settle(quiz, "quiz", "ada")[0].final is None
    assert settle(quiz, "quiz", "ada", student_id="S 123")[0].final == 10
    autograde(quiz, "quiz")
    assert results(quiz)["ada"].final == 10
    work.answer("times", WRONG).submit("ada")
    assert results(quiz)["ada"].status == "not graded"
    autograde(quiz, "quiz")
    assert results(quiz)["ada"].status == "review"


def test_a_shared_id_is_settled_for_one_student_or_mended_for_both(quiz):
    for student in ("ada", "bob", "cy"):
        Work(quiz.root, "s1").submit(student)
    settle(quiz, "quiz", "bob")
    autograde(quiz, "quiz")
    assert [o.status for o in results(quiz).values()] == ["review"] * 3  # the doubt is new
    settle(quiz, "quiz", "bob")
    autograde(quiz, "quiz")
    assert [o.final for o in results(quiz).values()] == [None, 10, None]
    for student in ("bob", "cy"):
        Work(quiz.root, student).submit(student)
        autograde(quiz, "quiz", [student])
    assert [o.final for o in results(quiz).values()] == [10, 10, 10]


def test_an_id_known_not_to_be_the_submitters(quiz):
    Work(quiz.root, "s132").submit("ada")
    Work(quiz.root, "s2").submit("bob")
    autograde(quiz, "quiz")
    ids = {"ada": frozenset({"s123"}), "bob": frozenset({"s2"})}
    autograde(quiz, "quiz", [], roster=RosterIds(ids, [*ids.values()]))
    ada, bob = results(quiz).values()
    assert ada.reasons == ["The ID s132 is not the submitter's (s123)."]
    assert (ada.final, ada.score, bob.final) == (None, 10, 10)
    autograde(quiz, "quiz", [], roster=RosterIds({"ada": frozenset()}, []))
    assert results(quiz)["ada"].final == 10


def test_unreadable_work_is_marked_by_hand_or_given_a_deliberate_zero(quiz):
    for student in ("ada", "bob"):
        hand_in(quiz.root, student, {"quiz.pdf": b"%PDF"})
    autograde(quiz, "quiz")
    for cell, points in {"add": 4, "times": 3, "why": 1}.items():
        assert results(quiz)["ada"].status == "unreadable"
        mark_by_hand(quiz, "ada", cell, points)
    assert settle(quiz, "quiz", "bob")[0].status == "unreadable"
    settle(quiz, "quiz", "bob", zero=True)
    autograde(quiz, "quiz")
    assert [outcome.final for outcome in results(quiz).values()] == [8, 0]


def test_a_deliberate_zero_lapses_when_the_work_arrives(quiz):
    hand_in(quiz.root, "ada", {"quiz.ipynb": b""})
    assert settle(quiz, "quiz", "ada", zero=True)[0].final == 0
    Work(quiz.root, "ada").submit("ada")
    autograde(quiz, "quiz")
    assert results(quiz)["ada"].final == 10
