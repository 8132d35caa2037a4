"""What a fitted model can tell you: its size, its rules, and why a row gets its prediction."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

from lessonlib.base.estimator import Estimator
from lessonlib.trees.node import Node
from lessonlib.trees.rules import SHOWN, Rule, Rules, html_table, in_words, more, outline, rules_of
from lessonlib.trees.splits import UNKNOWN
from lessonlib.working import number


class Text(str):
    """Text that a notebook shows as it is, without quotes."""

    __repr__ = str.__str__


@dataclass(repr=False)
class Explanation:
    """How a row goes down the first tree and, if there are many trees or rules, how they vote."""

    path: list[Node]  # if the row is divided, that of its largest part
    steps: list[tuple[str, str]]  # the row's value and the branch taken, at each test on the path
    leaves: list[tuple[Node, float]]  # every leaf reached, and how much of the row reached it
    prediction: Any
    votes: list[tuple[str, Any, Any]] = field(default_factory=list)  # who, for what, how much
    note: str = ""

    def totals(self) -> dict[Any, float]:
        return {a: sum(v for _, b, v in self.votes if a == b) for _, a, _ in self.votes}

    def conclusion(self) -> list[str]:
        leaf, lines = self.path[-1], more(len(self.steps), "tests")
        if self.votes:
            count = ", ".join(f"{label} {total:.2f}" for label, total in self.totals().items())
            lines = [*more(len(self.votes), "votes"), f"Votes: {count}"]
        elif len(self.leaves) == 1:
            lines.append(f"Leaf: {leaf.outcome()}. {leaf.stop_reason}")
        else:
            lines.append(f"The row is divided among {len(self.leaves)} leaves:")
            lines += [f"{share:.1%} reaches {end.outcome()}" for end, share in self.leaves[:SHOWN]]
            lines += more(len(self.leaves), "leaves")
        answer = number(self.prediction) if leaf.counts is None else self.prediction
        return [*lines, *filter(None, [self.note]), f"Prediction: {answer}"]

    def __repr__(self) -> str:
        votes = [f"{who} → {label} ({vote:.2f})" for who, label, vote in self.votes]
        lines = votes or [f"{value}: {branch}" for value, branch in self.steps]
        return "\n".join(lines[:SHOWN] + self.conclusion())

    def _repr_html_(self) -> str:
        if cells := [[who, str(label), f"{vote:.2f}"] for who, label, vote in self.votes[:SHOWN]]:
            return html_table(["Voter", "Votes for", "Confidence"], cells, self.conclusion())
        cells = [[*step, self.path[i].outcome()] for i, step in enumerate(self.steps[:SHOWN], 1)]
        heads = ["In this row", "Branch taken", "Training rows there say"]
        return html_table(heads, cells, self.conclusion())


class Explainable(Estimator):
    """How every family shows itself. C5.0 may have many trees, and a rule set for each."""

    root_: Node
    _rule_sets: Any = ()
    _repr_html_ = None  # in place of scikit-learn's box of settings

    @property
    def _trees(self) -> list[Node]:
        self._check_fitted()
        return getattr(self, "trees_", [self.root_])

    def get_n_leaves(self) -> int:
        """All the leaves, even those that no training row reaches; or all the rules."""
        return len(self.rules()) if self._rule_sets else sum(len(t.leaves()) for t in self._trees)

    def get_depth(self) -> int:
        """The most tests on any path, or in any rule."""
        if self._rule_sets:
            return max((len(c.conditions) for s in self._rule_sets for c in s.clauses), default=0)
        return max(node.depth for root in self._trees for node in root.walk())

    def rules(self) -> Rules:
        """The model as if-then rules: one for each leaf that training rows reach."""
        each = [self._worded([*s.clauses, s.default]) for s in self._rule_sets]
        return Rules(rule for rules in each or map(rules_of, self._trees) for rule in rules)

    def _worded(self, clauses: list[Any]) -> Iterator[Rule]:
        for tests, label, *support in clauses:
            words = in_words(tests) or ("no other rule applies",)
            yield Rule(words, self.root_.classes[label], *support)

    def explain(self, row: Any) -> Explanation:
        """Why a row (a dict, Series, list or one-row table) gets its prediction."""
        X = self._encode(row, one_row=True)
        leaves = [(n, share.item()) for n, _, share in self._visits(self.root_, X) if n.is_leaf]
        leaves.sort(key=lambda leaf: (-leaf[1], leaf[0].depth))
        way = Explanation(leaves[0][0].path(), [], leaves, self._predict(X).tolist()[0])
        for node, child in pairwise(way.path):
            a, label = node.split.attribute, node.split.branch_labels[node.children.index(child)]
            if node.split.branch(X[:, a.index]) == UNKNOWN:
                label = f"every branch, such as {label}" if leaves[1:] else f"{label} (the larger)"
            way.steps.append((f"{a.name} is {a.text(X.item(a.index))}", label))
        if len(self._trees) > 1:
            for i, (c, sure) in enumerate((self.vote_of(voter, X) for voter in self._voters), 1):
                way.votes.append((f"trial {i}", self.root_.classes[c.item()], sure.item()))
        elif self._rule_sets:
            [rules] = self._rule_sets
            matching = self._worded([c for c in rules.clauses if c.covers(X)] or [rules.default])
            way.votes = [(rule.cells()[0], rule.prediction, rule.confidence) for rule in matching]
        costs = "The class of least expected cost is chosen." if getattr(self, "costs", 0) else ""
        way.note = f"{getattr(self, 'boosting_note_', '')} {costs}".strip()
        return way

    def text(self) -> Text:
        """The whole model as an indented outline."""
        return Text("\n".join(self._lines()))

    def _lines(self) -> Iterator[str]:
        for i, root in enumerate(trees := self._trees):
            yield from [f"Trial {i + 1} of {len(trees)}"] if len(trees) > 1 else []
            s = self._rule_sets[i] if self._rule_sets else None
            yield from map(repr, self._worded([*s.clauses, s.default])) if s else outline(root)
        yield from filter(None, [getattr(self, "boosting_note_", "")])

    def draw(self, ax: Any = None, trial: int = 1, **options: Any) -> Any:
        """Draw the tree, or one trial's. For the options, see `lessonlib.views.draw_tree`."""
        from lessonlib.views import draw_tree

        behind, n = " behind the rules" * bool(self._rule_sets), len(self._trees)
        if trial not in range(1, n + 1):
            raise ValueError(f"trial must be from 1 to {n}, not {trial!r}.")
        title = f"Tree {trial} of {n}{behind}" if n > 1 else behind and f"The tree{behind}"
        return draw_tree(self._trees[int(trial) - 1], ax=ax, **{"title": title, **options})

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """A notebook shows a fitted tree's outline."""
        lines = list(islice(self._lines(), SHOWN + 1)) if self.__sklearn_is_fitted__() else []
        if len(lines) > SHOWN:
            lines[SHOWN] = f"… {self.get_n_leaves()} leaves in all: .text() shows every one."
        return {"text/plain": "\n".join([repr(self), *lines])}
