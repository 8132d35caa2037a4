"""A lesson that a student filled in and saved under version 1 still runs, and is still right."""

import lzma

import nbformat
import pytest

from tests.version1.stored import HERE, run, shown

LESSONS = [
    pytest.param(path, id=path.name[:2], marks=[] if path.name[:2] == "05" else pytest.mark.slow)
    for path in sorted(HERE.glob("lessons/*.xz"))
]


def test_all_twelve_are_kept():
    assert len(LESSONS) == 12


@pytest.mark.parametrize("path", LESSONS)
def test_it_runs_and_its_answers_earn_full_marks(path, tmp_path):
    notebook = nbformat.reads(lzma.decompress(path.read_bytes()).decode(), 4)
    tests = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]
    stored = [shown(cell, "text/plain") for cell in tests]

    run(notebook, tmp_path)

    assert tests and set(stored) == {"1.0"}
    # nbgrader reads a test cell's result as its points.
    assert [float(shown(cell, "text/plain")) for cell in tests] == [1] * len(tests)
