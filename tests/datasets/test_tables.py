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
        f"{CLEAN}Total,5750,\nSource: made up\n",
        f"{CLEAN}Total (3 rows),5750,\nMean,1917,\n\nCollected in May,,\n* rounded,,\n",
        f"{CLEAN}Gesamt:,5750,\nQuelle: erfunden,,\n",
        f"{CLEAN}Note: made up\nand rounded\n",
        CLEAN + "\x1a",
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
        (",a,b\n1,,\n", "no rows below"),
        ("a,b\n", "no rows below"),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", "Line 1 looks like data"),
        ("5.1,red,yes\n4.9,blue,no\n", "Line 1 looks like data"),
        ("Ann,red,$5,yes,yes\nBo,blue,$7,no,no\n", "Line 1 looks like data"),
        ("2024-01-31,red,yes\n2024-02-01,blue,no\n", "Line 1 looks like data"),
        ("?,5.1,red\n3,4.9,blue\n2,4.7,green\n", "Line 1 looks like data"),
        ("1,2,red\n5,3,blue\n4,4,red\n", "Line 1 looks like data"),
        ("sunny,hot,no\nsunny,mild,yes\nrainy,cool,no\n", "Line 1 looks like data"),
        ("a,a\n1,2\n", "names 'a' twice"),
        ("a,,c\n1,2,3\n", "no name for column 2"),
        (CLEAN + "1,5,3,a\n", "Line 5 does not fit"),
        (CLEAN + "1,5\n", "Line 5 does not fit"),
        (CLEAN + "about 4,5,a\n", "Line 5, column 'size': 'about 4' is not a number"),
        (CLEAN + "inf,5,a\n", "Line 5, column 'size': 'inf'"),
        (CLEAN + '"4,5",5,a\n', "Line 5, column 'size': '4,5'"),
        ("share\n0.5\n0.2\n30%\n", "Line 4, column 'share': '30%'"),
        ("mass\n5 kg\n300 g\n", "Line 2, column 'mass': '5 kg'"),
        ("a;b\n1.234;x\n", "Line 2, column 'a': '1.234' .* decimal="),
        ('a,b\n"1,234",x\n', "Line 2, column 'a': '1,234' .* decimal="),
        ('a,b\n1.234,"1,5"\n', "Line 2, column 'a': '1.234' .* decimal="),
        ("day\n31/01/2024\n1/31/2024\n", "Line 2, column 'day': .* day or month first"),
        ("day\n24/01/31\n", "Line 2, column 'day': '24/01/31' could be year first"),
        ("day\n31/01/2024\n2024-02-01\n1/2/2024\n", "Line 3, .* could be year first"),
        ("day\n2024-01-31\n2024-02-30\n", "Line 3, column 'day': '2024-02-30' is not a date"),
        ("day\n2024-01-31\n2024-02-01\ntoday\n", "Line 4, column 'day': 'today' is not a date"),
        ("day\n01/02/2024\n", "Line 2, column 'day': '01/02/2024' could be day or month first"),
    ],
)
def test_doubtful_input_names_the_line_the_value_and_the_fix(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


@pytest.mark.parametrize(
    "stamps",
    [
        "2024-03-14 14:05|2024-04-02T09:30:00",
        "3/14/2024 14:05:00|4/2/2024 9:30:00",
        "3/14/24 2:05 PM|4/2/24 9:30 AM",
        "14.03.2024 14:05|02.04.2024 09:30",
        "2024/03/14 3:05:00 PM GMT+1|2024/04/02 11:30:00 AM GMT+2",
    ],
)
def test_timestamps_as_survey_forms_write_them(load, stamps):
    table = load("when\n" + stamps.replace("|", "\n"))
    assert table["when"].tolist() == [datetime(2024, 3, 14, 14, 5), datetime(2024, 4, 2, 9, 30)]


def test_a_year_of_two_digits_does_not_depend_on_todays_date(load):
    assert load("born\n31-Jan-69\n1-Feb-05\n")["born"].dt.year.tolist() == [1969, 2005]


@pytest.mark.parametrize(
    "header", ["town,2023,2024", "0,1,2", "town,size,2024", "York,NA,size", "town,2nd,3rd"]
)
def test_names_that_could_be_taken_for_data(load, header):
    assert list(load(f"{header}\nAyr,1,2\nYork,3,4\n")) == header.split(",")


@pytest.mark.parametrize("last", ["average,2,b", "Total,3,b", "poor,,", "#12,,"])
def test_a_last_row_that_is_data_is_kept(load, last):
    assert len(load(f"name,size,kind\nTotal,5,a\ngood,1,a\n{last}\n")) == 3


def test_labels_that_differ_in_case_or_spacing_take_the_commonest_spelling(load, capsys):
    table = load("town,gene\nLEEDS,AA\nLeeds,Aa\nLeeds,aa\nNew York,Aa\nnew  york.,aa\n")
    assert table["town"].tolist() == ["Leeds"] * 3 + ["New York"] * 2
    assert table["gene"].tolist() == ["AA", "Aa", "aa", "Aa", "aa"]
    assert "In 'town', read 'LEEDS' as 'Leeds'." in capsys.readouterr().out


def test_another_encoding_is_read_and_named(tmp_path, capsys):
    (tmp_path / "t.csv").write_bytes("город;рост\nМосква;1,5\nКазань;2\n".encode("cp1251"))
    expected = {"город": ["Москва", "Казань"], "рост": [1.5, 2]}
    assert load_table(tmp_path / "t.csv").to_dict("list") == expected
    assert "Read as cp1251." in capsys.readouterr().out


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_workbooks_own_numbers_are_never_read_as_text(tmp_path, decimal):
    table = pd.DataFrame({"stored": [1.234, 2.125], "typed": ["1,5", "2"], "both": [1.234, "2,5"]})
    table.to_excel(tmp_path / "t.xlsx", index=False)
    expected = {"stored": [1.234, 2.125], "typed": [1.5, 2], "both": [1.234, 2.5]}
    assert load_table(tmp_path / "t.xlsx", decimal=decimal).to_dict("list") == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_random_table_comes_back_as_pandas_saved_it(tmp_path, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({f"x{n}": random.normal(0, 10**n, 30).round(n) for n in range(5)})
    table["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(999, size=30), "D")
    table["kind"] = random.choice(["a, b", "c;d", 'e "f"'], 30)
    styles = [{}, {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"}, {"sep": "\t"}]
    table.to_csv(tmp_path / "t.csv", index=False, **styles[seed % 3])
    table.to_excel(tmp_path / "t.xlsx", index=False)
    for name in ("t.csv", "t.xlsx"):
        assert load_table(tmp_path / name).to_dict("list") == table.to_dict("list")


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
    with pytest.raises(ValueError, match="no worksheet 'dta'. Choose from"):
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
