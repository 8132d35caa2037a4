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
        "enrolled": f"{2020 if hours >= 5 else 2024}-{number % 12 + 1:02}-{number % 28 + 1:02}",
        "timestamp": f"03/04/2024 10:{number:02}:00",
        "height": f"1,{number + 30}",
        "passed": "" if number == 3 else ["no", "yes"][hours >= 5],
        "passed as a number": "" if number == 3 else int(hours >= 5),
    }


def cells_for(path, leave_out):
    """The lesson's imports, the cell that loads a table, and the cells that use it."""
    cells = [cell.source for cell in nbformat.read(LESSON, 4).cells if cell.cell_type == "code"]
    start = next(at for at, cell in enumerate(cells) if cell.startswith("my_file"))
    load = cells[start].replace("my_file = None", f"my_file = {path and str(path)!r}")
    load = load.replace("leave_out = []", f"leave_out = {leave_out}")
    rest = "\n".join(cell for cell in cells[start + 1 :] if "practice" not in cell)
    return cells[0].replace("lesson = Lesson()", ""), load, rest


def saved(folder, columns):
    rows = [columns, *([str(survey(number)[name]) for name in columns] for number in range(60))]
    (folder / "survey.csv").write_text("\n".join(map(";".join, rows)), encoding="utf-8-sig")
    return folder / "survey.csv"


@pytest.mark.parametrize(
    "columns",
    [
        ["student number", "hours", "sleep", "town", "fee ($)", "asked on", "passed"],
        ["student number", "hours", "passed as a number"],
        ["student number", "town", "passed as a number", "passed"],
        ["student number", "enrolled", "passed"],
        ["timestamp", "hours", "passed"],
    ],
)
def test_both_libraries_learn_a_saved_table(columns, tmp_path):
    names = {}
    exec("\n".join(cells_for(saved(tmp_path, columns), leave_out=columns[:1])), names)

    theirs = names["make_pipeline"](names["prepare"], DecisionTreeClassifier())
    scores = names["compare"]({"ours": names["CART"](), "theirs": theirs})
    assert len(names["X"]) == 59
    assert scores["mean"].tolist() == [1, 1]
    assert scores.columns.name == f"Predicting {columns[-1]}"


@pytest.mark.parametrize(
    "columns, message",
    [
        (["hours", "height"], "height holds measurements"),
        (["hours", "asked on"], "asked on holds measurements"),
        (["timestamp", "passed"], "could be day or month first"),
    ],
)
def test_a_table_that_cannot_be_used_says_why_and_the_last_one_is_not_scored(
    columns, message, tmp_path
):
    names = {}
    exec("\n".join(cells_for(None, [])[:2]), names)
    _, load, rest = cells_for(saved(tmp_path, columns), [])
    with pytest.raises((AssertionError, ValueError), match=message):
        exec(load, names)
    with pytest.raises(AssertionError, match="No table is loaded"):
        exec(rest, names)
