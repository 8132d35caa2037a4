"""A week of the term in the browser: Formgrader for the teacher, the Assignment List for Ana."""

import getpass
import os

import pytest
from playwright.sync_api import expect

from lessonlib.grading.course import Course
from lessonlib.grading.demo.madeup import notebook
from lessonlib.grading.releasing.master import Master
from lessonlib.scaffold import create_course
from tests.browser import lab_in_browser
from tests.grading.courses import releases_of
from tests.grading.lms_files import grades, lessonlib

NAME = "hw3-gini"


def press(lab, path, button):
    """Press a button in the assignment's or the student's row, and see it succeed."""
    lab.visit(f"formgrader/{path}")
    row = lab.page.locator("#main-table tr", has_text=getpass.getuser() if "/" in path else NAME)
    row.locator(f".{button} a").click()
    expect(lab.page.locator(".modal-title")).to_have_text("Success")


def assignment_list(lab):
    lab.visit("lab")
    lab.page.wait_for_function(
        "window.jupyterapp?.commands.hasCommand('nbgrader:open-assignment-list')"
    )
    lab.page.evaluate("async () => { await jupyterapp.restored }")
    lab.command("nbgrader:open-assignment-list")


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="nbgrader's exchange needs POSIX")
def test_from_generate_to_feedback(tmp_path):
    root, student = tmp_path / "course", getpass.getuser()
    create_course(root)
    course = Course.open(root)
    with lab_in_browser(root) as lab:
        page = lab.page
        press(lab, "manage_assignments", "assign")
        press(lab, "manage_assignments", "release")

        assignment_list(lab)
        page.locator("#released_assignments_list").get_by_role("button", name="Fetch").click()
        submit = page.locator("#fetched_assignments_list").get_by_role("button", name="Submit")
        expect(submit).to_be_visible()
        master, fetched = Master.released(course, NAME), root / NAME / f"{NAME}.ipynb"
        assert fetched.read_bytes() == (root / "release" / NAME / fetched.name).read_bytes()
        (first, lost), [written] = next(iter(master.points.items())), master.written
        work = notebook(
            releases_of(course, NAME),
            "s1",
            {first: "", written: "<script>window.ran = 1</script> Why."},
        )
        fetched.write_text(work, encoding="utf-8")
        submit.click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text(NAME)

        press(lab, "manage_assignments", "collect")
        press(lab, f"manage_submissions/{NAME}", "autograde")
        automatic = sum(master.points.values()) - lost
        expect(page.locator("#main-table .score")).to_contain_text(f"{automatic:g} / ")

        lab.visit(f"formgrader/gradebook/{NAME}/{NAME}")
        page.goto(lab.url + page.locator("#main-table .name a.name-hidden").get_attribute("href"))
        page.wait_for_load_state("networkidle")
        for field, text in [(f"input#{written}", "1.5"), (f"#{written}-comment", "Say why.")]:
            with page.expect_response(lambda reply: reply.request.method == "PUT" and reply.ok):
                page.locator(field).fill(text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

        press(lab, "manage_assignments", "generate-feedback")
        press(lab, "manage_assignments", "release-feedback")
        assignment_list(lab)
        page.get_by_role("button", name="Fetch Feedback").click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text("view feedback")

    [feedback] = root.glob(f"{NAME}/feedback/*/{NAME}.html")
    assert "Say why." in feedback.read_text(encoding="utf-8")
    lessonlib(root, "grade", NAME)
    assert float(grades(course, NAME)[student]["mark"]) == automatic + 1.5
