"""CHAID's two ideas: the chi-square test, and merging the categories that it cannot tell apart."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from lessonlib.impurity import chi_square
from lessonlib.trees.chaid import bonferroni, merges, unlikeness
from lessonlib.trees.splits import Pool
from lessonlib.views import panels
from lessonlib.views.controls import slider, steps, switch
from lessonlib.views.drawing import line
from lessonlib.views.explorer import Explorer
from lessonlib.views.labels import label
from lessonlib.views.style import GREY, INK, colour, tint
from lessonlib.working import short

SIGNIFICANT = 0.05
BRANCHES = ["tutor", "no tutor"]
# Made-up passengers in five age bands: how many bought a railcard, and how many did not.
AGES = {"20s": [27, 13], "30s": [12, 28], "40s": [9, 31], "50s": [21, 19], "60s": [26, 14]}


def p_text(p: float) -> str:
    return "below 0.0001" if p < 0.0001 else f"{p:.4f}"


def bar(ax: Axes, left: float, right: float, height: float, shade: str) -> None:
    ax.fill([left, left, right, right], [0, height, height, 0], fc=shade, lw=0)


class ChiSquareExplorer(Explorer):
    """The pass rates in two branches, against what chance would lead us to expect."""

    size = (420, 300)
    has_panel = True

    def __init__(self) -> None:
        super().__init__(
            first=slider("% pass, tutor", 0, 100, 60, 10),
            second=slider("% pass, no tutor", 0, 100, 40, 10),
            rows=steps("Rows in each branch", [10, 20, 30, 40, 50, 100, 200]),
        )

    def background(self, ax: Axes) -> None:
        ax.set(xlim=(-0.6, 1.6), ylim=(0, 1.04), xlabel="Branch", ylabel="Share who pass")
        ax.set_xticks([0, 1], BRANCHES)
        ax.yaxis.set_major_formatter("{x:.0%}")
        ax.figure.subplots_adjust(left=0.16)
        ax.fill([], [], fc=tint(colour(0), 0.45), label="observed")
        ax.plot([], [], "--", color=INK, label="expected by chance")
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)

    def draw(self, ax: Axes, first: int, second: int, rows: int) -> tuple[str, str]:
        passes = [rate * rows // 100 for rate in (first, second)]
        observed = [[count, rows - count] for count in passes]
        test = chi_square(observed)
        for x, count in enumerate(passes):
            bar(ax, x - 0.3, x + 0.3, count / rows, tint(colour(0), 0.45))
            text = f"{count} of {rows}"
            label(ax, x, 0, text, va="bottom", offset=(0, 4))
        line(ax, ax.get_xlim(), [test.expected[0][0] / rows] * 2, ls="--", lw=1.5)
        if test.p_value <= SIGNIFICANT:
            verdict = "Chance would seldom give so wide a gap, so the split is significant"
        else:
            verdict = "Chance could well give such counts, so the split is not significant"
        sentence = (
            f"χ² is {short(test.statistic, 3)} and p is {p_text(test.p_value)}."
            f" {verdict} at the 5% level."
        )
        return sentence, panels.html(
            _counts("Observed", observed),
            _counts("Expected", test.expected),
            panels.formula("χ²", test.statistic),
        )


def _counts(title: str, table: Any) -> str:
    rows = [[name, *counts] for name, counts in zip(BRANCHES, table, strict=True)]
    return panels.table([title, "pass", "fail"], rows)


class MergeStage(NamedTuple):
    """The groups at one moment, the p-value of each pair that may merge, and the pair that does."""

    counts: dict[str, list[float]]
    p_values: dict[tuple[str, str], float]
    merged: tuple[str, ...]  # empty at the last stage


def merge_stages(ordered: bool) -> Iterator[MergeStage]:
    pool = Pool(list(AGES), np.array(list(AGES.values())), unlikeness, ordered)
    for pair in chain(merges(pool, SIGNIFICANT, min_size=0), [()]):
        name = {group: "+".join(bands) for group, bands in pool.groups.items()}
        p_values = {
            (name[a], name[b]): chi_square(pool.counts[[a, b]]).p_value for a, b in pool.pairs()
        }
        counts = dict(zip(name.values(), pool.table().tolist(), strict=True))
        yield MergeStage(counts, p_values, tuple(name[group] for group in pair))
        if pair:
            pool.merge(*pair)


class MergeSteps(Explorer):
    """Five age bands, merged a pair at a time. The panel has the p-value of every allowed pair."""

    size = (480, 290)
    has_panel = True

    def __init__(self) -> None:
        self.stages = {ordered: list(merge_stages(ordered)) for ordered in (False, True)}
        super().__init__(
            merges=slider("Merges", 0, 1, 0),
            ordered=switch("Only neighbours may merge"),
            buttons={"Merge": lambda: self.set(merges=self.values["merges"] + 1)},
        )

    def adjust(self) -> None:
        self.controls["merges"].max = len(self.stages[self.values["ordered"]]) - 1

    def background(self, ax: Axes) -> None:
        ax.set(xlim=(0, len(AGES)), ylim=(0, 1), xticks=[], ylabel="Share who buy")
        ax.set_xlabel("Group of age bands", labelpad=20)
        ax.yaxis.set_major_formatter("{x:.0%}")
        ax.figure.subplots_adjust(left=0.16)

    def draw(self, ax: Axes, merges: int, ordered: bool) -> tuple[str, str]:
        step, left = self.stages[ordered][merges], 0
        for group, (buy, others) in step.counts.items():
            right, share = left + len(group.split("+")), buy / (buy + others)
            going = group in step.merged
            bar(ax, left + 0.08, right - 0.08, share, colour(4) if going else tint(GREY, 0.45))
            middle = (left + right) / 2
            label(ax, middle, share, f"{buy:g} of {buy + others:g}", va="bottom", colour=GREY)
            label(ax, middle, 0, group, va="top", offset=(0, -4), bold=going)
            left = right
        rows = [[" and ".join(pair), p_text(p)] for pair, p in step.p_values.items()]
        chosen = [at for at, pair in enumerate(step.p_values) if pair == step.merged]
        return _story(step, ordered), panels.table(["Pair", "p"], rows, chosen)


def _story(stage: MergeStage, ordered: bool) -> str:
    groups = len(stage.counts)
    if stage.merged:
        return (
            f"Of the {groups} groups, {' and '.join(stage.merged)} are most alike: their p of"
            f" {p_text(max(stage.p_values.values()))} is the largest, and above {SIGNIFICANT}."
            " They merge next."
        )
    test, ways = chi_square(list(stage.counts.values())), bonferroni(len(AGES), groups, ordered)
    why = "Only two groups are left." if groups == 2 else f"No pair has p above {SIGNIFICANT}."
    return (
        f"{why} These {groups} branches have χ² = {test.statistic:.2f} and p = {test.p_value:.8f}."
        f" There are {ways} ways to make that many groups, so the adjusted p is"
        f" {ways * test.p_value:.8f}."
    )
