"""What the questions on distance share: a table, a new case, and the ways to mismeasure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

from lessonlib.distance import difference, euclidean, manhattan
from lessonlib.exercises import mistakes as known
from lessonlib.exercises.question import Question
from lessonlib.exercises.rounding import Keep
from lessonlib.exercises.steps import AnyOf
from lessonlib.exercises.table import Table
from lessonlib.scaling import scale
from lessonlib.working import Worked, short

METRICS = {"euclidean": euclidean, "manhattan": manhattan}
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


def metric_mistakes(metric: str, gaps_of: Callable[..., Sequence[float]]) -> dict[Any, Any]:
    """The ways to go wrong between the differences, which `gaps_of` gives, and the distance."""

    def wrong(gaps: Sequence[float]) -> dict[known.Mistake, Any]:
        total, squares = sum(map(abs, gaps)), sum(gap**2 for gap in gaps)
        if len(gaps) == 1:  # both metrics are then the difference itself
            return {known.NO_ROOT if metric == "euclidean" else known.SQUARED_DIFFERENCES: squares}
        if metric == "manhattan":
            return {
                known.SQUARED_DIFFERENCES: AnyOf([squares, sqrt(squares)]),
                known.COLUMN_LEFT_OUT: AnyOf(total - abs(gap) for gap in gaps if gap),
            }
        return {
            known.NO_ROOT: squares,
            known.NOT_SQUARED_DIFFERENCES: AnyOf([total, sqrt(total)]),
            known.COLUMN_LEFT_OUT: AnyOf(sqrt(max(squares - g**2, 0)) for g in gaps if g),
        }

    return {m: lambda *used, m=m: wrong(gaps_of(*used)).get(m) for m in wrong([])}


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
        self._scaled: dict[tuple[Any, ...], Worked] = {}

    @property
    def who(self) -> str:
        return "the new case" if self.new_name == "new" else self.new_name

    def shown(self) -> Table:
        return self.table.with_row(self.new_name, self.new)

    def scaled(self, column: str, value: float, scaling: str, with_new: bool = False) -> Worked:
        key = column, value, scaling, with_new
        if key not in self._scaled:
            self._scaled[key] = scale(
                value, [*self.table[column], *[self.new[column]] * with_new], scaling
            )
        return self._scaled[key]

    def gaps(self, row: str, scaling: str, with_new: bool = False) -> tuple[Worked, ...]:
        """How far the new case is from a row, attribute by attribute."""
        gaps, values = [], self.table.row(row)
        for column, new in self.new.items():
            pair = [new, values[column]]
            if column in self.table.levels:
                gaps.append(Worked(difference(*map(str, pair)), "({} vs {})".format(*pair)))
                continue
            if scaling != "none":
                pair = [self.scaled(column, value, scaling, with_new) for value in pair]
            working = " − ".join(getattr(value, "working", short(value)) for value in pair)
            gaps.append(Worked(abs(pair[0] - pair[1]), f"|{working}|"))
        return tuple(gaps)

    def gaps_by_hand(self, keep: Keep, row: str, scaling: str) -> tuple[float, ...]:
        """The differences between normalised values that were shortened."""
        gaps, values = (
            dict(zip(self.new, self.gaps(row, scaling), strict=True)),
            self.table.row(row),
        )
        for column in self.new.keys() - self.table.levels.keys() if scaling != "none" else ():
            a, b = (
                keep.quotient(self.scaled(column, x[column], scaling)) for x in (self.new, values)
            )
            gaps[column] = Worked(abs(a - b))
        return tuple(map(keep.factor, gaps.values()))

    def wrong_gaps(self, row: str, scaling: str) -> dict[known.Mistake, Sequence[float]]:
        """The differences that each mistake in scaling or coding gives, where it changes any."""
        right, values = self.gaps(row, scaling), self.table.row(row)
        wrong: dict[known.Mistake, Sequence[float]] = {}
        if scaling != "none":
            wrong[known.NOT_NORMALISED] = self.gaps(row, "none")
            wrong[known.RANGE_INCLUDES_NEW] = self.gaps(row, scaling, with_new=True)
        if scaling == "minmax":
            wrong[known.MAX_FOR_MINMAX] = self.gaps(row, "max")
        codes = self.table.levels
        wrong[known.ORDERED_CODES] = tuple(
            abs(codes[column].index(new) - codes[column].index(values[column]))
            if new in codes.get(column, ())
            else gap
            for (column, new), gap in zip(self.new.items(), right, strict=True)
        )
        return {mistake: gaps for mistake, gaps in wrong.items() if gaps != right}
