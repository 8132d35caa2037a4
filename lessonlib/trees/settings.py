"""Checks on the settings that C4.5, C5.0 and CHAID add to the shared limits."""

from numbers import Real
from typing import Any

import numpy as np


def require_switches(**settings: Any) -> None:
    for name, value in settings.items():
        if not isinstance(value, bool | np.bool_):
            raise ValueError(f"{name} must be True or False, not {value!r}.")


def require_probability(name: str, value: Any, most: float = 1) -> None:
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 < float(value) <= most):
        raise ValueError(f"{name} must be a number above 0 and at most {most}, not {value!r}.")
