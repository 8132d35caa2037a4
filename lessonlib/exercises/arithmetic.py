"""A pocket calculator for what students type. It parses the text and never executes it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from lessonlib.exercises.notation import PLAIN, Refused, number_of, tokens_of

MAX_DEPTH = 30
MAX_SIZE = 1e30

# For each earlier line: the values that it may have, or why arithmetic cannot use it.
Names = Mapping[str, Sequence[float] | str]


def _log(log: Callable[[float], float]) -> Callable[[float], float]:
    """Let a logarithm take 0, so that the 0 × log2(0) of an absent class counts as 0."""
    return lambda x: -math.inf if x == 0 else log(x)


FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "abs": abs,
    "log2": _log(math.log2),
    "ln": _log(math.log),
    "log10": _log(math.log10),
}


def evaluate(text: str, names: Names | None = None) -> list[float]:
    """What the text comes to: one value, or two if a comma may separate thousands.

    >>> evaluate("1 - (3/4)^2 - 0,25²"), evaluate("15,166"), evaluate("log(8)/log(2)")
    ([0.375], [15.166, 15166.0], [3.0])
    """
    if len(text) < 30 and PLAIN.fullmatch(text.strip()):
        return [float(text)]
    names, values, error = names or {}, [], None
    tokens = tokens_of(text, names)
    ambiguous = any("," in token or len(names.get(token, ())) > 1 for token in tokens)
    for thousands in (False, True) if ambiguous else (False,):
        try:
            values.append(_in_any_base(tokens, names, thousands))
        except Refused as problem:
            error = error or problem
    if error and not values:
        raise error
    return list(dict.fromkeys(values))


def _in_any_base(tokens: list[str], names: Names, thousands: bool) -> float:
    """A bare `log` will do where its base makes no difference."""
    if "log" not in tokens:
        return _Calculator(tokens, names, thousands).result()
    first, second = (
        _Calculator([base if t == "log" else t for t in tokens], names, thousands).result()
        for base in ("log2", "log10")
    )
    if not math.isclose(first, second, abs_tol=1e-12):
        raise Refused("'log' has no base: say log2, ln or log10")
    return first


class _Calculator:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(self, tokens: list[str], names: Names, thousands: bool):
        self.left = ["", *reversed(tokens)]  # the next token is last; "" marks the end
        self.names, self.thousands, self.depth = names, thousands, 0

    def result(self) -> float:
        try:
            value = self.sum()
        except ZeroDivisionError:
            raise Refused("it divides by zero") from None
        except OverflowError:
            raise Refused("the result is too large") from None
        if self.left[-1] in (",", ";"):
            raise Refused("give one number here, not a list")
        if self.left[-1].isalpha() and len(self.left) == 2:
            raise Refused(f"give the number alone, without '{self.left[-1]}'")
        if self.left[-1]:
            raise Refused(f"'{self.left[-1]}' was not expected there; put any note after a #")
        if not math.isfinite(value):
            raise Refused("the result is not a finite number")
        if abs(value) > MAX_SIZE:
            raise Refused("the result is too large")
        return value

    def take(self, *tokens: str) -> str:
        return self.left.pop() if self.left[-1] in tokens else ""

    def sum(self) -> float:
        value = self.product()
        while sign := self.take("+", "-"):
            value += self.product() * (1 if sign == "+" else -1)
        return value

    def product(self) -> float:
        value = self.signed()
        while True:
            ahead = self.left[-1]
            if self.take("/"):
                value /= self.signed()
            elif self.take("*") or ahead == "(" or ahead in FUNCTIONS or ahead in self.names:
                factor = self.signed()
                value = value * factor if value and factor else 0.0
            else:
                return value

    def signed(self) -> float:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refused(f"it is nested more than {MAX_DEPTH} deep")
        sign = self.take("+", "-")
        value = self.signed() if sign else self.power()
        self.depth -= 1
        return -value if sign == "-" else value

    def power(self) -> float:
        base = self.atom() / (100 if self.take("%") else 1)
        return self.apply(math.pow, base, self.signed()) if self.take("^") else base

    def atom(self) -> float:
        token = self.left[-1]
        if not token:
            raise Refused("it stops where a number should come")
        self.left.pop()
        if token in ("(", "|"):
            value = self.sum()
            if not self.take(")" if token == "(" else "|"):
                raise Refused("a bracket is not closed, or holds more than one number")
            return value if token == "(" else abs(value)
        if token == "frac" and self.left[-1] == "(":
            top = self.atom()
            if self.left[-1] != "(":
                raise Refused("put braces round both parts of a \\frac")
            return top / self.atom()
        if token in FUNCTIONS:
            return self.apply(FUNCTIONS[token], self.argument(token))
        if re.match(r"\.?\d", token):
            return number_of(token, self.thousands)
        if token in self.names:
            if isinstance(known := self.names[token], str):
                raise Refused(f"'{token}' {known}")
            return known[-1 if self.thousands else 0]
        if token[0].isalpha() and self.left[-1] in ("(", "."):
            raise Refused(
                f"'{token}' is code, and this is hand work: "
                f"use numbers, + - * / ^ and {', '.join(FUNCTIONS)}"
            )
        raise Refused(f"'{token}' is neither a number nor an earlier line's name")

    def argument(self, function: str) -> float:
        """Without brackets, log2 1/3 is the logarithm of a share, and √16/4 is 4/4."""
        if self.left[-1] == "(":
            return self.atom()
        value = self.signed()
        if self.left[-1] != "/" or self.left[-2] in FUNCTIONS:
            return value
        bottom = float(self.left[-2]) if self.left[-2].isdecimal() else math.nan
        if function == "sqrt" and value > bottom:
            return value
        if function == "sqrt" or not (value % 1 == 0 and value <= bottom):
            raise Refused(f"put brackets round what {function} applies to")
        self.take("/")
        return value / self.signed()

    @staticmethod
    def apply(function: Callable[..., float], *arguments: float) -> float:
        try:
            return function(*arguments)
        except ValueError:
            raise Refused("it takes a root, power or logarithm that does not exist") from None
