"""The working behind one k-NN prediction, laid out as on the lecture's slide."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.working import short

RUNNERS_UP = 7  # rows displayed after the k nearest


@dataclass(repr=False, eq=False)
class NeighbourTable:
    """Every training row, nearest first. Read `table`, `neighbours`, `votes` and `prediction`."""

    names: list[Any]
    attributes: list[str]
    differences: np.ndarray  # from the new case, after scaling
    distances: np.ndarray
    targets: np.ndarray  # places in `classes`, or values in regression
    weights: np.ndarray  # of each of the k nearest
    classes: np.ndarray | None
    prediction: Any

    def __post_init__(self) -> None:
        self.k = len(self.weights)
        self.neighbours, self.votes = self.names[: self.k], {}
        if self.classes is not None:
            totals = np.bincount(self.targets[: self.k], self.weights, len(self.classes))
            self.votes = dict(zip(self.classes.tolist(), totals.tolist(), strict=True))

    @property
    def table(self) -> pd.DataFrame:
        """Each attribute's difference (Δ), the distance, the class or value, and the vote."""
        table = pd.DataFrame(self.differences, self.names, [f"Δ {a}" for a in self.attributes])
        targets = self.targets if self.classes is None else self.classes[self.targets]
        table["distance"], table["class" if self.votes else "value"] = self.distances, targets
        return table.assign(vote=np.pad(self.weights, (0, len(table) - self.k)))

    @property
    def summary(self) -> str:
        """The vote or the mean as a sentence, with any tie that had to be broken."""
        text = f"With k = {self.k}, {self._vote() if self.votes else self._mean()}."
        if self.k < len(self.names) and self.distances[self.k] == self.distances[self.k - 1]:
            text += " Rows tie for the last place, so the earlier training row is taken."
        return text

    def _vote(self) -> str:
        counts = ", ".join(f"{label}: {_number(n)}" for label, n in self.votes.items() if n)
        tied = sum(n >= max(self.votes.values()) * (1 - 1e-9) for n in self.votes.values()) > 1
        why = ", the first declared of the tied classes" if tied else ""
        return f"the votes are {counts}. The prediction is {self.prediction}{why}"

    def _mean(self) -> str:
        kind, terms = "mean", [_number(value) for value in self.targets[: self.k]]
        if (self.weights != 1).any():
            pairs = zip(self.weights, terms, strict=True)
            kind, terms = "weighted mean", [f"{_number(weight)} × {term}" for weight, term in pairs]
        total = " + ".join(terms if len(terms) <= 10 else [*terms[:9], "…", terms[-1]])
        working = f"({total})/{_number(self.weights.sum())} = {_number(self.prediction)}"
        return f"the prediction is the {kind}, {working}"

    def _shown(self) -> tuple[pd.DataFrame, str]:
        table = self.table.head(self.k + RUNNERS_UP)
        shown = table.map(lambda cell: _number(cell) if isinstance(cell, float) else cell)
        shown.iloc[self.k :, -1], hidden = "", len(self.names) - len(shown)
        return shown, self.summary + (f" (Farther rows not shown: {hidden}.)" if hidden else "")

    def __repr__(self) -> str:
        table, footer = self._shown()
        return f"{table.to_string(max_rows=40)}\n{footer}"

    def _repr_html_(self) -> str:
        table, footer = self._shown()
        inside = f"{table.to_html(max_rows=40, max_cols=20, border=0)}<p>{escape(footer)}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{inside}</div>'  # a $ is not maths


def _number(value: float) -> str:
    return f"{value:.3g}" if 0 < abs(value) < 0.001 else short(value, 4)
