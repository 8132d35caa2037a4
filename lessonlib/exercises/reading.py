"""Match the lines of an answer to a question's forms, without judging them."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from lessonlib.exercises.arithmetic import Names
from lessonlib.exercises.cells import AnswerLine, answer_line, lines_of, step_name
from lessonlib.exercises.forms import Form, options_in, read_value
from lessonlib.exercises.notation import Refused

MAX_RUN = 20  # the most lines that one list may be spread over


class Reading(NamedTuple):
    """How one line was read. `values` is empty if it is blank, or refused for the `problem`."""

    form: Form
    typed: str = ""
    values: Sequence[Any] = ()
    problem: str = ""

    @property
    def name(self) -> str:
        return self.form["name"]


class Answer(NamedTuple):
    """A reading for every form, and a note on every line that belongs to none.

    `strays` holds the text that was left over but could be an answer.
    """

    readings: list[Reading]
    notes: list[str]
    strays: list[str]

    @property
    def complete(self) -> bool:
        return all(reading.values for reading in self.readings)


def read_answer(forms: Sequence[Form], body: str) -> Answer:
    """Read each line by itself, so that a bad line costs no other."""
    asked = {step_name(form["name"]): form for form in forms}
    readings = {
        name: Reading(form, problem=f"There is no line '{form['name']} = ...'.")
        for name, form in asked.items()
    }
    names: dict[str, Any] = {}
    notes, unasked, comments = [], [], {}
    lines = lines_of(body)
    while lines:
        lines[:1] = _separated(lines[0], asked, names)
        line = lines.pop(0)
        if line.name not in asked:
            notes.append(_note(line, list(asked)))
            unasked.append(line)
            if line.name:  # a later line may use it
                names[line.name] = _for_arithmetic(_read({}, line, names))
            continue
        reading, taken = _read_on(asked[line.name], line, _below(line, lines, asked), names)
        del lines[:taken]
        comments[line.name] = line._replace(text=line.comment)
        if readings[line.name].typed:
            counted = "this one" if reading.typed else "the filled-in one"
            notes.append(f"Line {line.number}: '{line.name}' is repeated; {counted} counts.")
        if reading.typed or not readings[line.name].typed:
            readings[line.name], names[line.name] = reading, _for_arithmetic(reading)

    used = set(re.findall(r"\w+", " ".join(r.typed for r in readings.values()).lower()))
    for line in reversed(unasked):
        used.update(re.findall(r"\w+", line.text.lower()) if line.name in used else ())
    strays = [x.whole for x in unasked if x.name not in used and _could_answer(x.text, forms)]
    for name, line in comments.items():
        if not readings[name].typed and _read(asked[name], line, names).values:
            strays.append(f"{line.whole} # {line.comment}")
    return Answer(list(readings.values()), notes, strays)


def _separated(line: AnswerLine, asked: dict[str, Form], names: Names) -> list[AnswerLine]:
    """The first of several answers on one line, as in `a = 1; b = 2`, and then the rest."""
    for found in re.finditer(r"(?:[,;]|(?<=\d) )\s*(\w+) *=", "" if line.problem else line.whole):
        name = step_name(found[1])
        is_factor = found[0][0] == " " and name in names
        if name in asked and name not in _labels(asked.get(line.name, {})) and not is_factor:
            parts = line.whole[: found.start()], line.whole[found.start(1) :]
            return [answer_line(line.number, part) for part in parts]
    return [line]


def _labels(form: Form) -> set[str]:
    labels = form.get("labels", ())
    return {step_name(text) for label in labels for text in (label, label.removeprefix("if "))}


def _below(line: AnswerLine, lines: list[AnswerLine], asked: dict[str, Form]) -> Iterator[str]:
    """The lines under this one that may hold its value, since they name nothing else."""
    for below in lines:
        is_name = below.name and re.fullmatch(r"[^\W\d][\w ]*[=:≈].*", below.whole, re.S)
        if below.name in asked or below.problem:
            return
        if is_name and below.name not in _labels(asked[line.name]):
            return
        yield below.whole


def _read_on(
    form: Form, line: AnswerLine, below: Iterator[str], names: Names
) -> tuple[Reading, int]:
    """Read a line, with as many of those below it as belong to it. Say how many that is."""
    is_list = "labels" in form or "count" in form
    more = [] if line.problem else list(islice(below, MAX_RUN if is_list else not line.text))
    refused = None
    for count in range(len(more), 0, -1):
        text = "\n".join([line.text, *more[:count]])
        reading = _read(form, answer_line(line.number, f"={text}"), names)
        if reading.values:
            return reading, count
        if not line.text and _could_answer(more[count - 1], [form]):
            refused = refused or (reading, count)
    return refused or (_read(form, line, names), 0)


def _read(form: Form, line: AnswerLine, names: Names) -> Reading:
    if not line.text:
        return Reading(form, problem=f"Line {line.number} is blank. (Text after # is only a note.)")
    try:
        if line.problem:
            raise Refused(line.problem)
        if isinstance(why := names.get(line.text.lower()), str) and "options" not in form:
            raise Refused(f"'{line.text}' {why}")
        return Reading(form, line.text, read_value(form, line.text, names))
    except Refused as why:
        return Reading(form, line.text, problem=f"Line {line.number} cannot be read: {why}.")


def _for_arithmetic(reading: Reading) -> Sequence[float] | str:
    if "labels" in reading.form:
        return "is a list, so write out the numbers that you want from it"
    if "options" in reading.form:
        return "is a choice, not a number"
    return reading.values or "has no readable number"


def _could_answer(text: str, forms: Sequence[Form]) -> bool:
    return any(map(str.isdigit, text)) or any(options_in(text, form) for form in forms)


def _note(line: AnswerLine, names: list[str]) -> str:
    if not line.name:
        why = line.problem or "write it as name = value, or start a note with #"
        return f"Line {line.number} was skipped: {why}."
    guess = "".join(f" Did you mean '{n}'?" for n in get_close_matches(line.name[:60], names, 1))
    return f"Line {line.number}: '{line.name:.60}' is not asked for, so it is not marked.{guess}"
