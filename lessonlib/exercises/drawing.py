"""What makes a draw fair. Students' numbers follow from this, so none of it may change."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from lessonlib.exercises.dice import Dice
from lessonlib.exercises.mistakes import CATALOGUE, Mistake
from lessonlib.exercises.question import Question
from lessonlib.exercises.steps import Choice, Number, Unsuitable

STRICT_DRAWS = 400
STRICT_DRAWS_FROM_A_TABLE = 40  # for each variant of a pool, since none may be fair
MAX_DRAWS = 4000

# In a fair draw, these mistakes give a wrong answer. The marker names many more. Never add to this
# list, or give one of these a new step or a new result: make a new ID instead.
_EXPOSED = """
    ALL_LEAVES ALL_ROWS_AVERAGED A_TEST_TOO_MANY CHANGE_FOR_WEIGHT CLASSES_SWAPPED CLASS_NOT_STORED
    COLUMN_LEFT_OUT DEAREST ENTROPY_FOR_GAIN EQUAL_BRANCHES EQUAL_PIECES EQUAL_VOTES ERRORS_CHARGED
    ERRORS_NOT_SQUARED ERROR_LEFT EVEN_PARENT EVERY_TEST_MADE FARTHEST GINI_GAIN HIGHEST_GINI
    LEAVES_POOLED LEVELS_ADDED LOG_BASE_10 LOG_BASE_E LOWEST_GAIN MAX_FOR_MINMAX MEAN_FOR_SUM
    MOST_DIFFERENT MOST_ERRORS NOT_NORMALISED NOT_SHARED NOT_SQUARED_DIFFERENCES
    NOT_SQUARED_PROPORTIONS NO_ONE_MINUS NO_ROOT ONLY_K_MEASURED ON_THE_THRESHOLD ORDERED_CODES
    OUT_OF_ORDER OVER_OBSERVED OVER_THE_BRANCH OWN_VOTE PARENT_IS_ONE PARENT_TOTAL PLAIN_AVERAGE
    RANGE_INCLUDES_NEW RANKED_ONCE RATIO_OVER_PARENT RIGHT_FOR_WRONG SAMPLE_DEVIATION
    SCANNED_K_TIMES SIGNS_ADDED SIGNS_DROPPED SIGNS_KEPT SIGN_LOST SPLITS_CHARGED
    SQUARED_DIFFERENCES STRICT_THRESHOLD STRONGEST_LINK SUMS_WEIGHTED TERM_DROPPED UNIFORM_EXPECTED
    VARIANCE WEIGHTS_NOT_SUMMED WHOLE_TABLE
"""
EXPOSED = frozenset(_EXPOSED.split())


def fair_variant(kind: type[Question], dice: Dice, **options: Any) -> Question:
    """Draw until nothing nearly ties, and no mistake in EXPOSED or `kind.exposes` can hide."""
    return _draw(kind, lambda _: dice, options, lambda m: m.id in EXPOSED or m in kind.exposes)[1]


def pool_variant(
    kind: type[Question], dice_for: Callable[[int], Dice], **options: Any
) -> tuple[int, Question]:
    """A fair variant, and which attempt drew it. Each has its own dice, so one can be repeated."""
    strict = STRICT_DRAWS_FROM_A_TABLE if "table" in options else STRICT_DRAWS
    return _draw(kind, dice_for, options, lambda m: m.id in EXPOSED or m in kind.exposes, strict)


def version_1_variant(kind: type[Question], dice: Dice, **options: Any) -> Question:
    """The draw behind a hand-out of format version 1, which exposed an author's every mistake."""
    if kind.__module__.startswith("lessonlib."):
        return fair_variant(kind, dice, **options)
    not_exposed = CATALOGUE.keys() - EXPOSED
    return _draw(kind, lambda _: dice, options, lambda m: m.id not in not_exposed)[1]


def _draw(
    kind: type[Question],
    dice_for: Callable[[int], Dice],
    options: dict[str, Any],
    exposed: Callable[[Mistake], bool],
    strict: int = STRICT_DRAWS,
) -> tuple[int, Question]:
    """An instructor's own table may offer no fair numbers. The best draw that has a definite
    answer then serves, since the marker tries the right answer before any mistake.
    """
    fallback: dict[bool, tuple[int, Question]] = {}  # by whether it has a near tie
    reason = None
    for attempt in range(MAX_DRAWS):
        if fallback and attempt >= strict:
            break
        try:
            question = kind.draw(dice_for(attempt), **options)
            close = near_tie(question)
        except Unsuitable as error:
            reason = error
            continue
        if not close and not hides_a_mistake(question, exposed):
            return attempt, question
        fallback.setdefault(close, (attempt, question))
    if not fallback:
        raise ValueError(f"{kind.__name__} found no usable numbers in {MAX_DRAWS} draws. {reason}")
    return fallback[min(fallback)]


def near_tie(question: Question) -> bool:
    """Whether a choice rests on two numbers that rounding could confuse."""
    steps = {step.name: (step, truth) for step, _, truth in question.solved}
    for choice, _ in steps.values():
        scores = [steps[name] for name in choice.uses if type(steps[name][0]) is Number]
        pairs = combinations(scores, 2) if isinstance(choice, Choice) else []
        if any(step.error(a, b) < 3 for (step, a), (_, b) in pairs):
            return True
    return False


def hides_a_mistake(question: Question, exposed: Callable[[Mistake], bool]) -> bool:
    """Whether a mistake that should show gives a right answer, or nearly."""
    return any(
        step.error(value, truth) < 2
        for step, inputs, truth in question.solved
        for _, value in step.wrong_results(inputs, exposed)
    )


def varying_names(variants: Sequence[Question]) -> list[str]:
    """The names of the steps that some of these variants have, and others lack."""
    names = [{step.name for step, _, _ in variant.solved} for variant in variants]
    return sorted(set.union(*names) - set.intersection(*names))


def has_one_key(variants: Sequence[Question]) -> bool:
    """Whether one answer would earn full marks on all these variants."""
    key = {step.name: truth for step, _, truth in variants[0].solved}
    return not varying_names(variants) and all(
        step.error(key[step.name], truth) < 1 for v in variants for step, _, truth in v.solved
    )
