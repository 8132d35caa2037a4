"""The stopwatch that every benchmark shares."""

from statistics import median
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    """One line of results. Times are in seconds; `peer` is None where there is none."""

    work: str
    ours: float
    peer: float | None = None
    note: str = ""


def timed(call, seconds=0.5, most=200):
    """The median time of a call, repeated for about `seconds`. A slow call runs once."""
    times = []
    while sum(times) < seconds and len(times) < most:
        start = perf_counter()
        call()
        times.append(perf_counter() - start)
    return median(times)
