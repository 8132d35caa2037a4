"""A CSV file's bytes as rows of text cells, however a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import chardet

# A few accents or a £ fit several encodings about equally, and Windows-1252 is the commonest.
PRIOR: dict[str | None, int] = {"cp1252": 2}


class Spreadsheet(NamedTuple):
    """The cells exactly as written, and how they were saved."""

    rows: list[list[str]]  # a blank line is an empty row
    lines: list[int]  # the line of the file on which each row starts
    delimiter: str
    encoding: str  # a Python codec, which writes a byte-order mark if the file had one


def read_spreadsheet(data: bytes) -> Spreadsheet:
    r"""Read text in any usual encoding, with commas, semicolons, tabs or bars.

    >>> tuple(read_spreadsheet("name;mark\r\nZoë;7,5\r\n".encode("cp1252")))
    ([['name', 'mark'], ['Zoë', '7,5']], [1, 2], ';', 'cp1252')
    """
    text, encoding = _decode(data)
    if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE):
        text, delimiter, first = text[declared.end() :], declared[1], 2
    else:
        delimiter, first = max(",;\t|", key=lambda mark: _fit(text, mark)), 1
    rows, lines, reader = [], [first], _reader(text, delimiter, strict=True)
    try:
        for row in reader:
            rows.append(row)
            lines.append(first + reader.line_num)
    except csv.Error as error:
        raise ValueError(
            f"Line {lines[-1]} cannot be read ({error}). Look there for a stray quotation mark."
        ) from None
    return Spreadsheet(rows, lines[:-1], delimiter, encoding)


def _decode(data: bytes) -> tuple[str, str]:
    guesses = chardet.detect_all(
        data.rstrip(b"\0\x1a"),  # padding, and the old end-of-file mark
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * PRIOR.get(guess["encoding"], 1))
    if encoding := best["encoding"]:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).rstrip("\0\x1a"), encoding
    raise ValueError("This file cannot be read as text. Save it as 'CSV UTF-8' and try again.")


def _reader(text: str, delimiter: str, strict: bool = False) -> Any:
    spaced = f'{delimiter} "' in text  # typed by hand, with a space before a quoted cell
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=strict)


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter cuts to one width. Titles mislead csv.Sniffer."""
    widths = Counter(len(row) for row in islice(_reader(text[:100_000], delimiter), 100))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))
