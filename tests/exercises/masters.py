"""The shipped assignments, read from their masters' set-up cells."""

import json
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "source"


def sheet_of(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    names = {}
    exec("".join(next(cell for cell in cells if cell["id"] == "setup")["source"]), names)
    names["sheet"].seed = "golden"
    return names["sheet"]


def question_for(assignment, name, student_id):
    """The draw for an ID in format version 1, which golden.json pins."""
    return assignment.for_id(name, assignment.seed, student_id)


SHEETS = {path.stem: sheet_of(path) for path in sorted(SOURCE.glob("*/*.ipynb"))}
# Version 1's hand-outs asked another fourth question in hw4, and are still marked on it.
del SHEETS["hw4-gain"]._recipes["root"]
SHEETS["hw4-gain"].add(
    "root", "BestSplit", columns=["absences", "job", "result"], criterion="ratio"
)
QUESTIONS = {f"{s.name}/{name}": (s, name) for s in SHEETS.values() for name in s.names}
