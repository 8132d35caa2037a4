"""A tree in words: its outline and its rules, and how a notebook shows them."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from lessonlib.trees.node import Node, rows_text
from lessonlib.working import number

SHOWN = 60  # how many lines of a long outline, path or list of rules a notebook shows


def outline(root: Node) -> Iterator[str]:
    """A line for each branch, indented by its depth."""
    labels: dict[Node, str] = {}
    for node in root.walk():
        if node.split:
            labels.update(zip(node.children, node.split.branch_labels, strict=True))
        if node is not root:
            indent = "│  " * (node.depth - 1) if node.depth <= 30 else f"[depth {node.depth}] "
            yield indent + labels.pop(node) + (f" → {node.outcome()}" if node.is_leaf else "")
        elif node.is_leaf:
            yield f"always {root.outcome()}"


class Rule(NamedTuple):
    """If all the conditions hold, predict this."""

    conditions: tuple[str, ...]
    prediction: Any
    weight: float  # of the training rows that it covers
    confidence: float | None  # None for regression

    def cells(self) -> list[str]:
        several = len(self.conditions) > 1
        parts = [f"({c})" if several and c.endswith(" or missing") else c for c in self.conditions]
        test, rows = " and ".join(parts) or "true", rows_text(self.weight)
        if self.confidence is None:
            return [test, number(self.prediction), rows]
        return [test, str(self.prediction), rows, f"{self.confidence:.0%}"]

    def __repr__(self) -> str:
        conditions, then, *support = self.cells()
        return f"if {conditions} then {then} ({', '.join(support)})"


class Rules(list[Rule]):
    """A list of rules that prints one to a line. A notebook shows the first 60."""

    def __str__(self) -> str:
        return "\n".join(map(repr, self))

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self[:SHOWN]), *more(len(self), "rules")])

    def _repr_html_(self) -> str:
        cells = [rule.cells() for rule in self[:SHOWN]]
        heads = ["If", "Then", "Covers", "Confidence"][: max(map(len, cells), default=4)]
        return html_table(heads, cells, more(len(self), "rules"))


def rules_of(root: Node) -> Iterator[Rule]:
    """A rule for each leaf that training rows reach."""
    for leaf, conditions in root.conditions():
        if leaf.is_leaf and leaf.weight:
            share = None if leaf.counts is None else float(leaf.weight - leaf.errors) / leaf.weight
            yield Rule(in_words(conditions), leaf.prediction, leaf.weight, share)


def in_words(conditions: Iterable[tuple[Any, int]]) -> tuple[str, ...]:
    return tuple(split.branch_labels[branch] for split, branch in conditions)


def more(total: int, things: str) -> list[str]:
    return [f"… and {total - SHOWN} more {things}"] if total > SHOWN else []


def html_table(heads: Sequence[str], cells: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    """A table with lines of text below it. MathJax is told to leave any $ alone."""

    def line(texts: Sequence[str], tag: str = "td") -> str:
        inside = "".join(f'<{tag} style="text-align:left">{escape(t)}</{tag}>' for t in texts)
        return f"<tr>{inside}</tr>"

    table = f"<table><thead>{line(heads, 'th')}</thead><tbody>{''.join(map(line, cells))}</tbody>"
    below = f"<p>{'<br>'.join(map(escape, notes))}</p>" if notes else ""
    inside = f"{table}</table>{below}" if cells else below
    return f'<div class="tex2jax_ignore mathjax_ignore">{inside}</div>'
