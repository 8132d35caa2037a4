"""A CSV file's bytes as rows of text cells, however a spreadsheet saved it."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

from bs4 import UnicodeDammit


class Spreadsheet(NamedTuple):
    """The cells exactly as written, and what is needed to write them back the same way."""

    rows: list[list[str]]  # a blank line is an empty row
    lines: list[int]  # the line of the file on which each row starts
    delimiter: str
    encoding: str  # a Python codec, which writes a byte-order mark if the file had one
    sep_line: str  # Excel's opening "sep=;" with its line end, or ""


def read_spreadsheet(data: bytes) -> Spreadsheet:
    r"""Read UTF-8, UTF-16 or Windows-1252 text with commas, semicolons, tabs or bars.

    >>> read_spreadsheet("name;mark\r\nZoë;7,5\r\n".encode("cp1252"))[:4]
    ([['name', 'mark'], ['Zoë', '7,5']], [1, 2], ';', 'cp1252')
    """
    if not data:
        return Spreadsheet([], [], ",", "utf-8", "")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    binary = data.startswith((b"PK\x03\x04", b"\xd0\xcf", b"%PDF")) or text[:99].count("\0") > 9
    if binary or decoded.contains_replacement_characters:
        raise ValueError("This file cannot be read as text. Save it as 'CSV UTF-8' and try again.")
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    declared = re.match(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE)
    sep_line = declared[0] if declared else ""
    text = text[len(sep_line) :]
    delimiter = declared[1] if declared else max(",;\t|", key=lambda mark: _fit(text, mark))
    rows, lines = [], [first := 2 if sep_line else 1]
    reader = _reader(text, delimiter, strict=True)
    try:
        for row in reader:
            rows.append(row)
            lines.append(first + reader.line_num)
    except csv.Error as error:
        raise ValueError(
            f"Line {lines[-1]} cannot be read ({error}). Look there for a stray quotation mark."
        ) from None
    return Spreadsheet(rows, lines[:-1], delimiter, re.sub("[-_]?[lb]e$", "", encoding), sep_line)


def _reader(text: str, delimiter: str, strict: bool = False) -> Any:
    spaced = f'{delimiter} "' in text  # typed by hand, with a space before a quoted cell
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=strict)


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the opening rows a delimiter cuts to one width, and that width."""
    widths = Counter(len(row) for row in islice(_reader(text[:100_000], delimiter), 100))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))
