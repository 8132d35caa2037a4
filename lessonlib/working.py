"""A number that remembers how it was worked out, and the ways of writing working down."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Self


class Worked(float):
    """An ordinary float with the arithmetic behind it, which a notebook shows.

    >>> half = Worked(0.5, "4/8")
    >>> half + 1, half.working
    (1.5, '4/8')
    """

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
    """A number as one would write it: rounded, with no trailing zeros.

    >>> short(2 / 3), short(8.0), short(120000.00016, 4), short(-1e-17)
    ('0.666667', '8', '120000.0002', '0')
    """
    text = f"{round(float(number), decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def listed(names: Iterable[object], joiner: str = "and") -> str:
    """Names as they would be listed in a sentence.

    >>> listed(["John"]), listed(["John", "Tom", "Rachel"]), listed("ABC", "or")
    ('John', 'John, Tom and Rachel', 'A, B or C')
    """
    *others, last = map(str, names)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def mean_of(values: Sequence[float]) -> Worked:
    """The mean, with its sum written out.

    >>> mean_of([1, 2, 6]).working
    '(1 + 2 + 6)/3'
    """
    return Worked(sum(values) / len(values), f"({' + '.join(map(short, values))})/{len(values)}")
