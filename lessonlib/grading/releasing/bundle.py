"""The hand-out's set-up cell: the reader's source and every variant's prompt, packed as data."""

import base64
import json
import re
import zlib
from collections.abc import Sequence
from importlib import import_module
from inspect import getsource
from typing import Any

from lessonlib.exercises.handout import Pools
from lessonlib.grading.releasing.generate import seed_in

Attempts = dict[str, Sequence[int]]  # with the private seed, these draw each variant again

# The first line is all that Colab and JupyterLab show of a folded cell.
SETUP = """\
# @title Set-up. Run this cell, and leave it as it is.
def load_assignment(name, release, packed):
    \"\"\"Unpack the questions and the reader of your answers. Nothing needs to be installed.\"\"\"
    import base64, json, zlib

    reader, pools, _ = json.loads(zlib.decompress(base64.b64decode(packed)))
    exec(reader, names := {{"__name__": __name__}})
    return names["Handout"](name, pools)


{variable} = load_assignment("{name}", release="{release}", packed=
"{packed}")"""
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}

NAMED = re.compile(r"""\b(?:A|load_a)ssignment\(\s*["']([\w .-]{1,80})["']""")
_RELEASE = re.compile(r"""release=["'](\w{12})["']""")
_OWN_IMPORT = re.compile(r"^from (lessonlib\.[\w.]+) import (?:\([^)]*\)|.*)\n", re.M)


def reader_source() -> str:
    """`Handout` and the modules that it imports, as one module, with each after those it needs."""
    sources: dict[str, str] = {}

    def add(module: str) -> None:
        if module not in sources:
            source = getsource(import_module(module))
            for needed in _OWN_IMPORT.findall(source):
                add(needed)
            sources[module] = _OWN_IMPORT.sub("", source)

    add("lessonlib.exercises.handout")
    return "\n".join(sources.values())


def setup_cell(variable: str, name: str, release: str, pools: Pools, attempts: Attempts) -> str:
    data = json.dumps([reader_source(), pools, attempts], ensure_ascii=False, separators=(",", ":"))
    packed = base64.b64encode(zlib.compress(data.encode(), 9)).decode()
    return SETUP.format(variable=variable, name=name, release=release, packed=packed)


def unpack(setup: str) -> tuple[str, Pools, Attempts]:
    """What is packed in a set-up cell of our own. Never give it a student's."""
    return json.loads(zlib.decompress(base64.b64decode(setup.rsplit('"', 2)[1])))


def stamp_in(text: str, name: str) -> dict[str, Any]:
    """The release that a set-up cell names or, in format version 1, the seed."""
    if name not in NAMED.findall(text[:2000]):
        return {}
    if found := _RELEASE.search(text[:2000]):
        return {"release": found[1]}
    return {} if (seed := seed_in(text)) is None else {"seed": seed}
