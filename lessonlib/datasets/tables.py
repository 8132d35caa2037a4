"""Your own CSV or Excel table as a DataFrame that the estimators can use."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from lessonlib.datasets.cells import Cells, read_number
from lessonlib.datasets.spreadsheet import read_spreadsheet

MOST_BYTES = 50_000_000
MOST_CELLS = 5_000_000

Rows = dict[int, list[str]]  # the cells of each line that is not blank, by its number


def load_table(
    path: str | PathLike[str],
    nominal: Iterable[str] = (),
    decimal: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV or .xlsx file of up to 50 MB and 5 million cells, and say how it was read.

    nominal: columns to keep as labels, exactly as written, even if they look like numbers.
    decimal: "." or ",", needed only if nothing in the file shows what 1,234 means.
    sheet: the Excel sheet to read. By default it is the one with most cells.
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file at {path.absolute()}. Check its name and folder."
        )
    _check_size(path.stat().st_size, MOST_BYTES, "bytes")
    data, notes = path.read_bytes(), list[str]()
    if data.startswith(b"PK\x03\x04"):
        rows, usual = _workbook_rows(data, sheet, notes), True
    else:
        text = read_spreadsheet(data)
        rows, usual = _filled(zip(text.lines, text.rows, strict=True)), text.delimiter == ","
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
            shown = next(iter(marks)) if len(marks) == 1 else "." if pointed else None
            table[column.name] = column.numbers(decimal or shown)
        elif column.name not in labels and column.is_dates:
            table[column.name] = column.dates()
        else:
            table[column.name] = column.labels(as_written=column.name in labels)
    frame = pd.DataFrame(table)
    print(_report(frame, columns), *notes, sep="\n")
    return frame


def _check_size(size: int, most: int, things: str) -> None:
    if size > most:
        raise ValueError(f"The table has over {most:,} {things}. Save a sample of its rows.")


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Rows:
    filled, count = {}, 0
    for line, row in rows:
        cells = list(map(str.strip, row))
        if "\0" in "".join(cells):
            cells = [cell.strip("\0") for cell in cells]
        _check_size(count := count + len(cells), MOST_CELLS, "cells")
        if any(cells) and not cells[0].startswith("```"):
            filled[line] = cells
    return filled


def _workbook_rows(data: bytes, wanted: str | None, notes: list[str]) -> Rows:
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        _check_size(unpacked, 6 * MOST_BYTES, "bytes once unpacked")
        book, sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True), {}
        for page in book.worksheets:
            if wanted in (None, page.title):
                page.reset_dimensions()  # some programs record the wrong size
                texts = (("" if x is None else str(x) for x in row) for row in page.values)
                sheets[page.title] = _filled(enumerate(texts, start=1))
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError("This workbook cannot be read. Save it as .xlsx or CSV.") from None
    if not sheets:
        raise ValueError(f"There is no sheet {wanted!r}. Choose from {book.sheetnames}.")
    title = max(sheets, key=lambda name: sum(map(len, sheets[name].values())))
    if len(sheets) > 1:
        notes.append(f"Read the sheet {title!r}, of {list(sheets)}. Pass sheet= for another.")
    width = max(map(len, sheets[title].values()), default=0)
    _check_size(width * len(sheets[title]), MOST_CELLS, "cells")
    return {line: row + [""] * (width - len(row)) for line, row in sheets[title].items()}


def _columns(rows: Rows, notes: list[str]) -> list[Cells]:
    """Find the header and the data, below any titles and above any total."""
    if not rows:
        raise ValueError("The file is empty. Save the table again, with its column names on top.")
    lines = list(rows)
    filled = [sum(map(bool, rows[line])) for line in lines[:100]]
    start = next(i for i, count in enumerate(filled) if 2 * count > max(filled))
    top, skipped, lines = lines[start], lines[:start], lines[start + 1 :]
    names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in rows[top]]
    _check_header(names, top)
    if lines and _is_footer(rows[lines[-1]], [rows[line] for line in lines[:-1]]):
        skipped.append(lines.pop())
    if not lines:
        raise ValueError(f"There are no rows below the column names on line {top}. Add the data.")
    notes += [f"Skipped line {line}: {next(filter(None, rows[line]))!r:.60}." for line in skipped]
    width = max(j for j, name in enumerate(names, start=1) if name)
    every_cell = []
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
    return columns


def _check_header(names: list[str], line: int) -> None:
    named = list(filter(None, names))
    numbers = [x for name in named if (x := read_number(name.replace(",", "."), ".")) == x]
    if 2 * len(numbers) >= len(named) and not (len(numbers) > 1 and set(np.diff(numbers)) == {1}):
        raise ValueError(
            f"Line {line} looks like data: {named!r:.100}. Put column names above it,"
            " or, if these are the names, start each with a letter."
        )
    if (twice := pd.Index(named).duplicated()).any():
        raise ValueError(
            f"Line {line} has two columns called {named[twice.argmax()]!r}. Rename one."
        )


def _is_footer(last: list[str], others: list[list[str]]) -> bool:
    """Whether the last row is a total, or a lone remark below a wide table."""
    place, label = next((j, cell) for j, cell in enumerate(last) if cell)
    total = re.fullmatch(r"(grand )?(totals?|sum):?", label, re.IGNORECASE)
    remark = not any(last[place + 1 :]) and re.match(r"#|\*|(source|notes?):", label, re.IGNORECASE)
    return bool(total or remark) and all(row[place : place + 1] != [label] for row in others)


def _report(table: pd.DataFrame, columns: list[Cells]) -> str:
    kinds: dict[str, list[str]] = {"Numeric": [], "Nominal": []}
    for column in columns:
        values, facts = table[column.name], []
        if is_nominal := values.dtype == "category":
            distinct = len(values.cat.categories)
            facts.append("every row differs" if distinct == len(table) else f"{distinct} values")
        elif values.dtype.kind == "M":
            facts.append("dates")
        elif column.unit:
            facts.append(f"in {column.unit}")
        if missing := values.isna().sum():
            marks = [column.texts[code] for code in np.flatnonzero(~column.known)]
            written = ", written " + " or ".join(filter(None, marks)) if any(marks) else ""
            facts.append(f"{missing} missing{written}")
        about = f" ({'; '.join(facts)})" if facts else ""
        kinds["Nominal" if is_nominal else "Numeric"].append(column.name + about)
    listed = [f"{kind}: {', '.join(names) or 'none'}." for kind, names in kinds.items()]
    return "\n".join([f"Read {len(table):,} row{'s' * (len(table) > 1)}.", *listed])
