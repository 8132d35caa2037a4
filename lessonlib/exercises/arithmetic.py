"""A pocket calculator for what students type. It parses the text and never executes it."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

MAX_DEPTH = 30


class Unreadable(ValueError):
    """An answer that cannot be read. The message tells the student what to change."""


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
SYMBOLS = str.maketrans("−–—‐‑×·⋅∗÷⁄∕[]{}", "-----****///()()")
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
UNIT = re.compile(r"(?<=[\d)])\s*((bit|row|error|unit|year|card|block|point|mark)s?|[kcm]m|k?g)$")
TOKEN = re.compile(
    r"(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:e[-+]?\d+)?|(?:log_?(?:2|10)|sqrt|ln|x)(?![^\W\d])|\w+|\*\*|\S"
)


def evaluate(text: str, names: Mapping[str, Sequence[float]] | None = None) -> list[float]:
    """What the text comes to: one value, or two if a comma may separate thousands.

    >>> evaluate("1 - (3/4)^2 - 0,25²"), evaluate("15,166")
    ([0.375], [15.166, 15166.0])
    """
    tokens = _tokens(text)
    names, values, error = names or {}, [], None
    ambiguous = any("," in token or len(names.get(token, ())) > 1 for token in tokens)
    for thousands in (False, True) if ambiguous else (False,):
        try:
            values.append(_Calculator(tokens, names, thousands).result())
        except Unreadable as problem:
            error = error or problem
    if error and not values:
        raise error
    return list(dict.fromkeys(values))


def rough_results(working: str, decimals: int) -> list[float]:
    """What some working comes to if its quotients, its terms or both are rounded or cut off.

    >>> sorted({round(value, 4) for value in rough_results("1/3 + 1/3 + 2/3", 2)})
    [1.32, 1.33]
    """
    ways = [partial(shortened, decimals=decimals, cut=cut) for cut in (False, True)]
    plans: list[Any] = [plan for way in ways for plan in [(way, float), (float, way), (way, way)]]
    results = []
    for link in working.split(" = "):
        with suppress(Unreadable):  # it is in words
            tokens = _tokens(link)
            results += [_Calculator(tokens, {}, False, *plan).result() for plan in plans]
    return results


def shortened(number: float, decimals: int, cut: bool) -> float:
    """A number cut off, or rounded with halves going up, as people do it."""
    units = round(abs(number) * 10**decimals, 6) + (0 if cut else 0.5)
    return math.copysign(units // 1 / 10**decimals, number)


def _tokens(text: str) -> list[str]:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0].translate(SUPERSCRIPTS)})", text)
    if re.search(r"\d\s*[¼-¾⅐-⅞]", text):
        raise Unreadable("write a mixed number with a plus, as in 1 + 1/2")
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text).translate(SYMBOLS).lower().strip(" \t\"'“”‘’`")
    text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}( \d{3})+(?!\d)", lambda n: n[0].replace(" ", ""), text)
    text = re.sub(r"^,(?=\d)", ".", text.strip("$£€ "))
    spelling = {"**": "^", "x": "*", "√": "sqrt", "log_2": "log2", "log_10": "log10"}
    return [spelling.get(token, token) for token in TOKEN.findall(UNIT.sub("", text))]


def _number(token: str, thousands: bool) -> float:
    if token.isdecimal():
        return float(token)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token):
        return float(token.replace(",", "" if thousands else "."))
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", token):
        return float(token.replace(",", ""))
    if re.fullmatch(r"[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})", token):
        token = token.replace(".", "")
    try:
        return float(token.rstrip(".").replace(",", "."))
    except ValueError:
        raise Unreadable(f"'{token}' is not one number") from None


class _Calculator:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(
        self,
        tokens: list[str],
        names: Mapping[str, Sequence[float]],
        thousands: bool,
        quotient: Callable[[float], float] = float,
        term: Callable[[float], float] = float,
    ):
        self.quotient, self.term = quotient, term
        self.left = ["", *reversed(tokens)]  # the next token is last; "" marks the end
        self.names, self.thousands, self.depth = names, thousands, 0

    def result(self) -> float:
        try:
            value = self.sum()
        except ZeroDivisionError:
            raise Unreadable("it divides by zero") from None
        except OverflowError:
            raise Unreadable("the result is too large") from None
        if self.left[-1] in (",", ";"):
            raise Unreadable("give one number here, not a list")
        if self.left[-1].isalpha() and len(self.left) == 2:
            raise Unreadable(f"give the number alone, without '{self.left[-1]}'")
        if self.left[-1]:
            raise Unreadable(f"'{self.left[-1]}' was not expected there")
        if not math.isfinite(value):
            raise Unreadable("the result is not a finite number")
        return value

    def take(self, *tokens: str) -> str:
        return self.left.pop() if self.left[-1] in tokens else ""

    def sum(self) -> float:
        value = self.product()
        while sign := self.take("+", "-"):
            value = self.term(value) + self.term(self.product()) * (1 if sign == "+" else -1)
        return value

    def product(self) -> float:
        value = self.signed()
        while True:
            if self.take("/"):
                value = self.quotient(value / self.signed())
            elif self.take("*") or self.left[-1] in ("(", "log", *FUNCTIONS):
                factor = self.signed()
                value = value * factor if value and factor else 0.0
            else:
                return value

    def signed(self) -> float:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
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
            raise Unreadable("it stops where a number should come")
        self.left.pop()
        if token in ("(", "|"):
            value = self.sum()
            if not self.take(")" if token == "(" else "|"):
                raise Unreadable("a bracket is not closed, or holds more than one number")
            return value if token == "(" else abs(value)
        if token in FUNCTIONS:
            argument = self.atom() if self.left[-1] == "(" else self.signed()
            return self.apply(FUNCTIONS[token], argument)
        if token == "log":
            raise Unreadable("'log' has no base: say log2, ln or log10")
        if re.match(r"\.?\d", token):
            return _number(token, self.thousands)
        if token in self.names:
            return self.names[token][-1 if self.thousands else 0]
        if token[0].isalpha() and self.left[-1] in ("(", "."):
            raise Unreadable(
                f"'{token}' is code, and this is hand work: "
                f"use numbers, + - * / ^ and {', '.join(FUNCTIONS)}"
            )
        raise Unreadable(f"'{token}' is neither a number nor a readable earlier line's name")

    @staticmethod
    def apply(function: Callable[..., float], *arguments: float) -> float:
        try:
            return function(*arguments)
        except ValueError:
            raise Unreadable("it takes a root, power or logarithm that does not exist") from None
