"""A student's first minutes with a lesson, in real JupyterLab."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import lab_in_browser
from tests.lessons.filling import answers_to
from tools.slides import ROOT

pytestmark = pytest.mark.slow
LESSON = ROOT / "notebooks" / "06-gini-index.ipynb"
UNWEIGHTED = """%%answer gini-d
counts_above = 0, 5
counts_below = 8, 3
gini_above = 0
gini_below = 1 - (8/11)^2 - (3/11)^2
weighted = (0 + 0.397) / 2"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    shutil.copy(LESSON, folder)
    with lab_in_browser(folder) as lab:
        lab.open(LESSON.name)
        lab.command("notebook:run-all-cells")
        yield lab


def validate(lab):
    """Press nbgrader's button, and return what its dialog says."""
    lab.page.get_by_role("button", name="Validate", exact=True).click()
    dialog = lab.page.locator(".jp-Dialog")
    text = dialog.inner_text()
    dialog.get_by_role("button", name="OK").click()
    return text


def test_the_server_wants_its_token(lab):
    stranger = lab.page.context.browser.new_context()
    assert stranger.request.get(f"{lab.url}/api/contents").status == 403


def test_the_keyboard_moves_a_slider_and_the_picture_changes_in_place(lab):
    cell = lab.cell("ThresholdExplorer")
    picture, sentence = cell.locator(".ll-picture"), cell.get_by_role("status")
    expect(sentence).to_contain_text("A ≥ 5 holds for 12")
    before, height = picture.screenshot(), cell.bounding_box()["height"]

    # In ipywidgets 7 a slider has no role.
    handle = cell.get_by_role("slider").or_(cell.locator(".ui-slider-handle:visible"))
    for _ in range(5):
        handle.press("ArrowRight")

    expect(sentence).to_contain_text("A ≥ 5.5 holds for 7")
    expect(cell.locator(".ll-panel")).to_contain_text("0.111111")
    assert picture.screenshot() != before
    assert cell.bounding_box()["height"] == height
    expect(cell.locator("img")).to_have_count(1)


def test_a_new_column_brings_its_own_slider(lab):
    cell = lab.cell("ThresholdExplorer")
    for column, threshold in [("D", "0.3"), ("C", "1.6")]:
        cell.locator("select").select_option(column)
        expect(cell.locator(".widget-readout:visible")).to_have_text([threshold])
        expect(cell.get_by_role("status")).to_contain_text(f"{column} ≥ {threshold} holds")


def test_running_a_cell_again_frees_the_old_explorer(lab):
    cell = lab.cell("ImpurityExplorer")
    source = """views.ImpurityExplorer()
import gc, ipywidgets
found = [w for w in gc.get_objects() if issubclass(type(w), ipywidgets.Widget) and w.comm]
print("run", {}, "has", len(found), "widgets")"""
    counts = []
    for run in (1, 2):
        lab.type_and_run(cell, source.format(run))
        counts.append(cell.get_by_text(f"run {run} has").inner_text().split()[3])
    assert counts[0] == counts[1]


def test_a_mistake_is_named_and_validate_passes_once_all_is_right(lab):
    cell = lab.cell("%%answer gini-d")
    lab.type_and_run(cell, UNWEIGHTED)
    expect(cell.locator(".jp-OutputArea")).to_contain_text("plain average")
    assert "failed" in validate(lab)

    for name, body in answers_to(LESSON).ANSWERS.items():
        lab.type_and_run(lab.cell(f"%%answer {name}"), f"%%answer {name}{body}")
    expect(cell.locator(".jp-OutputArea")).not_to_contain_text("plain average")
    function = "def my_gini(counts): return 1 - sum((c / sum(counts)) ** 2 for c in counts)"
    lab.type_and_run(lab.cell("def my_gini"), function)
    assert "Success!" in validate(lab)
