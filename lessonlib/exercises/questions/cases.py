"""What the questions on distance share: a table, a new case, and the ways to mismeasure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, product
from math import fsum, sqrt
from typing import Any

from lessonlib.distance import difference, euclidean, manhattan
from lessonlib.exercises import mistakes as known
from lessonlib.exercises.question import Question
from lessonlib.exercises.rounding import Keep
from lessonlib.exercises.steps import AnyOf, Mistakes
from lessonlib.exercises.table import Table
from lessonlib.scaling import origin_and_unit, scale
from lessonlib.working import Worked, short

Range = tuple[float, float]
METRICS = {"euclidean": euclidean, "manhattan": manhattan}
MAX_CODES = 6  # with more categories, some numbering would explain almost any value
POWERS = {"euclidean": 2, "manhattan": 1}
SCALINGS = {
    "none": "Use the raw values.",
    "max": "Normalise each numeric column by dividing by its maximum in the training rows.",
    "minmax": "Normalise each numeric column by min-max, learnt from the training rows.",
    "zscore": "Normalise each numeric column by z-score, learnt from the training rows.",
}
METRIC_HINTS = {
    "euclidean": "Square each difference, add the squares, and take the square root.",
    "manhattan": "Add the absolute differences.",
}


def length(gaps: Sequence[Any], metric: str, explain: bool = False) -> Worked:
    """The distance that these differences amount to. `explain` shows where each came from."""
    spelt_out = [[gap.working for gap in gaps]] if explain else []
    working = " = ".join(
        f"√({'² + '.join(terms)}²)" if metric == "euclidean" else " + ".join(terms)
        for terms in [*spelt_out, [short(abs(gap)) for gap in gaps]]
    )
    return Worked(METRICS[metric](gaps, [0] * len(gaps)), working)


def length_by_hand(keep: Keep, gaps: Sequence[float], metric: str) -> float:
    return sqrt(keep.sum(g**2 for g in gaps)) if metric == "euclidean" else keep.sum(map(abs, gaps))


def _squares(gaps: Sequence[float]) -> float:
    return sum(gap**2 for gap in gaps)


def _sizes(gaps: Sequence[float]) -> float:
    return sum(map(abs, gaps))


def _cancelled(gaps: Sequence[float]) -> AnyOf:
    return AnyOf([sum(gaps), -sum(gaps)] if min(gaps) < 0 < max(gaps) else [])


def _left_out(gaps: Sequence[float]) -> list[list[float]]:
    return [[*gaps[:at], *gaps[at + 1 :]] for at, gap in enumerate(gaps) if gap and gaps[1:]]


# From the signed differences to a wrong length. With one column, the two metrics are the same.
METRIC_MISTAKES: dict[str, Mistakes] = {
    "euclidean": {
        known.NO_ROOT: _squares,
        known.NOT_SQUARED_DIFFERENCES: lambda g: AnyOf([_sizes(g), sqrt(_sizes(g))] * (len(g) > 1)),
        known.SIGNS_CANCEL: _cancelled,
        known.COLUMN_LEFT_OUT: lambda g: AnyOf(sqrt(_squares(rest)) for rest in _left_out(g)),
        known.DOUBLED: lambda g: sqrt(2 * _sizes(g)),
        known.TERMS_AVERAGED: lambda g: sqrt(_squares(g) / len(g)),
    },
    "manhattan": {
        known.SQUARED_DIFFERENCES: lambda g: AnyOf([_squares(g), sqrt(_squares(g))][: len(g)]),
        known.SIGNS_CANCEL: _cancelled,
        known.COLUMN_LEFT_OUT: lambda g: AnyOf(map(_sizes, _left_out(g))),
        known.TERMS_AVERAGED: lambda g: _sizes(g) / len(g),
    },
}
SCALING_MISTAKES = [known.NOT_NORMALISED, known.RANGE_INCLUDES_NEW, known.MAX_FOR_MINMAX]
CODING_MISTAKES = [known.ORDERED_CODES, known.MATCH_REVERSED, known.NUMBERED_CATEGORIES]


@dataclass
class NewCase(Question):
    """The base of questions about a training table, whose target is last, and a new case."""

    table: Table
    new: Any  # a dict, a Series or a table of one row

    def __post_init__(self) -> None:
        self.table = Table.of(self.table)
        self.new_name = "new"
        if hasattr(self.new, "columns"):
            case = Table.of(self.new)
            self.new_name = case.names[0] if case.names[0] not in self.table.names else "new"
            self.new = case.row(case.names[0])
        if absent := [name for name in self.table.attributes if name not in self.new]:
            raise KeyError(f"The new case has no {absent[0]!r}. Add it, or drop that column.")
        self.new = {name: self.new[name] for name in self.table.attributes}
        self.scale_of = cache(self._scale_of)

    @property
    def who(self) -> str:
        return "the new case" if self.new_name == "new" else self.new_name

    def shown(self) -> Table:
        return self.table.with_row(self.new_name, self.new)

    def _scale_of(self, column: str, scaling: str, with_new: bool = False) -> tuple[float, float]:
        """A column's origin and unit."""
        values = [*self.table[column], *[self.new[column]] * with_new]
        mean = fsum(values) / len(values)
        deviation = sqrt(fsum((x - mean) ** 2 for x in values) / len(values))
        return origin_and_unit(scaling, min(values), max(values), mean, deviation)

    def signed_gaps(
        self, row: str, scaling: str, with_new: bool = False, keep: Callable[..., float] = float
    ) -> list[float]:
        """The new case less a row, attribute by attribute. `keep` shortens each scaled value."""
        gaps, values = [], self.table.row(row)
        for column, new in self.new.items():
            if column in self.table.levels:
                gaps.append(float(difference(str(new), values[column], nominal=True)))
            else:
                origin, unit = self.scale_of(column, scaling, with_new)
                gaps.append(keep((new - origin) / unit) - keep((values[column] - origin) / unit))
        return gaps

    def gaps(self, row: str, scaling: str) -> tuple[Worked, ...]:
        """How far the new case is from a row, attribute by attribute, with the working."""

        def working(column: str, *pair: Any) -> str:
            if column in self.table.levels:
                return "({} vs {})".format(*pair)
            if scaling == "none":
                return "|{} − {}|".format(*map(short, pair))
            return "|{} − {}|".format(
                *(scale(x, self.table[column], scaling).working for x in pair)
            )

        values, gaps = self.table.row(row), self.signed_gaps(row, scaling)
        return tuple(
            Worked(abs(gap), working(column, new, values[column]))
            for (column, new), gap in zip(self.new.items(), gaps, strict=True)
        )

    def gap_mistakes(self, row: str, scaling: str, finish: Callable[..., Any]) -> dict[Any, Any]:
        """The mistakes in scaling or coding. `finish` turns wrong differences into the line."""
        right = tuple(map(abs, self.signed_gaps(row, scaling)))

        def results(mistake: known.Mistake) -> AnyOf:
            wrong = (tuple(map(abs, gaps)) for gaps in self.wrong_gaps(mistake, row, scaling))
            return AnyOf(finish(gaps) for gaps in wrong if gaps != right)

        has_nominal = any(column in self.table.levels for column in self.new)
        possible = SCALING_MISTAKES * (scaling != "none") + CODING_MISTAKES * has_nominal
        return {mistake: partial(results, mistake) for mistake in [*possible, known.OTHER_SCALING]}

    def wrong_gaps(self, mistake: known.Mistake, row: str, scaling: str) -> list[list[float]]:
        if mistake not in CODING_MISTAKES:
            scalings = {
                known.NOT_NORMALISED: ["none"],
                known.RANGE_INCLUDES_NEW: [scaling],
                known.MAX_FOR_MINMAX: ["max"] * (scaling == "minmax"),
            }.get(mistake, ["max", "minmax", "zscore"])
            return [self.signed_gaps(row, s, mistake is known.RANGE_INCLUDES_NEW) for s in scalings]
        ways: list[list[float]] = []
        values = self.table.row(row)
        for (column, new), gap in zip(
            self.new.items(), self.signed_gaps(row, scaling), strict=True
        ):
            codes = self.table.levels.get(column, ())
            if mistake is known.ORDERED_CODES and new in codes:
                ways.append([codes.index(new) - codes.index(values[column])])
            elif mistake is known.MATCH_REVERSED and codes:
                ways.append([1 - gap])
            elif mistake is known.NUMBERED_CATEGORIES and 1 < (n := len(codes)) <= MAX_CODES:
                # Codes from 1, in any order: as they are, or over their maximum or their range.
                ways.append(sorted({gap * x / unit for x in range(1, n) for unit in (1, n, n - 1)}))
            else:
                ways.append([gap])
        return list(map(list, islice(product(*ways), 50)))

    def sums(self, row: str, scaling: str) -> tuple[float, ...]:
        """The gaps of somebody who adds the numeric values, where they should subtract them."""
        sums = dict(zip(self.new, self.signed_gaps(row, scaling), strict=True))
        for column in sums.keys() - self.table.levels.keys():
            origin, unit = self.scale_of(column, scaling)
            sums[column] = abs(self.new[column] + self.table.row(row)[column] - 2 * origin) / unit
        return tuple(sums.values())

    def cells_in_column(self, column: str, scaling: str, gaps: Mapping[str, Range]) -> int:
        """The misread cells that would put these rows' differences within these ranges.

        One cell can change the new case's value, or the unit, for every row at once.
        """
        new, places, units = self.new[column], [], []
        for row, (low, high) in gaps.items():
            value = self.table.row(row)[column]
            if column in self.table.levels:
                places += [(0, 0, row)] * (low <= (value == new) <= high)
                continue
            unit = self.scale_of(column, scaling)[1]
            places.append((value - high * unit, value - low * unit, row))
            places.append((value + low * unit, value + high * unit, row))
            if value != new and scaling != "none":
                units.append((low / abs(value - new), high / abs(value - new), row))
        agreeing = (
            len({row for low, high, row in ranges if low <= point <= high})
            for ranges in (places, units)
            for point, _, _ in ranges
        )
        return 1 + len(gaps) - max(agreeing, default=1)
