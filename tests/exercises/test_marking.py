"""Marks for the lectures' own questions. Every number here was worked by hand or is a slide's."""

import pytest

from lessonlib import Threshold, count_table
from lessonlib.datasets import FLOWER_THRESHOLDS, customers, david, flowers, weather
from lessonlib.exercises import mistakes as known
from lessonlib.exercises import questions as q
from lessonlib.exercises.marking import mark
from lessonlib.exercises.question import Question
from lessonlib.exercises.render import marks_html, question_html, solution_html
from lessonlib.exercises.steps import Choice, Number, Numbers
from lessonlib.working import Worked
from tests.exercises.course import ASKED, attempt, variants

NUMERIC = customers().drop(columns="married")
GINI_A = q.GiniSplit(flowers(), Threshold("A", 5))
GINI_D = q.GiniSplit(flowers(), Threshold("D", 1.4))
GAIN_B = q.InformationGain(flowers(), Threshold("B", 3))
GAIN_D = q.InformationGain(flowers(), Threshold("D", 1.4))
OUTLOOK = q.GainRatio(weather(), "outlook")
ROOT = q.BestSplit(flowers(), FLOWER_THRESHOLDS)
RAW = q.NearestNeighbours(NUMERIC, david())
MINMAX = q.NearestNeighbours(NUMERIC, david(), scaling="minmax", decimals=3)
BY_MAX = q.Normalise(NUMERIC, david(), "John", "max", decimals=2)
CHI_C = q.ChiSquare(count_table(flowers(), "E", Threshold("C", 4.2)))
OLDER = q.Normalise(NUMERIC, {"age": 72, "income": 50, "cards": 2}, "John")
SUNNY = q.MixedDistance(weather().iloc[:4], weather().iloc[[0]], ["3"])


def verdicts(question, *values):
    """The first letter of each step's verdict, for values given in order."""
    names = [step.name for step in question.steps()]
    body = "\n".join(f"{name} = {value}" for name, value in zip(names, values, strict=False))
    return "".join(step.verdict.name[0] for step in mark(question, body).steps[: len(values)])


def step(question, line):
    return next(s for s in mark(question, line).steps if s.name == line.split()[0])


@pytest.mark.parametrize("typed", ["0.397", "0.396", "0.3966", "48/121", "0,397", "39.7%"])
def test_rounded_and_cut_off_answers_pass(typed):
    assert step(GINI_D, f"gini_below = {typed}").earned


@pytest.mark.parametrize("typed", ["0.401", "0.3985", "0.395", "0.400", "0.30", "2/5"])
def test_near_misses_fail(typed):
    assert step(GINI_D, f"gini_below = {typed}").message == "Not right."


@pytest.mark.parametrize("typed", ["0.4", "0.40", "0.39", "0.3", "40%", "48/121 = 0.4"])
def test_a_coarse_answer_is_told_so(typed):
    assert step(GINI_D, f"gini_below = {typed}").message.endswith("too coarse. Give 3 decimals.")


def test_terms_may_be_rounded_or_cut_off_within_a_line():
    assert step(GINI_D, "gini_below = 1 - 0.528 - 0.074").earned
    assert step(GAIN_B, "entropy_above = 0.389 + 0.528").earned
    chi_d = q.ChiSquare(count_table(flowers(), "E", Threshold("A", 5)))  # 1/6, 1/6, 1/2 and 1/2
    assert step(chi_d, "chi_square = 0.16 + 0.16 + 0.5 + 0.5").earned
    assert not step(chi_d, "chi_square = 1.31").earned


def test_a_short_answer_is_not_taken_for_a_mistake():
    # Tom is √(0² + 50² + 2²) = 50.04 away, and exactly 50 with the cards left out.
    question = q.NearestNeighbours(NUMERIC, {"age": 59, "income": 120, "cards": 3})
    assert step(question, "d_tom = 50.0").verdict.name == "TOO_COARSE"


def test_a_partly_right_list_is_told_where_to_look():
    assert step(GINI_D, "counts_below = 8, 1").message == "Partly right. Check: Negative."


def test_the_slides_cut_off_figures_pass():
    assert verdicts(RAW, 15.16, 15, 152.23, 122, 15.74, "nellie, john, rachel", "yes") == "R" * 7
    assert verdicts(BY_MAX, "63, 200, 4", "0.55, 0.17, 0.75", "0.58, 0.25, 0.5", 0.26) == "RRRR"
    assert verdicts(GAIN_D, "0, 5", "8, 3", 1, 0, 0.84532, 0.5811575, 0.419) == "R" * 7


def test_the_right_one_of_two_readings_counts():
    assert step(RAW, "d_john = 15,166").earned
    dollars = q.Distance(customers()[["income"]].iloc[:2] * 1000)
    assert step(dollars, "manhattan = 15,000").earned


def test_a_result_from_the_students_own_rounded_steps_passes():
    # The true weighted entropy is 0.693536; cutting off at each step reaches 0.692.
    counts = ["2, 3", "4, 0", "3, 2"]
    assert (
        verdicts(OUTLOOK, *counts, 0.940, 0.970, 0, 0.970, 0.692, 0.248, 1.577, 0.157) == "R" * 11
    )


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["5, 7", "3, 1", 0.486, 0.375, 0.458], "RRRRR"),
        (["5, 7", "3, 2", 0.486, 0.48, 0.484], "RWRCC"),  # one miscount
        (["6, 7", "2, 1", 0.497, 0.444, 0.487], "WWCCC"),  # one row in the wrong branch
        (["5, 7", "3, 1", 0.468, 0.375, 0.445], "RRWRC"),  # a slip on the calculator
        (["3, 7", "5, 1", 0.42, 0.278, 0.367], "MMCCC"),  # > for ≥
        (["5, 7", "3, 1", 0.514, 0.625, 0.542], "RRMMC"),  # "1 −" forgotten
        (["5, 7", "3, 2", 0.486, 0.48, 0.3], "RWRCW"),  # a slip, and then a guess
        (["0, 0", "0, 0", 0, 0, 0], "WMUUM"),
        (["5, 7", "3, 1", 0, 0, 0], "RRMMU"),
        (["5, 7", "3, 1", 0.2, 0.2, 0.2], "RRWMU"),
        (["4, 4", "4, 4", 0.5, 0.5, 0.5], "WMUUU"),
        (["5, 7", "1, 1", 0.486, 0.5, 0.488], "RWRCC"),  # two rows missed
        (["5, 7", "4, 0", 0.486, 0, 0.365], "RWRCC"),  # a miscount that makes the node pure
        (["5, 7", "2, 2", 0.486, 0.5, 0.49], "RWRCC"),  # or even
        (["6, 6", "2, 2", 0.5, 0.5, 0.5], "WWCCC"),  # two rows in the wrong class
        (["8, 4", "0, 4", 0.444, 0, 0.333], "WWUUU"),  # six
        (["5, 7", "3, 1", 0.301, 0.402, 0.326], "RRWWC"),  # slips that do not come from the table
        (["3, 1", "5, 7", 0.375, 0.486, 0.458], "MMCCR"),  # the branches swapped
        (["2, 9", "6, 3", 0.298, 0.444, 0.364], "WWUUU"),  # somebody else's numbers
    ],
)
def test_slips_carry_forward_and_inventions_do_not(values, expected):
    assert verdicts(GINI_A, *values) == expected


@pytest.mark.parametrize(
    ("key", "written", "earned"),
    [
        ("00/first", {"differences": [6, 12]}, 3),
        ("00/first", {"differences": [-6, 8]}, 3),
        ("00/first", {"differences": [3, 4]}, 0),
        ("02/min-max", {"minima": [900, 1]}, 4),
        ("02/z-score", {"means": [1080, 3]}, 4),
        ("01/fruit", {"d_d": 1}, 6),
        ("06/gini-d", {"counts_above": [1, 4]}, 4),
        ("06/gini-d", {"counts_below": [1, 1]}, 2),
        ("06/gini-d", {"gini_below": 7}, 3),
        ("06/gini-d", {"gini_above": 7}, 3),
        ("06/gini-d", {"gini_below": -3}, 3),
    ],
)
def test_a_lessons_slip_followed_through(key, written, earned):
    marks = mark(ASKED[key], str(attempt(ASKED[key], written)))
    assert sum(line.earned for line in marks.steps) == earned


def test_an_impossible_value_is_told_its_range_and_the_next_line_why_it_earns_nothing():
    *_, gini, weighted = mark(GINI_D, "gini_below = 7\nweighted = 11/16 * 7").steps
    assert gini.message == "This is impossible. It must be from 0 to 0.5."
    assert weighted.message.endswith("earns nothing: gini_below is impossible.")


def test_the_roots_lines_typed_again_as_the_second_level_earn_nothing():
    for question in variants("hw3/tree", 30):
        paper = attempt(question, subset=lambda larger, smaller: larger + smaller)
        second_level = mark(question, str(paper)).steps[16:]
        assert [
            m.name for m in second_level if m.earned and m.step.error(m.value, m.truth) >= 1
        ] == []
        assert known.COPIED in [line.mistake for line in second_level]
        assert not second_level[-1].earned


@pytest.mark.parametrize(("total", "carried"), [(1034, True), (943, True), (871, False)])
def test_the_only_value_that_is_read_must_look_like_a_slip(total, carried):
    class Twice(Question):
        def steps(self):
            twice = Number("twice", "", lambda x: 2 * x, uses=["total"], decimals=0)
            return [Number("total", "", lambda: 934, decimals=0), twice]

    assert verdicts(Twice(), total, 2 * total) == ("WC" if carried else "WU")


def test_tolerance_does_not_depend_on_the_working_that_is_shown():
    def passes(working):
        class Thirds(Question):
            def steps(self):
                return [Number("x", "", lambda: Worked(4 / 3, working), decimals=2)]

        return [n for n in range(128, 138) if mark(Thirds(), f"x = {n / 100}").fraction]

    assert passes("1/3 + 1/3 + 2/3") == passes("4/3") == passes("") == [133, 134]


def test_a_wrong_distance_carries_into_the_vote():
    assert verdicts(RAW, 15.17, 15, 152.24, 12.2, 15.75, "tom, rachel, john", "no") == "RRRMRCC"
    assert verdicts(RAW, 5, 4, 3, 2, 1, "hannah, tom, nellie", "no") == "WWWWWUU"


def test_a_tie_in_the_students_own_values_may_go_either_way():
    for third in ("john", "nellie"):
        given = [15.75, 15, 152.24, 12.2, 15.75, f"tom, rachel, {third}"]
        assert verdicts(RAW, *given) == "WRRMRC"


def test_the_slides_entropy_is_named_and_carried():
    assert verdicts(GAIN_B, "8, 4", "0, 4", 1, 0.39054, 0, 0.293, 0.707) == "RRRMRCC"


@pytest.mark.parametrize(
    ("question", "line"),
    [
        (GAIN_B, "entropy_above = 0.39054"),
        (GAIN_B, "gain = 0.707"),
        (GAIN_D, "gain = 0.41189"),
        (BY_MAX, "row_scaled = 55/63, 35/200, 3/4"),
        (RAW, "d_rachel = 15.16"),
    ],
)
def test_a_slides_wrong_figure_is_called_the_slides(question, line):
    assert "the slide's figure" in step(question, line).message


@pytest.mark.parametrize(
    ("question", "line", "mistake"),
    [
        (RAW, "d_john = 230", known.NO_ROOT),
        (RAW, "d_john = 2 + 15 + 1", known.NOT_SQUARED_DIFFERENCES),
        (RAW, "d_john = sqrt(2^2 + 15^2)", known.COLUMN_LEFT_OUT),
        (q.Distance(NUMERIC.iloc[:2, :3]), "differences = 13, -15, 1", known.SIGNS_KEPT),
        (RAW, "neighbours = Hannah, Tom, Nellie", known.FARTHEST),
        (MINMAX, "d_john = 15.166", known.NOT_NORMALISED),
        (MINMAX, "d_john = 0.263", known.MAX_FOR_MINMAX),
        (OLDER, "ranges = 50, 165, 3", known.RANGE_INCLUDES_NEW),
        (SUNNY, "terms_3 = 2, 1, 0, 0", known.ORDERED_CODES),
        (SUNNY, "d_3 = sqrt(2)", known.SQUARED_DIFFERENCES),
        (GINI_A, "counts_above = 3, 7", known.STRICT_THRESHOLD),
        (GINI_A, "counts_above = 7, 5", known.CLASSES_SWAPPED),
        (GINI_D, "gini_below = 73/121", known.NO_ONE_MINUS),
        (GINI_D, "gini_below = 1 - 8/11 - 3/11", known.NOT_SQUARED_PROPORTIONS),
        (GINI_D, "gini_below = 1 - (8/16)^2 - (3/16)^2", known.PARENT_TOTAL),
        (GINI_D, "weighted = (0 + 0.397)/2", known.PLAIN_AVERAGE),
        (GINI_D, "weighted = 0.5 - 0.273", known.GINI_GAIN),
        (ROOT, "root = A", known.HIGHEST_GINI),
        (GAIN_B, "entropy_above = 0.276", known.LOG_BASE_10),
        (GAIN_B, "entropy_above = 0.637", known.LOG_BASE_E),
        (GAIN_B, "entropy_above = -4/12*log2(4/12)", known.TERM_DROPPED),
        (GAIN_B, "entropy_above = -0.918", known.SIGN_LOST),
        (GAIN_B, "gain = 0.689", known.ENTROPY_FOR_GAIN),
        (OUTLOOK, "gain = 1 - 0.694", known.PARENT_IS_ONE),
        (OUTLOOK, "ratio = 0.247/0.940", known.RATIO_OVER_PARENT),
        (GINI_D, "gini_below = 0.845", known.ENTROPY_FOR_GINI),
        (GINI_D, "gini_below = 3.97", known.DECIMAL_POINT),
        (GINI_D, "gini_below = 0.198", known.WRONG_FACTOR),
        (GAIN_B, "entropy_above = 0.444", known.GINI_FOR_ENTROPY),
        (GAIN_B, "gain = 0.689 - 1", known.WRONG_SIGN),
        (GINI_A, "weighted = 0.486 + 0.375", known.BRANCHES_SUMMED),
        (GINI_A, "weighted = 4/16*0.486 + 12/16*0.375", known.WEIGHTS_SWAPPED),
        (OUTLOOK, "gain = 0.940 * 0.694", known.WRONG_OPERATION),
        (OUTLOOK, "ratio = 1.577/0.247", known.UPSIDE_DOWN),
        (ASKED["01/fruit"], "d_d = (5 - 7) + (10 - 7)", known.SIGNS_CANCEL),
        (ASKED["03/numbered"], "d_ben = (2 - 1)/4 + (5 - 6)/10", known.SIGNS_CANCEL),
        (ASKED["04/mean"], "d_a = 30 - 58", known.WRONG_SIGN),
        (ASKED["02/by-max"], "d_a = sqrt((100/1400)^2 + (3/4)^2)", known.OTHER_SCALING),
        (ASKED["03/named"], "d_cho = 3/4 + 0", known.NUMBERED_CATEGORIES),
        (ASKED["03/named"], "d_ben = 1/4 + 1/10", known.NUMBERED_CATEGORIES),
        (ASKED["06/gini-again"], "weighted = 6/16*10/36 + 4/16*6/16", known.ALL_ROWS_WEIGHTED),
        (
            ASKED["09/merge"],
            "expected_front_back = 10.86, 9.14, 16.29, 13.71",
            known.EXPECTED_FROM_ALL,
        ),
        (ASKED["09/chi"], "chi_square = 3.5^2 * (1/12 + 1/8 + 1/18 + 1/12)", known.YATES),
        (CHI_C, "expected = 4, 4, 4, 4", known.UNIFORM_EXPECTED),
        (CHI_C, "chi_square = (16 + 4 + 16 + 4)/4", known.UNIFORM_EXPECTED),
    ],
)
def test_mistakes_are_named(question, line, mistake):
    marked = step(question, line)
    assert (marked.mistake, marked.earned) == (mistake, False)


def test_points_never_pass_the_maximum():
    right = "counts_above = 0, 5\ncounts_below = 8, 3\ngini_above = 0\ngini_below = .397\n"
    assert mark(GINI_D, right).points(6) == 4.8
    assert mark(GINI_D, right + "weighted = .273").points(0.125) == 0.125
    assert mark(GINI_D, "").points(6) == 0


def test_typed_text_and_table_text_stay_text():
    table = weather().rename(columns={"play": "<script>"})
    question = q.GiniSplit(table, "windy")
    marks = mark(question, "weighted = <script>\n<script> = 1\n<script>")
    assert "<script>" not in question_html(question) + marks_html(marks)
    assert "&lt;script&gt;" in marks_html(marks)


def test_a_solution_shows_the_list_that_a_choice_rests_on():
    class Majority(Question):
        def steps(self):
            counts = Numbers("counts", "", lambda: (8, 3), labels=["yes", "no"], decimals=0)
            return [counts, Choice("leaf", "", lambda _: "yes", uses=["counts"], options=["yes"])]

    assert "counts = 8, 3" in solution_html(Majority())
