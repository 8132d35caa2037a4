"""Releasing and marking assignments, as plug-ins to an ordinary nbgrader course."""

from lessonlib.grading.config import configure

__all__ = ["configure"]
