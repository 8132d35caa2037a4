"""Find the mistake that gives a wrong value: one of its step's own, or one that any step allows."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.mistakes import Mistake, slide_versions
from lessonlib.exercises.steps import NO_RESULT, Number, Step, items
from lessonlib.exercises.verdicts import StepMark, Verdict

Ways = Sequence[tuple[Any, Sequence[Any]]]  # results that would earn the mark, with their inputs
Named = tuple[Mistake, Any, str]  # a mistake, the exact value that it gives, and any detail

# What a mistake does to the right number, and how to undo that.
CHANGES: list[tuple[Mistake, Callable[[float], float], Callable[[float], float]]] = [
    (known.WRONG_SIGN, operator.neg, operator.neg),
    *(
        (known.DECIMAL_POINT, ten.__mul__, ten.__rtruediv__)
        for ten in (10.0, 0.1, 100.0, 0.01, 1e3, 1e-3)
    ),
    (known.UPSIDE_DOWN, lambda x: 1 / x, lambda x: 1 / x),
    (known.COMPLEMENT, lambda x: 1 - x if 0 < x < 1 else math.nan, lambda x: 1 - x),
    (known.SQUARE, lambda x: x * x, math.sqrt),
    (known.ROOT, math.sqrt, lambda x: x * x),
]
MAX_FACTOR = 6
CLOSE = 0.6  # in units of the last decimal: a rare mistake must round to the value given
MAX_INPUTS = 3
LINES_BACK = 6  # how far above a line to look for one that was used by mistake
OPERATIONS = {"+": operator.add, "−": operator.sub, "×": operator.mul, "/": operator.truediv}


def own_mistake(step: Step, value: Any, ways: Ways) -> Named | None:
    """The step's mistake that comes closest. Of two that agree, the one listed first."""
    for result, inputs in ways:
        wrong = step.wrong_results(inputs) + slide_versions(result)
        errors = [round(step.error(value, exact), 3) for _, exact in wrong]
        if errors and min(errors) < 1:
            return *wrong[errors.index(min(errors))], ""
    return None


def general_mistake(step: Step, value: Any, ways: Ways) -> Named | None:
    if not isinstance(step, Number):
        return None
    return next((named for way in ways for named in _general(step, value, *way)), None)


def _general(step: Number, value: Any, due: Any, inputs: Sequence[Any]) -> Iterator[Named]:
    if isinstance(value, tuple) and step.error(sorted(value), sorted(due)) < 1:
        yield known.WRONG_ORDER, None, ""
    wrong = [pair for pair in zip(items(value), items(due), strict=True) if step.differ(*pair)]
    for mistake, change, undo in CHANGES:
        for given, right in wrong:
            if not _is_changed(step, given, right, change, undo):
                break
        else:  # one small whole number is too often the square of another by chance
            if step.decimals or len(wrong) > 1 or mistake not in (known.SQUARE, known.ROOT):
                yield mistake, None, ""
    if step.decimals and len(wrong) == len(items(value)):
        yield from _factors(step, wrong)
    numbers = [
        pair for pair in zip(step.uses, inputs, strict=True) if isinstance(pair[1], int | float)
    ]
    if len(numbers) > 1 and step.decimals and not isinstance(value, tuple):
        for (a, x), (b, y) in numbers[:2], numbers[1::-1]:
            for sign, operation in OPERATIONS.items():
                if x and y and step.error(value, operation(x, y)) < 1:
                    yield known.WRONG_OPERATION, operation(x, y), f"It is {a} {sign} {b}."


def _factors(step: Number, wrong: Sequence[tuple[float, float]]) -> Iterator[Named]:
    """A small factor, between numbers with enough digits to rule out chance."""
    small, large = sorted(wrong[0], key=abs)
    has_digits = abs(small) * 10**step.decimals > 50 and small % 1
    if has_digits and 1.5 < large / small < MAX_FACTOR + 0.5:
        factor = round(large / small)
        sign, by = ("×", factor) if wrong[0][0] == large else ("/", 1 / factor)
        if all(_is_changed(step, *pair, lambda x: x * by, lambda x: x / by) for pair in wrong):
            yield known.WRONG_FACTOR, None, f"It is the right value {sign} {factor}."


def _is_changed(step: Number, given: float, due: float, change: Any, undo: Any) -> bool:
    """Whether the change, made before or after rounding, turns the due number into the given."""
    try:
        return math.isclose(given, change(due), rel_tol=0.05) and not (
            step.differ(given, change(due)) and step.differ(undo(given), due)
        )
    except (ArithmeticError, ValueError):
        return False


def name_swaps(lines: Sequence[StepMark]) -> None:
    """Name the pairs of wrong lines that hold each other's values."""
    lost = [line for line in lines if not line.earned and isinstance(line.step, Number)]
    for a, b in combinations(lost, 2):
        alike = type(a.step) is type(b.step) and len(items(a.value)) == len(items(b.value))
        if alike and a.step.error(a.value, b.due) < 1 and b.step.error(b.value, a.due) < 1:
            a.name_as(known.LINES_SWAPPED, f"It has changed places with {b.name}.")
            b.name_as(known.LINES_SWAPPED, f"It has changed places with {a.name}.")


def name_rare(lines: Sequence[StepMark]) -> None:
    """Name the lines that are still just wrong. This comes last, so it changes no mark."""
    above: dict[str, Any] = {}
    for line in lines:
        step, value = line.step, line.value
        if line.verdict is Verdict.WRONG and isinstance(step, Number) and any(items(value)):
            with suppress(*NO_RESULT):
                for mistake, result, detail in _rare(line, above):
                    if step.error(value, result) < CLOSE:
                        line.name_as(mistake, detail)
                        break
        above[line.name] = line.truth if value is None else value


def _rare(line: StepMark, above: dict[str, Any]) -> Iterator[Named]:
    """The step's rare mistakes, and then the misuse of an earlier line."""
    step, inputs = line.step, {name: above[name] for name in line.step.uses}
    yield from ((*wrong, "") for wrong in step.rare(*map(above.get, step.uses)))
    has_digits = _shape(line.value) == "number" and round(line.value, 1) != line.value
    if len(inputs) > MAX_INPUTS or not has_digits:
        return  # there would be too many matches by chance
    for name, used in inputs.items():
        if used and _shape(used) == "number":
            yield known.EXTRA_OPERATION, line.due / used, f"It is the right value / {name}."
            yield known.EXTRA_OPERATION, line.due * used, f"It is the right value × {name}."
        for other in dict.fromkeys([*inputs, *list(above)[-LINES_BACK:]]):
            if other != name and _shape(above[other]) == _shape(used) != "other":
                with suppress(*NO_RESULT):
                    result = step.solve(*(above[other if x == name else x] for x in step.uses))
                    yield known.OTHER_LINE_USED, result, f"It uses {other} in place of {name}."


def _shape(value: Any) -> str:
    if not isinstance(items(value)[0], int | float):
        return "other"
    return f"{len(value)} numbers" if isinstance(value, tuple) else "number"
