"""Downloads and rosters as Canvas and Moodle write them, and the command that reads them."""

import csv
import io
from contextlib import chdir
from zipfile import ZipFile, ZipInfo

from click.testing import CliRunner

from lessonlib.cli import main

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Quiz (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,20.00,12.00,(read only)
"Ruiz, Ana",11,s11,aruiz,A,17.50,,87.5
"Ruiz, Ana",12,s12,aruiz2,A,,,
"王, 芳",13,s13,fwang,B,3.00,,15
"""

MOODLE = """\
Identifier,"Full name","ID number","Email address",Status,Grade,"Maximum grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 5","Ana Ruiz",s11,ana@example.org,"Submitted for grading",,12.00,Yes,\
"Monday, 4 January 2027, 9:15 AM",-,
"Participant 6","Zoë Lee",s12,zoe@example.org,"Submitted for grading - 2 days 1 hour late",,12.00,\
Yes,"Wednesday, 6 January 2027, 1:00 PM",-,"- see me"
"""


def write_zip(path, files, day=4):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name, (2027, 1, day, 12, 0, 0)), bytes(content))
    return path


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def lessonlib(folder, *arguments, code=0, error="Error: "):
    """Run the command in this process, and return what it printed."""
    with chdir(folder):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    if code == 1:
        assert result.stderr.startswith(error) and result.stderr.count("\n") == 1
    return result.output


def result_file(course, file, name="quiz"):
    return (course.root / "results" / name / file).read_bytes()


def grades(course, name="quiz"):
    heading, *rows = rows_of(result_file(course, "grades.csv", name))
    return {row[0]: dict(zip(heading, row, strict=True)) for row in rows}


def uploaded(course, key="ID", column="Quiz (8)", name="quiz"):
    heading, *rows = rows_of(result_file(course, "upload.csv", name))
    marks = {row[heading.index(key)]: row[heading.index(column)] for row in rows}
    return {student: mark for student, mark in marks.items() if student}


def feedback(course, name="quiz"):
    with ZipFile(io.BytesIO(result_file(course, "feedback.zip", name))) as archive:
        return {entry: archive.read(entry).decode() for entry in archive.namelist()}
