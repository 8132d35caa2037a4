"""Tell what was handed out from what a student has added, and where they added it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from nbformat import NotebookNode

from lessonlib.exercises.cells import HEADING, lines_of, split_cell
from lessonlib.grading.marking.notebooks import Cell, cell_of
from lessonlib.grading.releasing.master import Master

PICTURE = "[A picture is attached here. Open the submitted notebook to see it.]"
COMPARED = 300  # characters of a line. The set-up cell's data is one very long line.


class Placed(NamedTuple):
    """A student's cell, with what its labels and its position say about it."""

    cell: Cell
    answer_to: str = ""  # the %%answer cell that its labels name
    under: str = ""  # the written question that it is the cell of, or follows
    is_written: bool = False  # whether it is that question's own cell, or prose beside it
    new_picture: bool = False


class Layout:
    """The cells and lines of an assignment, over every release that a student may hold."""

    def __init__(
        self, master: Master, handouts: Iterable[NotebookNode], earlier_lines: Iterable[str] = ()
    ) -> None:
        self.master = master
        self.given = [cell_of(cell) for cell in master.blank.notebooks[master.stem].cells]
        every = self.given + [cell_of(cell) for handout in handouts for cell in handout.cells]
        self.texts = {cell.text for cell in every}
        lines = [*earlier_lines, *(line for text in self.texts for line in text.split("\n"))]
        self.lines = {line.strip()[:COMPARED] for line in lines} - {""}
        prose = (line for cell in every if not cell.is_code for line in cell.text.split("\n"))
        self.prose = set(map(_wording, prose)) - {""}
        self.steps: dict[str, set[str]] = defaultdict(set)
        for cell in every:
            if cell.is_code and (answer := split_cell(cell.text)) and answer[0] in master.samples:
                self.steps[answer[0]] |= step_names(answer[1])

        self._by_label = {
            key: n for n, c in enumerate(self.given) for key in (c.id, c.grade_id) if key
        }
        self._written = {self._by_label[name]: name for name in master.written}
        self._stubs = {self.given[place].text.strip() for place in self._written}
        self._answers = {
            n: a[0] for n, c in enumerate(self.given) if c.is_code and (a := split_cell(c.text))
        }
        places = [
            (_wording(line), place)
            for place, cell in enumerate(self.given)
            if place not in self._answers and place not in self._written
            for line in cell.text.split("\n")
        ]
        counts = Counter(wording for wording, _ in set(places))
        self._by_line = {wording: n for wording, n in places if wording and counts[wording] == 1}

    def is_foreign(self, cell: Cell) -> bool:
        """Whether a cell was pasted from another assignment."""
        return cell.assignment not in ("", self.master.name)

    def place(self, cells: list[Cell]) -> Iterator[Placed]:
        """Find each cell by its labels, or by its first line, or else by the cell before it."""
        last = -1
        for cell in cells:
            if self.is_foreign(cell):
                yield Placed(cell)
                continue
            labelled = self._by_label.get(cell.grade_id, self._by_label.get(cell.id))
            place = labelled
            if place is None:
                place = self._by_line.get(_wording(cell.text.lstrip().partition("\n")[0]))
            last = last if place is None else place
            under = self._written.get(last) or self._written.get(last + 1, "")
            answer_to = self._answers.get(-1 if labelled is None else labelled, "")
            own = labelled in self._written or cell.text.strip() in self._stubs
            is_written = bool(under) and (own or not (cell.is_code or answer_to))
            given_pictures = self.given[last].pictures if place is not None else 0
            yield Placed(cell, answer_to, under, is_written, cell.pictures > given_pictures)

    def has_cell_for(self, name: str, cells: list[Placed]) -> bool:
        """Whether a written question's own cell is there, blank as it may be."""
        labels = {key for key, n in self._by_label.items() if self._written.get(n) == name}
        return any(
            placed.under == name
            and (
                labels & {placed.cell.grade_id, placed.cell.id}
                or placed.cell.text.strip() in self._stubs
            )
            for placed in cells
        )

    def own_words(self, text: str) -> str:
        """Text without the lines that were handed out, or a heading that names a written answer."""
        if text in self.texts:
            return ""
        return "\n".join(line for line in text.split("\n") if not self._is_given(line)).strip()

    def _is_given(self, line: str) -> bool:
        if (heading := HEADING.match(line)) and heading[1].casefold() in self.master.written:
            return len(line.split()) <= 2
        return line.strip()[:COMPARED] in self.lines or _wording(line) in self.prose


@lru_cache(maxsize=4096)
def values_in(body: str) -> dict[str, str]:
    """The text of each named line, without its case and spacing."""
    lines = [line for line in lines_of(body) if line.name]
    return {line.name: "" for line in lines} | {
        line.name: "".join(line.text.casefold().split()) for line in lines if line.text
    }


def step_names(body: str) -> set[str]:
    return set(values_in(body))


@lru_cache(maxsize=1024)
def _wording(line: str) -> str:
    """A line's letters and digits, which are the same in Markdown and on a page made from it.

    >>> _wording("2. Read **the** [guide](a.html).") == _wording("Read the guide.¶")
    True
    """
    return re.sub(r"^[\W\d_]+|\]\([^)]*\)|[\W_]", "", line[: 10 * COMPARED])
