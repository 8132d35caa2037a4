"""An assignment's due date. People give it in their own time zone, and nbgrader keeps it in UTC."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from lessonlib.grading.course import Course, CourseError
from lessonlib.grading.marking.backup import refuse_a_lost_gradebook
from lessonlib.grading.releasing.generate import read_source


def set_due_date(course: Course, name: str, minute: datetime) -> datetime:
    """Make work on time up to the end of this minute. Returns that moment, with its zone."""
    zone = course.time_zone
    if zone is not None and str(zone) not in available_timezones():
        raise CourseError(
            f"time_zone is {zone!r} in nbgrader_config.py. "
            "Give a region and a city, such as 'America/Toronto' or 'Europe/Berlin'."
        )
    zone, end = zone and ZoneInfo(zone), minute.replace(second=59, microsecond=999_999)
    # When the clocks change, a time can have two meanings. The students get the later.
    due = max(end.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    with course.lock(), course.gradebook() as gb:
        read_source(course, name)  # a mistyped name must not make an assignment
        refuse_a_lost_gradebook(course, gb)
        gb.update_or_create_assignment(name, duedate=due.replace(tzinfo=None))
    return due.astimezone(zone)
