"""How people shorten numbers as they work."""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple


class Keep(NamedTuple):
    """What somebody writes down of each quotient, each factor made from those, and each term."""

    quotient: Callable[[float], float]
    factor: Callable[[float], float]
    term: Callable[[float], float]

    def sum(self, terms: Iterable[float]) -> float:
        return sum(map(self.term, terms))


def shortened(number: float, decimals: int, cut: bool) -> float:
    """A number cut off, or rounded with halves going up, as people do it."""
    units = abs(number) * 10**decimals + (1e-6 if cut else 0.500001)
    return math.copysign(units // 1 / 10**decimals, number)


@cache
def ways_to_shorten(decimals: int) -> list[Keep]:
    """Rounding, or cutting off, at any of the stages of a line."""
    ways: list[Any] = [partial(shortened, decimals=decimals, cut=cut) for cut in (False, True)]
    return [Keep(*stages) for way in ways for stages in list(product([way, float], repeat=3))[:-1]]
