"""Find work that is there, but that earned nothing because it was not read as an answer."""

import re
from collections.abc import Iterator

from lessonlib.exercises.forms import Form, options_in
from lessonlib.exercises.verdicts import Marks, Verdict
from lessonlib.grading.marking.answers import SCRIPT, Answers
from lessonlib.grading.marking.layout import PICTURE
from lessonlib.grading.marking.reasons import Doubt, Reason
from lessonlib.grading.marking.record import Record
from lessonlib.grading.releasing.master import Master

NO_ANSWER = re.compile(
    r"[\W_]*(todo|tbd|idk|n/?a|skip(ped)?|x{2,}|(i )?(do not|don.?t) know|not sure|no idea)?[\W_]*",
    re.I,
)
NUMBER_OR_LINK = re.compile(r"(?<!\w)\d|https?://|\.(png|jpe?g|heic|pdf|xlsx|docx)\b", re.I)
POINTS_ELSEWHERE = re.compile(r"\b(attach|photo|picture|scan|paper|see (above|below|my))", re.I)


def unmarked_work(
    record: Record, answers: Answers, marked: dict[str, Marks], master: Master
) -> Iterator[Reason]:
    """A reason for each kind of unread work that could change the mark."""
    blank: dict[str, list[Form]] = {}  # the lines that have no value, by question
    if not marked:  # there is no ID
        blank = {name: [] for name in master.points if name in record.points}
    for name, marks in marked.items():
        refused = [step.reading for step in marks.steps if step.verdict is Verdict.UNREADABLE]
        if work := [line for line in refused if not NO_ANSWER.fullmatch(line.typed[:100])]:
            more = f" Nor can {len(work) - 1} more." * (len(work) > 1)
            yield Reason.on(Doubt.REFUSED_LINES, [name], work[0].problem + more)
        elif marks.strays and marks.fraction < 1:
            yield Reason.on(Doubt.STRAY_TEXT, [name], _quoted(marks.strays[0]))
        if unread := [step.reading.form for step in marks.steps if not step.reading.values]:
            blank[name] = unread

    forms = [form for unread in blank.values() for form in unread if "options" in form]
    comments = [text for name in blank for text in answers.comments[name]]
    for text in [*comments, *answers.strays] if blank else []:
        text = text.replace(PICTURE, "")
        others = re.sub(re.escape(record.student_id or "\0"), "", text, flags=re.I)
        chooses = any(options_in(text, form) for form in forms)
        if chooses or NUMBER_OR_LINK.search(others) or POINTS_ELSEWHERE.search(text):
            yield Reason.on(Doubt.STRAY_TEXT, [*blank], _quoted(text))
            break
    if blank and answers.has_picture:
        yield Reason.on(Doubt.PICTURE, [*blank])

    unwritten = [name for name in master.written if not record.texts[name]]
    unused = " ".join([*answers.other_files.values()][:5])
    if unused and (blank or (unwritten and not all(map(SCRIPT.search, answers.other_files)))):
        yield Reason(Doubt.OTHER_FILES, "", unused, (*blank, *unwritten))
    elif unused:
        record.notes.append(f"Not used: {unused}")


def _quoted(text: str) -> str:
    words = " ".join(text.split())
    return f"“{words[:60]}{'…' * (len(words) > 60)}”"
