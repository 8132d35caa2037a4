"""A column of text cells as numbers, dates or labels. Nothing ambiguous is guessed."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any
from unicodedata import normalize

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
_PLAIN = re.compile(r"\n(?:(?:-?[0-9]++(?:[.,][0-9]++)?(?:e-[0-9]{2})?|nan)\n)*+")  # one to a line
_WITH_UNIT = re.compile(
    r"([-+]?)([$£€¥]?) ?([-+]?[\d.,'’ ]*\d)"
    r"( ?[%$£€¥]| ?°[CF]?| [^\W\d]\S{0,5}|[kcm]?[gml])?"
)
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{2,4}(,?[ T]\d\d?:.*)?")
_GENOTYPE = re.compile(r"(([a-z])\2)+")  # AA, Aa and aa differ in case alone, and are three things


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

    def __init__(self, name: str, cells: Sequence[str | float], lines: Sequence[int]) -> None:
        self.name, self.lines = name, lines
        self.codes, self.values = pd.factorize(np.fromiter(cells, object, len(cells)))
        self.texts = list(map(str, self.values.tolist()))
        # What a workbook stores as a number has no decimal mark to be in doubt about.
        self.stored = self.values != np.array(self.texts, object)
        self.known = np.array([text not in MISSING for text in self.texts])
        self.unit, self.is_dates = "", False
        self.readings = self._readings()

    def _readings(self) -> dict[str, np.ndarray]:
        """The numbers under each decimal mark that fits best. Empty if the column is text."""
        written = np.where(self.stored, "0", self.values)
        texts = np.where(self.known, written, "nan").tolist()
        joined = "\n" + "\n".join(texts) + "\n"
        if re.search(r"\n0\d+\n", joined):  # codes such as 007 are names, not amounts
            return {}
        marks = [mark for mark in ".," if mark in joined]
        clear = not marks or len(marks) == 1 and re.search(r"[.,](?!\d{3}\n)|\n0[.,]", joined)
        if clear and _PLAIN.fullmatch(joined) and joined.count("\n") == len(texts) + 1:
            numbers = np.array(joined.replace(",", ".").split(), dtype=float)  # the usual case
            return dict.fromkeys(marks or ".,", numbers)
        dated = np.array([bool(_DATE.fullmatch(text)) for text in texts])
        if 2 * dated[self.codes].sum() > self.known[self.codes].sum():
            self.is_dates = True
            return {}
        texts = [normalize("NFKC", text).replace("−", "-") for text in written]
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
        numbers = self.readings.get(decimal or ".", next(iter(self.readings.values())))
        self._refuse(
            self.known & ~np.isfinite(numbers),
            "is not a number like the rest of its column. Correct it or leave it empty (delete a"
            f" line of units or notes), or pass nominal=[{self.name!r}] if these are labels",
        )
        if decimal is None and len(self.readings) == 2:
            self._refuse(
                self.known & (numbers != self.readings[","]),
                "could have a decimal mark or a thousands mark. Pass decimal='.' or decimal=','",
            )
        numbers = np.where(self.stored, self.values, numbers).astype(float)
        whole = self.known.all() and (numbers % 1 == 0).all() and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64 if whole else float)[self.codes]

    def dates(self) -> Any:
        texts = pd.Series(self.texts).where(self.known)
        fix = f"Write dates as 2024-01-31, or pass nominal=[{self.name!r}]"
        first, second, year = texts.str.extract(r"^(\d\d?)\D(\d\d?)\D(\d+)").astype(float).T.values
        day_first = (first > 12).any()
        if day_first == (second > 12).any():
            self._refuse(abs(first - second) > 0, f"could be day or month first. {fix}")
        if day_first:
            self._refuse(self.known & ~(year > 99), f"could be year first. {fix}")
        # pandas would take GMT+1 for an hour behind GMT, and 31-Jan-70 for 2070.
        texts = texts.str.replace("(GMT|UTC)(?=[-+])", "", regex=True)
        texts = texts.str.replace(r"(?<=[A-Za-z]\W)(69|[7-9]\d)$", r"19\1", regex=True)
        dates = pd.to_datetime(texts, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
        unread = dates.isna() | ~texts.str.match(_DATE, na=False)
        self._refuse(self.known & unread, f"is not a date that can be read. {fix}")
        return dates.dt.tz_localize(None).to_numpy()[self.codes]

    def labels(self, as_written: bool, notes: list[str]) -> pd.Categorical:
        """Unless they are kept as written, Leeds, LEEDS and leeds all become the commonest."""
        texts = [normalize("NFC", text) for text in self.texts]
        if as_written:
            self.known = np.array([text != "" for text in texts])
        if {text.lower() for text in compress(texts, self.known)} <= {"true", "false"}:
            texts = [text.lower() for text in texts]
        usual: dict[str, str] = {}
        commonest_first = np.argsort(-np.bincount(self.codes), kind="stable")
        for code in () if as_written else commonest_first[self.known[commonest_first]]:
            key = " ".join(normalize("NFKC", texts[code]).casefold().rstrip(".").split())
            if usual.setdefault(key, texts[code]) != texts[code] and not _GENOTYPE.fullmatch(key):
                notes.append(f"In {self.name!r}, read {texts[code]!r:.60} as {usual[key]!r:.60}.")
                texts[code] = usual[key]
        return pd.Categorical(np.where(self.known, np.array(texts, object), np.nan))[self.codes]

    def could_hold(self, text: str) -> bool:
        """Whether some text is a number or a date like these cells, or one of their labels."""
        if self.readings:
            return any(np.isfinite(read_number(text.strip(self.unit + " "), p)) for p in ".,")
        return text in self.texts or bool(_DATE.fullmatch(text)) and self.is_dates

    def _refuse(self, wrong: Any, problem: str) -> None:
        rows = np.flatnonzero(np.asarray(wrong)[self.codes])
        if len(rows):
            text = self.texts[self.codes[rows[0]]]
            where = f"Line {self.lines[rows[0]]}, column {self.name!r}"
            raise ValueError(f"{where}: {text!r:.60} {problem}.")
