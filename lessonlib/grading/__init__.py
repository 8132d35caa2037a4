"""Releasing and marking assignments, as plug-ins to an ordinary nbgrader course.

`pipeline.grade` is one pass: collect, extract, identify, mark, store, report.

    config      what nbgrader_config.py calls, to name our plug-ins
    text        marks, CSV cells and digests as text
    course      the course folder, its lock, and writes that are whole or not at all
    due         due dates, from the course's time zone to the gradebook
    adapter/    whatever leans on nbgrader's internals
    releasing/  source/ -> release/ and archive/; checks a master, and drafts a new one
    collecting/ an LMS's download -> submitted/; one file for each LMS
    marking/    submitted/ -> the gradebook -> an Outcome for each student
    reporting/  outcomes -> the upload, feedback, grades.csv, the class report
    plugins     what plain `nbgrader` commands and Formgrader's buttons run
    pipeline    what `lessonlib grade` runs
    demo/       a made-up class
"""

from lessonlib.grading.config import configure

__all__ = ["configure"]
