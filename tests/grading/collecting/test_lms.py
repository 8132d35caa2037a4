import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessonlib.grading.collecting.lms import hand_back, read_names


def read(path, assignment="hw"):
    return read_names([path], assignment)[path]


@pytest.mark.parametrize(
    ("path", "student", "name", "late", "file"),
    [
        ("ruizana_7_901_hw.ipynb", "canvas-7", "ruizana", False, "hw.ipynb"),
        ("ruizana_LATE_7_901_hw.ipynb", "canvas-7", "ruizana", True, "hw.ipynb"),
        ("de_la_cruz2_7_901_1_2_hw.ipynb", "canvas-7", "de_la_cruz2", False, "1_2_hw.ipynb"),
        ("王芳_7_901_作业.ipynb", "canvas-7", "王芳", False, "作业.ipynb"),
        ("_7_901_hw.ipynb", "canvas-7", "", False, "hw.ipynb"),
        ("2700123_7_901_hw.ipynb", "canvas-7", "2700123", False, "hw.ipynb"),
        ("late_7_901_LATE_hw.ipynb", "canvas-7", "late", False, "LATE_hw.ipynb"),
        ("ruizana_7_text.html", "canvas-7", "ruizana", False, "text.html"),
        ("submissions/ruizana_7_901_hw.ipynb", "canvas-7", "ruizana", False, "hw.ipynb"),
        ("LATE_anon_aB3xy_901_hw.ipynb", "anon-hw-6142337879", "anon_aB3xy", True, "hw.ipynb"),
        ("Ana Ruiz_7_assignsubmission_file/hw.ipynb", "moodle-hw-7", "Ana Ruiz", False, "hw.ipynb"),
        ("Ana_7_assignsubmission_file_/hw.ipynb", "moodle-hw-7", "Ana", False, "hw.ipynb"),
        ("Ana_7_assignsubmission_file_1_2_hw.ipynb", "moodle-hw-7", "Ana", False, "1_2_hw.ipynb"),
        ("all/Ana_7_assignsubmission_file/a/hw.ipynb", "moodle-hw-7", "Ana", False, "a/hw.ipynb"),
    ],
)
def test_names(path, student, name, late, file):
    sender, theirs = read(path)
    assert (sender.student, sender.name, sender.late, theirs) == (student, name, late, file)


def test_a_moodle_number_is_not_the_same_person_in_the_next_assignment():
    path = "Ana_7_assignsubmission_file/hw.ipynb"
    assert read(path, "hw1")[0].student != read(path, "hw2")[0].student


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["_", "12", "LATE", "a", "_assignsubmission_file_"]), min_size=1))
def test_no_file_name_makes_a_canvas_student_somebody_else(pieces):
    path = f"ruizana_7_901_{''.join(pieces)}"
    named = read_names([path, "lee_8_902_hw.ipynb", "ito_9_903_hw.ipynb"], "hw")
    assert (named[path][0].student, named[path][0].late) == ("canvas-7", False)


def test_canvas_can_hand_feedback_back_and_it_opens_as_a_notebook():
    page = "<html><head><title>x</title></head><body><p>Zoë: 7</p></body></html>"
    name, text = hand_back(read("ruizana_LATE_7_901_hw.ipynb")[0], "feedback", page)
    # Canvas takes the first two numbers between underscores for the user and the attachment.
    assert [part for part in name.split("_") if part.isdigit()] == ["7", "901"]
    notebook = nbformat.reads(text, 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].outputs[0].data["text/html"] == "<p>Zoë: 7</p>"


def test_moodle_can_hand_feedback_back():
    name, text = hand_back(read("Ana Ruiz_7_assignsubmission_file/hw.ipynb")[0], "feedback", "<p>")
    # Moodle splits at the first four underscores.
    assert name.split("_", 4) == ["Ana Ruiz", "7", "assignsubmission", "file", "feedback.html"]
    assert text == "<p>"
