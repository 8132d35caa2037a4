"""A tree in words: its outline, its rules, and the way that one row goes down it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from lessonlib.trees.grower_parts.node import Node, rows_text
from lessonlib.trees.grower_parts.splits import UNKNOWN, Cut, Split, number
from lessonlib.trees.grower_parts.tree import Tree

SHOWN = 60
"""How many lines of a long outline, path or list of rules a notebook shows."""


def branches(root: Node) -> Iterator[tuple[Split, int, str, Node]]:
    """Each branch from the top down: its split, number and label, and the node it leads to."""

    def below(node: Node) -> list[tuple[Split, int, str, Node]]:
        if not (split := node.split):
            return []
        pairs = enumerate(zip(split.branch_labels, node.children, strict=True))
        return [(split, branch, label, child) for branch, (label, child) in pairs][::-1]

    waiting = below(root)
    while waiting:
        branch = waiting.pop()
        yield branch
        waiting += below(branch[-1])


def paths(root: Node) -> Iterator[tuple[Iterable[tuple[Split, int, str]], Node]]:
    """Each node below the root, with the branches to it. Of two cuts, the tighter stays."""
    above: list[dict[Any, tuple[Split, int, str]]] = [{}]  # those in force at each depth
    for split, branch, label, node in branches(root):
        is_bound = isinstance(split, Cut) and split.threshold < np.inf
        kind = (split.column, branch) if is_bound else node.index
        above[node.depth :] = [above[node.depth - 1] | {kind: (split, branch, label)}]
        yield above[-1].values(), node


def outline(root: Node) -> Iterator[str]:
    """A line for each branch, indented by its depth."""
    if root.is_leaf:
        yield f"always {root.outcome()}"
    for _, _, label, node in branches(root):
        indent = "│  " * (node.depth - 1) if node.depth <= 30 else f"[depth {node.depth}] "
        yield indent + label + (f" → {node.outcome()}" if node.is_leaf else "")


class Text(str):
    """Text that a notebook shows as it is, without quotes."""

    def __repr__(self) -> str:
        return str(self)


class Rule(NamedTuple):
    """If all the conditions hold, predict this."""

    conditions: tuple[str, ...]
    prediction: Any
    weight: float  # of the training rows that it covers
    confidence: float | None  # None for regression

    def cells(self) -> list[str]:
        if self.confidence is None:
            then, confidence = number(self.prediction), []
        else:
            then, confidence = str(self.prediction), [f"{self.confidence:.0%}"]
        several = len(self.conditions) > 1
        parts = [f"({c})" if several and c.endswith(" or missing") else c for c in self.conditions]
        return [" and ".join(parts) or "true", then, rows_text(self.weight), *confidence]

    def __repr__(self) -> str:
        conditions, then, *support = self.cells()
        return f"if {conditions} then {then} ({', '.join(support)})"


class Rules(list[Rule]):
    """A list of rules that prints one to a line. A notebook shows the first 60."""

    def __str__(self) -> str:
        return "\n".join(map(repr, self))

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self[:SHOWN]), *more(len(self), "rules")])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        cells = [rule.cells() for rule in self[:SHOWN]]
        heads = ["If", "Then", "Covers", "Confidence"][: max(map(len, cells), default=4)]
        return html_table(heads, cells, more(len(self), "rules"))


def rules_of(tree: Tree) -> Rules:
    """A rule for each leaf that training rows reach."""

    def rule(leaf: Node, conditions: Iterable[str]) -> Rule:
        share = None if (correct := leaf.n_correct) is None else correct / leaf.weight
        return Rule(tuple(conditions), leaf.prediction, leaf.weight, share)

    rules = Rules([rule(tree.root, [])] if tree.root.is_leaf else [])
    for conditions, node in paths(tree.root):
        if node.is_leaf and node.weight:
            rules.append(rule(node, (label for _, _, label in conditions)))
    return rules


@dataclass(repr=False)
class Explanation:
    """How one row goes down a tree. If the row is divided, `path` is its largest part's."""

    path: list[Node]
    steps: list[tuple[str, str]]  # the row's value and the branch taken, at each test on the path
    leaves: list[tuple[Node, float]]  # every leaf reached, and how much of the row reached it
    prediction: Any
    note: str = ""

    def conclusion(self) -> list[str]:
        leaf = self.path[-1]
        if len(self.leaves) == 1:
            lines = [f"Leaf: {leaf.outcome()}. {leaf.stop_reason}"]
        else:
            lines = [f"The row is divided among {len(self.leaves)} leaves:"]
            lines += [f"{share:.1%} reaches {end.outcome()}" for end, share in self.leaves[:SHOWN]]
            lines += more(len(self.leaves), "leaves")
        answer = number(self.prediction) if leaf.counts is None else self.prediction
        return [*lines, *filter(None, [self.note]), f"Prediction: {answer}"]

    def __repr__(self) -> str:
        steps = [f"{value}: {branch}" for value, branch in self.steps[:SHOWN]]
        return "\n".join([*steps, *more(len(self.steps), "tests"), *self.conclusion()])

    def _repr_html_(self) -> str:
        cells = [
            [*step, node.outcome()]
            for step, node in islice(zip(self.steps, self.path[1:], strict=True), SHOWN)
        ]
        heads = ["In this row", "Branch taken", "Training rows there say"]
        return html_table(heads, cells, more(len(self.steps), "tests") + self.conclusion())


def explain_row(tree: Tree, row: np.ndarray, prediction: Any) -> Explanation:
    """Follow an encoded row down a tree."""
    if indices := tree.path(row):
        path = [Node(tree, index, depth) for depth, index in enumerate(indices)]
        leaves = [(path[-1], 1.0)]
    else:
        leaves = [
            (Node(tree, index, depth), share)
            for depth, ((_, weights, nodes), at_leaf) in enumerate(tree.visits(row[np.newaxis]))
            for index, share in zip(nodes[at_leaf].tolist(), weights[at_leaf].tolist(), strict=True)
        ]
        leaves.sort(key=lambda leaf: -leaf[1])
        path = [leaves[0][0]]
        while parent := path[-1].parent:
            path.append(parent)
        path.reverse()
    steps = []
    for node, child in pairwise(path):
        if split := node.split:
            value = row.item(split.attribute.index)
            label = split.branch_labels[child.index - tree.first_child.item(node.index)]
            if tree.choices.branch_of(node.index, value) == UNKNOWN:
                label = (
                    f"every branch, including {label}" if tree.blends else f"{label} (the larger)"
                )
            steps.append((f"{split.column} is {split.attribute.text(value)}", label))
    return Explanation(path, steps, leaves, prediction)


def more(total: int, things: str) -> list[str]:
    return [f"… and {total - SHOWN} more {things}"] if total > SHOWN else []


def html_table(heads: Sequence[str], cells: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    """A table with lines of text below it. MathJax is told to leave any $ alone."""

    def line(tag: str, texts: Sequence[str]) -> str:
        inside = "".join(f'<{tag} style="text-align:left">{escape(t)}</{tag}>' for t in texts)
        return f"<tr>{inside}</tr>"

    body = "".join(line("td", texts) for texts in cells)
    table = f"<table><thead>{line('th', heads)}</thead><tbody>{body}</tbody></table>"
    below = f"<p>{'<br>'.join(map(escape, notes))}</p>" if notes else ""
    return f'<div class="tex2jax_ignore mathjax_ignore">{table if cells else ""}{below}</div>'
