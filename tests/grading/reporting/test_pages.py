"""What people see: feedback, Formgrader's marking page and the exported sheet."""

from html.parser import HTMLParser

import pytest
from nbconvert import HTMLExporter
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension

from lessonlib.grading.marking.autograde import autograde
from lessonlib.grading.marking.settle import settle
from tests.grading.courses import ESSAY, Work, exported, hand_in, mark_by_hand, write_all_feedback

SCRIPT = "<script>alert(1)</script>"
MARKUP = f"</pre>\n\n{SCRIPT}\n\n<img src=x onerror=alert(1)> [a](javascript:alert(1))"
NAME = '"><img src=x onerror=alert(1)>'


class Page(HTMLParser):
    """The words that a browser would show, and everything else that it would act on."""

    def __init__(self, html):
        super().__init__()
        self.words, self.active, self.inside = [], [], ""
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.inside = tag
        acted_on = [value for key, value in attributes if key in ("src", "href", "onerror")]
        self.active += [value for value in acted_on if not value.startswith("#")]

    def handle_endtag(self, tag):
        self.inside = ""

    def handle_data(self, data):
        if self.inside != "style":
            (self.active if self.inside == "script" else self.words).append(data)


def feedback(course, student):
    write_all_feedback(course, "quiz")
    path = course.folder("feedback", "quiz", student) / "quiz.html"
    return Page(path.read_text(encoding="utf-8")) if path.exists() else None


def test_feedback_has_the_numbers_answers_marks_mistakes_solutions_and_comments(quiz):
    work = Work(quiz.root, "ada", essay=ESSAY)
    squares = [int(line.split()[-1]) for line in work["answer-times"]["source"].split("\n")[2:]]
    a, b = (round(square**0.5) for square in squares)
    work.answer("times", f"product = {a} * {b}").answer("add", "total = 1")
    work.submit("ada", "2027-03-02 12:00:00 UTC")
    with quiz.gradebook() as gb:
        gb.update_or_create_assignment("quiz", duedate="2027-03-01")
    autograde(quiz, "quiz")
    assert feedback(quiz, "ada") is None
    mark_by_hand(quiz, "ada", "add", 1, "A mark for trying.")
    mark_by_hand(quiz, "ada", "why", 2, "Well put.")
    page = feedback(quiz, "ada")
    for expected in [
        f"Take a = {a} and b = {b}.",
        f"product = {a} * {b}",
        "✓ Right.",
        str(a * a),
        "changed this mark from 0 to 1",
        "A mark for trying.",
        "Why is a + b equal to b + a?",
        ESSAY,
        "Well put.",
        "Addition commutes.",
        "2 days late −1 Total 4 / 12",
    ]:
        assert expected in page.text
    assert page.active == []
    assert "HIDDEN" not in page.text and "Traceback" not in page.text


def test_feedback_is_withdrawn_with_the_mark(quiz):
    Work(quiz.root, "s1").submit("bob")
    autograde(quiz, "quiz")
    assert "10 / 12" in feedback(quiz, "bob").text
    Work(quiz.root, "s1").submit("cyril")
    autograde(quiz, "quiz")
    assert feedback(quiz, "bob") is None


def test_feedback_on_a_renamed_notebook_can_be_fetched_under_its_name(quiz):
    stem = "x" * 249
    files = {f"{stem}.ipynb": bytes(Work(quiz.root, "ada")), "submission_secret.txt": b"1234"}
    hand_in(quiz.root, "ada", files)
    autograde(quiz, "quiz")
    write_all_feedback(quiz, "quiz")
    written = {path.name for path in quiz.folder("feedback", "quiz", "ada").iterdir()}
    assert written == {"quiz.html", f"{stem}.html", "submission_secret.txt"}


@pytest.fixture
def markup_everywhere(quiz):
    work = Work(quiz.root, NAME, essay=MARKUP).answer("add", f"total = {SCRIPT}\n{SCRIPT} = 2")
    hand_in(quiz.root, NAME, {f"{NAME}.ipynb": bytes(work)})
    autograde(quiz, "quiz")
    mark_by_hand(quiz, NAME, "why", 1, SCRIPT)
    settle(quiz, "quiz", NAME)
    return quiz


def test_markup_stays_text_in_feedback(markup_everywhere):
    page = feedback(markup_everywhere, NAME)
    assert page.active == []
    assert " ".join(MARKUP.split()) in page.text and NAME in page.text


def test_markup_stays_text_in_formgrader(markup_everywhere):
    config = markup_everywhere.config.copy()
    config.merge(FormgradeExtension().build_extra_config())
    path = markup_everywhere.folder("autograded", "quiz", NAME) / "quiz.ipynb"
    about = {"student": NAME, "first_name": SCRIPT, "last_name": NAME, "notebook_path": str(path)}
    html, _ = HTMLExporter(config=config).from_filename(path, about | {"index": 0, "total": 1})
    page = Page(html)
    assert not [thing for thing in page.active if "alert(1)" in thing]
    assert " ".join(MARKUP.split()) in page.text and f"{NAME}, {SCRIPT}" in page.text


def test_export_has_no_false_zero_and_no_formula(quiz):
    Work(quiz.root, "ada").submit("ada")
    Work(quiz.root, "bob", essay=ESSAY).submit("bob")
    autograde(quiz, "quiz")
    Work(quiz.root, "cy").submit("cy")
    with quiz.gradebook() as gb:
        gb.update_or_create_student("ada", last_name="=1+1", first_name='Åsa, "A"')
        gb.add_student("di")
    rows = exported(quiz.root)
    assert {student: (row["score"], row["status"]) for student, row in rows.items()} == {
        "ada": ("10.0", "graded"),
        "bob": ("", "needs marking"),
        "cy": ("", "not graded"),
        "di": ("", "not submitted"),
    }
    assert (rows["ada"]["last_name"], rows["ada"]["first_name"]) == ("'=1+1", 'Åsa, "A"')


def test_a_borrowed_id_does_not_fetch_a_classmates_solution(quiz):
    Work(quiz.root, "ada").submit("ada")
    borrowed = Work(quiz.root, "ada")
    borrowed.answer("times", "").submit("bob")
    Work(quiz.root, "cy").submit("cy")
    autograde(quiz, "quiz")
    assert feedback(quiz, "bob") is None
    assert "Worked solution" in feedback(quiz, "cy").text
