"""The wrong calculations that the marker knows by name, and the lesson that treats each."""

from typing import Any, NamedTuple


class Mistake(NamedTuple):
    """`title` is for the class report and `message` for the student."""

    title: str
    message: str
    lesson: str = ""


def _in(lesson: str) -> Any:
    return lambda title, message: Mistake(title, message, lesson)


_neighbours = _in("01-nearest-neighbours")
NO_ROOT = _neighbours("No square root", "This is the sum of squares; take its square root.")
NOT_SQUARED_DIFFERENCES = _neighbours(
    "Differences not squared",
    "This adds the differences as they are; Euclidean distance squares each one first.",
)
SQUARED_DIFFERENCES = _neighbours(
    "Differences squared", "This squares the differences; here you add their absolute values."
)
SIGNS_KEPT = _neighbours("Signs kept", "These have the right sizes; drop the minus signs.")
SIGNS_ADDED = _neighbours(
    "Signed differences added", "Here the differences cancel; drop their signs before you add."
)
OUT_OF_ORDER = _neighbours("Out of order", "These are right, but not in the order asked for.")
COLUMN_LEFT_OUT = _neighbours(
    "A column left out", "This leaves out a column; every attribute adds a term."
)
FARTHEST = _neighbours(
    "Farthest for nearest", "These are the farthest; the nearest have the smallest distances."
)

_scaling = _in("02-normalisation")
NOT_NORMALISED = _scaling("Not normalised", "This uses the raw values; normalise them first.")
RANGE_INCLUDES_NEW = _scaling(
    "New case included in the scale",
    "This lets the new case change the scale, or clips it; use the training rows' scale as it is.",
)
MAX_FOR_MINMAX = _scaling(
    "÷ max for min-max",
    "This divides by the maximum; min-max subtracts the minimum, then divides by the range.",
)
VARIANCE = _scaling("Variance for deviation", "This is the variance; take its square root.")
SIGNS_DROPPED = _scaling("Signs dropped", "Keep the sign: a value below the origin is negative.")
SAMPLE_DEVIATION = _scaling(
    "Divided by n − 1", "This divides by n − 1; here the variance divides by n."
)

ORDERED_CODES = Mistake(
    "Nominal codes treated as ordered",
    "This numbers the categories and subtracts; two categories differ by 0 or 1, and no more.",
    "03-nominal-attributes",
)

_regression = _in("04-k-noise-and-regression")
ALL_ROWS_AVERAGED = _regression(
    "All rows averaged", "This averages every row; average only the k nearest."
)
EQUAL_VOTES = _regression(
    "Neighbours not weighted", "This is the plain mean; weight each neighbour by 1 / distance."
)
WEIGHTS_NOT_SUMMED = _regression(
    "Not divided by the total weight", "This is the weighted sum; divide it by the total weight."
)

_gini = _in("06-gini-index")
STRICT_THRESHOLD = _gini(
    "> for ≥", "This tests with >; the test is ≥, so a row exactly on the threshold passes it."
)
CLASSES_SWAPPED = _gini(
    "Classes in the wrong order", "These are the right counts, but not in the order asked for."
)
NO_ONE_MINUS = _gini(
    "'1 −' forgotten", "This is the sum of the squared proportions; subtract it from 1."
)
NOT_SQUARED_PROPORTIONS = _gini(
    "Proportions not squared",
    "Only a pure node scores 0. Unsquared proportions always add up to 1; square each first.",
)
PARENT_TOTAL = _gini(
    "Counts over the parent's total",
    "This divides by the parent's rows; divide each count by the rows in its own branch.",
)
PLAIN_AVERAGE = _gini(
    "Branches averaged without weights",
    "This is the plain average; weight each branch by its share of the rows.",
)
WHOLE_TABLE = _gini(
    "Weighted by the whole table",
    "This weights by the whole table; weight by the rows that reach this node.",
)
GINI_GAIN = _gini(
    "Gini gain for weighted Gini",
    "This is the drop from the parent's Gini; the question asks for the Gini that is left.",
)
HIGHEST_GINI = _gini(
    "Highest Gini chosen", "This has the highest Gini; the best split leaves the least impurity."
)
RANKED_ONCE = _gini(
    "Attributes ranked once",
    "This was the runner-up at the root; score the attributes afresh on this branch's rows.",
)

_gain = _in("07-information-gain")
LOG_BASE_10 = _gain("Log base 10", "This uses log base 10; use log₂(p) = log(p) / log(2).")
LOG_BASE_E = _gain("Log base e", "This uses the natural log; use log₂(p) = ln(p) / ln(2).")
TERM_DROPPED = _gain("A term dropped", "This leaves out a term; add one for every class or branch.")
SIGN_LOST = _gain("Sign lost", "The sign is lost: the logs are negative, and the minus undoes it.")
ENTROPY_FOR_GAIN = _gain(
    "Weighted entropy given as the gain",
    "This is the entropy left after the split; subtract it from the parent's entropy.",
)
PARENT_IS_ONE = _gain(
    "Parent entropy assumed to be 1",
    "This takes the parent's entropy as 1, which holds only for two classes of equal size.",
)
LOWEST_GAIN = _gain("Lowest gain chosen", "This scores lowest; the best split gains the most.")

RATIO_OVER_PARENT = Mistake(
    "Gain ratio over the parent's entropy",
    "This uses the entropy of the classes; split information is the entropy of the branch sizes.",
    "08-id3-c45-and-c50",
)
EQUAL_BRANCHES = Mistake(
    "Branches taken as equal",
    "This takes the branches as equal in size; use each one's share of the rows.",
    "08-id3-c45-and-c50",
)

_cart = _in("09-cart-and-chaid")
UNIFORM_EXPECTED = _cart(
    "Uniform expected counts",
    "This expects an even spread; expect row total × column total / grand total in each cell.",
)
OVER_OBSERVED = _cart(
    "Divided by the observed count", "This divides by the observed count; divide by the expected."
)
MOST_DIFFERENT = _cart(
    "Most different pair merged", "This pair differs most; merge the pair with the smallest χ²."
)
ERRORS_NOT_SQUARED = _cart(
    "Errors not squared", "This adds the absolute errors; square each one first."
)
ERROR_LEFT = _cart(
    "Error left for error removed", "This is the error that is left; subtract it from the whole."
)
SUMS_WEIGHTED = _cart(
    "Sums of squares weighted", "This weights the branches; sums of squares are simply added."
)
MEAN_FOR_SUM = _cart(
    "Mean for sum of squares", "This is the mean squared error; the question asks for the sum."
)

_pruning = _in("10-stopping-and-pruning")
ALL_LEAVES = _pruning(
    "Divided by all the leaves",
    "This divides by all the leaves; pruning keeps one, so divide by leaves − 1.",
)
STRONGEST_LINK = _pruning(
    "Strongest link pruned", "This has the largest α; the weakest link has the smallest."
)


def _slide(lesson: str, why: str) -> Mistake:
    return Mistake(
        "A slide's wrong figure", f"This is the slide's figure, and it is wrong: {why}", lesson
    )


_DROPPED = _slide("07-information-gain", "its entropy for (8, 4) has lost one of its two terms.")
_TYPO = _slide("02-normalisation", "it subtracts 45 where the age is 41.")

# The true value, the value on the slide, and what to tell a student who copies it.
SLIDE_FIGURES: list[tuple[Any, Any, Mistake]] = [
    (0.918296, 0.39054, _DROPPED),
    (0.688722, 0.292905, _DROPPED),
    (0.311278, 0.707095, _DROPPED),
    (0.418821, 0.41189, _slide("07-information-gain", "it slips in the last subtraction.")),
    (15, 15.16, _slide("03-nominal-attributes", "15.16 is the distance from David to John.")),
    (35 / 63, 55 / 63, _slide("02-normalisation", "it has 55/63 where John's age is 35.")),
    ((6, 120, 1), (10, 120, 1), _TYPO),
    ((6, 120_000, 1), (10, 120_000, 1), _TYPO),
]


def slide_versions(truth: Any) -> list[tuple[Mistake, Any]]:
    """What the slides wrongly show in place of this number or list of numbers."""
    exact = round(truth, 6) if isinstance(truth, int | float) else truth
    versions = []
    for true, wrong, mistake in SLIDE_FIGURES:
        if exact == (true if isinstance(true, tuple) else round(true, 6)):
            versions.append((mistake, wrong))
        elif isinstance(truth, tuple) and true in truth:
            versions.append((mistake, tuple(wrong if part == true else part for part in truth)))
    return versions
