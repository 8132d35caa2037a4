"""The kinds of step in a question, and how each is read, compared and written."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from lessonlib.exercises.arithmetic import MAX_DEPTH, Unreadable, evaluate, rough_results, shortened
from lessonlib.exercises.cells import QUOTES
from lessonlib.exercises.mistakes import Mistake
from lessonlib.working import listed, short

Names = Mapping[str, Sequence[float]]


class Unsuitable(ValueError):
    """These numbers make a poor question, through a tie for instance."""


class AnyOf(list):
    """The several results of a mistake that can be made in several ways."""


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

    def read(self, text: str, names: Names) -> list[Any]:
        """Each thing that the text may mean. Raises Unreadable if it means nothing."""
        raise NotImplementedError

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

    def roughly(self, given: Any, wanted: Any) -> bool:
        """Whether rounding or cutting off along the way turns wanted's working into `given`."""
        return False

    def wrong_results(self, inputs: Sequence[Any]) -> list[tuple[Mistake, Any]]:
        """What each named mistake would give."""
        results = []
        for mistake, make in self.mistakes.items():
            with suppress(Unsuitable):
                result = make(*inputs)
                ways = result if isinstance(result, AnyOf) else [result]
                results += [(mistake, value) for value in ways if value is not None]
        return results


@dataclass(kw_only=True)
class Number(Step):
    """A number, right if within one unit of its last decimal. With no decimals it is exact."""

    decimals: int = 3

    def form(self) -> str:
        plural = "s" * (self.decimals > 1)
        return f"{self.decimals} decimal{plural}" if self.decimals else "exact"

    def read(self, text: str, names: Names) -> list[Any]:
        return evaluate(_result(text), names)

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

    def roughly(self, given: Any, wanted: Any) -> bool:
        if not (self.decimals and hasattr(wanted, "working") and self.error(given, wanted) < 50):
            return False
        return any(
            self.error(given, ending) < 0.1
            for rough in rough_results(wanted.working, self.decimals)
            for ending in (rough, *(shortened(rough, self.decimals, cut) for cut in (False, True)))
        )


@dataclass(kw_only=True)
class Numbers(Number):
    """A list of numbers, one for each label, in that order."""

    labels: Sequence[str]

    def form(self) -> str:
        return f"{', '.join(self.labels)}; {super().form()}"

    def read(self, text: str, names: Names) -> list[Any]:
        for items in (self.in_order(text), _unbracketed(_result(text)), _unbracketed(text)):
            for separator in (";", r";|,\s", "[;,]", r"[;\s]|,\s", r"[;,\s]"):
                parts = [part for part in re.split(separator, items) if part.strip()]
                if len(parts) == len(self.labels):
                    readings = [Number.read(self, part, names) for part in parts]
                    both = (tuple(reading[end] for reading in readings) for end in (0, -1))
                    return list(dict.fromkeys(both))
        raise Unreadable(
            f"give {len(self.labels)} numbers ({', '.join(self.labels)}), "
            "with a comma and a space, or a semicolon, between them"
        )

    def in_order(self, text: str) -> str:
        """A list such as `3 fail, 8 pass` in the order asked for; "" if it has no such labels."""
        parts = re.split(r";|,(?!\d)|,(?=\d+\s*[^\W\d])", _unbracketed(text))
        found = []
        for label in self.labels:
            word = re.compile(rf"(?<![\w.]){re.escape(label)}(?![\w.])\s*[:=]?", re.I)
            found += [word.sub("", part) for part in parts if word.search(part)][:1]
        labelled = len(found) == len(parts) == len(self.labels)
        return ";".join(found) if labelled and not any(map(str.isdigit, self.labels)) else ""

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

    def read(self, text: str, names: Names) -> list[Any]:
        if text in self.options:
            return [text]
        for spelling, option in [*((o, o) for o in self.options), *self.aliases.items()]:
            if _label(spelling) == _label(text):
                return [option]
        raise Unreadable(f"'{text:.40}' is not one of {', '.join(self.options)}")


@dataclass(kw_only=True)
class Choices(Choice):
    """`count` different options. Their order matters only if `ordered`."""

    count: int
    ordered: bool = False

    def form(self) -> str:
        order = "in order" if self.ordered else "in any order"
        return f"{self.count} of {', '.join(self.options)}, {order}"

    def read(self, text: str, names: Names) -> list[Any]:
        for separator in ("[;,]", r"[;,\s]", r"[;,\s+/_]"):
            parts = [part.strip() for part in re.split(separator, _unbracketed(text))]
            if len(parts := [part for part in parts if part]) == self.count:
                chosen = tuple(Choice.read(self, part, names)[0] for part in parts)
                if len(set(chosen)) == self.count:
                    return [chosen]
        raise Unreadable(f"give {self.count} different names, with commas between them")

    def write(self, value: Any) -> str:
        return ", ".join(value)

    def error(self, given: Any, wanted: Any) -> float:
        arrange = list if self.ordered else sorted
        return super().error(arrange(given), arrange(wanted))

    def share_right(self, given: Any, wanted: Any) -> float:
        return len(set(given) & set(wanted)) / self.count


def _result(text: str) -> str:
    """The last link of a chain such as `48/121 = 0.397`, less any "about" sign or dots."""
    links = [link.strip() for link in re.split("[=≈]", text) if link.strip()]
    return (links[-1] if links else "").lstrip("~").removesuffix("...").rstrip("…;, ")


def _unbracketed(text: str) -> str:
    """A list without the brackets round it or round its rows, and with commas for 'and'."""
    text = text.strip().strip(QUOTES).translate(str.maketrans("[]{}，；", "()(),;"))
    text = re.sub(r"\s(and|&)\s", ", ", text)
    text = re.sub(r"\(([^()]*(?:;|,\s)[^()]*)\)", r"\1", text).strip()
    text = re.sub(r"(?<=\d)\)\s*[,;]\s*\((?=[\d.]+,)", ",", text)
    inside = text[1:-1]
    wrapped = text[:1] + text[-1:] == "()" and inside.find("(") <= inside.find(")")
    return _unbracketed(inside) if wrapped and text.count("(") <= MAX_DEPTH else text


def _label(text: str) -> str:
    text = "".join(text.casefold().split()).strip(QUOTES + ".,;![]()")
    return re.sub(r"(?<=\d),(?=\d)", ".", text.replace("≥", ">="))
