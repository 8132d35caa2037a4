import csv
import io

import pytest

from lessonlib.datasets.spreadsheet import read_spreadsheet

ROWS = [["Student", "mark"], ["Müller, Zoë", "7,5"], ['two\r\nlines; "quoted"', ""], ["Åsa", "1"]]


def written(rows, delimiter, encoding, sep_line):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return (sep_line + text.getvalue()).encode(encoding)


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_sheet_can_be_written_back_as_it_was(delimiter, encoding, declared):
    data = written(ROWS, delimiter, encoding, f"sep={delimiter}\r\n" * declared)
    sheet = read_spreadsheet(data)
    assert sheet.rows == ROWS
    assert sheet.lines == [line + declared for line in (1, 2, 3, 5)]
    assert written(sheet.rows, sheet.delimiter, sheet.encoding, sheet.sep_line) == data


def test_an_empty_file_and_a_single_column():
    assert read_spreadsheet(b"").rows == []
    assert read_spreadsheet(b"id\n007\n").rows == [["id"], ["007"]]


@pytest.mark.parametrize(
    "data, message",
    [(b'a,b\n1,"open\n2,3\n', "Line 2 .* quotation mark"), (b"\xd0\xcf\x11\xe0", "CSV UTF-8")],
)
def test_an_unreadable_file(data, message):
    with pytest.raises(ValueError, match=message):
        read_spreadsheet(data)
