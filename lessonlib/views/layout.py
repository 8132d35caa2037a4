"""Where a tree's boxes go: parents over their children, and subtrees as close as they can be."""

from collections.abc import Iterator
from dataclasses import dataclass, field

GAP = 8  # between neighbouring boxes


@dataclass(eq=False)
class Box:
    """A place in the drawing. `arrange` sets x; level 0 is the top."""

    width: float
    level: int = 0
    children: list["Box"] = field(default_factory=list)
    x: float = 0

    def walk(self) -> Iterator["Box"]:
        """This box and all below it, parents first."""
        queue = [self]
        for box in queue:
            yield box
            queue += box.children


def arrange(root: Box) -> float:
    """Place every box, with the drawing's left edge at 0, and return the drawing's width.

    A subtree's outline is its left and right edge at each level. Each subtree is pushed up
    against the outline of its elder siblings, as in Reingold and Tilford's method.

    >>> root = Box(20, children=[Box(10, 1), Box(30, 1)])
    >>> arrange(root), [box.x for box in root.walk()]
    (48.0, [19.0, 5.0, 33.0])
    """
    boxes = list(root.walk())
    outlines: dict[Box, list[tuple[float, float]]] = {}
    for box in reversed(boxes):
        below: list[tuple[float, float]] = []
        for child in box.children:
            outline = outlines.pop(child)
            facing = list(zip(below, outline, strict=False))
            child.x = max((elder[1] + GAP - own[0] for elder, own in facing), default=0)
            moved = [(left + child.x, right + child.x) for left, right in outline]
            shared = [(elder[0], own[1] + child.x) for elder, own in facing]
            below = shared + below[len(shared) :] + moved[len(shared) :]
        middle = box.children[-1].x / 2 if box.children else 0
        for child in box.children:
            child.x -= middle
        own = (-box.width / 2, box.width / 2)
        outlines[box] = [own] + [(left - middle, right - middle) for left, right in below]
    root.x = -min(left for left, _ in outlines[root])
    for box in boxes:
        for child in box.children:
            child.x += box.x
    return root.x + max(right for _, right in outlines[root])
