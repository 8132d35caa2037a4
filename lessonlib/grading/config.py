"""The one call that nbgrader_config.py makes."""

import os
import sysconfig
from contextlib import suppress
from pathlib import Path

from traitlets.config import Config

from lessonlib.grading.adapter.paths import database_url, glob_literally

# Releasing also writes these to nbgrader_config.json. nbgrader reads that file even when
# nbgrader_config.py is broken or missing, and the plug-ins then stop it with the reason.
PLUGINS = {
    "GenerateAssignment": {"exporter_class": "lessonlib.grading.plugins.Generator"},
    "Autograde": {"exporter_class": "lessonlib.grading.plugins.Grader"},
    "GenerateFeedback": {"exporter_class": "lessonlib.grading.plugins.FeedbackWriter"},
    "ExportApp": {"plugin_class": "lessonlib.grading.reporting.export.GradesCsv"},
}


def configure(
    c: Config,
    config_file: str,
    *,
    course_id: str,
    seed: str | int,
    late_penalty_per_day: float,
    time_zone: str | None = None,
) -> None:
    """Make the folder that holds `config_file` a course, and plug our grader into nbgrader.

    Values are checked where they are used, because nbgrader only logs an error raised here.
    """
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = course_id
    c.Course.seed, c.Course.time_zone = seed, time_zone
    c.PenaltyPerDay.late_penalty_per_day = late_penalty_per_day

    c.merge(Config(PLUGINS))
    c.HTMLExporter.preprocessors = ["lessonlib.grading.plugins.escape_names"]
    c.AssignLatePenalties.plugin_class = "lessonlib.grading.marking.late.PenaltyPerDay"

    c.ExchangeFactory.release_assignment = "lessonlib.grading.adapter.exchange.PrivateRelease"
    c.ExchangeFactory.collect = "lessonlib.grading.adapter.exchange.Collect"
    c.Exchange.root = str(root / "exchange")
    c.Exchange.cache = str(root / "exchange" / ".cache")
    with suppress(OSError):  # Formgrader offers no Release button until the folder exists.
        (root / "exchange").mkdir(mode=0o700, exist_ok=True)

    c.CourseDirectory.db_url = database_url(root)
    glob_literally(root)

    # nbgrader runs `alembic` to make a gradebook, and must find this environment's own.
    os.environ["PATH"] = os.pathsep.join(
        dict.fromkeys([sysconfig.get_path("scripts"), *os.get_exec_path()])
    )
