"""A hand-out released by version 1 shows each student the numbers that it showed then."""

import re
from copy import deepcopy

import nbformat
import pytest
from bs4 import BeautifulSoup

from tests.version1.stored import NUMBERS, run, shown, unpack_course

NAMES = [pytest.param(name, marks=[] if name == "quiz" else pytest.mark.slow) for name in NUMBERS]


def missing(wanted, found):
    """The wanted items that do not come in the same order among those found."""
    rest = iter(found)
    return [item for item in wanted if item not in rest]


@pytest.mark.parametrize("name", NAMES)
def test_it_shows_the_same_numbers(name, tmp_path):
    folder = unpack_course(tmp_path) / "release" / name
    notebook = nbformat.read(folder / f"{name}.ipynb", 4)
    copies = {id_: deepcopy(notebook.cells) for id_ in NUMBERS[name]}
    notebook.cells = []
    for id_, cells in copies.items():  # one kernel runs every student's copy in turn
        for cell in cells:
            cell.id = f"cell-{len(notebook.cells)}"
            if cell.source.startswith("%%answer student"):
                cell.source = f"%%answer student\nid = {id_}"
            notebook.cells.append(cell)

    run(notebook, folder)

    for id_, cells in copies.items():
        for question, drawn in NUMBERS[name][id_].items():
            [cell] = [cell for cell in cells if cell.source == f'sheet.show("{question}")']
            page = BeautifulSoup(shown(cell, "text/html"), "html.parser")
            rows = [[td.get_text(strip=True) for td in tr(["th", "td"])] for tr in page("tr")]
            assert missing(drawn["rows"], rows) == [], (id_, question)
            for table in page("table"):
                table.extract()
            in_prose = re.findall(r"\d+(?:\.\d+)?", page.get_text(" "))
            assert missing(drawn["in_prose"], in_prose) == [], (id_, question)
