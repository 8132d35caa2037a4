from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from lessonlib import KNNClassifier, load_table
from lessonlib.datasets import tables

CLEAN = "size,mass,kind\n1.5,3750,a\n-2.25,800,b\n3,1200,a\n"
EXPECTED = {"size": [1.5, -2.25, 3], "mass": [3750, 800, 1200], "kind": ["a", "b", "a"]}


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return load_table(tmp_path / "table.csv", **options)

    return load


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n \n") + ",,,\n",
        CLEAN.replace(",", " , "),
        CLEAN + "\0\0",
        CLEAN.replace(",", ";").replace(".", ","),
        f"Survey,,\n,,\n{CLEAN}Total,5750,\n",
        f"# Exported today\n{CLEAN}Source: made up\n",
        f"```csv\n{CLEAN}```\n",
        "size;mass;kind\n1,5;3.750;a\n-2,25;800;b\n3;1.200;a",
        "size\tmass\tkind\n1,5\t3\u00a0750\ta\n2,25-\t800\tb\n3\t1\u00a0200\ta",
        'size,mass,kind\n1.5 mm,"$3,750",a\n-2.25 mm,$800,b\n3 mm,"$1,200",a',
        "size,mass,kind\n1.5,3750g,a\n-2.25,800g,b\n3,1200g,a",
        "size,mass,kind\n１.５,3.75e3,a\n(2.25),800.0,b\n3,1200,a",
        ",size,mass,kind\n0,1.5,3750,a\n1,−2.25,800,b\n2,3,1200,a",
    ],
)
def test_a_table_as_people_save_it(load, text):
    assert load(text).to_dict("list") == EXPECTED


def test_it_says_how_each_column_was_read(load, capsys):
    table = load("code,size,sex,ok\n007,1.5,none,TRUE\n008,-,?,false\n010,n/a,f,True\n")
    assert table["ok"].tolist() == ["true", "false", "true"]
    assert capsys.readouterr().out.splitlines() == [
        "Read 3 rows.",
        "Numeric: size (2 missing, written - or n/a).",
        "Nominal: code (every row differs), sex (2 values; 1 missing, written ?), ok (2 values).",
    ]


def test_ranges_and_grades_are_labels(load):
    table = load("age,class\n10-19,1st\n20-29,2nd\n10-19,3rd\n")
    assert (table.dtypes == "category").all()


@pytest.mark.parametrize(
    "days",
    ["2024-01-31 2024-02-01", "31/01/2024 01/02/2024", "1/31/2024 2/1/2024"]
    + ["31.01.2024 01.02.2024", "31-Jan-2024 1-Feb-2024"],
)
def test_dates_are_numeric(load, days):
    table = load("\n".join(["day", *days.split()]))
    assert table["day"].tolist() == [datetime(2024, 1, 31), datetime(2024, 2, 1)]
    assert KNNClassifier(1).fit(table, ["a", "b"]).predict(table[::-1]).tolist() == ["b", "a"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "empty"),
        ("a,b\n", "no rows below"),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", "Line 1 looks like data"),
        ("a,a\n1,2\n", "two columns called 'a'"),
        ("a,,c\n1,2,3\n", "no name for column 2"),
        (CLEAN + "1,5,3,a\n", "Line 5 does not fit"),
        (CLEAN + "1,5\n", "Line 5 does not fit"),
        (CLEAN + "about 4,5,a\n", "Line 5, column 'size': 'about 4' is not a number"),
        (CLEAN + "inf,5,a\n", "Line 5, column 'size': 'inf'"),
        (CLEAN + '"4,5",5,a\n', "Line 5, column 'size': '4,5'"),
        (CLEAN + "4,5,A\n", "Line 5, column 'kind': 'A' is nearly the same as 'a'"),
        ("share\n0.5\n0.2\n30%\n", "Line 4, column 'share': '30%'"),
        ("mass\n5 kg\n300 g\n", "Line 2, column 'mass': '5 kg'"),
        ("a;b\n1.234;x\n", "Line 2, column 'a': '1.234' .* decimal="),
        ('a,b\n"1,234",x\n', "Line 2, column 'a': '1,234' .* decimal="),
        ("day\n01/02/2024\n", "Line 2, column 'day': '01/02/2024' could be day or month first"),
    ],
)
def test_doubtful_input_names_the_line_the_value_and_the_fix(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_the_fixes_that_the_messages_offer(load):
    assert load("a;b\n1.234;x\n", decimal=",")["a"].tolist() == [1234]
    assert load("a;b\n1.234;x\n", decimal=".")["a"].tolist() == [1.234]
    table = load("doors,gene\n2,Aa\n4,aa\n5more,NA\n", nominal=["doors", "gene"])
    assert table.to_dict("list") == {"doors": ["2", "4", "5more"], "gene": ["Aa", "aa", "NA"]}


def test_a_workbook_with_notes_and_an_offset_table(tmp_path):
    book, path = Workbook(), tmp_path / "book.XLSX"
    book.active.append(["Some notes"])
    page = book.create_sheet("data")
    for row in [[], [None, "size", "kind"], [None, 1.125, "a"], [None, "2"], [None, None, "b"]]:
        page.append(row)
    book.save(path)
    expected = pd.DataFrame({"size": [1.125, 2, np.nan], "kind": pd.Categorical(["a", None, "b"])})
    pd.testing.assert_frame_equal(load_table(path), expected)
    with pytest.raises(ValueError, match="no sheet 'dta'. Choose from"):
        load_table(path, sheet="dta")
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="cannot be read"):
        load_table(path)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_CELLS"])
def test_the_size_limits(load, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 10)
    with pytest.raises(ValueError, match="over 10 .* Save a sample"):
        load(CLEAN)


def test_one_row_is_reported_in_the_singular(load, capsys):
    load("size,kind\n1,a\n")
    assert capsys.readouterr().out.startswith("Read 1 row.")


def test_numbers_as_column_names_are_told_the_way_out(load):
    with pytest.raises(ValueError, match="start each with a letter"):
        load("town,2019,2021\nAyr,1,2\n")
