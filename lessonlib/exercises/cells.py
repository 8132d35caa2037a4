"""The text of an `%%answer` cell: its heading, and its `name = value` lines."""

import re
import unicodedata
from typing import NamedTuple

SAMPLE_ID = "sample"
MAX_LINES = 200
MAX_LINE_LENGTH = 1000
MAX_ID_LENGTH = 100

INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad"))
QUOTES = "\"'“”‘’„«»`"
HEADING = re.compile(r"^[ \t\ufeff]*%% ?answer[ \t\xa0]+([^\s#]+).*\n?", re.MULTILINE | re.I)


class Line(NamedTuple):
    """One line of an answer. `number` counts from the top of the cell, as the editor does."""

    number: int
    name: str
    text: str
    problem: str = ""


def split_cell(source: str) -> tuple[str, str] | None:
    """An answer cell's question name and body, or None for any other cell.

    >>> split_cell("%%answer gini-d\\nweighted = 0,273")
    ('gini-d', 'weighted = 0,273')
    """
    heading = HEADING.search(source)
    return (heading[1].casefold(), source[heading.end() :]) if heading else None


def step_name(text: str) -> str:
    """A name as the marker knows it, whatever its case and spacing.

    >>> step_name(" Gini below")
    'gini_below'
    """
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def lines_of(body: str) -> list[Line]:
    """The lines that hold more than a comment. One that starts with `=` continues the last."""
    lines: list[Line] = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", body, maxsplit=MAX_LINES), start=2):
        text = raw.partition("#")[0].translate(INVISIBLE).strip()
        if number > MAX_LINES + 1 and raw.strip():
            lines.append(Line(number, "", "", f"only the first {MAX_LINES} lines are read"))
        elif text and not text.startswith("```"):
            name, *value = re.split("[=:≈＝：]", text, maxsplit=1)
            if value and not name and lines:
                number, name, earlier, _ = lines.pop()
                value = [f"{earlier} = {value[0]}" if earlier else value[0]]
            lines.append(_line(number, name, *value))
    return lines


def _line(number: int, name: str, text: str | None = None) -> Line:
    if text is None:
        return Line(number, "", name[:60], "write it as name = value, or start a note with #")
    name = step_name(name[:MAX_LINE_LENGTH])
    if len(text) > MAX_LINE_LENGTH:
        return Line(number, name, text[:60] + "…", f"it is over {MAX_LINE_LENGTH:,} characters")
    return Line(number, name, text.strip())


def is_filled(body: str) -> bool:
    """Whether anything has been written beyond the names and comments."""
    return any(line.text for line in lines_of(body))


def blank(source: str) -> str:
    """An answer cell with its values removed, and its names and comments kept.

    >>> blank("%%answer q\\ncounts = 8, 3  # yes, no\\nroot = C")
    '%%answer q\\ncounts =   # yes, no\\nroot = '
    """
    kept = []
    for line in source.splitlines():
        text, mark, comment = line.partition("#")
        name = re.match(r"\s*\w[\w -]*(?=[=:≈])", text)
        if name:
            kept.append(f"{name[0]}= " + (f"  #{comment}" if mark else ""))
        elif HEADING.match(line) or not text.strip():
            kept.append(line)
    return "\n".join(kept)


def normalise_id(text: str) -> str:
    """A student ID without its case, spaces and surrounding quotes.

    >>> normalise_id(' "AB 123" ')
    'ab123'
    """
    text = unicodedata.normalize("NFKC", text).translate(INVISIBLE)
    return "".join(text.split()).strip(QUOTES).casefold()


def declared_id(body: str) -> str | None:
    """The ID on the last filled-in `id = ...` line, if there is a usable one."""
    ids = [normalise_id(line.text) for line in lines_of(body) if line.name in ("id", "student_id")]
    usable = [text for text in ids if len(text) <= MAX_ID_LENGTH and any(map(str.isalnum, text))]
    return usable[-1] if usable else None
