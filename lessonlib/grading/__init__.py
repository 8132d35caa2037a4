"""Releasing and marking assignments, as plug-ins to an ordinary nbgrader course.

Each part imports only from those above it.

    config      what nbgrader_config.py calls, to name our plug-ins
    text        marks, CSV cells and digests as text
    gradebook   nbgrader's database, a whole class at a time
    course      the course folder, its lock, and writes that are whole or not at all
    releasing/  source/ -> release/ and archive/; checks a master, and drafts a new one
    marking/    submitted/ -> the gradebook; finds answers, marks them, gives each a status
    collecting/ Canvas, Moodle and the exchange -> submitted/; reads and fills in rosters
    reporting/  the gradebook -> feedback, grades.csv, the class report
    plugins     what plain `nbgrader` commands and Formgrader's buttons run
    pipeline    what `lessonlib grade` runs
    demo/       a made-up class
"""

from lessonlib.grading.config import configure

__all__ = ["configure"]
