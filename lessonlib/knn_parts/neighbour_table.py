"""The working behind one k-NN prediction, laid out as on the lecture's slide."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.knn import tally, winner
from lessonlib.working import short

RUNNERS_UP = 7  # rows displayed after the k nearest


@dataclass(repr=False, eq=False)
class NeighbourTable:
    """Every training row, nearest first. Read `table`, `neighbours`, `votes` and `prediction`."""

    names: Sequence[Any]
    attributes: list[str]
    differences: np.ndarray  # from the new case, after scaling
    distances: np.ndarray
    targets: np.ndarray  # places in `classes`, or values in regression
    say: np.ndarray  # the weight of each of the k nearest
    classes: np.ndarray | None
    prediction: Any

    @property
    def neighbours(self) -> list[Any]:
        """The k nearest rows, by their labels in the training table."""
        return list(self.names[: len(self.say)])

    @property
    def votes(self) -> dict[Any, float]:
        """Each class's total, in declared order. Regression has none."""
        if self.classes is None:
            return {}
        totals = tally(self.targets[None, : len(self.say)], self.say, len(self.classes))[0]
        return dict(zip(self.classes.tolist(), totals.tolist(), strict=True))

    @property
    def table(self) -> pd.DataFrame:
        """Each attribute's difference (Δ), the distance, the class or value, and the vote."""
        table = pd.DataFrame(self.differences, self.names, [f"Δ {a}" for a in self.attributes])
        table["distance"] = self.distances
        if self.classes is None:
            table["value"] = self.targets
        else:
            table["class"] = self.classes[self.targets]
        table["vote"] = np.pad(self.say, (0, len(table) - len(self.say)))
        return table

    @property
    def summary(self) -> str:
        """The vote or the mean as a sentence, with any tie that had to be broken."""
        k = len(self.say)
        text = self._mean() if self.classes is None else self._vote()
        if k < len(self.names) and self.distances[k] == self.distances[k - 1]:
            text += " Rows tie for the last place, so the earlier training row is taken."
        return f"With k = {k}, {text}"

    def _vote(self) -> str:
        votes = {label: total for label, total in self.votes.items() if total}
        counts = ", ".join(f"{label}: {_number(total)}" for label, total in votes.items())
        totals = np.array([list(votes.values())])
        tied = winner(totals)[0] != len(votes) - 1 - winner(totals[:, ::-1])[0]
        why = ", the first declared of the tied classes" if tied else ""
        return f"the votes are {counts}. The prediction is {self.prediction}{why}."

    def _mean(self) -> str:
        plain = (self.say == 1).all()
        terms = [
            _number(value) if plain else f"{_number(say)} × {_number(value)}"
            for say, value in zip(self.say, self.targets, strict=False)
        ]
        total = " + ".join(terms if len(terms) <= 10 else [*terms[:9], "…", terms[-1]])
        return (
            f"the prediction is the {'' if plain else 'weighted '}mean,"
            f" ({total})/{_number(self.say.sum())} = {_number(self.prediction)}."
        )

    def _shown(self) -> pd.DataFrame:
        table = self.table.head(len(self.say) + RUNNERS_UP)
        shown = table.map(lambda cell: _number(cell) if isinstance(cell, float) else cell)
        shown.iloc[len(self.say) :, -1] = ""
        return shown

    def _footer(self) -> str:
        hidden = len(self.names) - len(self.say) - RUNNERS_UP
        return self.summary + (f" (Farther rows not shown: {hidden}.)" if hidden > 0 else "")

    def __repr__(self) -> str:
        return f"{self._shown().to_string(max_rows=40)}\n{self._footer()}"

    def _repr_html_(self) -> str:
        table = self._shown().to_html(max_rows=40, max_cols=20, border=0)
        classes = "tex2jax_ignore mathjax_ignore"  # a $ in a label is not mathematics
        return f'<div class="{classes}">{table}<p>{escape(self._footer())}</p></div>'


def _number(value: float) -> str:
    return f"{value:.3g}" if 0 < abs(value) < 0.001 else short(value, 4)
