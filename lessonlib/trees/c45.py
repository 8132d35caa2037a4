"""C4.5 (Quinlan, 1993), to the letter of Weka's J48.

Splitting: the best gain ratio, with a branch for each nominal value and a cut for a number.
Stopping: when no test gains anything and has two branches of `min_samples_leaf` rows.
Pruning: by pessimistic estimates of the errors, which need no held-out rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2, sqrt
from statistics import NormalDist, fmean
from typing import Any

import numpy as np

from lessonlib import impurity
from lessonlib.base.columns import Attribute
from lessonlib.base.estimator import Classifier
from lessonlib.trees.grow import Candidate, Data, Sample, Selection, Tree, grow, stacked
from lessonlib.trees.node import Node
from lessonlib.trees.splits import Cut, Groups, Split, midpoint, multiway

TOLERANCE = 1e-6  # J48 takes closer numbers to be equal,
LEAST_GAP = 1e-5  # and never cuts between closer values
MARGIN = 0.1 + TOLERANCE  # in pruning, the smaller tree wins unless it is worse by more than this
TOO_LOW, NO_GAIN = "; gain below average", "No test gains any information."
NO_TEST = "No test qualifies: each has too few rows or too many values, or gains too little."
RAISED = "Pruning raised it, and may have given it more rows. Before that: "

# A test, the class counts in its branches and, if it was the best of many, the bits to name it.
Proposal = tuple[Split, np.ndarray, float]


@dataclass(repr=False, eq=False, kw_only=True)
class C45(Classifier, Tree):
    """A tree grown by gain ratio. A row with a missing value goes down every branch, in fractions.

    A lower `confidence` prunes more. In J48 it is -C, `min_samples_leaf` is -M, `prune=False` is
    -U and `subtree_raising=False` is -S. `min_improvement` is the least information gain.
    """

    prune: bool = True
    confidence: float = 0.25
    subtree_raising: bool = True
    min_samples_leaf: int = 2
    _nested = ()

    def _build(self, data: Data) -> Node:
        root = grow(data.sample(), GainRatioSearch(data, self.min_samples_leaf).best_split, self)
        collapse(root)
        if self.prune:
            prune(root, data.sample(), self.confidence, self.subtree_raising)
        return root


class GainRatioSearch:
    """C4.5 takes the best gain ratio, among the tests whose gain is at least the average.

    A lopsided split has almost no split information, so a tiny gain could give it a large ratio.
    """

    needs_average, most_values = True, 0.3  # a column with more for each row is not in the average

    def __init__(self, data: Data, min_leaf: int) -> None:
        self.min_leaf, self.multiway = min_leaf, multiway(data.attributes)
        numeric = [a.index for a in data.attributes if a.is_numeric]
        self.values = {j: np.unique(data.X[:, j], return_index=True) for j in numeric}
        many = self.most_values * len(data.y) - TOLERANCE
        modest = [attribute for attribute in data.attributes if len(attribute.categories) < many]
        self.averaged = {attribute.name for attribute in modest or data.attributes}

    def best_split(self, sample: Sample) -> Selection:
        if sample.node.weight < 2 * self.min_leaf - TOLERANCE:
            return Selection(None)
        scored = self.scored(sample)
        gains = [gain for split, gain, _ in scored if split.column in self.averaged]
        least = (fmean(gains) if gains else np.nan) - 0.001 if self.needs_average else -1
        candidates = []
        for split, gain, bits in scored:
            note = f"gain {round(gain, 4):g}, split information {round(bits, 4):g}"
            candidates.append(Candidate(split, gain / bits, note + TOO_LOW * (gain < least)))
        ratios = [gain / bits * (gain >= least) for _, gain, bits in scored]
        if place := first_clear_best([0.0, *ratios]):
            split, gain, _ = scored[place - 1]
            return Selection(split, gain, candidates)
        return Selection(None, 0.0, candidates, NO_GAIN if gains else NO_TEST)

    def scored(self, sample: Sample) -> list[tuple[Split, float, float]]:
        """Each column's best test, if it has one here, with its gain and split information."""
        proposals, weight = list[Proposal](), sample.node.weight
        for attribute in sample.data.attributes:
            values, table = sample.count_by(sample.data.X[:, attribute.index])
            if len(values) > 1 and attribute.is_numeric:
                proposals += self.best_cut(attribute, values, table, weight)
            elif len(values) > 1:
                proposals += self.nominal_tests(attribute, values, table)
        if not proposals:
            return []
        splits, tables, charges = zip(*proposals, strict=True)
        sizes = impurity.branch_sizes(counts := stacked(tables))
        # Only the known rows gain anything, and the missing ones count as one more branch.
        known = sizes.sum(axis=1)
        gains = (impurity.information_gain(counts) * known - charges) / weight
        bits = impurity.entropy(np.column_stack([sizes, np.maximum(weight - known, 0)]))
        # Two branches must be large enough, and a test that was searched for must pay its charge.
        searched = np.array([isinstance(split, Cut) for split in splits]) | (np.array(charges) > 0)
        allowed = (sizes > self.min_leaf - TOLERANCE).sum(axis=1) >= 2
        best: dict[str, tuple[Split, float, float]] = {}
        for i in (allowed & (~searched | (gains >= TOLERANCE))).nonzero()[0].tolist():
            test = splits[i], gains.item(i), max(bits.item(i), TOLERANCE)
            rival = best.setdefault(splits[i].column, test)
            best[splits[i].column] = max(test, rival, key=lambda test: test[1] / test[2])
        return list(best.values())

    def nominal_tests(self, attribute: Attribute, values: Any, table: Any) -> Iterator[Proposal]:
        yield self.multiway[attribute.index], table, 0

    def best_cut(self, a: Attribute, values: Any, table: Any, weight: float) -> Iterator[Proposal]:
        """The cut that gains most, if any leaves enough rows on each side."""
        below = table.cumsum(axis=0)
        n_below = below.sum(axis=1)
        least = max(min(0.1 * n_below[-1] / table.shape[1], 25), self.min_leaf) - TOLERANCE
        enough = np.minimum(n_below, n_below[-1] - n_below)[:-1] > least
        if len(cuts := (enough & (values[:-1] + LEAST_GAP < values[1:])).nonzero()[0]):
            tables = np.array([below[cuts], below[-1] - below[cuts]]).swapaxes(0, 1)
            gains = impurity.information_gain(tables) * n_below[-1] / weight
            best = first_clear_best(gains.tolist())
            middle = midpoint(*values[cuts[best] : cuts[best] + 2].tolist())
            yield Cut(a, (self.threshold(a, middle),)), tables[best].copy(), log2(len(cuts))

    def threshold(self, attribute: Attribute, middle: float) -> float:
        """The largest value in the whole table that is not above the midpoint."""
        values, first_row = self.values[attribute.index]
        place = int(values.searchsorted(middle + TOLERANCE, "right")) - 1
        if place and values[place] - values[place - 1] <= TOLERANCE:
            # Of values too close to tell apart, J48 keeps the first it meets, with its equals.
            met = sorted(range(max(place - 200, 0), place + 1), key=first_row.item)
            place = met[first_clear_best(values[met].tolist())]
        return values.item(values.searchsorted(values[place] + TOLERANCE, "right") - 1)


def first_clear_best(scores: Sequence[float]) -> int:
    """The place of the highest score, when a later one must win by more than the tolerance."""
    best, to_beat = 0, -np.inf
    for place, score in enumerate(scores):
        if score > to_beat:
            best, to_beat = place, score + TOLERANCE
    return best


def pessimistic_errors(n: float, errors: float, confidence: float = 0.25) -> float:
    """n times the highest error rate that shows so few errors with probability `confidence`."""
    if not (n >= 0 and errors >= 0 and 0 < confidence <= 0.5):
        raise ValueError("Give counts of 0 or more, and a confidence above 0 and at most 0.5.")
    if n < TOLERANCE:
        return 0.0
    if errors < 1:  # exact for no errors, and a straight line from there to one
        none = n * (1 - confidence ** (1 / n))
        return none + errors * (pessimistic_errors(n, 1, confidence) - none)
    if errors + 0.5 >= n:
        return float(max(n, errors))
    f, z = (errors + 0.5) / n, NormalDist().inv_cdf(1 - confidence)
    return n * (f + z**2 / (2 * n) + z * sqrt(f * (1 - f) / n + z**2 / (4 * n**2))) / (1 + z**2 / n)


def collapse(root: Node) -> None:
    """Remove the subtrees that correct no training error."""
    errors = root.over_leaves(lambda leaf: leaf.errors)
    for node in root.walk():
        if node.children and errors[node] >= node.errors - 0.001:
            node.make_leaf("Splitting it would correct no training error.")


def prune(root: Node, everyone: Sample, confidence: float, raising: bool = True) -> None:
    """From the bottom up, replace each subtree by a leaf or by its heaviest branch, if no worse."""

    def estimate(counts: np.ndarray) -> float:
        return pessimistic_errors(n := sum(counts.tolist()), n - max(counts.tolist()), confidence)

    def if_raised(branch: Node, others: list[Sample], here: Sample) -> float:
        """The errors of a branch, if it took its siblings' rows as well as its own."""
        if divides_rows:  # the fractions change too, so every row must go down again
            return sum(estimate(s.node.counts) for n, s in here.sent_down(branch) if n.is_leaf)
        added = [(n, part.node.counts) for n, part in joined(others).sent_down(branch) if n.is_leaf]
        return errors[branch] + sum(estimate(n.counts + more) - errors[n] for n, more in added)

    errors: dict[Node, float] = {}  # of each subtree that is done
    samples = {node: part for node, part in everyone.sent_down(root) if node.is_leaf}
    waiting = list(root.walk())
    divides_rows = np.isnan(everyone.data.X).any() or any(type(n.split) is Groups for n in waiting)
    while waiting:
        node = waiting.pop()
        as_leaf = errors[node] = estimate(node.counts)
        if node.is_leaf:
            continue
        most = max(child.weight for child in node.children)
        heaviest = [child for child in node.children if child.weight > most - TOLERANCE][-1]
        parts = {child: samples.pop(child) for child in node.children if child in samples}
        here = samples[node] = joined(list(parts.values()))
        others = [part for child, part in parts.items() if child is not heaviest]
        as_tree = sum(errors[child] for child in node.children)
        as_branch = if_raised(heaviest, others, here) if raising and heaviest.children else np.inf

        if as_leaf < min(as_tree, as_branch) + MARGIN:
            expected = f"{as_leaf:.2f} errors as a leaf, against {as_tree:.2f} for its subtree"
            node.make_leaf(f"Pruned: it is expected to make {expected}.")
        elif as_branch < as_tree + MARGIN:
            node.branch_out(heaviest.split, heaviest.children)
            node.improvement, node.scored = heaviest.improvement, heaviest.scored
            for below, part in here.sent_down(node):
                below.counts, below.weight = part.node.counts, part.node.weight
                if below.stop_reason:
                    below.make_leaf(RAISED + below.stop_reason.removeprefix(RAISED))
                    samples[below] = part
            waiting += node.walk()  # with its new rows, it must be pruned again
        else:
            errors[node] = as_tree


def joined(parts: list[Sample]) -> Sample:
    """The rows of some branches, with each row's fractions put together again."""
    rows, place = np.unique(np.concatenate([part.rows for part in parts]), return_inverse=True)
    weights = np.bincount(place, np.concatenate([part.weights for part in parts]))
    return Sample(parts[0].data, rows, weights)
