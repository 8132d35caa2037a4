"""The last lesson's comparison runs on tables as students really save them."""

import nbformat
import pytest
from sklearn.tree import DecisionTreeClassifier

from tools import slides

LESSON = slides.ROOT / "notebooks" / "11-trees-or-neighbours.ipynb"


def survey(number):
    """A made-up student, who passes by working for five hours or more."""
    hours = number % 10
    return {
        "student number": f"s{number}",
        "hours": f"{hours},5",
        "sleep": "" if number % 7 == 0 else 5 + number % 3,
        "town": ["Köln", "Łódź", "", "York"][number % 4],
        "fee ($)": ["TRUE", "FALSE"][number % 3 == 0],
        "asked on": f"2024-03-{number % 28 + 1:02}",
        "passed": "" if number == 3 else ["no", "yes"][hours >= 5],
        "passed as a number": "" if number == 3 else int(hours >= 5),
    }


@pytest.mark.parametrize(
    "columns",
    [
        ["student number", "hours", "sleep", "town", "fee ($)", "asked on", "passed"],
        ["student number", "hours", "passed as a number"],
        ["student number", "town", "passed as a number", "passed"],
    ],
)
def test_both_libraries_learn_a_saved_table(columns, tmp_path):
    rows = [columns, *([str(survey(number)[name]) for name in columns] for number in range(60))]
    path = tmp_path / "survey.csv"
    path.write_text("\n".join(map(";".join, rows)), encoding="utf-8-sig")
    cells = [cell.source for cell in nbformat.read(LESSON, 4).cells if cell.cell_type == "code"]
    start = next(at for at, cell in enumerate(cells) if cell.startswith("my_file"))
    code = "\n".join(cell for cell in cells[start:] if "practice" not in cell)
    code = code.replace("my_file = None", f"my_file = {str(path)!r}")
    code = code.replace("leave_out = []", "leave_out = ['student number']")

    names = {}
    exec(cells[0].replace("lesson = Lesson()", "") + code, names)

    theirs = names["make_pipeline"](names["prepare"], DecisionTreeClassifier())
    scores = names["compare"]({"ours": names["CART"](), "theirs": theirs})
    assert len(names["X"]) == 59
    assert scores["mean"].tolist() == [1, 1]
