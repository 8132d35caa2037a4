"""`lessonlib demo`: a week of the term, rehearsed on a made-up class."""

from collections.abc import Callable
from pathlib import Path

from lessonlib.grading.course import Course
from lessonlib.grading.demo import madeup
from lessonlib.grading.marking.outcomes import Status
from lessonlib.grading.marking.settle import settle
from lessonlib.grading.pipeline import Stage, grade
from lessonlib.grading.releasing.archive import Releases
from lessonlib.grading.releasing.master import Master
from lessonlib.grading.releasing.release import release
from lessonlib.grading.reporting.summary import Graded, summary
from lessonlib.scaffold import create_course

NAME = "hw3-gini"
CLASS_SIZE = 60


def rehearse(folder: Path, echo: Callable[[str], None], stage: Stage) -> Graded:
    """Do what an instructor would, saying each command."""
    echo(f"$ lessonlib init {folder}")
    create_course(folder, seed="demo")
    course = Course.open(folder)
    release(course, NAME)  # `init` would release the other four too, which the demo never uses

    echo(f"\n{CLASS_SIZE} made-up students work {NAME}. You download their work from Canvas.\n")
    master = Master.released(course, NAME)
    releases = Releases(course, master)
    students = madeup.made_up_class(releases, CLASS_SIZE)
    madeup.have_accidents(releases, students)
    download, roster = folder / "submissions.zip", folder / "gradebook.csv"
    madeup.write_download(students, download)
    madeup.write_roster(master, students, roster)
    echo(f"$ lessonlib grade {NAME} --from {download.name} --roster {roster.name}")
    graded = grade(course, NAME, download, roster, stage=stage)
    echo(summary(graded))

    echo("\nYou mark the written answers in Formgrader (here the marks are made up),")
    echo("and look up the ID of the student who left it blank.\n")
    _mark_by_hand(course, master, graded)
    for result in graded.results:
        if result.status == Status.REVIEW and not result.declared_id:
            number = next(s.number for s in students if result.student == f"canvas-{s.user_id}")
            echo(f"$ lessonlib settle {NAME} {result.student} --id {number}")
            settle(course, NAME, result.student, student_id=number)
    echo(f"$ lessonlib grade {NAME}")
    graded = grade(course, NAME, stage=stage)
    echo(summary(graded))
    return graded


def _mark_by_hand(course: Course, master: Master, graded: Graded) -> None:
    with course.gradebook() as gb:
        readable = (Status.NEEDS_MARKING, Status.REVIEW)
        for n, result in enumerate(r for r in graded.results if r.status in readable):
            for cell in master.written:
                mark = gb.find_grade(cell, master.stem, NAME, result.student)
                mark.manual_score = master.out_of[cell] * (0.5 if n % 3 == 0 else 1)
                mark.needs_manual_grade = False
        gb.db.commit()
