"""An instructor's ordinary code assignment, which nbgrader runs in a kernel as usual."""

import stat

from nbgrader import api, utils
from nbgrader.converters import Autograde, NbGraderException

from lessonlib.grading.adapter import gradebook
from lessonlib.grading.adapter.converters import convert
from lessonlib.grading.course import Course, CourseError, Progress
from lessonlib.grading.marking.zeros import lift_zeros
from lessonlib.grading.releasing.generate import generate, read_source
from lessonlib.grading.releasing.master import out_of_date
from lessonlib.grading.releasing.release import record_release


def prepare_for_kernel(course: Course, name: str, students: list[str], permissions: int) -> None:
    """Refuse stale tests, and clear away unfinished or stale results, which nbgrader would skip."""
    source = read_source(course, name)
    with course.gradebook() as gb:
        released = gradebook.recall(gb, "release").get(name)
        if released is None or gradebook.find_assignment(gb, name) is None:
            full, _ = generate(course, name, source)
            record_release(gb, name, full, source.digest)
        elif released["digest"] != source.digest:
            raise CourseError(out_of_date(name))
        lift_zeros(course, gb, name)
        gb.db.commit()
        entries = gradebook.entries(gb, name)
        tests = code_tests(gb, name)
    for student in students:
        folder = course.folder("autograded", name, student)
        # nbgrader sets the permissions last, so they show that it reached the end.
        modes = {f"{stat.S_IMODE(path.stat().st_mode):o}" for path in folder.glob("*.ipynb")}
        grades = entries[student].grades if student in entries else {}
        scored = grades and all(grades[test].auto_score is not None for test in tests)
        if folder.exists() and not (scored and modes == {str(permissions)}):
            utils.rmtree(str(folder))


def code_tests(gb: api.Gradebook, name: str) -> set[str]:
    """The graded cells that the autograder scores."""
    assignment = gb.find_assignment(name)
    return {
        gradebook.label(assignment, book.name, cell.name)
        for book in assignment.notebooks
        for cell in book.grade_cells
        if cell.cell_type == "code" and cell.name not in {c.name for c in book.solution_cells}
    }


def autograde_in_kernel(
    course: Course, name: str, students: list[str], progress: Progress | None
) -> None:
    """Run nbgrader's converter on each student. One that fails shows in their status."""
    for done, student in enumerate(students, start=1):
        try:
            convert(Autograde, course, name, student)
        except CourseError:
            raise
        except NbGraderException:
            pass
        if progress:
            progress(done, len(students))
