"""Wrong methods are named, and named truly."""

from collections import Counter

import pytest

from lessonlib.exercises.marking import mark
from tests.exercises.course import ASKED, RECIPES, attempt, variants
from tests.exercises.wrong_methods import FORESEEN, SEEN_LATER, UNFORESEEN

# These say only how the value stands to the right one, which the marker has checked.
DESCRIPTIVE = {"WRONG_SIGN", "OUT_OF_RANGE", "LINES_SWAPPED", "ROOT", "COMPLEMENT", "UPSIDE_DOWN"}


def names(methods, count):
    """For each wrong answer: its method's title, and the name given to its first lost line."""
    for question in (q for key in [*ASKED, *RECIPES] for q in variants(key, count)):
        clean = attempt(question)
        for title, (part, wrong) in methods.items():
            paper = attempt(question, **{part: wrong})
            marks = mark(question, str(paper)).steps if paper and paper.lines != clean.lines else []
            for line in [line for line in marks if not line.earned][:1]:
                yield title, line.mistake.id if line.mistake else None


@pytest.mark.parametrize("count", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_known_methods_are_named_truly(count):
    found = list(names(FORESEEN, count))
    named = [(title, name) for title, name in found if name]
    false = [
        pair for pair in named if pair[1] not in {*pair[0].replace(":", "").split(), *DESCRIPTIVE}
    ]
    assert {title for title, _ in named} == set(FORESEEN)
    assert len(named) > 0.9 * len(found)
    assert len(false) < 0.02 * len(named), Counter(false)


@pytest.mark.parametrize(("methods", "share"), [(SEEN_LATER, 0.6), (UNFORESEEN, 0.4)])
def test_the_general_detectors_name_some_methods_that_were_not_foreseen(methods, share):
    found = [name for _, name in names(methods, 1)]
    assert sum(map(bool, found)) > share * len(found)
