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
    read = [line for line in lines if line.step.reads]
    misread = {line.name: line.slips for line in read if line.verdict is Verdict.WRONG}
    reasons: dict[str, str] = {}  # why each line carries nothing, or ""
    for at, line in enumerate(lines):
        above, reason = lines[:at], ""
        if line.verdict is Verdict.CARRIED:
            reason = next(filter(None, map(reasons.get, line.step.uses)), "")
            if reason := reason or TOO_FAR * _is_too_far(question, above, misread, len(read)):
                line.verdict, line.detail = Verdict.UNFOUNDED, f"{reason}."
        elif line.verdict in (Verdict.WRONG, Verdict.MISTAKE) and isinstance(line.step, Number):
            copies = [m for m in above if m.value == line.value and m.truth != line.truth]
            if copies and not _is_coincidence(question, line, copies, misread):
                reason = f"{line.name} only repeats {copies[-1].name}"
                if not line.mistake:
                    line.name_as(known.COPIED, f"It repeats {copies[-1].name}.")
            elif not line.mistake and (possible := line.step.outside(line.value)):
                line.name_as(known.OUT_OF_RANGE, f"It must be {possible}.")
                is_near = all(isclose(slip.given, slip.due, rel_tol=NEAR) for slip in line.slips)
                reason = "" if is_near or _digits_kept(line) > 0 else f"{line.name} is impossible"
        reasons[line.name] = reason


def _is_too_far(
    question: Question, above: list[StepMark], misread: dict[str, list[Slip]], lines_read: int
) -> bool:
    """Two slips explain any two numbers, and one explains any one, so less is allowed there."""
    read = [line for line in above if line.step.reads]
    values = sum(len(items(line.value)) for line in read)
    slips = [slip for line in read for slip in misread.get(line.name, [])]
    if slips and values == lines_read == 1 and isinstance(read[0].step, Number):
        is_one_digit = len(f"{abs(slips[0].given - slips[0].due):.6f}".strip("0.")) == 1
        return not is_one_digit and _digits_kept(read[0]) < 0
    return _cells(question, slips) > max(1, min(MAX_MISREAD, values - 1))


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
