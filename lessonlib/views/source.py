"""The library's own source, shown in a lesson."""

import inspect
import re
from textwrap import dedent
from typing import Any, NamedTuple

DOCTEST = re.compile(r'\n\s*\n\s*>>> .*?(?=""")', re.DOTALL)


class Source(NamedTuple):
    """Code as a Markdown block, so that JupyterLab and GitHub colour it to suit their themes."""

    code: str

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/markdown": f"````python\n{self.code}````", "text/plain": self.code}


def show_source(*functions: Any) -> Source:
    """The code that really runs for these functions or classes, less the docstrings' examples."""
    sources = (dedent(inspect.getsource(function)) for function in functions)
    return Source("\n\n".join(DOCTEST.sub("", source) for source in sources))
