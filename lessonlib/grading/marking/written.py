"""Recover written answers, which have no heading of their own to go by."""

from lessonlib.grading.marking.submission import Cell, within_limit
from lessonlib.grading.releasing.generate import grade_id
from lessonlib.grading.releasing.master import Master

PICTURE = "[A picture is attached here. Open the submitted notebook to see it.]"


def written_answers(
    cells: list[Cell], master: Master
) -> tuple[dict[str, str], list[str], list[str]]:
    """The student's own words for each written question, notes, and the questions with no cell.

    Text belongs to a question if it is in its cell, or in any text cell between the question
    and the next thing in the assignment. A question left without any gets all the other
    text, for the marker to judge.
    """
    given = master.handout.notebooks[master.stem].cells
    places = {key: n for n, c in enumerate(given) for key in (c.id, grade_id(c)) if key}
    by_text = {cell.source.strip(): n for n, cell in enumerate(given)}
    asked = {places[name]: name for name in master.written}
    stubs = {given[place].source.strip() for place in asked}
    found: dict[str, list[str]] = {name: [] for name in master.written}
    in_code: dict[str, list[str]] = {name: [] for name in master.written}
    elsewhere, place, labelled = [], -1, set()
    for cell in cells:
        if cell.assignment not in ("", master.name):
            continue
        known = places.get(cell.grade_id, places.get(cell.id))
        if known is None and cell.text.strip() not in stubs:
            known = by_text.get(cell.text.strip())
        place = place if known is None else known
        question = asked.get(place) or asked.get(place + 1)
        if known in asked or (question and cell.text.strip() in stubs):
            labelled.add(question)
        if not (words := _own_words(cell, master)):
            continue
        if question and (known in asked or not cell.is_code):
            found[question].append(words)
        elif question:
            in_code[question].append(words)
        elif not cell.is_code:
            elsewhere.append(words)

    notes, absent = [], []
    for name in master.written:
        if not found[name]:
            found[name] = [*in_code[name], *elsewhere]
            if found[name]:
                notes.append(f"Text from outside its cell is shown as the answer to {name}.")
            elif name not in labelled:
                absent.append(name)
        elif elsewhere:
            notes.append(f"There is more text in the notebook than is shown under {name}.")
    joined = {name: "\n\n".join(dict.fromkeys(parts)) for name, parts in found.items()}
    return {name: within_limit(text) for name, text in joined.items()}, notes, absent


def _own_words(cell: Cell, master: Master) -> str:
    """A cell without the lines that were in the assignment when it was handed out."""
    text = "" if cell.as_handed_out else cell.text
    lines = [line for line in text.split("\n") if line.strip() not in master.given_lines]
    return "\n".join([*lines, PICTURE] if cell.has_picture else lines).strip()
