"""A number that remembers how it was worked out, and the ways of writing working down."""

from collections.abc import Iterable
from html import escape
from typing import Self


class Worked(float):
    """An ordinary float with the arithmetic behind it, which a notebook shows."""

    working: str

    def __new__(cls, value: float, working: str = "") -> Self:
        number = super().__new__(cls, value + 0.0)  # adding zero turns -0.0 into 0.0
        number.working = working
        return number

    def _repr_html_(self) -> str:
        return f"{escape(self.working)} = <b>{short(self)}</b>"

    def _repr_pretty_(self, printer, cycle: bool) -> None:  # type: ignore[no-untyped-def]
        printer.text(short(self))


def short(number: float, decimals: int = 6) -> str:
    """A number as one would write it: rounded, with no trailing zeros."""
    text = f"{round(float(number), decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def number(value: float) -> str:
    """Six decimals, or six figures of a number that is very small or very large."""
    return short(value) if 0.1 <= abs(value) < 1e16 else f"{value + 0.0:g}"


def listed(names: Iterable[object], joiner: str = "and") -> str:
    """Names as they would be listed in a sentence: A, B and C."""
    *others, last = map(str, names)
    return f"{', '.join(others)} {joiner} {last}" if others else last
