import pytest

from lessonlib.grading.collecting.lms import read_roster
from lessonlib.grading.course import CourseError
from lessonlib.grading.text import csv_text
from tests.grading.lms_files import CANVAS, MOODLE, rows_of


def fill(text, marks, out_of=12, column=None):
    roster = read_roster(text if isinstance(text, bytes) else text.encode(), "quiz", column)
    rows = {row.student: row.index for row in roster.rows}
    return rows_of(roster.upload({rows[who]: mark for who, mark in marks.items()}, out_of))


def test_an_upload_has_only_what_the_lms_needs_for_these_marks():
    assert fill(CANVAS, {"canvas-11": 7.5, "canvas-13": 0}) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (8)"],
        ["Ruiz, Ana", "11", "s11", "aruiz", "A", "7.5"],
        ["王, 芳", "13", "s13", "fwang", "B", "0"],
    ]
    assert fill(MOODLE, {"moodle-quiz-6": 12}) == [
        ["Identifier", "Grade", "Last modified (grade)"],
        ["Participant 6", "12", "-"],
    ]


def test_a_maximum_in_the_thousands():
    assert fill(CANVAS.replace("12.00", '"1,000.00"'), {"canvas-11": 3})[1][-1] == "250"


def semicolons(text):
    return "\r\n".join(";".join(row) for row in rows_of(text.encode())) + "\r\n;;;\r\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("王, 芳", "?, ?").encode("cp1252"),
        lambda text: semicolons(text).replace(";", "\t").encode("utf-16"),
        lambda text: semicolons(text).replace("12.00", "12,00").encode(),
        lambda text: ("sep=;\r\n" + semicolons(text)).encode(),
        lambda text: ("Marks for spring,,\n\n" + text.replace("12.00", "12")).encode(),
    ],
)
@pytest.mark.parametrize(("text", "who"), [(CANVAS, "canvas-12"), (MOODLE, "moodle-quiz-6")])
def test_as_excel_saves_it(saved, text, who):
    assert fill(saved(text), {who: 7.5}) == fill(text, {who: 7.5})


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
            "Bewertung kann geändert werden,Zuletzt geändert (Bewertung)",
            'Teilnehmer/in5,Ana Ruiz,a@example.org,Zur Bewertung abgegeben,,"100,00",Ja,-',
        ),
        (
            "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,"
            "La note peut être modifiée,Dernière modification (note)",
            'Participant5,Ana Ruiz,a@example.org,Remis pour évaluation,"3,00","100,00",Oui,-',
        ),
        ("あ,い,う,え,お,か,き,く,け", "参加者5,Ana Ruiz,a@example.org,提出,,,100.00,Yes,-"),
    ],
)
def test_moodle_in_other_languages_and_on_its_own_scale(heading, row):
    assert fill(f"{heading}\n{row}\n", {"moodle-quiz-5": 7.5})[1][1:] == ["62.5", "-"]


def test_canvas_with_names_in_two_columns_and_no_assignments_yet():
    rows = fill("LastName,FirstName,ID,Section\nRuiz,Ana,11,A\n", {"canvas-11": 3})
    assert rows == [
        ["LastName", "FirstName", "ID", "Section", "quiz"],
        ["Ruiz", "Ana", "11", "A", "3"],
    ]


def test_a_plain_list_however_wide():
    text = "id,first_name,last_name,email,year,tutor,room\ns11,Ana,Ruiz,a@example.org,2,Ito,B\n"
    assert fill(text, {"s11": 3})[1][-2:] == ["B", "3"]


def test_the_column_is_never_guessed():
    text = CANVAS.replace("Quiz (8)", "Quiz 2 (8)")
    with pytest.raises(CourseError, match=r"--column: 'Essay \(7\)', 'Quiz 2 \(8\)'"):
        fill(text, {})
    assert fill(text, {"canvas-11": 6}, column="quiz 2")[0][5:] == ["Quiz 2 (8)"]
    assert fill(text, {"canvas-11": 6}, column="Essay (7)")[1][5:] == ["10"]


def test_a_students_name_stays_text_and_the_lmss_own_text_is_unchanged():
    rows = rows_of(CANVAS.encode())
    rows[3][0], rows[3][4] = "=1+1", "-A (late)"
    assert fill(csv_text(rows), {"canvas-11": 1})[1][::4] == ["'=1+1", "-A (late)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no students"),
        (MOODLE.replace("ID number", "Group"), "group assignment"),
        ("colour,size\nred,3\n", "Canvas's gradebook export"),
        ("PK\x03\x04...", "CSV UTF-8"),
        (CANVAS.replace(",12,", ",11,"), "Lines 4 and 5"),
        (CANVAS.replace(",12,", ",1.2E+13,"), "Line 5 of the roster has '1.2E"),
        (CANVAS.replace("Essay", "QUIZ"), "More than one"),
        (CANVAS.replace('"王, 芳"', "王, 芳"), "Line 6"),
        (MOODLE.replace("12.00", '"Fail\nPass"'), "grade type set to Point"),
        (MOODLE.replace('"Participant 5"', ',,,,,,points\n"Participant 5"'), "headings"),
        (csv_text([row[::-1] for row in rows_of(CANVAS.encode())]), "columns have been moved"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(CourseError, match=message):
        fill(text, {})
