"""The kinds of step in a question, and how each is compared and written."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any

from lessonlib.exercises.forms import Form
from lessonlib.exercises.mistakes import Mistake
from lessonlib.exercises.rounding import shortened, ways_to_shorten
from lessonlib.working import listed, short

Mistakes = Mapping[Mistake, Callable[..., Any]]
Results = Iterable[tuple[Mistake, Any]]  # mistakes, each with a result that it gives
NO_RESULT = (ValueError, ArithmeticError, LookupError)  # no rows, say, or a negative under a root


class Unsuitable(ValueError):
    """These numbers make a poor question, through a tie for instance."""


class AnyOf(list):
    """The several results of a mistake that can be made in several ways."""


def items(value: Any) -> tuple[Any, ...]:
    """A list's items, or a single value as a list of one."""
    return value if isinstance(value, tuple) else (value,)


def applied(mistakes: Mistakes, subject: Callable[..., Any]) -> dict[Mistake, Callable[..., Any]]:
    """Mistakes for a step, each made on whatever `subject` gives for that step's inputs."""
    return {mistake: partial(_apply, make, subject) for mistake, make in mistakes.items()}


def _apply(make: Callable[[Any], Any], subject: Callable[..., Any], *inputs: Any) -> Any:
    return make(subject(*inputs))


@dataclass
class Step:
    """One line of an answer.

    `solve` is called with the values of the earlier steps named in `uses`: the true values to
    make the key, and the student's own to carry an error forward. Each function in `mistakes` is
    called likewise, and returns the wrong result, or None where that mistake cannot be made.
    `rare` is called likewise, and yields more mistakes with their results. Those are tried only
    once the marks are settled, on lines that still have no name.
    `reads` says that the values are read from the table, as they are if the step uses no other.
    """

    name: str
    asks: str
    solve: Callable[..., Any]
    _: KW_ONLY
    uses: Sequence[str] = ()
    reads: bool = False
    hint: str = ""
    mistakes: Mistakes = field(default_factory=dict)
    rare: Callable[..., Results] = field(default=lambda *_: ())

    def __post_init__(self) -> None:
        self.reads = self.reads or not self.uses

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

    def roughly(self, given: Any, wanted: Any, inputs: Sequence[Any]) -> bool:
        """Whether rounding or cutting off along the way gives `given` in place of `wanted`."""
        return False

    def wrong_results(
        self, inputs: Sequence[Any], only: Callable[[Mistake], bool] = bool
    ) -> list[tuple[Mistake, Any]]:
        """What each named mistake would give."""
        results = []
        for mistake, make in self.mistakes.items():
            try:
                result = make(*inputs) if only(mistake) else None
            except NO_RESULT:
                continue
            if isinstance(result, AnyOf):
                results += [(mistake, value) for value in result if value is not None]
            elif result is not None:
                results.append((mistake, result))
        return results


@dataclass(kw_only=True)
class Number(Step):
    """A number, right if within one unit of its last decimal. With no decimals it is exact.

    `bounds` are its lowest and highest possible values. `by_hand` is `solve` for somebody who
    shortens numbers along the way, and takes a `Keep` before the other arguments.
    """

    decimals: int = 3
    bounds: tuple[float, float] = (-math.inf, math.inf)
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

    def differ(self, given: float, wanted: float) -> bool:
        """Whether two single numbers count as different."""
        return not Number.error(self, given, wanted) < 1

    def outside(self, given: Any) -> str:
        """The possible values in words, if the given one is not among them."""
        low, high = self.bounds
        if not any(self.differ(x, min(max(x, low), high)) for x in items(given)):
            return ""
        if high == math.inf:
            return f"{short(low, 3)} or more"
        return f"from {short(low, 3)} to {short(high, 3)}"

    def too_coarse(self, typed: str, given: Any, wanted: Any) -> bool:
        """Whether it is the wanted value, shortened to the decimals that were typed."""
        result = re.split("[=≈]", typed)[-1]
        if not self.decimals or re.search(r"\d\s*[-+*/^×]|\(\d+[^ d]|√", result):
            return False
        typed_places = {
            len(digits) + 2 * ("%" in result) for digits in re.findall(r"\d+(?:[.,](\d+))?", result)
        }
        places = [n for n in typed_places if n < self.decimals]
        return all(
            not self.differ(a, b)
            or any(
                math.isclose(a, shortened(b, n, cut))
                for n in places
                for cut in (False, True)
                if 10**-n <= abs(b)
            )
            for a, b in zip(items(given), items(wanted), strict=True)
        )

    def roughly(self, given: Any, wanted: Any, inputs: Sequence[Any]) -> bool:
        if not (self.by_hand and self.decimals and self.error(given, wanted) < 50):
            return False
        for keep in ways_to_shorten(self.decimals):
            with suppress(*NO_RESULT):
                result = self.by_hand(keep, *inputs)
                if isinstance(result, AnyOf):  # several methods, which may also be mixed
                    result = min(max(given, min(result)), max(result))
                if all(map(self._ends_as, items(given), items(result), items(wanted))):
                    return True
        return False

    def _ends_as(self, given: float, rough: float, exact: float) -> bool:
        if (is_exact := not self.differ(given, exact)) or self.differ(given, rough):
            return is_exact
        endings = rough, *(shortened(rough, self.decimals, cut) for cut in (False, True))
        return any(Number.error(self, given, ending) < 0.1 for ending in endings)


@dataclass(kw_only=True)
class Numbers(Number):
    """A list of numbers, one for each label, in that order."""

    labels: Sequence[str]

    def form(self) -> str:
        return f"{', '.join(self.labels)}; {super().form()}"

    def write(self, value: Any) -> str:
        return ", ".join(Number.write(self, number) for number in value)

    def error(self, given: Any, wanted: Any) -> float:
        furthest = max(abs(a - b) for a, b in zip(given, wanted, strict=True))
        return super().error(furthest, 0)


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
