"""When a slip stops being carried forward.

Nothing follows from an impossible value, from a line that copies an earlier one, or from a table
that was misread in more than two cells. Anything else is taken for a slip.
"""

from math import isclose

from lessonlib.exercises import mistakes as known
from lessonlib.exercises.question import Question, Slip
from lessonlib.exercises.steps import Number, items
from lessonlib.exercises.verdicts import StepMark, Verdict

MAX_MISREAD = 2
NEAR = 0.15  # a value this close to the right one is a slip, even if it is out of range
TOO_FAR = "what you read from the table is too far from your own numbers"


def stop_carrying(question: Question, lines: list[StepMark]) -> None:
    """Take the mark from each carried line that rests on something other than a slip."""
    misread = {m.name: m.slips for m in lines if m.step.reads and m.verdict is Verdict.WRONG}
    unsound: dict[str, str] = {}  # for each line that carries nothing, the reason
    slips: list[Slip] = []
    values_read, too_far = 0, None
    for at, line in enumerate(lines):
        reason = ""
        if line.verdict is Verdict.CARRIED:
            if too_far is None:  # two slips explain any two numbers, so they need a third
                too_far = _cells(question, slips) > max(1, min(MAX_MISREAD, values_read - 1))
            reason = next(filter(None, map(unsound.get, line.step.uses)), TOO_FAR * too_far)
            if reason:
                line.verdict, line.detail = Verdict.UNFOUNDED, f"{reason}."
        elif line.verdict in (Verdict.WRONG, Verdict.MISTAKE) and isinstance(line.step, Number):
            copies = [m for m in lines[:at] if m.value == line.value and m.truth != line.truth]
            if copies and not _is_coincidence(question, line, copies, misread):
                reason = f"{line.name} only repeats {copies[-1].name}"
                if not line.mistake:
                    line.name_as(known.COPIED, f"It repeats {copies[-1].name}.")
            elif not line.mistake and (possible := line.step.outside(line.value)):
                line.name_as(known.OUT_OF_RANGE, f"It must be {possible}.")
                is_near = all(isclose(slip.given, slip.due, rel_tol=NEAR) for slip in line.slips)
                reason = "" if is_near or _digits_kept(line) > 0 else f"{line.name} is impossible"
        unsound[line.name] = reason
        if line.step.reads:
            values_read, too_far = values_read + len(items(line.value)), None
            slips += misread.get(line.name, [])


def _cells(question: Question, slips: list[Slip]) -> int:
    return question.misread(slips) if len(slips) > 1 else len(slips)


def _is_coincidence(
    question: Question, line: StepMark, copies: list[StepMark], misread: dict[str, list[Slip]]
) -> bool:
    """Whether one slip or named mistake could have made a line equal to an earlier one."""
    if not line.step.reads:
        return bool(line.mistake and copies[-1].name in line.step.uses) or _digits_kept(line) >= 0
    if line.mistake or len(copies) * len(items(line.value)) == 1:  # two distances are often equal
        return True
    return _cells(question, sum(misread.values(), [])) < 2


def _digits_kept(line: StepMark) -> int:
    """The right digits other than 0, if just one digit is wrong or two changed places. Else -1."""
    if len(line.slips) != 1 or not isinstance(line.step, Number):
        return -1
    slip = line.slips[0]
    given, due = (f"{x:020.{line.step.decimals}f}" for x in (slip.given, slip.due))
    pairs = list(zip(given, due, strict=False))
    wrong = [pair for pair in pairs if pair[0] != pair[1]]
    swapped = len(wrong) == 2 and wrong[0] == wrong[1][::-1]
    if len(given) != len(due) or not (len(wrong) == 1 or swapped):
        return -1
    return sum(a == b and a in "123456789" for a, b in pairs) + swapped
