"""The kinds of step in a question, and how each is read, compared and written."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from lessonlib.exercises.forms import Form
from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.rounding import habits, shortened
from lessonlib.working import listed, short


class Unsuitable(ValueError):
    """These numbers make a poor question, through a tie for instance."""


class AnyOf(list):
    """The several results of a mistake that can be made in several ways."""


def items(value: Any) -> tuple[Any, ...]:
    """A list's items, or a single value as a list of one."""
    return value if isinstance(value, tuple) else (value,)


@dataclass
class Step:
    """One line of an answer.

    `solve` is called with the values of the earlier steps named in `uses`: the true values to
    make the key, and the student's own to carry an error forward. Each function in `mistakes` is
    called likewise, and returns the wrong result, or None where that mistake cannot be made.
    """

    name: str
    asks: str
    solve: Callable[..., Any]
    _: KW_ONLY
    uses: Sequence[str] = ()
    hint: str = ""
    mistakes: Mapping[Mistake, Callable[..., Any]] = field(default_factory=dict)

    def form(self) -> str:
        """What an answer must look like."""
        raise NotImplementedError

    def as_form(self) -> Form:
        """The step as the reader takes it, with nothing that solves it."""
        form: dict[str, Any] = {"name": self.name, "asks": self.asks, "wanted": self.form()}
        for key, plain in ("labels", list), ("options", list), ("aliases", dict), ("count", int):
            if hasattr(self, key):
                form[key] = plain(getattr(self, key))
        return form

    def write(self, value: Any) -> str:
        """A value as a careful student would type it."""
        return str(value)

    def error(self, given: Any, wanted: Any) -> float:
        """How far apart two values are. Below 1, they count as the same."""
        return 0 if given == wanted else math.inf

    def share_right(self, given: Any, wanted: Any) -> float:
        """How much of a wrong answer is right, from 0 to 1."""
        return 0

    def too_coarse(self, given: Any, wanted: Any) -> bool:
        return False

    def roughly(self, given: Any, wanted: Any, inputs: Sequence[Any]) -> bool:
        """Whether rounding or cutting off along the way gives `given` in place of `wanted`."""
        return False

    def wrong_results(
        self, inputs: Sequence[Any], only: Callable[[Mistake], bool] = bool
    ) -> list[tuple[Mistake, Any]]:
        """What each named mistake would give."""
        results = []
        for mistake, make in self.mistakes.items():
            with suppress(Unsuitable):
                result = make(*inputs) if only(mistake) else None
                ways = result if isinstance(result, AnyOf) else [result]
                results += [(mistake, value) for value in ways if value is not None]
        return results


@dataclass(kw_only=True)
class Number(Step):
    """A number, right if within one unit of its last decimal. With no decimals it is exact.

    `by_hand` is `solve` for somebody who shortens numbers as they go. It first takes a `Keep`.
    """

    decimals: int = 3
    by_hand: Callable[..., Any] | None = None

    def form(self) -> str:
        plural = "s" * (self.decimals > 1)
        return f"{self.decimals} decimal{plural}" if self.decimals else "exact"

    def write(self, value: Any) -> str:
        text = short(value, self.decimals or 6)
        return f"{value:.{self.decimals}f}" if self.decimals and "." in text else text

    def error(self, given: Any, wanted: Any) -> float:
        # Rounding keeps the last bit of a float from deciding a mark.
        return round(abs(given - wanted) * 10 ** (self.decimals or 6), 6)

    def too_coarse(self, given: Any, wanted: Any) -> bool:
        return any(
            math.isclose(given, shortened(wanted, decimals, cut))
            for decimals in range(self.decimals)
            for cut in (False, True)
            if 10**-decimals <= abs(wanted)
        )

    def roughly(self, given: Any, wanted: Any, inputs: Sequence[Any]) -> bool:
        if not (self.by_hand and self.decimals and self.error(given, wanted) < 50):
            return False
        results = (self.by_hand(keep, *inputs) for keep in habits(self.decimals))
        return any(
            all(map(self._ends_as, items(given), items(rough), items(wanted)))
            for result in results
            for rough in (result if isinstance(result, AnyOf) else [result])
        )

    def _ends_as(self, given: float, rough: float, exact: float) -> bool:
        endings = rough, *(shortened(rough, self.decimals, cut) for cut in (False, True))
        near = min(Number.error(self, given, ending) for ending in endings) < 0.1
        return near or Number.error(self, given, exact) < 1


@dataclass(kw_only=True)
class Numbers(Number):
    """A list of numbers, one for each label, in that order."""

    labels: Sequence[str]

    def form(self) -> str:
        return f"{', '.join(self.labels)}; {super().form()}"

    def write(self, value: Any) -> str:
        return ", ".join(Number.write(self, number) for number in value)

    def errors(self, given: Any, wanted: Any) -> list[float]:
        return [Number.error(self, *pair) for pair in zip(given, wanted, strict=True)]

    def error(self, given: Any, wanted: Any) -> float:
        return max(self.errors(given, wanted))

    def share_right(self, given: Any, wanted: Any) -> float:
        """The share of right numbers. One count that is out by one is half right."""
        right = sum(error < 1 for error in self.errors(given, wanted))
        out_by = sum(abs(a - b) for a, b in zip(given, wanted, strict=True))
        return (right + 0.5 * (self.decimals == 0 and out_by == 1)) / len(wanted)

    def too_coarse(self, given: Any, wanted: Any) -> bool:
        pairs = zip(given, wanted, strict=True)
        return all(Number.error(self, *p) < 1 or Number.too_coarse(self, *p) for p in pairs)


@dataclass(kw_only=True)
class Choice(Step):
    """One of the options. `aliases` maps other ways to write an option to that option."""

    options: Sequence[str]
    aliases: Mapping[str, str] = field(default_factory=dict)

    def form(self) -> str:
        return listed(self.options, "or")


@dataclass(kw_only=True)
class Choices(Choice):
    """`count` different options. Their order matters only if `ordered`."""

    count: int
    ordered: bool = False

    def form(self) -> str:
        order = "in order" if self.ordered else "in any order"
        return f"{self.count} of {', '.join(self.options)}, {order}"

    def write(self, value: Any) -> str:
        return ", ".join(value)

    def error(self, given: Any, wanted: Any) -> float:
        arrange = list if self.ordered else sorted
        return super().error(arrange(given), arrange(wanted))

    def share_right(self, given: Any, wanted: Any) -> float:
        return len(set(given) & set(wanted)) / self.count
