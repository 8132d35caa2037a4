"""A slip costs the lines that it directly spoils, and copying or guessing earns little."""

import random
import re
from copy import deepcopy
from itertools import permutations
from math import log, log2, log10, trunc
from statistics import fmean

import pytest

from lessonlib.exercises.marking import mark
from tests.exercises.course import ASKED, HOMEWORK, RECIPES, attempt, variants
from tests.exercises.paper import decimals, listed, number, shares

EVERY = [*ASKED, *RECIPES]


def miswritten(x, places):
    """A number with the wrong sign, with one digit out, or with two digits swapped."""
    text = f"{x:.{places}f}"
    found = {-x}
    for at, digit in enumerate(text):
        if digit.isdigit():
            others = [(int(digit) + by) % 10 for by in (1, -1, 5)]
            found |= {float(f"{text[:at]}{other}{text[at + 1 :]}") for other in others}
            if text[at + 1 : at + 2].isdigit():
                found.add(float(text[:at] + text[at + 1] + digit + text[at + 2 :]))
    return sorted(found - {x})


def wrong_lines(question, clean):
    """Each way to miswrite one value, choose wrongly, or put one row in the wrong count."""
    for form, (step, _, _) in zip(clean.forms, question.solved, strict=True):
        name, value = form["name"], clean.lines[form["name"]]
        for at, x in enumerate(listed(value)):
            others = [option for option in form.get("options", []) if option not in listed(value)]
            for wrong in others if isinstance(x, str) else miswritten(x, decimals(form)):
                changed = [*listed(value)[:at], wrong, *listed(value)[at + 1 :]]
                if isinstance(x, str) or is_a_slip(step, wrong, x):
                    yield {name: changed if isinstance(value, list) else wrong}
    counts = {name: value for name, value in clean.lines.items() if "counts_" in name}
    cells = [(name, at) for name, value in counts.items() for at in range(len(value))]
    for (a, i), (b, j) in permutations(cells, 2):
        if a.partition("counts_")[0] == b.partition("counts_")[0] and counts[a][i]:
            written = {a: [*counts[a]], b: [*counts[b]]}
            written[a][i] -= 1
            written[b][j] += 1
            yield written


def is_a_slip(step, wrong, right):
    """Nobody counts −3 rows, and an impossible 7.000 for 0.000 is nothing like the right value."""
    if wrong == -right:
        return not ("counts_" in step.name or step.name.startswith("expected"))
    low, high = step.bounds
    return low <= wrong <= high or set(f"{wrong:g}") & set(f"{right:g}") & set("123456789")


def rounding(name):
    """Within so many units, shortening numbers along the way may honestly reach a wrong value."""
    return 12 if re.search("entropy|split_info|weights", name) else 6


def wrong_cells(prompt):
    """The prompt with each cell of its last table misread, in each of several ways."""
    table = next((part for part in reversed(prompt) if not isinstance(part, str)), [])
    for r, row in enumerate(table[1:], 1):
        for c, text in enumerate(row[1:], 1):
            others = {other[c] for other in table[1:]} - {text, "?"}
            if not isinstance(x := number(text), str):
                others = {f"{y:g}" for y in miswritten(x, len(text.partition(".")[2])) if y > 0}
            for other in sorted(others) if text != "?" else ():
                misread = deepcopy(prompt)
                misread[prompt.index(table)][r][c] = other
                yield misread


def units_apart(form, a, b):
    if "options" in form:
        arrange = list if "in order" in form["wanted"] else sorted
        return 0 if arrange(listed(a)) == arrange(listed(b)) else 1e9
    pairs = zip(listed(a), listed(b), strict=True)
    return round(max(abs(x - y) for x, y in pairs) * 10 ** (decimals(form) or 6))


def single_slips(question):
    clean = attempt(question)
    assert mark(question, str(clean)).fraction == 1
    papers = [(written, None) for written in wrong_lines(question, clean)]
    return clean, papers + [(None, prompt) for prompt in wrong_cells(question.prompt_data())]


def faults(question, clean, paper):
    """The lines whose mark is not what the slip deserves."""
    true = paper and attempt(question, paper.lines)  # the real table, and their own earlier lines
    for form, line in (
        zip(paper.forms, mark(question, str(paper)).steps, strict=True) if true else ()
    ):
        given, name = paper.lines[form["name"]], form["name"]
        out = min(units_apart(form, given, right[name]) for right in (true.due, clean.lines))
        is_unfair = (
            out == 0 if not line.earned else out > rounding(name) and not is_tie(line, paper)
        )
        if is_unfair:
            yield f"{name}: {line.message}\n{paper}"


def is_tie(line, paper):
    """A choice between equal values of the student's own may go either way."""
    values = [paper.lines[name] for name in line.step.uses]
    is_even = len(set(map(str, values))) < len(values) or values == [0.5]
    return hasattr(line.step, "options") and is_even


@pytest.mark.parametrize("tried", [25, pytest.param(None, marks=pytest.mark.slow, id="all")])
@pytest.mark.parametrize("key", EVERY)
def test_a_single_slip_costs_exactly_the_lines_that_it_spoils(key, tried):
    for question in variants(key, 1 if tried else 3):
        clean, slips = single_slips(question)
        slips = random.Random(key).sample(slips, min(tried or len(slips), len(slips)))
        papers = [paper for slip in slips if (paper := attempt(question, *slip))]
        assert len(papers) > len(slips) / 2
        assert [fault for paper in papers for fault in faults(question, clean, paper)][:1] == []


def guess(form, dice, like):
    """A guess that is the right kind of thing, and about as large as a classmate's value."""
    if "options" in form:
        chosen = dice.sample(form["options"], form.get("count", 1))
        return chosen if "count" in form else chosen[0]
    values = [round(x * dice.uniform(0.6, 1.4), decimals(form)) for x in listed(like)]
    return values if isinstance(like, list) else values[0]


def cheats(key, count):
    """The mean mark of somebody who copies, who guesses, and who works on from a guessed table."""
    drawn, dice = variants(key, count + 1), random.Random(key)
    marks = {"copier": [], "guesser": [], "inventor": []}
    for mine, theirs in zip(drawn, map(attempt, drawn[1:]), strict=False):
        guesses = {f["name"]: guess(f, dice, theirs.lines[f["name"]]) for f in theirs.forms}
        read = {step.name: guesses[step.name] for step, _, _ in mine.solved if step.reads}
        papers = theirs, attempt(mine, guesses), attempt(mine, read)
        for found, paper in zip(marks.values(), papers, strict=True):
            found.append(mark(mine, str(paper or "")).fraction)
    return {who: fmean(found) for who, found in marks.items()}


@pytest.mark.parametrize("count", [8, pytest.param(150, marks=pytest.mark.slow)])
def test_a_copier_and_a_guesser_average_under_15_percent(count):
    means = [cheats(key, count) for key in HOMEWORK]
    for who in means[0]:
        assert fmean(mean[who] for mean in means) < 0.15, who


def cut(x, places):
    return trunc(round(x * 10**places, 6)) / 10**places


ENTROPIES = {
    "each log": lambda ps, log, r: sum(-p * r(log(p)) / r(log(2)) for p in ps),
    "each quotient": lambda ps, log, r: sum(-p * r(r(log(p)) / r(log(2))) for p in ps),
    "everything": lambda ps, log, r: sum(-r(r(p) * r(r(log(r(p))) / r(log(2)))) for p in ps),
    "the sum": lambda ps, log, r: sum(-r(p * r(log(p))) for p in ps) / r(log(2)),
    "shares and logs": lambda ps, log, r: sum(-r(p) * r(log(r(p))) / r(log(2)) for p in ps),
}


@pytest.mark.parametrize("shorten", [round, cut])
@pytest.mark.parametrize("way", ENTROPIES)
@pytest.mark.parametrize("any_log", [log, log10, log2])
def test_entropy_from_logarithms_to_three_decimals_passes(any_log, way, shorten):
    def entropy(counts, _):
        return ENTROPIES[way]([p for p in shares(counts) if p], any_log, lambda x: shorten(x, 3))

    for key in ["hw4/threshold", "hw4/three-classes", "hw4/ratio"]:
        for question in variants(key, 10):
            assert mark(question, str(attempt(question, entropy=entropy))).fraction == 1
