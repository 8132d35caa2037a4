"""Which lesson section teaches which slide, read from the citations in the lessons."""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "slides.md"
CITATION = re.compile(r"^\*Slides?: (.+)\*$")
RANGE = re.compile(r"(\d+)(?: to (\d+))?")

# Every teaching slide. The tree deck's slides 7 to 19 are one worked example, cited as a whole.
TOPICS = {
    "k-NN": {
        "3": "Learning by analogy",
        "4": "The algorithm",
        "5": "Lazy learning",
        "6": "Euclidean distance",
        "7": "The customer table",
        "8": "The distances and the vote",
        "9": "Large values dominate",
        "10": "The normalised table",
        "11": "Nominal attributes",
        "12": "Two methods for nominal attributes",
        "13": "Method 2, worked",
        "14": "Strengths and weaknesses",
        "15": "A tree beside k-NN",
    },
    "trees": {
        "2": "What a tree is",
        "3": "The families",
        "4": "The general algorithm",
        "5": "How the families differ",
        "6": "Splitting criteria",
        "7 to 19": "Gini for A to D; entropy; gain for A and B",
        "20": "Gain for C",
        "21": "Gain for D",
        "22": "Choosing the root",
    },
}


class Section(NamedTuple):
    lesson: str
    heading: str
    slides: set[tuple[str, int]]

    def link(self) -> str:
        return f"[{self.lesson[:2]}: {self.heading}](../notebooks/{self.lesson}.ipynb)"


def lessons() -> list[Path]:
    return sorted(ROOT.glob("notebooks/[0-9][0-9]-*.ipynb"))


def cited(text: str) -> set[tuple[str, int]]:
    """The slides named by a citation such as "k-NN 6 to 8, 14; trees 2"."""
    slides = set()
    for part in text.split("; "):
        deck, _, numbers = part.partition(" ")
        for span in numbers.split(", "):
            if deck not in TOPICS or not (match := RANGE.fullmatch(span)):
                raise ValueError(f"Cannot read {text!r}. Cite as in 'k-NN 6 to 8, 14; trees 2'.")
            slides |= {(deck, n) for n in range(int(match[1]), int(match[2] or match[1]) + 1)}
    return slides


def sections(lesson: Path) -> list[Section]:
    """The sections that cite slides, each under the last heading before its citation."""
    found, heading = [], ""
    for cell in nbformat.read(lesson, 4).cells:
        for line in cell.source.splitlines() if cell.cell_type == "markdown" else []:
            if re.match("#+ ", line):
                heading = line.lstrip("# ")
            elif match := CITATION.match(line):
                found.append(Section(lesson.stem, heading, cited(match[1])))
    return found


def coverage() -> dict[tuple[str, str], list[Section]]:
    """The sections that cite each teaching slide."""
    every = [section for lesson in lessons() for section in sections(lesson)]
    return {
        (deck, slide): [section for section in every if cited(f"{deck} {slide}") <= section.slides]
        for deck, topics in TOPICS.items()
        for slide in topics
    }


def page() -> str:
    rows = [
        f"| {deck} {slide} | {TOPICS[deck][slide]} | {'<br>'.join(s.link() for s in found)} |\n"
        for (deck, slide), found in coverage().items()
    ]
    return (
        "# Where each slide is taught\n\n"
        "The course follows two decks, one on k-nearest neighbours and one on decision trees.\n"
        "A section cites slides under its heading, as in `*Slides: k-NN 6 to 8, 14; trees 2*`.\n"
        "`make refresh` writes this table from those citations.\n\n"
        "| Slide | Teaches | Lesson and section |\n|---|---|---|\n" + "".join(rows)
    )
