"""Imports run one way: algorithms ← exercises, views ← grading ← the command."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "lessonlib"
MODULES = sorted(PACKAGE.rglob("*.py"))
LEVELS = {"exercises": 1, "views": 1, "grading": 2, "cli": 3, "__main__": 3}
NOTEBOOK_LIBRARIES = {"IPython", "ipywidgets", "jupyterlab", "matplotlib", "nbformat", "nbgrader"}


def imports(path):
    """Every dotted name that a file imports, at any depth. `tree.draw()` may call on views."""
    todo = [ast.parse(path.read_text(encoding="utf-8"))]
    is_tree = path.is_relative_to(PACKAGE / "trees")
    while todo:
        node = todo.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "Use absolute imports."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif not (is_tree and getattr(node, "name", "") == "draw"):
            todo += ast.iter_child_nodes(node)


def test_imports_run_one_way():
    wrong = []
    for path in MODULES:
        part = path.relative_to(PACKAGE).with_suffix("").parts[0]
        level = LEVELS.get(part, 0)
        for name in imports(path):
            library, other, *_ = *name.split("."), ""
            if library == "lessonlib":
                allowed = other == part or other not in LEVELS or LEVELS[other] < level
                allowed |= part == "__main__"
            else:
                allowed = level > 0 or library not in NOTEBOOK_LIBRARIES
            if not allowed:
                wrong.append(f"{path.relative_to(PACKAGE)} imports {name}")
    assert wrong == []


@pytest.mark.parametrize("module", ["lessonlib.impurity", "lessonlib.exercises", "lessonlib.cli"])
def test_the_quick_parts_load_no_heavy_library(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "sklearn", "matplotlib", "nbgrader"} & set(loaded)


def test_no_imports_run_in_a_circle():
    def name(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)

    known = set(map(name, MODULES))
    uses = {
        name(path): {m for full in imports(path) for m in (full, full.rpartition(".")[0])} & known
        for path in MODULES
    }
    order = list(TopologicalSorter(uses).static_order())  # which raises, naming any circle
    assert order.index("lessonlib.impurity") < order.index("lessonlib.trees.cart")


def test_no_two_classes_share_a_name():
    nodes = (node for path in MODULES for node in ast.parse(path.read_bytes()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_algorithms_stay_small_enough_to_read():
    others = {*LEVELS, "datasets", "scaffold"}  # scaffold is the commands `start` and `init`
    ours = [p for p in MODULES if p.relative_to(PACKAGE).with_suffix("").parts[0] not in others]
    assert 0 < sum(len(path.read_bytes().splitlines()) for path in ours) <= 3400
