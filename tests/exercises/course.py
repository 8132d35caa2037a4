"""Every question in the course: those that the lessons ask, and ways to draw all the others."""

import ast
import json
from functools import cache
from pathlib import Path

from lessonlib.exercises import questions
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import fair_variant
from tests.exercises.paper import Paper

ROOT = Path(__file__).parents[2]


def statements(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return [line for text in sources if not text.startswith("%") for line in ast.parse(text).body]


def names_in(node):
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}


def asked_in(path, call="lesson.ask"):
    """Run just the statements of a lesson that its questions need."""
    needed, kept = set(), []
    for line in reversed(statements(path)):
        text = ast.unparse(line)
        sets = set().union(*map(names_in, getattr(line, "targets", [])))
        imports = {alias.asname or alias.name for alias in getattr(line, "names", [])}
        if text.startswith(call) or (sets | imports) & needed:
            needed |= names_in(line)
            kept.insert(0, text)
    names = {}
    exec("\n".join(kept), names)
    return {f"{path.name[:2]}/{name}": asked for name, asked in names["lesson"]._questions.items()}


def recipes_in(path):
    """The type and options of each `sheet.add` line."""
    for line in statements(path):
        if ast.unparse(line).startswith("sheet.add"):
            name, kind = map(ast.literal_eval, line.value.args)
            options = {word.arg: ast.literal_eval(word.value) for word in line.value.keywords}
            yield f"{path.name[:3]}/{name}", (kind, options)


ASKED = {k: q for path in sorted(ROOT.glob("notebooks/*.ipynb")) for k, q in asked_in(path).items()}
HOMEWORK = {k: r for path in sorted(ROOT.glob("source/*/*.ipynb")) for k, r in recipes_in(path)}
RECIPES = HOMEWORK | {
    kind: (kind, {})
    for kind in questions.__all__
    if hasattr(getattr(questions, kind), "draw") and (kind, {}) not in HOMEWORK.values()
}
RECIPES["z-score vote"] = ("NearestNeighbours", {"scaling": "zscore"})
RECIPES["version 1's root"] = (
    "BestSplit",
    {"columns": ["absences", "job", "result"], "criterion": "ratio"},
)
RECIPES["by max"] = ("Normalise", {"scaling": "max"})
RECIPES["root by gain"] = ("BestSplit", {"criterion": "gain"})


@cache
def variant(key, number=0):
    kind, options = RECIPES[key]
    return fair_variant(getattr(questions, kind), Dice(key, str(number)), **options)


def variants(key, count):
    return [ASKED[key]] if key in ASKED else [variant(key, n) for n in range(count)]


def attempt(question, written=None, prompt=None, **method):
    """A made-up student's paper, or None if their own numbers leave them no way to go on."""
    try:
        return Paper(prompt or question.prompt_data(), question.forms(), written, **method)
    except (ValueError, ArithmeticError, KeyError):
        return None
