import csv
import io
import random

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
def test_the_cells_their_lines_and_the_format_are_found(delimiter, encoding, declared):
    data = written(ROWS, delimiter, encoding, f"sep={delimiter}\r\n" * declared)
    lines = [line + declared for line in (1, 2, 3, 5)]
    assert read_spreadsheet(data) == (ROWS, lines, delimiter, encoding)


@pytest.mark.parametrize(
    "encoding, headings, names, towns",
    [
        ("cp1251", "имя возраст город", "Иван Мария Пётр Ольга", "Москва Казань Омск"),
        ("cp1251", "name age town", "Иван Мария", "Омск Тула"),
        ("gbk", "姓名 年龄 城市", "王芳 李明 张伟 刘洋", "北京 上海 广州"),
        ("shift_jis", "名前 年齢 都市", "田中 さくら 鈴木 ケン", "東京 大阪 京都"),
        ("big5", "姓名 年齡 城市", "王芳 李明 張偉", "台北 高雄 台中"),
        ("cp949", "이름 나이 도시", "김민수 이서연 박지훈", "서울 부산 대구"),
        ("cp1250", "imię wiek miasto", "Michał Paweł Anna", "Łódź Kraków Gdańsk"),
        ("cp1253", "όνομα ηλικία πόλη", "Μαρία Νίκος Ελένη", "Αθήνα Πάτρα"),
        ("cp1252", "nombre año ciudad", "José Muñoz Ana Lucía", "Málaga León Madrid"),
        ("cp1252", "prénom âge ville", "Zoë Hélène François", "Orléans Nîmes Paris"),
        ("cp1252", "name µm m²", "Ann O’Neil", "£5 £12"),
        ("utf-16-le", "name age town", "Zoë Bob", "York Leeds"),
    ],
)
@pytest.mark.parametrize("count", [3, 20, 200])
def test_made_up_people_in_the_encodings_that_excel_saves(encoding, headings, names, towns, count):
    pick = random.Random(count).choice
    rows = [headings.split()]
    rows += [[pick(names.split()), str(18 + n % 50), pick(towns.split())] for n in range(count)]
    assert read_spreadsheet(written(rows, ";", encoding, "")).rows == rows


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    data = ("name,mark\n" + "Ann,12\n" * 50_000 + "Zoë,3\n").encode(encoding)
    assert read_spreadsheet(data).rows[-1] == ["Zoë", "3"]


def test_an_empty_file_and_a_single_column():
    assert read_spreadsheet(b"").rows == []
    assert read_spreadsheet(b"id\n007\n").rows == [["id"], ["007"]]


@pytest.mark.parametrize(
    "data, message",
    [
        (b'a,b\n1,"open\n2,3\n', "Line 2 .* quotation mark"),
        (b"\xd0\xcf\x11\xe0", "CSV UTF-8"),
        ("a,b".encode("utf-16")[:-1], "CSV UTF-8"),
    ],
)
def test_an_unreadable_file(data, message):
    with pytest.raises(ValueError, match=message):
        read_spreadsheet(data)
