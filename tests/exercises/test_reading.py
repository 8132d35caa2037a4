"""Answers as people type them."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessonlib.exercises.arithmetic import evaluate
from lessonlib.exercises.cells import blank, declared_id, is_filled, split_cell
from lessonlib.exercises.reading import read_answer
from lessonlib.exercises.steps import Choice, Choices, Number, Numbers

STEPS = [
    Number("x1", "", float),
    Number("gini_below", "", float),
    Numbers("pair", "", tuple, labels=["a", "b"]),
    Numbers("cells", "", tuple, labels=list("abcd")),
    Choice("label", "", str, options=["Yes", "No", "C"], aliases={"C ≥ 4.2": "C"}),
    Choices("near", "", tuple, options=["Ana", "Ben", "Cho Li"], count=2),
]


def read(body, name="x1"):
    return next(r for r in read_answer(STEPS, body).readings if r.step.name == name)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *((text, 0.397) for text in ["0.397", ".397", "0,397", "39.7%", "39,7 %", "3.97e-1"]),
        *((text, 0.397) for text in ["0.397 bits", "3.97E-01", "０.３９７", "0.397.", "“0.397”"]),
        *((text, 0.397) for text in ["~0.397", "0.397...", "0.397;", "48/121 ≈ 0.397", ",397"]),
        ("0.397  # from the slide", 0.397),
        ("1 - 0.603\n   = 0.397", 0.397),
        ("48/121", 48 / 121),
        ("1 - (8/11)^2 - (3/11)**2", 48 / 121),
        ("1 – [(8/11)² + (3/11)²]", 48 / 121),
        ("sqrt(230)", math.sqrt(230)),
        ("√230", math.sqrt(230)),
        ("√(2² + 15² + 1²)", math.sqrt(230)),
        ("√16/4", 1),
        ("−2 × 3²", -18),
        ("-3^2", -9),
        ("2^3^2", 512),
        ("10⁻²", 0.01),
        ("2^-1", 0.5),
        ("3 x 4 ÷ 6", 2),
        ("3x4", 12),
        ("2(3 + 1)", 8),
        ("½ · 3", 1.5),
        ("-(8/12)*log2(8/12)", 0.389975),
        ("-8/12 log₂(8/12)", 0.389975),
        ("-(6/6)*LOG2(6/6) - 0*log2(0)", 0),
        ("ln(8)/ln(2) + log10(100)", 5),
        ("log2(8)^2", 9),
        ("abs(0.25-0.175)", 0.075),
        ("|0.175 - 0.25| + |1 - 3|", 2.075),
        ("120,000.0002", 120000.0002),
        ("120.000,5", 120000.5),
        ("120 000", 120000),
        ("1,234,567", 1234567),
        ("0,5 * 0,25", 0.125),
        ("08", 8),
        ("$943.33", 943.33),
        ("10 blocks", 10),
    ],
)
def test_numbers(typed, value):
    assert read(f"x1 = {typed}").values == [pytest.approx(value, abs=1e-6)]


def test_a_comma_before_three_digits_is_read_both_ways():
    assert read("x1 = 15,166").values == [15.166, 15166]


@pytest.mark.parametrize("line", ["Gini below = 2", "gini-below: 2", "\u00a0GINI_BELOW≈2\r"])
def test_names_ignore_case_and_spacing(line):
    assert read(line, "gini_below").values == [2]


def test_a_line_may_use_an_earlier_one():
    assert read("gini_below = 0,25\np = 4\nx1 = p * gini_below").values == [1]
    assert "earlier" in read("x1 = gini_below\ngini_below = 1").problem


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        *(
            ("pair", t, (8, 3))
            for t in ["8, 3", "8,3", "8 3", "[8; 3]", "(8,3)", "8 and 3", "8, 3,"]
        ),
        *(("pair", t, (0.5, 0.25)) for t in ["0,5; 0,25", "0,5, 0,25", "0,5 0,25", ".5,.25"]),
        ("pair", "(3 - 1)/4, (2 - 1)/(5 - 1)", (0.5, 0.25)),
        ("pair", "(3 - 1)/4 = 0.5, (2 - 1)/4 = 0.25", (0.5, 0.25)),
        *(("pair", t, (8, 3)) for t in ["8 a, 3 b", "3 B,8 A", "b: 3; a: 8", "a = 8, b = 3"]),
        ("cells", "[[1,2],[3,4]]", (1, 2, 3, 4)),
        ("near", "ana+ben", ("Ana", "Ben")),
        ("pair", "(2/4, 1/4) = (0.5, 0.25)", (0.5, 0.25)),
        *(("cells", t, (1, 2, 3, 4)) for t in ["1, 2; 3, 4", "[[1, 2], [3, 4]]", "(1,2),(3,4)"]),
        *(("label", t, "Yes") for t in ["yes", '"Yes"', "YES ", "“yes”", "‘Yes’", "yes."]),
        *(("label", t, "C") for t in ["c", "C ≥ 4.2", "c>=4,2"]),
        *(
            ("near", t, ("Ana", "Ben"))
            for t in ["ana, ben", "[Ana; Ben]", "Ana and Ben", "ana ben"]
        ),
        ("near", '["Ana", "Ben"]', ("Ana", "Ben")),
        ("near", "cho li, Ana", ("Cho Li", "Ana")),
    ],
)
def test_lists_and_labels(name, typed, value):
    assert read(f"{name} = {typed}", name).values == [value]


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("x1", "", "blank"),
        ("x1", "log(2)", "say log2, ln or log10"),
        ("x1", "9^9^9", "too large"),
        ("x1", "1/0", "divides by zero"),
        ("x1", "nan", "'nan' is neither"),
        ("x1", "1e999", "not a finite"),
        ("x1", "log2(0)", "not a finite"),
        ("x1", "sqrt(-1)", "does not exist"),
        ("x1", "(1 + 2", "not closed"),
        ("x1", "1 +", "stops"),
        ("x1", "95 K", "without 'k'"),
        ("x1", "1 2", "not expected"),
        ("x1", "1½", "mixed number"),
        ("x1", "0.3, 0.4", "one number"),
        ("x1", "1.2.3", "not one number"),
        ("x1", "gini([8, 3])", "hand work"),
        ("x1", "lessonlib.gini([8, 3])", "hand work"),
        ("x1", "(" * 400 + "1", "nested"),
        ("x1", "-" * 900 + "1", "nested"),
        ("x1", "1+" * 5000 + "1", "over 1,000 characters"),
        ("pair", "1, 2, 3", "give 2 numbers"),
        ("pair", "0,5,0,25", "give 2 numbers"),
        ("label", "maybe", "not one of Yes, No, C"),
        ("near", "Ana, Ana", "2 different"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_costs_no_other(name, typed, cause):
    body = f"# my working\n{name} = {typed}\ngini_below = 2"
    assert read(body, name).problem.startswith("Line 3")
    assert cause in read(body, name).problem
    assert read(body, name).values == ()
    assert read(body, "gini_below").values == [2]


def test_unknown_and_repeated_names_get_notes():
    answer = read_answer(STEPS, "gini_bellow = 1\nx1 = 1\nx1 = 2\nx1 =\nhello")
    assert answer.readings[0].values == [2]
    assert answer.notes == [
        "Line 2: 'gini_bellow' is not asked for, so it is not marked. Did you mean 'gini_below'?",
        "Line 4: 'x1' is repeated; this one counts.",
        "Line 5: 'x1' is repeated; the filled-in one counts.",
        "Line 6 was skipped: write it as name = value, or start a note with #.",
    ]


def test_lines_past_the_limit_are_not_read():
    answer = read_answer(STEPS, "x1 = 1\n" + "#\n" * 600 + "x1 = 2")
    assert answer.readings[0].values == [1]
    assert "first 200 lines" in answer.notes[0]


def test_cells_and_ids():
    assert split_cell("# mine\n%%answer Root # note\r\nx = 1") == ("root", "x = 1")
    assert split_cell("print('%%answer root')") is None
    assert not is_filled(split_cell(blank("%%answer q\nx = 1 # hint\n  = 1.0\n7"))[1])
    assert declared_id("ID: “S 123\u200b”") == "s123"
    assert declared_id("id = ...") is None


PIECES = [*"0123456789.,;()[]|+-*/^²√%=#e \n", "log2", "sqrt", "x1", "pair = ", "near = ", "Ana"]
noise = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(noise)
def test_any_text_gives_finite_values_or_a_message(text):
    body = "\n".join(f"{step.name} = {text}" for step in STEPS)
    for reading in read_answer(STEPS, body).readings:
        assert bool(reading.values) != bool(reading.problem)
    assert all(map(math.isfinite, read(body).values))


sums = st.recursive(
    st.integers(1, 99).map(str),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from(["+", "-", "*", "*-"]), inner)
        | inner.map("({})".format)
        | inner.map("({})**2/7".format)
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(sums)
def test_arithmetic_agrees_with_pythons(text):
    assert evaluate(text) == [pytest.approx(eval(text))]
