"""The text of an `%%answer` cell: its heading, and its `name = value` lines."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

SAMPLE_ID = "sample"
MAX_LINES = 200
MAX_LINE_LENGTH = 1000
MAX_ID_LENGTH = 100

INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad"))
QUOTES = "\"'“”‘’„«»`"
HEADING = re.compile(r"^[ \t\ufeff]*%% ?answer[ \t\xa0]+([^\s#]+).*\n?", re.MULTILINE | re.I)
# How a line starts if it goes on from the last, and how one ends if it is unfinished.
OPENS = re.compile(r"[=≈]|[)\]},;]|[-+*/^×÷·⋅−–—].*\w|\\(times|cdot)|(x|minus|plus) [\d(]")
WAITS = re.compile(r"[-+*/^×÷·−–—=≈(\[{,;\\]$")
NAMED = re.compile(r"[-*+•\s]*[^\W\d][\w -]*\** *[=:≈]")
PROSE = re.compile(r".[^+*/^()=]*\b[^\W\d_]{2,} +[^\W\d_]{2,}\b[^+*/^=]*")


class AnswerLine(NamedTuple):
    """One line of an answer. `number` counts from the top of the cell, as the editor does.

    `whole` is all of it but the comment, and `text` is what follows its name, if it has one.
    """

    number: int
    name: str
    text: str
    whole: str
    comment: str = ""
    problem: str = ""


def split_cell(source: str) -> tuple[str, str] | None:
    """An answer cell's question name and body, or None for any other cell.

    >>> split_cell("%%answer gini-d\\nweighted = 0,273")
    ('gini-d', 'weighted = 0,273')
    """
    heading = HEADING.search(source)
    return (heading[1].casefold(), source[heading.end() :]) if heading else None


@lru_cache(maxsize=4096)
def step_name(text: str) -> str:
    """A name as the marker knows it, whatever its case and spacing.

    >>> step_name(" Gini below")
    'gini_below'
    """
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def lines_of(body: str) -> list[AnswerLine]:
    """The lines that hold more than a comment. Arithmetic that runs on counts as one line.

    >>> [line.text for line in lines_of("x = 1 - 1/4\\n  - 1/8  # more\\ny = 2")]
    ['1 - 1/4\\n- 1/8', '2']
    """
    rows = re.split(r"\r\n?|\n", body, maxsplit=MAX_LINES)
    lines: list[AnswerLine] = []
    for number, row in enumerate(rows[:MAX_LINES], start=2):
        text, _, comment = row.translate(INVISIBLE).partition("#")
        if not (text := text.strip()[: 2 * MAX_LINE_LENGTH]) or text.startswith("```"):
            continue
        if lines and _runs_on(lines, text):
            last = lines.pop()
            number, text = last.number, last.whole.removesuffix("\\") + "\n" + text
        lines.append(answer_line(number, text, comment))
    if rest := "".join(rows[MAX_LINES:]).strip()[:MAX_LINE_LENGTH]:
        problem = f"only the first {MAX_LINES} lines are read"
        lines.append(AnswerLine(MAX_LINES + 2, "", rest, rest, problem=problem))
    return lines


def _runs_on(lines: list[AnswerLine], text: str) -> bool:
    if NAMED.match(text):  # a dash before it is a bullet, unless it names a line that is above
        name = answer_line(0, text).name
        return text[0] in "-+*" and any(line.name == name and line.text for line in lines)
    unfinished = OPENS.match(text) or WAITS.search(lines[-1].text[-1:])
    return bool(unfinished and not PROSE.fullmatch(text[:200]))


def answer_line(number: int, whole: str, comment: str = "") -> AnswerLine:
    name, *value = re.split("[=:≈＝：]", whole, maxsplit=1)
    name, text = (step_name(name), value[0].strip()) if value else ("", whole)
    if len(text) > MAX_LINE_LENGTH:
        problem = f"it is over {MAX_LINE_LENGTH:,} characters"
        return AnswerLine(number, name, text[:60] + "…", whole[: MAX_LINE_LENGTH * 2], "", problem)
    return AnswerLine(number, name, text, whole, comment.strip())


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
