"""Match the lines of an answer to a question's steps, without judging them."""

from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from lessonlib.exercises.arithmetic import Unreadable, evaluate
from lessonlib.exercises.cells import Line, lines_of, step_name
from lessonlib.exercises.steps import Number, Step


class Reading(NamedTuple):
    """How one step's line was read. `values` is empty if the line is blank or unreadable."""

    step: Step
    typed: str = ""
    values: Sequence[Any] = ()
    problem: str = ""


class Answer(NamedTuple):
    """A reading for every step, and a note on every line that belongs to none."""

    readings: list[Reading]
    notes: list[str]

    @property
    def complete(self) -> bool:
        return all(reading.values for reading in self.readings)


def read_answer(steps: Sequence[Step], body: str) -> Answer:
    """Read each line by itself, so that a bad line costs no other."""
    readings = {
        step_name(step.name): Reading(step, problem=f"There is no line '{step.name} = ...'.")
        for step in steps
    }
    numbers: dict[str, Sequence[float]] = {}
    notes = []
    for line in lines_of(body):
        if line.name not in readings:
            notes.append(_stray(line, list(readings)))
            with suppress(Unreadable):  # a later line may still use it
                numbers[line.name] = evaluate(line.text, numbers)
            continue
        earlier = readings[line.name]
        if earlier.typed:
            counted = "this one" if line.text else "the filled-in one"
            notes.append(f"Line {line.number}: '{line.name}' is repeated; {counted} counts.")
        if line.text or not earlier.typed:
            reading = readings[line.name] = _read(earlier.step, line, numbers)
            if reading.values and type(reading.step) is Number:
                numbers[line.name] = reading.values
    return Answer(list(readings.values()), notes)


def _read(step: Step, line: Line, numbers: dict[str, Sequence[float]]) -> Reading:
    if not line.text:
        return Reading(step, problem=f"Line {line.number} is blank. Write before any #.")
    try:
        if line.problem:
            raise Unreadable(line.problem)
        return Reading(step, line.text, step.read(line.text, numbers))
    except Unreadable as why:
        return Reading(step, line.text, problem=f"Line {line.number} cannot be read: {why}.")


def _stray(line: Line, names: list[str]) -> str:
    if not line.name:
        return f"Line {line.number} was skipped: {line.problem or 'it has no name'}."
    guess = "".join(f" Did you mean '{n}'?" for n in get_close_matches(line.name[:60], names, 1))
    return f"Line {line.number}: '{line.name:.60}' is not asked for, so it is not marked.{guess}"
