"""The one call that nbgrader_config.py makes."""

import os
import sysconfig
from contextlib import suppress
from pathlib import Path

from traitlets.config import Config


def configure(
    c: Config, config_file: str, *, course_id: str, seed: str | int, late_penalty_per_day: float
) -> None:
    """Make the folder that holds `config_file` a course, and plug our grader into nbgrader.

    Values are checked where they are used. nbgrader would log an error raised here and carry
    on with its defaults, which run the students' code.
    """
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = course_id
    c.Course.seed = seed
    c.PenaltyPerDay.late_penalty_per_day = late_penalty_per_day

    c.GenerateAssignment.exporter_class = "lessonlib.grading.plugins.Generator"
    c.Autograde.exporter_class = "lessonlib.grading.plugins.Grader"
    c.GenerateFeedback.exporter_class = "lessonlib.grading.plugins.FeedbackWriter"
    c.HTMLExporter.preprocessors = ["lessonlib.grading.plugins.escape_names"]
    c.AssignLatePenalties.plugin_class = "lessonlib.grading.marking.late.PenaltyPerDay"
    c.ExportApp.plugin_class = "lessonlib.grading.reporting.export.GradesCsv"

    c.ExchangeFactory.release_assignment = "lessonlib.grading.collecting.exchange.PrivateRelease"
    c.ExchangeFactory.collect = "lessonlib.grading.collecting.exchange.Collect"
    c.Exchange.root = str(root / "exchange")
    c.Exchange.cache = str(root / "exchange" / ".cache")
    with suppress(OSError):  # Formgrader offers no Release button until the folder exists.
        (root / "exchange").mkdir(mode=0o700, exist_ok=True)

    # nbgrader runs `alembic` to make a gradebook, and must find this environment's own.
    os.environ["PATH"] = os.pathsep.join(
        dict.fromkeys([sysconfig.get_path("scripts"), *os.get_exec_path()])
    )
