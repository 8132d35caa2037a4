"""Answers as people type them."""

import math
import random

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
FORMS = [step.as_form() for step in STEPS]


def read(body, name="x1"):
    return next(r for r in read_answer(FORMS, body).readings if r.name == name)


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
        ("1 - (8/11)^2\n  - (3/11)^2", 48 / 121),
        ("1 - (8/11)^2 -  # so far\n\n  (3/11)^2", 48 / 121),
        ("1 - (8/11)^2 \\\n  - (3/11)^2 = 0.397", 0.397),
        ("\n1 - (8/11)^2\n- (3/11)^2\n= 0.397", 0.397),
        ("sqrt(2^2\n + 15^2\n + 1\n)", math.sqrt(230)),
        ("0.397\n- worked on paper\n-----", 0.397),
        ("-1/3 log2 1/3 - 2/3 log2 2/3", 0.918296),
        ("-1/3 ln 1/3 / ln 2", 0.528321),
        ("ln 8/ln 2", 3),
        *((text, 48 / 121) for text in ["48/121 (0.397)", "48/121(0,396)", "0.397 (48/121)"]),
        ("5/16 (0) + 11/16 (0.397)", 0.2729375),
        ("11/16(0.397)", 0.2729375),
        ("11/16·0·397", 0.2729375),
        ("4/16·3/4", 0.1875),
        *((text, 0.397) for text in ["0·397", "٠٫٣٩٧", "0٫397", "۰٫۳۹۷", "\n  0.397", "$0{,}397$"]),
        *((f"0.397{note}", 0.397) for note in [" (3 d.p.)", " to 3 dp", " (3 s.f.)", " bits."]),
        *((f"0.397{note}", 0.397) for note in [" bits (3dp)", " (rounded)", r" \text{ bits}"]),
        ("approx. 0.397", 0.397),
        *((f"48/121 {end}", 0.397) for end in ["(= 0.397)", "(≈0.397)", "-> 0.397", "=> 0.397"]),
        ("48/121 [0.397]", 48 / 121),
        ("11/16\nx 0.397", 0.2729375),
        ("1 - p^2 - q^2 = 0.397", 0.397),
        (r"\frac{48}{121}", 48 / 121),
        (r"$1 - \left(\frac{8}{11}\right)^{2} - \dfrac{3^2}{11 \cdot 11}$", 48 / 121),
        (r"-\frac{1}{3}\log_2\frac{1}{3} - \frac{2}{3} \times \log_{2}(2/3)", 0.918296),
        (r"\sqrt{230} \approx 15.17", 15.17),
        ("math.sqrt(30) * np.sqrt(30)", 30),
        ("np.log2(8) + math.log10(10) + np.abs(-1)", 5),
        ("np.log(8)/math.log(2)", 3),
        ("log(3)/log(2)", 1.584963),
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
        *(("pair", t, (8, 3)) for t in ["8 a 3 b", "3 b 8 a", "b 3 a 8", "(b, a) = (3, 8)"]),
        *(("pair", t, (8, 3)) for t in ["3, 8 (b, a)", "b, a: 3, 8", "{'b': 3, 'a': 8}", "8, 3."]),
        *(("pair", t, (8, 3)) for t in ["8,\n3", "8\n3", "\n8\n3", "[\n8,\n3\n]", "\nb: 3\na: 8"]),
        ("pair", "\n0.5\n-1.2", (0.5, -1.2)),
        ("pair", "1/2 = 0,5; 1/4 = 0,25", (0.5, 0.25)),
        ("pair", "٨، ٣", (8, 3)),
        ("pair", "3, 8\n(b, a)", (8, 3)),
        ("pair", "8, 3\nthose are the counts", (8, 3)),
        ("cells", "1,5 2,5\n3 4", (1.5, 2.5, 3, 4)),
        ("cells", "\n1, 2\n3, 4", (1, 2, 3, 4)),
        ("cells", "[[1, 2],\n [3, 4]]", (1, 2, 3, 4)),
        *(("label", t, "Yes") for t in ["yes (p < 0.05)", "\nyes", "Yes, because 5.6 > 3.841"]),
        *(
            ("near", t, ("Ana", "Ben"))
            for t in ["\nAna\nBen", "\n- Ana\n- Ben", "Ana (2), Ben (3)"]
        ),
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
        *(("x1", t, "for a product") for t in ["48/121 (0.379)", "11/16 (0.397)", "1/2 (0.5)"]),
        *(("x1", t, "brackets round") for t in ["log10 0.5/0.301", "log2 8/2", "sqrt 1/4"]),
        *(("x1", t, "one value") for t in ["0.397, n = 11", "0.397 where p = 0.7", "0.4 >= 0.3"]),
        *(("x1", t, "no margin") for t in ["0.397 +- 0.001", "15+-2", "0,4 +/- 0,01"]),
        *(("x1", t, "no margin") for t in ["(48/121 +- 0.01) bits", "39% +- 1%", "~0.4±0.1"]),
        ("x1", "15·166", "a point or a product"),
        ("x1", "sqrt(230) (15.71)", "for a product"),
        ("x1", "3.97×10-1", "with ^"),
        ("x1", "3/4 100", "between the numbers"),
        *(("pair", t, "no dashes") for t in ["\n- 8\n- 3", "b - 3, a - 8"]),
        ("pair", "\n1. 8\n2. 3", "cannot be read"),
        ("pair", "1,000", "not a whole item"),
        ("x1", "0.3(3)", "recurring"),
        ("x1", "log(0.5)/0.301", "say log2"),
        ("x1", "math.log(8,2)", "one number"),
        ("x1", r"\sqrt[3]{8}", "as a power"),
        ("x1", r"1\frac{1}{2}", "mixed number"),
        ("x1", "0.3 (or 0.4)", "'or'"),
        ("x1", "\ngini(8, 3)", "hand work"),
        ("pair", "6, 8 = 14", "'8' is not 14"),
        ("pair", "neg = 3, pos = 8", "for a, b, in that order"),
        ("pair", "3 b, 8", "without 'b'"),
        ("label", "yes (or no)", "both Yes and No"),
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
    answer = read_answer(FORMS, "gini_bellow = 1\nx1 = 1\nx1 = 2\nx1 =\nhello")
    assert answer.readings[0].values == [2]
    assert answer.notes == [
        "Line 2: 'gini_bellow' is not asked for, so it is not marked. Did you mean 'gini_below'?",
        "Line 4: 'x1' is repeated; this one counts.",
        "Line 5: 'x1' is repeated; the filled-in one counts.",
        "Line 6 was skipped: write it as name = value, or start a note with #.",
    ]


def test_a_name_may_be_a_factor_but_not_a_lists():
    assert read("gini_below = 0.36\nx1 = 11/18 gini_below").values == [pytest.approx(0.22)]
    assert read("gini_below = 0.36\nx1 = 1/2 gini_below = 0.18").values == [0.18]
    assert read("gini_below = 0.25\nx1 = 1\n - gini_below = 0.75").values == [0.75]
    assert read("rows = 8\nx1 = 1/2 rows").values == [4]
    assert read("rows = 8\nx1 = 3 rows").values == [3]
    assert "'pair' is a list" in read("pair = 8, 3\nx1 = 1 - pair^2").problem
    assert "no readable number" in read("gini_below = 1\ngini_below = ?\nx1 = gini_below").problem


@pytest.mark.parametrize("between", ["; ", ", ", " "])
def test_two_answers_on_one_line_are_both_read(between):
    readings = read_answer(FORMS, f"x1 = 1{between}gini_below = 2").readings
    assert [reading.values for reading in readings[:2]] == [[1], [2]]


@pytest.mark.parametrize(
    ("body", "strays"),
    [
        ("gini_bellow = 0.397", ["gini_bellow = 0.397"]),
        ("0.397\nx1 = 1\nI would say yes", ["0.397", "I would say yes"]),
        ("x1 = # 0.397\npair = # a, b\ngini_below = 1 # 2", ["x1 = # 0.397"]),
        ("n = 11\np = 8/n\nx1 = 2 * p", []),
        ("x1 =\nI am stuck", []),
    ],
)
def test_text_that_could_be_an_answer_is_kept(body, strays):
    assert read_answer(FORMS, body).strays == strays


def test_lines_past_the_limit_are_not_read():
    answer = read_answer(FORMS, "x1 = 1\n" + "#\n" * 600 + "x1 = 2")
    assert answer.readings[0].values == [1]
    assert "first 200 lines" in answer.notes[0]


def test_cells_and_ids():
    assert split_cell("# mine\n%%answer Root # note\r\nx = 1") == ("root", "x = 1")
    assert split_cell("print('%%answer root')") is None
    assert not is_filled(split_cell(blank("%%answer q\nx = 1 # hint\n  = 1.0\n7"))[1])
    assert declared_id("ID: “S 123\u200b”") == "s123"
    assert declared_id("id = ...") is None


PIECES = [
    *"0123456789.,;:()[]{}|+-*/^²√%=#·ab e\n\\$",
    "log2",
    "log",
    "sqrt",
    "x1",
    "pair = ",
    "Ana",
]
PIECES += ["near = ", "\\frac", "np.", " bits", " (3 d.p.)", "yes", " and ", "0.5", "٣", "½", ", "]
noise = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(noise)
def test_any_text_gives_finite_values_or_a_message(text):
    body = "\n".join(f"{step.name} = {text}" for step in STEPS)
    for reading in read_answer(FORMS, body).readings:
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


def written_out(dice, depth=0):
    """Some arithmetic as a person might write it, and its value, worked out alongside."""
    a, b = dice.randint(1, 20), dice.randint(21, 40)
    if depth > 2 or dice.random() < 0.3:
        fractions = [f"({a}/{b})", rf"\frac{{{a}}}{{{b}}}", f"({a} ÷ {b})"]
        point = dice.choice(".,·٫")
        logs = [f"(log2 {a}/{b})", f"np.log2({a}/{b})", f"(log({a}/{b})/log(2))", f"log₂({a}/{b})"]
        return dice.choice(
            [
                (dice.choice(fractions), a / b),
                (f"0{point}{b}", b / 100),
                (dice.choice(logs), math.log2(a / b)),
                (dice.choice([f"√({b})", f"math.sqrt({b})", rf"\sqrt{{{b}}}"]), math.sqrt(b)),
            ]
        )
    (left, x), (right, y) = written_out(dice, depth + 1), written_out(dice, depth + 1)
    signs, value = dice.choice([("+", x + y), ("-−–", x - y), ("*×x·", x * y)])
    gap = dice.choice(["{} ", "{}\n", "\n{} "]).format(dice.choice(signs))
    gap = gap if "x" not in gap else " x "
    opening, closing = dice.choice(["()", "[]", (r"\left(", r"\right)")] if depth else [("", "")])
    return f"{opening}{left} {gap}{right}{closing}", value


@pytest.mark.parametrize("count", [500, pytest.param(50_000, marks=pytest.mark.slow)])
def test_arithmetic_in_any_notation_is_never_read_as_another_number(count):
    dice, refused = random.Random(count), 0
    for _ in range(count):
        text, value = written_out(dice)
        start = dice.choice(["", "\n", "about "])
        end = dice.choice(
            ["", ".", " bits", " (3 d.p.)", " # 7", "\nsee my paper", "\npair = 1, 2"]
        )
        line = read(f"x1 = {start}{text}{end}")
        refused += not line.values
        assert line.values in ((), [pytest.approx(value)]), line
    assert refused < count / 100
