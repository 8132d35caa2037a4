"""nbgrader's Validate passes each lesson filled in, and fails every question of the blank one."""

from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.validator import Validator

from tests.lessons.filling import answers_to, filled, role
from tools import slides


def left_blank(cells):
    """The cells again, under new names, with the tests marked so that a report tells them apart."""
    cells = deepcopy(cells)
    for cell in cells:
        cell.id += "-blank"
        if "nbgrader" in cell.metadata:
            cell.metadata.nbgrader.grade_id += "-blank"
        if role(cell, "grade"):
            cell.source += "  # left blank"
    return cells


@pytest.mark.parametrize("path", slides.lessons(), ids=lambda path: path.stem)
def test_right_answers_pass_and_blank_ones_fail(path, tmp_path):
    """Starting a kernel is the slow part, so one kernel runs both copies, with a reset between."""
    notebook = nbformat.read(path, 4)
    blank = left_blank(notebook.cells)
    notebook.cells = [*filled(notebook.cells, answers_to(path)), new_code_cell("%reset -f"), *blank]
    nbformat.write(notebook, tmp_path / path.name)

    report = Validator(validate_all=True).validate(str(tmp_path / path.name))

    failures = {cell["source"]: cell["raw_error"] for cell in report["failed"]}
    expected = [cell.source.strip() for cell in blank if role(cell, "grade")]
    for source, error in failures.items():
        assert source in expected, error
        assert "Partial credit" not in error and ("Not answered" in error or "compare" in source)
    assert list(failures) == expected
