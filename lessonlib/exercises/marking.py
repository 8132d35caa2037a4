"""Mark an answer. A line earns its mark if it is right, or follows from the earlier lines."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, product
from typing import Any

from lessonlib.exercises.carrying import stop_carrying
from lessonlib.exercises.naming import general_mistake, name_rare, name_swaps, own_mistake
from lessonlib.exercises.question import Question
from lessonlib.exercises.reading import read_answer
from lessonlib.exercises.steps import NO_RESULT, Choice, Number, Step, Unsuitable
from lessonlib.exercises.verdicts import Marks, StepMark, Verdict

ORDER = {verdict: place for place, verdict in enumerate(Verdict)}


def mark(question: Question, body: str) -> Marks:
    """Mark the text of an answer cell. Of two readings of a line, the better counts."""
    answer = read_answer(question.forms(), body)
    marked: dict[str, StepMark] = {}
    for reading, (step, _, truth) in zip(answer.readings, question.solved, strict=True):
        used = [marked[name] for name in step.uses]
        unread = Verdict.UNREADABLE if reading.typed else Verdict.BLANK
        judged = [_judge(StepMark(step, reading, truth, value), used) for value in reading.values]
        blank = StepMark(step, reading, truth, verdict=unread)
        marked[step.name] = min(judged, key=lambda line: ORDER[line.verdict], default=blank)
    lines = [line for line in marked.values() if line.value is not None]
    if not all(line.earned for line in lines):
        name_swaps(lines)
        stop_carrying(question, lines)
        name_rare(list(marked.values()))
    return Marks(list(marked.values()), answer.notes, answer.strays)


def _judge(line: StepMark, used: list[StepMark]) -> StepMark:
    """Judge a line on the lines that it uses, taking those on trust."""
    step, value, line.due = line.step, line.value, line.truth
    if step.error(value, line.truth) < 1:
        line.verdict, line.unrounded = Verdict.RIGHT, line.truth
        return line

    true = (line.truth, [earlier.truth for earlier in used])
    own = list(_on_own_values(step, used))
    line.due = own[0][0] if own else line.truth
    follows = next((result for result, _ in own if step.error(value, result) < 1), None)
    ways = [*own[:1], *own[1:][-1:]]  # from the values as typed, and as on the calculator
    ways += [true] * all(inputs != true[1] for _, inputs in ways)
    if follows is None:
        follows = next((way[0] for way in ways if step.roughly(value, *way)), None)
    if follows is not None:
        slipped = any(m.verdict is not Verdict.RIGHT and m.value is not None for m in used)
        line.verdict = Verdict.CARRIED if slipped and follows is not line.truth else Verdict.RIGHT
        line.unrounded = follows
        return line

    named = own_mistake(step, value, ways)
    typed = line.reading.typed
    coarse = [r for r, _ in ways if isinstance(step, Number) and step.too_coarse(typed, value, r)]
    if coarse and not (named and re.fullmatch(r"\d+|0?[.,]5", typed)):  # such as a parent's 1
        line.verdict, line.unrounded = Verdict.TOO_COARSE, coarse[0]
        line.detail = f"Give {step.form().rpartition('; ')[2]}."
    elif named := named or general_mistake(step, value, ways):
        mistake, line.unrounded, detail = named
        line.name_as(mistake, detail)
    return line


def _on_own_values(step: Step, used: list[StepMark]) -> Iterator[tuple[Any, Sequence[Any]]]:
    """A step's result and inputs on the student's values: as typed, unrounded, or a mix."""
    choices = [
        list(dict.fromkeys(v for v in (m.value, m.unrounded) if v is not None)) or [m.truth]
        for m in used
    ]
    mixes = [*islice(product(*choices), 16), tuple(choice[-1] for choice in choices)]
    for inputs in map(list, dict.fromkeys(mixes)) if used else ():
        with suppress(*NO_RESULT):
            try:
                yield step.solve(*inputs), inputs
            except Unsuitable:
                yield from ((result, inputs) for result in _either_way(step, inputs))


def _either_way(step: Step, inputs: list[Any]) -> Iterator[Any]:
    """The student's own values tie, so every way of breaking the tie follows from them."""
    if not isinstance(step, Choice):
        return
    numbers = [at for at, value in enumerate(inputs) if isinstance(value, int | float)]
    if not numbers:
        yield from step.options
    levels = [round(inputs[at], 9) for at in numbers]
    tied = [at for at, level in zip(numbers, levels, strict=True) if levels.count(level) > 1]
    for order, sign in product(islice(permutations(tied or numbers), 120), (1e-7, -1e-7)):
        nudged = {at: inputs[at] + sign * place for place, at in enumerate(order, 1)}
        with suppress(Unsuitable):
            yield step.solve(*(nudged.get(at, x) for at, x in enumerate(inputs)))
