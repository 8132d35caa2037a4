"""Fill a lesson in from `answers/<lesson>.py`.

That file has `ANSWERS`, the body of each `%%answer` cell by name, and a function for each cell in
which the student writes one. All are worked out without lessonlib.
"""

import inspect
import re
from copy import deepcopy
from importlib import import_module


def role(cell, name):
    return cell.metadata.get("nbgrader", {}).get(name, False)


def answers_to(lesson):
    return import_module(f"tests.lessons.answers.{lesson.stem}")


def filled(cells, answers):
    cells = deepcopy(cells)
    for cell in cells:
        if not role(cell, "solution"):
            continue
        if magic := re.match(r"%%answer (\S+)", cell.source):
            cell.source = f"{magic[0]}\n{inspect.cleandoc(answers.ANSWERS[magic[1]])}"
        else:
            stub = re.search(r"^def (\w+)", cell.source, re.MULTILINE)
            cell.source = cell.source[: stub.start()] + inspect.getsource(getattr(answers, stub[1]))
    return cells
