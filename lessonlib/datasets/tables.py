"""Your own CSV or Excel table as a DataFrame that the estimators can use."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.datasets.cells import MISSING, Cells
from lessonlib.datasets.spreadsheet import read_spreadsheet

MOST_BYTES = 50_000_000
MOST_CELLS = 5_000_000

_TOTAL = re.compile(r"(grand |sub)?(tota+l[es]?|sum(me|a)?|gesamt|итого|всего|[合总總][计計]|합계)")
_REMARK = re.compile(r"#\D|\*|[^\W\d][\w ]*(: |：)|(source|note)s?:", re.I)

# The cells of each line that is not blank, by its number. A workbook's may be floats.
Rows = dict[int, tuple[Any, ...]]


def load_table(
    path: str | PathLike[str],
    nominal: Iterable[str] = (),
    decimal: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV or .xlsx file of up to 50 MB and 5 million cells, and say how it was read.

    nominal: columns to keep as labels, exactly as written, even if they look like numbers.
    decimal: "." or ",", needed only if nothing in the file shows what 1,234 means.
    sheet: the worksheet to read. By default it is the one with most cells.
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path.absolute()}. Check the name.")
    _check_size(path.stat().st_size, MOST_BYTES, "bytes")
    data, notes = path.read_bytes(), list[str]()
    if data.startswith(b"PK\x03\x04"):
        rows, usual = _workbook_rows(data, sheet, notes), True
    else:
        saved = read_spreadsheet(data)
        stripped = (tuple(map(str.strip, row)) for row in saved.rows)
        rows, usual = _filled(zip(saved.lines, stripped, strict=True)), saved.delimiter == ","
        if not (data.isascii() or saved.encoding.startswith("utf")):
            notes.append(f"Read as {saved.encoding}. If letters look wrong, save as CSV UTF-8.")
    columns = _columns(rows, notes)
    labels = [nominal] if isinstance(nominal, str) else list(nominal)
    names = [column.name for column in columns]
    if unknown := [name for name in labels if name not in names]:
        raise ValueError(f"There is no column {unknown[0]!r}. Choose from {names!r:.300}.")
    numeric = [column for column in columns if column.readings and column.name not in labels]
    marks = {mark for column in numeric if len(column.readings) == 1 for mark in column.readings}
    table = {}
    for column in columns:
        if column in numeric:
            pointed = usual and "," not in "".join(column.texts)
            shown, *others = (marks | {"."} if pointed else marks) or [None]
            table[column.name] = column.numbers(decimal or (None if others else shown))
        elif column.name not in labels and column.is_dates:
            table[column.name] = column.dates()
        else:
            table[column.name] = column.labels(column.name in labels, notes)
    print(_report(table, columns), *notes, sep="\n")
    return pd.DataFrame(table)


def _check_size(size: int, most: int, things: str) -> None:
    if size > most:
        raise ValueError(f"The table has over {most:,} {things}. Save a sample of its rows.")


def _filled(rows: Iterable[tuple[int, tuple[Any, ...]]]) -> Rows:
    filled, count = {}, 0
    for line, cells in rows:
        _check_size(count := count + len(cells), MOST_CELLS, "cells")
        if any(cells) and not str(cells[0]).startswith("```"):
            filled[line] = cells
    return filled


def _workbook_rows(data: bytes, wanted: str | None, notes: list[str]) -> Rows:
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        _check_size(unpacked, 6 * MOST_BYTES, "bytes once unpacked")
        book, worksheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True), {}
        for worksheet in book.worksheets:
            if wanted in (None, worksheet.title):
                worksheet.reset_dimensions()  # some programs record the wrong size
                cells = (tuple(map(_workbook_cell, row)) for row in worksheet.values)
                worksheets[worksheet.title] = _filled(enumerate(cells, start=1))
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError("This workbook cannot be read. Save it as .xlsx or CSV.") from None
    if not worksheets:
        raise ValueError(f"There is no worksheet {wanted!r}. Choose from {book.sheetnames}.")
    title = max(worksheets, key=lambda name: sum(map(len, worksheets[name].values())))
    if len(worksheets) > 1:
        notes.append(f"Read {title!r}, of {list(worksheets)}. Pass sheet= for another.")
    width = max(map(len, worksheets[title].values()), default=0)
    _check_size(width * len(worksheets[title]), MOST_CELLS, "cells")
    return {line: row + ("",) * (width - len(row)) for line, row in worksheets[title].items()}


def _workbook_cell(value: Any) -> str | float:
    if isinstance(value, float):
        return value or "0"
    return "" if value is None else str(value).strip()


def _columns(rows: Rows, notes: list[str]) -> list[Cells]:
    """Find the header and the data, below any titles and above any total."""
    if not rows:
        raise ValueError("The file is empty. Save the table again, with its column names on top.")
    lines = list(rows)
    filled = [sum(map(bool, rows[line])) for line in lines[:100]]
    start = next(i for i, count in enumerate(filled) if 2 * count > max(filled))
    top, skipped, lines = lines[start], lines[:start], lines[start + 1 :]
    names = [" ".join(unicodedata.normalize("NFC", str(name)).split()) for name in rows[top]]
    end = _end_of_data([rows[line] for line in lines])
    skipped, lines = skipped + lines[end:], lines[:end]
    if not any(any(compress(rows[line], names)) for line in lines):
        raise ValueError(f"There are no rows below the column names on line {top}. Add the data.")
    notes += [f"Skipped line {line}: {next(filter(None, rows[line]))!r:.60}." for line in skipped]
    width = max(j for j, name in enumerate(names, start=1) if name)
    every_cell: list[str | float] = []
    for line in lines:
        every_cell += rows[line][:width]
        if len(rows[line]) < width or any(rows[line][width:]):
            raise ValueError(
                f"Line {line} does not fit the {width} column names on line {top}:"
                f" {rows[line]!r:.100}. Give every column a name and every row a cell for each,"
                " with quotation marks round any cell that holds a comma."
            )
    columns = []
    for j in range(width):
        cells = every_cell[j::width]
        if names[j] and any(cells):
            columns.append(Cells(names[j], cells, lines))
        elif names[j]:
            notes.append(f"Left out {names[j]!r}, which is empty.")
        elif j == 0 and len(set(cells)) == len(cells):
            notes.append("Left out the first column, which has no name and only labels the rows.")
        elif any(cells):
            raise ValueError(f"Line {top} has no name for column {j + 1}. Give it one.")
    _check_header(columns, top)
    return columns


def _check_header(columns: list[Cells], line: int) -> None:
    """The names are data if they fit their columns. A run such as 2023, 2024 is still names."""
    names = [column.name for column in columns]
    numeric = [c for c in columns if (c.readings or c.is_dates) and c.name not in MISSING]
    repeated = sum(c.could_hold(c.name) for c in columns if c not in numeric)
    is_run = set(np.diff([int(name) for name in names if name.isdecimal()])) == {1}
    enough = repeated > 0 or not is_run if numeric else repeated > 1
    if enough and all(column.could_hold(column.name) for column in numeric):
        raise ValueError(
            f"Line {line} looks like data: {names!r:.100}. Put column names above it,"
            " or, if these are the names, start each with a letter."
        )
    if (twice := pd.Index(names).duplicated()).any():
        raise ValueError(f"Line {line} names {names[twice.argmax()]!r} twice. Rename one.")


def _end_of_data(rows: list[tuple[Any, ...]]) -> int:
    """Where the totals and remarks begin. Only lone cells may come between or after them."""
    end = len(rows)
    for at in reversed(range(end)[-20:]):
        (j, label), *rest = [(j, str(cell)) for j, cell in enumerate(rows[at]) if cell]
        word = re.split(r":$| \(", label.lower())[0]
        total = _TOTAL.fullmatch(word) or word in ("mean", "average") and "" in rows[at]
        remark = not rest and _REMARK.match(label)
        if (total or remark) and all(row[j : j + 1] != (label,) for row in rows[:at]):
            end = at
        elif rest or len(rows[0]) == 1:
            break
    return end


def _report(table: dict[str, Any], columns: list[Cells]) -> str:
    kinds: dict[str, list[str]] = {"Numeric": [], "Nominal": []}
    for column in columns:
        values = table[column.name]
        if is_nominal := isinstance(values, pd.Categorical):
            distinct = len(values.categories)
            facts = ["every row differs" if distinct == len(values) else f"{distinct} values"]
        else:
            facts = ["dates"] if column.is_dates else [f"in {column.unit}"] * bool(column.unit)
        if missing := pd.isna(values).sum():
            marks = " or ".join(filter(None, compress(column.texts, ~column.known)))
            facts.append(f"{missing} missing" + (f", written {marks}" if marks else ""))
        about = f" ({'; '.join(facts)})" if facts else ""
        kinds["Nominal" if is_nominal else "Numeric"].append(column.name + about)
    listed = [f"{kind}: {', '.join(names) or 'none'}." for kind, names in kinds.items()]
    return "\n".join([f"Read {len(values):,} row{'s' * (len(values) > 1)}.", *listed])
