"""Small ways of putting things into text, which every stage shares."""

import csv
import hashlib
import io
from collections.abc import Iterable

from lessonlib.working import short

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}


def mark_text(number: float) -> str:
    """A mark to two decimals at most.

    >>> mark_text(7.0), mark_text(20 / 3), mark_text(100)
    ('7', '6.67', '100')
    """
    return short(number, 2)


def as_text(text: str) -> str:
    """Stop a spreadsheet from running a cell as a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def some_of(names: list[str]) -> str:
    """
    >>> some_of(list("abcdefg"))
    'a, b, c, d, e and 2 more'
    """
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def printable(text: str) -> str:
    """Text without the half-characters that JSON and file names allow but UTF-8 does not."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")
