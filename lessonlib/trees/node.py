"""A tree is its root node. The estimators, the questions and the explorers all use this one class.

Nothing here is recursive, because Python's stack would overflow in a tree 1,000 levels deep.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lessonlib.working import number, short

TIE = 1e-10  # scores or shares this close are equal: only rounding tells them apart
Visit = tuple["Node", Any, Any]  # a node, the rows that reach it, and how much of each row does


class Node:
    """A leaf, or a test with a child for each of its branches."""

    parent: Node | None = None
    children: Sequence[Node] = ()
    depth = 0
    split: Any = None  # the test; None at a leaf
    stop_reason: str | None = None  # why it is a leaf
    improvement = 0.0  # what the best test gains here, whether or not it was made
    scored: Any = ()  # the tests that were considered, or a function that finds them again
    impurity = alpha = 0.0  # for CART: its Gini, entropy or variance, and the α that prunes it

    def __init__(self, counts: Any = None, classes: Any = (), weight: float = 0, value: Any = None):
        self.counts, self.classes = counts, classes  # of the training rows; None for regression
        self.weight: float = weight if weight or counts is None else sum(counts)
        self.value = value  # the prediction, where that is not the commonest class

    @property
    def is_leaf(self) -> bool:
        return not self.children

    @property
    def shares(self) -> list[float]:
        """Each class's share of the rows. A node that no row reached answers as its parent does."""
        node = self if self.weight or not self.parent else self.parent
        return [count / node.weight for count in node.counts]

    @property
    def prediction(self) -> Any:
        return self.classes[first_best(self.shares)] if self.value is None else self.value

    @property
    def errors(self) -> float:
        """The training rows that it gets wrong, if it is a leaf."""
        return self.weight - self.counts[self.classes.index(self.prediction)]

    @property
    def candidates(self) -> Sequence[Any]:
        """The tests considered here, the chosen one included."""
        return self.scored(self) if callable(self.scored) else self.scored

    def branch_out(self, split: Any, children: Sequence[Node]) -> None:
        """Give this node a test, and a child for each branch. They may have subtrees already."""
        self.split, self.children, self.stop_reason = split, children, None
        inner = [self]
        for node in inner:
            for child in node.children:
                child.parent, child.depth = node, node.depth + 1
                if child.children:
                    inner.append(child)

    def make_leaf(self, reason: str) -> None:
        self.split, self.children, self.stop_reason = None, (), reason

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.is_leaf]

    def path(self) -> list[Node]:
        """The nodes from the root down to this one."""
        path = [self]
        while path[-1].parent:
            path.append(path[-1].parent)
        return path[::-1]

    def over_leaves(self, measure: Callable[[Node], float]) -> dict[Node, float]:
        """For this node and each below it, the sum of a measure over the leaves of its subtree."""
        sums: dict[Node, float] = {}
        for node in reversed(list(self.walk())):
            sums[node] = sum(sums[c] for c in node.children) if node.children else measure(node)
        return sums

    def route(self, X: Any, rows: Any, weights: Any, sizes: Any = None) -> Iterator[Visit]:
        """Send rows of X down the tree. For `sizes(node)`, see `Split.divide`."""
        waiting = [(self, rows, weights)]
        while waiting:
            node, rows, weights = visit = waiting.pop()
            yield visit
            if node.children:
                parts = node.split.divide(X, rows, weights, sizes and sizes(node))
                pairs = zip(node.children, parts, strict=True)
                waiting += [(child, r, w) for child, (r, w) in pairs if len(r)][::-1]

    def conditions(self) -> Iterator[tuple[Node, list[tuple[Any, int]]]]:
        """Each node, with the (test, branch) pairs above it. Of two cuts, the tighter stays."""
        waiting: list[tuple[Node, dict[Any, Any]]] = [(self, {})]
        while waiting:
            node, above = waiting.pop()
            yield node, list(above.values())
            for branch, child in reversed(list(enumerate(node.children))):
                kind = (node.split.column, branch) if node.split.is_bound else child
                waiting.append((child, above | {kind: (node.split, branch)}))

    def pruned(self, reason_to_prune: Callable[[Node], str | None]) -> Node:
        """A copy of the tree, in which each node that has a reason is a leaf."""
        waiting = [(self, root := self._alone())]
        for node, copy in waiting:
            if node.children and (reason := reason_to_prune(node)):
                copy.make_leaf(reason)
            elif node.children:
                copy.branch_out(node.split, [child._alone() for child in node.children])
                waiting += zip(node.children, copy.children, strict=True)
        return root

    def _alone(self) -> Node:
        copy = Node()
        vars(copy).update(vars(self), parent=None, children=())
        return copy

    def outcome(self) -> str:
        """The prediction, and the rows behind it: 'yes (5 rows, 1 wrong)'."""
        if self.counts is None:
            return f"{number(self.prediction)} ({rows_text(self.weight)})"
        wrong = f", {short(self.errors, 2)} wrong" if round(self.errors, 2) else ""
        return f"{self.prediction} ({rows_text(self.weight)}{wrong})"

    def __repr__(self) -> str:
        inner = f"<node: {self.split} ({rows_text(self.weight)})>"
        return f"<leaf: {self.outcome()}>" if self.is_leaf else inner

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a node as its place in a flat list of its whole tree."""
        nodes = list(self.path()[0].walk())
        return _relinked, ([(vars(n._alone()), len(n.children)) for n in nodes], nodes.index(self))


def _relinked(flat: list[tuple[dict[str, Any], int]], place: int) -> Node:
    nodes, done = [Node() for _ in flat], list[Node]()
    for node, (state, n_children) in zip(reversed(nodes), reversed(flat), strict=True):
        vars(node).update(state, children=[done.pop() for _ in range(n_children)])
        done.append(node)
    if nodes[0].children:
        nodes[0].branch_out(nodes[0].split, nodes[0].children)
    return nodes[place]


def first_best(scores: Any) -> int:
    """The place of the highest score. The first wins a tie."""
    least = max(scores) - TIE
    return next(place for place, score in enumerate(scores) if score >= least)


def rows_text(weight: float) -> str:
    return "1 row" if round(weight, 2) == 1 else f"{short(weight, 2)} rows"
