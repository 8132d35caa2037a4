"""How a C5.0-style model predicts and shows itself, when it may be many trees or sets of rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from lessonlib.trees.c50_parts.boosting import Voter, tally
from lessonlib.trees.c50_parts.rule_sets import RuleSet
from lessonlib.trees.grower_parts.estimator import TreeClassifier
from lessonlib.trees.grower_parts.explain import (
    SHOWN,
    Explanation,
    Rules,
    html_table,
    more,
    outline,
)
from lessonlib.trees.grower_parts.tree import Tree


class Committee(TreeClassifier):
    """`trees_` holds a tree for each voter. `root_` is that of the first."""

    trees_: list[Tree]
    boosting_note_: str  # why there are fewer trees than trials, if there are
    _voters: list[Voter]
    _class_weights: np.ndarray  # what costs made each class weigh in training
    _has_costs: bool

    @property
    def _is_one_tree(self) -> bool:
        self._check_fitted()
        return len(self._voters) == 1 and not isinstance(self._voters[0], RuleSet)

    def _outputs(self, matrix: np.ndarray) -> np.ndarray:
        if self._is_one_tree:
            return self.tree_.predict(matrix)
        return tally(self._voters, matrix) / self._class_weights

    def get_n_leaves(self) -> int:
        """The leaves of all the trees. For rule sets, all the rules, the defaults included."""
        self._check_fitted()
        if isinstance(self._voters[0], RuleSet):
            return len(self.rules())
        return sum(len(tree.leaves()) for tree in self.trees_)

    def get_depth(self) -> int:
        """The most tests on any path, or in any rule."""
        self._check_fitted()
        if sets := [voter for voter in self._voters if isinstance(voter, RuleSet)]:
            return max((len(c.conditions) for voter in sets for c in voter.clauses), default=0)
        return max(tree.depth() for tree in self.trees_)

    def rules(self) -> Rules:
        """The rules of each tree or rule set in turn."""
        if self._is_one_tree:
            return super().rules()
        return Rules(rule for voter in self._voters for rule in voter.rules())

    def explain(self, row: Any) -> Explanation:
        """A lone tree's path; otherwise the votes of the trees, or of the rules that match."""
        explanation, values = super().explain(row), self._encode_row(row)
        costs = "The class of least expected cost is chosen." if self._has_costs else ""
        explanation.note = f"{self.boosting_note_} {costs}".strip()
        if self._is_one_tree:
            return explanation
        first, labels = self._voters[0], self.class_order_.tolist()
        if len(self._voters) == 1 and isinstance(first, RuleSet):
            rules = first.rules_for(values)
            votes = [(r.cells()[0], r.prediction, r.confidence or 0.0) for r in rules]
        else:
            cast = (voter.vote(values[np.newaxis]) for voter in self._voters)
            votes = [(f"trial {i}", labels[c[0]], float(v[0])) for i, (c, v) in enumerate(cast, 1)]
        return Ballot(**vars(explanation), votes=votes)

    def draw(self, ax: Any = None, trial: int = 1, **options: Any) -> Any:
        """Draw one trial's tree, counting from 1. For a rule set, draw the tree behind it."""
        from lessonlib.views import draw_tree

        self._check_fitted()
        if not isinstance(trial, Integral) or not 1 <= trial <= len(self.trees_):
            raise ValueError(f"trial must be from 1 to {len(self.trees_)}, not {trial!r}.")
        if self._is_one_tree:
            return super().draw(ax, **options)
        title = f"Tree {trial} of {len(self.trees_)}" if len(self.trees_) > 1 else "The tree"
        title += " behind the rules" * isinstance(self._voters[0], RuleSet)
        figure = draw_tree(self.trees_[trial - 1].root, ax=ax, **options)
        if ax is None:  # the tree fills its figure, so add a strip for the title
            ax, height = figure.axes[0], figure.get_figheight()
            figure.set_figheight(height + 0.35)
            ax.set_position((0, 0, 1, height / (height + 0.35)))
        ax.set_title(title, fontsize="medium")
        return figure

    def _lines(self) -> Iterator[str]:
        for trial, (voter, tree) in enumerate(zip(self._voters, self.trees_, strict=True), 1):
            if len(self._voters) > 1:
                yield f"Trial {trial} of {len(self._voters)}"
            yield from (
                map(repr, voter.rules()) if isinstance(voter, RuleSet) else outline(tree.root)
            )
        yield from filter(None, [self.boosting_note_])


@dataclass(repr=False)
class Ballot(Explanation):
    """A vote among trees or rules. `path` is still the row's way down the first tree."""

    votes: list[tuple[str, object, float]] = field(default_factory=list)  # who, for what, how much

    def totals(self) -> dict[object, float]:
        totals: dict[object, float] = {}
        for _, label, vote in self.votes:
            totals[label] = totals.get(label, 0) + vote
        return totals

    def conclusion(self) -> list[str]:
        count = ", ".join(f"{label} {total:.2f}" for label, total in self.totals().items())
        ending = [f"Votes: {count}", *filter(None, [self.note]), f"Prediction: {self.prediction}"]
        return more(len(self.votes), "votes") + ending

    def __repr__(self) -> str:
        lines = [f"{who} → {label} ({vote:.2f})" for who, label, vote in self.votes[:SHOWN]]
        return "\n".join(lines + self.conclusion())

    def _repr_html_(self) -> str:
        cells = [[who, str(label), f"{vote:.2f}"] for who, label, vote in self.votes[:SHOWN]]
        return html_table(["Voter", "Votes for", "Confidence"], cells, self.conclusion())
