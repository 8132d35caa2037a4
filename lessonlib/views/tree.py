"""Draw a decision tree. What does not fit is folded away, so the text is never shrunk."""

from collections.abc import Collection
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D

from lessonlib.trees.node import Node
from lessonlib.views import style
from lessonlib.views.drawing import line
from lessonlib.views.labels import Look, label, measure
from lessonlib.views.layout import GAP, Box, arrange
from lessonlib.working import short

LARGEST = (840, 560)  # the picture, when no axes are given
BRANCH, NODE, FOOT, TITLE = 16, 36, 34, 34  # heights: a branch's label, a node, a footnote, a title
SHORTEST_EDGE, LONGEST_EDGE = 10, 30
LONGEST_TEXT = 26
SMALL = Look(size=11)
QUESTION = SMALL._replace(fill="white", edge=style.GREY)
FAINT = SMALL._replace(edge=style.FAINT, colour=style.GREY)


@dataclass(eq=False)
class _Card(Box):
    node: Any = None
    branch: str = ""
    text: str = ""
    look: Look = SMALL
    on_path: bool = False


def draw_tree(
    tree: Any,
    ax: Axes | None = None,
    *,
    path: Collection = (),
    faint: Collection = (),
    title: str = "",
) -> Any:
    """Draw a fitted tree, or the subtree at a node, and return the figure.

    The nodes in `path`, such as `tree.explain(row).path`, stand out and are the last to be folded.
    Those in `faint` are greyed out.
    """
    root = getattr(tree, "root_", tree)
    if not isinstance(root, Node):
        raise ValueError("There is no tree to draw. Give a node, or call fit(X, y) first.")
    names = list(root.classes)
    room: Any = LARGEST
    if ax is not None:
        room = [side * style.PIXELS_PER_INCH / ax.figure.dpi for side in ax.bbox.size]
    top = _unfold(root, room, set(path), names)
    width = arrange(top)
    cards: list[Any] = list(top.walk())
    for card in cards:
        card.look = FAINT if card.node in faint else card.look
    shown = sum(card.node is not None for card in cards)
    total = sum(1 for _ in root.walk())
    notes = [_cut("Counts: " + ", ".join(map(str, names)), 60)] if names else []
    if shown < total:
        notes.append(f"{total - shown} of {total} nodes are folded away")
    footnote, levels = ".  ".join(notes), cards[-1].level
    if ax is None:
        height = NODE + FOOT + 8 + levels * (NODE + BRANCH + LONGEST_EDGE)
        room = (max(width, measure(footnote, SMALL)[0]) + 16, min(height, LARGEST[1]))
        height = room[1] + TITLE * bool(title)
        picture = style.Picture(room[0], height, f"A tree of {total} nodes")
        ax = picture.add_axes((0, 0, 1, room[1] / height))
    if title:
        ax.set_title(title, fontsize="medium")
    ax.set_axis_off()
    _paint(ax, room, cards, width, footnote)
    return ax.figure


def _unfold(root: Node, room: Any, path: set, names: list) -> _Card:
    """Open nodes while there is room: those on the path first, then those with most rows."""
    deepest = (room[1] - NODE - FOOT) // (NODE + BRANCH + SHORTEST_EDGE)
    top, order = _card(root, "", 0, path, names), count()
    waiting = [(False, 0.0, next(order), top)]
    while waiting:
        card = heappop(waiting)[-1]
        if card.node.is_leaf:
            continue
        branches = list(zip(card.node.children, _answers(card.node.split), strict=True))
        ranked = sorted(branches, key=lambda pair: (pair[0] not in path, -pair[0].weight))
        most = min(len(branches), int(room[0] // 40)) if card.level < deepest else 0
        for keep in range(most, 1, -1):
            kept = {node for node, _ in ranked[:keep]}
            cards = [_card(*b, card.level + 1, path, names) for b in branches if b[0] in kept]
            card.children = [*cards, *_rest(len(branches) - keep, card.level + 1)]
            if arrange(top) <= room[0] - 2 * GAP:
                for child in cards:
                    heappush(waiting, (not child.on_path, -child.node.weight, next(order), child))
                break
        else:
            card.children = []
    return top


def _answers(split: Any) -> list[str]:
    """The branches' labels, less the column's name unless it is tiny: the node above shows it."""
    name = str(split.column)
    if len(name) <= 3:
        return list(split.branch_labels)
    return [text.removeprefix(f"{name} ").removeprefix("= ") for text in split.branch_labels]


def _card(node: Node, branch: str, level: int, path: set, names: list) -> _Card:
    if node.counts is None:
        shade, answer, rows = style.GREY, f"{node.prediction:.4g}", f"n = {short(node.weight, 1)}"
    else:
        counts = list(node.counts)
        index = names.index(node.prediction)
        shade, answer = style.colour(index), f"{style.symbol(index)} {node.prediction}"
        rows = ", ".join(short(number, 1) for number in counts)
        if len(rows) > LONGEST_TEXT:
            rows = f"{short(max(counts), 1)} of {short(node.weight, 1)}"
    on_path = node in path
    look = SMALL._replace(fill=style.tint(shade), edge=shade) if node.is_leaf else QUESTION
    if on_path:
        look = look._replace(edge=style.INK, edge_width=2.5)
    text = f"{_cut(answer if node.is_leaf else f'{node.split.column}?')}\n{rows}"
    branch = _cut(branch)
    width = max(measure(text, look)[0], measure(branch, SMALL)[0])
    return _Card(width, level, node=node, branch=branch, text=text, look=look, on_path=on_path)


def _rest(branches: int, level: int) -> list[_Card]:
    """One card that stands for the branches left out, if any are."""
    text, look = f"{branches} more\nfolded", FAINT
    return [_Card(measure(text, look)[0], level, text=text, look=look)] if branches else []


def _cut(text: str, longest: int = LONGEST_TEXT) -> str:
    """One short line. The middle goes, because a test ends with its threshold."""
    text = " ".join(text.split())
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def _paint(ax: Axes, room: Any, cards: list[Any], width: float, footnote: str) -> None:
    pixels = Affine2D().scale(1 / room[0], 1 / room[1]) + ax.transAxes
    spare = (room[1] - NODE - FOOT - 4) / max(cards[-1].level, 1)
    drop = min(spare, NODE + BRANCH + LONGEST_EDGE)
    stretch = min(1.5, (room[0] - 2 * GAP) / width)
    place = {
        card: (room[0] / 2 + (card.x - width / 2) * stretch, room[1] - 2 - card.level * drop)
        for card in cards
    }
    edges: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    for card, (x, y) in place.items():
        label(ax, x, y, card.text, va="top", transform=pixels, **card.look._asdict())
        if card.branch:
            label(ax, x, y, card.branch, va="bottom", transform=pixels, size=SMALL.size)
        for child in card.children:
            end = (place[child][0], place[child][1] + BRANCH)
            edges[card.on_path and child.on_path] += [(x, y - NODE + 2), end, (nan, nan)]
        if card.node is not None and card.node.children and not card.children:
            label(ax, x, y - NODE, "⋯", va="top", transform=pixels, bold=True, size=11)
    for on_path, ends in edges.items():
        shade, thickness = (style.INK, 2.2) if on_path else (style.GREY, 0.8)
        xs, ys = [x for x, _ in ends], [y for _, y in ends]
        line(ax, xs, ys, shade, lw=thickness, transform=pixels)
    label(ax, room[0] / 2, 0, footnote, va="bottom", transform=pixels, size=11, colour=style.GREY)
