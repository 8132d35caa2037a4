"""Whether the ID that each student typed is their own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lessonlib.exercises.cells import SAMPLE_ID, normalise_id
from lessonlib.grading.marking.reasons import Doubt, Reason
from lessonlib.grading.marking.record import Record


class RosterIds(NamedTuple):
    """The IDs that a roster gives for each submitter, and for each of its rows."""

    submitters: Mapping[str, frozenset[str]]
    rows: list[frozenset[str]]


def allowed_ids(
    typed: Mapping[str, str | None], roster: RosterIds
) -> tuple[dict[str, list[str]], bool]:
    """The IDs that each submitter may give, and whether the class uses the roster's IDs.

    If most typed a kind of ID that the roster lacks, an unknown ID is no cause for suspicion.
    Only one that belongs to somebody else is. An empty list means that the IDs are not known.
    """
    # Excel drops a student number's leading zeros.
    anybodys = {known.lstrip("0") for ids in roster.rows for known in ids}
    given = {who: text for who in roster.submitters if (text := typed.get(who))}
    strangers = {who for who, text in given.items() if text.lstrip("0") not in anybodys}
    # An address gives two IDs. If that is all there is, even one stranger may have a real number.
    only_addresses = all(len(ids) == 2 * sum("@" in i for i in ids) for ids in roster.rows)
    in_use = len(strangers) < max(1 if only_addresses else 3, len(given) / 2)
    allowed = {}
    for student, ids in roster.submitters.items():
        text = given.get(student, "")
        theirs = text.lstrip("0") in {known.lstrip("0") for known in ids}
        unknowable = not ids or (student in strangers and not in_use)
        allowed[student] = [] if unknowable else sorted(ids | {text} if theirs else ids)
    return allowed, in_use


def doubts_about_ids(
    records: dict[str, Record], known: dict[str, list[str]]
) -> dict[str, list[Reason]]:
    """Why each student's ID may not be theirs. `known` has the IDs that some are known to have."""
    givers = defaultdict(list)
    for student in sorted(records):
        givers[records[student].student_id].append(student)
    owners = {normalise_id(student): student for student in sorted(records)}
    owners |= {normalise_id(key): s for s in sorted(records) for key in known.get(s, [])}

    def doubts(student: str, key: str) -> Iterator[Reason]:
        own = known.get(student, [])
        if key == SAMPLE_ID:
            yield Reason(Doubt.SAMPLE_ID)
        elif key not in map(normalise_id, [student, *own]) and not records[student].settled_id:
            if key in owners:
                yield Reason(Doubt.CLASSMATES_ID, key, owners[key])
            elif own:
                yield Reason(Doubt.UNKNOWN_ID, key, ", ".join(own))
        if others := [other for other in givers[key][:6] if other != student]:
            more = " and others" if len(givers[key]) > 6 else ""
            yield Reason(Doubt.SHARED_ID, ", ".join(others) + more, key)

    return {s: [*doubts(s, r.student_id)] if r.student_id else [] for s, r in records.items()}
