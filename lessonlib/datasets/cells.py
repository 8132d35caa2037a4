"""A column of text cells as numbers, dates or labels. Nothing ambiguous is guessed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
MISSING_NUMBER = {"-", "–", "—", ".", "na", "none", "missing", "unknown"}
_NUMBER = {
    point: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}([{group} '’]\d{{3}})+|\d+)([{point}]\d*)?|[{point}]\d+)"
        r"([eE][-+]?\d{1,3})?"
    )
    for point, group in (".,", ",.")
}
_COMMA_NUMBERS = re.compile(r"\n(?:(?:-?[0-9]+(?:,[0-9]+)?|nan)\n)*+")  # one to a line
_WITH_UNIT = re.compile(
    r"([-+]?)([$£€¥]?) ?([-+]?[\d.,'’ ]*\d)"
    r"( ?[%$£€¥]| ?°[CF]?| [^\W\d]\S{0,5}|[kcm]?[gml])?"
)
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{2,4}([ T]\d\d?:.*)?")
_DAYS = ["%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y"]


def read_number(text: str, point: str) -> float:
    """A number as people write it, with this decimal mark, or NaN.

    >>> read_number("1.234,5", ","), read_number("(12)", "."), read_number("1,5", ".")
    (1234.5, -12.0, nan)
    """
    if text[-1:] == "-" or text[:1] + text[-1:] == "()":  # as accountants write a negative
        text = "-" + text.removeprefix("(")[:-1]
    if not _NUMBER[point].fullmatch(text):
        return np.nan
    return float(re.sub(rf"[^-+\deE{point}]", "", text).replace(",", "."))


class Cells:
    """One column. The work is done once for each distinct text."""

    def __init__(self, name: str, cells: Sequence[str], lines: Sequence[int]) -> None:
        self.name, self.lines = name, lines
        self.codes, distinct = pd.factorize(np.array(cells, dtype=object))
        self.texts: list[str] = distinct.tolist()
        self.known = np.array([text not in MISSING for text in self.texts])
        self.unit = ""
        self.readings = self._readings()

    def _readings(self) -> dict[str, np.ndarray]:
        """The numbers under each decimal mark that fits best. Empty if the column is text."""
        texts = [text if text not in MISSING else "nan" for text in self.texts]
        joined = "\n" + "\n".join(texts) + "\n"
        if re.search(r"\n0\d+\n", joined):  # codes such as 007 are names, not amounts
            return {}
        try:  # the usual case: plain numbers, which a decimal comma could not explain
            numbers = np.array(texts, dtype=float)
            if "_" not in joined and re.search(r"\.(?!\d{3}\n)|\n0\.", joined):
                return {".": numbers}
            if re.fullmatch(r"[-\d\nna]*", joined):
                return {".": numbers, ",": numbers}
        except ValueError:
            one_each = joined.count("\n") == len(texts) + 1
            if one_each and _COMMA_NUMBERS.fullmatch(joined) and re.search(r",(?!\d{3}\n)", joined):
                return {",": np.array([text.replace(",", ".") for text in texts], dtype=float)}
            if self.is_dates:
                return {}
        texts = [unicodedata.normalize("NFKC", text).replace("−", "-") for text in self.texts]
        known = self.known & [text.lower() not in MISSING_NUMBER for text in texts]
        parts = [_WITH_UNIT.fullmatch(text) if len(text) < 40 else None for text in texts]
        units = {(part[2] + (part[4] or "")).strip() for part in parts if part}
        if len(units) == 1:  # a unit is dropped only if every number has the same one
            texts = [part[1] + part[3] if part else t for part, t in zip(parts, texts, strict=True)]
        readings = {point: np.array([read_number(t, point) for t in texts]) for point in ".,"}
        counts = {point: np.isfinite(numbers).sum() for point, numbers in readings.items()}
        numeric = np.isfinite(readings["."]) | np.isfinite(readings[","]) | list(map(bool, parts))
        if 2 * numeric[self.codes].sum() <= known[self.codes].sum():
            return {}
        self.known, self.unit = known, units.pop() if len(units) == 1 else ""
        return {point: readings[point] for point in ".," if counts[point] == max(counts.values())}

    def numbers(self, decimal: str | None) -> np.ndarray:
        """`decimal` is the mark to use where either would fit."""
        numbers, other = self.readings.get(decimal or "."), self.readings.get(",")
        if len(self.readings) == 1:
            [numbers] = self.readings.values()
        assert numbers is not None
        self._refuse(
            self.known & ~np.isfinite(numbers),
            "is not a number like the rest of its column. Correct it or leave it empty (delete a"
            f" line of units or notes), or pass nominal=[{self.name!r}] if these are labels",
        )
        if decimal is None and other is not None:
            self._refuse(
                self.known & (numbers != other),
                "could have a decimal mark or a thousands mark. Pass decimal='.' or decimal=','",
            )
        whole = self.known.all() and (numbers % 1 == 0).all() and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64 if whole else float)[self.codes]

    @cached_property
    def is_dates(self) -> bool:
        dated = np.array([bool(_DATE.fullmatch(text)) for text in self.texts])
        return 2 * dated[self.codes].sum() > self.known[self.codes].sum()

    def dates(self) -> Any:
        texts = pd.Series(self.texts).where(self.known)
        days = texts.str.replace(r"[-/.]", " ", regex=True)
        tries = [pd.to_datetime(days, format=form, errors="coerce") for form in _DAYS]
        tries.append(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True))
        tries = [dates.dt.tz_localize(None) for dates in tries]
        best = max(tries, key=pd.Series.count)
        fix = f"Write dates as 2024-01-31, or pass nominal=[{self.name!r}]"
        self._refuse(self.known & best.isna(), f"is not a date that can be read. {fix}")
        for other in tries:
            if other.count() == best.count():
                self._refuse(self.known & (other != best), f"could be day or month first. {fix}")
        return best.to_numpy()[self.codes]

    def labels(self, as_written: bool) -> pd.Categorical:
        texts = [unicodedata.normalize("NFC", text) for text in self.texts]
        known = np.array([text != "" for text in texts]) if as_written else self.known
        if {text.lower() for text in np.array(texts, dtype=object)[known]} <= {"true", "false"}:
            texts = [text.lower() for text in texts]
        spellings: dict[str, str] = {}
        commonest_first = np.argsort(-np.bincount(self.codes), kind="stable")
        for code in () if as_written else commonest_first[known[commonest_first]]:
            key = unicodedata.normalize("NFKC", texts[code]).casefold().rstrip(".")
            if (usual := spellings.setdefault(" ".join(key.split()), texts[code])) != texts[code]:
                self._refuse(
                    np.arange(len(texts)) == code,
                    f"is nearly the same as {usual!r:.60}. Spell them alike, or pass"
                    f" nominal=[{self.name!r}] to keep them apart",
                )
        self.known = known
        return pd.Categorical(pd.Series(texts).where(known))[self.codes]

    def _refuse(self, wrong: Any, problem: str) -> None:
        rows = np.flatnonzero(np.asarray(wrong)[self.codes])
        if len(rows):
            text = self.texts[self.codes[rows[0]]]
            where = f"Line {self.lines[rows[0]]}, column {self.name!r}"
            raise ValueError(f"{where}: {text!r:.60} {problem}.")
