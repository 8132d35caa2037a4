"""The settings of this course. nbgrader, Formgrader and `lessonlib` all read this file."""

from lessonlib.grading import configure

c = get_config()  # noqa: F821

configure(
    c,
    __file__,
    # The name that students see in the Assignment List.
    course_id="knn-and-trees",
    # The questions' numbers are drawn from this. Keep it from the students. Change it before a
    # term's first release, then run `lessonlib release`.
    seed="change-me-each-term",
    # The share of the marks earned that is lost for each day, or part of a day, late.
    late_penalty_per_day=0.1,
    # The time zone of `lessonlib due`, such as "America/Toronto". None means this computer's.
    time_zone=None,
)
