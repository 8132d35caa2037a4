import re

from bs4 import BeautifulSoup

from tests.grading.courses import ESSAY, Work, numbers_for
from tests.grading.lms_files import lessonlib, result_file


def test_the_report_says_what_to_teach_again(quiz):
    for student in ("ana", "bo"):
        a, b = numbers_for(quiz.root, "add", student)
        wrong = a - b
        Work(quiz.root, student).answer("add", f"total = {wrong}\ntwice = {2 * wrong}").submit(
            student
        )
    Work(quiz.root, "cy", essay=ESSAY).submit("cy")
    Work(quiz.root, "di").answer("add", "").answer("times", "").submit("di")
    Work(quiz.root, "sample").submit("ed")
    lessonlib(quiz.root, "grade", "quiz")

    html = result_file(quiz, "report.html").decode()
    page = BeautifulSoup(html, "html.parser")
    card = page.select_one(".card").get_text()
    assert all(part in card for part in ("50%", "2 of 4", "Subtracted", "00-start-here"))
    assert [cell.text for cell in page.select(".steps .n")] == ["25%"] + ["75%"] * 4
    # Without the unmarked essay the scores are 8, 8, 10 and 0.
    assert page.select_one(".histogram")["aria-label"].endswith("1, 0, 0, 0, 0, 0, 0, 0, 2, 1")
    assert "8 out of 10" in html
    assert page.select_one("#look").find_next("td").text == "ed"
    assert not re.search(r"https?:|src=|<link|<script", html)
